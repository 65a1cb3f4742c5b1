"""The FEVER dump (Thorne et al., 2018): Wikipedia's lead sections, split into Penn Treebank tokens."""

import re

from veridic_core.pages import Link, Page, Sentence
from veridic_retrieval.readers.reading import Origin
from veridic_retrieval.readers.wiki.titles import article_link, article_url

FEVER = Origin("FEVER Wikipedia", as_of="2017-06", licence="CC BY-SA 3.0")

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "-COLON-": ":",
}
_ESCAPE = re.compile("-(?:[LR][RSC]B|COLON)-")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"

# Each pattern opens with a literal, which lets `re` skip to it: this runs on 25 million sentences.
_CLOSING = re.compile(r" (?=(?:[,.;:%)\]}]|[!?]+|'(?:s|S|re|ve|ll|d|m)|n't|N'T) )")
_BROKEN_NUMBER = re.compile(r"(-\d+) (?=[.,]\d)")
_PRICE = re.compile(r"([$£€¥#]) (?=\d)")
_RANGE = re.compile(rf" -- (?<=\d -- )(?=\d)(?!\d+ {_MONTH})")
_QUOTES = frozenset({"``", "''", "`", "'", '"'})
# Marks on the side of a quote that takes no space. They are noncharacters, so no text has them.
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
# The dump dropped templates, mostly pronunciations, and kept the punctuation around them.
_HOLLOW_START = re.compile(r"\( (?:[,;:] )+")
_HOLLOW_END = re.compile(r"(?: [,;])+ \)")


def detokenise(text: str) -> str:
    """FEVER's tokens as people write them. Each line of `text` is a sentence, and stays one line."""
    text = " " + _unescape(text).replace("\n", " \n ") + " "
    while "  " in text:
        text = text.replace("  ", " ")
    if "( " in text:
        text = _HOLLOW_START.sub("( ", text)
        if ", )" in text or "; )" in text:
            text = _HOLLOW_END.sub(" )", text)
        text = text.replace(" ( )", "")
    if " -- " in text:
        text = _RANGE.sub("–", text).replace(" -- ", " – ")
    if "`" in text or "' " in text or '"' in text:
        text = "\n".join(map(_close_up_quotes, text.split("\n")))
    text = _PRICE.sub(r"\1", _CLOSING.sub("", text.replace(". . ", ". ")))
    text = _BROKEN_NUMBER.sub(r"\1", text)
    text = text.replace("( ", "(").replace("[ ", "[").replace("{ ", "{")
    text = text.replace(_OPENS + " ", "").replace(" " + _CLOSES, "").replace(_OPENS, "").replace(_CLOSES, "")
    return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text)


def _close_up_quotes(sentence: str) -> str:
    """Marks each quote as opening or closing. The tokeniser wrote some opening ones as closing."""
    tokens = sentence.split(" ")
    quotes = [position for position, token in enumerate(tokens) if token in _QUOTES]
    doubles_left = sum(tokens[position] in ("''", '"') for position in quotes)
    depth = 0
    for position in quotes:
        token = tokens[position]
        if token == "`":
            tokens[position] = "'" + _OPENS
        elif token == "'":
            tokens[position] = _CLOSES + "'"
        else:
            doubles_left -= token != "``"
            opens = token == "``" or (depth == 0 and (doubles_left % 2 == 1 or position == 1))
            tokens[position] = '"' + _OPENS if opens else _CLOSES + '"'
            depth = depth + 1 if opens else max(depth - 1, 0)
    return " ".join(tokens)


def fever_title(page_id: str) -> str:
    """The title behind an id: "Bones_-LRB-film-RRB-" gives "Bones (film)"."""
    return _unescape(page_id).replace("_", " ")


def fever_page(page_id: str, lines: str) -> Page:
    """A record's page. Each of its `lines` is a number, a sentence, then pairs of mention and target."""
    rows: list[list[str]] = []
    last = -1
    for line in lines.split("\n"):
        row = line.split("\t")
        # A link's text may hold a line break, which leaves a row with no number of its own.
        if len(row) > 1 and row[0].isdecimal() and len(row[0]) < 9 and int(row[0]) > last:
            last = int(row[0])
            rows.append(row)
    texts = detokenise("\n".join([row[1] for row in rows])).split("\n") if rows else []
    sentences = [
        Sentence(line=int(row[0]), text=text, links=_links(row) if len(row) > 3 else ())
        for row, text in zip(rows, texts, strict=True)
        if text
    ]
    title = fever_title(page_id)
    return Page(id=page_id, title=title, url=article_url(title), sentences=tuple(sentences))


def _links(row: list[str]) -> tuple[Link, ...]:
    pairs = dict.fromkeys(zip(row[2::2], row[3::2], strict=False))
    return tuple([link for mention, target in pairs if (link := article_link(mention, target))])
