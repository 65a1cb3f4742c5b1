"""Recognises what asserts nothing. A false claim that is skipped goes unseen, so in doubt nothing is."""

import re

from veridic_core.checks import SkipReason
from veridic_core.text.blocks import Kind
from veridic_core.text.segments import Segment
from veridic_gateway.check.grammar import AUXILIARIES, is_past, is_verb, lexicon, verb_position
from veridic_gateway.check.phrases import CITATION, announced, assertion, is_courtesy

_QUESTION_WORDS = lexicon("who whom whose what which when where why how")

_ASSERTING = re.compile(
    r"\b(?:because|which|who|but|since|that (?:is|was|has))\b|[:;—] ?\w|, (?:and|it|a|the) "
)
_UNFINISHED = lexicon(
    "to of in for with by as from on at not if when unless that following follows including below"
)
_ADDRESS = re.compile(r"(?:\w+: )?https?://\S+")


def is_unfinished(lead_in: str) -> bool:
    """Whether the items of its list complete it, as they do "Side effects include:"."""
    last = lead_in.rstrip(": ").rpartition(" ")[2]
    return last in _UNFINISHED or is_verb(last)


def skip_reason(segment: Segment, previous: Segment | None, following: Segment | None) -> SkipReason | None:
    if segment.kind is Kind.CODE:
        return SkipReason.CODE
    if segment.kind in (Kind.HEADING, Kind.COLUMNS):
        return SkipReason.HEADING
    text = assertion(segment.text)
    if not any(map(str.isalnum, CITATION.sub("", text))) or _ADDRESS.fullmatch(text):
        return SkipReason.NO_WORDS
    if segment.kind is Kind.ROW:
        return None
    if _is_question(text):
        return SkipReason.QUESTION
    if is_courtesy(segment.text) or _is_signature(text, previous):
        return SkipReason.GREETING
    return SkipReason.LEAD_IN if _is_lead_in(text, following) else None


def _is_question(text: str) -> bool:
    ending = re.search(r"\?[?!]*([\"”’')]?)\W*$", text[-20:])
    if not ending:
        return False
    words = text.split()
    first = re.split(r"n?['’]", words[0].lower().lstrip("\"“('"))[0]
    if first in _QUESTION_WORDS or first in AUXILIARIES or verb_position(text) is None:
        return True
    # A statement may end with a title that is a question.
    return not ending[1] and not (words[-1][0].isupper() and _QUESTION_WORDS.isdisjoint(words))


def _is_signature(text: str, previous: Segment | None) -> bool:
    if previous is None or not re.fullmatch(
        r"(?i)(?:\w+ )?(?:regards|wishes|sincerely|best|cheers|thanks),", previous.text
    ):
        return False
    return text.istitle() and text.count(" ") < 4


def _is_lead_in(text: str, following: Segment | None) -> bool:
    if (subject := announced(text)) is not None:
        words = subject.split()
        is_dated = any(map(is_past, words)) and any(map(str.isdigit, subject))
        has_clause = not AUXILIARIES.isdisjoint(words) and _QUESTION_WORDS.isdisjoint(words)
        return not (_ASSERTING.search(subject) or is_dated or (has_clause and not text.endswith(":")))
    if not text.endswith(":") or following is None:
        return False
    return is_unfinished(text) or (verb_position(text) is None and not re.search(r"\d", text))
