"""Finds the pages that a claim might be about: by name, and by full-text search."""

from dataclasses import dataclass

from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.interface import Card, Query, Snapshot
from veridic_retrieval.selection.phrases import ClaimWords, Span, card_names, longest_name
from veridic_retrieval.selection.typos import corrections

_TITLE_WEIGHT = 0.5
_FULL_TEXT_PAGES = 10
_NAMED_PAGES = 30
_MAIN_PAGES = 10


@dataclass(frozen=True, slots=True)
class Candidate:
    card: Card
    title_key: str
    name: str
    """The longest of its names that the claim has, if any."""
    span: Span | None
    """Where the claim has that name."""
    full_text_rank: int | None


def find_candidates(snapshot: Snapshot, text: str) -> tuple[ClaimWords, list[Candidate]]:
    """The claim's words, with any typo in a name mended, and the pages that they find."""
    candidates = _search(snapshot, claim := ClaimWords(text))
    if mended := corrections(snapshot, claim, {each.span for each in candidates if each.span}):
        candidates = _search(snapshot, claim := ClaimWords(text, mended))
    return claim, candidates


def _search(snapshot: Snapshot, claim: ClaimWords) -> list[Candidate]:
    spans = _possible_names(claim)
    subjects = [name for name, span in spans.items() if claim.opens(span)]
    full_text, named, main = snapshot.search(
        [
            Query(words=claim.content, title_weight=_TITLE_WEIGHT, limit=_FULL_TEXT_PAGES),
            Query(words=claim.content, title_weight=_TITLE_WEIGHT, limit=_NAMED_PAGES, names=list(spans)),
            # Asked for apart, or dozens of namesakes that share more words could crowd out the main page.
            Query(words=(), limit=_MAIN_PAGES, names=subjects, match="title"),
        ]
    )
    ranks = {card.id: rank for rank, card in enumerate(full_text)}
    found: dict[str, Candidate] = {}
    for card in (*full_text, *named, *main):
        if card.id not in found:
            name = longest_name(names := card_names(card), spans)
            found[card.id] = Candidate(card, names[0], name, spans.get(name), ranks.get(card.id))
    return list(found.values())


def _possible_names(claim: ClaimWords) -> dict[str, Span]:
    """Every run of words, and the other ways in which a title commonly spells it."""
    spans: dict[str, Span] = {}
    variants: dict[str, Span] = {}
    for span in claim.spans():
        if claim.only_stopwords(span) and claim.lower_case(span) and span[0] > 0:
            continue
        spans.setdefault(key := claim.key(span), span)
        first, last = claim.words[span[0]], claim.words[span[1] - 1]
        if first in STOPWORDS or last in STOPWORDS or span[1] - span[0] > 6:
            continue
        variants.setdefault(f"the {key}", span)
        variants.setdefault(key.replace(" and ", " "), span)  # The key of a title with "&".
        if len(last) > 3 and last.endswith("s") and not last.endswith("ss"):
            variants.setdefault(key[:-1], span)
    return variants | spans
