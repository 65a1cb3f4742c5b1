"""`veridic evaluate`: score a file of labelled claims."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from veridic.cli import asking, options
from veridic.cli.console import note, out
from veridic.cli.printing import note_demo_corpus, print_json
from veridic.cli.progress import progress, spinner
from veridic_core.display.wording import counted
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Preset

if TYPE_CHECKING:
    from veridic.evaluation.cases import Case
    from veridic.evaluation.mistakes import Mistake
    from veridic.evaluation.outcomes import Outcome
    from veridic.evaluation.report import Report


def evaluate(
    claims: Annotated[
        Path, typer.Argument(metavar="CLAIMS", help="FEVER's JSON Lines, or any table with claim and label.")
    ],
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N claims.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write predictions in FEVER's submission format.")
    ] = None,
    errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each error and its cause, as JSON Lines.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a reliability plot, as SVG.")
    ] = None,
    score: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this file of predictions, and run no model.")
    ] = None,
    as_json: options.Json = False,
    index: options.Index = None,
    preset: options.Preset = None,
    url: options.Url = None,
) -> None:
    """Score a file of labelled claims."""
    from veridic.evaluation.cases import read_cases
    from veridic.evaluation.mistakes import find_mistakes
    from veridic.evaluation.plot import reliability_plot
    from veridic.evaluation.report import report
    from veridic.evaluation.submission import read_submission

    asking.refuse_with_url(url, index, preset)
    if score and any((predictions, plot, index, preset, url)):
        raise InvalidInputError("--score runs no model, so it goes only with --limit, --errors and --json.")
    if plot and plot.suffix.lower() != ".svg":
        raise InvalidInputError(f"The plot is an SVG file: name it {plot.stem}.svg.")
    _check_outputs([path for path in (predictions, errors, plot) if path], [claims, *filter(None, [score])])
    cases = read_cases(claims, limit)
    if not any(case.label for case in cases) and (errors or plot or not predictions):
        raise InvalidInputError(
            f'{claims} has no "label" column. For unlabelled claims, give only --predictions.'
        )

    if score:
        outcomes = read_submission(score, cases, limit)
        mistakes = asyncio.run(find_mistakes(outcomes))
    else:
        outcomes, mistakes = asyncio.run(_run(cases, predictions, url, index, preset))
    figures = report(outcomes, mistakes)
    if errors:
        errors.write_text("".join(f"{mistake.model_dump_json()}\n" for mistake in mistakes), "utf-8")
    if plot:
        plot.write_text(reliability_plot(figures.reliability), "utf-8")
    if as_json:
        print_json(figures)
    else:
        _print(figures)
    if figures.corpus and figures.corpus.demo:
        note_demo_corpus()


def _check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Before the run, which may take hours."""
    for place, path in enumerate(outputs):
        if any(path.resolve() == other.resolve() for other in (*inputs, *outputs[:place])):
            raise InvalidInputError(f"{path} is named twice, and would be overwritten. Give another name.")
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InvalidInputError(
                f"Cannot write {path}: give a file in a folder that exists and is writable."
            )


async def _run(
    cases: Sequence["Case"],
    predictions: Path | None,
    url: str | None,
    index: str | None,
    preset: Preset | None,
) -> tuple[list["Outcome"], list["Mistake"]]:
    from veridic.api.gateways import remote_gateway
    from veridic.evaluation.mistakes import find_mistakes
    from veridic.evaluation.outcomes import verify_cases
    from veridic.evaluation.submission import submission_line
    from veridic.settings import load_settings
    from veridic.wiring import open_pipeline
    from veridic_core.contracts import SEARCH
    from veridic_core.gateway import VERIFY
    from veridic_gateway.service import gateway_service

    async with AsyncExitStack() as stack:
        if url is None:
            settings = load_settings(index=index, preset=preset)
            need_index = any(case.sources is None for case in cases)
            with spinner("Loading the models"):
                pipeline = await stack.enter_async_context(open_pipeline(settings, need_index=need_index))
            gateway, search = gateway_service(pipeline), pipeline.retrieval[SEARCH]
        else:
            gateway, search = await stack.enter_async_context(remote_gateway(url)()), None
        outcomes: list[Outcome] = []
        with progress("Evaluating", total=len(cases), unit="claims") as bar:
            async for outcome in verify_cases(gateway[VERIFY], cases):
                if predictions:  # Only now, so that a run that cannot start leaves an earlier file alone.
                    with predictions.open("a" if outcomes else "w", encoding="utf-8") as file:
                        file.write(submission_line(outcome))
                outcomes.append(outcome)
                bar.advance()
        return outcomes, await find_mistakes(outcomes, search)


def _print(figures: "Report") -> None:
    from veridic.evaluation.tables import report_tables

    heading = counted(figures.claims, "claim")
    if corpus := figures.corpus:
        heading += f" against {corpus.name}, {counted(corpus.pages, 'page')}"
    out.print(
        heading + (f", with the {figures.pipeline.preset} preset" if figures.pipeline else ""), soft_wrap=True
    )
    for table in report_tables(figures):
        out.print()
        out.print(table)
    if unlabelled := figures.claims - figures.labelled:
        note(f"{counted(unlabelled, 'claim')} had no label, and went unscored.", "yellow")
