"""`veridic calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from veridic.cli import options
from veridic.cli.console import note
from veridic.cli.train import typed_command


def calibrate(
    claims: Annotated[
        list[Path], typer.Argument(help="A few hundred labelled claims, with or without sources.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for the calibrated verifier.")],
    index: options.Index = None,
    preset: options.Preset = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Use this many claims of each file.")] = None,
) -> None:
    """Fit the verifier's probabilities to your own labelled claims."""
    from veridic.settings import load_settings
    from veridic.training import calibration

    settings = load_settings(index=index, preset=preset)
    count = calibration.calibrate(settings, claims, out, limit=limit, command=typed_command())
    note(f"Calibrated on {count:,} claims. To use it, set VERIDIC_VERIFIER_WEIGHTS={out}")
