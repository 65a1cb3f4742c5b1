"""Splits any number of claims into batches that a gateway accepts."""

from collections.abc import Iterable, Iterator
from functools import cache

from veridic_core.gateway import MAX_BODY_BYTES, BatchRequest
from veridic_core.verdicts import MAX_CLAIM_CHARACTERS, MAX_SOURCE_BYTES, Source, VerifyRequest

BATCH_CLAIMS = 100
"""Far below the gateway's limit, so that a reply comes before a proxy's usual 60 s time-out."""

# What is left when every claim is of the greatest length, and all in six-byte JSON escapes.
_ROOM_FOR_SOURCES = MAX_BODY_BYTES - BATCH_CLAIMS * (6 * MAX_CLAIM_CHARACTERS + 100)


def batches(requests: Iterable[VerifyRequest]) -> Iterator[BatchRequest]:
    """A repeated list of sources counts once against their limit, but every time against the body's."""

    @cache
    def size(sources: tuple[Source, ...]) -> int:
        return sum(len(source.model_dump_json().encode()) + 1 for source in sources)

    batch: list[VerifyRequest] = []
    sizes: dict[tuple[Source, ...], int] = {}
    sent = 0
    for request in requests:
        sources = request.sources or ()
        sizes[sources] = added = size(sources)
        sent += added
        too_large = sent > _ROOM_FOR_SOURCES or sum(sizes.values()) > MAX_SOURCE_BYTES
        if batch and (too_large or len(batch) == BATCH_CLAIMS):
            yield BatchRequest(claims=tuple(batch))
            batch, sizes, sent = [], {sources: added}, added
        batch.append(request)
    if batch:
        yield BatchRequest(claims=tuple(batch))
