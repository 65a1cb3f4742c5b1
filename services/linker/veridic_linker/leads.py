"""Lead sections by name: from the cache where it has them, and otherwise from retrieval, in one call."""

from collections.abc import Collection, Mapping
from typing import Protocol, TypeAlias

from prometheus_client import Counter

from veridic_core.contracts import LookupReply, LookupRequest, Stage
from veridic_core.pages import Page

Leads: TypeAlias = Mapping[str, tuple[Page, ...]]
"""The pages that go by each name. None at all is an answer too, and is cached like any other."""

_READS = Counter("veridic_lead_cache_reads", "Names sought in the cache of lead sections.", ["result"])
_HITS, _MISSES = _READS.labels("hit"), _READS.labels("miss")


class LeadCache(Protocol):
    """Never fails: what it cannot read is a miss, and what it cannot write is dropped."""

    async def read(self, generation: str, names: Collection[str]) -> Leads: ...

    async def write(self, generation: str, leads: Leads) -> None: ...


class CachedLeads:
    def __init__(self, lookup: Stage[LookupRequest, LookupReply], cache: LeadCache) -> None:
        self._lookup = lookup
        self._cache = cache

    async def find(self, generation: str, names: Collection[str]) -> Leads:
        cached = await self._cache.read(generation, names) if generation and names else {}
        missing = [name for name in names if name not in cached]
        _HITS.inc(len(cached))
        _MISSES.inc(len(missing))
        if not missing:
            return cached
        current, fetched = await self._fetch(missing)
        if cached and current != generation:  # The index has just changed, so the hits are stale.
            return (await self._fetch(names))[1]
        return {**cached, **fetched}

    async def _fetch(self, names: Collection[str]) -> tuple[str, Leads]:
        reply = await self._lookup(LookupRequest(names=tuple(sorted(names))))
        leads = {name: reply.pages.get(name, ()) for name in names}
        await self._cache.write(reply.generation, leads)
        return reply.generation, leads
