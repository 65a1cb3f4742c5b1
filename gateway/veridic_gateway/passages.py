"""Sentences as the passages that the models read, each with the way back to its page."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from veridic_core.contracts import Hit, Passage
from veridic_core.pages import Page, Sentence
from veridic_core.text.context import contexts

MAX_PASSAGE_CHARACTERS = 1_200
"""A longer sentence is read in pieces, since the ranker reads a bounded length."""
MAX_TITLE_CHARACTERS = 300
MAX_CONTEXT_CHARACTERS = 500
"""What the models read of a title and of headings, which stand before each sentence under them."""


class Candidate(NamedTuple):
    passage: Passage
    page: Page
    sentence: Sentence


def candidates_of(page: Page, *, named: bool = False, via: str = "") -> Iterator[Candidate]:
    title = page.title[:MAX_TITLE_CHARACTERS]
    for sentence, context in zip(page.sentences, contexts(page), strict=True):
        fits = len(sentence.text) <= MAX_PASSAGE_CHARACTERS
        for text in [sentence.text] if fits else textwrap.wrap(sentence.text, MAX_PASSAGE_CHARACTERS):
            passage = Passage(
                page=page.id,
                title=title,
                text=text,
                context=context[-MAX_CONTEXT_CHARACTERS:],
                links=sentence.links,
                named=named,
                opening=sentence.line == 0 and bool(title),
                via=via,
            )
            yield Candidate(passage, page, sentence)


def candidates_of_hits(hits: Iterable[Hit]) -> list[Candidate]:
    return [candidate for hit in hits for candidate in candidates_of(hit.page, named=bool(hit.mention))]
