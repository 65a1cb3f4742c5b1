"""Renders articles. Call it in a worker process, where a stuck parser can be stopped."""

import signal
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from veridic_core.pages import Page
from veridic_retrieval.readers.wiki.titles import article_id
from veridic_retrieval.readers.wiki.wikitext import wikitext_sentences

MAX_ARTICLE_CHARACTERS = 20_000_000
"""Ten times what MediaWiki accepts by default."""
MAX_PARSE_SECONDS = 10
"""Of processor time. The longest articles take under one; thousands of unclosed brackets would take hours."""


@dataclass(frozen=True)
class Revision:
    title: str
    url: str | None
    wikitext: str


def render(
    revisions: Sequence[Revision], unshown: Collection[str], seconds: float = MAX_PARSE_SECONDS
) -> list[str | None]:
    """Each page as JSON, which crosses processes faster than a pickle; None if it is too tangled."""
    return [_rendered(revision, unshown, seconds) for revision in revisions]


def _rendered(revision: Revision, unshown: Collection[str], seconds: float) -> str | None:
    if len(revision.wikitext) > MAX_ARTICLE_CHARACTERS:
        return None
    try:
        with _time_limit(seconds):
            sentences = wikitext_sentences(revision.wikitext, unshown)
    except (TimeoutError, RecursionError):
        return None
    page = Page(id=article_id(revision.title), title=revision.title, url=revision.url, sentences=sentences)
    return page.model_dump_json(exclude_defaults=True)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """The alarm repeats, since Python discards an error that is raised during garbage collection."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGVTALRM, _time_out)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds / 10)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _time_out(*_: object) -> NoReturn:
    raise TimeoutError
