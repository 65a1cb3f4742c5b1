"""Finds the pages that a claim might be about: by name, by a name with a typo, and by full-text search."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from veridic_core.text.names import base_title, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.interface import Card, Query, Snapshot
from veridic_retrieval.selection.phrases import ClaimWords, Span

FULL_TEXT_PAGES = 10
TITLE_WEIGHT = 0.5
_NAMED_PAGES = 40
_EXACT_PAGES = 20
_TYPO_LETTERS = range(4, 30)  # Shorter words are one edit away from too many others.
_TYPO_SUSPECTS = 3
_TYPO_NAME_WORDS = 5
_TYPO_NAME_CHARACTERS = 80
_PAGES_PER_STRAY_USE = 100_000  # A large corpus has typos of its own.


@dataclass(slots=True)
class Candidate:
    card: Card
    title_key: str
    names: tuple[str, ...]
    """Its keys: the title's first, then the aliases', then the title's without its qualifier."""
    span: Span | None = None
    """The claim's words that name it."""
    name: str = ""
    """Which of its names those are."""
    full_text_rank: int | None = None


def find_candidates(snapshot: Snapshot, claim: ClaimWords) -> list[Candidate]:
    spans = _possible_names(claim)
    names = list(spans)
    full_text, exact, named = snapshot.search(
        [
            Query(words=claim.content, title_weight=TITLE_WEIGHT, limit=FULL_TEXT_PAGES),
            # Asked for apart, or dozens of namesakes that share more words could crowd out the main page.
            Query(
                words=claim.content, title_weight=TITLE_WEIGHT, limit=_EXACT_PAGES, names=names, match="title"
            ),
            Query(words=claim.content, title_weight=TITLE_WEIGHT, limit=_NAMED_PAGES, names=names),
        ]
    )
    found: dict[str, Candidate] = {}
    _collect(found, [*full_text, *exact, *named])
    for rank, card in enumerate(full_text):
        found[card.id].full_text_rank = rank
    _match(found.values(), spans)
    if misspelt := _misspelt_names(snapshot, claim, found.values()):
        query = Query(
            words=claim.content, title_weight=TITLE_WEIGHT, limit=10, names=list(misspelt), match="typo"
        )
        _collect(found, snapshot.search([query])[0])
        corrected = {
            name: span
            for key, (span, word) in misspelt.items()
            for candidate in found.values()
            for name in candidate.names
            if OSA.distance(name, key, score_cutoff=1) == 1 and word not in name.split()
        }
        _match(found.values(), corrected | spans)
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


def _collect(found: dict[str, Candidate], cards: Iterable[Card]) -> None:
    for card in cards:
        if card.id not in found:
            names = tuple(map(name_key, dict.fromkeys((card.title, *card.aliases, base_title(card.title)))))
            found[card.id] = Candidate(card, names[0], names)


def _match(candidates: Iterable[Candidate], spans: Mapping[str, Span]) -> None:
    for candidate in candidates:
        if names := [name for name in candidate.names if name in spans]:
            candidate.name = max(names, key=lambda name: spans[name][1] - spans[name][0])
            candidate.span = spans[candidate.name]


def _misspelt_names(
    snapshot: Snapshot, claim: ClaimWords, found: Iterable[Candidate]
) -> dict[str, tuple[Span, str]]:
    """The runs of words around each word that looks like part of a name, and that the corpus does not know.

    A word that it does know is left alone: "Austria" with no page of its own is no typo for "Australia".
    """
    known = {word for candidate in found for word in (*candidate.title_key.split(), *candidate.name.split())}
    suspects = [
        at
        for at, word in enumerate(claim.words)
        if (claim.capitalised[at] or at < claim.first_content + (1 if claim.cased else 3))
        and len(word) in _TYPO_LETTERS
        and word.isalpha()
        and word not in known
        and word not in STOPWORDS
    ][:_TYPO_SUSPECTS]
    enough = 1 + snapshot.manifest.pages // _PAGES_PER_STRAY_USE
    uses = snapshot.search([Query(words=[claim.words[at]], limit=enough) for at in suspects])
    unknown = [at for at, cards in zip(suspects, uses, strict=True) if len(cards) < enough]
    return {
        claim.key((start, end)): ((start, end), claim.words[at])
        for at in unknown
        for start, end in claim.spans(_TYPO_NAME_WORDS)
        if start <= at < end
        and len(claim.key((start, end))) <= _TYPO_NAME_CHARACTERS
        and (start in (0, at) or _may_bound_name(claim, start))
        and (end - 1 == at or _may_bound_name(claim, end - 1))
    }


def _may_bound_name(claim: ClaimWords, at: int) -> bool:
    word = claim.words[at]
    return claim.capitalised[at] or word.isdigit() if claim.cased else word not in STOPWORDS
