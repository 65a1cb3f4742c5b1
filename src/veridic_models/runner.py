"""Turns a model into a function from rows to logits: ONNX Runtime on a CPU, torch on a GPU."""

import logging
import pickle
import pkgutil
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from filelock import FileLock

from veridic_core.errors import UnavailableError
from veridic_models.batching import Logits, Row, pad, run_batched
from veridic_models.devices import choose_device, int8_saturates, thread_count
from veridic_models.options import ModelOptions

if TYPE_CHECKING:
    from torch import nn

log = logging.getLogger("veridic_models")
Runner: TypeAlias = Callable[[Sequence[Row]], list[Logits]]

EXPORT_VERSION = 1
"""Raise it when a change to the code changes the exported graphs."""
CPU_TOKEN_BUDGET = 384
"""Larger batches fall out of the processor's cache, and waste more on padding."""


@dataclass(frozen=True, kw_only=True)
class ModelSource:
    """How to build a model, without importing torch until it has to be built."""

    name: str
    """Changes with the weights."""
    loader: str
    """`module:function`, which is called with `arguments` and returns the torch module."""
    arguments: tuple[Any, ...]
    example: Sequence[Row]
    """Two rows. No two of their dimensions are equal, or the export would take them to be tied."""

    def build(self) -> "nn.Module":
        model: nn.Module = pkgutil.resolve_name(self.loader)(*self.arguments)
        return model


def open_runner(source: ModelSource, options: ModelOptions) -> Runner:
    if choose_device(options) == "cuda":
        from veridic_models.cuda import TorchRunner

        return TorchRunner(source.build(), "cuda")
    return _onnx_runner(_exported(source, options), thread_count(options))


def is_exported(source: ModelSource, options: ModelOptions) -> bool:
    """Whether `open_runner` has nothing slow left to do."""
    return choose_device(options) == "cuda" or _export_folder(source, options).is_dir()


def _weight_limit() -> int:
    return 63 if int8_saturates() else 127


def _export_folder(source: ModelSource, options: ModelOptions) -> Path:
    return options.cache_dir / "models" / f"{source.name}-v{EXPORT_VERSION}-q{_weight_limit()}"


def _exported(source: ModelSource, options: ModelOptions) -> Path:
    """The export's folder, which appears only when it is whole. Of processes that race, one exports."""
    folder = _export_folder(source, options)
    if folder.is_dir():
        return folder
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                _export(source, partial)
                partial.rename(folder)
    except OSError as error:
        raise UnavailableError(
            f"Cannot write to {folder.parent} ({error}). Set VERIDIC_CACHE_DIR."
        ) from error
    return folder


def _export(source: ModelSource, folder: Path) -> None:
    log.info("Preparing %s for this processor (once; up to a minute)", source.name)
    job = pickle.dumps((source, folder, _weight_limit()))
    command = [sys.executable, "-P", "-m", "veridic_models.export"]
    finished = subprocess.run(command, input=job, capture_output=True, check=False)
    if finished.returncode:
        lines = finished.stderr.decode(errors="replace").strip().splitlines()
        log.debug("%s", "\n".join(lines))
        cause = (
            lines[-1] if finished.returncode > 0 and lines else "it was killed, perhaps for lack of memory"
        )
        raise UnavailableError(f"Cannot export {source.name}: {cause}")


def _onnx_runner(folder: Path, threads: int) -> Runner:
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    settings.log_severity_level = 3
    settings.enable_mem_pattern = False  # Every call has its own shape.
    # Idle threads that keep spinning take the cores from the next stage.
    settings.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            settings,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # The fused kernel is four times slower.
        )
    except Exception as error:  # Its errors share no base class.
        raise UnavailableError(
            f"The export in {folder} is damaged. Delete it, and it is made again."
        ) from error

    def run(rows: Sequence[Row]) -> Logits:
        logits: Logits = session.run(None, pad(rows))[0]
        return logits

    return lambda rows: run_batched(run, rows, CPU_TOKEN_BUDGET)
