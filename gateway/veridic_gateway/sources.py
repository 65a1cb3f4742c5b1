"""A request's own sources, as the whole corpus for its claims."""

import heapq
from collections.abc import Sequence

from veridic_core.pages import Corpus
from veridic_core.text.names import base_title, name_key, stems
from veridic_core.text.sentences import page_from_text
from veridic_core.text.tfidf import TfIdf
from veridic_core.verdicts import Source, source_ids
from veridic_gateway.passages import Candidate, candidates_of

MAX_CANDIDATES = 300
"""What the ranker is sent for one claim."""


class SourceCorpus:
    """Splits the sources once, however many claims are checked against them. Building it blocks."""

    def __init__(self, sources: Sequence[Source]) -> None:
        ids = source_ids(sources)
        self.texts = {name: source.text for name, source in zip(ids, sources, strict=True)}
        pages = [page_from_text(name, s.title or "", s.text) for name, s in zip(ids, sources, strict=True)]
        self.corpus = Corpus(name="sources", pages=len(pages))
        self.leads = tuple(page.lead() for page in pages)
        self._names = {page.id: name_key(base_title(page.title)) for page in pages}
        self._candidates = [candidate for page in pages for candidate in candidates_of(page)]
        self._index = None
        if len(self._candidates) > MAX_CANDIDATES:
            self._index = TfIdf((stems(c.passage.reading) for c in self._candidates), pivot=20)

    def candidates(self, claim: str) -> list[Candidate]:
        """Every sentence, or of very many those nearest the claim, wherever they stand. It blocks."""
        chosen = self._candidates
        if self._index:
            scores = self._index.similarities(stems(claim))
            keys = [(-round(score, 6), c.passage.text) for score, c in zip(scores, chosen, strict=True)]
            chosen = [
                chosen[place] for place in heapq.nsmallest(MAX_CANDIDATES, range(len(keys)), keys.__getitem__)
            ]
        claim_key = f" {name_key(claim)} "
        return [
            _named(c) if (name := self._names[c.page.id]) and f" {name} " in claim_key else c for c in chosen
        ]


def _named(candidate: Candidate) -> Candidate:
    return candidate._replace(passage=candidate.passage.model_copy(update={"named": True}))
