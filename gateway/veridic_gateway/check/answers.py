"""Makes a statement of a question and its short answer, since the verifier reads statements."""

import re

from veridic_gateway.check.grammar import (
    AUXILIARIES,
    NAME,
    capitalised,
    inside_sentence,
    is_past,
    is_verb,
    verb_position,
)
from veridic_gateway.check.phrases import assertion

_AUXILIARY = "|".join(sorted(AUXILIARIES))
_YES_OR_NO = re.compile(
    rf"(?:(?P<yes>yes|yeah|correct|true)|no|nope|false)(?:,? (?:it|he|she|they|there|you"
    rf"|we) (?:{_AUXILIARY}|ca|wo)(?:n['’]t| not)?)?"
    r"(?:, (?P<detail>.+))?",
    re.I,
)
_FRAME = re.compile(r"^(?:the (?:correct |short )?answer is|that would be):? ", re.I)
_NAMING = re.compile(r"^(?:it|that)(?:['’]s| is| was) (?![a-z]+ed |born |made |built )", re.I)
_POLAR = re.compile(rf"({_AUXILIARY}) (.+)", re.I)
_OPEN = re.compile(
    r"(?:(?P<preposition>in|on|at|by|for|to|from|with) )?(?P<word>who|whom|what|which|when|where|how)"
    r"(?P<rest> .+)",
    re.I,
)
_INVERTED = re.compile(rf"(?P<asked>(?: \S+){{0,4}}?) (?P<auxiliary>{_AUXILIARY}) (?P<clause>.+)")
_PREPOSITION = re.compile(
    r"(?:in|on|at|by|for|to|from|with|near|after|before|during|since|between|within|around) ", re.I
)
_SIMPLE_SUBJECT = re.compile(
    rf"(?:it|he|she|they|there|i|we|you)\b|{NAME.pattern}(?!['’]s)(?= )|(?:(?:the|an?|this|my|our) )?\S+"
)


def answered(question: str, answer: str) -> str | None:
    """What a short answer states; failing that, question and answer as they are. None for a whole one."""
    asked = re.sub(r"^(\w+)['’]s ", r"\1 is ", question.strip()).rstrip("?. ")
    short = answer.rstrip(".!") if answer.count(".") < 2 else answer
    reply = _YES_OR_NO.fullmatch(short)
    short = reply["detail"] or "" if reply else _FRAME.sub("", assertion(short))
    if asked.lower().startswith(("who", "what", "which")):
        short = _NAMING.sub("", short)
    if verb_position(short) is not None or short.count(" ") >= 12:
        return None
    statement = None
    if reply and (polar := _POLAR.fullmatch(asked)):
        statement = f"{_in_order(polar[1].lower(), polar[2], negated=not reply['yes'])} {short}".rstrip()
    elif short and not reply and (parts := _OPEN.fullmatch(asked)):
        statement = _filled(
            parts["word"].lower(), parts["rest"], parts["preposition"], inside_sentence(short)
        )
    return f"{capitalised(statement).rstrip('.')}." if statement else f"{question.strip()} {answer}"


def _filled(word: str, rest: str, preposition: str | None, answer: str) -> str | None:
    inverted = _INVERTED.fullmatch(rest)
    verb = verb_position(f"x{rest}")
    if verb is not None and not preposition and _asks_for_subject(word, rest[verb - 1 :]):
        counted = rest[: verb - 1].split()[1:] if word == "how" else []
        return " ".join([_with_unit(answer, counted), rest[verb - 1 :]])
    if inverted is None:
        return None
    asked = inverted["asked"].split()
    is_time = word == "when" or asked in (["year"], ["date"], ["month"], ["century"])
    if word == "how" and asked:
        answer = _with_unit(answer, asked[1:] if asked[0] in ("many", "much") else [])
        answer += (
            f" {asked[0]}"
            if asked[0] in ("tall", "high", "deep", "wide", "old") and asked[0] not in answer
            else ""
        )
    elif (preposition or is_time or word == "where") and not _PREPOSITION.match(answer):
        on_a_day = is_time and re.search(r"\b\d{1,2}(?:st|nd|rd|th)?\b(?! century)|day\b", answer)
        answer = f"{(preposition or ('on' if on_a_day else 'in')).lower()} {answer}"
    return f"{_in_order(inverted['auxiliary'], inverted['clause'], is_whole=True)} {answer}"


def _asks_for_subject(word: str, predicate: str) -> bool:
    """True of "Who wrote Emma?" and "Which planet has rings?", and not of "What did she write?"."""
    verb, _, rest = predicate.partition(" ")
    if word in ("when", "where", "whom"):
        return False
    if verb not in AUXILIARIES or is_verb(rest.partition(" ")[0]) or rest.startswith(("in ", "on ", "at ")):
        return True
    return verb in ("has", "have", "had") and not any(map(is_past, rest.split()))


def _with_unit(answer: str, counted: list[str]) -> str:
    """A bare number with what the question counts: "two moons"."""
    is_bare = re.fullmatch(
        r"(?i)(?:(?:about|around|over|nearly) )?\S+(?: (?:hundred|thousand|[mb]illion))?", answer
    )
    return " ".join([answer.lower(), *counted]) if is_bare and counted else answer


def _in_order(auxiliary: str, clause: str, *, negated: bool = False, is_whole: bool = False) -> str:
    """Undoes a question's inversion: "was", "the tower built" gives "the tower was built"."""
    words = clause.split()
    verbs = (
        n for n, word in enumerate(words) if n and is_verb(word) and words[n - 1] not in ("the", "a", "an")
    )
    count = next(verbs, None)
    if count is None and is_whole and auxiliary in ("is", "are", "was", "were"):
        count = len(words) - (words[-1] in ("of", "from", "in", "for"))
    elif (
        count is None
        and auxiliary in ("is", "are", "was", "were")
        and re.match("(?:the|this|my|our) [a-z]", clause)
    ):
        count = _end_of_subject(words)
    elif count is None:
        subject = _SIMPLE_SUBJECT.match(clause)
        count = len(subject[0].split()) if subject else 1
    return " ".join([*words[:count], f"{auxiliary} not" if negated else auxiliary, *words[count:]])


def _end_of_subject(words: list[str]) -> int:
    """In "the new drug safe", "the new drug safe for children" and "the new drug a pill", it is 3."""
    for position, word in enumerate(words[2:], 2):
        if word in ("a", "an", "the") and words[position - 1] != "of":
            return position
        if _PREPOSITION.match(f"{word} "):
            return max(2, position - 1)
    return max(2, len(words) - 1)
