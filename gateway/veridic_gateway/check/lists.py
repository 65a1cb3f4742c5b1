"""Gives a list item or a table row the meaning that it takes from its lead-in."""

import re

from veridic_core.text.names import words
from veridic_gateway.check.grammar import (
    PAST_ONLY,
    capitalised,
    clause,
    inside_sentence,
    is_past,
    is_verb,
    verb_position,
)
from veridic_gateway.check.phrases import announced, assertion
from veridic_gateway.check.skipping import is_unfinished

_KEY = re.compile(r"[^:,.]{1,40}(?::| [–—-]) ")
_ABOUT = re.compile(
    r"\b(?:facts?|details|points|information|summary|overview|things|takeaways|highlights|what)\b", re.I
)
_QUANTITY = re.compile(
    r"(?:a list of |some of |some |a few |several |all )?(?:the )?(?:\d+ |two |three |four |five )?"
)
_MODALS = (" must", " should", " can", " may", " will", " not")
_FOLLOWING = re.compile(r",? (?:as follows|the following(?: \w+)?)$")


def _is_fragment(item: str) -> bool:
    """Whether an item lacks a subject or a verb of its own."""
    first = item.partition(" ")[0].lower()
    return (
        _KEY.match(item) is not None
        or verb_position(item) is None
        or (is_verb(first) and clause(item) is None)
    )


def completed(item: str, lead_in: str, topic: str) -> str:
    """An item as a statement: under "Side effects include:", "nausea" is "Side effects include nausea"."""
    item = re.sub(r"[,;]?(?: and| or)?$", "", item, count=1) or item
    lead_in = assertion(lead_in).rstrip(": ")
    subject = announced(lead_in)
    joins = _is_fragment(item) or lead_in.endswith((*_MODALS, " if", " when", " unless", " that", " to"))
    if lead_in and subject is None and is_unfinished(lead_in) and joins:
        # One item is not the whole list: "The colours are red" would be false.
        opening = re.sub(r" (?:are|were)$", " include", _FOLLOWING.sub("", lead_in))
        takes_verb = opening.endswith(_MODALS)
        return _closed(f"{opening} {item[0].lower() + item[1:] if takes_verb else _lowered(item)}")
    if not _is_fragment(item):
        return item
    if lead_in and not _KEY.match(item) and not _ABOUT.search(lead_in) and not _opens_with_verb(item):
        if subject:
            return _closed(
                capitalised(f"{_QUANTITY.sub('', subject, count=1)} include {inside_sentence(item)}")
            )
        return _closed(f"{lead_in}{', including' if clause(lead_in) else ':'} {inside_sentence(item)}")
    return about(topic, item)


def about(topic: str, item: str) -> str:
    """An item with the name of what it describes, unless it has that already."""
    if not topic or words(topic)[-1] in words(item):
        return item
    if not _opens_with_verb(item):
        return _closed(f"{capitalised(topic)}: {item}")
    verb, after, *_ = item.lower().split()
    is_passive = (
        is_past(verb) and verb not in PAST_ONLY and after in ("by", "in", "on", "at", "from", "of", "as")
    )
    return _closed(f"{capitalised(topic)} {'was ' if is_passive else ''}{_lowered(item)}")


def _opens_with_verb(item: str) -> bool:
    first = item.partition(" ")[0].lower()
    return is_verb(first) and " " in item and not _KEY.match(item)


def _lowered(item: str) -> str:
    return item[0].lower() + item[1:] if _opens_with_verb(item) else inside_sentence(item)


def _closed(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."
