"""Articles that are already plain text: WikiExtractor's JSON, and Wikimedia's Parquet files."""

import html
import re
from urllib.parse import unquote

from veridic_core.pages import Link, Sentence
from veridic_retrieval.readers.wiki.article import GAP, Article
from veridic_retrieval.readers.wiki.punctuation import tidied
from veridic_retrieval.readers.wiki.titles import article_link

_ANCHOR = re.compile(r'<a href="([^"]*)">([^<]*)</a>')
_LEFTOVER = re.compile(r"</?(?:nowiki|br|ref|templatestyles|onlyinclude|includeonly)\b[^<>]*>|__[A-Z]+__")
_PLACEHOLDER = re.compile(r"\b(?:formula|codice)_\d+")
_SECTION = "Section::::"
_HEADING_WORDS = 8


def extract_sentences(title: str, text: str) -> tuple[Sentence, ...]:
    """Each line of `text` is a paragraph, a list item or a heading. Older extracts repeat the title first."""
    lines = [line for line in html.unescape(text).split("\n") if line.strip()]
    if lines and lines[0].strip() == title:
        del lines[0]
    article = Article()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_item = line.startswith((" ", "BULLET::::"))
        anchors = _ANCHOR.findall(line)
        line = _ANCHOR.sub(r"\2", line.removeprefix("BULLET::::-"))
        line = tidied(_PLACEHOLDER.sub(GAP, _LEFTOVER.sub("", line)))
        if line.startswith(_SECTION) or (not is_item and _is_heading(line, following, article)):
            article.add_heading(line.removeprefix(_SECTION).rstrip("."), 2)
        elif line:
            listed = is_item or (article.in_appendix and not line.endswith("."))
            article.add_paragraph(line, int(listed), _placed(anchors, line))
    return tuple(article.sentences)


def _is_heading(line: str, following: str, article: Article) -> bool:
    """Neither format marks them, and WikiExtractor ends them with a full stop."""
    if not article.sentences or not following or not line or line.count(" ") >= _HEADING_WORDS:
        return False
    if line.endswith("."):
        return line.count(" ") < 2 and not article.in_appendix and len(following) > len(line)
    above_content = following.startswith(" ") or following.rstrip().endswith((".", ":", '"'))
    is_label = line[-1].isalnum() or line[-1] == ")"
    return line.lower() in ("references", "see also", "external links") or (is_label and above_content)


def _placed(anchors: list[tuple[str, str]], line: str) -> list[tuple[int, Link]]:
    links, end = [], 0
    for target, mention in anchors:
        start = line.find(mention, end)
        if start >= 0 and "//" not in unquote(target) and (link := article_link(mention, unquote(target))):
            end = start + len(mention)
            links.append((end, link))
    return links
