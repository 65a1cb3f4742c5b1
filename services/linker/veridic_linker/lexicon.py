"""Word lists, above all the words that are usually in lower case, for where capitals say nothing.

To count those again: `python -m veridic_linker.lexicon < TEXT > ordinary_words.txt`, a sentence a line.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from veridic_core.text.stopwords import STOPWORDS


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


ABBREVIATIONS = _listed("dr mr mrs ms mt prof st")
CALENDAR = _listed(
    """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday"""
)
HEADLINE_SMALL = _listed("a an and at by for in of on s the to")
HONORIFICS = _listed(
    """ceo cfo chairman chairwoman chancellor chief cto dame director dr governor mayor minister mp mr mrs ms
    president prof professor secretary senator sir"""
)
"""They part two names, as in "Acme CEO Jane Doe"."""
PARTICLES = _listed("al bin da das de del della den der des di dos du el ibn la le les van von")
"""They join a name's parts, as in "Champ de Mars"."""
LINKING_WORDS = STOPWORDS | PARTICLES | _listed("en l n o v vs y")

MIN_OCCURRENCES = 8
FREQUENT = 500
"""A word as frequent as this in lower case is ordinary, however many names hold it: "new", "river"."""


@cache
def ordinary_words() -> frozenset[str]:
    lines = files(__package__).joinpath("ordinary_words.txt").read_text("utf-8").splitlines()
    return STOPWORDS.union(line for line in lines if not line.startswith("#"))


def count_ordinary_words(sentences: Iterable[str]) -> list[str]:
    """The words that are in lower case, inside a sentence, at least once for every three capitals."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        counts.update(sentence.split()[1:])
    return sorted(
        word
        for word, count in counts.items()
        if word.isascii()
        and word.isalpha()
        and word.islower()
        and count >= max(MIN_OCCURRENCES, min(FREQUENT, counts[word.capitalize()] / 3))
    )


if __name__ == "__main__":
    print("\n".join(count_ordinary_words(sys.stdin)))
