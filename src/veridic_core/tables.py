"""The rows of a CSV, TSV, JSON Lines or JSON file, as people save them."""

import csv
import io
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.files import HEAD_BYTES, decode, open_file, plain_name

MAX_ROW_CHARACTERS = 50_000_000
MAX_JSON_CHARACTERS = 500_000_000
"""JSON that is not one record a line is read whole."""
HEADER_WITHIN_ROWS = 50

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
CSV_SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_UNDECODED = re.compile("[\ud800-\udfff]")
_ARRAY_OR_INDENTED = re.compile(r'\[(?:[ \t]*[\r\n\[{"\]])|\{[ \t]*[\r\n]')
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class NoColumnError(InvalidInputError):
    """A table with none of the columns that its reader looks for."""


@dataclass(frozen=True, slots=True)
class Row:
    """A record, or the `problem` that kept it from being read. The caller chooses to stop or go on."""

    file: str
    line: int
    """Where it starts, from 1."""
    fields: dict[str, Any]
    """By `column_name`. CSV gives strings, without the empty ones; JSON gives any value."""
    problem: str | None = None
    unit: str = "line"
    """What `line` counts: a Parquet file has only rows."""

    def error(self, problem: str | None = None) -> InvalidInputError:
        """An error that names this row's file and line."""
        return InvalidInputError(f"{self.file}, {self.unit} {self.line}: {problem or self.problem}.")


@lru_cache(maxsize=1024)
def column_name(heading: str) -> str:
    """One spelling for a column: " Page ID" gives "page_id"."""
    return "_".join(heading.replace("\ufeff", "").replace("-", " ").casefold().split())


def read_rows(path: Path, keys: Sequence[str]) -> Iterator[Row]:
    """A file's rows, lazily. The header is the first row with one of `keys`; a bare string is `keys[0]`."""
    with open_file(path) as stream:
        yield from stream_rows(stream, str(path), keys)


def stream_rows(stream: io.BufferedReader, name: str, keys: Sequence[str]) -> Iterator[Row]:
    """`read_rows` for a stream from `veridic_core.files`."""
    head = stream.peek()
    suffix = plain_name(name).suffix.lower()
    encoding: str = json.detect_encoding(head)
    opening = head.decode(encoding, "replace").lstrip()
    if not opening and len(head) < HEAD_BYTES:
        return
    if suffix in JSON_SUFFIXES or (suffix not in CSV_SUFFIXES and opening.startswith(("{", "["))):
        text = io.TextIOWrapper(stream, encoding, "surrogateescape")
        whole = _ARRAY_OR_INDENTED.match(opening)
        yield from (_json_values if whole else _json_lines)(text, name, keys[0])
    else:
        sample, encoding = decode(head if len(head) < HEAD_BYTES else head[: head.rfind(b"\n")], name)
        text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
        yield from _csv_rows(text, name, *_find_header(sample, name, keys))


def _lines(text: io.TextIOWrapper, name: str) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        while line := text.readline(MAX_ROW_CHARACTERS + 1):
            number += 1
            if len(line) > MAX_ROW_CHARACTERS:
                raise TooLargeError(f"{name}, line {number}: over {MAX_ROW_CHARACTERS:,} characters long.")
            yield number, line.removeprefix("\ufeff")
    except UnicodeError:
        raise InvalidInputError(f"{name}, after line {number}: not valid {text.encoding}.") from None


def _json_row(value: object, name: str, line: int, key: str) -> Row:
    if isinstance(value, dict):
        return Row(name, line, {column_name(field): content for field, content in value.items()})
    if isinstance(value, str):
        return Row(name, line, {key: value})
    return Row(name, line, {}, f'expected an object such as {{"{key}": "..."}}')


def _parsed(source: str, name: str, line: int, key: str) -> Row:
    try:
        return _json_row(from_json(source.encode()), name, line, key)
    except UnicodeError:
        return Row(name, line, {}, "not valid UTF-8")
    except ValueError as error:
        return Row(name, line, {}, f"not valid JSON ({re.sub(r' at line .*', '', str(error))})")


