"""Just enough English to find a plain sentence's subject and verb. Where it cannot, it says so."""

import re
from dataclasses import dataclass

from veridic_core.text.stopwords import STOPWORDS


def lexicon(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = lexicon(
    "is are was were has have had does do did can cannot could will would may might must shall should"
)
PAST_ONLY = lexicon(
    "became began broke came chose drew drove fell flew gave grew knew ran rose sang sank spoke took "
    "went wore "
    "wrote died lived remained occurred arrived"
)
"""Past tenses that are never a passive participle."""
PARTICIPLES = lexicon(
    "born built bought brought found held kept led left lost made met paid said sent set shot sold spent "
    "stood "
    "taught told won cut hit begun chosen driven given grown known shown taken written"
)
PRESENT = lexicon(
    """
    accepts adds affects allows appears applies becomes begins belongs boils borders carries causes comes
    connects consists contains costs covers creates dates decreases delivers depends eats employs ends
    exists expires flows follows gets gives goes grows helps holds improves includes increases inhibits
    involves keeps lasts leads lies lives lowers makes means measures melts needs occurs offers opens
    operates orbits owns pays plays prevents produces protects provides raises reaches receives reduces
    remains requires runs says sells serves shows sits spans speaks stands stars starts supports takes
    teaches treats uses weighs works writes accept allow apply become belong consist contain eat employ
    exist expire get grow improve include involve live make occur operate orbit prevent provide receive
    reduce remain require sell serve speak take weigh work
    """
)
_ADVERBS = lexicon("also never not now still then later first once often always just currently already only")
_BEFORE_NOUN = lexicon(
    "a an the its his her their our your this these of in on at by for with from to and or"
)
_NOT_PAST = lexicon("red bed hundred speed need seed feed indeed breed sacred infrared")
_NEVER_NAMES = STOPWORDS | lexicon("one two three four five six seven eight nine ten twelve around nearly")
_S_FORM = re.compile(r"(?!(?:as|towards|besides|times|perhaps|sometimes)$)[a-z]+[^sui\W]s")
_DETERMINERS = lexicon("a an the its his her their")
_TOKEN = re.compile(r"\([^()]*\)|\S+")
_CONTRACTION = re.compile(r"(?i:it|he|she|that|there|here)['’]s|\w+n['’]t|\w+['’](?:re|ve|ll|m|d)")
_OPENING = re.compile(
    r"(?:(?:In|On|At|By|From|Since|After|Before|During|Until|As|With|For|Under|According|Today|Later|Born"
    r"|Located"
    r"|[A-Z][a-z]+(?:ed (?:in|by|on|as|at)|ly(?=,)))\b[^,;]{0,80}(?:, \d{4})?, "
    r"|(?:In|By|Since) (?:[A-Z][a-z]+ )?\d{4} )"
)
_NOT_IN_SUBJECT = lexicon(
    "who which that when where while if because although though unless whether what how why there here"
)
_SHORT_FORM = r"(?:(?<=\b[A-Z])|(?<=\b(?:Dr|Mr|Ms|St|Jr))|(?<=\b(?:Inc|Ltd)))\."
_NAME_WORD = rf"[A-ZÀ-ÖØ-ÞĀ-Ž][\w'’&\u0300-\u036f-]*(?:{_SHORT_FORM})?"
NAME = re.compile(
    rf"(?:\b[Tt]he )?\b{_NAME_WORD}(?: ?(?:(?:of|of the|de|da|van|von|&) )?(?<=[ .]){_NAME_WORD}| \d+\b)*"
)


@dataclass(frozen=True)
class Clause:
    opening: str
    """A phrase before the subject, such as "In 1903, "."""
    subject: str
    """Without any aside in commas or brackets."""
    predicate: str

    @property
    def verb(self) -> str:
        return next(word for word in self.predicate.split() if not is_adverb(word)).rstrip(".,:;")


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.islower() and word.endswith("ally"))


