"""Numbers an article's sentences, and gives each its headings and its links."""

import re
from collections import deque
from collections.abc import Sequence

from veridic_core.pages import Link, Sentence
from veridic_core.text.blocks import Kind
from veridic_core.text.boundaries import bounded, sentence_spans
from veridic_core.text.outline import Outline
from veridic_core.text.segments import Segment
from veridic_core.text.sentences import HEADING_SEPARATOR

GAP = "\ufdd0"
"""Stands for words that could not be rendered. A sentence with a gap may be false, so it is left out."""

_APPENDICES = {
    *("see also", "references", "notes", "footnotes", "citations", "sources", "bibliography", "works cited"),
    *("further reading", "external links", "notes and references", "references and notes", "gallery"),
}
_UNREADABLE = re.compile(GAP + r"|\{\{|\}\}|\[\[|\]\]|</?ref\b")
_LETTER = re.compile(r"[^\W\d]")


class Article:
    """Give it the headings and paragraphs in order."""

    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self._outline = Outline()
        self.in_appendix = False
        """Whether the section lists other works and pages, which state nothing."""

    def add_heading(self, text: str, level: int) -> None:
        self._outline.enter(Segment(Kind.HEADING, text.replace(GAP, "").strip(), 0, 0, level, 0))
        self.in_appendix = self._outline.headings[0].lower() in _APPENDICES

    def add_paragraph(self, text: str, depth: int = 0, links: Sequence[tuple[int, Link]] = ()) -> None:
        """`depth` counts the lists that it stands in, and each link comes with the offset of its end."""
        if depth and self.in_appendix:
            return
        path = self._outline.headings
        if depth:
            path += self._outline.lead_ins(Segment(Kind.PARAGRAPH, text, 0, 0, depth, 0))
        heading, waiting, last = HEADING_SEPARATOR.join(path), deque(links), "."
        for span in sentence_spans(text):
            readable = not _UNREADABLE.search(text, *span) and _LETTER.search(text, *span)
            for start, end in bounded(text, *span):
                own = []
                while waiting and waiting[0][0] <= end:
                    own.append(waiting.popleft()[1])
                if readable:
                    line, last = len(self.sentences), text[start:end]
                    self.sentences.append(Sentence(line=line, text=last, heading=heading, links=tuple(own)))
        self._outline.passed(Segment(Kind.PARAGRAPH, last, 0, 0, depth, 0))
