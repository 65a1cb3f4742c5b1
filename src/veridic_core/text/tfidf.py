"""TF-IDF over a set of texts that is searched for one claim or for many."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable


class TfIdf:
    """Each text is its terms. A `pivot` is added to each text's norm, which favours longer texts."""

    def __init__(self, texts: Iterable[Iterable[Hashable]], *, pivot: float = 0) -> None:
        self._holders: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._count = 0
        for terms in texts:
            for term in dict.fromkeys(terms):
                self._holders[term].append(self._count)
            self._count += 1
        squares = [0.0] * self._count
        for places in self._holders.values():
            square = self._rarity(len(places)) ** 2
            for place in places:
                squares[place] += square
        self._norms = [math.sqrt(square) + pivot for square in squares]

    def similarities(self, terms: Iterable[Hashable]) -> list[float]:
        """The cosine of each text with these terms."""
        holders = [self._holders.get(term, []) for term in dict.fromkeys(terms)]
        norm = math.hypot(*(self._rarity(len(places)) for places in holders))
        scores = [0.0] * self._count
        for places in holders:
            weight = self._rarity(len(places)) ** 2 / norm
            for place in places:
                scores[place] += weight / self._norms[place]
        return scores

    def _rarity(self, holders: int) -> float:
        return math.log((1 + self._count) / (1 + holders)) + 1
