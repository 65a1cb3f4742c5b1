"""What page selection and indexing need from a search engine.

An index is a chain of immutable generations. A writer drafts the next one aside and publishes it in one
atomic step, so a reader sees either all of a write or none of it.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from veridic_core.errors import UnavailableError
from veridic_core.pages import Page
from veridic_retrieval.backends.fields import Fields
from veridic_retrieval.manifest import Manifest

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Query:
    """The best `limit` pages by BM25 for some words, optionally among the pages with certain names."""

    words: Sequence[str]
    limit: int
    title_weight: float = 1
    """What a word counts in a title, where it counts 1 in a body."""
    names: Sequence[str] | None = None
    match: Literal["name", "title", "typo"] = "name"
    """How `names` select a page: by any of its names, by its whole title, or by a name one edit away."""


@dataclass(frozen=True, slots=True)
class Card:
    """A page that a query found. Its sentences are decoded only if it is chosen."""

    id: str
    title: str
    aliases: Sequence[str]
    score: float
    handle: object = None
    """Whatever its backend needs in order to fetch the page."""


class Snapshot(Protocol):
    """One generation, open for reading from any thread."""

    @property
    def manifest(self) -> Manifest: ...

    def ids(self, prefix: str) -> list[str]:
        """The ids that start with `prefix`, in order."""

    def search(self, queries: Sequence[Query]) -> list[list[Card]]:
        """Each query's results, best first."""

    def pages(self, cards: Sequence[Card]) -> list[Page]: ...

    def leads(self, names: Sequence[str], limit: int) -> dict[str, list[Page]]:
        """For each name in use, the leads of up to `limit` pages: exact titles first, then the longest."""


class Draft(Protocol):
    """The next generation. Readers see none of it before `publish`."""

    @property
    def generation(self) -> str: ...

    def add(self, fields: Fields) -> None:
        """Adds the page, in place of any with its id."""

    def remove(self, page_id: str) -> None: ...

    def flush(self) -> int:
        """Applies the changes so far, and counts the pages."""

    def titled(self, titles: Sequence[str]) -> list[Page]:
        """The pages that had exactly these titles at the last `flush`."""

    def publish(self, manifest: Manifest) -> None:
        """Makes what was flushed the current generation."""


class Backend(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def location(self) -> str:
        """Where the index is, fit to show: it holds no credentials."""

    def manifest(self) -> Manifest | None:
        """The current generation's, or None if nothing was ever indexed."""

    def read(self, work: Callable[[Snapshot], T]) -> T:
        """Runs `work` on the current generation, and again if that is retired meanwhile."""

    def writing(self) -> AbstractContextManager[None]:
        """Within this, of two writers at most one publishes, and the other gets an error."""

    def draft(self, base: Manifest | None) -> AbstractContextManager[Draft]:
        """Within `writing`: a copy of `base`, or an empty draft. It is discarded unless published."""

    def close(self) -> None: ...


def no_index(location: str) -> UnavailableError:
    return UnavailableError(f"There is no index at {location}. Build one with `veridic index`.")
