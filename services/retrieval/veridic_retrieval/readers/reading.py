"""What one pass over a corpus learns besides its pages."""

import sqlite3
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from veridic_core.errors import InvalidInputError
from veridic_core.files import Meter
from veridic_core.pages import Page


@dataclass(frozen=True)
class Origin:
    """What a dump says about itself."""

    name: str
    as_of: str | None = None
    licence: str | None = None


@dataclass
class Reading:
    """Progress and omissions, filled in as the pages are read."""

    skip_bad: bool = False
    """Whether a bad document or row is reported and left out, where it would stop the run."""
    defer: bool = False
    """Whether pages may come as `Unparsed`, so that the indexer can parse them on every core."""
    skipped: list[str] = field(default_factory=list)
    """A sentence for each thing left out, which names it and says why."""
    origin: Origin | None = None
    pages: int = 0
    files: dict[str, int | None] = field(default_factory=dict)
    """By file id, how many pages took their ids from its path; None unless it was read to its end."""
    total_bytes: int = 0
    file_bytes: int = 0
    meter: Meter = field(default_factory=Meter)
    pool: Executor | None = None
    """The processes that parse wikitext, started by the first file that needs them."""
    resources: ExitStack = field(default_factory=ExitStack)
    """What to close when the pass ends."""
    _finished_bytes: int = 0

    @property
    def done_bytes(self) -> int:
        return self._finished_bytes + min(self.meter.stored, self.file_bytes)

    def start_file(self, size: int) -> None:
        self._finished_bytes += self.file_bytes
        self.file_bytes, self.meter = size, Meter()

    def skip(self, reason: str) -> None:
        self.skipped.append(reason)

    def refuse(self, error: InvalidInputError) -> None:
        if not self.skip_bad:
            raise error
        self.skip(str(error))

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Applies `refuse` to what the block raises."""
        try:
            yield
        except InvalidInputError as error:
            self.refuse(error)

    @cached_property
    def _ids(self) -> sqlite3.Connection:
        """In a temporary file, since a corpus may have millions."""
        ids = self.resources.enter_context(closing(sqlite3.connect("", check_same_thread=False)))
        ids.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, digest INT, place TEXT) WITHOUT ROWID")
        return ids

    def is_new(self, page: Page, place: str) -> bool:
        """False for a copy of an earlier page. A different page with its id is refused, as one would go."""
        digest = hash((page.title, *[sentence.text for sentence in page.sentences]))
        if self._ids.execute("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", (page.id, digest, place)).rowcount:
            return True
        first, where = self._ids.execute("SELECT digest, place FROM ids WHERE id = ?", (page.id,)).fetchone()
        if first != digest:
            self.refuse(InvalidInputError(f"{place}: duplicate id {page.id[:200]!r}, first used in {where}."))
        return False
