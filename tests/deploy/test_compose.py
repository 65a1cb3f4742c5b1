"""The images are built and docker-compose.yml is run, with OpenSearch in Elasticsearch's place."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from deploy.checkout import ROOT, SERVICES, require
from deploy.compose import open_compose
from deploy.podman import STACK, build
from veridic.settings import Settings, load_settings

pytestmark = pytest.mark.full

STARTER_CLAIM = "Marie Curie was born in Poland."
OWN_CLAIM = "The Orlen Footbridge opened in 1987."


def configuration(*options):
    require("docker-compose")
    command = ["docker-compose", "-f", "docker-compose.yml", *options, "config", "--format=json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT))["services"]


def test_only_the_gateway_is_published_and_only_on_loopback():
    services = configuration()
    assert services.keys() == {*SERVICES, "elasticsearch", "redis", "index"}
    assert [name for name, service in services.items() if "ports" in service] == ["gateway"]
    everything = configuration("--profile=*").values()
    assert {port["host_ip"] for service in everything for port in service.get("ports", ())} == {"127.0.0.1"}


def test_every_setting_exists():
    names = {
        name for service in configuration("--profile=*").values() for name in service.get("environment", ())
    }
    settings = {name.removeprefix("VERIDIC_").lower() for name in names if name.startswith("VERIDIC_")}
    assert settings <= Settings.model_fields.keys()


def test_the_gpu_file_gives_the_models_a_gpu():
    services = configuration("-f", "docker-compose.gpu.yml")
    assert {name for name, service in services.items() if "deploy" in service} == {"ranker", "verifier"}
    assert services["verifier"]["environment"]["VERIDIC_DEVICE"] == "cuda"
    assert services["verifier"]["build"]["args"]["GROUP"] == "models"


@pytest.fixture(scope="module")
def rel_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rel")
    folder.chmod(0o777)
    return folder


@pytest.fixture(scope="module")
def compose(tmp_path_factory, rel_data):
    require("buildah", "debootstrap", "docker-compose", "ip", "micromamba", "podman", "runc")
    opensearch = os.environ.get("OPENSEARCH_PREFIX", str(tmp_path_factory.getbasetemp() / "opensearch"))
    install = [ROOT / "scripts/opensearch", "install"]
    subprocess.run(install, env={**os.environ, "OPENSEARCH_PREFIX": opensearch}, check=True)
    for folder in ("plugins", "extensions"):  # It would make them itself, but is mounted read-only.
        Path(opensearch, "libexec/opensearch", folder).mkdir(exist_ok=True)
    subprocess.run([sys.executable, "-m", "veridic", "models", "fetch"], check=True)
    build("localhost/veridic-test-stores", STACK)
    host = {
        "HOST_HUB": HF_HUB_CACHE,
        "HOST_CACHE": str(load_settings().cache_dir),
        "HOST_OPENSEARCH": opensearch,
        "REL_DATA": str(rel_data),
    }
    with open_compose(tmp_path_factory.mktemp("compose"), host) as compose:
        compose.build(*SERVICES, "index")
        try:
            compose("up", "--wait", "gateway")
            yield compose
        finally:
            print(compose("logs", "--tail=20"))


def verify(compose, claim):
    body = json.dumps({"claim": claim})
    return json.loads(
        compose.inside("curl", "-sS", "--fail-with-body", "--json", body, "127.0.0.1:8000/verify")
    )


def eventually(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(2)


def test_up_answers_from_the_starter_corpus(compose):
    verdict = verify(compose, STARTER_CLAIM)
    assert verdict["label"] == "SUPPORTS"
    assert "starter" in verdict["corpus"]["name"].lower()
    assert int(compose("exec", "redis", "redis-cli", "dbsize")) > 0


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_is_not_root_and_holds_torch_only_if_it_needs_it(compose, name):
    probe = "import importlib.util, os; print(os.getuid(), bool(importlib.util.find_spec('torch')))"
    holds_torch = name in ("ranker", "verifier")
    assert compose("exec", name, "python3", "-c", probe).split() == ["10001", str(holds_torch)]


def test_prometheus_scrapes_every_service(compose):
    compose("up", "--wait", "prometheus")

    def ready():
        query = "http://127.0.0.1:9090/api/v1/query?query=veridic_ready"
        series = json.loads(compose("exec", "prometheus", "curl", "-sS", query))["data"]["result"]
        return {one["metric"]["job"] for one in series if one["value"][1] == "1"}

    eventually(lambda: ready() == set(SERVICES))


def test_the_flair_and_rel_profile_takes_the_linkers_place(compose, rel_data):
    compose.build("flair-linker", "rel")
    mounts = ["-v", f"{ROOT}/tests/linker/toy_models.py:/toy_models.py:ro", "-v", f"{rel_data}:/toys"]
    compose("run", "--rm", *mounts, "--entrypoint=python3", "rel", "/toy_models.py", "/toys")
    compose("--profile=flair-rel", "up", "--wait", "flair-linker", "gateway", LINKER="flair-linker")

    verdict = verify(compose, "Paris is near France .")
    assert verdict["pipeline"]["linker"] == "Flair tagger.pt + REL"
    assert "France" in [entity["title"] for entity in verdict["entities"]]


def test_a_mounted_folder_replaces_the_starter_corpus_for_good(compose, tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "bridge.md").write_text("# Orlen Footbridge\n\nThe Orlen Footbridge was opened in 1987.\n")

    def serves_the_folder_alone():
        verdict = verify(compose, OWN_CLAIM)
        return verdict["corpus"]["pages"] == 1 and verdict["label"] == "SUPPORTS"

    compose("run", "--rm", "-v", f"{tmp_path}:/corpus:ro", "index", "/corpus")
    eventually(serves_the_folder_alone)

    compose("--profile=*", "down")
    compose("up", "--wait", "gateway")
    assert serves_the_folder_alone()
    assert verify(compose, STARTER_CLAIM)["label"] == "NOT ENOUGH INFO"
