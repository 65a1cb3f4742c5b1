"""What a corpus reader hands to an index."""

from collections.abc import Iterable
from dataclasses import dataclass

from veridic_core.pages import Page


@dataclass(frozen=True)
class Redirect:
    """Another name for the page titled `title`, which may come before or after it in the stream."""

    alias: str
    title: str


@dataclass(frozen=True, kw_only=True)
class CorpusStream:
    """Pages to index, read lazily. An error raised by `entries` must leave the index as it was."""

    name: str
    entries: Iterable[Page | Redirect]
    as_of: str | None = None
    licence: str | None = None
    demo: bool = False
