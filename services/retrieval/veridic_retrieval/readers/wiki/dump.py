"""MediaWiki's XML, from a dump or from Special:Export, streamed in flat memory."""

import io
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field

from lxml import etree

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Page
from veridic_retrieval.corpus import Redirect
from veridic_retrieval.processes import open_pool, worker_count
from veridic_retrieval.readers.reading import Origin, Reading
from veridic_retrieval.readers.wiki.rendering import Revision, render
from veridic_retrieval.readers.wiki.titles import article_url, linked_title, wikipedia_origin

_BATCH_CHARACTERS = 500_000
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^\]|]{1,300})", re.I)
_FILE_AND_CATEGORY = ("6", "14")


@dataclass
class _Site:
    base: str | None = None
    namespaces: dict[str, str] = field(default_factory=dict)

    @property
    def unshown(self) -> list[str]:
        return [name.lower() for name, key in self.namespaces.items() if key in _FILE_AND_CATEGORY]


def dump_entries(stream: io.BufferedReader, name: str, reading: Reading) -> Iterator[Page | Redirect]:
    """The latest revision of each article, and the redirects between articles."""
    if reading.pool is None:
        reading.pool = reading.resources.enter_context(open_pool(worker_count()))
    site, pool, ahead = _Site(), reading.pool, 2 * worker_count()
    pending: deque[tuple[list[str], Future[list[str | None]]]] = deque()
    batch: list[Revision] = []
    size = 0
    for entry in _articles(stream, name, site, reading):
        if isinstance(entry, Redirect):
            yield entry
            continue
        batch.append(entry)
        if (size := size + len(entry.wikitext) + 100) > _BATCH_CHARACTERS:
            pending.append(_submit(pool, batch, site))
            batch, size = [], 0
            if len(pending) > ahead:
                yield from _pages(*pending.popleft(), name, reading)
    for titles, rendered in (*pending, _submit(pool, batch, site)):
        yield from _pages(titles, rendered, name, reading)


def _submit(pool: Executor, batch: list[Revision], site: _Site) -> tuple[list[str], Future[list[str | None]]]:
    return [revision.title for revision in batch], pool.submit(render, batch, site.unshown)


def _pages(
    titles: list[str], rendered: Future[list[str | None]], name: str, reading: Reading
) -> Iterator[Page]:
    for title, result in zip(titles, rendered.result(), strict=True):
        if result is None:  # One vandalised page is no reason to lose hours of work.
            reading.skip(f"{name}: the markup of {title!r} is too long or too tangled to parse.")
        elif (page := Page.model_validate_json(result)).sentences and reading.is_new(page, name):
            yield page


def _articles(
    stream: io.BufferedReader, name: str, site: _Site, reading: Reading
) -> Iterator[Revision | Redirect]:
    latest, others = ("", ""), 0
    for element in _elements(stream, name):
        kind = element.tag.rpartition("}")[2]
        if kind == "siteinfo":
            _read_site(element, name, site, reading)
        elif kind == "revision":
            stamp = element.findtext("{*}timestamp") or ""
            if stamp >= latest[0] and (element.findtext("{*}model") or "wikitext") == "wikitext":
                latest = stamp, element.findtext("{*}text") or ""
        else:
            title = element.findtext("{*}title") or ""
            prefix, colon, _ = title.partition(":")
            if (element.findtext("{*}ns") or site.namespaces.get(prefix if colon else "", "0")) != "0":
                others += 1
            elif not title:
                reading.refuse(InvalidInputError(f"{name}, line {element.sourceline}: a page has no title."))
            elif target := _redirect_target(element, latest[1]):
                yield Redirect(alias=title, title=target)
            else:
                yield Revision(title, site.base and article_url(title, site.base), latest[1])
            latest = "", ""
    if others:
        reading.skip(f"{name}: talk pages, templates and others outside the main namespace ({others:,}).")


def _elements(stream: io.BufferedReader, name: str) -> Iterator[etree._Element]:
    """Each site description, revision and page, discarded as soon as it has been looked at."""
    if b"<!DOCTYPE" in stream.peek().replace(b"\0", b"").partition(b"<page>")[0]:
        raise InvalidInputError(f"{name} declares XML entities, which a MediaWiki export never does.")
    wanted = ("{*}siteinfo", "{*}revision", "{*}page")
    try:
        for _, element in etree.iterparse(stream, tag=wanted, resolve_entities=False, no_network=True):
            yield element
            element.clear()
            previous, parent = element.getprevious(), element.getparent()
            if previous is not None and parent is not None and previous.tag == element.tag:
                parent.remove(previous)
    except etree.XMLSyntaxError as error:
        raise InvalidInputError(f"{name} is corrupt or cut short: {error.msg}.") from None


def _read_site(element: etree._Element, name: str, site: _Site, reading: Reading) -> None:
    main_page = element.findtext("{*}base") or ""
    if base := re.match(r"https?://[^?]*(?:\?title=|/(?=[^?]*$))", main_page):
        site.base = base[0]
    for namespace in element.iter("{*}namespace"):
        site.namespaces[namespace.text or ""] = namespace.get("key", "0")
    own = Origin(element.findtext("{*}sitename") or "MediaWiki export")
    reading.origin = reading.origin or wikipedia_origin(main_page, name) or own


def _redirect_target(page: etree._Element, wikitext: str) -> str | None:
    """Older exports give it only in the text."""
    redirect = page.find("{*}redirect")
    if redirect is not None and (title := redirect.get("title")):
        return title
    written = _REDIRECT.match(wikitext)
    return linked_title(written[1]) if written else None
