"""A run of plain text that remembers where each of its characters was written."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum, auto


class Kind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    COLUMNS = auto()
    """A table's row of column names."""
    ROW = auto()
    CODE = auto()


@dataclass(slots=True)
class Block:
    """A paragraph, list item, heading, table row or piece of code, without its markup."""

    kind: Kind = Kind.PARAGRAPH
    depth: int = 0
    """A heading's level; otherwise how many lists it stands in."""
    _parts: list[str] = field(default_factory=list)
    _offsets: list[int] = field(default_factory=lambda: [0])
    _places: list[tuple[int, int]] = field(default_factory=list)
    _opened: dict[int, int] = field(default_factory=dict)
    _closed: dict[int, int] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def add(self, part: str, start: int, end: int) -> None:
        """Appends what `start` to `end` of the written text reads as."""
        if part:
            self._parts.append(part)
            self._offsets.append(self._offsets[-1] + len(part))
            self._places.append((start, end))

    def open_markup(self, start: int) -> None:
        """Makes a span that begins with the next part take in the markup before it, such as `**`."""
        self._opened.setdefault(len(self._parts), start)

    def close_markup(self, end: int) -> None:
        self._closed[len(self._parts) - 1] = end

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]`, which is not empty, stands in the written text."""
        first, last = bisect_right(self._offsets, start) - 1, bisect_right(self._offsets, end - 1) - 1
        begins, ends = self._written(first, start), self._written(last, end)
        if start == self._offsets[first]:
            begins = self._opened.get(first, begins)
        if end == self._offsets[last + 1]:
            ends = self._closed.get(last, self._places[last][1])
        return begins, ends

    def _written(self, part: int, offset: int) -> int:
        start, end = self._places[part]
        return min(start + offset - self._offsets[part], end)
