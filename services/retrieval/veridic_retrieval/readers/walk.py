"""Finds the files behind a list of paths: in folders, in zips, and compressed."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import cast

from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.files import Meter, expand, naming_corruption, open_stored
from veridic_retrieval.readers.reading import Reading

MAX_DOCUMENT_BYTES = 250_000_000
"""For the formats that are read whole: text, Markdown, HTML, PDF and DOCX."""

_LITTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|~\$.*|Thumbs\.db|desktop\.ini")
_FEVER_SHARD = re.compile(r"wiki-\d{3}\.jsonl")
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True, kw_only=True)
class CorpusFile:
    """A file on disk or in a zip, not yet opened."""

    name: str
    """For messages: the path as the user gave it."""
    id: str
    url: str
    named: bool
    """Whether the user named it, so that being unable to read it is an error."""
    open: Callable[[], AbstractContextManager[io.BufferedReader]]


def document_id(path: Path) -> str:
    """A file's absolute path: the same from any working folder, and different for each file."""
    return printable(str(path.resolve()))


def read_whole(stream: io.BufferedReader, name: str) -> bytes:
    whole = io.BytesIO()
    while part := stream.read1():
        whole.write(part)
        if whole.tell() > MAX_DOCUMENT_BYTES:
            raise TooLargeError(f"{name} is over {MAX_DOCUMENT_BYTES // 10**6} MB, the limit for a document.")
    return whole.getvalue()


def walk(paths: Sequence[Path], reading: Reading) -> Iterator[CorpusFile]:
    """Each file once, in a fixed order. A zip's member can be opened only until the next is asked for."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InvalidInputError(f"{path} does not exist.")
        for file in _in_folder(path, reading) if path.is_dir() else [path]:
            found.setdefault(document_id(file), file)
    named = set(paths)
    wanted = _without_licence([str(path) for path in found.values()]) | set(map(str, paths))
    reading.total_bytes = sum(path.stat().st_size for path in found.values())
    for path in found.values():
        reading.start_file(path.stat().st_size)
        if str(path) in wanted:
            with reading.guard():
                yield from _on_disk(path, path in named, reading)
    reading.start_file(0)


def printable(name: str) -> str:
    """A path as text, even if its bytes are not valid in the system's encoding."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _without_licence(names: list[str]) -> set[str]:
    """The official FEVER dump has a licence page beside its shards, which is no part of the corpus."""
    fever = any(_FEVER_SHARD.fullmatch(Path(name).name) for name in names)
    return {name for name in names if not (fever and Path(name).name == "license.html")}


def _in_folder(folder: Path, reading: Reading, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if folder.resolve() in above:
        return
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        with reading.guard():
            raise InvalidInputError(f"Cannot read {folder}: {error.strerror}.") from None
        return
    for child in children:
        if _LITTER.fullmatch(child.name):
            continue
        if child.name.startswith("."):
            reading.skip(f"{child} is hidden.")
        elif child.is_dir():
            yield from _in_folder(child, reading, (*above, folder.resolve()))
        elif child.is_file():
            yield child
        else:
            reading.skip(f"{child} is a broken link or a device.")


def _on_disk(path: Path, named: bool, reading: Reading) -> Iterator[CorpusFile]:
    name, url, meter = printable(str(path)), path.resolve().as_uri(), reading.meter
    with open_stored(path, meter) as stored:
        if stored.peek(2).startswith((b"PK\3\4", b"PK\5\6")) and path.suffix.lower() != ".docx":
            with naming_corruption(name):
                archive = zipfile.ZipFile(stored)
            if _OFFICE_PARTS.isdisjoint(archive.namelist()):
                yield from _in_zip(archive, name, document_id(path), url, reading)
                return
            stored.seek(0)
        opened = partial(_closing, lambda: stored, name, meter)
        yield CorpusFile(name=name, id=document_id(path), url=url, named=named, open=opened)


def _in_zip(archive: zipfile.ZipFile, name: str, id: str, url: str, reading: Reading) -> Iterator[CorpusFile]:
    members = sorted(
        (info for info in archive.infolist() if not info.is_dir()), key=lambda info: info.filename
    )
    Meter(reading.file_bytes, sum(info.file_size for info in members)).check(name)
    wanted = _without_licence([info.filename for info in members])
    for info in members:
        parts, member = PurePosixPath(info.filename).parts, f"{name}/{info.filename}"
        if info.filename not in wanted or any(_LITTER.fullmatch(part) for part in parts):
            continue
        if any(part.startswith(".") and part != ".." for part in parts):
            reading.skip(f"{member} is hidden.")
            continue
        opened = partial(_closing, partial(_open_member, archive, info, member), member, reading.meter)
        yield CorpusFile(name=member, id=f"{id}/{info.filename}", url=url, named=False, open=opened)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> zipfile.ZipExtFile:
    if info.flag_bits & 1:
        raise InvalidInputError(f"{name} is encrypted. Unpack it with its password first.")
    try:
        with naming_corruption(name):
            return cast(zipfile.ZipExtFile, archive.open(info))
    except NotImplementedError:
        raise InvalidInputError(f"{name} is compressed by an unusual method. Unpack it first.") from None


@contextmanager
def _closing(
    open_: Callable[[], io.BufferedReader | zipfile.ZipExtFile], name: str, meter: Meter
) -> Iterator[io.BufferedReader]:
    with open_() as stream:
        yield expand(stream, name, meter)
