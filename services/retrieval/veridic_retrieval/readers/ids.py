"""Which pages of an index came from which files. A document's id is its absolute path."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from veridic_core.errors import InvalidInputError
from veridic_retrieval.indexing import page_ids
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.readers.formats import record_ids
from veridic_retrieval.readers.reading import Reading
from veridic_retrieval.readers.walk import document_id


def ids_under(options: RetrievalOptions, path: Path) -> list[str]:
    """The documents and numbered rows that came from a file, or from anywhere in a folder or a zip."""
    root = document_id(path).rstrip(os.sep)
    inside = (root + os.sep, root + "/")
    return [id for id in page_ids(options, root) if root in (id, _owner(id)[0]) or id.startswith(inside)]


def outdated(ids: Iterable[str], reading: Reading) -> Iterator[str]:
    """Those that their file no longer holds: it was emptied, or has fewer rows."""
    for id in ids:
        file, number = (id, 1) if id in reading.files else _owner(id)
        if (count := reading.files.get(file)) is not None and number > count:
            yield id


def orphaned(ids: Iterable[str], reading: Reading) -> Iterator[str]:
    """Those whose file is gone."""
    for id in ids:
        if not any(file in reading.files or os.path.lexists(file) for file in (id, _owner(id)[0])):
            yield id


def ids_named(options: RetrievalOptions, target: str) -> list[str]:
    """The page with this id, or else the pages from this path."""
    if target.strip():
        if target in page_ids(options, target):
            return [target]
        path = Path(target)
        if ids := [*ids_under(options, path), *(record_ids(path) if os.path.lexists(path) else ())]:
            return ids
    raise InvalidInputError(f"The index has no page with the id or path {target!r}, so nothing was removed.")


def _owner(id: str) -> tuple[str, int]:
    file, mark, number = id.rpartition("#")
    return (file, int(number)) if mark and number.isdecimal() and len(number) < 15 else (id, 1)
