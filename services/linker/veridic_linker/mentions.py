"""The spans of a sentence that may be names. They overlap: the corpus decides which of them are."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from veridic_core.text.names import name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.lexicon import CALENDAR, LINKING_WORDS
from veridic_linker.tokens import Token, continues_name, tokenise

MAX_WORDS = 10
MAX_PLAIN_WORDS = 3
"""How many lower-case ordinary words a name may hold: "Gone with the Wind" has two."""

_INSIDE_A_NAME = re.compile(r"\.?\s*|[-‐–'’/&:,]|[,:!?'’]\s+|\.,\s|\.?\s[-–&]\s")
_QUALIFIER = re.compile(r" \([^()]{1,60}\)")
_DEMONYM_ENDINGS = ("an", "ish", "ese", "ch", "ic", "i")
_NO_NAME = STOPWORDS | CALENDAR


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    key: str
    """The `name_key` to look up."""
    capitalised: bool = True
    """False where the writer's capitals do not show it to be a name, as at the start of a sentence."""
    adjective: bool = False
    """Like "American" in "an American album", which is not about the album of that name."""
    title: str = ""
    """The title of its page, where a hyperlink or another linker has chosen one."""


def find_mentions(text: str) -> list[Mention]:
    """Candidates in edited text, where names have capitals."""
    return list(_candidates(text, loose=False, known=()))


def find_claim_mentions(claim: str, known: Container[str]) -> list[Mention]:
    """Candidates in a claim, whatever its case. `known` holds the keys of names in its evidence."""
    return list(_candidates(claim, loose=True, known=known))


def _candidates(text: str, *, loose: bool, known: Container[str]) -> Iterator[Mention]:
    tokens = tokenise(text, loose=loose)
    for first, token in enumerate(tokens):
        if not (loose or token.upper or token.key.isdigit()):
            continue
        for last in _ends(tokens, first, loose=loose):
            span, start, end = tokens[first : last + 1], token.start, tokens[last].end
            if qualifier := loose and _QUALIFIER.match(text, end):
                qualified = text[start : qualifier.end()]
                yield Mention(start, qualifier.end(), qualified, name_key(qualified))
            cut = continues_name(tokens, last + 1)
            if first == last and (cut or continues_name(tokens, first) or not _can_stand_alone(token)):
                continue
            key = " ".join([part.key for part in span])
            if key in known or (not cut and _looks_like_a_name(span, loose=loose)):
                adjective = first == last and _is_adjective(tokens, first)
                yield Mention(start, end, text[start:end], key, _capitalised(span), adjective)


def _ends(tokens: list[Token], first: int, *, loose: bool) -> Iterator[int]:
    """Where a name that starts at `first` could end."""
    commas = plain = 0
    for last in range(first, min(first + MAX_WORDS, len(tokens))):
        token = tokens[last]
        if last > first and token.gap != " ":
            commas += "," in token.gap
            if commas > 1 or not _INSIDE_A_NAME.fullmatch(token.gap):
                return
        if loose or token.upper or token.key.isdigit():
            plain = 0
            yield last
        elif token.key in LINKING_WORDS:
            if (plain := plain + 1) > MAX_PLAIN_WORDS:
                return
        else:
            if tokens[last - 1].named and token.gap == " " and not token.key.endswith("ed"):
                yield last  # "Indian subcontinent"
            return


def _capitalised(span: list[Token]) -> bool:
    return any(token.marked for token in span) or (len(span) > 1 and span[0].upper and span[-1].upper)


def _can_stand_alone(token: Token) -> bool:
    return len(token.key) > 1 and (token.acronym or not (token.key in _NO_NAME or token.key.isdigit()))


def _is_adjective(tokens: list[Token], place: int) -> bool:
    if not (0 < place < len(tokens) - 1 and tokens[place].key.endswith(_DEMONYM_ENDINGS)):
        return False
    following = tokens[place + 1]
    return following.gap in {" ", "-"} and following.key not in STOPWORDS


def _looks_like_a_name(span: list[Token], *, loose: bool) -> bool:
    first, last = span[0], span[-1]
    if len(span) == 1:
        return first.named
    if all(token.key in _NO_NAME or token.key.isdigit() for token in span):
        return last.upper and all(token.key in STOPWORDS for token in span)  # "The Who", but no date.
    if not loose:
        return True
    if (last.key in STOPWORDS and not last.upper) or (
        first.key in STOPWORDS and not first.upper and first.key != "the"
    ):
        return False
    plain = sum(not (token.named or token.upper) for token in span)
    return plain <= MAX_PLAIN_WORDS and (first.upper or any(token.named for token in span))
