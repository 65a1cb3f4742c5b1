import asyncio
import signal
import time

import pytest
from prometheus_client import REGISTRY
from redis import Redis, RedisError

from interfaces.programs import program
from linker.encyclopedia import link, page, titles, write_pages
from loadtests import processes
from veridic_core.contracts import LOOKUP, STATUS, LookupRequest, StatusRequest
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_linker import redis_cache
from veridic_linker.memory_cache import MemoryCache
from veridic_linker.options import LinkerOptions
from veridic_linker.service import open_service
from veridic_retrieval import service as retrieval_service
from veridic_retrieval.options import RetrievalOptions

CLAIM = "Marie Curie left Nowhereton for Paris."
LINKED = ["Marie Curie", "Paris"]


class RedisServer(processes.Redis):
    def start(self):
        program("redis-server")
        self.log.write_text("")
        super().start()
        while self.child.poll() is None and "Ready to accept" not in self.log.read_text():
            time.sleep(0.02)

    def freeze(self):
        self.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.send_signal(signal.SIGCONT)


class CountedLookup:
    def __init__(self, lookup):
        self.lookup, self.calls = lookup, []

    async def __call__(self, request):
        self.calls.append(request.names)
        return await self.lookup(request)


async def generation_of(lookup):
    return (await lookup(LookupRequest(names=()))).generation


def reads(result):
    return REGISTRY.get_sample_value("veridic_lead_cache_reads_total", {"result": result})


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server, Redis.from_url(server.url) as client:
        server.client = client
        yield server


@pytest.fixture
def patient(redis):
    return LinkerOptions(redis_url=redis.url, redis_timeout=10)


@pytest.fixture(params=["memory", "redis"])
def options(request):
    return request.getfixturevalue("patient") if request.param == "redis" else LinkerOptions()


@pytest.fixture
def lookup(encyclopedia_lookup):
    return CountedLookup(encyclopedia_lookup)


@pytest.fixture
async def generation(encyclopedia_lookup):
    return await generation_of(encyclopedia_lookup)


async def test_pages_and_misses_are_looked_up_once(options, lookup, generation):
    async with open_service(options, lookup) as linker:
        hits, misses = reads("hit"), reads("miss")
        first = await link(linker, CLAIM, generation=generation)
        assert await link(linker, CLAIM, generation=generation) == first
        (names,) = lookup.calls
        assert {"nowhereton", "paris"} <= set(names)
        assert reads("hit") - hits == reads("miss") - misses == len(names)
        await link(linker, CLAIM, "France", generation=generation)
        assert lookup.calls[1:] == [("france",)]


async def test_nothing_is_stale_after_a_rebuild(options, tmp_path):
    folder = tmp_path / "index"
    write_pages(folder, [page("Paris", "Paris is old.")])
    async with (
        retrieval_service.open_service(RetrievalOptions(index=str(folder))) as retrieval,
        open_service(options, retrieval[LOOKUP]) as linker,
    ):
        old = await generation_of(retrieval[LOOKUP])
        await link(linker, CLAIM, generation=old)
        write_pages(folder, [page("Paris", "Paris is new."), page("Nowhereton", "Nowhereton is a town.")])
        new = await generation_of(retrieval[LOOKUP])
        for claim, generation in [(CLAIM, new), (f"{CLAIM} Then Rome.", old), (CLAIM, "")]:
            entities = await link(linker, claim, generation=generation)
            assert [each.description for each in entities] == ["Nowhereton is a town.", "Paris is new."]


async def test_sources_neither_enter_the_cache_nor_read_it(options, lookup, generation):
    private = (page("Paris", "Paris is a secret project."),)
    async with open_service(options, lookup) as linker:
        for pages, expected in [(private, "secret"), (None, "capital"), (private, "secret")]:
            (entity,) = await link(linker, "Paris is big.", generation=generation, pages=pages)
            assert expected in entity.description


async def test_a_failed_lookup_is_an_error_and_is_not_cached(options, lookup, generation):
    async def down(_):
        raise UnavailableError("retrieval is down")

    working, lookup.lookup = lookup.lookup, down
    async with open_service(options, lookup) as linker:
        with pytest.raises(UnavailableError):
            await link(linker, CLAIM, generation=generation)
        lookup.lookup = working
        assert await titles(linker, CLAIM, generation=generation) == LINKED


