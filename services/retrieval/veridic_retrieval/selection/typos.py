"""Mends a typo in a name, by the names that the index holds."""

from collections.abc import Collection

from rapidfuzz.distance import OSA

from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.interface import Query, Snapshot
from veridic_retrieval.selection.phrases import ClaimWords, Span, card_names

_LETTERS = range(3, 30)  # Shorter words are one edit away from too many others.
_SUSPECTS = 3
_NAME_WORDS = 6
_NAME_CHARACTERS = 80
_PAGES_PER_STRAY_USE = 100_000  # A large corpus has typos of its own.


def corrections(snapshot: Snapshot, claim: ClaimWords, matched: Collection[Span]) -> dict[int, str]:
    """By position, the right spelling of each word that one edit would make part of a page's name.

    A word that the corpus knows is left alone: "Iran" with no page of its own is not "Iraq".
    """
    unknown = _unknown(snapshot, claim, _suspects(claim, matched))
    around = {at: _spans_around(claim, at) for at in unknown}
    queries = [
        Query(words=claim.content, names=[claim.key(span) for span in spans], match="typo", limit=10)
        for spans in around.values()
    ]
    found = {}
    for (at, spans), cards in zip(around.items(), snapshot.search(queries), strict=True):
        names = [name for card in cards for name in card_names(card)]
        longest_first = sorted(spans, key=lambda span: span[0] - span[1])
        respellings = (_respelling(claim, at, span, name) for span in longest_first for name in names)
        large = snapshot.manifest.pages >= _PAGES_PER_STRAY_USE
        if word := next(
            (each for each in respellings if each and (large or _slip(claim.words[at], each))), None
        ):
            found[at] = word
    return found


def _slip(typed: str, word: str) -> bool:
    """Whether two words one edit apart are surely one. A small corpus lacks too many names to say more.

    Swapped letters count, as does a lost or extra inner one. "Iceland" for "Ireland" does not.
    """
    if len(typed) == len(word):
        return len(word) > 4 and sorted(typed) == sorted(word)  # "FDA" is not "DFA".
    return len(word) > 5 and typed[-1] == word[-1]


def _suspects(claim: ClaimWords, matched: Collection[Span]) -> list[int]:
    """The words that look like part of a name, and are in none."""
    subject_end = claim.first_content + (2 if claim.cased else 3)
    return [
        at
        for at, word in enumerate(claim.words)
        if (claim.capitalised[at] or at < subject_end)
        and len(word) in _LETTERS
        and word.isalpha()
        and word not in STOPWORDS
        and not any(start <= at < end for start, end in matched)
    ][:_SUSPECTS]


def _unknown(snapshot: Snapshot, claim: ClaimWords, suspects: list[int]) -> list[int]:
    enough = 1 + snapshot.manifest.pages // _PAGES_PER_STRAY_USE
    uses = snapshot.search([Query(words=[claim.words[at]], limit=enough) for at in suspects])
    return [at for at, cards in zip(suspects, uses, strict=True) if len(cards) < enough]


def _spans_around(claim: ClaimWords, at: int) -> list[Span]:
    def may_bound_a_name(edge: int) -> bool:
        word = claim.words[edge]
        return edge in (0, at) or (
            claim.capitalised[edge] or word.isdigit() if claim.cased else word not in STOPWORDS
        )

    return [
        (start, end)
        for start, end in claim.spans(_NAME_WORDS)
        if start <= at < end
        and may_bound_a_name(start)
        and may_bound_a_name(end - 1)
        and len(claim.key((start, end))) <= _NAME_CHARACTERS
    ]


def _respelling(claim: ClaimWords, at: int, span: Span, name: str) -> str | None:
    """The name's word for the one at `at`, if that is all in which the name differs from the span."""
    typed, named, place = claim.words[span[0] : span[1]], name.split(), at - span[0]
    if len(typed) != len(named) or typed[:place] + typed[place + 1 :] != named[:place] + named[place + 1 :]:
        return None
    # Among initials, and with another first letter, a neighbour is more often another name than a typo.
    if len(named[place]) < 4 or named[place][0] != typed[place][0]:
        return None
    return named[place] if OSA.distance(typed[place], named[place]) == 1 else None
