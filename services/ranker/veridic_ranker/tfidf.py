"""The nearest texts to a claim by unigram and bigram TF-IDF (Taniguchi et al. 2018, section 2.2)."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise


def similarities(claim: Sequence[str], texts: Sequence[Sequence[str]], *, pivot: float = 0) -> list[float]:
    """Cosines between lists of words. A `pivot` is added to each text's norm, which favours longer texts."""
    bags = [_terms(text) for text in texts]
    holders: Counter[str | tuple[str, str]] = Counter()
    for bag in bags:
        holders.update(bag.keys())
    rarity = [math.log((1 + len(bags)) / (1 + count)) + 1 for count in range(len(bags) + 1)]
    query = {term: count * rarity[holders[term]] for term, count in _terms(claim).items()}
    query_norm = math.hypot(*query.values())
    scores = []
    for bag in bags:
        shared = math.fsum(
            query[term] * bag[term] * rarity[holders[term]] for term in query.keys() & bag.keys()
        )
        if shared:
            norm = math.hypot(*[count * rarity[holders[term]] for term, count in bag.items()])
            shared /= query_norm * (norm + pivot)
        scores.append(shared)
    return scores


def _terms(words: Sequence[str]) -> Counter[str | tuple[str, str]]:
    return Counter([*words, *pairwise(words)])
