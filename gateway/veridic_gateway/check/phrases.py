"""Set phrases that carry no fact: courtesies, announcements, and fillers at the start of a sentence."""

import re

import regex

from veridic_gateway.check.grammar import capitalised, is_verb


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})".replace("'", "['’]")


_ASSENT = _any_of(
    "sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|got it|indeed|yes|no|no problem",
    "hi|hello|hey|thanks|thank you|great|well|enjoy|here you go|that's all|(?:i'm |i am )?sorry",
    "(?:that(?:'s| is) an? |what an? )?(?:great|good|excellent|interesting) (?:question|point)",
    "you(?:'re| are) (?:welcome|(?:absolutely )?right)",
)
_SALUTATION = _any_of(
    "hi|hello|hey|dear|greetings|welcome|good (?:morning|afternoon|evening|luck)|have a (?:good|great|nice)",
    "(?:many )?thanks|thank you|sorry for|i apologi[sz]e|my apologies",
    "cheers|sincerely|yours|(?:best |kind |warm )?regards|best wishes|best$",
)
_OFFER = _any_of(
    "(?:i |we )?hope (?:this|that|it|you)",
    "(?:if you (?:have|need|want|would like|'d like)[a-z ',]{0,80})?(?:please |just )?"
    "(?:let (?:me|us) know|feel free to|don't hesitate)",
    "(?:i'm |i am |i'd be |i would be )?(?:happy|glad) to(?: help| assist| explain|$)",
    "i can help",
)
_COURTESY = re.compile(
    rf"(?:{_ASSENT}(?:[,!.]+ | [–—-] |—|$))*"
    rf"(?:(?P<salutation>{_SALUTATION}\b.{{0,60}})|{_OFFER}\b[a-z '’,]*)?"
)
_REPORTED = re.compile(r" that \w.* (?:is|are|was|were|has) |, \w+ (?:is|are|was|were|has) ")
_ANNOUNCEMENT = re.compile(
    _any_of(
        "here(?:'s| is| are)|below (?:is|are)|the following (?:is|are)|let(?-i:'s| us| me)",
        "(?:i|we)(?:'ll| will) (?:now )?(?:explain|summari[sz]e|list|outline|describe|walk|go over|break)",
    )
    + r"\b ?",
    re.I,
)
_CONNECTIVE = _any_of(
    _ASSENT,
    "however|also|additionally|moreover|furthermore|meanwhile|overall|actually|in fact|interestingly|notably",
    "for example|for instance|in (?:short|summary|conclusion|addition)|to summari[sz]e",
    "first(?:ly)?|second(?:ly)?|third(?:ly)?|lastly|finally",
    "(?:according to|based on) the (?:provided |given )?(?:sources?|documents?|context|text|passage)"
    "(?: you (?:provided|gave|shared)| provided)?",
)
_FILLER = regex.compile(
    _any_of(
        r"\p{Extended_Pictographic}[\ufe0f\u200d]* ?",
        f"{_CONNECTIVE}(?:, | [–—-] |—)",
        "(?:note|answer|(?-i:A)|fun fact|(?:in )?summary|in short|tl;dr): ",
        "here(?:'s| is) (?:the thing|the answer|a fun fact|what I found): ",
        "it(?:'s| is) (?:also )?(?:worth (?:noting|mentioning)|important to (?:note|remember)) that ",
        "(?:please )?note that ",
    )
    + "+",
    regex.I,
)
CITATION = re.compile(r" ?\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]")


def assertion(sentence: str) -> str:
    """A sentence without citation marks, or an opening such as "Sure," or "Note that"."""
    sentence = CITATION.sub("", sentence).strip() or sentence
    filler = _FILLER.match(sentence)
    return capitalised(sentence[filler.end() :]) if filler and filler.end() < len(sentence) else sentence


def announced(lead_in: str) -> str | None:
    """What a lead-in such as "Here are the moons of Mars:" announces."""
    match = _ANNOUNCEMENT.match(lead_in)
    return lead_in[match.end() :].rstrip(":.!") if match else None


def is_courtesy(sentence: str) -> bool:
    """Whether it is nothing but a greeting, thanks, or an offer of more help."""
    if len(sentence) > 200 or _REPORTED.search(sentence):
        return False
    match = _COURTESY.fullmatch(re.sub(r"^\W+|\W+$", "", sentence.lower()))
    if not match or not match["salutation"]:
        return match is not None
    # Titles and facts can open the same way: "Hello Kitty was created in 1974", "Thanks to rain, crops grew".
    first, *rest = re.findall(r"[\w']+", sentence)
    is_long = first.lower() in ("hello", "hey", "hi", "dear", "cheers", "welcome", "good") and len(rest) > 4
    has_fact = any(map(is_verb, rest)) or any(map(str.isdigit, sentence))
    return not (is_long or has_fact or match["salutation"].startswith("thanks to"))
