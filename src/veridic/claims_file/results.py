"""The results file. It is its own journal: each record names the row and the set-up that it came from."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pydantic_core import to_json

from veridic.claims_file.formats import format_for
from veridic.claims_file.rows import STANDARD_STREAM, ClaimRow
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_core.verdicts import Label, Verdict

FORMAT_VERSION = 1


class Results:
    def __init__(self, path: Path, stream: BinaryIO, setup: bytes, *, resumable: bool) -> None:
        self._resumable = resumable
        self._path = path
        self._stream = stream
        self._format = format_for(path)
        self._setup = hashlib.sha256(setup).digest()

    def resume(self, rows: Iterator[ClaimRow]) -> Iterator[tuple[ClaimRow, Label | None]]:
        """Takes from `rows` those that have a result, and drops a record that a kill left half written.

        That row is taken too, so start again from the count of those yielded.
        """
        header, kept = self._format.header, 0
        if self._resumable:
            self._stream.seek(0)
            start = self._stream.read(len(header))
            if not header.startswith(start):
                raise self._not_ours()
            kept = len(header) if start == header else 0
            for record, is_whole in self._format.records(self._stream):
                row = next(rows, None)
                if is_whole:
                    yield self._matched(record, row)
                    kept += len(record)
                elif row is None or not _agree(record, self._format.opening(row)):
                    raise self._not_ours()
            self._stream.truncate(kept)
        if not kept:
            self._write(header)

    def add(self, row: ClaimRow, verdict: Verdict | None) -> None:
        self._write(self._format.record(row, verdict, self._fingerprint(row)))

    def _write(self, data: bytes) -> None:
        self._stream.write(data)
        self._stream.flush()

    def _fingerprint(self, row: ClaimRow) -> str:
        digest = hashlib.sha256(self._setup + to_json([row.line, row.id, row.claim, row.request]))
        return f"v{FORMAT_VERSION}-{digest.hexdigest()[:16]}"

    def _matched(self, record: bytes, row: ClaimRow | None) -> tuple[ClaimRow, Label | None]:
        try:
            fingerprint, label = self._format.read(record)
        except ValueError:
            raise self._not_ours() from None
        if not fingerprint.startswith(f"v{FORMAT_VERSION}-"):
            raise self._refusal("was written by another version of Veridic")
        if row is None:
            raise self._refusal("holds more results than there are claims")
        if fingerprint != self._fingerprint(row):
            raise self._refusal(
                f"does not match the claims from their line {row.line} on: its results are for other claims, "
                "sources or preset, for another index, or for one that has changed since"
            )
        return row, label

    def _not_ours(self) -> InvalidInputError:
        return self._refusal("exists, and holds something other than Veridic's results")

    def _refusal(self, cause: str) -> InvalidInputError:
        return InvalidInputError(
            f"{self._path} {cause}. It was left as it is: remove it, or name another file."
        )


def _agree(one: bytes, other: bytes) -> bool:
    return one.startswith(other) or other.startswith(one)


@contextmanager
def open_results(path: Path, setup: bytes) -> Iterator[Results]:
    if path == STANDARD_STREAM:
        yield Results(path, sys.stdout.buffer, setup, resumable=False)
        return
    format_for(path)  # Refuses a format before the file is made.
    resumable = path.is_file() or not path.exists()
    try:
        stream = path.open("a+b") if resumable else path.open("ab")
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}.") from None
    with stream:
        if resumable:
            _lock(stream, path)
        yield Results(path, stream, setup, resumable=resumable)


def _lock(stream: BinaryIO, path: Path) -> None:
    """Two runs on one file would double its rows. The system frees the lock, however a run ends."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UnavailableError(f"Another run is writing {path}.") from None
