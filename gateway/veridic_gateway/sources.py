"""A request's own sources, as the whole corpus for its claims."""

from collections import Counter
from collections.abc import Sequence

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Corpus
from veridic_core.text.names import base_title, name_key
from veridic_core.text.sentences import page_from_text
from veridic_core.verdicts import Source
from veridic_gateway.passages import Candidate, candidates_of


class SourceCorpus:
    """Splits the sources once, however many claims are checked against them. Building it blocks."""

    def __init__(self, sources: Sequence[Source]) -> None:
        ids = [str(place) if source.id is None else source.id for place, source in enumerate(sources)]
        if repeated := [name for name, count in Counter(ids).items() if count > 1]:
            raise InvalidInputError(
                f"Two sources have the id {repeated[0]!r}. Evidence names a source by its id."
            )
        self.texts = {name: source.text for name, source in zip(ids, sources, strict=True)}
        pages = [page_from_text(name, s.title or "", s.text) for name, s in zip(ids, sources, strict=True)]
        self.corpus = Corpus(name="sources", pages=len(pages))
        self.leads = tuple(page.lead() for page in pages)
        self._pages = [(name_key(base_title(page.title)), list(candidates_of(page))) for page in pages]

    def candidates(self, claim: str) -> list[Candidate]:
        claim_key = f" {name_key(claim)} "
        return [
            _named(candidate) if key and f" {key} " in claim_key else candidate
            for key, candidates in self._pages
            for candidate in candidates
        ]


def _named(candidate: Candidate) -> Candidate:
    return candidate._replace(passage=candidate.passage.model_copy(update={"named": True}))
