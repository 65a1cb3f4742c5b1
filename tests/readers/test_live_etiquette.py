"""How the client behaves when a wiki is busy or broken, which a real one cannot be made to be at will."""

import asyncio
import json
import time
from contextlib import aclosing
from urllib.parse import parse_qsl, urlsplit

import pytest

from veridic_core.contracts import SEARCH, SearchRequest
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_retrieval.live.api import Api
from veridic_retrieval.live.service import open_service
from veridic_retrieval.options import RetrievalOptions


def reply(body, status=200, **headers):
    return (
        status,
        {name.replace("_", "-"): value for name, value in headers.items()},
        json.dumps(body).encode(),
    )


def parameters(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def api(url, **options):
    return aclosing(Api(RetrievalOptions(index=f"mediawiki+{url}/api.php", **options)))


async def test_requests_are_serial_and_say_who_sends_them(serve):
    events, requests = [], []

    def answer(request):
        requests.append(request)
        events.append("start")
        time.sleep(0.02)
        events.append("end")
        return reply({"query": {}})

    async with api(serve(answer), wiki_contact="desk@example.org") as wiki:
        await asyncio.gather(*(wiki.query(meta="siteinfo") for _ in range(4)))
    assert events == ["start", "end"] * 4
    assert requests[0].headers["User-Agent"].startswith("Veridic/")
    assert "desk@example.org" in requests[0].headers["User-Agent"]
    assert parameters(requests[0])["maxlag"] == "5"


async def test_it_waits_out_lag_and_follows_continuation(serve):
    replies = [
        reply({"error": {"code": "maxlag"}}, Retry_After="0"),
        reply({"query": {"part": 1}, "continue": {"rvcontinue": "9"}}),
        reply({}, 429, Retry_After="0"),
        reply({"query": {"part": 2}}),
    ]
    asked = []

    def answer(request):
        asked.append(parameters(request).get("rvcontinue"))
        return replies.pop(0)

    async with api(serve(answer)) as wiki:
        assert await wiki.query_all(titles="A") == [{"part": 1}, {"part": 2}]
    assert asked == [None, None, "9", "9"]


async def test_a_wiki_that_asks_for_a_long_pause_is_left_alone(serve):
    asked = []
    async with api(serve(lambda request: asked.append(request) or reply({}, 429, Retry_After="600"))) as wiki:
        for _ in range(2):
            with pytest.raises(UnavailableError, match="without requests"):
                await wiki.query(meta="siteinfo")
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply({}, 503, Retry_After="0"), "HTTP 503"),
        (reply({}, 403), "HTTP 403"),
        ((200, {}, b"<html>"), "api.php"),
        (reply({"error": {"code": "readapidenied"}}), "readapidenied"),
        (reply({"query": {}}), "as MediaWiki"),
    ],
)
async def test_an_outage_is_an_error_that_shows_no_password(serve, answer, cause):
    url = serve(lambda _: answer).replace("//", "//user:secret@")
    async with open_service(RetrievalOptions(index=f"mediawiki+{url}/api.php")) as service:
        with pytest.raises(UnavailableError, match=cause) as raised:
            await service[SEARCH](SearchRequest(claim="Ayr is a town."))
    assert "secret" not in str(raised.value)


def test_a_bad_address_says_what_one_looks_like():
    with pytest.raises(InvalidInputError, match="looks like"):
        Api(RetrievalOptions(index="mediawiki+wiki.example"))
