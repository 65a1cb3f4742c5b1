"""The nearest texts to a claim by unigram and bigram TF-IDF, as in Taniguchi et al. 2018."""

from collections.abc import Sequence
from itertools import pairwise

from veridic_core.text.tfidf import TfIdf


def similarities(claim: Sequence[str], texts: Sequence[Sequence[str]], *, pivot: float = 0) -> list[float]:
    """Cosines between lists of words."""
    index = TfIdf(([*words, *pairwise(words)] for words in texts), pivot=pivot)
    return index.similarities([*claim, *pairwise(claim)])
