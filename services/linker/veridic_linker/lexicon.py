"""The English words that are usually written in lower case, for where capitals say nothing.

To count them again: `python -m veridic_linker.lexicon < TEXT > ordinary_words.txt`, a sentence a line.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from veridic_core.text.stopwords import STOPWORDS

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
