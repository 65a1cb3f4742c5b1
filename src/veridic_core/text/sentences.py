"""Turns a text, plain or Markdown, into a page of numbered sentences."""

from collections.abc import Iterator

from veridic_core.pages import Page, Sentence
from veridic_core.text.blocks import Kind
from veridic_core.text.boundaries import LONGEST_SENTENCE
from veridic_core.text.outline import Outline, is_label
from veridic_core.text.segments import Segment, segments, with_neighbours

HEADING_SEPARATOR = " > "


def page_from_text(id: str, title: str, text: str, url: str | None = None) -> Page:
    """A sentence's `heading` is the path to it, with a list's lead-in: "Dosage > Children > Give:"."""
    sentences = tuple(
        Sentence(line=line, text=segment.text, heading=heading, span=(segment.start, segment.end))
        for line, (segment, heading) in enumerate(_under_headings(text, title))
    )
    return Page(id=id, title=title, url=url, sentences=sentences)


def _under_headings(text: str, title: str) -> Iterator[tuple[Segment, str]]:
    outline = Outline()
    for previous, segment, following in with_neighbours(segments(text, LONGEST_SENTENCE)):
        is_heading = segment.kind is Kind.HEADING or is_label(segment, previous, following)
        if is_heading:
            outline.enter(segment)
        if not _lives_on(segment, following, is_heading):
            path = outline.headings[:-1] if is_heading else outline.headings + outline.lead_ins(segment)
            yield segment, HEADING_SEPARATOR.join(step for step in path if step != title)
        if not is_heading:
            outline.passed(segment)


def _lives_on(segment: Segment, following: Segment | None, is_heading: bool) -> bool:
    """Whether a heading or a row of column names is carried by what follows, and so is no sentence."""
    if following is None:
        return False
    if segment.kind is Kind.COLUMNS:
        return following.kind is Kind.ROW
    if not is_heading or segment.text.endswith(".") or segment.text.count(" ") >= 7:
        return False
    return following.kind is not Kind.HEADING or (0 < segment.depth < following.depth)
