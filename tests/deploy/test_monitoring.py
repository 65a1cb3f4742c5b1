"""The alerts fire when they should, and they and the dashboard name only metrics that exist."""

import json
import re
import subprocess
from importlib import import_module

import httpx
import pytest
import yaml
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from deploy.checkout import ROOT, require

PROMETHEUS = ROOT / "monitoring/prometheus"
RULES = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((ROOT / "monitoring/grafana/dashboards/veridic.json").read_text())["panels"]
DASHBOARD = [target["expr"].replace("$__rate_interval", "1m") for p in PANELS for target in p["targets"]]


def promtool(*arguments):
    require("promtool")
    result = subprocess.run(["promtool", *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_prometheus_accepts_its_configuration():
    promtool("check", "config", PROMETHEUS / "prometheus.yml")


def test_alerts_fire_on_faults_and_only_then():
    promtool("test", "rules", ROOT / "tests/deploy/alerts.test.yml")


def test_the_dashboards_queries_parse(tmp_path):
    rules = [{"record": f"panel{number}", "expr": query} for number, query in enumerate(DASHBOARD)]
    (tmp_path / "panels.yml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "panels.yml")


@pytest.fixture(scope="module")
def samples(gateway_url):
    claim = {"claim": "Marie Curie was born in Poland."}
    httpx.post(f"{gateway_url}/verify", json=claim, timeout=60).raise_for_status()
    families = text_string_to_metric_families(httpx.get(f"{gateway_url}/metrics").text)
    import_module("veridic_linker.redis_cache")  # A server loads it only when it is given a Redis.
    with_redis = REGISTRY.restricted_registry(["veridic_lead_cache_failures_total"]).collect()
    return [sample for family in (*families, *with_redis) for sample in family.samples]


def test_every_query_selects_series_that_a_server_exposes(samples):
    queries = "\n".join([*DASHBOARD, *(rule["expr"] for rule in RULES)])
    selectors = re.findall(r"\b(veridic[_:][\w:]+)(?:\{(.*?)\})?", queries)
    recorded = {rule.get("record") for rule in RULES}

    def exposed(name, matchers):
        patterns = [(k, v) for k, v in re.findall(r'(\w+)=~?"(.*?)"', matchers) if k != "job"]
        return any(
            sample.name == name and all(re.fullmatch(v, sample.labels.get(k, "")) for k, v in patterns)
            for sample in samples
        )

    assert selectors
    assert [
        name for name, matchers in selectors if name not in recorded and not exposed(name, matchers)
    ] == []
