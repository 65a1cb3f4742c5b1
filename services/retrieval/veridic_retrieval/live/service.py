"""The retrieval service, on a live wiki in place of an index."""

import hashlib
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager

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
from veridic_core.errors import UnavailableError
from veridic_core.pages import Page
from veridic_core.text.names import base_title, name_key
from veridic_retrieval.live.api import Api
from veridic_retrieval.live.selection import select_titles, spellings
from veridic_retrieval.live.wiki import Site, Wiki
from veridic_retrieval.options import RetrievalOptions

GENERATION_SECONDS = 600
"""A wiki changes all the time. This is how long a cached description may lag behind it."""
_SITE_SECONDS = 30
"""So that readiness probes do not each cost the wiki a request."""
_TITLES_KEPT = 50_000


class LiveRetrieval:
    def __init__(self, options: RetrievalOptions) -> None:
        self._preset = options.preset
        self._api = Api(options)
        self._wiki = Wiki(self._api)
        self._site: tuple[float, Site] | None = None
        self._titles: OrderedDict[str, tuple[str, ...]] = OrderedDict()

    async def search(self, request: SearchRequest) -> SearchReply:
        with self._asking():
            site = await self._current_site()
            mentions = await select_titles(self._wiki, request.claim)
            pages = await self._wiki.pages(mentions, site)
        hits: dict[str, Hit] = {}
        for title, page in pages.items():
            hits.setdefault(page.id, Hit(page=page, mention=mentions[title]))
            self._remember_titles(page)
        return SearchReply(
            hits=tuple(hits.values()),
            corpus=site.corpus,
            generation=self._generation(),
            status=self._status(site),
        )

    async def lookup(self, request: LookupRequest) -> LookupReply:
        titles = {name: self._titles.get(name) or spellings(name) for name in request.names}
        with self._asking():
            asked = [title for spelt in titles.values() for title in spelt]
            pages = await self._wiki.pages(asked, await self._current_site(), lead=True)
        leads = {}
        for name, spelt in titles.items():
            if found := {pages[title].id: pages[title] for title in spelt if title in pages}:
                leads[name] = tuple(_going_by(page.lead(), name) for page in found.values())
        return LookupReply(pages=leads, generation=self._generation())

    async def status(self, _: StatusRequest) -> Status:
        with self._asking():
            return self._status(await self._current_site())

    async def aclose(self) -> None:
        await self._api.aclose()
        self._wiki.close()

    def _status(self, site: Site) -> Status:
        return Status(preset=self._preset, model="mediawiki", corpus=site.corpus)

    def _generation(self) -> str:
        period = f"{self._api.location} {time.time() // GENERATION_SECONDS}"
        return hashlib.sha256(period.encode()).hexdigest()[:16]

    async def _current_site(self) -> Site:
        if self._site is None or time.monotonic() - self._site[0] > _SITE_SECONDS:
            self._site = time.monotonic(), await self._wiki.site()
        return self._site[1]

    def _remember_titles(self, page: Page) -> None:
        """A name's key has lost its capitals, accents and punctuation, and a wiki needs them back."""
        for title in {page.title, *(link.title for sentence in page.sentences for link in sentence.links)}:
            for key in {name_key(title), name_key(base_title(title))}:
                known = self._titles.pop(key, ())
                self._titles[key] = known if title in known else (*known[-3:], title)
        while len(self._titles) > _TITLES_KEPT:
            self._titles.popitem(last=False)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError:
            self._site = None
            raise
        except (LookupError, TypeError, AttributeError) as error:
            raise self._api.failure("did not answer as MediaWiki 1.32 or later does") from error


def _going_by(page: Page, name: str) -> Page:
    """With the name as an alias, if only a redirect gives it that name."""
    own = name in (name_key(page.title), name_key(base_title(page.title)))
    return page if own else page.model_copy(update={"aliases": (name,)})


@asynccontextmanager
async def open_service(options: RetrievalOptions) -> AsyncIterator[Service]:
    """A wiki that cannot be reached makes each stage raise `UnavailableError`, until it can."""
    async with aclosing(LiveRetrieval(options)) as retrieval:
        yield {STATUS: retrieval.status, SEARCH: retrieval.search, LOOKUP: retrieval.lookup}
