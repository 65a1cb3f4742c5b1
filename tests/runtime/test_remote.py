"""A URL as a service: the same replies, deadline and errors as a local stage."""

import asyncio
import time

import pytest

from loadtests.processes import free_port
from veridic_core import errors
from veridic_core.contracts import RANK, Passage, RankRequest
from veridic_core.http.deadlines import within
from veridic_core.http.logs import request_id
from veridic_core.http.remote import open_remote
from veridic_core.http.stages import watch

REQUEST = RankRequest(claim="Zoë: “𝔘” AND -x", passages=(Passage(page="é", text="a\x00b", named=True),))


async def rank(url, **options):
    async with open_remote(str(url), "ranker service", [RANK], **options) as service:
        return await service[RANK](REQUEST)


async def test_the_request_its_id_and_its_deadline_arrive(serve_ranker, ranker, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    client = await serve_ranker(timeout=1)
    request_id.set("one-id")
    async with within(100, "the claim"):
        reply = await rank(client.base_url)
    seen = ranker.started.get_nowait()
    assert (seen["request"], seen["id"]) == (REQUEST, "one-id")
    assert 50 < seen["seconds_left"] < 100
    assert reply == await ranker.rank(REQUEST)


@pytest.mark.parametrize(
    ("kind", "internally"),
    [
        (errors.InvalidInputError, errors.UnavailableError),
        (errors.TooLargeError, errors.UnavailableError),
        (errors.UnauthorizedError, errors.UnavailableError),
        (errors.OverloadedError, errors.OverloadedError),
        (errors.UnavailableError, errors.UnavailableError),
        (errors.DeadlineExceededError, errors.DeadlineExceededError),
        (errors.VeridicError, errors.VeridicError),
    ],
)
async def test_an_error_keeps_its_kind_unless_the_caller_is_not_to_blame(
    serve_ranker, ranker, kind, internally
):
    client = await serve_ranker()
    ranker.failure = kind("the cause")
    for internal, expected in ((False, kind), (True, internally)):
        with pytest.raises(errors.VeridicError, match="the cause") as failure:
            await rank(client.base_url, internal=internal)
        assert type(failure.value) is expected


async def test_retry_after_arrives(serve_ranker, ranker):
    ranker.failure = errors.OverloadedError("full", retry_after=2.5)
    with pytest.raises(errors.OverloadedError) as failure:
        await rank((await serve_ranker()).base_url)
    assert failure.value.retry_after == 3


@pytest.mark.parametrize("where", ["local", "remote"])
async def test_a_late_stage_is_named_and_stopped(serve_ranker, ranker, where):
    client = await serve_ranker()
    ranker.release.clear()
    async with open_remote(str(client.base_url), "ranker service", [RANK]) as remote:
        service = watch("ranker", remote if where == "remote" else {RANK: ranker.rank}, 600)
        with pytest.raises(errors.DeadlineExceededError, match="the ranker stage"):
            async with within(0.5, "the claim"):
                await service[RANK](REQUEST)
    await asyncio.wait_for(ranker.cancelled.wait(), 30)


async def test_the_late_stage_is_named_when_both_timers_fire_together():
    asyncio.get_running_loop().call_soon(time.sleep, 0.1)
    with pytest.raises(errors.DeadlineExceededError, match="the ranker stage"):
        async with within(0.05, "the claim"), within(600, "the ranker stage"):
            await asyncio.Future()


async def test_a_dead_service_is_an_outage_that_hides_its_password():
    with pytest.raises(errors.UnavailableError, match="cannot reach the ranker service") as failure:
        await rank(f"http://user:hunter2@127.0.0.1:{free_port()}")
    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(
    "url", ["localhost:8000", "ftp://localhost", "http://", "http://localhost:99999", ""]
)
async def test_a_malformed_url_is_bad_input(url):
    with pytest.raises(errors.InvalidInputError, match="http://HOST:PORT"):
        await rank(url)


@pytest.mark.parametrize(
    ("second_reply", "outcome"),
    [(b"200 OK", None), (b"502 Bad Gateway", "502"), (b"404 Not Found", "404")],
)
async def test_a_connection_closed_under_a_request_is_tried_once_more(ranker, second_reply, outcome):
    body = (await ranker.rank(REQUEST)).model_dump_json().encode()
    replies = [b"", b"HTTP/1.1 %b\r\nContent-Length: %d\r\n\r\n%b" % (second_reply, len(body), body)]

    async def answer(reader, writer):
        await reader.readuntil(b"]}")
        writer.write(replies.pop(0))
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        if outcome is None:
            assert (await rank(url)).status.model == "held"
        else:
            with pytest.raises(errors.UnavailableError, match=outcome):
                await rank(url)
