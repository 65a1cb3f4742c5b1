"""`veridic serve` as processes: starting, failing to start, and the fleet."""

import json
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from loadtests.processes import ServiceProcess, free_port
from veridic.settings import load_settings
from veridic.wiring import Stages, open_pipeline
from veridic_core.errors import UnavailableError, VeridicError
from veridic_core.verdicts import Source
from veridic_gateway.sources import SourceCorpus

CLAIM = "The Eiffel Tower is in Rome."


def failed_start(*arguments):
    command = [sys.executable, "-m", "veridic", "serve", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode != 0
    [line] = [line for line in result.stderr.splitlines() if "Still loading" not in line]
    return line


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in failed_start("ranker", "--port", taken.getsockname()[1])


def test_a_missing_index_is_one_line(tmp_path):
    assert "no index at" in failed_start("--port", 0, "--index", tmp_path / "missing")


async def test_sources_need_no_index(tmp_path, pipeline, monkeypatch):
    local = Stages.local

    async def already_loaded(stages, name, *needs):
        return (
            getattr(pipeline, name) if name in ("ranker", "verifier") else await local(stages, name, *needs)
        )

    monkeypatch.setattr(Stages, "local", already_loaded)
    async with open_pipeline(load_settings(index=str(tmp_path / "missing"))) as indexless:
        sources = SourceCorpus([Source(text="The Eiffel Tower is in Paris.")])
        assert (await indexless.verify(CLAIM, sources)).label == "REFUTES"
        with pytest.raises(VeridicError, match="no index at"):
            await indexless.verify(CLAIM)


async def test_remote_stages_that_are_not_up_mean_not_ready():
    urls = {
        f"{name}_url": f"http://127.0.0.1:{free_port()}"
        for name in ("retrieval", "ranker", "linker", "verifier")
    }
    async with open_pipeline(load_settings(**urls), need_index=True) as pipeline:
        with pytest.raises(UnavailableError, match="cannot reach"):
            await pipeline.ready()


@pytest.fixture
def collector():
    """An OTLP endpoint, and the spans that it has received."""
    spans = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            export = ExportTraceServiceRequest.FromString(
                self.rfile.read(int(self.headers["Content-Length"]))
            )
            spans.extend(
                span for part in export.resource_spans for scope in part.scope_spans for span in scope.spans
            )
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", spans
        server.shutdown()


def test_five_services_give_the_same_verdict_under_one_id_and_one_trace(tmp_path, gateway_url, collector):
    endpoint, spans = collector
    fleet = {
        name: ServiceProcess(name, tmp_path)
        for name in ("retrieval", "ranker", "linker", "verifier", "gateway")
    }
    shared = {f"VERIDIC_{name.upper()}_URL": service.url for name, service in fleet.items()}
    headers = {"Authorization": "Bearer old", "X-Request-ID": "one-id"}
    with ExitStack() as stack:
        for service in fleet.values():
            service.variables |= {
                **shared,
                "VERIDIC_API_KEY": "new,old",
                "OTEL_EXPORTER_OTLP_ENDPOINT": endpoint,
            }
            stack.enter_context(service)
        for service in fleet.values():
            service.wait_until_ready()
        one, five = (
            httpx.post(
                f"{url}/verify", json={"claim": CLAIM}, headers=headers, timeout=60, trust_env=False
            ).json()
            for url in (gateway_url, fleet["gateway"].url)
        )
        assert httpx.post(f"{fleet['verifier'].url}/status", json={}, trust_env=False).status_code == 401
        for service in fleet.values():
            service.send_signal(signal.SIGTERM)
        assert [service.child.wait(60) for service in fleet.values()] == [0] * 5

    assert five | {"timings_ms": 0} == one | {"timings_ms": 0}
    for service in fleet.values():
        log = service.log.read_text()
        assert "one-id" in [json.loads(line).get("request_id") for line in log.splitlines()]
        assert "Eiffel" not in log
    trace = next(span.trace_id for span in spans if span.name == "POST /verify")
    names = {span.name for span in spans if span.trace_id == trace}
    assert names >= {"search", "POST /search", "POST /rank", "POST /link", "POST /lookup", "POST /judge"}
    assert "Eiffel" not in str(spans)
