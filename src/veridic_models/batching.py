"""Rows of different lengths as padded batches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from prometheus_client import Histogram

Row: TypeAlias = Mapping[str, Sequence[int]]
"""One input of a model, by argument name. Every model has `tokens`, and pads with zeros."""
Batch: TypeAlias = dict[str, NDArray[np.int64]]
Logits: TypeAlias = NDArray[np.float32]

_ROWS = Histogram(
    "veridic_batch_rows", "Rows in each call of a model", buckets=(1, 2, 4, 8, 16, 32, 64, 256, 1024)
)


def pad(rows: Sequence[Row], multiple: int = 1) -> Batch:
    batch = {}
    for name in rows[0]:
        width = max(1, *(len(row[name]) for row in rows))
        batch[name] = np.zeros((len(rows), width + -width % multiple), np.int64)
        for place, row in enumerate(rows):
            batch[name][place, : len(row[name])] = row[name]
    return batch


def by_budget(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Positions grouped by length, so that each group of several pads to at most `budget` tokens."""
    group: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[place] > budget:
            yield group
            group = []
        group.append(place)
    if group:
        yield group


def run_batched(run: Callable[[Sequence[Row]], Logits], rows: Sequence[Row], budget: int) -> list[Logits]:
    """The logits of each row, in the order given."""
    results: dict[int, Logits] = {}
    for group in by_budget([len(row["tokens"]) for row in rows], budget):
        _ROWS.observe(len(group))
        results.update(zip(group, run([rows[place] for place in group]), strict=True))
    return [results[place] for place in range(len(rows))]
