"""Reads the starter articles.

Articles are parted by blank lines. The first line is the title, then any aliases after ` | `, and each
further line is one sentence.
"""

from collections.abc import Iterator
from importlib.resources import files

from veridic_core.pages import Page, Sentence
from veridic_retrieval.corpus import CorpusStream


def starter_corpus() -> CorpusStream:
    """Short articles on well-known subjects. A model wrote them, and every verdict from them says so."""
    return CorpusStream(
        name="Starter corpus (model-written demo)", entries=list(_pages()), licence="Apache-2.0", demo=True
    )


def _pages() -> Iterator[Page]:
    for file in sorted(
        (files("veridic_retrieval.starter") / "articles").iterdir(), key=lambda file: file.name
    ):
        for article in file.read_text("utf-8").strip().split("\n\n"):
            names, *lines = article.splitlines()
            title, *aliases = names.split(" | ")
            sentences = tuple(Sentence(line=line, text=text) for line, text in enumerate(lines))
            yield Page(id=title.replace(" ", "_"), title=title, aliases=tuple(aliases), sentences=sentences)
