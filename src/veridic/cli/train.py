"""`veridic train`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from veridic.cli import options
from veridic.cli.console import note

app = typer.Typer(help="Train a ranker or a verifier. Repeat a command to resume it.", no_args_is_help=True)

Claims = Annotated[list[Path], typer.Argument(help="Labelled claims with gold evidence, in FEVER's format.")]
Tune = Annotated[Path, typer.Option(help="Other labelled claims, to select and calibrate on.")]
Out = Annotated[Path, typer.Option(help="The folder for the weights, the model card and the checkpoint.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Train on this many claims, drawn at random.")]
TuneLimit = Annotated[int, typer.Option(min=1, help="Select on this many of the tune claims.")]
BackboneName = Annotated[
    str | None, typer.Option(help="OWNER/NAME[@REVISION] on the hub, or an absolute path.")
]
Count = Annotated[int | None, typer.Option(min=1, help="In place of the recipe's.")]
Rate = Annotated[float | None, typer.Option(min=1e-9, help="In place of the recipe's.")]


@app.command()
def ranker(
    claims: Claims,
    tune: Tune,
    out: Out,
    index: options.Index = None,
    backbone: BackboneName = None,
    limit: Limit = None,
    tune_limit: TuneLimit = 500,
    max_steps: Count = None,
    epochs: Count = None,
    batch_size: Count = None,
    learning_rate: Rate = None,
) -> None:
    """Fine-tune the cross-encoder on gold sentences and hard negatives."""
    run_fields = dict(locals(), command=typed_command())
    from veridic.settings import load_settings
    from veridic.training.ranker import run_ranker_training
    from veridic.training.runs import Run
    from veridic_models.backbones import Backbone

    chosen = Backbone.parse(backbone) if backbone else None
    recall = run_ranker_training(load_settings(index=index), Run.model_validate(run_fields), chosen)
    note(f"Recall@1 on tune: {recall:.1%}. Set VERIDIC_RANKER_WEIGHTS={out}, then run `veridic calibrate`.")


@app.command()
def verifier(
    claims: Claims,
    tune: Tune,
    out: Out,
    index: options.Index = None,
    preset: options.Preset = None,
    recipe: Annotated[
        Literal["default", "liu2021", "paper"] | None,
        typer.Option(help="By default the preset's. `paper` is Liu et al.'s own, and needs a GPU."),
    ] = None,
    backbone: BackboneName = None,
    entity_backbone: BackboneName = None,
    entity_knowledge: Annotated[
        Literal["encoder", "concatenated", "none"] | None, typer.Option(help="How descriptions are read.")
    ] = None,
    claim_weight: Annotated[
        float | None, typer.Option(min=0, max=1, help="Lambda. At 1 there is no evidence loss.")
    ] = None,
    start_from: Annotated[Path | None, typer.Option(help="A weights folder to go on from.")] = None,
    glove: Annotated[Path | None, typer.Option(help="Word vectors for taniguchi2018.")] = None,
    limit: Limit = None,
    tune_limit: TuneLimit = 500,
    calibration_limit: Annotated[
        int, typer.Option(min=0, help="Calibrate on this many tune claims.")
    ] = 3_000,
    max_steps: Count = None,
    epochs: Count = None,
    batch_size: Count = None,
    learning_rate: Rate = None,
) -> None:
    """Train a verifier on what the real retrieval, ranker and linker return, and calibrate it."""
    run_fields = dict(locals(), command=typed_command())
    from veridic.settings import load_settings
    from veridic.training.runs import Run
    from veridic.training.verifier import Choices, train_preset

    settings = load_settings(
        index=index, preset=preset or ("liu2021" if recipe in ("liu2021", "paper") else None)
    )
    result = train_preset(settings, Run.model_validate(run_fields), Choices.model_validate(run_fields))
    note(f"{result} Set VERIDIC_PRESET={settings.preset} and VERIDIC_VERIFIER_WEIGHTS={out}")


def typed_command() -> str:
    return shlex.join(["veridic", *sys.argv[1:]])