def _json_lines(text: io.TextIOWrapper, name: str, key: str) -> Iterator[Row]:
    for number, line in _lines(text, name):
        if source := line.strip():
            yield _parsed(source, name, number, key)


def _json_values(text: io.TextIOWrapper, name: str, key: str) -> Iterator[Row]:
    """The items of an array, or indented objects one after another."""
    source = text.read(MAX_JSON_CHARACTERS + 1).rstrip()
    if len(source) > MAX_JSON_CHARACTERS:
        raise TooLargeError(f"{name} is over {MAX_JSON_CHARACTERS:,} characters. Save it as JSON Lines.")
    position, stop = len(source) - len(source.lstrip()), len(source)
    if source.startswith("[", position) and source.endswith("]"):
        position, stop = position + 1, stop - 1
    line, counted = 1, 0
    while (gap := _BETWEEN_VALUES.match(source, position)) and (start := gap.end()) < stop:
        line, counted = line + source.count("\n", counted, start), start
        try:
            _, position = json.JSONDecoder().raw_decode(source, start)
        except json.JSONDecodeError as error:  # With no line to start again from, the rest cannot be read.
            raise Row(name, error.lineno, {}).error(f"not valid JSON ({error.msg})") from None
        except (RecursionError, ValueError):
            raise Row(name, line, {}).error("nested too deeply, or holds too long a number") from None
        yield _parsed(source[start:position], name, line, key)


def _records(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line and cells; None for broken quoting, which then costs only that line."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    unread = iter(lines)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(unread, None)):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if any(cells := [cell.strip() for cell in cells]):
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            yield taken[0][0], None
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _find_header(sample: str, name: str, keys: Sequence[str]) -> tuple[int, str]:
    """The header's line and separator."""
    found: dict[int, tuple[int, str]] = {}
    starts: set[int] = set()
    for separator in _NO_SEPARATOR + _SEPARATORS:
        lines = enumerate(io.StringIO(sample, newline=""), 1)
        for line, cells in islice(_records(lines, separator), HEADER_WITHIN_ROWS):
            starts.add(line)
            headings = [column_name(cell[:100]) for cell in cells or ()]
            if not set(keys).isdisjoint(headings) and len(headings) > found.get(line, (0,))[0]:
                found[line] = len(headings), separator
    if not found:
        wanted = " or ".join(f'"{key}"' for key in keys)
        raise NoColumnError(f"{name} has no header row with a column named {wanted}.")
    line = min(found)
    below = dict(pairwise(sorted(starts))).get(line)
    if below in found and found[below][0] > found[line][0] == 1:  # The first was a title, such as "Claim".
        line = below
    return line, found[line][1]


def _csv_rows(text: io.TextIOWrapper, name: str, header_line: int, separator: str) -> Iterator[Row]:
    records = _records(islice(_lines(text, name), header_line - 1, None), separator)
    header = next(records)[1] or []
    columns = [column_name(cell) for cell in header]
    if twice := next((column for column, count in Counter(columns).items() if column and count > 1), None):
        raise Row(name, header_line, {}).error(f'two columns are named "{twice}"')
    for line, cells in records:
        if cells is None:
            yield Row(name, line, {}, 'a quote is out of place; inside a quoted cell, write " as ""')
        elif any(cells[len(columns) :]):
            counts = f"{len(cells)} cells under {len(columns)} columns"
            yield Row(name, line, {}, f"{counts}; put quotes around a cell that holds {separator!r}")
        elif any(not cell.isascii() and _UNDECODED.search(cell) for cell in cells):
            yield Row(name, line, {}, f"not valid {text.encoding}, unlike the start of the file")
        elif cells != header:  # Joined files repeat it.
            yield Row(
                name, line, {key: cell for key, cell in zip(columns, cells, strict=False) if key and cell}
            )
