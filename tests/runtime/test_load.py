"""Start-up, overload, deadlines, abandoned requests and draining."""

import asyncio
import signal

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from veridic_core.errors import OverloadedError, UnavailableError
from veridic_core.http.admission import Capacity, RateLimit

BODY = {"claim": "Water is wet.", "passages": []}


async def hold(client, ranker, count=1):
    ranker.release.clear()
    requests = [asyncio.create_task(client.post("/rank", json=BODY)) for _ in range(count)]
    for _ in requests:
        await ranker.started.get()
    return requests


async def test_a_starting_service_is_alive_but_not_ready(serve_ranker, ranker):
    ranker.load.clear()
    client = await serve_ranker()
    assert (await client.get("/health")).status_code == 200
    assert (await client.get("/ready")).status_code == 503
    assert "still starting" in (await client.post("/rank", json=BODY)).json()["detail"]
    ranker.load.set()
    assert (await client.post("/rank", json=BODY)).status_code == 200
    assert (await client.head("/ready")).status_code == 200


async def test_readiness_follows_the_service(serve_ranker, ranker):
    client = await serve_ranker()
    assert (await client.get("/ready")).json()["stages"]["ranker"]["model"] == "held"
    for ranker.failure in (UnavailableError("the model broke"), KeyError()):
        assert (await client.get("/ready")).status_code == 503
    ranker.failure = None
    assert (await client.get("/ready")).status_code == 200


async def test_a_full_service_refuses_work_and_still_answers_probes(serve_ranker, ranker):
    client = await serve_ranker(max_in_flight=2)
    accepted = await hold(client, ranker, 2)
    refused = await client.post("/rank", json=BODY)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert (await client.get("/health")).is_success
    assert (await client.get("/ready")).is_success
    assert (await client.post("/status", json={})).is_success
    families = text_string_to_metric_families((await client.get("/metrics")).text)
    samples = [sample for family in families for sample in family.samples]
    assert [sample.value for sample in samples if sample.name == "veridic_in_flight"] == [2]
    assert {"route": "/rank", "status": "429"} in [sample.labels for sample in samples]
    ranker.release.set()
    assert [reply.status_code for reply in await asyncio.gather(*accepted)] == [200, 200]
    assert (await client.post("/rank", json=BODY)).status_code == 200


@pytest.mark.parametrize(("settings", "headers"), [({"timeout": 0.2}, {}), ({}, {"Veridic-Timeout": "0.2"})])
async def test_work_stops_at_the_deadline(serve_ranker, ranker, settings, headers):
    client = await serve_ranker(**settings)
    ranker.release.clear()
    assert (await client.post("/rank", json=BODY, headers=headers)).status_code == 504
    assert ranker.cancelled.is_set()


async def test_an_abandoned_request_stops_and_frees_its_place(serve_ranker, ranker):
    client = await serve_ranker(max_in_flight=1, timeout=600)
    [request] = await hold(client, ranker)
    request.cancel()
    await asyncio.wait_for(ranker.cancelled.wait(), 30)
    ranker.release.set()
    assert (await client.post("/rank", json=BODY)).status_code == 200


async def test_a_body_that_never_ends_frees_its_place(serve_ranker):
    client = await serve_ranker(max_in_flight=1, timeout=0.3)
    reader, writer = await asyncio.open_connection(client.base_url.host, client.base_url.port)
    writer.write(b"POST /rank HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
    assert b" 408 " in await reader.readline()
    writer.close()
    assert (await client.post("/rank", json=BODY, headers={"Veridic-Timeout": "30"})).status_code == 200


async def test_sigterm_finishes_what_was_accepted(serve_ranker, ranker):
    client = await serve_ranker(drain_seconds=1)
    accepted = await hold(client, ranker, 3)
    client.server.handle_exit(signal.SIGTERM, None)
    assert "stopping" in (await client.get("/ready")).json()["detail"]
    while client.server.servers[0].is_serving():  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    with pytest.raises(httpx.TransportError):
        await client.get("/health")
    ranker.release.set()
    assert [reply.status_code for reply in await asyncio.gather(*accepted)] == [200] * 3


def test_a_heavy_request_needs_only_one_free_place():
    capacity = Capacity(2)
    with capacity.take(), capacity.take(4), pytest.raises(OverloadedError), capacity.take():
        pass
    assert capacity.taken == 0


def test_capacity_follows_the_pace_of_the_work(monkeypatch):
    now = 0.0
    monkeypatch.setattr("veridic_core.http.admission.monotonic", lambda: now)
    capacity = Capacity(64, wait_seconds=16)

    def limit_after(count, seconds):
        nonlocal now
        for _ in range(count):
            with capacity.take():
                now += seconds
        return capacity.limit

    assert limit_after(20, 0.125) == 64
    assert limit_after(3, 20) == 64
    assert limit_after(20, 1) == 16
    assert limit_after(20, 20) == 8
    assert limit_after(20, 0.125) == 64


def test_the_rate_limit_allows_a_burst_then_a_steady_rate_for_each_client(monkeypatch):
    now = 0.0
    monkeypatch.setattr("veridic_core.http.admission.monotonic", lambda: now)
    limit = RateLimit(4)

    def allowed(client):
        for count in range(100):
            try:
                limit.count(client)
            except OverloadedError:
                return count
        return None

    assert (allowed("a"), allowed("b")) == (8, 8)
    now = 1.0
    assert allowed("a") == 4
    now = 1000.0
    assert allowed("a") == 8
