"""Tells a file's format from its first bytes and, where they do not say, from its name."""

import json
import re
from enum import Enum, auto

from veridic_core.errors import InvalidInputError
from veridic_core.files import plain_name
from veridic_core.tables import CSV_SUFFIXES, JSON_SUFFIXES


class Format(Enum):
    TEXT = auto()
    """Plain text or Markdown."""
    HTML = auto()
    PDF = auto()
    DOCX = auto()
    JSON = auto()
    CSV = auto()
    PARQUET = auto()
    MEDIAWIKI = auto()


class UnknownFormatError(InvalidInputError):
    """A file that is no corpus at all. In a folder or a zip it is skipped and reported."""


_BY_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".mdx", ".rst"), Format.TEXT),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    **dict.fromkeys(JSON_SUFFIXES, Format.JSON),
    **dict.fromkeys(CSV_SUFFIXES, Format.CSV),
    ".pdf": Format.PDF,
    ".docx": Format.DOCX,
    ".parquet": Format.PARQUET,
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also the container of a newer document that has a password.
_RECORD = re.compile(r'(?i)"(?:text|contents?|body|abstract)"\s*:\s*["\[]')
_HTML = re.compile(r"(?i)<(?:!doctype html|html|head|body)[\s>]")
_HEADER = re.compile(r'(?i)(?:"?[\w ]{1,30}"? ?[,;\t|] ?){1,9}"?text"?(?:[,;\t|]"?\w{1,30}"?)*\r?\n')


def recognise(head: bytes, name: str, *, named: bool) -> Format:
    """A file that the user `named` is tried as text when nothing else fits."""
    suffix = plain_name(name).suffix.lower()
    expected = _BY_SUFFIX.get(suffix)
    if head.lstrip().startswith(b"%PDF-"):
        return Format.PDF
    if head.startswith(b"PAR1") and b"\0" in head:
        return Format.PARQUET
    if head.startswith(_OLD_OFFICE) and expected is Format.DOCX:
        raise InvalidInputError(f"{name} is encrypted, or in Word's old format. Save a plain .docx copy.")
    if head.startswith(b"PK\3\4") and b"word/" in head and not suffix.startswith((".zip", ".ppt", ".xls")):
        return Format.DOCX
    if expected in (Format.PDF, Format.DOCX, Format.PARQUET):
        return expected
    if head.startswith((b"PK\3\4", _OLD_OFFICE, b"{\\rtf")) or head[257:263] in (b"ustar\0", b"ustar "):
        raise _unknown(name)
    opening = head.decode(json.detect_encoding(head), "replace").lstrip()
    if opening.startswith("<") and expected is not Format.HTML:
        if re.search(r"<mediawiki[\s>]", opening[:100_000]) and suffix not in (".md", ".markdown"):
            return Format.MEDIAWIKI
        if not expected and _HTML.search(opening[:2_000]):
            return Format.HTML
        if suffix == ".xml" or (not expected and opening.startswith(("<?xml", "<!DOCTYPE", "<doc id="))):
            raise _unknown(name)
    if suffix == ".json" and not named and not _RECORD.search(opening):  # Settings, most likely.
        raise UnknownFormatError(f'{name} has no records with a "text" field.')
    if expected is None or suffix == ".txt":
        if re.match(r'(?:\[\s*)?\{\s*"', opening) and _RECORD.search(opening):
            return Format.JSON
        if _HEADER.match(opening[:1_000]) and re.search(r"(?i)\b(?:id|title)\b", opening.partition("\n")[0]):
            return Format.CSV
    if expected or (named and "\0" not in opening):
        return expected or Format.TEXT
    raise _unknown(name)


def _unknown(name: str) -> UnknownFormatError:
    return UnknownFormatError(
        f"{name} is not text, Markdown, HTML, PDF, DOCX, JSON Lines, CSV, Parquet or MediaWiki XML."
    )
