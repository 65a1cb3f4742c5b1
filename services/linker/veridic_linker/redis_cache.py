"""The cache of lead sections that replicas share. Losing it costs time, and nothing else."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from hashlib import blake2b

from prometheus_client import Counter
from pydantic import TypeAdapter
from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Page
from veridic_linker.leads import Leads

FORMAT = 1
REST_SECONDS = 2.0
"""How long Redis is left alone after it fails, so that only a few requests wait for a frozen one."""

_DIGEST_BYTES = 16
_PAGES = TypeAdapter(tuple[Page, ...])
_FAILURES = Counter("veridic_lead_cache_failures", "Calls to Redis that failed or timed out.")
_log = logging.getLogger(__name__)


class RedisCache:
    def __init__(self, redis: Redis, *, seconds: int, patience: float) -> None:
        self._redis = redis
        self._seconds = seconds
        self._patience = patience
        self._resting_until = 0.0

    async def read(self, generation: str, names: Collection[str]) -> Leads:
        keys = {name: _key(generation, name) for name in names}
        if self._may_call():
            async with self._shrugging():
                values = await self._redis.mget(list(keys.values()))
                entries = zip(keys.items(), values, strict=True)
                found = ((name, _decode(key, value)) for (name, key), value in entries)
                return {name: pages for name, pages in found if pages is not None}
        return {}

    async def write(self, generation: str, leads: Leads) -> None:
        if self._may_call():
            batch = self._redis.pipeline(transaction=False)
            for name, pages in leads.items():
                key = _key(generation, name)
                body = _PAGES.dump_json(pages, exclude_defaults=True)
                batch.set(key, _digest(key + body) + body, ex=self._seconds)
            async with self._shrugging():
                await batch.execute()

    def _may_call(self) -> bool:
        return time.monotonic() >= self._resting_until

    @asynccontextmanager
    async def _shrugging(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._patience):
                yield
        except (RedisError, OSError, ValueError) as error:
            _FAILURES.inc()
            if self._may_call():
                _log.warning("Redis failed (%s), so lead sections come from the index.", type(error).__name__)
            self._resting_until = time.monotonic() + REST_SECONDS


@asynccontextmanager
async def open_redis_cache(url: str, *, seconds: int, patience: float) -> AsyncIterator[RedisCache]:
    try:
        # One retry replaces a pooled connection that a restart of Redis has closed.
        redis = Redis.from_url(url, retry=Retry(NoBackoff(), 1), socket_connect_timeout=patience)
        pool = redis.connection_pool
        pool.connection_class(**pool.connection_kwargs)  # Checks the URL's options, and does not connect.
    except (ValueError, TypeError):
        raise InvalidInputError("VERIDIC_REDIS_URL is not like redis://HOST:6379/0.") from None
    try:
        yield RedisCache(redis, seconds=seconds, patience=patience)
    finally:
        with suppress(RedisError, OSError):
            await redis.aclose()


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=_DIGEST_BYTES).digest()


def _key(generation: str, name: str) -> bytes:
    """Names are hashed, since they are words from users' claims."""
    return f"veridic:leads:{FORMAT}:{generation}:{_digest(name.encode()).hex()}".encode()


def _decode(key: bytes, value: object) -> tuple[Page, ...] | None:
    """The digest covers the key, so an entry that is damaged, or under another's key, is a miss."""
    if isinstance(value, bytes) and value[:_DIGEST_BYTES] == _digest(key + value[_DIGEST_BYTES:]):
        return _PAGES.validate_json(value[_DIGEST_BYTES:])
    return None
