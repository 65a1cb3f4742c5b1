"""One training loop, on Accelerate: it checkpoints, resumes, and keeps the weights that did best on tune."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Generic, TypeVar

import torch
from accelerate import Accelerator
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from veridic_core.errors import InvalidInputError
from veridic_models.adapters import save_trained, trainable
from veridic_models.batching import Row, pad
from veridic_models.devices import choose_device, has_bfloat16, thread_count
from veridic_models.options import ModelOptions
from veridic_models.schedule import Schedule

CHECKPOINT_FORMAT = 1
CHECKPOINT = "checkpoint.pt"
LENGTH_MULTIPLE = 8
"""torch compiles and keeps a bfloat16 kernel for each shape that it meets, so shapes must be few."""
_SORTED_BATCHES = 20
"""Examples are sorted by length within this many batches, which saves most of the padding."""

ExampleT = TypeVar("ExampleT")


@dataclass(frozen=True, kw_only=True)
class Task(Generic[ExampleT]):
    model: nn.Module
    examples: Sequence[ExampleT]
    length: Callable[[ExampleT], int]
    loss: Callable[[Sequence[ExampleT]], Tensor]
    score: Callable[[], float]
    """How well the model does on tune; higher is better."""


def token_budget(options: ModelOptions) -> int:
    """The most padded tokens in one call of a model."""
    return 768 if choose_device(options) == "cpu" else 32_768


def tensors(rows: Sequence[Row], model: nn.Module, multiple: int = 1) -> dict[str, Tensor]:
    device = next(model.parameters()).device
    return {name: torch.from_numpy(array).to(device) for name, array in pad(rows, multiple).items()}


def fit(
    task: Task[Any],
    schedule: Schedule,
    folder: Path,
    options: ModelOptions,
    report: Callable[[int, int], None],
) -> list[float]:
    """Leaves the best weights in `folder`, and returns the score of each evaluation."""
    torch.set_num_threads(thread_count(options))
    on_cpu = choose_device(options) == "cpu"
    half = has_bfloat16() if on_cpu else torch.cuda.is_bf16_supported()
    accelerator = Accelerator(cpu=on_cpu, mixed_precision="bf16" if half else "no")
    batches = list(_batches(task, schedule))[: schedule.max_steps]
    weights = trainable(task.model)
    optimizer = torch.optim.AdamW(weights.values(), schedule.learning_rate, fused=True)
    decay = get_linear_schedule_with_warmup(optimizer, round(schedule.warmup * len(batches)), len(batches))  # type: ignore[no-untyped-call]
    task.model.to(accelerator.device)
    if half:
        _cast_frozen_products(task.model)
    run = {"format": CHECKPOINT_FORMAT, "schedule": schedule.model_dump(), "examples": len(task.examples)}
    done, scores = _resume(folder, run, task.model, optimizer, decay)
    evaluations = {
        math.ceil(len(batches) * (n + 1) / schedule.evaluations) for n in range(schedule.evaluations)
    }
    for step, batch in enumerate(batches[done:], done + 1):
        with accelerator.autocast():
            loss = task.loss(batch)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        decay.step()
        optimizer.zero_grad()
        if step in evaluations:
            with torch.no_grad(), accelerator.autocast():
                scores.append(task.score())
            if scores[-1] == max(scores):
                save_trained(task.model, folder)
        if step in evaluations or step % schedule.checkpoint_every == 0:
            state = {"optimizer": optimizer.state_dict(), "decay": decay.state_dict(), "weights": weights}
            _save(folder, {"run": run, "step": step, "scores": scores, **state})
        report(step, len(batches))
    return scores


def _batches(task: Task[ExampleT], schedule: Schedule) -> Iterator[list[ExampleT]]:
    random, size = Random(schedule.seed), schedule.batch_size
    for _ in range(schedule.epochs):
        shuffled = random.sample(task.examples, len(task.examples))
        for start in range(0, len(shuffled), size * _SORTED_BATCHES):
            near = sorted(shuffled[start : start + size * _SORTED_BATCHES], key=task.length)
            batches = [near[first : first + size] for first in range(0, len(near), size)]
            yield from random.sample(batches, len(batches))


def _cast_frozen_products(model: nn.Module) -> None:
    """Autocast would otherwise convert every frozen matrix at every step, and each adapter's input twice."""
    for module in model.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()
        elif isinstance(module, LoraLayer):
            module.cast_input_dtype_enabled = False


def _save(folder: Path, state: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{CHECKPOINT}.partial"
    torch.save(state, partial)
    partial.replace(folder / CHECKPOINT)


def _resume(
    folder: Path, run: dict[str, Any], model: nn.Module, optimizer: torch.optim.Optimizer, decay: Any
) -> tuple[int, list[float]]:
    if not (folder / CHECKPOINT).exists():
        return 0, []
    state = torch.load(folder / CHECKPOINT, map_location="cpu", weights_only=True)
    if state["run"] != run or state["weights"].keys() != trainable(model).keys():
        raise InvalidInputError(f"{folder} holds a run with other data or settings. Choose another folder.")
    model.load_state_dict(state["weights"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    decay.load_state_dict(state["decay"])
    return state["step"], state["scores"]
