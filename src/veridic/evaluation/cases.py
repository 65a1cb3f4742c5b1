"""Claims with their right answers, as FEVER's files and users' own hold them."""

import gzip
import json
import unicodedata
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Final, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator, ValidationError

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Record
from veridic_core.verdicts import Claim, Label, Sources, VerifyRequest

NOT_SUPPORTED: Final = "NOT SUPPORTED"
"""The gold label of sets that only say whether a claim is supported: any verdict but SUPPORTS is right."""


def page_id(page: str) -> str:
    """The spelling that ids are compared in: FEVER's dump composes accents, and its claim files do not."""
    return unicodedata.normalize("NFC", page)


def _groups(evidence: Any) -> Any:
    """FEVER's annotations end with a page and a line, which are null for NOT ENOUGH INFO."""
    groups = [
        [item[-2:] for item in group if item[-2] is not None]
        for group in evidence or ()
        if not isinstance(group, str)
    ]
    return [group for group in groups if group]


PageId: TypeAlias = Annotated[str, AfterValidator(page_id)]
Place: TypeAlias = tuple[PageId, int]
"""A sentence, as its page's id and its line."""
Gold: TypeAlias = Label | Literal["NOT SUPPORTED"]


class Case(Record):
    """A claim and whatever is known of its right answer."""

    id: int | str
    claim: Claim
    label: Gold | None = None
    evidence: Annotated[tuple[frozenset[Place], ...], BeforeValidator(_groups)] = ()
    """Groups of sentences, each of which decides the claim on its own."""
    pages: tuple[PageId, ...] = ()
    """Pages that decide the claim, in sets that name no sentences."""
    sources: Sources | None = None

    @property
    def gold_pages(self) -> frozenset[str]:
        return frozenset(self.pages).union(page for group in self.evidence for page, _ in group)

    @property
    def request(self) -> VerifyRequest:
        return VerifyRequest(claim=self.claim, sources=self.sources)

    def accepts(self, label: Label) -> bool:
        """Whether a verdict with this label is right."""
        return label != Label.SUPPORTS if self.label == NOT_SUPPORTED else label == self.label


def read_cases(path: Path, limit: int | None = None) -> list[Case]:
    """The first `limit` cases of a JSON Lines file."""
    cases = []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in islice(((n, line) for n, line in enumerate(lines, 1) if line.strip()), limit):
            try:
                cases.append(Case.model_validate({"id": number} | json.loads(line)))
            except (ValidationError, json.JSONDecodeError) as error:
                raise InvalidInputError(f"{path}, line {number}: {error}") from None
    return cases
