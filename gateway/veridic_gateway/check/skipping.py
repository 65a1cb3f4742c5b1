"""Recognises what asserts nothing. A false claim that is skipped goes unseen, so in doubt nothing is."""

import re

from veridic_core.checks import SkipReason
from veridic_core.text.blocks import Kind
from veridic_core.text.segments import Segment
from veridic_gateway.check.grammar import AUXILIARIES, capitalised, is_past, is_verb, lexicon, verb_position

QUESTION_WORDS = lexicon("who whom whose what which when where why how")

_ASSENT = (
    r"sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|yes|no|no problem|great|well"
    r"|got it|indeed"
    r"|(?:that(?:'s| is) an? |what an? )?(?:great|good|excellent|interesting) (?:question|point)"
    r"|you(?:'re| are) (?:welcome|(?:absolutely )?right)|(?:i'm |i am )?sorry|hi|hello|hey|thanks|thank you"
)
_COURTESY = re.compile(
    rf"(?:(?:{_ASSENT})(?:[,!.]+ | [–—-] |—|$))*"
    r"(?:(?P<open>(?:hi|hello|hey|dear|greetings|welcome|good (?:morning|afternoon|evening|luck)"
    r"|(?:many )?thanks"
    r"|thank you|cheers|sincerely|yours|(?:best|kind|warm) (?:regards|wishes)|regards|best$"
    r"|have a (?:good|great|nice)"
    r"|sorry for|i apologi[sz]e|my apologies)\b.{0,60})"
    r"|(?:i |we )?hope (?:this|that|it|you)\b[a-z ']{0,50}|(?:please )?(?:let (?:me|us) know|feel free to"
    r"|don't hesitate)"
    r"[a-z ',]*|(?:i'm |i am |i'd be |i would be )?(?:happy|glad) to (?:help|assist|explain)[a-z ']{0,40}"
    r"|i can help(?: you)?(?: with that)?|if you (?:have|need|want|'d like)[a-z ',]*(?:let me know"
    r"|feel free|ask)[a-z ]*)?"
)
_ANNOUNCEMENT = re.compile(
    r"(?:here(?:['’]s| is| are)|below (?:is|are)|the following (?:is|are)|let(?-i:['’]s| us| me)"
    r"|(?:i|we)(?:['’]ll| will) (?:now )?(?:explain|summari[sz]e|list|outline|describe|walk|go over"
    r"|break))\b ?",
    re.I,
)
_ASSERTING = re.compile(
    r"\b(?:because|which|who|but|since|that (?:is|was|has))\b|[:;—] ?\w|, (?:and|it|a|the) "
)
_FILLER = re.compile(
    rf"(?:(?:{_ASSENT}|however|also|additionally|moreover|furthermore|meanwhile|finally|overall|actually"
    rf"|in fact"
    r"|interestingly|notably|for example|for instance|in (?:short|summary|conclusion|addition)"
    r"|to summari[sz]e"
    r"|first(?:ly)?|second(?:ly)?|third(?:ly)?|lastly|(?:according to|based on) the (?:provided |given )?"
    r"(?:sources?|documents?|context|text|passage))(?:, | [–—-] |—)|(?:note|answer|fun fact|summary|tl;dr"
    r"|(?-i:A)): "
    r"|it(?:['’]s| is) (?:also )?(?:worth (?:noting|mentioning)|important to (?:note|remember)) that "
    r"|(?:please )?note that "
    r"|here(?:['’]s| is) (?:the (?:thing|answer)|a fun fact|what I found): )+",
    re.I,
)
_CITATION = re.compile(r" ?\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_UNFINISHED = lexicon("to of in for with by as from on at following follows including below")
_ADDRESS = re.compile(r"(?:\w+: )?https?://\S+")


def assertion(sentence: str) -> str:
    """A sentence without citation marks, or an opening such as "Sure," or "Note that"."""
    sentence = _CITATION.sub("", sentence).strip() or sentence
    filler = _FILLER.match(sentence)
    return capitalised(sentence[filler.end() :]) if filler and filler.end() < len(sentence) else sentence


def announced(lead_in: str) -> str | None:
    """What a lead-in such as "Here are the moons of Mars:" announces."""
    match = _ANNOUNCEMENT.match(lead_in)
    return lead_in[match.end() :].rstrip(":.!") if match else None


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
    if not any(map(str.isalnum, _CITATION.sub("", text))) or _ADDRESS.fullmatch(text):
        return SkipReason.NO_WORDS
    if segment.kind is Kind.ROW:
        return None
    if _is_question(text):
        return SkipReason.QUESTION
    if _is_greeting(segment.text) or _is_signature(text, previous):
        return SkipReason.GREETING
    return SkipReason.LEAD_IN if _is_lead_in(text, following) else None


def _is_question(text: str) -> bool:
    ending = re.search(r"\?[?!]*([\"”’')]?)\W*$", text[-20:])
    if not ending:
        return False
    words = text.split()
    first = re.split(r"n?['’]", words[0].lower().lstrip("\"“('"))[0]
    if first in QUESTION_WORDS or first in AUXILIARIES or verb_position(text) is None:
        return True
    # A statement may end with a title that is a question.
    return not ending[1] and not (words[-1][0].isupper() and QUESTION_WORDS.isdisjoint(words))


def _is_greeting(text: str) -> bool:
    if len(text) > 200:
        return False
    match = _COURTESY.fullmatch(re.sub(r"\W+$", "", text.lower().replace("’", "'")))
    if match and match["open"]:  # "Hello Kitty was created in 1974." and "Thanks to rain, crops doubled."
        words = re.findall(r"[\w']+", text)
        return not (any(map(str.isdigit, text)) or "thanks to" in match["open"] or _reads_on(words))
    return match is not None


def _reads_on(words: list[str]) -> bool:
    if words[0].lower() in ("hello", "hey", "hi", "dear", "cheers", "welcome", "good") and len(words) > 5:
        return True
    return any(map(is_verb, words[1:]))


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
        has_clause = not AUXILIARIES.isdisjoint(words) and QUESTION_WORDS.isdisjoint(words)
        return not (_ASSERTING.search(subject) or is_dated or (has_clause and not text.endswith(":")))
    if not text.endswith(":") or following is None:
        return False
    return is_unfinished(text) or (verb_position(text) is None and not re.search(r"\d", text))
