"""Trains the verifier on readings, with the joint loss."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from veridic_core.verdicts import Label
from veridic_models.adapters import restore_trained
from veridic_models.batching import Row, by_budget
from veridic_models.options import ModelOptions
from veridic_models.training import LENGTH_MULTIPLE, Task, fit, tensors, token_budget
from veridic_models.weights import write_config
from veridic_verifier.config import LABELS, VerifierConfig
from veridic_verifier.inputs import RowEncoder
from veridic_verifier.model import VerifierModel, joint_loss
from veridic_verifier.reading import Reading
from veridic_verifier.recipes import Recipe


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

    def outputs(pairs: Sequence[tuple[Row, Row]]) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Logits, labels and relatedness, in parts, so that one long example does not pad all the others."""
        for group in by_budget([_length(pair) for pair in pairs], budget):
            logits = model(**tensors([pairs[place][0] for place in group], model, LENGTH_MULTIPLE))
            targets = tensors([pairs[place][1] for place in group], model)
            yield logits, targets["label"][:, 0], targets["related"]

    def loss(batch: Sequence[tuple[Row, Row]]) -> Tensor:
        parts = [joint_loss(*part, recipe.claim_weight) * len(part[0]) for part in outputs(batch)]
        return torch.stack(parts).sum() / len(batch)

    def accuracy() -> float:
        hits = (logits[:, : len(LABELS)].argmax(1) == labels for logits, labels, _ in outputs(encoded(tune)))
        return sum(int(hit.sum()) for hit in hits) / len(tune)

    budget = token_budget(options)
    write_config(folder, VerifierConfig(architecture=recipe.architecture))
    task = Task(
        model=model,
        examples=encoded(examples),
        length=_length,
        loss=loss,
        score=accuracy,
    )
    return fit(task, recipe.schedule, folder, options, report)


def _targets(example: Example, sentences: int) -> Row:
    return {"label": [LABELS.index(example.label)], "related": [1 + r for r in example.related[:sentences]]}


def _length(pair: tuple[Row, Row]) -> int:
    return len(pair[0]["tokens"]) + len(pair[0].get("descriptions", ())) // 4
