"""Veridic's own page selection: the pages that a claim names, merged with full-text search."""

from veridic_core.text.names import base_title, name_key
from veridic_retrieval.backends.interface import Card, Query, Snapshot
from veridic_retrieval.selection.phrases import ClaimWords, Span, nested


def select_pages(snapshot: Snapshot, text: str) -> list[tuple[Card, str]]:
    claim = ClaimWords(text)
    spans: dict[str, Span] = {}
    for span in claim.spans():
        if not claim.only_stopwords(span) or claim.capitalised[span[1] - 1]:
            spans.setdefault(claim.key(span), span)
    named, full_text = snapshot.search(
        [Query(words=claim.content, names=list(spans), limit=60), Query(words=claim.content, limit=10)]
    )
    matches = [(spans[name], card) for card in named for name in card_names(card) if name in spans]
    found = {span for span, _ in matches}
    chosen: dict[str, tuple[Card, str]] = {}
    for span, card in matches:
        if not nested(span, found) and len(chosen) < 10:
            chosen.setdefault(card.id, (card, claim.text(span)))
    for card in full_text[: 5 if chosen else 10]:
        chosen.setdefault(card.id, (card, ""))
    return sorted(chosen.values(), key=lambda choice: -choice[0].score)


def card_names(card: Card) -> set[str]:
    return {name_key(name) for name in {card.title, base_title(card.title), *card.aliases}}
