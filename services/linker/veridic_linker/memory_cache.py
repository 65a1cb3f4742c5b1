"""The default cache of lead sections: in this process, bounded in size and age."""

from collections.abc import Collection

from cachetools import TTLCache

from veridic_core.pages import Page
from veridic_linker.leads import Leads

RECORD_BYTES = 600
"""About what Python spends on an entry, a page, a sentence or a link, apart from its text."""


class MemoryCache:
    def __init__(self, *, megabytes: int, seconds: float) -> None:
        self._entries: TTLCache[tuple[str, str], tuple[Page, ...]] = TTLCache(
            megabytes * 2**20, seconds, getsizeof=_size
        )

    async def read(self, generation: str, names: Collection[str]) -> Leads:
        with self._entries.timer:  # Reads the clock once, so that nothing expires halfway through.
            found = ((name, self._entries.get((generation, name))) for name in names)
            return {name: pages for name, pages in found if pages is not None}

    async def write(self, generation: str, leads: Leads) -> None:
        with self._entries.timer:
            for name, pages in leads.items():
                if _size(pages) <= self._entries.maxsize:
                    self._entries[generation, name] = pages


def _size(pages: tuple[Page, ...]) -> int:
    sentences = [sentence for page in pages for sentence in page.sentences]
    records = 1 + sum(2 + len(page.aliases) // 8 for page in pages) + sum(2 + len(s.links) for s in sentences)
    return records * RECORD_BYTES + sum(len(sentence.text) for sentence in sentences)
