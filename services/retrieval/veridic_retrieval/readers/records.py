"""Records of id, title and text, whether from JSON, CSV or Parquet."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Page
from veridic_core.tables import Row
from veridic_core.text.sentences import page_from_text
from veridic_retrieval.corpus import Unparsed
from veridic_retrieval.readers.fever import FEVER, fever_page
from veridic_retrieval.readers.reading import Reading
from veridic_retrieval.readers.walk import CorpusFile
from veridic_retrieval.readers.wiki.extracts import extract_sentences
from veridic_retrieval.readers.wiki.titles import wikipedia_origin

TEXT_COLUMNS = ("text", "contents", "content", "body", "abstract")
ID_COLUMNS = ("id", "_id", "doc_id", "docid", "document_id", "page_id")
TITLE_COLUMNS = ("title", "headline", "name")
URL_COLUMNS = ("url", "link")
COLUMNS = (*TEXT_COLUMNS, *ID_COLUMNS, *TITLE_COLUMNS, *URL_COLUMNS, "aliases", "lines")
_FEVER_SENTENCE = re.compile(r"\t *\S")


def record_pages(
    rows: Iterable[Row], file: CorpusFile, reading: Reading, *, sparse: bool = False
) -> Iterator[Page | Unparsed]:
    """A row with no id gets `FILE#NUMBER`. In a `sparse` table, such as CSV, rows lack empty fields."""
    blank: list[Row] = []
    blanks = numbered = 0
    for row in rows:
        try:
            if row.problem:
                raise row.error()
            if isinstance(row.fields.get("lines"), str) and "title" not in row.fields and not sparse:
                yield from _fever_record(row, reading)
            elif (page := _page(row, spare_id := f"{file.id}#{numbered + 1}", reading, sparse)).sentences:
                numbered += page.id == spare_id
                if reading.is_new(page, f"{row.file}, {row.unit} {row.line}"):
                    yield page
            else:
                blank, blanks = blank or [row], blanks + 1
        except InvalidInputError as error:
            reading.refuse(error)
    reading.files[file.id] = numbered
    for row in blank:
        reading.skip(str(row.error("no text" + (f", nor in {blanks - 1:,} more" if blanks > 1 else ""))))


def record_text(row: Row, *, sparse: bool = False) -> tuple[str, str]:
    """A row's title and text."""
    if not sparse and row.fields.keys().isdisjoint(TEXT_COLUMNS):
        raise row.error('has no "text" field')
    return " ".join(_field(row, TITLE_COLUMNS).split()), _field(row, TEXT_COLUMNS)


def _fever_record(row: Row, reading: Reading) -> Iterator[Page | Unparsed]:
    """The dump has an empty record and pages with no text. Its ids are titles, so none comes twice."""
    reading.origin = reading.origin or FEVER
    page_id, lines = row.fields.get("id"), row.fields["lines"]
    if not isinstance(page_id, str) or (lines and not page_id):
        raise row.error('has no "id"')
    if _FEVER_SENTENCE.search(lines):
        if reading.defer:
            yield Unparsed(fever_page, (page_id, lines))
        elif (page := fever_page(page_id, lines)).sentences:
            yield page
    elif lines.strip() and "\t" not in lines and not lines.strip().isdecimal():
        raise row.error('its "lines" are not numbered as FEVER numbers them')


def _page(row: Row, spare_id: str, reading: Reading, sparse: bool) -> Page:
    title, text = record_text(row, sparse=sparse)
    url = _field(row, URL_COLUMNS).strip()
    page_id = _field(row, ID_COLUMNS)
    if not page_id.strip():
        page_id = spare_id
    origin = wikipedia_origin(url, row.file)
    if origin or "curid=" in url:
        reading.origin = reading.origin or origin
        return Page(id=page_id, title=title, url=url, sentences=extract_sentences(title, text))
    page = page_from_text(page_id, title, text, url or None)
    aliases = _aliases(row)
    return page.model_copy(update={"aliases": aliases}) if aliases else page


def _field(row: Row, names: tuple[str, ...]) -> str:
    for name in names:
        if (value := row.fields.get(name)) not in (None, ""):
            return _as_text(value, name, row)
    return ""


def _as_text(value: Any, name: str, row: Row) -> str:
    if isinstance(value, str):
        return value
    if name in TEXT_COLUMNS:
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            return "\n\n".join(value)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    raise row.error(f'its "{name}" is not a string')


def _aliases(row: Row) -> tuple[str, ...]:
    value = row.fields.get("aliases") or []
    names = value if isinstance(value, list) else _as_text(value, "aliases", row).split("|")
    return tuple(filter(None, (_as_text(name, "aliases", row).strip() for name in names)))
