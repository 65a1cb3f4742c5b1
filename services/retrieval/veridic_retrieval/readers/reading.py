"""What one pass over a corpus learns besides its pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from veridic_core.errors import InvalidInputError
from veridic_core.files import Meter


class UnknownFormatError(InvalidInputError):
    """A file that is no corpus at all. In a folder or a zip it is skipped and reported."""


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
    skipped: list[str] = field(default_factory=list)
    """A sentence for each thing left out, which names it and says why."""
    origin: Origin | None = None
    numbered_files: list[str] = field(default_factory=list)
    """The ids of the files whose rows had no ids, and were given `FILE#NUMBER`."""
    total_bytes: int = 0
    file_bytes: int = 0
    meter: Meter = field(default_factory=Meter)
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
