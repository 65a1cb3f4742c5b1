"""How the search-server backend meets a server that misbehaves, with each client."""

import base64
import socket
import ssl
import threading

import pytest
import trustme

from search.indexes import page, search, stream
from search.proxy import Proxy
from veridic_core.contracts import SEARCH, STATUS, SearchRequest, StatusRequest
from veridic_core.errors import DeadlineExceededError, InvalidInputError, UnavailableError
from veridic_retrieval.indexing import describe_index, page_ids, write_index
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.service import open_service

OSLO, LIMA = page("Oslo", "Oslo is in Norway."), page("Lima", "Lima is in Peru.")


@pytest.fixture(params=["opensearch", "elasticsearch"])
def product(request):
    return request.param


@pytest.fixture
def options(product, proxy, index_name):
    options = RetrievalOptions(index=f"{product}+{proxy.url}/{index_name}")
    write_index(options, stream(OSLO))
    return options


def spoil(proxy, action, change):
    def answer(exchange):
        status, reply = proxy.forward(exchange)
        if action in exchange.path:
            change(reply)
        return status, reply

    proxy.answer = answer


async def test_titles_and_full_text_take_one_round_trip(options, proxy):
    async with open_service(options) as service:
        await service[STATUS](StatusRequest())
        proxy.seen.clear()
        await service[SEARCH](SearchRequest(claim="Oslo is cold."))
    assert [exchange.path.split("?")[0].split("/")[-1] for exchange in proxy.seen] == ["_msearch", "_mget"]


async def test_a_partial_result_is_an_error(options, proxy):
    for action, change in [
        ("_msearch", lambda reply: reply["responses"][-1].update(timed_out=True)),
        ("_msearch", lambda reply: reply["responses"][0]["_shards"].update(total=2, failed=1)),
        ("_msearch", lambda reply: reply["responses"][0].update(error={"type": "failure"}, status=500)),
        ("_mget", lambda reply: reply.update(docs=[{"error": {"type": "no_shard_available"}}])),
    ]:
        spoil(proxy, action, change)
        with pytest.raises(UnavailableError, match="The search server"):
            await search(options, "Oslo is cold.")


def test_a_failed_bulk_item_fails_the_write_and_leaves_no_draft(options, proxy, opensearch, index_name):
    failure = {"status": 400, "error": {"type": "mapper_parsing_exception"}}
    spoil(proxy, "_bulk", lambda reply: reply["items"][-1].update(index=failure))
    with pytest.raises(UnavailableError, match="mapper_parsing_exception"):
        write_index(options, stream(LIMA, page("Rome")))
    assert page_ids(options) == ["Oslo"]
    assert len(opensearch.get(f"/{index_name}*/_alias").json()) == 1


def test_bulks_shrink_and_wait_until_the_server_takes_them(options, proxy):
    def answer(exchange):
        if "_bulk" not in exchange.path:
            return proxy.forward(exchange)
        if exchange.body.count(b"\n") > 4:
            return 429, {"error": {"type": "rejected_execution_exception"}}
        if b"Lima" in exchange.body and busy:
            return 200, {"items": [{"index": busy.pop()}, {"index": {"status": 201}}]}
        return proxy.forward(exchange)

    busy = [{"status": 429, "error": {"type": "rejected_execution_exception"}}]
    proxy.answer = answer
    write_index(options, stream(LIMA, page("Rome"), page("Oslo"), page("Bern")))
    assert page_ids(options) == ["Bern", "Lima", "Oslo", "Rome"]


def test_a_lost_reply_to_the_swap_never_costs_the_index(options, proxy):
    def answer(exchange):
        status, reply = proxy.forward(exchange)
        return (502, {}) if b"is_write_index" in exchange.body else (status, reply)

    proxy.answer = answer
    write_index(options, stream(LIMA))
    assert page_ids(options) == ["Lima", "Oslo"]


