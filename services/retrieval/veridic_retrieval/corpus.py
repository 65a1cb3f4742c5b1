"""What a corpus reader hands to an index."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from veridic_core.pages import Page


@dataclass(frozen=True)
class Redirect:
    """Another name for the page titled `title`, which may come before or after it in the stream."""

    alias: str
    title: str


class Unparsed(NamedTuple):
    """A page that the indexer makes by calling `parse`, perhaps in another process."""

    parse: Callable[..., Page]
    arguments: tuple[str, ...]


Entry: TypeAlias = Page | Redirect | Unparsed


@dataclass(frozen=True, kw_only=True)
class CorpusStream:
    """Pages to index, read lazily. An error raised by `entries` must leave the index as it was."""

    name: str
    entries: Iterable[Entry]
    as_of: str | None = None
    licence: str | None = None
    demo: bool = False
