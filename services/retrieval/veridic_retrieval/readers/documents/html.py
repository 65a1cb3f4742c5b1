"""HTML: what a reader sees of a page's content, with its headings, lists and tables."""

import re

from bs4.dammit import UnicodeDammit
from lxml import etree

from veridic_core.errors import InvalidInputError
from veridic_retrieval.readers.documents.document import Document, escaped
from veridic_retrieval.readers.documents.grid import Cell, markdown_table
from veridic_retrieval.readers.superscripts import superscript

_UNSEEN = {"script", "style", "noscript", "template", "svg", "iframe", "object", "title", "rt", "annotation"}
_FURNITURE = {"nav", "button", "select", "textarea", "dialog"}
_RETRACTED = {"del", "s", "strike"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *(
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "header",
        "hr",
        "legend",
        "li",
        "main",
        "ol",
        "p",
    ),
    *("pre", "section", "summary", "table", "td", "th", "tr", "ul", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_DEEPEST_LIST = 4


def read_html(data: bytes, name: str) -> Document:
    text = UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    return convert_html(text, name)


def convert_html(html: str, name: str) -> Document:
    # Browsers read on after a stray end tag, and libxml2 may not.
    html = re.sub(r"(?i)</(?:html|body)\s*>", "", html)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise InvalidInputError(f"{name} cannot be read to its end: {fatal[0].message.strip()}.")
    if root is None:
        return Document("")
    mains = [main for main in root.iter("main") if _is_seen(main) and main.find(".//main") is None]
    blocks = [block for part in mains or [root] for block in _Walk(part).blocks]
    return Document("\n\n".join(blocks), title=root.findtext("head/title") or "")


def _is_seen(element: etree._Element) -> bool:
    tag = element.tag
    if tag in _UNSEEN or tag in _FURNITURE or tag in _RETRACTED:
        return False
    if tag == "footer" and next(element.iterancestors("article", "section", "blockquote"), None) is None:
        return False
    if tag == "sup" and element.find(".//a") is not None:  # A footnote's mark.
        return False
    hidden = element.get("hidden") is not None or _HIDING_STYLE.search(element.get("style", ""))
    return not hidden and element.get("role") not in _FURNITURE_ROLES


def _holds_data(table: etree._Element) -> bool:
    """Tells a table of data from one that lays out a page."""
    if (
        table.get("role") == "presentation"
        or next(table.iterdescendants("table", "h1", "h2"), None) is not None
    ):
        return False
    rows = list(table.iter("tr"))
    return len(rows) > 1 and any(len(row) > 1 for row in rows)


class _Walk:
    """The blocks of Markdown within an element. It keeps no stack, since pages can nest very deeply."""

    def __init__(self, root: etree._Element) -> None:
        self.blocks: list[str] = []
        self._lines: list[list[str]] = [[]]
        self._marker = ""
        self._lists = self._preformatted = 0
        walker = etree.iterwalk(root, events=("start", "end"))
        skipped = None
        for event, element in walker:
            if event == "start" and not self._enter(element):
                skipped = element
                walker.skip_subtree()
            elif event == "end":
                if element is not skipped:
                    self._leave(element.tag)
                if element is not root:
                    self._write(element.tail)
        self._flush()

    def _enter(self, element: etree._Element) -> bool:
        """Whether to go on into the element."""
        tag = element.tag
        if not _is_seen(element):
            return False
        if tag in _BLOCKS:
            self._flush()
        if tag == "table" and _holds_data(element):
            self.blocks += [_inline(caption) for caption in element.iter("caption")]
            self.blocks += markdown_table([_cells(row) for row in element.iter("tr") if _is_seen(row)])
            return False
        if tag == "sup":
            before = "".join(self._lines[-1][-2:])
            self._write(superscript(before, "".join(map(str, element.itertext()))))
            return False
        if tag == "br":
            self._lines.append([])
        elif tag == "li":
            self._marker = "  " * min(max(self._lists - 1, 0), _DEEPEST_LIST) + "- "
        elif tag in _BLOCKS and tag[1:].isdigit():
            self._marker = "#" * int(tag[1]) + " "
        self._lists += tag in ("ul", "ol")
        self._preformatted += tag == "pre"
        self._write(element.text)
        return True

    def _leave(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._flush()
            self._marker = ""
        self._lists -= tag in ("ul", "ol")
        self._preformatted -= tag == "pre"

    def _write(self, text: str | None) -> None:
        if text:
            first, *others = text.split("\n") if self._preformatted else (text,)
            self._lines[-1].append(first)
            self._lines += [[line] for line in others]

    def _flush(self) -> None:
        if text := "\n".join(escaped("".join(line)) for line in self._lines).strip():
            self.blocks.append(self._marker + (" ".join(text.split()) if self._marker else text))
            self._marker = ""
        self._lines = [[]]


def _inline(element: etree._Element) -> str:
    return " ".join(" ".join(block.lstrip("#- ") for block in _Walk(element).blocks).split())


def _cells(row: etree._Element) -> list[Cell]:
    def span(cell: etree._Element, attribute: str) -> int:
        value = cell.get(attribute, "")
        return max(int(value), 1) if value.isdecimal() and len(value) < 5 else 1

    return [
        Cell(_inline(cell), cell.tag == "th", rows=span(cell, "rowspan"), columns=span(cell, "colspan"))
        for cell in row.iter("td", "th")
    ]
