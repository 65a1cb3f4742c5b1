"""One spelling for words and names, applied before any search engine or cache sees them."""

import re
import unicodedata

import regex

from veridic_core.pages import Page
from veridic_core.text.stopwords import STOPWORDS

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ASCII_WORD = re.compile("[a-z0-9]+")
_QUALIFIER = re.compile(r"(?<=\S) +\([^()]*\)$")


def words(text: str) -> list[str]:
    """The runs of letters and digits in a text, without case or accents."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return WORD.findall(_ACCENTS.sub("", decomposed).translate(_UNDECOMPOSED))


def stems(text: str) -> list[str]:
    """A text's content words, cut short enough that "founded" and "founders" are the same."""
    return [
        word if word.isdigit() else word[:5].removesuffix("s")
        for word in words(text)
        if word not in STOPWORDS
    ]


def name_key(name: str) -> str:
    """What a name is looked up by: "Beyoncé (album)" gives "beyonce album"."""
    return " ".join(words(name))


def base_title(title: str) -> str:
    """A title without the qualifier that tells same-name pages apart: "Bones (film)" gives "Bones"."""
    return _QUALIFIER.sub("", title)


def name_keys(page: Page) -> set[str]:
    """Every key that a page goes by."""
    return {name_key(name) for name in (page.title, base_title(page.title), *page.aliases)} - {""}
