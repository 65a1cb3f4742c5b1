"""From the mentions in a claim and its evidence to one entity for each page."""

import re
from collections.abc import Iterator, Mapping, Sequence

from veridic_core.contracts import LinkedEntity, LinkRequest, Passage
from veridic_core.pages import Page
from veridic_core.text.names import base_title, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.disambiguation import Context, choose_page
from veridic_linker.lexicon import ordinary_words
from veridic_linker.mentions import Mention, find_claim_mentions, find_mentions

Mentions = list[list[Mention]]
"""The claim's candidates, then each evidence sentence's."""

_OPENS_A_PHRASE = re.compile(r",| (?:a|an|the|as|at|by|for|from|in|of|on|to|with)\b")
_BORN = re.compile(r"\bborn\b|\([^()]*\d{3,4}\s*[-–—]+[^()]*\d{3,4}\)")


def recognise(request: LinkRequest) -> Mentions:
    """The built-in recogniser. The evidence shows which words of a carelessly typed claim are names."""
    evidence = [find_mentions(passage.text) + list(_own_name(passage)) for passage in request.evidence]
    known = {mention.key for mentions in evidence for mention in mentions if " " in mention.key}
    known.update(name_key(base_title(passage.title)) for passage in request.evidence)
    claim = [
        mention
        for mention in find_claim_mentions(request.claim, known)
        if not _opens_a_phrase(mention, request.claim)
    ]
    return [claim, *evidence]


def hyperlinks(passage: Passage) -> Iterator[Mention]:
    """The corpus's own links on names."""
    for link in passage.links:
        title = link.title.partition("#")[0]
        start = passage.text.find(link.mention)
        if start >= 0 and link.mention != link.mention.lower() and link.mention.lower() not in STOPWORDS:
            yield Mention(start, start + len(link.mention), link.mention, name_key(title), title=title)


def link_entities(
    request: LinkRequest, mentions: Mentions, leads: Mapping[str, Sequence[Page]]
) -> tuple[LinkedEntity, ...]:
    pages = frozenset(passage.page for passage in request.evidence)
    around = [request.claim, *(f"{passage.title} {passage.text}" for passage in request.evidence)]
    linked = [
        _link_sentence(candidates, leads, Context(text, pages))
        for text, candidates in zip(around, mentions, strict=True)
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


def _own_name(passage: Passage) -> Iterator[Mention]:
    """A sentence that opens with its page's title means that page, even if the title is an ordinary word."""
    name = base_title(passage.title)
    key = name_key(name)
    if key and key not in STOPWORDS and passage.text.startswith(f"{name} "):
        yield Mention(0, len(name), name, key)


def _opens_a_phrase(mention: Mention, claim: str) -> bool:
    """Whether it is like "Born in Hawaii, ...", whatever albums go by that word."""
    ordinary = not mention.capitalised and mention.key in ordinary_words()
    return ordinary and (
        (mention.start > 0 and claim != claim.lower()) or bool(_OPENS_A_PHRASE.match(claim, mention.end))
    )


def _is_a_person(page: Page) -> bool:
    return _BORN.search(page.sentences[0].text) is not None
