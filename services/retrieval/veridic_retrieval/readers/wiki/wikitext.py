"""Wikitext as an article's prose: no markup, captions, tables, footnotes or information boxes.

This reads mwparserfromhell's tokens and not its tree, which takes several times longer to build.
"""

import html
import re
from collections.abc import Collection, Iterator
from typing import Any

from mwparserfromhell.parser import Parser, tokens

from veridic_core.pages import Link, Sentence
from veridic_retrieval.readers.superscripts import superscript
from veridic_retrieval.readers.wiki.article import GAP, Article
from veridic_retrieval.readers.wiki.punctuation import tidied
from veridic_retrieval.readers.wiki.templates import Arguments, is_silent, renderer
from veridic_retrieval.readers.wiki.titles import article_link

# Noncharacters, which no text has, carry structure through the rendered string.
_LINK, _HEADING, _ITEM = "\ufdd1", "\ufdd2", "\ufdd3"
_OWN_MARKS = re.compile("[\ufdd0-\ufdd3]")

# Footnotes are two fifths of an article's bytes, so they go before the parser sees them.
_NOTES = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|ref\b[^<>]*/>|ref\b[^<>]*>[^<]*(?:<(?!/?ref\b)[^<]*)*</ref\s*>)", re.S | re.I
)
_INDENTED_TABLE = re.compile(r"\n[: ]+\{\|")
_EMPHASIS = re.compile("''(?:'''|')?")
_SWITCH = re.compile("__[A-Z]+__")
_STRAY_TAG = re.compile(
    r"</?(?:div|span|p|center|small|big|font|blockquote|[biu]|li|[ou]l|br|section)\b[^<>]*>"
)
_FOOTNOTE_GAP = re.compile(rf"{GAP}(?:(?<=[.!?,;]{GAP})|(?<=[.!?][\"”)]{GAP})){GAP}*")
_LINK_MARK = re.compile(rf"{_LINK}(\d+){_LINK}([a-z]*)")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?|simple")

_UNSHOWN_NAMESPACES = frozenset({"file", "image", "category"})
_ELSEWHERE = {
    "w",
    "wp",
    "wikipedia",
    "wikt",
    "wiktionary",
    "s",
    "wikisource",
    "q",
    "commons",
    "media",
    "help",
}
_UNSHOWN_TAGS = {
    *("table", "tr", "td", "th", "caption", "gallery", "imagemap", "timeline", "graph", "mapframe", "score"),
    *(
        "ref",
        "references",
        "includeonly",
        "templatedata",
        "inputbox",
        "categorytree",
        "indicator",
        "del",
        "s",
    ),
    *("style", "script", "figure", "figcaption"),
}
_FORMULA_TAGS = {"math", "chem", "ce", "hiero", "syntaxhighlight", "source"}
_BLOCK_TAGS = {"p", "div", "blockquote", "center", "poem", "pre", "ul", "ol", "dl", "hr"}
_ITEM_TAGS = {"li", "dt", "dd"}

_OPENERS = {tokens.TemplateOpen, tokens.ArgumentOpen, tokens.WikilinkOpen, tokens.TagOpenOpen}
_CLOSERS = {
    *(tokens.TemplateClose, tokens.ArgumentClose, tokens.WikilinkClose),
    *(tokens.TagCloseClose, tokens.TagCloseSelfclose),
}
_TAG_HEAD_ENDS = {tokens.TagCloseOpen, tokens.TagCloseSelfclose}


def wikitext_sentences(wikitext: str, unshown: Collection[str] = ()) -> tuple[Sentence, ...]:
    """`unshown` has the wiki's own names for its file and category namespaces, in lower case."""
    source = _INDENTED_TABLE.sub("\n{|", _NOTES.sub("", _OWN_MARKS.sub("", wikitext)))
    rendering = _Rendering(Parser()._tokenizer.tokenize(source, 0, True), {*_UNSHOWN_NAMESPACES, *unshown})  # type: ignore[no-untyped-call]
    article = Article()
    for paragraph in _paragraphs(rendering.text()):
        depth = len(paragraph) - len(paragraph.lstrip(_ITEM + _HEADING))
        is_heading = paragraph[0] == _HEADING
        if depth and article.in_appendix and not is_heading:
            continue
        plain = tidied(_FOOTNOTE_GAP.sub("", paragraph[depth:].replace(_ITEM, ": ").replace(_HEADING, "")))
        text, links = _unmarked(plain, rendering.links)
        if is_heading:
            article.add_heading(text, depth)
        elif text:
            article.add_paragraph(text, depth, links)
    return tuple(article.sentences)


def _paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in _STRAY_TAG.sub("", _SWITCH.sub("", text)).split("\n"):
        if "''" in line:  # In ''Time'''s, the third mark is an apostrophe.
            line = _EMPHASIS.sub("", line.replace("'''s ", "’s ") if line.count("'''") % 2 else line)
        line = line.strip()
        stands_alone = line.startswith((_ITEM, _HEADING))
        # Templates can open a table, whose rows the parser then takes for text.
        is_prose = not stands_alone and line.strip(GAP + " ") and not line.startswith(("|", "!", "{|"))
        if is_prose:
            lines.append(line)
            continue
        if lines:
            yield " ".join(lines)
            lines = []
        if stands_alone:
            yield line
    if lines:
        yield " ".join(lines)


