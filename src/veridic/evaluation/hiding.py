"""Retrieval with some pages taken out, to see what Veridic says when the corpus doesn't know."""

from collections.abc import Set
from hashlib import sha256

from veridic.evaluation.cases import page_id
from veridic_core.contracts import (
    LOOKUP,
    SEARCH,
    LookupReply,
    LookupRequest,
    SearchReply,
    SearchRequest,
    Service,
)


class HiddenPages:
    """Wraps retrieval. Hand `service` to the pipeline and its linker, and set `pages` before each claim."""

    def __init__(self, retrieval: Service) -> None:
        self._retrieval = retrieval
        self.pages: Set[str] = frozenset()
        self.service: Service = {**retrieval, SEARCH: self._search, LOOKUP: self._lookup}

    def _generation(self, generation: str) -> str:
        """Each set of hidden pages is another index, or the linker's cache would bring them back."""
        if not self.pages:
            return generation
        return f"{generation}-{sha256(repr(sorted(self.pages)).encode()).hexdigest()[:12]}"

    async def _search(self, request: SearchRequest) -> SearchReply:
        reply: SearchReply = await self._retrieval[SEARCH](request)
        hits = tuple(hit for hit in reply.hits if page_id(hit.page.id) not in self.pages)
        return reply.model_copy(update={"hits": hits, "generation": self._generation(reply.generation)})

    async def _lookup(self, request: LookupRequest) -> LookupReply:
        reply: LookupReply = await self._retrieval[LOOKUP](request)
        pages = {
            name: kept
            for name, found in reply.pages.items()
            if (kept := tuple(page for page in found if page_id(page.id) not in self.pages))
        }
        return LookupReply(pages=pages, generation=self._generation(reply.generation))
