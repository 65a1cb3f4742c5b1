"""The real product on the starter corpus, started once for the whole run."""

import os

import pytest

from loadtests.processes import ServiceProcess
from veridic.settings import load_settings
from veridic.wiring import open_pipeline


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """Keeps a developer's index, keys and servers out of the tests. Cached models are still used."""
    kept = ("VERIDIC_TEST_", "VERIDIC_THREADS", "VERIDIC_DEVICE", "VERIDIC_CACHE_DIR", "VERIDIC_BACKBONES")
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith("VERIDIC_") and not name.startswith(kept)
        ]:
            patch.delenv(name)
        patch.setenv("VERIDIC_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def gateway_url(tmp_path_factory):
    """A `veridic serve` with every stage in one process."""
    folder = tmp_path_factory.mktemp("gateway")
    with ServiceProcess("gateway", folder, {"VERIDIC_DATA_DIR": str(folder)}) as gateway:
        gateway.wait_until_ready()
        yield gateway.url


@pytest.fixture(scope="session")
async def pipeline(tmp_path_factory):
    async with open_pipeline(load_settings(data_dir=tmp_path_factory.mktemp("pipeline"))) as opened:
        yield opened