def _unmarked(text: str, targets: list[tuple[str, str]]) -> tuple[str, list[tuple[int, Link]]]:
    """The text without its link marks, and each link with the offset of its end."""
    first, *rest = _LINK_MARK.split(text)
    parts, length, links = [first], len(first), []
    for number, trail, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        label, target = targets[int(number)]
        if link := article_link(label + trail, target):
            links.append((length + len(trail), link))
        parts += trail, following
        length += len(trail) + len(following)
    return "".join(parts), links


class _Rendering:
    """One pass over the tokens. Each method reads its construct to the end, and returns how it reads."""

    def __init__(self, stream: list[Any], unshown: Collection[str]) -> None:
        self._tokens = iter(stream)
        self._unshown = unshown
        self._ended_by: Any = None
        self.links: list[tuple[str, str]] = []

    def text(self) -> str:
        """Reads up to the next token that ends or divides the enclosing construct."""
        parts: list[str] = []
        for token in self._tokens:
            kind = type(token)
            if kind is tokens.Text:
                parts.append(token["text"])
            elif kind is tokens.WikilinkOpen:
                parts.append(self._wikilink())
            elif kind is tokens.TemplateOpen:
                parts.append(self._template())
            elif kind is tokens.TagOpenOpen:
                parts.append(self._tag(token, "".join(parts[-2:])))
            elif kind is tokens.HTMLEntityStart:
                parts.append(self._entity())
            elif kind is tokens.HeadingStart:
                parts.append(f"\n{_HEADING * token['level']}{self.text()}\n")
            elif kind is tokens.ExternalLinkOpen:
                parts.append(self._external_link(token))
            elif kind is tokens.ArgumentOpen:
                self._skip()
                parts.append(GAP)
            elif kind is tokens.CommentStart:
                self.text()
            else:
                self._ended_by = kind
                break
        else:
            self._ended_by = None
        return "".join(parts)

    def _skip(self) -> int:
        """Passes over the rest of a template, link or tag, and counts its tokens."""
        depth, count = 1, 0
        for count, kind in enumerate(map(type, self._tokens)):  # noqa: B007
            if kind in _OPENERS:
                depth += 1
            elif kind in _CLOSERS and not (depth := depth - 1):
                break
        return count

    def _wikilink(self) -> str:
        target = self.text().strip()
        labelled = self._ended_by is tokens.WikilinkSeparator
        prefix, colon, _ = target.partition(":")
        namespace = prefix.strip().lower() if colon else None
        if namespace in self._unshown or (colon and not labelled and _LANGUAGE.fullmatch(prefix)):
            if labelled:
                self._skip()
            return ""
        label = (self.text() if labelled else "") or target.lstrip(":")
        if namespace == "" or namespace in _ELSEWHERE or _LINK in label or GAP in label:
            return label
        self.links.append((" ".join(_EMPHASIS.sub("", label).split()), target))
        return f"{label}{_LINK}{len(self.links) - 1}{_LINK}"

    def _template(self) -> str:
        written = self.text()
        name, colon, first = written.strip().removeprefix("Template:").partition(":")
        name = " ".join(name.replace("_", " ").lower().split())
        render = renderer(name)
        if render is None:
            size = self._skip() if self._ended_by is tokens.TemplateParamSeparator else 0
            is_box = written.endswith("\n") or "\n" in written.lstrip() or size > 40
            return "" if is_box or is_silent(name) else GAP
        arguments = Arguments([first.strip()] if colon else [], {})
        while self._ended_by is tokens.TemplateParamSeparator:
            value = self.text().strip()
            if self._ended_by is tokens.TemplateParamEquals:
                arguments.set(value, self.text().strip())
            else:
                arguments.listed.append(value)
        try:
            return render(arguments)
        except (LookupError, ValueError):
            return GAP

    def _tag(self, opening: Any, before: str) -> str:
        name = self.text().strip().lower()
        while self._ended_by is not None and self._ended_by not in _TAG_HEAD_ENDS:
            self.text()
        if self._ended_by is not tokens.TagCloseOpen:
            if name in _ITEM_TAGS:
                return _ITEM if "wiki_markup" in opening else f"\n{_ITEM}"
            return " " if name == "br" else "\n\n" if name == "hr" else ""
        if name in _UNSHOWN_TAGS or name in _FORMULA_TAGS:
            self._skip()
            return GAP if name in _FORMULA_TAGS else "\n\n" if name == "table" else ""
        content = self.text()
        self._skip()
        if name == "sup":
            return superscript(_LINK_MARK.sub(r"\2", before[-20:]).rstrip("'"), content)
        if name in _ITEM_TAGS:
            return f"\n{_ITEM}{content}\n"
        return f"\n\n{content}\n\n" if name in _BLOCK_TAGS else content

    def _external_link(self, opening: Any) -> str:
        address = self.text()
        if self._ended_by is tokens.ExternalLinkSeparator:
            return self.text()
        return "" if opening["brackets"] else address

    def _entity(self) -> str:
        written = "&"
        while (kind := type(token := next(self._tokens))) is not tokens.HTMLEntityEnd:
            written += (
                token["text"] if kind is tokens.Text else "#" if kind is tokens.HTMLEntityNumeric else "x"
            )
        return _OWN_MARKS.sub("", html.unescape(written + ";"))
