"""A verdict laid out as lines, which become plain text, notebook HTML or a terminal's colours."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Literal, NamedTuple, TypeAlias

from veridic_core.checks import CheckReply
from veridic_core.display import wording
from veridic_core.verdicts import Evidence, Label, Verdict

Tone: TypeAlias = Label | Literal["plain", "strong", "faint"]

_CSS: dict[Tone, str] = {
    Label.SUPPORTS: "font-weight:600;color:#2e9461",
    Label.REFUTES: "font-weight:600;color:#d9534f",
    Label.NOT_ENOUGH_INFO: "font-weight:600;color:#b07d12",
    "plain": "",
    "strong": "font-weight:600",
    "faint": "opacity:.7",
}


class Line(NamedTuple):
    text: str = ""
    tone: Tone = "plain"
    margin: str = ""
    """What stands before the text, and so how far its wrapped lines are indented."""
    url: str | None = None


def _one_line(text: str) -> str:
    return " ".join(wording.printable(text).split())


def _headline(verdict: Verdict, margin: str) -> Iterator[Line]:
    heading = f"{wording.SIGNS[verdict.label]} {verdict.label} ({wording.percent(verdict.confidence)})"
    yield Line(heading, verdict.label, margin)
    yield Line(verdict.claim, "strong", " " * (len(margin) + 2))


def _evidence(evidence: Evidence, indent: str, *, deciding: bool) -> Iterator[Line]:
    stance = f"[{evidence.stance}] " if evidence.stance else ""
    if deciding:
        yield Line(stance + evidence.text, "plain", f"{indent}> ")
    else:
        yield Line(stance + evidence.text, "faint", f"{indent}- ")
    yield Line(wording.origin(evidence), "faint", f"{indent}  ", evidence.url)


def _corpus(verdict: Verdict) -> Iterator[Line]:
    demo = f". {wording.DEMO}" if verdict.corpus.demo else ""
    yield Line(f"Corpus: {wording.corpus_summary(verdict.corpus)}{demo}", "faint")


def verdict_lines(verdict: Verdict) -> Iterator[Line]:
    yield from _headline(verdict, "")
    chances = (f"{label.lower()} {wording.percent(verdict.probabilities[label])}" for label in Label)
    yield Line(", ".join(chances), "faint", "  ")
    if verdict.label is Label.NOT_ENOUGH_INFO:
        yield Line(wording.explanation(verdict), "plain", "  ")
    deciding, others = wording.sorted_evidence(verdict)
    for title, group in ("Deciding evidence", deciding), ("Also found" if deciding else "Closest", others):
        if group:
            yield from (Line(), Line(title, "strong"))
            for evidence in group:
                yield from _evidence(evidence, "", deciding=group is deciding)
    yield Line()
    if verdict.entities:
        yield Line(
            f"Entities: {'; '.join(entity.title or entity.mention for entity in verdict.entities)}", "faint"
        )
    yield from _corpus(verdict)


def check_lines(reply: CheckReply) -> Iterator[Line]:
    width = len(str(len(reply.claims))) + 1
    indent = " " * (width + 2)
    for number, claim in enumerate(reply.claims, 1):
        yield from _headline(claim, f"{number:<{width}}")
        for part in claim.parts:
            yield Line(f"{part.claim} [{part.label}]", "plain", f"{indent}{wording.SIGNS[part.label]} ")
        if claim.label is Label.NOT_ENOUGH_INFO:
            yield Line(wording.explanation(claim), "plain", indent)
        deciding, others = wording.sorted_evidence(claim)
        for evidence in deciding or others[:1]:
            yield from _evidence(evidence, indent, deciding=bool(deciding))
        yield Line()
    yield Line(wording.tally(reply.counts), "strong")
    if reply.skipped:
        reasons = ", ".join(dict.fromkeys(piece.reason for piece in reply.skipped))
        yield Line(f"Skipped: {wording.counted(len(reply.skipped), 'piece')} ({reasons}).", "faint")
    if reply.claims:
        yield from _corpus(reply.claims[0])


def line_text(line: Line) -> str:
    """The line after its margin, with nothing in it that could pass for another line or an escape."""
    return _one_line(f"{line.text} <{line.url}>" if line.url else line.text)


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(line.margin + line_text(line) for line in lines)


def _html_row(line: Line) -> str:
    text = escape(_one_line(line.text)) or "&nbsp;"
    if url := wording.web_link(line.url):
        text = f'<a href="{escape(url)}" target="_blank" rel="noreferrer">{text}</a>'
    margin = f'<span style="white-space:pre;font-family:monospace">{escape(line.margin)}</span>'
    return f'<div style="display:flex">{margin}<span style="{_CSS[line.tone]}">{text}</span></div>'


def as_html(lines: Iterable[Line]) -> str:
    # The classes stop a notebook from typesetting "$5 and $6" as mathematics.
    rows = "".join(map(_html_row, lines))
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:52em;line-height:1.5">{rows}</div>'
