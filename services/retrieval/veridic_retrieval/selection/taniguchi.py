"""Document selection of Taniguchi et al. (2018), section 2.1: exact title matching."""

import unicodedata

from veridic_core.text.names import WORD, name_key
from veridic_retrieval.backends.interface import Card, Query, Snapshot
from veridic_retrieval.selection.phrases import ClaimWords, Span, nested

MAX_PAGES = 50


def select_pages(snapshot: Snapshot, text: str) -> list[tuple[Card, str]]:
    claim = ClaimWords(text)
    spans: dict[str, list[Span]] = {}
    for span in claim.spans():
        spans.setdefault(claim.key(span), []).append(span)
    (cards,) = snapshot.search(
        [Query(words=claim.content, names=list(spans), match="title", limit=MAX_PAGES)]
    )
    matches = [(card, alike) for card in cards if (alike := _spelt_alike(claim, card, spans))]
    found = {span for _, span in matches}
    return [(card, "" if nested(span, found) else claim.text(span)) for card, span in matches]


def _spelt_alike(claim: ClaimWords, card: Card, spans: dict[str, list[Span]]) -> Span | None:
    """Capitals must agree too, unless the claim has none to go by."""
    for span in spans.get(name_key(card.title), ()):
        if not claim.cased or _capitals(claim.text(span)) == _capitals(card.title):
            return span
    return None


def _capitals(text: str) -> list[bool]:
    return [word[0].isupper() for word in WORD.findall(unicodedata.normalize("NFC", text))]
