"""The spans of a sentence that may be names. They overlap: the corpus decides which of them are."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from veridic_core.text.names import WORD, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.lexicon import ordinary_words

MAX_WORDS = 10
MAX_LOWER_CASE_RUN = 3
"""How many words in a row, in a name, may be no name themselves: "Gone with the Wind" has two."""

_PARTICLES = frozenset(
    "al bin da das de del della den der des di do dos du el en ibn l la le les n o ter v van von vs y".split()  # noqa: SIM905
)
_CALENDAR = frozenset(
    """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday""".split()  # noqa: SIM905
)
_INSIDE_A_NAME = re.compile(r"\.?\s*|[-‐–'’/]|[,:!?'’]\s+|\.,\s|\.?\s[-–&]\s|[&:,]")
_OPENS_A_SENTENCE = re.compile(r"[.!?:][\"'”’)]*\s|\n")
_QUALIFIER = re.compile(r" \([^()]{1,60}\)")


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    key: str
    """The `name_key` to look up."""
    capitalised: bool = True
    """False where the writer's capitals do not show it to be a name, as at the start of a sentence."""
    title: str = ""
    """The title of its page, where a hyperlink or another linker has chosen one."""


class _Word(NamedTuple):
    start: int
    end: int
    key: str
    gap: str
    """What stands between it and the word before."""
    upper: bool
    marked: bool
    """It has a capital that its position does not explain."""
    named: bool
    """It is marked, or is no ordinary word."""


def find_mentions(text: str) -> list[Mention]:
    """Candidates in edited text, where names have capitals."""
    return list(_spans(text, _read(text, loose=False), loose=False, known=()))


def find_claim_mentions(claim: str, known: Container[str]) -> list[Mention]:
    """Candidates in a claim, whatever its case. `known` holds the keys of names in its evidence."""
    return list(_spans(claim, _read(claim, loose=True), loose=True, known=known))


def _read(text: str, *, loose: bool) -> list[_Word]:
    ordinary = ordinary_words()
    matches = list(WORD.finditer(text))
    shouted = _all_capitalised([match[0] for match in matches])
    found: list[_Word] = []
    end = 0
    for match in matches:
        word, gap = match[0], text[end : match.start()]
        key = word.lower() if word.isascii() else name_key(word)
        upper = word != word.lower()
        opens = not found or (gap != " " and not _is_initial(found[-1]) and _OPENS_A_SENTENCE.search(gap))
        acronym = len(word) > 1 and word.isupper()
        marked = upper and not shouted and (acronym or not (opens or key in STOPWORDS))
        rare = (upper or (loose and not word[0].isdigit())) and key not in ordinary
        end = match.end()
        found.append(_Word(match.start(), end, key, gap, upper, marked, marked or rare))
    return found


def _all_capitalised(words: list[str]) -> bool:
    """Whether this is a headline or is shouted, so that capitals mark nothing."""
    return len(words) > 2 and not any(word.islower() and word not in _HEADLINE_SMALL for word in words)


_HEADLINE_SMALL = frozenset({"a", "an", "and", "at", "by", "for", "in", "of", "on", "s", "the", "to"})


def _is_initial(word: _Word) -> bool:
    return word.upper and (len(word.key) == 1 or word.key in {"dr", "mr", "mrs", "ms", "mt", "st"})


def _one_name(before: _Word, after: _Word) -> bool:
    """Whether two neighbours belong to one name, so that "Michael Jordan" never yields "Jordan"."""
    adjacent = after.gap in {" ", "'", "’"} or (after.gap in {".", ". "} and _is_initial(before))
    dated = after.key in _CALENDAR
    return adjacent and before.named and after.named and before.upper == after.upper and not dated


def _spans(text: str, words: list[_Word], *, loose: bool, known: Container[str]) -> Iterator[Mention]:
    for first, word in enumerate(words):
        if not (loose or word.upper or word.key.isdigit()):
            continue
        inside = first > 0 and _one_name(words[first - 1], word)
        for last in _ends(words, first, loose=loose):
            span = words[first : last + 1]
            key = " ".join([part.key for part in span])
            cut = last + 1 < len(words) and _one_name(words[last], words[last + 1])
            mention = Mention(
                word.start, span[-1].end, text[word.start : span[-1].end], key, _capitalised(span)
            )
            if loose and (qualifier := _QUALIFIER.match(text, mention.end)):
                qualified = text[word.start : qualifier.end()]
                yield Mention(word.start, qualifier.end(), qualified, name_key(qualified))
            if first == last and (inside or cut or not _can_stand_alone(word)):
                continue
            if key in known or (not cut and _looks_like_a_name(span, loose=loose)):
                yield mention


def _ends(words: list[_Word], first: int, *, loose: bool) -> Iterator[int]:
    """Where a name that starts at `first` could end."""
    commas = run = 0
    for last in range(first, min(first + MAX_WORDS, len(words))):
        word = words[last]
        if last > first and word.gap != " ":
            commas += "," in word.gap
            if commas > 1 or not _INSIDE_A_NAME.fullmatch(word.gap):
                return
        if word.upper or word.key.isdigit() or loose:
            run = 0
            yield last
        else:
            run += 1
            if run > MAX_LOWER_CASE_RUN or not (word.key in STOPWORDS or word.key in _PARTICLES):
                return


def _capitalised(span: list[_Word]) -> bool:
    return any(word.marked for word in span) or (len(span) > 1 and span[0].upper and span[-1].upper)


def _can_stand_alone(word: _Word) -> bool:
    small = word.key in STOPWORDS and not word.marked
    return len(word.key) > 1 and not (small or word.key in _CALENDAR or word.key.isdigit())


def _looks_like_a_name(span: list[_Word], *, loose: bool) -> bool:
    first, last = span[0], span[-1]
    if all(word.key in _CALENDAR or word.key.isdigit() or word.key in STOPWORDS for word in span):
        return len(span) <= 3 and last.upper and all(word.key in STOPWORDS for word in span)
    if not loose:
        return len(span) > 1 or first.named
    if (last.key in STOPWORDS and not last.upper) or (first.key in STOPWORDS - {"the"} and not first.upper):
        return False
    plain = [word for word in span if not (word.named or word.upper)]
    return len(plain) <= MAX_LOWER_CASE_RUN and (
        (len(span) > 1 and first.upper) or any(w.named for w in span)
    )
