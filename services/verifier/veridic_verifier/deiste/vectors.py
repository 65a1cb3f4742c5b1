"""The word vectors that training starts from: a GloVe file's, or a reduction of a backbone's."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from veridic_core.errors import InvalidInputError
from veridic_core.files import open_file
from veridic_models.tokens import Vocabulary

Vectors = NDArray[np.float32]
"""(words, dimensions), with a row of zeros for each word that has no vector."""


def read_glove(path: Path, words: Sequence[str]) -> Vectors:
    """Each line is a word and its numbers. Where a word comes in several cases, the first is kept."""
    wanted = {word.encode(): row for row, word in enumerate(words)}
    found: dict[int, Vectors] = {}
    size = 0
    with open_file(path) as lines:
        for number, line in enumerate(lines, start=1):
            fields = line.removeprefix(b"\xef\xbb\xbf").split()
            if not size and len(fields) <= 2:  # A blank line, or word2vec's header of two counts.
                continue
            size = size or len(fields) - 1
            # Longer lines are real: the largest GloVe file has words with spaces in them.
            if (
                fields
                and len(fields) <= size + 1
                and (row := wanted.pop(fields[0].lower(), None)) is not None
            ):
                found[row] = _numbers(fields[1:], size, f"{path}, line {number}")
    if not found:
        raise InvalidInputError(f"{path} has none of the words to train on. Is it a GloVe text file?")
    vectors = np.zeros((len(words), size), np.float32)
    vectors[list(found)] = list(found.values())
    return vectors


def _numbers(fields: list[bytes], size: int, place: str) -> Vectors:
    try:
        return np.asarray_chkfinite([float(field) for field in fields], np.float32).reshape(size)
    except ValueError:
        raise InvalidInputError(f"{place}: expected a word and {size} numbers.") from None


def reduce_backbone(folder: Path, words: Sequence[str], dimensions: int) -> Vectors:
    """The mean of each word's pieces in a backbone's embedding table, on its main principal components."""
    with safe_open(folder / "model.safetensors", "np") as tensors:
        name = next(key for key in tensors.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
        table = tensors.get_tensor(name).astype(np.float32)
    vectors = np.stack([table[pieces or [0]].mean(axis=0) for pieces in Vocabulary(folder)(words)])
    vectors -= vectors.mean(axis=0)
    _, components = np.linalg.eigh(vectors.T @ vectors)
    reduced: Vectors = vectors @ components[:, ::-1][:, :dimensions]
    return reduced
