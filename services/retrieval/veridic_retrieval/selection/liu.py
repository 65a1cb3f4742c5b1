"""Document retrieval of Liu et al. (2021), section 4.3: search each entity phrase, then filter by title.

The paper takes its phrases from a constituency parser. Capitals and stopwords stand in for one here.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.interface import Card, Query, Snapshot
from veridic_retrieval.selection.phrases import ClaimWords, Span, card_names, longest_name, nested

RESULTS_PER_PHRASE = 7
_TITLE_WEIGHT = 3
_SUBJECT_WORDS = 8


def select_pages(snapshot: Snapshot, text: str) -> list[tuple[Card, str]]:
    claim = ClaimWords(text)
    phrases = list(dict.fromkeys(map(claim.key, _entity_phrases(claim))))
    queries = [
        Query(words=phrase.split(), title_weight=_TITLE_WEIGHT, limit=RESULTS_PER_PHRASE)
        for phrase in phrases
    ]
    # A wiki's search puts a page of that very name first. With no parser to say where the subject ends,
    # each of the claim's openings is tried as a name.
    openings = [claim.key((0, end + 1)) for end in range(min(_SUBJECT_WORDS, len(claim.words)))]
    by_name = Query(words=claim.content, names=[*openings, *phrases], limit=RESULTS_PER_PHRASE)
    in_claim = _singulars(claim.words)
    kept = {
        card.id: card
        for cards in snapshot.search([by_name, *queries])
        for card in cards
        if any((name := _singulars(each.split())) and name <= in_claim for each in card_names(card))
    }
    spans = {claim.key(span): span for span in reversed(list(claim.spans()))}
    named = {card.id: spans.get(longest_name(card_names(card), spans)) for card in kept.values()}
    found = set(filter(None, named.values()))
    return [
        (card, claim.text(span) if (span := named[card.id]) and not nested(span, found) else "")
        for card in kept.values()
    ]


def _entity_phrases(claim: ClaimWords) -> Iterator[Span]:
    """Runs of capitalised words, runs between stopwords, and the whole claim."""
    for flags in (claim.capitalised, [word not in STOPWORDS for word in claim.words]):
        start = 0
        for flag, run in groupby(flags):
            end = start + len(list(run))
            if flag and not claim.only_stopwords((start, end)):
                yield start, end
            start = end
    yield 0, len(claim.words)


def _singulars(found: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in found}
