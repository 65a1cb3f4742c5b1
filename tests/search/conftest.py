import os
import secrets

import httpx
import pytest

from search.proxy import Proxy
from veridic_retrieval.options import RetrievalOptions

OPENSEARCH = os.environ.get("VERIDIC_TEST_OPENSEARCH")  # Read before the root fixture clears it.


@pytest.fixture(scope="session")
def opensearch():
    if not OPENSEARCH:
        advice = "set VERIDIC_TEST_OPENSEARCH to what `scripts/opensearch start PORT FOLDER` prints"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    with httpx.Client(base_url=OPENSEARCH, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture
def index_name(opensearch):
    yield (name := f"test-{secrets.token_hex(4)}")
    for index in opensearch.get(f"/{name}*/_alias").json():
        opensearch.delete(f"/{index}")


@pytest.fixture
def proxy(opensearch):
    with Proxy(str(opensearch.base_url)) as running:
        yield running


@pytest.fixture
def embedded(tmp_path):
    return RetrievalOptions(index=str(tmp_path / "index"))


@pytest.fixture(params=["embedded", "opensearch", "elasticsearch"])
def options(request):
    """An index that does not exist yet, on each backend."""
    get = request.getfixturevalue
    if request.param == "embedded":
        return get("embedded")
    url = (
        get("proxy").url if request.param == "elasticsearch" else str(get("opensearch").base_url).rstrip("/")
    )
    return RetrievalOptions(index=f"{request.param}+{url}/{get('index_name')}")