async def test_a_frozen_server_times_out_and_the_service_recovers(options, proxy):
    thaw = threading.Event()
    proxy.answer = lambda exchange: thaw.wait(30) and proxy.forward(exchange)
    async with open_service(options.model_copy(update={"search_timeout": 1})) as service:
        with pytest.raises(DeadlineExceededError, match="did not answer in 1 s"):
            await service[SEARCH](SearchRequest(claim="Oslo"))
        thaw.set()
        assert (await service[SEARCH](SearchRequest(claim="Oslo"))).hits


async def test_a_service_starts_before_its_server_and_keeps_the_password_to_itself(product, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        options = RetrievalOptions(
            index=f"{product}+http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/pages"
        )
        async with open_service(options) as service:
            with pytest.raises(UnavailableError, match="Cannot reach") as outage:
                await service[STATUS](StatusRequest())
    assert "hunter2" not in f"{outage.value} {options!r} {caplog.text}"


def test_credentials_travel_over_verified_tls(product, opensearch, index_name, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(certificates := tmp_path / "ca.pem")
    with Proxy(str(opensearch.base_url), tls) as proxy:
        index = f"{product}+{proxy.url}/{index_name}"
        with pytest.raises(UnavailableError, match=r"SSLError|TlsError"):
            describe_index(RetrievalOptions(index=index))
        assert not proxy.seen

        proxy.answer = lambda exchange: (401, {"error": {"type": "security_exception", "reason": "p@ss/"}})
        basic = "Basic " + base64.b64encode(b"me:p@ss/").decode()
        for given, header in [
            ({"index": index.replace("//", "//me:p%40ss%2F@")}, basic),
            ({"index": index, "search_username": "me", "search_password": "p@ss/"}, basic),
            ({"index": index, "search_api_key": "a2V5"}, "ApiKey a2V5"),
        ]:
            with pytest.raises(UnavailableError, match="Check its credentials") as refusal:
                describe_index(RetrievalOptions(search_ca_file=certificates, **given))
            assert proxy.seen[-1].headers["authorization"] == header
            assert "ss/" not in str(refusal.value)


def test_someone_elses_index_is_left_alone(opensearch, proxy, index_name):
    opensearch.put(f"/{index_name}/_doc/1", json={"keep": True})
    with pytest.raises(InvalidInputError, match="not an index that Veridic made"):
        write_index(
            RetrievalOptions(index=f"opensearch+{proxy.url}/{index_name}"), stream(OSLO), rebuild=True
        )
    assert opensearch.get(f"/{index_name}/_doc/1").json()["found"]


def test_shards_and_replicas_are_settings(opensearch, proxy, index_name):
    options = RetrievalOptions(
        index=f"opensearch+{proxy.url}/{index_name}", search_shards=2, search_replicas=1
    )
    write_index(options, stream(OSLO))
    assert write_index(options, stream(LIMA)).pages == 2
    ((settings,),) = (
        index["settings"].values() for index in opensearch.get(f"/{index_name}").json().values()
    )
    assert (settings["number_of_shards"], settings["number_of_replicas"]) == ("2", "1")


@pytest.mark.parametrize(
    "address",
    [
        "http://me:hunter2@127.0.0.1:1",
        "http://me:hunter2@127.0.0.1:1/Pages",
        "http://me:hunter2@127.0.0.1:1/_all",
        "http://me:hunter2@127.0.0.1:1/a,b*",
        "http://me:1/hunter2@127.0.0.1:1/pages",
        "http://me:hunter2#@127.0.0.1:1/pages",
        "me:hunter2@127.0.0.1:1/pages",
    ],
)
def test_a_malformed_address_is_refused_without_being_quoted(address):
    with pytest.raises(InvalidInputError, match="HOST:9200/NAME") as refusal:
        describe_index(RetrievalOptions(index=f"opensearch+{address}"))
    assert "hunter2" not in str(refusal.value)
