"""Words as ids. A word outside the vocabulary is hashed, so that a rare name still matches itself."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import shake_128
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from veridic_core.text.names import words

BUCKETS = 8192
"""The ids for unknown words. They follow the vocabulary's, and 0 is padding."""


class WordIds:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {word: number for number, word in enumerate(vocabulary, start=1)}

    def __call__(self, text: str) -> list[int]:
        """At least one id, even for a text of no words."""
        unknown = len(self._ids) + 1
        return [
            self._ids.get(word) or unknown + crc32(word.encode()) % BUCKETS for word in words(text) or [""]
        ]


def commonest_words(texts: Iterable[str], limit: int) -> list[str]:
    counts = Counter(word for text in set(texts) for word in words(text))
    return sorted(counts, key=lambda word: (-counts[word], word))[:limit]


def hashed_vectors(count: int, dimensions: int) -> NDArray[np.float32]:
    """Nearly orthogonal vectors of ±1. They are never stored, so they must be the same everywhere."""
    noise = np.frombuffer(shake_128(b"DEISTE").digest(count * dimensions), np.uint8)
    return np.where(noise < 128, 1, -1).astype(np.float32).reshape(count, dimensions)
