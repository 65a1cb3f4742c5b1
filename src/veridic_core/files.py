"""Opens users' files: plain or compressed, within limits, with every failure named."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from veridic_core.errors import InvalidInputError, TooLargeError

HEAD_BYTES = 1_000_000
MAX_EXPANSION = 250
"""Text compresses about 4 times, and a wiki's full history about 100 times."""
FREE_EXPANSION_BYTES = 64_000_000

_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[Any], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}


@dataclass
class Meter:
    """The bytes read from disk, and the bytes that came out of them through every layer of compression."""

    stored: int = 0
    expanded: int = 0

    @property
    def suspect(self) -> bool:
        """Whether it expands far more than text does, and `check` cannot judge it yet."""
        return 20 * self.stored < self.expanded <= FREE_EXPANSION_BYTES

    def check(self, name: str) -> None:
        if self.expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self.stored):
            raise TooLargeError(
                f"{name} expands to over {MAX_EXPANSION} times its size, which is the limit. "
                "If you trust it, unpack it first."
            )


class _Stored(io.FileIO):
    def __init__(self, path: Path, meter: Meter) -> None:
        super().__init__(path)
        self._meter = meter

    def readinto(self, buffer: Any, /) -> int:
        count = super().readinto(buffer) or 0
        self._meter.stored += count
        return count


class _Expanded(io.RawIOBase):
    def __init__(self, stream: IO[bytes], name: str, meter: Meter) -> None:
        self._stream, self._name, self._meter = stream, name, meter
        self._ahead = bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        if not self._ahead:
            self._read(len(buffer))
            # Unpacking is far quicker than parsing, so a likely bomb is unpacked now, and refused at once.
            while self._meter.suspect and self._read(HEAD_BYTES):
                pass
        data = self._ahead[: len(buffer)]
        del self._ahead[: len(data)]
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> int:
        with naming_corruption(self._name):
            data = self._stream.read(size)
        self._meter.expanded += len(data)
        self._meter.check(self._name)
        self._ahead += data
        return len(data)


def open_stored(path: Path, meter: Meter) -> io.BufferedReader:
    """A file's bytes as they are on disk."""
    try:
        return io.BufferedReader(_Stored(path, meter))
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None


def expand(stream: io.BufferedReader | zipfile.ZipExtFile, name: str, meter: Meter) -> io.BufferedReader:
    """A stream without its gzip, bzip2 or xz compression. Its `peek` shows the first `HEAD_BYTES`."""
    with naming_corruption(name):
        magic = stream.peek(10)
    decompress = next((open_ for magics, open_ in _DECOMPRESSORS.items() if magic.startswith(magics)), None)
    plain: Any = decompress(stream) if decompress else stream
    return io.BufferedReader(_Expanded(plain, name, meter), HEAD_BYTES)


@contextmanager
def naming_corruption(name: str) -> Iterator[None]:
    """Turns what the decompressors raise into an error that names the file."""
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InvalidInputError(f"{name} is corrupt or cut short: {error}") from None


@contextmanager
def open_file(path: Path) -> Iterator[io.BufferedReader]:
    """A file's bytes, decompressed if need be."""
    meter = Meter()
    with open_stored(path, meter) as stored:
        yield expand(stored, str(path), meter)


def plain_name(name: str) -> PurePath:
    """A file's name without the suffix of its compression: "a/b.csv.gz" gives "b.csv"."""
    path = PurePath(PurePath(name).name)
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2", ".xz") else path


def decode(data: bytes, name: str) -> tuple[str, str]:
    """Text, and its encoding: what a byte order mark says, or else UTF-8, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):  # UnicodeDammit takes no text for a failure.
        return "", "utf-8"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or "\0" in text:
        raise InvalidInputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    if decoded.original_encoding == "windows-1252":
        _refuse_damaged_utf8(data, name)
    return text, decoded.original_encoding or "utf-8"


def _refuse_damaged_utf8(data: bytes, name: str) -> None:
    """Read as Windows-1252, UTF-8 with one bad byte would have every one of its accents garbled."""
    text = data.decode(errors="replace")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd") > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InvalidInputError(f"{name}, line {line}: not valid UTF-8, unlike the rest of the file.")
