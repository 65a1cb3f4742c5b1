"""The fields that both engines hold for a page. Words are normalised here, so the engines only stem."""

from typing import TypedDict

from pydantic_core import PydanticSerializationError

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Page
from veridic_core.text.names import base_title, name_key, words

MAX_ID_CHARACTERS = 8_000  # Lucene refuses a term over 32 KB.
MAX_KEY_CHARACTERS = 1_000

_LOWER_ALPHANUMERIC = bytes(
    ord(chr(byte).lower()) if chr(byte).isalnum() else ord(" ") for byte in range(128)
) + bytes(range(128, 256))


class Fields(TypedDict):
    id: str
    title: str
    aliases: list[str]
    title_key: str
    names: list[str]
    title_words: str
    body_words: str
    size: int
    page: str
    lead: str
    """Empty when the page is its own lead. Looking up a long page then never decodes all of it."""


def page_fields(page: Page) -> Fields:
    if len(page.id) > MAX_ID_CHARACTERS:
        raise InvalidInputError(f"The id {page.id[:40]!r}... is over {MAX_ID_CHARACTERS:,} characters long.")
    try:
        whole = page.model_dump_json(exclude_defaults=True)
    except PydanticSerializationError:
        raise InvalidInputError(f"The page {page.id!r} holds a lone surrogate, which is not text.") from None
    title_key, base = name_key(page.title), base_title(page.title)
    names = {title_key, *map(name_key, page.aliases)}
    if base != page.title:
        names.add(name_key(base))
    sentences = page.sentences
    headings = {sentence.heading: None for sentence in sentences}
    body = " ".join([*headings, *[sentence.text for sentence in sentences]])
    lead = page.lead()
    return {
        "id": page.id,
        "title": page.title,
        "aliases": list(page.aliases),
        "title_key": title_key[:MAX_KEY_CHARACTERS],
        "names": [name for name in names if 0 < len(name) < MAX_KEY_CHARACTERS],
        "title_words": title_key,
        "body_words": spaced_words(body),
        "size": len(body),
        "page": whole,
        "lead": "" if len(lead.sentences) == len(sentences) else lead.model_dump_json(exclude_defaults=True),
    }


def spaced_words(text: str) -> str:
    """`words(text)` between spaces, at a fraction of the cost: only non-ASCII words go through it."""
    spaced = text.encode().translate(_LOWER_ALPHANUMERIC).decode()
    if spaced.isascii():
        return spaced
    return " ".join([run if run.isascii() else " ".join(words(run)) for run in spaced.split()])
