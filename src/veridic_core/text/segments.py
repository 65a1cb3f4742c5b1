"""Splits a written text into sentences, headings, table rows and code, each with its place and setting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from veridic_core.text.blocks import Kind
from veridic_core.text.boundaries import bounded, sentence_spans
from veridic_core.text.markdown import read_blocks

LONGEST_HEADING = 200
"""Anything longer is prose that happens to be underlined or to follow a `#`."""


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence, a heading, a table row or a piece of code."""

    kind: Kind
    text: str
    """Plain, on one line."""
    start: int
    end: int
    depth: int
    """A heading's level; otherwise how many lists it stands in."""
    block: int
    """The same for the sentences of one paragraph or list item."""


def segments(text: str, limit: int, *, whole_code: bool = False) -> Iterator[Segment]:
    """Every segment in order, cut to `limit` characters. Code comes a line at a time, unless `whole_code`."""
    for number, block in enumerate(read_blocks(text)):
        plain = block.text
        kind, depth = block.kind, block.depth
        if kind is Kind.HEADING and (len(plain) > LONGEST_HEADING or "\n" in plain.strip()):
            kind, depth = Kind.PARAGRAPH, 0
        for start, end in _spans(kind, plain, limit, whole_code):
            begins, ends = block.locate(start, end)
            if begins < ends:  # Otherwise it is only the column names of an empty row.
                yield Segment(kind, " ".join(plain[start:end].split()), begins, ends, depth, number)


def with_neighbours(found: Iterable[Segment]) -> Iterator[tuple[Segment | None, Segment, Segment | None]]:
    """Each segment between the one before it and the one after it."""
    listed = list(found)
    return zip([None, *listed], listed, [*listed[1:], None], strict=False)


def _spans(kind: Kind, plain: str, limit: int, whole_code: bool) -> Iterable[tuple[int, int]]:
    if kind is Kind.CODE and whole_code:
        return [(0, len(plain))]
    spans: Iterable[tuple[int, int]] = [(0, len(plain))]
    if kind in (Kind.PARAGRAPH, Kind.CODE):
        spans = sentence_spans(plain, wrapped=kind is Kind.PARAGRAPH)
    return (piece for start, end in spans for piece in bounded(plain, start, end, limit))
