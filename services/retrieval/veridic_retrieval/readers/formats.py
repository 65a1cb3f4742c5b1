"""Recognises each file's format, and reads it."""

import io
import logging
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from veridic_core.errors import InvalidInputError
from veridic_core.files import decode, open_file
from veridic_core.pages import Page
from veridic_core.tables import NoColumnError, stream_rows
from veridic_core.verdicts import Source
from veridic_retrieval.corpus import CorpusStream, Entry, Redirect
from veridic_retrieval.readers.documents.document import Document, escaped
from veridic_retrieval.readers.reading import Origin, Reading
from veridic_retrieval.readers.recognition import Format, UnknownFormatError, recognise
from veridic_retrieval.readers.records import TEXT_COLUMNS, record_pages, record_text
from veridic_retrieval.readers.walk import CorpusFile, printable, read_whole, walk

logger = logging.getLogger(__name__)


def read_corpus(
    paths: Sequence[Path], *, name: str | None = None, reading: Reading | None = None
) -> CorpusStream:
    """The pages in files, folders and zips. Pass a `reading` to follow progress and see what was left out.

    The first page is read at once, since a dump says there what it is; the rest are read lazily.
    """
    reading = reading or Reading()
    entries = _entries([Path(path) for path in paths], reading)
    first = list(islice(entries, 1))
    origin = reading.origin or Origin(_listed(paths))
    return CorpusStream(
        name=name or origin.name, entries=chain(first, entries), as_of=origin.as_of, licence=origin.licence
    )


def read_source(path: Path) -> Source:
    """Any one document as a request's source. Text and Markdown are unchanged, so offsets into them hold."""
    name = printable(str(path))
    with open_file(path) as stream:
        format = recognise(stream.peek(), name, named=True)
        if format in (Format.PARQUET, Format.MEDIAWIKI):
            raise InvalidInputError(f"{name} is a corpus, not one document. Index it with `veridic index`.")
        data = read_whole(stream, name)
    document = _joined_records(data, name, format) or _document(data, name, format)
    if document.omission:
        logger.warning("%s", document.omission)
    return Source(id=name, title=document.titled(name), text=document.text)


def record_ids(path: Path) -> list[str]:
    """The ids of the pages in a path's files of many pages, which bring ids of their own."""
    collections = Format.JSON, Format.CSV, Format.PARQUET, Format.MEDIAWIKI
    entries = _entries([path], Reading(skip_bad=True), collections)
    return [entry.id for entry in entries if isinstance(entry, Page)]


def _listed(paths: Sequence[Path]) -> str:
    names = [printable(Path(path).resolve().name) for path in paths]
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if len(names) > 2 else "")


def _entries(
    paths: Sequence[Path], reading: Reading, wanted: Collection[Format] = tuple(Format)
) -> Iterator[Entry]:
    with reading.resources:
        for file in walk(paths, reading):
            reading.files[file.id] = None
            with reading.guard():
                try:
                    with file.open() as stream:
                        format = recognise(stream.peek(), file.name, named=file.named)
                        for entry in _file_entries(stream, format, file, reading) if format in wanted else ():
                            reading.pages += not isinstance(entry, Redirect)
                            yield entry
                except (UnknownFormatError, NoColumnError) as error:
                    if file.named:
                        raise
                    reading.skip(str(error))


def _file_entries(
    stream: io.BufferedReader, format: Format, file: CorpusFile, reading: Reading
) -> Iterator[Entry]:
    match format:
        case Format.JSON | Format.CSV:
            rows = stream_rows(stream, file.name, TEXT_COLUMNS)
            yield from record_pages(rows, file, reading, sparse=format is Format.CSV)
        case Format.PARQUET:
            from veridic_retrieval.readers.parquet import parquet_rows

            yield from record_pages(parquet_rows(stream, file, reading), file, reading)
        case Format.MEDIAWIKI:
            from veridic_retrieval.readers.wiki.dump import dump_entries

            yield from dump_entries(stream, file.name, reading)
        case _:
            document = _document(read_whole(stream, file.name), file.name, format)
            page = document.page(file.id, file.name, file.url)
            reading.files[file.id] = int(bool(page.sentences))
            if document.omission:
                reading.skip(document.omission)
            if not page.sentences:
                reading.skip(f"{file.name} has no text.")
            elif reading.is_new(page, file.name):
                yield page


def _document(data: bytes, name: str, format: Format) -> Document:
    match format:
        case Format.PDF:
            from veridic_retrieval.readers.documents.pdf import read_pdf

            return read_pdf(data, name)
        case Format.DOCX:
            from veridic_retrieval.readers.documents.docx import read_docx

            return read_docx(data, name)
        case Format.HTML:
            from veridic_retrieval.readers.documents.html import read_html

            return read_html(data, name)
        case _:
            return Document(decode(data, name)[0], verbatim=True)


def _joined_records(data: bytes, name: str, format: Format) -> Document | None:
    """A file of records as one document, each under its title. None for any other file."""
    if format not in (Format.JSON, Format.CSV):
        return None
    sections = []
    try:
        for row in stream_rows(io.BufferedReader(io.BytesIO(data), len(data) + 1), name, TEXT_COLUMNS):
            if row.problem:
                raise row.error()
            title, text = record_text(row, sparse=format is Format.CSV)
            sections.append(f"## {escaped(title)}\n\n{text}")
    except NoColumnError:
        return None
    return Document("\n\n".join(sections))
