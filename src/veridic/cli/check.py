"""`veridic check`: every claim in a text."""

from pathlib import Path
from typing import Annotated

import typer

from veridic.api.arguments import check_request
from veridic.api.blocking import Checker
from veridic.cli import asking, options
from veridic.cli.printing import note_demo_corpus, print_json, print_lines, print_marked
from veridic.cli.progress import spinner
from veridic_core.display.lines import check_lines


def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Text, Markdown, HTML, PDF, DOCX, or - for standard input.")
    ],
    sources: options.Sources = None,
    question: Annotated[
        str | None,
        typer.Option("--question", metavar="TEXT", help="What the text answers, if it is a short answer."),
    ] = None,
    as_json: options.Json = False,
    fail_on: asking.FailOn = None,
    index: options.Index = None,
    preset: options.Preset = None,
    url: options.Url = None,
) -> None:
    """Verify every claim in a text, and print it marked by verdict."""
    request = check_request(_read_text(file), sources or None, question)
    with Checker(asking.choose_gateway(url, index, preset)) as checker, spinner("Checking"):
        reply = checker.check(request.text, request.sources, question=question)
    if as_json:
        print_json(reply)
    else:
        print_marked(request.text, reply)
        print_lines(check_lines(reply))
    if any(claim.corpus.demo for claim in reply.claims):
        note_demo_corpus()
    asking.fail_if_asked(fail_on, [claim.label for claim in reply.claims])


def _read_text(file: Path) -> str:
    if file == Path("-"):
        return asking.read_standard_input()
    from veridic_retrieval.readers.formats import read_source

    return read_source(file).text
