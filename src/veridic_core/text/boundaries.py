"""Where the sentences of a plain paragraph begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from veridic_core.text.stopwords import STOPWORDS

LONGEST_SENTENCE = 1_000
"""Models read a bounded length, so a longer run is cut between words."""

_WIDEST_WRAP = 160
_FULL_STOP = re.compile(r"[.!?][\"'”’)\]]*(?:\s|$)")
_LINE = re.compile(r"[^\n]+")
_KEY = re.compile(r"[A-Z][\w ]{0,30}: |\(?[a-z]\) ")
_DANGLING = re.compile(r"(?:[(&/–—-]|\b(?:a|an|the|of|and|or|by|to|in|at|for|from|with|as|is|was|Dr\.))$")

# sentencex never splits inside quotes or brackets, so one left open would swallow the text after it.
_CITATION = r"\[\^?\d[\d, –-]{0,12}\]"
_ENCLOSURES = re.compile(_CITATION + r"|[\"'`“”‘’«»‹›„‚()\[\]{}<>（）「」『』《》]|[^\S ]|--")
_ASIDE = re.compile(r"\([^()]{1,120}\)|\"\w[^\".]{1,60}\"|“[^“”.]{1,60}”")
_INNER_STOP = re.compile(r"[.!?](?=.{2})")
# sentencex takes these stops for an abbreviation's: "It is 145 m. The top", "at 9 km/h. Trains".
_AFTER_MEASURE = re.compile(
    r"\.(?= [A-Z][a-z])(?:(?<=[)%]\.)|(?<=\d [mghls]\.)|(?<=\d[mghls]\.)|(?<=/[a-z]\.)|(?<=\d (?:min|sec)\.))"
)
_CLOSING = re.compile(rf"(?:[\"'”’»)\]]| \)| ''| ?{_CITATION})*")
_BEFORE_NUMBER = re.compile(r"\b(?:approx|appr|ca|est|max|min|avg|incl|excl|ref|eq|art|sec|tel|ver)\.$", re.I)
_ABBREVIATION = re.compile(r"(?:\b(?:[A-Za-z]|Inc|Ltd|Corp|Co|Jr|Sr|Bros|al|etc|spp?|approx|incl)\.|[!?])$")


def sentence_spans(text: str, *, wrapped: bool = True) -> Iterator[tuple[int, int]]:
    """Start and end of each sentence. Together they hold every character that is not white space."""
    for start, end in _unwrapped_lines(text) if wrapped else (line.span() for line in _LINE.finditer(text)):
        line = text[start:end]
        for begins, ends in pairwise([0, *_sentence_ends(line), len(line)]):
            if span := trimmed(text, start + begins, start + ends):
                yield span


def trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """A span without the white space around it, unless it holds nothing else."""
    part = text[start:end]
    kept = part.strip()
    start += len(part) - len(part.lstrip())
    return (start, start + len(kept)) if kept else None


def bounded(text: str, start: int, end: int, limit: int = LONGEST_SENTENCE) -> Iterator[tuple[int, int]]:
    """A span in pieces of at most `limit` characters, cut after a clause or a word where there is one."""
    while end - start > limit:
        cuts = (text.rfind(mark, start + limit // 2, start + limit) for mark in ("; ", ", ", " ", "\n"))
        cut = next((found + 1 for found in cuts if found >= 0), start + limit)
        if span := trimmed(text, start, cut):
            yield span
        start = cut
    if span := trimmed(text, start, end):
        yield span


def _unwrapped_lines(text: str) -> Iterator[tuple[int, int]]:
    """The lines that the writer meant, with those that an editor wrapped joined again."""
    start = position = 0
    if "\n" in text:
        lines = text.split("\n")
        width = min(max(map(len, lines)), _WIDEST_WRAP)
        is_prose = _FULL_STOP.search(text) is not None
        for line, following in pairwise(lines):
            position += len(line) + 1
            if not _runs_on(line.strip(), following.strip(), width, is_prose):
                yield start, position
                start = position
    yield start, len(text)


def _runs_on(line: str, following: str, width: int, is_prose: bool) -> bool:
    if not line or not following or _KEY.match(following):
        return False
    if _DANGLING.search(line[-6:]):
        return True
    word = following.split(maxsplit=1)[0]
    if word[0].islower():
        return is_prose or not line[0].islower() or word in STOPWORDS - {"the", "a", "it"}
    if word.istitle() and word.lower() in STOPWORDS and not line.endswith(","):
        return False
    return is_prose and len(line) <= _WIDEST_WRAP and len(line) + len(word) >= 0.75 * width


def _sentence_ends(line: str) -> Iterator[int]:
    masked = _ASIDE.sub(lambda aside: _INNER_STOP.sub(",", aside[0]), line)
    stops = {stop.start() + 1 for stop in _AFTER_MEASURE.finditer(masked)}
    masked = _ENCLOSURES.sub(lambda mark: " " * len(mark[0]), masked)
    position = 0
    for sentence in sentencex.segment("en", masked)[:-1]:
        if sentence := sentence.strip():
            position = masked.find(sentence, position) + len(sentence)
            stops.add(position)
    for stop in sorted(stops):
        closing = _CLOSING.match(line, stop)
        end = closing.end() if closing else stop
        if _is_end(line[max(stop - 12, 0) : stop], line[end : end + 12]):
            yield end


def _is_end(before: str, after: str) -> bool:
    """Overrules sentencex in "Panic! at the Disco", "approx. 5 km" and "M.Sc.Eng"."""
    following = after.lstrip()[:1]
    if following in ".,;:":
        return False
    if before.endswith(".") and after[0].isalnum():
        return after[0].isupper() and after[1:2].islower() and after.split()[0].lower() in STOPWORDS
    if following.islower():
        return after[0].isspace() and not _ABBREVIATION.search(before)
    return not (following.isdigit() and _BEFORE_NUMBER.search(before))
