"""The retrieval service: pages for a claim, and leads for a name."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing

from veridic_core.contracts import (
    LOOKUP,
    SEARCH,
    STATUS,
    Hit,
    LookupReply,
    LookupRequest,
    SearchReply,
    SearchRequest,
    Service,
    Status,
    StatusRequest,
)
from veridic_retrieval.backends.choice import open_backend
from veridic_retrieval.backends.interface import Backend, Query, Snapshot, T
from veridic_retrieval.indexing import open_starter
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.selection.presets import SELECTORS

PAGES_PER_NAME = 20
_THREADS = 8  # Both engines work outside the interpreter's lock.


class Retrieval:
    def __init__(self, options: RetrievalOptions) -> None:
        self._options = options
        self._backend = open_backend(options)
        self.embedded = self._backend.kind == "embedded"
        self._may_use_starter = options.index is None
        self._starter: Backend | None = None
        self._threads = ThreadPoolExecutor(_THREADS, "retrieval")

    async def search(self, request: SearchRequest) -> SearchReply:
        def work(snapshot: Snapshot) -> SearchReply:
            chosen = SELECTORS[self._options.preset](snapshot, request.claim)
            pages = snapshot.pages([card for card, _ in chosen])
            hits = (Hit(page=page, mention=mention) for page, (_, mention) in zip(pages, chosen, strict=True))
            corpus, generation = snapshot.manifest.corpus, snapshot.manifest.generation
            status = Status(preset=self._options.preset, model=self._backend.kind, corpus=corpus)
            return SearchReply(hits=tuple(hits), corpus=corpus, generation=generation, status=status)

        return await self._read(work)

    async def lookup(self, request: LookupRequest) -> LookupReply:
        def work(snapshot: Snapshot) -> LookupReply:
            leads = snapshot.leads(list(filter(None, dict.fromkeys(request.names))), PAGES_PER_NAME)
            pages = {name: tuple(found) for name, found in leads.items()}
            return LookupReply(pages=pages, generation=snapshot.manifest.generation)

        return await self._read(work)

    async def status(self, _: StatusRequest) -> Status:
        def work(snapshot: Snapshot) -> Status:
            snapshot.search([Query(words=["ready"], limit=1, names=["ready"])])
            return Status(
                preset=self._options.preset, model=self._backend.kind, corpus=snapshot.manifest.corpus
            )

        return await self._read(work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._backend.close()

    async def _read(self, work: Callable[[Snapshot], T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, lambda: self._serving().read(work))

    def _serving(self) -> Backend:
        if self._may_use_starter and self._backend.manifest() is None:
            self._starter = self._starter or open_starter(self._options)
            return self._starter
        self._may_use_starter = False  # A real index that goes missing is an outage, and not a demo.
        return self._backend


@asynccontextmanager
async def open_service(options: RetrievalOptions) -> AsyncIterator[Service]:
    """A missing folder is an error at once. A search server may still be starting, so it is not asked yet."""
    if options.live:
        from veridic_retrieval.live.service import open_service as open_live_service

        async with open_live_service(options) as service:
            yield service
        return
    with closing(await asyncio.to_thread(Retrieval, options)) as retrieval:
        if retrieval.embedded:
            await retrieval.status(StatusRequest())
        yield {STATUS: retrieval.status, SEARCH: retrieval.search, LOOKUP: retrieval.lookup}
