"""From the mentions in a claim and its evidence to one entity for each page."""

import re
from collections.abc import Mapping, Sequence

from veridic_core.contracts import LinkedEntity, LinkRequest
from veridic_core.pages import Page
from veridic_core.text.names import base_title, name_key
from veridic_linker.disambiguation import Context, choose_page
from veridic_linker.mentions import Mention
from veridic_linker.recognition import Mentions

_BORN = re.compile(r"\bborn\b|\([^()]*\d{3,4}\s*[-–—]+[^()]*\d{3,4}\)")


def names_to_look_up(request: LinkRequest, mentions: Mentions) -> set[str]:
    """A lookup lists only so many pages for a name, so the evidence's own are asked for by whole title."""
    names = {mention.key for found in mentions for mention in found}
    titles = {passage.title for passage in request.evidence}
    return names.union(name_key(title) for title in titles if name_key(base_title(title)) in names) - {""}


def link_entities(
    request: LinkRequest, mentions: Mentions, leads: Mapping[str, Sequence[Page]]
) -> tuple[LinkedEntity, ...]:
    pages = frozenset(passage.page for passage in request.evidence)
    contexts = [
        Context(request.claim, pages),
        *(Context(passage.reading, pages, passage.page) for passage in request.evidence),
    ]
    leads = {**leads, **_with_evidence_pages(request, leads)}
    linked = [
        _link_sentence(found, leads, context) for found, context in zip(mentions, contexts, strict=True)
    ]
    surnames = {
        mention.key.rpartition(" ")[2]: page
        for links in linked
        for mention, page in links
        if page and " " in mention.key and _is_a_person(page)
    }
    first: dict[str, tuple[str, Page]] = {}
    places: dict[str, set[int]] = {}
    for place, links in enumerate(linked, start=-1):
        for mention, chosen in links:
            settled = mention.title or (chosen and chosen.id in pages)
            if page := chosen if settled else surnames.get(mention.key, chosen):
                first.setdefault(page.id, (mention.text, page))
                places.setdefault(page.id, set()).add(place)
    return tuple(
        LinkedEntity(
            mention=text,
            lead=page,
            in_claim=-1 in places[page.id],
            in_evidence=tuple(sorted(places[page.id] - {-1})),
        )
        for text, page in first.values()
    )


def _with_evidence_pages(request: LinkRequest, leads: Mapping[str, Sequence[Page]]) -> dict[str, list[Page]]:
    widened: dict[str, list[Page]] = {}
    for page_id, title in dict.fromkeys((passage.page, passage.title) for passage in request.evidence):
        name = name_key(base_title(title))
        pages = widened.setdefault(name, list(leads.get(name, ())))
        if all(page.id != page_id for page in pages):
            pages += [page for page in leads.get(name_key(title), ()) if page.id == page_id]
    return widened


def _link_sentence(
    candidates: Sequence[Mention], leads: Mapping[str, Sequence[Page]], context: Context
) -> list[tuple[Mention, Page | None]]:
    """The longest mentions that have a page, and the single words left over, which may be surnames."""
    taken: set[int] = set()
    links: list[tuple[Mention, Page | None]] = []
    for mention in sorted(candidates, key=lambda each: (not each.title, each.start - each.end)):
        pages = leads.get(mention.key)
        single = " " not in mention.key and not mention.title
        if (pages or single) and taken.isdisjoint(span := range(mention.start, mention.end)):
            page = choose_page(mention, pages, context) if pages else None
            if page or single:
                taken.update(span)
                links.append((mention, page))
    return sorted(links, key=lambda link: link[0].start)


def _is_a_person(page: Page) -> bool:
    return _BORN.search(page.sentences[0].text) is not None
