"""Puts what a leading pronoun stands for in its place."""

import re
from collections import deque
from dataclasses import dataclass

from veridic_core.text.names import words
from veridic_core.text.stopwords import STOPWORDS
from veridic_core.text.subjects import PRONOUN
from veridic_gateway.check.grammar import (
    NAME,
    capitalised,
    clause,
    inside_sentence,
    lexicon,
    names,
    verb_position,
)

_PERSONAL = {"its": "it", "his": "he", "her": "she", "their": "they"}
_PRONOUNS = lexicon("it he she they its his her their this that these those i we you")
_EMPTY_IT = re.compile(
    r"(?:['’]s| is| was| has been| seems| appears) (?:\w+ly |not )?(?:(?:\w+ed|said|known|thought|true"
    r"|clear|likely"
    r"|possible) that|(?:important|possible|impossible|necessary|illegal|legal|safe|best|hard"
    r"|common) (?:to|for))\b"
    r"| (?:seems|appears|turns out) that| (?:rains|rained|snows|snowed)\b| (?:takes|took) .{1,50} to [a-z]"
    r"| was not until| was [^,]{1,40} who\b"
)
_MAKER = re.compile(
    r"\b(?:written|directed|founded|designed|built|painted|composed|invented|discovered|created|developed"
    r"|led|run)"
    rf"(?: in \d+)? by (?:[a-z]+ ){{0,3}}({NAME.pattern})"
)
_WORK = re.compile(
    r"(?:wrote|directed|painted|composed|discovered|invented|founded|designed) "
    r"((?!(?:in|for|with|that|about)\b)[^,.;]{1,60}?)(?: (?:in|on|at|with|for|and|while|when|during)\b"
    r"|[,.;]|$)"
)
_COUPLE = re.compile(r"\b(?:married|divorced|wife|husband)\b[^.]*[A-Z]")
_DEFINITE = re.compile(r"The ([a-z]+)\b")
_BUSINESS = re.compile(r"\b(?:Inc|Ltd|Corp|Corporation|LLC|GmbH|plc|was founded|is headquartered)\b")
_GENERIC_HEADINGS = lexicon(
    "about answer background conclusion details facts features history introduction key notes overview "
    "results summary"
)


@dataclass
class _Referent:
    text: str
    """Empty where it is not clear what was meant: a wrong name would make a true claim false."""
    pronouns: frozenset[str]
    """Those that could stand for it. Once one has, only that one can."""
    sentence: str = ""


