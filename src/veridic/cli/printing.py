"""Verdicts on a terminal. A label is always spelt out, so colour only helps."""

from collections.abc import Iterable

import typer
from pydantic import BaseModel
from rich.text import Text

from veridic.cli.console import note, out, plain
from veridic_core.checks import CheckReply
from veridic_core.display import wording
from veridic_core.display.lines import Line, Tone, line_text
from veridic_core.verdicts import Label

_STYLES: dict[Tone, str] = {
    Label.SUPPORTS: "green",
    Label.REFUTES: "red",
    Label.NOT_ENOUGH_INFO: "yellow",
    "plain": "",
    "strong": "bold",
    "faint": "dim",
}
_WIDEST = 110


def print_json(reply: BaseModel) -> None:
    # As ASCII it survives any code page, and holds nothing that a terminal would act on.
    typer.echo(reply.model_dump_json(indent=2 if out.is_terminal else None, ensure_ascii=True))


def print_lines(lines: Iterable[Line]) -> None:
    """Wraps on a terminal. In a file or a pipe each sentence stays on one line, for grep."""
    for line in lines:
        text = plain(line_text(line), _STYLES[line.tone])
        width = max(min(out.width, _WIDEST) - len(line.margin), 20)
        margin = line.margin
        for row in text.wrap(out, width, overflow="fold") if out.is_terminal and not line.url else [text]:
            row.rstrip()
            out.print(Text.assemble(margin, row), soft_wrap=True)
            margin = " " * len(margin)


def print_marked(text: str, reply: CheckReply) -> None:
    """The text as it was written, with each claim's number and label after it."""
    marked = Text()
    for stretch, number, claim in wording.stretches(text, reply):
        style = _STYLES[claim.label] if claim else "dim"
        marked.append(plain(stretch, style))
        if claim:
            marked.append(f" [{number} {claim.label}]", f"bold {style}")
    marked.rstrip()
    out.print(marked, end="\n\n", soft_wrap=not out.is_terminal, width=_WIDEST if out.is_terminal else None)


def note_demo_corpus() -> None:
    note("\nThe demo corpus knows only a few subjects. For a real one:", "yellow")
    for command, corpus in wording.REAL_CORPORA.items():
        note(f"  {command:<22}{corpus}")
