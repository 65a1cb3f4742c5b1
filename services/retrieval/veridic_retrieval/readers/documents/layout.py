"""Undoes typesetting: running heads go, hyphenated words are joined, and paragraphs cross pages."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from veridic_retrieval.readers.documents.document import escaped

_MARGIN = 0.12
_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*", re.I
)
_NUMBER = re.compile(r"\b\d{1,4}\b")
_BULLET = re.compile(r"(?:[•●◦▪‣■\uf0b7\uf0a7]\s*|[-*] )")
_ENDED = re.compile(r"[.!?][\"'”’)\]]*$")
_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line.
_BROKEN_WORD = re.compile(rf"\b(\w+){_BREAK}(\w+)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": _BREAK})


@dataclass(frozen=True)
class Line:
    text: str
    top: float
    bottom: float
    size: float
    margin: float
    """Its distance from the top or the bottom of the page, whichever is nearer, as a share of the height."""


def reflow(pages: list[list[Line]]) -> tuple[str, tuple[int, ...]]:
    """The pages as Markdown, and where in it each begins."""
    pages = _without_running_heads(pages)
    lines = [line for page in pages for line in page]
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    gaps = [
        above.bottom - below.top for above, below in pairwise(lines) if not _ENDED.search(above.text[-4:])
    ]
    leading = median([gap for gap in gaps if gap > -body] or [0])
    words = set(re.findall(r"\w+(?:-\w+)?", " ".join(line.text for line in lines).lower()))
    parts: list[str] = []
    starts: list[int] = []
    length, above = 0, None
    for page in pages:
        starts.append(length)
        for line in page:
            text = _BROKEN_WORD.sub(lambda word: _mended(word, words), line.text.translate(_LIGATURES))
            text = text.replace(_BREAK, "-")
            parts.append(_continued(text, line, above, body, leading, opens_page=line is page[0]))
            length, above = length + len(parts[-1]), line
    return "".join(parts), tuple(starts)


def _continued(
    text: str, line: Line, above: Line | None, body: float, leading: float, opens_page: bool
) -> str:
    """A line as Markdown, with what parts it from the line above."""
    resized = above is None or abs(above.size - line.size) > 0.15 * line.size
    spaced = above is not None and not opens_page and above.bottom - line.top > leading + 0.4 * line.size
    if line.size > 1.15 * body and len(text) < 120 and not text.endswith("."):
        if above is None:
            return f"# {escaped(text)}"
        return f"\n\n## {escaped(text)}" if resized or spaced or opens_page else f" {escaped(text)}"
    if bullet := _BULLET.match(text):
        return f"\n\n- {escaped(text[bullet.end() :])}"
    if above is None:
        return escaped(text)
    if above.text.endswith(("-", _BREAK)) and above.text[-2:-1].isalnum():
        return escaped(text)
    under_heading = above.size > 1.15 * body and len(above.text) < 120
    runs_on = text[0].islower() and not _ENDED.search(above.text[-4:])
    return ("\n\n" if under_heading or ((resized or spaced) and not runs_on) else "\n") + escaped(text)


def _mended(broken: re.Match[str], words: set[str]) -> str:
    """A word that was broken across lines, spelt as the rest of the document spells it."""
    start, end = broken.groups()
    own_hyphen = f"{start}-{end}".lower() in words or not (end[0].islower() and start[-1].isalpha())
    return f"{start}-{end}" if own_hyphen and (start + end).lower() not in words else start + end


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """The pages without their numbers and repeated margins. A repeated sentence is kept once."""
    forms = [[_forms(line, number) for line in page] for number, page in enumerate(pages)]
    counts = Counter(form for page in forms for form in set().union(*page))
    enough = 2 if len(pages) < 6 else 3
    kept: list[list[Line]] = []
    seen: set[str] = set()
    for page, page_forms in zip(pages, forms, strict=True):
        body, notices = [], []
        for line, line_forms in zip(page, page_forms, strict=True):
            if not any(counts[form] >= (2 if "\0" in form else enough) for form in line_forms):
                body += [] if line_forms and _PAGE_NUMBER.fullmatch(line.text) else [line]
            elif line.text.endswith(".") and line.text not in seen:
                seen.add(line.text)
                notices.append(line)
        between = next((at + 1 for at, line in enumerate(body) if line.text.endswith(".")), 0)
        kept.append(body[:between] + notices + body[between:])
    return kept if any(kept) else pages


def _forms(line: Line, page_number: int) -> set[str]:
    """What stays the same about a running head from page to page. Lines in the body have none."""
    if line.margin > _MARGIN:
        return set()
    forms = {line.text}
    if not line.text.endswith("."):
        for number in list(_NUMBER.finditer(line.text))[:5]:
            offset = int(number[0]) - page_number
            forms.add(f"{line.text[: number.start()]}\0{offset}\0{line.text[number.end() :]}")
    return {f"{round(line.margin * 50)} {form}" for form in forms}
