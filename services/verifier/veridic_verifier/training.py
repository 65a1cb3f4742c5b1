"""Trains the verifier on readings, with the joint loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from veridic_core.verdicts import Label
from veridic_models.adapters import restore_trained
from veridic_models.batching import Row, by_budget
from veridic_models.options import ModelOptions
from veridic_models.training import Task, fit, tensors
from veridic_models.weights import write_config
from veridic_verifier.config import LABELS, VerifierConfig
from veridic_verifier.inputs import RowEncoder
from veridic_verifier.model import VerifierModel, joint_loss
from veridic_verifier.reading import Reading
from veridic_verifier.recipes import Recipe

_TOKEN_BUDGET = 1_536


@dataclass(frozen=True)
class Example:
    reading: Reading
    label: Label
    related: tuple[bool, ...]
    """For each of the reading's passages, whether it is gold evidence."""


def train_verifier(
    recipe: Recipe,
    examples: Sequence[Example],
    tune: Sequence[Example],
    *,
    folder: Path,
    start_from: Path | None,
    options: ModelOptions,
    report: Callable[[int, int], None],
) -> list[float]:
    """Returns the label accuracy on `tune` at each evaluation."""
    torch.manual_seed(recipe.schedule.seed)
    model, encode = VerifierModel(recipe.architecture, options), RowEncoder(recipe.architecture, options)
    if start_from:
        restore_trained(model, start_from, partly=True)

    def encoded(some: Sequence[Example]) -> list[tuple[Row, Row]]:
        rows = [encode(example.reading) for example in some]
        return [
            (row, _targets(example, len(row["marks"]) - 1)) for row, example in zip(rows, some, strict=True)
        ]

    def outputs(batch: Sequence[tuple[Row, Row]]) -> tuple[Tensor, Tensor, Tensor]:
        targets = tensors([target for _, target in batch], model)
        return model(**tensors([row for row, _ in batch], model)), targets["label"][:, 0], targets["related"]

    def accuracy() -> float:
        pairs, right = encoded(tune), 0
        for group in by_budget([_length(pair) for pair in pairs], _TOKEN_BUDGET):
            logits, labels, _ = outputs([pairs[place] for place in group])
            right += int((logits[:, : len(LABELS)].argmax(1) == labels).sum())
        return right / len(tune)

    write_config(folder, VerifierConfig(architecture=recipe.architecture))
    task = Task(
        model=model,
        examples=encoded(examples),
        length=_length,
        loss=lambda batch: joint_loss(*outputs(batch), recipe.claim_weight),
        score=accuracy,
    )
    return fit(task, recipe.schedule, folder, options, report)


def _targets(example: Example, sentences: int) -> Row:
    return {"label": [LABELS.index(example.label)], "related": [1 + r for r in example.related[:sentences]]}


def _length(pair: tuple[Row, Row]) -> int:
    return len(pair[0]["tokens"]) + len(pair[0].get("descriptions", ())) // 4