async def test_memory_is_bounded_in_size_and_age():
    cache = MemoryCache(megabytes=1, seconds=60)
    leads = {str(number): (page("A", "x" * 10_000),) for number in range(1000)}
    await cache.write("g", leads | {"huge": (page("B", "x" * 2**21),)})
    kept = await cache.read("g", [*leads, "huge"])
    assert 50 < len(kept) <= 2**20 / 10_000
    assert "999" in kept

    brief = MemoryCache(megabytes=1, seconds=0.01)
    await brief.write("g", {"name": ()})
    await asyncio.sleep(0.02)
    assert await brief.read("g", ["name"]) == {}


async def test_replicas_share_entries_that_expire_and_hide_the_claim(redis, patient, lookup, generation):
    for _ in range(2):
        async with open_service(patient, lookup) as linker:
            assert await titles(linker, CLAIM, generation=generation) == LINKED
    assert len(lookup.calls) == 1
    assert redis.client.info("commandstats")["cmdstat_mget"]["calls"] == 2
    for key in redis.client.keys("*"):
        assert 0 < redis.client.ttl(key) <= patient.lead_cache_seconds
        assert b"nowhereton" not in key


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff\x00", "edited", "cut", "list"])
async def test_corrupt_entries_are_misses_and_are_replaced(redis, patient, lookup, generation, damage):
    async with open_service(patient, lookup) as linker:
        expected = await link(linker, CLAIM, generation=generation)
        for key in redis.client.keys("*"):
            value = redis.client.getdel(key)
            spoilt = {"edited": value.replace(b"France", b"Greece"), "cut": value[:-1]}.get(damage, damage)
            (redis.client.rpush if damage == "list" else redis.client.set)(key, spoilt)
        for _ in range(2):
            assert await link(linker, CLAIM, generation=generation) == expected
        assert len(lookup.calls) == 2


@pytest.mark.parametrize(("fault", "repair"), [("kill", "start"), ("freeze", "thaw")])
async def test_losing_redis_changes_nothing(redis, lookup, generation, monkeypatch, fault, repair):
    monkeypatch.setattr(redis_cache, "REST_SECONDS", 0.05)
    async with open_service(LinkerOptions(redis_url=redis.url), lookup) as linker:
        expected = await link(linker, CLAIM, generation=generation)
        getattr(redis, fault)()
        during = await asyncio.gather(*(link(linker, CLAIM, generation=generation) for _ in range(20)))
        assert during == [expected] * 20
        assert (await linker[STATUS](StatusRequest())).model == "builtin"

        getattr(redis, repair)()
        async with asyncio.timeout(30):
            while lookup.calls:
                lookup.calls.clear()
                # Another claim, which the reply to an abandoned call would answer wrongly.
                assert await titles(linker, "Jordan is not France.", generation=generation) == [
                    "Jordan",
                    "France",
                ]


async def test_a_redis_that_failed_is_left_alone_for_a_while(redis, lookup, generation, monkeypatch):
    monkeypatch.setattr(redis_cache, "REST_SECONDS", 600)
    redis.freeze()
    async with open_service(LinkerOptions(redis_url=redis.url), lookup) as linker:
        failures = REGISTRY.get_sample_value("veridic_lead_cache_failures_total")
        for _ in range(5):
            assert await titles(linker, CLAIM, generation=generation) == LINKED
        assert REGISTRY.get_sample_value("veridic_lead_cache_failures_total") == failures + 1


async def test_a_full_redis_changes_nothing(redis, patient, lookup, generation):
    redis.client.config_set("maxmemory", 1)
    with pytest.raises(RedisError):
        redis.client.set("key", "value")
    async with open_service(patient, lookup) as linker:
        assert await titles(linker, CLAIM, generation=generation) == LINKED


@pytest.mark.parametrize(
    "url",
    [
        "redis://:secret@127.0.0.1:port",
        "redis://127.0.0.1:1?socket_timeout=secret",
        "redis://127.0.0.1:1?pasword=secret",
    ],
)
async def test_a_bad_url_is_named_and_not_shown(lookup, url):
    with pytest.raises(InvalidInputError, match="VERIDIC_REDIS_URL") as raised:
        async with open_service(LinkerOptions(redis_url=url), lookup):
            pass
    assert "secret" not in str(raised.value)
