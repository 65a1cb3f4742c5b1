"""Reads Markdown, and so plain text too, as blocks. Only markup is left out."""

import html
import re
from typing import Any

import pyromark

from veridic_core.text.blocks import Block, Kind

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS)
_LONGEST_COLUMN_NAME = 100

_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_BULLETS = "•◦▪‣●○■·"
_LONE_RETURN = re.compile(r"\r(?!\n)")
_FALSE_DEFINITION = re.compile(r"\]:(?![ \t]*(?:[<#/.]|\w+:\S|[\w-]+[./]\w))")
_FRONT_MATTER = re.compile(r"\A---(\r?\n[a-z][\w-]*:.*\n(?:.*\n){0,100}?)---(?=\r?\n)")
_LIST_NUMBER = re.compile(r" *(\d+[.)])([ \t]*\S)?")
_CODE_SIGNS = re.compile(r"[{}]|\w\(|\w_\w| [-+*:]?= |\s--?[a-z]|^(?:[$>#] |[a-z]+ )(?!.*[.,]$)", re.M)
_RULED_SENTENCE = re.compile(r"[^#].*[.!:][*_\"”)]*\s*[\r\n]")
"""Prose above `---`, which Markdown reads as a heading and its writer meant as a rule."""
_HTML_TOKEN = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*)(?:\s[^<>]*|/)?>|<!--|-->|&#?\w{1,8};")
_INLINE_TAGS = re.compile("a|abbr|b|cite|code|em|font|i|img|ins|kbd|mark|small|span|strong|sub|sup|time|u")
_BLOCK_TAGS = re.compile(
    "h[1-6r]|t[dhr]|[dou]l|d[dt]|li|p|br|div|pre|script|style|table|thead|tbody|tfoot|caption|blockquote|body"
    "|head|html|title|meta|link|main|nav|header|footer|section|article|aside|details|summary|center|figure"
)


def read_blocks(text: str) -> list[Block]:
    reader = _Reader(text)
    for event, place in _PARSER.events_with_range(_as_ascii(text)):
        reader.read(event, place["start"], place["end"])
    reader.begin()
    return reader.blocks


def _as_ascii(text: str) -> str:
    """The same structure in a byte a character, so that the parser's offsets count code points."""
    masked = _LONE_RETURN.sub("\n", _NOT_ASCII.sub(_stand_in, text))
    masked = _FRONT_MATTER.sub(r"~~~\1~~~", masked)
    return _FALSE_DEFINITION.sub("];", masked)  # "[Status]: approved" would vanish as a link's definition.


def _stand_in(match: re.Match[str]) -> str:
    character = match[0]
    if character.isalnum():
        return "x"
    if character.isspace() or character in "\ufeff\0":
        return " "
    return "+" if character in _BULLETS else "?"


