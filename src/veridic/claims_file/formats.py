"""How a result is written, as JSON Lines or CSV, and how a written one is told from any other text."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from pydantic_core import from_json, to_json

from veridic.claims_file.rows import ClaimRow
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Label, Verdict

_COLUMNS = (
    "line",
    "id",
    "claim",
    "label",
    "confidence",
    "evidence",
    "pages",
    "conflict",
    "reason",
    "corpus",
    "error",
)
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class Format(Protocol):
    @property
    def header(self) -> bytes: ...

    def record(self, row: ClaimRow, verdict: Verdict | None, fingerprint: str) -> bytes:
        """A row's result, or its problem. It begins with `opening(row)` and ends with a line feed."""

    def opening(self, row: ClaimRow) -> bytes: ...

    def records(self, lines: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
        """Each written record, and whether it is whole."""

    def read(self, record: bytes) -> tuple[str, Label | None]:
        """A whole record's fingerprint and label. Raises `ValueError` if it is not one."""


class JsonLines:
    header = b""

    def record(self, row: ClaimRow, verdict: Verdict | None, fingerprint: str) -> bytes:
        outcome = dict(verdict) if verdict else {"claim": row.claim, "error": row.problem}
        fields = {"line": row.line, "id": row.id, **outcome, "fingerprint": fingerprint}
        written = to_json(fields, inf_nan_mode="strings")
        for separator in "\x85\u2028\u2029":  # Many readers of lines would split at these.
            written = written.replace(separator.encode(), b"\\u%04x" % ord(separator))
        return written + b"\n"

    def opening(self, row: ClaimRow) -> bytes:
        return b'{"line":%d,' % row.line

    def records(self, lines: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
        return ((line, line.endswith(b"\n")) for line in lines)

    def read(self, record: bytes) -> tuple[str, Label | None]:
        match from_json(record):
            case {"fingerprint": str(fingerprint), **fields}:
                return fingerprint, Label(str(fields["label"])) if "label" in fields else None
        raise ValueError("not a result")


class Csv:
    def __init__(self, separator: str) -> None:
        self._separator = separator
        # Without a byte order mark, Excel misreads every accent.
        self.header = "\ufeff".encode() + self._line((*_COLUMNS, "fingerprint"))

    def record(self, row: ClaimRow, verdict: Verdict | None, fingerprint: str) -> bytes:
        cells: dict[str, object] = {"line": row.line, "id": row.id, "claim": row.claim, "error": row.problem}
        if verdict:
            used = [sentence for sentence in verdict.evidence if sentence.used]
            cells |= {
                "label": verdict.label,
                "confidence": f"{verdict.confidence:.4f}",
                "evidence": " | ".join(sentence.text for sentence in used),
                "pages": " | ".join(sentence.page for sentence in used),
                "conflict": str(verdict.conflict).lower(),
                "reason": verdict.reason,
                "corpus": verdict.corpus.name,
            }
        return self._line((*(_as_text(cells.get(column)) for column in _COLUMNS), fingerprint))

    def opening(self, row: ClaimRow) -> bytes:
        return f"{row.line}{self._separator}".encode()

    def records(self, lines: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
        held, quotes = [], 0
        for line in lines:
            held.append(line)
            quotes += line.count(b'"')
            if quotes % 2 == 0 and line.endswith(b"\n"):
                yield b"".join(held), True
                held = []
        if held:
            yield b"".join(held), False

    def read(self, record: bytes) -> tuple[str, Label | None]:
        try:
            *cells, fingerprint = next(csv.reader([record.decode()], delimiter=self._separator))
        except csv.Error as error:
            raise ValueError(error) from None
        label = dict(zip(_COLUMNS, cells, strict=True))["label"]
        return fingerprint, Label(label) if label else None

    def _line(self, cells: Iterable[str]) -> bytes:
        line = io.StringIO()
        csv.writer(line, delimiter=self._separator).writerow(cells)
        return line.getvalue().encode()


def _as_text(value: object) -> str:
    """A spreadsheet runs a cell that looks like a formula, unless an apostrophe comes first."""
    cell = "" if value is None else str(value)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell


def format_for(out: Path) -> Format:
    match out.suffix.lower():
        case ".csv":
            return Csv(",")
        case ".tsv":
            return Csv("\t")
        case ".xlsx" | ".xls" | ".ods" | ".parquet" | ".gz" | ".bz2" | ".xz" | ".zip":
            raise InvalidInputError(f"Cannot write {out}: results are .jsonl, .csv or .tsv.")
    return JsonLines()
