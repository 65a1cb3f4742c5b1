"""The manifests, checked by a real API server on loopback. No pod runs: there is no kubelet."""

import os
import secrets
import subprocess
import time

import pytest
import yaml

from deploy.checkout import ROOT, SERVICES, VERSION, require
from loadtests.processes import Process, free_port
from veridic.settings import Settings

pytestmark = pytest.mark.full

COMPONENTS = sorted(path.name for path in (ROOT / "k8s/components").iterdir())
CHOICES = [[], *([name] for name in COMPONENTS), COMPONENTS]


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    require("etcd", "kube-apiserver", "kubectl", "openssl")
    folder = tmp_path_factory.mktemp("cluster")
    store, peer, port = free_port(), free_port(), free_port()
    token = secrets.token_hex()
    (folder / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "accounts.key", "2048"], check=True)
    etcd = f"""etcd --data-dir={folder}/etcd --listen-client-urls=http://127.0.0.1:{store}
        --advertise-client-urls=http://127.0.0.1:{store} --listen-peer-urls=http://127.0.0.1:{peer}"""
    server = f"""kube-apiserver --etcd-servers=http://127.0.0.1:{store} --cert-dir={folder}
        --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
        --token-auth-file={folder}/tokens.csv --endpoint-reconciler-type=none
        --service-account-issuer=test --service-cluster-ip-range=10.96.0.0/24
        --service-account-key-file={folder}/accounts.key
        --service-account-signing-key-file={folder}/accounts.key"""
    client = f"""kubectl --kubeconfig={os.devnull} --server=https://127.0.0.1:{port} --token={token}
        --certificate-authority=apiserver.crt --cache-dir=cache --warnings-as-errors"""

    def run(*arguments, objects=()):
        command = [*client.split(), *arguments]
        return subprocess.run(
            command, input=yaml.safe_dump_all(objects), cwd=folder, capture_output=True, text=True
        )

    with Process(etcd.split(), folder / "etcd.log"), Process(server.split(), folder / "server.log") as api:
        deadline = time.monotonic() + 120
        while run("get", "--raw=/readyz").returncode:
            assert time.monotonic() < deadline, api.log.read_text()[-2000:]
            time.sleep(1)
        # A dry run makes no namespace, and it is the namespace's labels that turn Pod Security on.
        run("apply", "-f", ROOT / "k8s/base/namespace.yaml").check_returncode()
        yield run


@pytest.fixture(scope="module")
def render(tmp_path_factory):
    """The objects of a user's overlay on k8s/, by kind and name."""
    require("kubectl")

    def objects(components=()):
        folder = tmp_path_factory.mktemp("overlay")
        k8s = os.path.relpath(ROOT / "k8s", folder)
        overlay = {"resources": [k8s], "components": [f"{k8s}/components/{name}" for name in components]}
        (folder / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
        documents = yaml.safe_load_all(subprocess.check_output(["kubectl", "kustomize", folder]))
        return {(document["kind"], document["metadata"]["name"]): document for document in documents}

    return objects


def of_kind(objects, *kinds):
    return [document for (kind, _), document in objects.items() if kind in kinds]


def pods(objects):
    workloads = of_kind(objects, "Deployment", "StatefulSet", "Job")
    return {workload["metadata"]["name"]: workload["spec"]["template"] for workload in workloads}


def selects(selector, pod):
    labels = pod["metadata"]["labels"]
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(term["key"]) in term["values"] for term in selector.get("matchExpressions", ())
    )


@pytest.mark.parametrize("components", CHOICES, ids=lambda names: "+".join(names) or "base")
def test_the_api_server_accepts_everything_without_a_warning(kubectl, render, components):
    objects = render(components)
    result = kubectl("apply", "--dry-run=server", "-f", "-", objects=objects.values())
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == len(objects)
    assert {document["metadata"].get("namespace", name) for (_, name), document in objects.items()} == {
        "veridic"
    }


