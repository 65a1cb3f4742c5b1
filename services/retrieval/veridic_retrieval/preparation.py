"""Turns a stream's pages into an engine's fields, on every core once a dump proves large."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from itertools import groupby, islice

from veridic_core.errors import UnavailableError
from veridic_retrieval.backends.fields import Fields, page_fields
from veridic_retrieval.corpus import Entry, Redirect, Unparsed

IN_PROCESS_PAGES = 20_000
"""About what one core parses in the time that it takes to start the others."""
_BATCH_PAGES = 1_000


def prepared(entries: Iterable[Entry]) -> Generator[Fields | Redirect, None, None]:
    """The entries in their order, without the unparsed pages that turn out to have no sentences."""
    for is_unparsed, run in groupby(entries, lambda entry: isinstance(entry, Unparsed)):
        if is_unparsed:
            yield from _parsed(entry for entry in run if isinstance(entry, Unparsed))
            continue
        for entry in run:
            if not isinstance(entry, Unparsed):
                yield entry if isinstance(entry, Redirect) else page_fields(entry)


def _parsed(pages: Iterator[Unparsed]) -> Iterator[Fields]:
    batches = iter(lambda: list(islice(pages, _BATCH_PAGES)), [])
    for batch in islice(batches, IN_PROCESS_PAGES // _BATCH_PAGES):
        yield from _parse(batch)
    if first := next(batches, None):
        from veridic_retrieval.processes import open_pool, worker_count

        with open_pool(workers := worker_count()) as pool:
            try:
                pending: deque[Future[list[Fields]]] = deque([pool.submit(_parse, first)])
                for batch in batches:
                    pending.append(pool.submit(_parse, batch))
                    if len(pending) > 2 * workers:
                        yield from pending.popleft().result()
                for result in pending:
                    yield from result.result()
            except BrokenExecutor:
                raise UnavailableError("A process that parses pages died, perhaps short of memory.") from None


def _parse(batch: Sequence[Unparsed]) -> list[Fields]:
    return [page_fields(page) for parse, arguments in batch if (page := parse(*arguments)).sentences]
