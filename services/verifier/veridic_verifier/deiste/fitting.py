"""Trains DEISTE with Adam. An interrupted run goes on from its last checkpoint, to the same weights."""

import pickle
import random
from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from safetensors.torch import save_file
from torch.nn import functional

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Record
from veridic_core.verdicts import Label
from veridic_models.batching import Row
from veridic_models.devices import has_bfloat16
from veridic_models.weights import TENSORS, write_config
from veridic_verifier.deiste.config import DeisteConfig
from veridic_verifier.deiste.model import Deiste
from veridic_verifier.deiste.rule import LABELS
from veridic_verifier.deiste.vectors import Vectors
from veridic_verifier.deiste.vocabulary import WordIds

CHECKPOINT = "deiste-checkpoint.pt"
CHECKPOINT_FORMAT = 1
_SORTED_TOGETHER = 100
"""How many batches are sorted by length at once: enough to pad little, few enough to stay shuffled."""


class Example(NamedTuple):
    claim: str
    evidence: str
    label: Label


class Recipe(Record):
    """The defaults train in minutes on one core. The paper's model has 300 dimensions and 300 filters."""

    epochs: PositiveInt = 4
    batch_size: PositiveInt = 128
    learning_rate: PositiveFloat = 2e-3
    dropout: float = Field(default=0.1, ge=0, lt=1)
    words: PositiveInt = 24_000
    dimensions: PositiveInt = 128
    """Of vectors reduced from a backbone; a GloVe file's keep their own."""
    filters: PositiveInt = 128
    checkpoint_steps: PositiveInt = 1000
    seed: int = 0


def check_folder(folder: Path) -> None:
    """Training writes over a README and a configuration, so the folder has to be new or its own."""
    own = Path(CHECKPOINT).stem
    if folder.exists() and any(folder.iterdir()) and not any(folder.glob(f"{own}.*")):
        raise InvalidInputError(f"{folder} is not empty. Choose another --out.")


def fit(
    folder: Path,
    config: DeisteConfig,
    vectors: Vectors,
    examples: Sequence[Example],
    recipe: Recipe,
    *,
    device: str = "cpu",
    on_step: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Writes the weights to `folder`, with the paper's rule until it is tuned."""
    ids = WordIds(config.words.split())
    rows = [{"claim": ids(example.claim), "tokens": ids(example.evidence)} for example in examples]
    labels = torch.tensor([LABELS.index(example.label) for example in examples], device=device)
    # FEVER's training set is mostly SUPPORTS, and one threshold has to suit both labels.
    counts = Counter(example.label for example in examples)
    balance = torch.tensor([1 / max(counts[label], 1) for label in LABELS], device=device)

    torch.manual_seed(recipe.seed)
    model = _initialise(config, vectors, recipe).to(device)
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    batches = _batches(rows, recipe)
    run = sha256(repr((config.model_dump(), recipe, examples)).encode() + vectors.tobytes()).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    for step in range(_resume(folder / CHECKPOINT, run, model, optimiser), len(batches)):
        batch = batches[step]
        torch.manual_seed(recipe.seed + step)
        optimiser.param_groups[0]["lr"] = recipe.learning_rate * (1 - step / len(batches))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            logits = model.logits([rows[place] for place in batch])
        torch.autograd.backward(functional.cross_entropy(logits, labels[batch], balance))
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % recipe.checkpoint_steps == 0 or step + 1 == len(batches):
            _save(folder / CHECKPOINT, run, step + 1, model, optimiser)
        on_step(step + 1, len(batches))
    save_file({name: tensor.half().cpu() for name, tensor in model.state_dict().items()}, folder / TENSORS)
    write_config(folder, config)


def _initialise(config: DeisteConfig, vectors: Vectors, recipe: Recipe) -> Deiste:
    """Every vector starts as long as an unknown word's. A word with none keeps its random one."""
    model = Deiste(config, dropout=recipe.dropout)
    given = functional.normalize(torch.from_numpy(vectors), dim=1) * config.dimensions**0.5
    with torch.no_grad():
        table = model.vectors.weight[1:]
        table.copy_(torch.where(given.any(dim=1, keepdim=True), given, table))
    return model


def _batches(rows: Sequence[Row], recipe: Recipe) -> list[list[int]]:
    shuffler = random.Random(recipe.seed)
    size, pool = recipe.batch_size, recipe.batch_size * _SORTED_TOGETHER
    lengths = [(len(row["claim"]) // 4, len(row["tokens"])) for row in rows]
    batches: list[list[int]] = []
    for _ in range(recipe.epochs):
        order = shuffler.sample(range(len(rows)), len(rows))
        epoch = []
        for start in range(0, len(order), pool):
            alike = sorted(order[start : start + pool], key=lengths.__getitem__)
            epoch += [alike[first : first + size] for first in range(0, len(alike), size)]
        batches += shuffler.sample(epoch, len(epoch))
    return batches


def _save(path: Path, run: str, step: int, model: Deiste, optimiser: torch.optim.Optimizer) -> None:
    state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
    partial = path.with_suffix(".partial")
    torch.save({"format": CHECKPOINT_FORMAT, "run": run, "step": step, **state}, partial)
    partial.replace(path)


def _resume(path: Path, run: str, model: Deiste, optimiser: torch.optim.Optimizer) -> int:
    """The number of steps already taken."""
    if not path.exists():
        return 0
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
        raise InvalidInputError(f"{path} is damaged. Choose another --out.") from error
    if (saved.get("format"), saved.get("run")) != (CHECKPOINT_FORMAT, run):
        raise InvalidInputError(f"{path} is from other data or settings. Choose another --out.")
    model.load_state_dict(saved["model"])
    optimiser.load_state_dict(saved["optimiser"])
    return int(saved["step"])
