"""What Veridic asks a wiki: which titles exist, what a search finds, and what pages say."""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urljoin

from veridic_core.pages import Corpus, Page
from veridic_core.text.names import WORD
from veridic_retrieval.live.api import Api
from veridic_retrieval.processes import open_pool, worker_count
from veridic_retrieval.readers.wiki.rendering import Revision, render
from veridic_retrieval.readers.wiki.titles import article_url

_TITLES_A_REQUEST = 50
_LONGEST_TITLE = 255
_LONGEST_SEARCH = 280
"""CirrusSearch refuses over 300 characters."""
_PAGES_KEPT = 200
_NO_TITLE = re.compile(r"[#<>\[\]|{}\x00-\x1f]")


@dataclass(frozen=True)
class Site:
    corpus: Corpus
    article_base: str
    unshown: tuple[str, ...]


class Wiki:
    """It reads wikitext, which every wiki serves in bulk and with its links; extracts need an extension."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._pool = open_pool(min(worker_count(), 2))
        self._rendered: OrderedDict[Revision, Page] = OrderedDict()

    def close(self) -> None:
        self._pool.shutdown()

    async def site(self) -> Site:
        info = await self._api.query(meta="siteinfo", siprop="general|statistics|rightsinfo|namespaces")
        general, namespaces = info["general"], info.get("namespaces", {})
        corpus = Corpus(
            name=f"{general['sitename']} (live)",
            pages=max(info.get("statistics", {}).get("articles", 0), 0),
            as_of=datetime.now(UTC).date().isoformat(),
            licence=info.get("rightsinfo", {}).get("text") or None,
        )
        base = urljoin(self._api.location, general["server"] + general["articlepath"]).partition("$1")[0]
        return Site(
            corpus, base, tuple(namespaces[key]["name"].lower() for key in ("6", "14") if key in namespaces)
        )

    async def search(self, text: str, limit: int) -> list[str]:
        """Titles. Only lower-case words are sent, so nothing in `text` can act as search syntax."""
        query = " ".join(WORD.findall(text.lower())) + " "
        if not (query := query[:_LONGEST_SEARCH].rpartition(" ")[0]):
            return []
        found = await self._api.query(
            list="search", srsearch=query, srwhat="text", srnamespace=0, srlimit=limit, srprop="", srinfo=""
        )
        return [hit["title"] for hit in found["search"]]

    async def namesakes(self, title: str, limit: int) -> list[str]:
        """The titles that differ from this one only by a qualifier, as "Bones (film)" does from "Bones"."""
        if not _may_be_title(f"{title} (") or ":" in title:
            return []
        found = await self._api.query(list="allpages", apprefix=f"{title} (", aplimit=limit)
        return [page["title"] for page in found.get("allpages", ())]

    async def resolve(self, titles: Iterable[str]) -> dict[str, str]:
        """For each of the titles that leads to an article or a disambiguation page, that page's own title."""
        return {asked: page["title"] for asked, page in (await self._query(titles)).items()}

    async def pages(self, titles: Iterable[str], site: Site, *, lead: bool = False) -> dict[str, Page]:
        """The article that each title leads to, or only its lead section."""
        content = {"rvprop": "content", "rvslots": "main", **({"rvsection": "0"} if lead else {})}
        found = await self._query(titles, prop="revisions|pageprops", ppprop="disambiguation", **content)
        revisions = {
            asked: Revision(page["title"], article_url(page["title"], site.article_base), slot["content"])
            for asked, page in found.items()
            for slot in (revision["slots"]["main"] for revision in page.get("revisions", ()))
            if "content" in slot and slot.get("contentmodel", "wikitext") == "wikitext"
            if "disambiguation" not in page.get("pageprops", {})
        }
        pages = await self._render(list(dict.fromkeys(revisions.values())), site)
        return {asked: pages[revision] for asked, revision in revisions.items() if pages[revision].sentences}

    async def _render(self, revisions: Sequence[Revision], site: Site) -> dict[Revision, Page]:
        pages = {
            revision: self._rendered.pop(revision) for revision in revisions if revision in self._rendered
        }
        new = [revision for revision in revisions if revision not in pages]
        jobs = (asyncio.wrap_future(self._pool.submit(render, [revision], site.unshown)) for revision in new)
        for revision, (result,) in zip(new, await asyncio.gather(*jobs), strict=True):
            if result is None:
                raise self._api.failure(f"has a page, {revision.title!r}, that is too tangled to parse")
            pages[revision] = Page.model_validate_json(result)
        self._rendered.update(pages)
        while len(self._rendered) > _PAGES_KEPT:
            self._rendered.popitem(last=False)
        return pages

    async def _query(self, titles: Iterable[str], **properties: str) -> dict[str, dict[str, Any]]:
        asked = [title for title in dict.fromkeys(titles) if _may_be_title(title)]
        pages: dict[str, dict[str, Any]] = {}
        steps: dict[str, str] = {}
        for start in range(0, len(asked), _TITLES_A_REQUEST):
            batch = "|".join(asked[start : start + _TITLES_A_REQUEST])
            for part in await self._api.query_all(titles=batch, redirects=1, **properties):
                for step in (*part.get("normalized", ()), *part.get("redirects", ())):
                    steps[step["from"]] = step["to"]
                for page in part.get("pages", ()):
                    if page.get("ns") == 0 and not page.get("missing"):
                        pages.setdefault(page["title"], {}).update(page)
        return {title: pages[end] for title in asked if (end := _followed(title, steps)) in pages}


def _may_be_title(title: str) -> bool:
    return bool(title.strip()) and len(title.encode()) <= _LONGEST_TITLE and not _NO_TITLE.search(title)


def _followed(title: str, steps: dict[str, str]) -> str:
    for _ in range(5):  # Redirects can form a loop.
        title = steps.get(title, title)
    return title
