"""Where and how the ranker and the verifier run."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from veridic_core.options import Options


class ModelOptions(Options):
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: PositiveInt | None = None
    """Threads for each model; by default the container's CPU quota, or else every core."""
    ranker_weights: Path | None = None
    """A folder written by `veridic train ranker`, in place of the preset's."""
    verifier_weights: Path | None = None
    """A folder written by `veridic train verifier` or `veridic calibrate`, in place of the preset's."""
    backbones: Path | None = None
    """A folder that holds backbones as OWNER/NAME, to use in place of the model hub."""
