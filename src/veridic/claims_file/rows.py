"""Reads claims from plain text (one a line), CSV or JSON Lines."""

import io
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import from_json

from veridic_core.errors import InvalidInputError
from veridic_core.files import decode, open_file, plain_name
from veridic_core.http.parsing import parse
from veridic_core.tables import CSV_SUFFIXES, JSON_SUFFIXES, Row, stream_rows
from veridic_core.verdicts import VerifyRequest

STANDARD_STREAM = Path("-")

_CLAIM_COLUMNS = ("claim", "claims", "claim_text", "statement", "text")
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|"[^\n]*"\s*[,\]]))')
_HEADER = re.compile(r'(?:.*\n){0,5}?(?:.*[,;\t|])?"?claims?"?(?:[,;\t|].*)?\r?$', re.I | re.M)
_LIST_MARKER = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")
_OTHER_SUFFIXES = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".parquet", ".zip")


@dataclass(frozen=True)
class ClaimRow:
    """A claim to verify, or the `problem` that keeps a row from being one."""

    line: int
    id: str | int | float | None
    claim: str
    request: VerifyRequest | None = None
    problem: str | None = None


@dataclass(frozen=True)
class ClaimsFile:
    """Rows that can be read again and again, so that none has to be held in memory."""

    path: Path
    name: str

    def __iter__(self) -> Iterator[ClaimRow]:
        with open_file(self.path) as stream:
            is_table = _is_table(stream.peek(), self.name)
            rows = stream_rows(stream, self.name, _CLAIM_COLUMNS) if is_table else _lines(stream, self.name)
            yield from map(_claim_row, rows)


@contextmanager
def open_claims(path: Path) -> Iterator[ClaimsFile]:
    """Standard input and pipes can be read only once, so they are copied aside."""
    if path != STANDARD_STREAM and not path.is_fifo():
        yield ClaimsFile(path, str(path))
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "claims")
        with (
            copy.open("wb") as target,
            sys.stdin.buffer if path == STANDARD_STREAM else path.open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, target)
        yield ClaimsFile(copy, "standard input" if path == STANDARD_STREAM else str(path))


def _is_table(head: bytes, name: str) -> bool:
    suffix = plain_name(name).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise InvalidInputError(f"{name} is not text, CSV or JSON Lines. Save its claims as one of those.")
    opening = head[:4096].decode(json.detect_encoding(head), "replace")
    return suffix in CSV_SUFFIXES + JSON_SUFFIXES or bool(_JSON.match(opening) or _HEADER.match(opening))


def _lines(stream: io.BufferedReader, name: str) -> Iterator[Row]:
    text, _ = decode(stream.read(), name)
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if claim := _LIST_MARKER.sub("", line.replace("\ufeff", "").strip()):
            yield Row(name, number, {"claim": claim})


def _claim_row(row: Row) -> ClaimRow:
    claim = next((row.fields[column] for column in _CLAIM_COLUMNS if column in row.fields), None)
    id = row.fields.get("id")
    id = id if id is None or isinstance(id, str | int | float) else json.dumps(id)
    shown = claim if isinstance(claim, str) else ""
    if row.problem or claim is None:
        return ClaimRow(row.line, id, shown, problem=row.problem or "has no claim")
    try:
        request = parse(VerifyRequest, {"claim": claim, "sources": read_sources(row.fields.get("sources"))})
    except InvalidInputError as error:
        return ClaimRow(row.line, id, shown, problem=str(error))
    return ClaimRow(row.line, id, shown, request)


def read_sources(value: object) -> object:
    """A list of sources or of texts; one text; or, in a CSV cell, such a list as JSON."""
    if isinstance(value, str) and re.match(r'\[\s*[{"\]]', value):
        try:
            value = from_json(value)
        except ValueError as error:
            raise InvalidInputError(f"sources is not valid JSON ({error})") from None
    if isinstance(value, str | dict):
        value = [value]
    if isinstance(value, list):
        return [{"text": source} if isinstance(source, str) else source for source in value]
    return value
