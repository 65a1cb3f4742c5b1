"""Splits a sentence that states several facts, where each part is sure to keep its meaning."""

import re

from veridic_gateway.check.grammar import (
    AUXILIARIES,
    NAME,
    PAST_ONLY,
    PRESENT,
    Clause,
    capitalised,
    clause,
    is_adverb,
    is_past,
    is_present,
    is_verb,
    lexicon,
    names,
)

_JOINT = re.compile(r"; (?:and |but )?|,? (?:and|but) |, (?:while|whereas) ")
_ENCLOSED = re.compile(r"\([^()]*\)|\"[^\"]*\"|“[^“”]*”")
_WIDE_SCOPE = re.compile(
    r"\b(?:that|which|who|whose|where|when|if|unless|whether|because|although|until|either|neither|nor|or"
    r"|only"
    r"|said|says|claim(?:s|ed)|believe[sd]?|denie[sd]|thinks?|thought|reported|according|between|both"
    r"|respectively)\b",
    re.I,
)
"""After one of these, what follows "and" may not be asserted outright."""
_QUANTIFIERS = lexicon("a an no none nobody nothing few some many most several one two three half not about")
_AFTER_VERB = re.compile(
    r"(?:the|an?|its|his|her|their|in|on|at|to|for|from|with|as|about|over|more)\b|[A-Z\d$€£]"
)
_POINTING = re.compile(
    r"\b(?:it|its|he|him|his|she|her|they|them|their|this|these|so|too|same|others?|one|both)\b"
)
_PRONOUNS = {"it": "it", "he": "he", "she": "she", "they": "they", "its": "it", "his": "he", "her": "she"}


def facts(sentence: str) -> list[str]:
    """Its facts as whole sentences; or just itself."""
    first = clause(sentence)
    if first is None:
        return [sentence]
    masked = _ENCLOSED.sub(lambda aside: "_" * len(aside[0]), sentence)
    for joint in _JOINT.finditer(masked):
        head, tail = sentence[: joint.start()], sentence[joint.end() :]
        if _WIDE_SCOPE.search(masked, 0, joint.start()) or "respectively" in tail:
            break
        parsed = clause(head)
        if parsed is None or len(parsed.predicate.split()) < 2:
            continue
        if second := _sharing_subject(parsed, tail) or _with_own_subject(parsed, joint[0], tail):
            # An opening such as "In 1903," may cover both parts, so then the whole is verified as well.
            return [f"{head}.", *facts(second), *([sentence] if first.opening else [])]
    return [sentence]


def _sharing_subject(first: Clause, tail: str) -> str | None:
    """The second half of "Acme makes pumps and employs 40 people", with "Acme"."""
    words = tail.split()
    verb, *rest = words[1:] if len(words) > 1 and is_adverb(words[0]) else words or [""]
    if not rest or first.subject.lower().split()[0] in _QUANTIFIERS or first.subject[0].isdigit():
        return None
    if verb in AUXILIARIES:
        is_finite = len(rest) > 1
    elif verb in PAST_ONLY or (is_present(verb, rest[0]) and first.verb.endswith("s") and rest[0].isalpha()):
        is_finite = True
    elif verb in PRESENT:  # What follows tells "and costs $5" from "and costs of repair".
        is_finite = verb.endswith("s") and first.verb.endswith("s") and bool(_AFTER_VERB.match(rest[0]))
    else:  # In "was founded in 1976 and renamed in 1977", the second verb leans on "was".
        others = [word for word in first.predicate.split() if word != first.verb]
        is_active = not any(map(is_past, others)) and first.verb not in ("has", "have", "had")
        takes_object = rest[0] in ("the", "a", "an", "two", "three") and verb in ("won", "wrote", "received")
        is_finite = is_past(verb) and bool(
            takes_object or (is_active and is_past(first.verb) and _AFTER_VERB.match(rest[0]))
        )
    return capitalised(f"{first.subject} {tail}") if is_finite else None


def _with_own_subject(first: Clause, joint: str, tail: str) -> str | None:
    second = clause(tail)
    if second is None or second.opening or len(second.predicate.split()) < 2:
        return None
    opener, _, rest = tail.partition(" ")
    if opener in _PRONOUNS:
        # Only a name that stands alone in its half is sure to be what the pronoun means.
        if first.verb not in ("is", "was", "are", "were") or " by " in first.predicate:
            return None
        if _PRONOUNS[opener] in ("he", "she") and names(first.predicate):
            return None
        return capitalised(first.subject + ("" if opener == _PRONOUNS[opener] else "'s") + f" {rest}")
    # With a list on either side, it is not clear which "and" joins the clauses.
    if re.search(r", |\band\b", f"{first.predicate} {second.subject}") and joint[0] != ";":
        return None
    if _POINTING.search(tail) or is_adverb(opener) or is_verb(opener):
        return None
    is_finite = second.verb in AUXILIARIES | PAST_ONLY
    is_marked = joint[0] in ",;" or (NAME.fullmatch(second.subject) and second.verb == first.verb)
    return capitalised(tail) if is_finite or is_marked else None