class _Reader:
    """Folds the parser's events into blocks."""

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self._text = text
        self._block = Block()
        self._lists = 0
        self._columns: list[str] = []
        self._cell = 0
        self._cell_end = 0

    def begin(self, kind: Kind = Kind.PARAGRAPH, level: int = 0) -> None:
        if self._block.text.strip():
            self.blocks.append(self._block)
        self._block = Block(kind, level or self._lists)

    def read(self, event: Any, start: int, end: int) -> None:
        match event:
            case {"Text": str(part)}:
                self._block.add(self._text[start:end] if len(part) == end - start else part, start, end)
            case {"Start": tag}:
                self._start(tag, start, end)
            case {"End": tag}:
                self._end(tag, start, end)
            case "SoftBreak" | "HardBreak":
                self._block.add("\n", start, end)
            case {"Code": _}:
                ticks = end - start - len(self._text[start:end].lstrip("`"))
                self._block.open_markup(start)
                self._copy(start + ticks, end - ticks)
                self._block.close_markup(end)
            case {"Html": _} | {"InlineHtml": _}:
                self._html(start, end)

    def _copy(self, start: int, end: int) -> None:
        self._block.add(self._text[start:end], start, end)

    def _start(self, tag: Any, start: int, end: int) -> None:
        match tag:
            case "Paragraph" | "HtmlBlock":
                self.begin()
            case "Emphasis" if self._is_product(start):
                self._copy(start, start + 1)
            case "Emphasis" | "Strong" | {"Link": _} | {"Image": _}:
                self._block.open_markup(start)
            case "Item":
                self.begin()
                # Neither a year nor a number that stands alone ("42.") is a list marker.
                number = _LIST_NUMBER.match(self._text, start, end)
                if number and (len(number[1]) > 4 or not number[2]):
                    self._copy(number.start(1), min(number.end(1) + 1, end))
            case {"List": _}:
                self._lists += 1
            case {"Heading": _} if _RULED_SENTENCE.match(self._text, start, end):
                self.begin()
            case {"Heading": {"level": level}}:
                self.begin(Kind.HEADING, int(level[1]))
            case {"CodeBlock": style}:
                is_prose = style == "Indented" and not _CODE_SIGNS.search(self._text[start:end][:500])
                self.begin(Kind.PARAGRAPH if is_prose else Kind.CODE)
                if style != "Indented":
                    self._block.open_markup(start)
            case "TableHead":
                self._columns = []
                self.begin(Kind.COLUMNS)
            case "TableRow":
                self.begin(Kind.ROW)
            case "TableCell":
                self._start_cell(start, end)

    def _end(self, tag: Any, start: int, end: int) -> None:
        match tag:
            case "Emphasis" if self._is_product(start):
                self._copy(end - 1, end)
            case "Emphasis" | "Strong" | "Link" | "Image":
                self._block.close_markup(end)
            case "TableCell":
                self._cell, self._cell_end = self._cell + 1, end
            case "TableHead" | "TableRow":
                if surplus := self._text[self._cell_end : end].rstrip("| \t\r\n"):
                    self._block.add(f" {surplus}", self._cell_end, self._cell_end + len(surplus))
                self._cell = 0
                self.begin()
            case {"List": _}:
                self._lists -= 1
                self.begin()
            case "CodeBlock" if self._block.kind is Kind.CODE:
                self._block.close_markup(end)
                self.begin()
            case _:
                self.begin()

    def _is_product(self, start: int) -> bool:
        """Whether an asterisk is the one in "2*3*4", where dropping it would make another number."""
        return self._text[start - 1 : start].isalnum()

    def _start_cell(self, start: int, end: int) -> None:
        cell = self._text[start:end]
        if self._block.kind is Kind.COLUMNS:
            self._columns.append(cell.strip(" *_`")[:_LONGEST_COLUMN_NAME])
        if cell.strip():
            start += len(cell) - len(cell.lstrip())
            name = self._columns[self._cell] if self._block.kind is Kind.ROW else ""
            separator = "" if self._block.is_empty else "; "
            self._block.add(f"{separator}{name}: " if name else separator, start, start)

    def _html(self, start: int, end: int) -> None:
        for token in _HTML_TOKEN.finditer(self._text, start, end):
            self._copy(start, token.start())
            start = token.end()
            name, closes = (token[1] or "").lower(), token[0].startswith("</")
            if token[0].startswith("&"):
                self._block.add(html.unescape(token[0]), *token.span())
            elif name == "sup" and not closes:  # 10<sup>3</sup> is not 103.
                self._block.add("^", *token.span())
            elif not name or _BLOCK_TAGS.fullmatch(name):
                self._html_boundary(name or token[0], closes, *token.span())
            elif not _INLINE_TAGS.fullmatch(name):  # Such as List<String>.
                self._copy(*token.span())
        self._copy(start, end)

    def _html_boundary(self, name: str, closes: bool, start: int, end: int) -> None:
        if name in ("td", "th", "br") or self._block.kind in (Kind.ROW, Kind.COLUMNS):
            self._block.add("\n" if name == "br" else " ", start, end)
        elif closes:
            self.begin()
        elif name in ("pre", "script", "style", "<!--"):
            self.begin(Kind.CODE)
        elif name[1:].isdigit():
            self.begin(Kind.HEADING, int(name[1]))
        else:
            self.begin()
