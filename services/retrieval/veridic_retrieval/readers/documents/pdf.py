"""PDF: each page's lines of text, with where they stand."""

import threading
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from veridic_core.errors import InvalidInputError
from veridic_retrieval.readers.documents.document import Document
from veridic_retrieval.readers.documents.layout import Line, reflow

_PDFIUM = threading.Lock()  # The library is not safe across threads, even on different documents.
_STAMP_CHARACTERS = 40
"""A scanner may stamp its name or a number on a page that has no other text."""


def read_pdf(data: bytes, name: str) -> Document:
    pages: list[list[Line]] = []
    scanned: list[int] = []
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            for number in range(len(pdf)):
                with closing(pdf[number]) as page:
                    pages.append(_lines(page))
                    if _is_scan(page, pages[-1]):
                        scanned.append(number + 1)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InvalidInputError(f"{name} is encrypted. Save a copy without the password.") from None
        raise InvalidInputError(f"{name} is a corrupt PDF, or was cut short.") from None
    if not any(lines for number, lines in enumerate(pages, 1) if number not in scanned):
        raise InvalidInputError(f"{name} has no text: it is scanned or blank. Run OCR on it first.")
    text, starts = reflow(pages)
    listed = ", ".join(map(str, scanned))
    omission = f"{name} has scanned pages, with no text to read: {listed}." if scanned else None
    return Document(text, page_starts=starts, omission=omission)


def _lines(page: pdfium.PdfPage) -> list[Line]:
    lines = []
    _, floor, _, ceiling = page.get_bbox()
    with closing(page.get_textpage()) as characters:
        position = 0
        for text in characters.get_text_range(errors="replace").split("\r\n"):
            length = len(text.encode("utf-16-le")) // 2
            if text.strip():
                places = (
                    position + len(text) - len(text.lstrip()),
                    position + length // 2,
                    position + length - 1,
                )
                first, middle, last = (_box(characters, place) for place in places)
                size = sorted(top - bottom for bottom, top in (first, middle, last))[1]
                margin = min(first[0] - floor, ceiling - first[1]) / max(ceiling - floor, 1)
                lines.append(Line(text.strip(), top=first[1], bottom=last[0], size=size, margin=margin))
            position += length + 2
    return lines


def _box(characters: pdfium.PdfTextPage, position: int) -> tuple[float, float]:
    """The bottom and top of the nearest character that takes room, at or before a place in the text."""
    index = max(raw.FPDFText_GetCharIndexFromTextIndex(characters, position), 0)
    for earlier in range(index, max(index - 3, -1), -1):
        _, bottom, _, top = characters.get_charbox(earlier, loose=True)
        if top - bottom > 1:
            break
    return bottom, top


def _is_scan(page: pdfium.PdfPage, lines: list[Line]) -> bool:
    if sum(len(line.text) for line in lines) > _STAMP_CHARACTERS:
        return False
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        if not lines or (right - left) * (top - bottom) > page.get_width() * page.get_height() / 2:
            return True
    return False
