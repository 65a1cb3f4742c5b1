"""Recognises each file's format, and reads it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from veridic_core.pages import Page
from veridic_core.tables import stream_rows
from veridic_retrieval.corpus import CorpusStream
from veridic_retrieval.readers.fever import fever_page
from veridic_retrieval.readers.reading import Reading
from veridic_retrieval.readers.walk import walk


def read_corpus(paths: Sequence[Path], *, name: str | None = None) -> CorpusStream:
    """The pages of FEVER shards."""
    return CorpusStream(
        name=name or "FEVER Wikipedia", entries=_pages(paths), as_of="2017-06", licence="CC BY-SA 3.0"
    )


def _pages(paths: Sequence[Path]) -> Iterator[Page]:
    for file in walk(paths, Reading()):
        with file.open() as stream:
            for row in stream_rows(stream, file.name, ("text",)):
                if row.problem:
                    raise row.error()
                if (page := fever_page(row.fields["id"], row.fields["lines"])).sentences:
                    yield page
