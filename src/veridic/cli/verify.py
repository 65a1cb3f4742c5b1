"""`veridic verify`: one claim, or a file of them."""

import asyncio
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from veridic.api.arguments import shared_sources, verify_request
from veridic.api.blocking import Checker
from veridic.cli import asking, options
from veridic.cli.console import note
from veridic.cli.exits import ExitCode
from veridic.cli.printing import note_demo_corpus, print_json, print_lines
from veridic.cli.progress import progress, spinner
from veridic_core.display import wording
from veridic_core.display.lines import verdict_lines
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Preset


def verify(
    claim: Annotated[
        str | None, typer.Argument(metavar="CLAIM", help="In quotes; or leave it out to read standard input.")
    ] = None,
    sources: options.Sources = None,
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="CLAIMS", help="Many claims: text, CSV, JSON Lines, or - for a pipe."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="RESULTS", help="With --file: a .jsonl or .csv to write, or to resume."
        ),
    ] = None,
    as_json: options.Json = False,
    fail_on: asking.FailOn = None,
    index: options.Index = None,
    preset: options.Preset = None,
    url: options.Url = None,
) -> None:
    """Verify a claim, or a file of claims."""
    if file is not None:
        if claim is not None:
            raise InvalidInputError("Give a claim or --file, not both.")
        _verify_file(file, out, sources, fail_on, url, index, preset)
        return
    if out is not None:
        raise InvalidInputError("--out goes with --file. To save one verdict, use --json > FILE.")

    request = verify_request(_read_claim(claim), sources or None)
    with Checker(asking.choose_gateway(url, index, preset)) as checker, spinner("Verifying"):
        verdict = checker.verify(request.claim, request.sources)
    if as_json:
        print_json(verdict)
    else:
        print_lines(verdict_lines(verdict))
    if verdict.corpus.demo:
        note_demo_corpus()
    asking.fail_if_asked(fail_on, [verdict.label])


def _read_claim(claim: str | None) -> str:
    if claim is not None and claim != "-":
        return claim
    if claim is None and sys.stdin.isatty():
        raise InvalidInputError('Give a claim, as in: veridic verify "The Eiffel Tower is in Rome."')
    claim = asking.read_standard_input().strip()
    if len(claim.splitlines()) > 1:
        raise InvalidInputError(
            "Standard input has several lines. For a claim on each, use `veridic verify --file -`; "
            "for a text, `veridic check -`."
        )
    return claim


def _local_setup(index: str | None, preset: Preset | None, *, searches: bool) -> str:
    """What gives the verdicts. Results from before the index changed must not pass for finished work."""
    from veridic.settings import load_settings

    settings = load_settings(index=index, preset=preset)
    corpus = (settings.retrieval_url or settings.index) if searches else None
    if searches and not (settings.retrieval_url or settings.live):
        from veridic_retrieval.indexing import describe_index

        corpus = describe_index(settings).generation
    return f"{corpus} {settings.preset} {settings.ranker_weights} {settings.verifier_weights}"


def _verify_file(
    file: Path,
    out: Path | None,
    sources: list[Path] | None,
    fail_on: asking.Failing | None,
    url: str | None,
    index: str | None,
    preset: Preset | None,
) -> None:
    from veridic.claims_file.verifying import verify_file

    opener = asking.choose_gateway(url, index, preset)
    shared = shared_sources(sources or None)
    setup = url or _local_setup(index, preset, searches=shared is None)
    scrolling = out is None and sys.stdout.isatty()  # A bar would be drawn over the results.
    with nullcontext() if scrolling else progress("Verifying", unit="claims") as bar:
        summary = asyncio.run(
            verify_file(
                opener,
                file,
                out,
                sources=shared,
                setup=setup,
                on_progress=bar.update if bar else None,
                on_bad_row=lambda message: note(message, "yellow"),
            )
        )
    note(wording.tally(summary.counts))
    if summary.resumed:
        note(f"{wording.counted(summary.resumed, 'row')} came from an earlier run.")
    if summary.demo:
        note_demo_corpus()
    if summary.bad:
        note(f"{wording.counted(summary.bad, 'row')} could not be verified.", "yellow")
        raise typer.Exit(ExitCode.FOUND_PROBLEMS)
    asking.fail_if_asked(fail_on, [label for label, count in summary.counts.items() if count])
