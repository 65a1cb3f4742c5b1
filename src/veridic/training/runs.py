"""What every training run has: its inputs, its saved examples and its model card."""

import gzip
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Record
from veridic_models.schedule import Schedule
from veridic_models.weights import CARD

ExamplesT = TypeVar("ExamplesT")
EXAMPLES = "examples-v1.json.gz"


class Run(Record):
    claims: tuple[Path, ...]
    tune: Path
    out: Path
    command: str
    """What was typed, for the model card. A run resumes only under the same command."""
    limit: int | None = None
    tune_limit: int | None = None
    max_steps: int | None = None
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None

    def adjusted(self, schedule: Schedule) -> Schedule:
        changes = self.model_dump(include=set(Schedule.model_fields), exclude_none=True)
        return Schedule.model_validate(schedule.model_dump() | changes)


def remembered(run: Run, kind: type[ExamplesT], build: Callable[[], ExamplesT]) -> ExamplesT:
    """Builds the examples once, so that a resumed run sees the same ones."""
    path, adapter = run.out / EXAMPLES, TypeAdapter[tuple[str, ExamplesT]](tuple[str, kind])  # type: ignore[valid-type]
    if path.exists():
        command, examples = adapter.validate_json(gzip.decompress(path.read_bytes()))
        if command != run.command:
            raise InvalidInputError(
                f"{run.out} holds the run `{command}`. Repeat that to resume, or change --out."
            )
        return examples
    partial = path.with_suffix(".partial")
    if run.out.exists() and any(entry != partial for entry in run.out.iterdir()):
        raise InvalidInputError(f"{run.out} is not empty. Choose another --out.")
    examples = build()
    run.out.mkdir(parents=True, exist_ok=True)
    partial.write_bytes(gzip.compress(adapter.dump_json((run.command, examples), exclude_defaults=True), 1))
    partial.replace(path)
    return examples


def write_card(run: Run, title: str, facts: Mapping[str, str]) -> None:
    data = {"Training claims": ", ".join(path.name for path in run.claims), "Selected on": run.tune.name}
    rows = "".join(f"| {name} | {fact} |\n" for name, fact in {**data, **facts}.items())
    card = f"# {title}\n\nMade by:\n\n    {run.command}\n\n| | |\n|---|---|\n{rows}"
    (run.out / CARD).write_text(card, encoding="utf-8")
