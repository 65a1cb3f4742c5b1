"""Labelled claims to train on. Gold evidence is named by page and line, or given as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from veridic.evaluation.cases import Case, page_id, read_cases
from veridic_core.errors import InvalidInputError
from veridic_core.tables import read_rows
from veridic_core.text.names import words
from veridic_gateway.passages import Candidate
from veridic_retrieval.readers.fever import detokenise


@dataclass(frozen=True)
class Labelled:
    case: Case
    texts: frozenset[str] = frozenset()

    @property
    def has_gold(self) -> bool:
        return bool(self.case.evidence or self.texts)

    def is_gold(self, candidate: Candidate) -> bool:
        place = page_id(candidate.page.id), candidate.sentence.line
        by_place = any(place in group for group in self.case.evidence)
        return by_place or (bool(self.texts) and _key(candidate.sentence.text) in self.texts)


def read_labelled(paths: Sequence[Path], random: Random) -> list[Labelled]:
    """In random order. Of rows with the same claim, the first file's is kept."""
    labelled: dict[str, Labelled] = {}
    for path in paths:
        for case, row in zip(read_cases(path), read_rows(path, keys=("claim",)), strict=True):
            if case.label is None:
                raise row.error("has no label")
            evidence = row.fields.get("evidence")
            texts = [text for text in evidence if isinstance(text, str)] if isinstance(evidence, list) else []
            labelled.setdefault(
                case.claim, Labelled(case, frozenset(_key(detokenise(text)) for text in texts))
            )
    if not labelled:
        raise InvalidInputError("There are no claims to train on.")
    return random.sample(list(labelled.values()), len(labelled))


def _key(text: str) -> str:
    return "".join(words(text))
