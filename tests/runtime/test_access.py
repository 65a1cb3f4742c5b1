"""Keys, other sites, and what the logs keep."""

import json
import logging

import pytest

from veridic_core.http.logs import start_logging
from veridic_core.http.options import ServerOptions

BODY = {"claim": "A private matter.", "passages": []}


async def statuses(client, *header_sets):
    return [(await client.post("/rank", json=BODY, headers=headers)).status_code for headers in header_sets]


async def test_each_listed_key_works_and_nothing_else(serve_ranker):
    client = await serve_ranker(api_key="new,old")
    right = ["Bearer new", "bearer old"]
    wrong = ["Bearer", "Bearer ne", "Bearer new,old", "Basic new", "new", "Bearer né".encode()]
    assert await statuses(client, *({"Authorization": value} for value in right)) == [200, 200]
    assert set(await statuses(client, {}, *({"Authorization": value} for value in wrong))) == {401}
    assert (await client.post("/rank", content=b"{")).headers["WWW-Authenticate"] == "Bearer"


async def test_probes_need_no_key_but_tell_less_without_one(serve_ranker):
    client = await serve_ranker(api_key="key")
    assert (await client.get("/health")).is_success
    assert (await client.get("/metrics")).is_success
    assert (await client.get("/ready")).json() == {"status": "ready", "stages": None}
    assert (await client.get("/ready", headers={"Authorization": "Bearer key"})).json()["stages"]


async def test_without_a_key_only_private_and_listed_names_are_answered(serve_ranker):
    client = await serve_ranker(allowed_hosts="Facts.example")
    private = ["localhost:80", "[::1]:80", "10.0.0.7", "ranker:80", "ranker.veridic.svc.cluster.local."]
    public = [
        "rebound.example",
        "localhost.rebound.example:80",
        "127.0.0.1.rebound.example",
        "a.facts.example",
    ]
    assert set(await statuses(client, *({"Host": host} for host in [*private, "facts.example"]))) == {200}
    assert set(await statuses(client, *({"Host": host} for host in public))) == {403}


async def test_without_a_key_another_site_cannot_post(serve_ranker):
    client = await serve_ranker()
    behind_a_proxy = {"Origin": "https://facts.example", "Sec-Fetch-Site": "same-origin"}
    assert await statuses(client, {"Origin": client.server.url}, behind_a_proxy) == [200, 200]
    others = ["https://other.example", "null", "http://127.0.0.1:1"]
    assert set(await statuses(client, *({"Origin": origin} for origin in others))) == {403}


async def test_a_key_is_enough_under_any_name(serve_ranker):
    client = await serve_ranker(api_key="key")
    assert await statuses(client, {"Host": "facts.example", "Authorization": "Bearer key"}) == [200]


async def test_only_listed_origins_may_read_replies_and_errors(serve_ranker):
    client = await serve_ranker(cors_origins="https://news.example", api_key="key")
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type",
    }
    for origin, allowed in (("https://news.example", True), ("https://other.example", False)):
        preflight = await client.options("/rank", headers={"Origin": origin, **asking})
        refusal = await client.post("/rank", json=BODY, headers={"Origin": origin})
        assert preflight.is_success is allowed
        assert (refusal.headers.get("Access-Control-Allow-Origin") == origin) is allowed


@pytest.fixture
def read_log(capsys):
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    yield lambda: [json.loads(line) for line in capsys.readouterr().err.splitlines()]
    logging.basicConfig(level=level, handlers=handlers, force=True)
    logging.captureWarnings(False)


async def test_logs_hold_the_request_id_and_never_the_claim(serve_ranker, ranker, read_log):
    start_logging("ranker", ServerOptions(log_level="DEBUG"))
    client = await serve_ranker()
    await client.get("/private?claim=private")
    await client.post("/rank", json={"private": "private"})
    ranker.failure = ValueError(BODY["claim"])
    reply = await client.post("/rank", json=BODY, headers={"X-Request-ID": "ours-1"})
    await client.stop()
    lines = read_log()
    assert (reply.status_code, reply.json()["request_id"]) == (500, "ours-1")
    assert "private" not in reply.text + json.dumps(lines)
    failure, summary = (line for line in lines if line.get("request_id") == "ours-1")
    assert (failure["exception"], summary["status"], summary["route"]) == ("ValueError", 500, "/rank")


async def test_an_unusable_request_id_is_replaced(serve_ranker):
    reply = await (await serve_ranker()).get("/health", headers={"X-Request-ID": '"} <b>'})
    assert reply.headers["X-Request-ID"].isalnum()