def is_past(word: str) -> bool:
    """Whether a word could be a past tense or a participle."""
    regular = word.endswith("ed") and word.isalpha() and word.islower() and word not in _NOT_PAST
    return regular or word in PARTICIPLES or word in PAST_ONLY


def is_verb(word: str) -> bool:
    return word in AUXILIARIES or word in PRESENT or is_past(word) or bool(_CONTRACTION.fullmatch(word))


def is_present(word: str, following: str) -> bool:
    """Whether a word that no list holds is a verb by its shape and its object: "sponsors a"."""
    return _S_FORM.fullmatch(word) is not None and (following in _DETERMINERS or following[:1].isdigit())


def verb_position(text: str) -> int | None:
    """Where the first word that reads as a verb begins, with any adverb before it."""
    tokens = list(_TOKEN.finditer(text))
    previous, adverb, guess = "", None, None
    for token, following in zip(tokens, [*(token[0] for token in tokens[1:]), ""], strict=False):
        if is_adverb(token[0]) and not _wants_noun(previous):
            adverb = adverb or token.start()
            continue
        if _is_verb_here(previous, token[0], following):
            return adverb or token.start()
        if guess is None and _may_be_verb_here(previous, token[0], following):
            guess = adverb or token.start()
        previous, adverb = token[0], None
    return guess


def _wants_noun(previous: str) -> bool:
    return not previous or previous.lower() in _BEFORE_NOUN or previous.endswith(("'s", "’s"))


def _is_verb_here(previous: str, written: str, following: str) -> bool:
    word = written.rstrip(".,:;!?")
    if _CONTRACTION.fullmatch(word) or (previous and word in AUXILIARIES):
        return True
    if previous in ("It", "He", "She", "They", "he", "she", "they") and word not in STOPWORDS:
        return word.islower()
    return not _wants_noun(previous) and (is_verb(word) or is_present(written, following))


def _may_be_verb_here(previous: str, word: str, following: str) -> bool:
    """True in "Acme sponsors clubs", and not in "Key facts about Acme"."""
    after_name = previous[:1].isupper() and previous.lower() not in STOPWORDS and not _wants_noun(previous)
    return after_name and bool(_S_FORM.fullmatch(word) and following) and following not in STOPWORDS


def clause(sentence: str) -> Clause | None:
    """The sentence as subject and predicate, if it plainly opens with them."""
    opening = match[0] if (match := _OPENING.match(sentence)) else ""
    rest = sentence[len(opening) :]
    subject, aside, after = re.sub(r" \([^()]*\)", "", rest[:400]).partition(", ")
    if aside and verb_position(subject) is None:
        predicate = after.partition(", ")[2]
        if not predicate or not is_verb(predicate.split()[0]) or " and " in after.partition(", ")[0][:5]:
            return None
    elif position := verb_position(rest):
        subject, predicate = re.sub(r" \([^()]*\)", "", rest[:position]).strip(), rest[position:]
    else:
        return None
    words = subject.lower().split()
    if not 0 < len(words) <= 10 or _NOT_IN_SUBJECT.intersection(words) or re.search(r"[:;,] ", subject):
        return None
    return Clause(opening, subject, predicate)


def names(text: str) -> list[str]:
    """The runs of capitalised words, but for a lone one such as "When" or "Key" that only opens the text."""
    found = []
    for match in NAME.finditer(text):
        first, _, rest = match[0].partition(" ")
        is_grammar = first.lower() in STOPWORDS - {"the"} and not first.isupper()
        only_opens = match.start() == 0 and not rest and first.isalpha() and first.istitle()
        name = rest if is_grammar or only_opens else match[0]
        if name and name.lower() not in STOPWORDS:
            found.append(re.sub(r"['’]s$", "", name))
    return found


def capitalised(text: str) -> str:
    """With a capital first letter, unless its first word has a spelling of its own, as "iPhone" has."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def inside_sentence(text: str) -> str:
    """Without the capital that only the start of a sentence gave it, where that can be told."""
    first = text.partition(" ")[0]
    return text[0].lower() + text[1:] if first.istitle() and first.lower() in _NEVER_NAMES else text
