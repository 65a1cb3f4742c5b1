"""Follows a text's structure, to say which headings and which lead-in a sentence stands under."""

from veridic_core.text.blocks import Kind
from veridic_core.text.segments import LONGEST_HEADING, Segment
from veridic_core.text.stopwords import STOPWORDS

_UNMARKED_LEVEL = 7
_DEEPEST_LIST = 3


def is_label(segment: Segment, previous: Segment | None, following: Segment | None) -> bool:
    """Whether a line is a heading that no `#` marks: short, in title case or nearly, and above prose."""
    if segment.kind is not Kind.PARAGRAPH or segment.depth or following is None:
        return False
    if len(segment.text) > 60 or not (segment.text[-1].isalnum() and segment.text[0].isupper()):
        return False
    if previous and previous.block == segment.block and previous.text[-1].isalnum():
        return False
    if following.kind is Kind.PARAGRAPH and not following.depth and following.text[-1].isalnum():
        return False
    words = segment.text.split()
    if ":" in segment.text or any(word.lower() in ("is", "are", "was", "were", "has") for word in words):
        return False
    return len(words) <= 2 or not any(word[0].islower() and word not in STOPWORDS for word in words)


class Outline:
    """Give it every segment in order."""

    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._lead_ins: dict[int, str] = {}

    @property
    def headings(self) -> list[str]:
        """Outermost first."""
        return list(self._headings.values())

    def lead_ins(self, segment: Segment) -> list[str]:
        """What introduces the list or the table that a segment is in, outermost first."""
        depth = segment.depth + (segment.kind is Kind.ROW)
        return [text for level, text in self._lead_ins.items() if level < depth]

    def enter(self, heading: Segment) -> None:
        level = heading.depth if heading.kind is Kind.HEADING else _UNMARKED_LEVEL
        self._headings = {above: text for above, text in self._headings.items() if above < level}
        self._headings[level] = heading.text
        self._lead_ins = {}

    def passed(self, segment: Segment) -> None:
        if segment.kind is not Kind.PARAGRAPH or segment.depth >= _DEEPEST_LIST:
            return
        if self._lead_ins:
            self._lead_ins = {level: text for level, text in self._lead_ins.items() if level < segment.depth}
        introduces = segment.text.endswith(":") or (segment.depth and segment.text[-1] not in ".!?")
        if introduces and len(segment.text) <= LONGEST_HEADING:
            self._lead_ins[segment.depth] = segment.text
