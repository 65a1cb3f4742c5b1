"""What a sentence is about, as far as its opening words show."""

import re

PRONOUN = re.compile(
    r"(?P<opening>(?:[A-Z][^,;:]{1,40}, |(?:In|By|From|Since|On) [\w ]{0,14}\d{4} |(?:Today|Later|Then"
    r"|But|And) )?)"
    r"(?P<pronoun>(?i:it|he|she|they|its|his|her|their))(?<!IT)\b(?![-.])"
)
"""A pronoun that opens a sentence, at once or after a phrase such as "In 1999,"."""

_KINDS = (
    "company|firm|business|group|band|team|club|organi[sz]ation|agency|bank|university|school|hospital"
    "|film|movie|show|series|album|song|book|novel|game|city|town|village|country|island|river|building"
    "|tower|bridge|museum|device|product|model|unit|system|service|app|tool|library|drug|medicine|vaccine"
    "|treatment|study|trial|policy|plan|program|programme|project|law|act|contract|agreement|ship|species"
)
REFERENCE = re.compile(
    rf"(?:[A-Z][^,;:]{{1,40}}, )?(?:(?i:the) (?:{_KINDS}|former|latter)\b(?! of\b)|(?i:this|these|that"
    rf"|both|such) )"
)
"""Other openings that point back: "The company", "This"."""


def points_back(sentence: str) -> bool:
    return bool(PRONOUN.match(sentence) or REFERENCE.match(sentence))
