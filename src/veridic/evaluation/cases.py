"""Claims with their right answers, as FEVER's files and users' own hold them."""

import unicodedata
from itertools import islice
from pathlib import Path
from typing import Annotated, Final, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_core import from_json

from veridic.claims_file.rows import read_sources
from veridic_core.errors import InvalidInputError
from veridic_core.http.parsing import explain
from veridic_core.pages import Record
from veridic_core.tables import Row, column_name, read_rows
from veridic_core.verdicts import Claim, Label, Sources, VerifyRequest

RecordT = TypeVar("RecordT", bound=Record)

NOT_SUPPORTED: Final = "NOT SUPPORTED"
"""The gold label of sets that only say whether a claim is supported: any verdict but SUPPORTS is right."""
Gold: TypeAlias = Label | Literal["NOT SUPPORTED"]

_SPELLINGS: dict[Gold, tuple[str, ...]] = {
    Label.SUPPORTS: ("supports", "supported", "support"),
    Label.REFUTES: ("refutes", "refuted", "refute", "contradict", "contradicts"),
    Label.NOT_ENOUGH_INFO: ("not_enough_info", "not_enough_information", "nei"),
    NOT_SUPPORTED: ("not_supported", "unsupported"),
}


def page_id(page: str) -> str:
    """The spelling that ids are compared in: FEVER's dump composes accents, and its claim files do not."""
    return unicodedata.normalize("NFC", page)


def read_label(written: object) -> Gold | None:
    if not (spelling := column_name("" if written is None else str(written))):
        return None
    for label, spellings in _SPELLINGS.items():
        if spelling in spellings:
            return label
    raise ValueError(f"is {str(written)[:40]!r}, and should be one of {', '.join(_SPELLINGS)}")


def read_list(cell: object) -> object:
    """A CSV cell holds a list as JSON."""
    if not isinstance(cell, str):
        return cell
    try:
        return from_json(cell)
    except ValueError:
        raise ValueError("should be a list, written as JSON") from None


def _groups(evidence: object) -> object:
    """Keeps the page and line that end each of FEVER's annotations; NOT ENOUGH INFO has nulls there."""
    groups = read_list(evidence) if isinstance(evidence, str) and evidence.startswith("[") else evidence
    if groups is None or isinstance(groups, str):
        return ()  # Evidence that is given as text names no sentence of the corpus, here and below.
    if not isinstance(groups, list | tuple):
        return groups
    kept = []
    for group in (group for group in groups if not isinstance(group, str)):
        if not isinstance(group, list | frozenset) or not all(
            isinstance(item, list | tuple) for item in group
        ):
            raise ValueError('should be a list of groups, such as [[["Paris", 0], ["France", 1]]]')
        kept.append([item[-2:] for item in group if list(item[-2:]) != [None, None]])
    return [group for group in kept if group]


PageId: TypeAlias = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(page_id)]
Place: TypeAlias = tuple[PageId, int]
"""A sentence, as its page's id and its line."""


class Case(Record):
    """A claim and whatever is known of its right answer."""

    id: int | str
    claim: Claim
    label: Annotated[Gold | None, BeforeValidator(read_label)] = None
    evidence: Annotated[tuple[frozenset[Place], ...], BeforeValidator(_groups)] = ()
    """Groups of sentences, each of which decides the claim on its own."""
    pages: Annotated[tuple[PageId, ...], BeforeValidator(read_list)] = ()
    """Pages that decide the claim, in sets that name no sentences."""
    sources: Annotated[Sources | None, BeforeValidator(read_sources)] = None

    @property
    def gold_pages(self) -> frozenset[str]:
        return frozenset(self.pages).union(page for group in self.evidence for page, _ in group)

    @property
    def request(self) -> VerifyRequest:
        return VerifyRequest(claim=self.claim, sources=self.sources)

    def accepts(self, label: Label) -> bool:
        """Whether a verdict with this label is right."""
        return label != Label.SUPPORTS if self.label == NOT_SUPPORTED else label == self.label


def read_records(model: type[RecordT], path: Path, key: str, limit: int | None = None) -> list[RecordT]:
    """The first `limit` rows of a table with a `key` column. A row with no id gets its position, from 0."""
    rows = islice(read_rows(path, (key,)), limit)
    return [_record(model, row, position) for position, row in enumerate(rows)]


def _record(model: type[RecordT], row: Row, position: int) -> RecordT:
    if row.problem:
        raise row.error()
    try:
        return model.model_validate(
            {"id": position} | {name: value for name, value in row.fields.items() if value is not None}
        )
    except ValidationError as error:
        raise row.error(str(explain(error))) from None
    except InvalidInputError as error:
        raise row.error(str(error)) from None


def read_cases(path: Path, limit: int | None = None) -> list[Case]:
    """The first `limit` cases of a JSON Lines, JSON or CSV file."""
    if not (cases := read_records(Case, path, "claim", limit)):
        raise InvalidInputError(f"{path} holds no claims.")
    return cases