def test_the_api_server_refuses_a_pod_that_may_run_as_root(kubectl, render):
    gateway = render()["Deployment", "gateway"]
    del gateway["spec"]["template"]["spec"]["securityContext"]["runAsNonRoot"]
    result = kubectl("apply", "--dry-run=server", "-f", "-", objects=[gateway])
    assert result.returncode
    assert 'PodSecurity "restricted' in result.stderr


@pytest.mark.parametrize("name", SERVICES)
def test_each_service_is_complete(render, name):
    objects = render()
    templates = pods(objects)
    (container,) = templates[name]["spec"]["containers"]
    assert (container["image"], container["args"]) == (f"veridic-{name}:{VERSION}", ["serve", name])
    assert container["readinessProbe"]["httpGet"]["path"] == "/ready"
    assert container["livenessProbe"]["httpGet"]["path"] == "/health"
    assert objects["HorizontalPodAutoscaler", name]["spec"]["scaleTargetRef"]["name"] == name
    for selector in (
        {"matchLabels": objects["Service", name]["spec"]["selector"]},
        objects["PodDisruptionBudget", name]["spec"]["selector"],
    ):
        assert [other for other, pod in templates.items() if selects(selector, pod)] == [name]


def test_every_setting_exists_and_reaches_every_service(render):
    objects = render()
    (settings,) = of_kind(objects, "ConfigMap")
    assert {
        name.removeprefix("VERIDIC_").lower() for name in settings["data"]
    } <= Settings.model_fields.keys()
    for name in (*SERVICES, "index"):
        sources = pods(objects)[name]["spec"]["containers"][0]["envFrom"]
        assert {"configMapRef": {"name": settings["metadata"]["name"]}} in sources


def test_the_policies_allow_the_pipelines_calls_and_no_others(render):
    objects = render()
    templates = pods(objects)
    allowed = {
        (caller, callee, port["port"])
        for policy in of_kind(objects, "NetworkPolicy")
        for rule in policy["spec"].get("ingress", ())
        for peer in rule["from"]
        for port in rule["ports"]
        for caller in templates
        for callee in templates
        if "podSelector" in peer
        and selects(peer["podSelector"], templates[caller])
        and selects(policy["spec"]["podSelector"], templates[callee])
    }
    assert allowed == {
        *(("gateway", stage, 8000) for stage in ("retrieval", "ranker", "linker", "verifier")),
        ("linker", "retrieval", 8000),
        ("linker", "redis", 6379),
        ("retrieval", "elasticsearch", 9200),
        ("index", "elasticsearch", 9200),
    }


def containers_with(objects, wanted):
    return {name for name, pod in pods(objects).items() if wanted(pod["spec"]["containers"][0])}


def test_only_the_models_get_a_gpu(render):
    with_gpu = containers_with(render(["gpu"]), lambda c: "nvidia.com/gpu" in c["resources"]["limits"])
    assert with_gpu == {"ranker", "verifier"}


def test_an_existing_cluster_replaces_the_bundled_one(render):
    objects = render(["existing-elasticsearch"])
    assert "elasticsearch" not in {name for _, name in objects}
    secret = {"secretRef": {"name": "veridic-search"}}  # Last, so that its VERIDIC_INDEX wins.
    assert containers_with(objects, lambda c: c.get("envFrom", [])[-1:] == [secret]) == {"retrieval", "index"}


def test_a_published_gateway_needs_a_key(render):
    (key,) = pods(render(["ingress"]))["gateway"]["spec"]["containers"][0]["env"]
    assert key["valueFrom"] == {"secretKeyRef": {"name": "veridic-keys", "key": "VERIDIC_API_KEY"}}


def test_the_models_share_one_volume(render):
    shared = {"name": "cache", "persistentVolumeClaim": {"claimName": "models"}}
    templates = pods(render(["model-cache"]))
    assert {name for name, pod in templates.items() if shared in pod["spec"].get("volumes", ())} == {
        "ranker",
        "verifier",
    }
