"""Small files in each format, made by the libraries that people make them with."""

import io
import json
from xml.sax.saxutils import escape, quoteattr

from veridic_core.pages import Page
from veridic_retrieval.readers.formats import read_corpus


def pages_of(*paths, reading=None):
    return [entry for entry in read_corpus(paths, reading=reading).entries if isinstance(entry, Page)]


def texts(page):
    return [sentence.text for sentence in page.sentences]


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def pdf(*pages, password=None, running_head=None):
    """Each page is a list of lines: a string, a `(size, string)`, or None for a picture of a page."""
    from fpdf import FPDF
    from PIL import Image

    document = FPDF()
    if password:
        document.set_encryption(owner_password="owner", user_password=password)
    for number, lines in enumerate(pages, 1):
        document.add_page()
        if running_head:
            document.set_font("Helvetica", size=11)
            document.text(20, 12, running_head)
            document.text(100, 288, f"Page {number} of {len(pages)}")
        for row, line in enumerate(lines):
            if line is None:
                document.image(Image.new("L", (40, 56), 200), x=0, y=0, w=210)
                continue
            size, text = line if isinstance(line, tuple) else (11, line)
            document.set_font("Helvetica", size=size)
            document.text(20, 45 + 6 * row, text)
    return bytes(document.output())


def docx(fill):
    import docx

    document, buffer = docx.Document(), io.BytesIO()
    fill(document)
    document.save(buffer)
    return buffer.getvalue()


def wiki_page(title, *revisions, namespace=0, redirect=None):
    body = "".join(
        f"<revision><timestamp>{year}-01-01T00:00:00Z</timestamp><text>{escape(text)}</text></revision>"
        for year, text in enumerate(revisions, 2010)
    )
    target = f"<redirect title={quoteattr(redirect)}/>" if redirect else ""
    return f"<page><title>{escape(title)}</title><ns>{namespace}</ns>{target}{body}</page>\n"


def wiki_export(*pages, base="https://en.wikipedia.org/wiki/Main_Page"):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        f"<siteinfo><sitename>Harbour Wiki</sitename><base>{base}</base>"
        '<namespaces><namespace key="6">Datei</namespace></namespaces></siteinfo>\n'
        f"{''.join(pages)}</mediawiki>"
    )