class Referents:
    """What a text has been talking about, the likeliest last. Give it each sentence in order."""

    def __init__(self) -> None:
        self._recent: deque[_Referent] = deque(maxlen=8)
        self._headings: dict[int, str] = {}

    @property
    def topic(self) -> str:
        """The latest thing that has a name, or nothing."""
        return next((found.text for found in reversed(self._recent) if _is_named(found.text)), "")

    def mention(self, text: str) -> None:
        """Takes in a question or a lead-in, whose subject is seldom what it is about."""
        about = re.search(r"\b(?:about|on|of|regarding) ([^,:?]{1,60})[:?.]?$", text)
        for found in reversed(names(text) or (about.groups() if about else [])):
            self._add(found)

    def enter(self, heading: str, level: int) -> None:
        """A heading names the subject if it is the first, or if the heading before it on its level did."""
        sibling = set(words(self._headings.get(level, "")))
        self._headings[level] = heading
        is_parallel = any(found.text and sibling.issuperset(words(found.text)) for found in self._recent)
        if _GENERIC_HEADINGS.isdisjoint(words(heading)) and (is_parallel or not self._recent):
            self._add(re.sub(r"^\d+[.)] ", "", heading))
        elif not self._recent and " " in heading:
            self.mention(heading.partition(" ")[2])

    def return_to(self, topic: str) -> None:
        """A new list item is about the list's topic again, unless an earlier item named another."""
        if topic and topic == self.topic:
            self._add(topic)

    def resolve(self, sentence: str) -> str:
        """The sentence with its leading pronoun replaced, or as it is if nothing fits."""
        resolved = self._without_pronoun(sentence) or self._without_description(sentence)
        if resolved is None:
            self._take_in(sentence)
        return resolved or sentence

    def _without_pronoun(self, sentence: str) -> str | None:
        match = PRONOUN.match(sentence)
        if not match or (match["opening"] and clause(match["opening"])):
            return None
        written, rest = match["pronoun"].lower(), sentence[match.end() :]
        pronoun = _PERSONAL.get(written, written)
        found = next((found for found in reversed(self._recent) if pronoun in found.pronouns), None)
        if found is None or not found.text or (written == "it" and _EMPTY_IT.match(rest)):
            return None
        found.pronouns = frozenset([pronoun])
        self._recent.remove(found)
        self._recent.append(found)
        name = inside_sentence(found.text) if match["opening"] else capitalised(found.text)
        if written in _PERSONAL:
            name += "'" if pronoun == "they" and name.endswith("s") else "'s"
        return match["opening"] + name + _uncontracted(rest)

    def _without_description(self, sentence: str) -> str | None:
        """Names "The tower", where the text has just said which thing is a tower."""
        match, parsed = _DEFINITE.match(sentence), clause(sentence)
        if not match or not parsed or parsed.subject != match[0] or not self._recent:
            return None
        found, kind = self._recent[-1], match[1]
        described = re.search(rf"\b(?:is|was) an? (?:[\w-]+ ){{0,4}}{kind}\b", found.sentence)
        is_business = kind in ("company", "firm") and _BUSINESS.search(found.sentence)
        if _is_named(found.text) and (kind in words(found.text) or described or is_business):
            return capitalised(found.text) + sentence[match.end() :]
        return None

    def _take_in(self, sentence: str) -> None:
        parsed = clause(sentence)
        if parsed is None:
            self._take_in_unparsed(sentence)
            return
        if parsed.subject.lower().split()[0] in _PRONOUNS:
            return
        for name in names(parsed.predicate)[:1]:
            if " " in name and not re.search(rf"\b(?:in|at|from|to) {re.escape(name)}", parsed.predicate):
                self._add(name, only="he she")
        if owner := re.match(r"(.+)['’]s ", parsed.subject):
            self._add(owner[1], only="he she")
        subject = re.sub(r"^An? ", "The ", parsed.subject)
        self._add(subject, sentence, plural=parsed.verb in ("are", "were", "have", "do"))
        if maker := _MAKER.search(parsed.predicate):
            self._add(re.sub(r"['’]s$", "", maker[1]), only="he she")
        elif work := _WORK.match(parsed.predicate):
            self._add(re.sub(r"^an? ", "the ", work[1]), only="it")
        elif _COUPLE.search(parsed.predicate) and len(self._recent[-1].pronouns) > 1:
            self._recent.append(_Referent("", lexicon("he she")))

    def _take_in_unparsed(self, sentence: str) -> None:
        name = match[0] if (match := NAME.match(sentence)) else ""
        stands_out = names(name) or sentence[len(name) : len(name) + 1] in ",."
        if stands_out and not STOPWORDS.issuperset(words(name)):
            self._add(re.sub(r"['’]s$", "", name))
        elif verb_position(sentence) and not PRONOUN.match(sentence) and not re.match(r"I\b", sentence):
            self._recent.append(_Referent("", lexicon("it they")))

    def _add(self, text: str, sentence: str = "", *, only: str = "", plural: bool = False) -> None:
        if plural or " and " in text:
            pronouns = lexicon("they")
        elif NAME.fullmatch(text) and not text.lower().startswith("the "):
            pronouns = lexicon("it he she they")
        else:
            pronouns = lexicon("it they" if text.endswith("s") or _is_named(text) else "it")
        known = next((found for found in self._recent if found.text == text), None)
        if known and len(known.pronouns) == 1:
            pronouns = known.pronouns
        self._recent.append(_Referent(text, pronouns & lexicon(only) if only else pronouns, sentence))


def _is_named(text: str) -> bool:
    return NAME.fullmatch(text) is not None


def _uncontracted(rest: str) -> str:
    for short, long in (("s been", "has been"), ("s", "is"), ("re", "are"), ("ve", "have"), ("ll", "will")):
        if rest[:1] in ("'", "’") and rest[1:].startswith(f"{short} "):
            return f" {long}{rest[len(short) + 1 :]}"
    return rest
