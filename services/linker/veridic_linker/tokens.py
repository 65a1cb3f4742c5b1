"""A sentence's words, each with what its spelling and its place say about being part of a name."""

import re
from typing import NamedTuple

from veridic_core.text.names import WORD, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.lexicon import (
    ABBREVIATIONS,
    CALENDAR,
    HEADLINE_SMALL,
    HONORIFICS,
    PARTICLES,
    ordinary_words,
)

_OPENS_A_SENTENCE = re.compile(r"[.!?:][\"'”’)]*\s|\n")


class Token(NamedTuple):
    start: int
    end: int
    key: str
    gap: str
    """What stands between it and the word before."""
    upper: bool
    acronym: bool
    marked: bool
    """It has a capital that its position does not explain."""
    named: bool
    """It is marked, or is no ordinary word."""


def tokenise(text: str, *, loose: bool) -> list[Token]:
    """`loose` is for text whose names may be in lower case."""
    ordinary = ordinary_words()
    matches = list(WORD.finditer(text))
    shouted = _all_capitalised([match[0] for match in matches])
    tokens: list[Token] = []
    end = 0
    for match in matches:
        word, gap = match[0], text[end : match.start()]
        key = word.lower() if word.isascii() else name_key(word)
        upper = word != word.lower()
        opens = not tokens or (gap != " " and not _abbreviated(tokens[-1]) and _OPENS_A_SENTENCE.search(gap))
        acronym = not shouted and len(word) > 1 and word.isupper()
        marked = acronym or (upper and not (shouted or opens or key in STOPWORDS))
        rare = (upper or (loose and not word[0].isdigit())) and key not in ordinary
        end = match.end()
        tokens.append(Token(match.start(), end, key, gap, upper, acronym, marked, marked or rare))
    return tokens


def continues_name(tokens: list[Token], place: int) -> bool:
    """Whether a word belongs to one name with the word before: "Michael Jordan" never yields "Jordan"."""
    if not 0 < place < len(tokens):
        return False
    before, token = tokens[place - 1], tokens[place]
    if before.key in PARTICLES or token.key in PARTICLES:
        left = next(
            (each for each in tokens[max(0, place - 3) : place][::-1] if each.key not in PARTICLES), None
        )
        right = next((each for each in tokens[place : place + 3] if each.key not in PARTICLES), None)
        if left and right and token.gap in {" ", "-"} and (left.named or left.upper) and right.named:
            return True
    if not (before.named and token.named and before.upper == token.upper):
        return False
    adjacent = token.gap in {" ", "-", "'", "’"} or (token.gap in {".", ". "} and _abbreviated(before))
    return adjacent and token.key not in CALENDAR and HONORIFICS.isdisjoint((before.key, token.key))


def _all_capitalised(words: list[str]) -> bool:
    """Whether this is a headline or is shouted, so that capitals mark nothing."""
    return len(words) > 2 and not any(word.islower() and word not in HEADLINE_SMALL for word in words)


def _abbreviated(token: Token) -> bool:
    return token.upper and (len(token.key) == 1 or token.key in ABBREVIATIONS)
