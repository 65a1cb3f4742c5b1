"""Word documents, read with tracked changes accepted."""

import io
import re
import zipfile

import mammoth

from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.files import Meter, naming_corruption
from veridic_retrieval.readers.documents.document import Document
from veridic_retrieval.readers.documents.html import convert_html

MAX_XML_BYTES = 50_000_000
"""A thousand pages take about 10 MB."""

_STYLES = "p[style-name='Title'] => h1.title:fresh\n" + "\n".join(
    f"p[style-name='List {kind}'] => ul > li:fresh" for kind in ("Bullet", "Number")
)


def read_docx(data: bytes, name: str) -> Document:
    _check(data, name)
    try:
        html = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    except Exception as error:  # mammoth has no errors of its own, and fails wherever the damage is.
        raise InvalidInputError(f"{name} is a corrupt Word document ({error}).") from None
    if '<h1 class="title">' in html:  # Word's headings stand below its title.
        html = re.sub(r"<h([1-5])>(.*?)</h\1>", _demoted, html)
    document = convert_html(html.replace(">↑</a>", "></a>"), name)
    if not document.text and b"word/media/" in data:
        raise InvalidInputError(f"{name} holds only pictures, as a scan does. Run OCR on it first.")
    return document


def _demoted(heading: re.Match[str]) -> str:
    level = int(heading[1]) + 1
    return f"<h{level}>{heading[2]}</h{level}>"


def _check(data: bytes, name: str) -> None:
    """Refuses what would exhaust memory, before any of it is parsed."""
    with naming_corruption(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        Meter(len(data), sum(info.file_size for info in members)).check(name)
        if any(info.flag_bits & 1 for info in members):
            raise InvalidInputError(f"{name} is encrypted. Save a copy without the password.")
        parts = [info for info in members if info.filename.endswith((".xml", ".rels"))]
        if sum(info.file_size for info in parts) > MAX_XML_BYTES:
            raise TooLargeError(f"{name} expands to over {MAX_XML_BYTES // 10**6} MB of XML, the limit.")
        for info in parts:
            with archive.open(info) as part:
                if b"<!DOCTYPE" in part.read(info.file_size):
                    raise InvalidInputError(f"{name} declares XML entities, which Word never does.")
