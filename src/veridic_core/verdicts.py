"""The public request and reply: a claim goes in, and a verdict comes out."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field
from pydantic_core import PydanticCustomError

from veridic_core.pages import Corpus, Record

MAX_CLAIM_CHARACTERS = 2_000
MAX_SOURCE_BYTES = 5_000_000
MAX_SOURCE_LINES = 200_000
MAX_SOURCES = 10_000
MAX_ID_CHARACTERS = 2_000
MAX_EVIDENCE = 5

EntityKnowledge = Literal["encoder", "concatenated", "none"]


class Label(StrEnum):
    """What the evidence says about a claim."""

    SUPPORTS = "SUPPORTS"
    REFUTES = "REFUTES"
    NOT_ENOUGH_INFO = "NOT ENOUGH INFO"


class Preset(StrEnum):
    """Which system runs: Veridic's own, or one of the two papers'."""

    DEFAULT = "default"
    LIU2021 = "liu2021"
    TANIGUCHI2018 = "taniguchi2018"

    @property
    def hops(self) -> bool:
        """Whether linked entities' sentences may become evidence. In neither paper do they."""
        return self is Preset.DEFAULT


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"has a lone surrogate at position {error.start}") from None
    return text


def not_blank(text: str) -> str:
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise ValueError("is blank")
    return text


Text = Annotated[str, AfterValidator(_encodable)]
Claim = Annotated[
    str, Field(max_length=MAX_CLAIM_CHARACTERS), AfterValidator(_encodable), AfterValidator(not_blank)
]
SourceId = Annotated[
    str, Field(coerce_numbers_to_str=True, max_length=MAX_ID_CHARACTERS), AfterValidator(_encodable)
]


class Request(Record):
    """A body from outside. A misspelt field is refused: ignoring `source` would check the wrong corpus."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=False)


class Source(Request):
    """A text to check claims against, in place of the index."""

    id: SourceId | None = None
    """What evidence calls this source; by default its position in the list, from 0."""
    title: Text | None = None
    text: Text


def _within_size(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    size = sum(len(f"{source.id or ''}{source.title or ''}{source.text}".encode()) for source in sources)
    if size > MAX_SOURCE_BYTES:
        limit = {"size": size, "limit": MAX_SOURCE_BYTES}
        raise PydanticCustomError("too_large", "hold {size} bytes, and the limit is {limit}", limit)
    if (lines := sum(source.text.count("\n") for source in sources)) > MAX_SOURCE_LINES:
        limit = {"size": lines, "limit": MAX_SOURCE_LINES}
        raise PydanticCustomError("too_large", "hold {size} lines, and the limit is {limit}", limit)
    return sources


def source_ids(sources: Sequence[Source]) -> list[str]:
    return [str(place) if source.id is None else source.id for place, source in enumerate(sources)]


def _distinct(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    if repeated := [name for name, count in Counter(source_ids(sources)).items() if count > 1]:
        raise ValueError(f"use the id {repeated[0]!r} twice, and evidence names a source by its id")
    return sources


Sources = Annotated[
    tuple[Source, ...], Field(max_length=MAX_SOURCES), AfterValidator(_within_size), AfterValidator(_distinct)
]


class VerifyRequest(Request):
    """One claim to verify."""

    claim: Claim
    sources: Sources | None = None
    """When given, even as an empty list, these are the whole corpus for this claim."""


class Evidence(Record):
    """A sentence that bears on the claim."""

    page: str
    """The corpus's own id for the page, or the source's id."""
    line: int
    title: str
    text: str
    url: str | None = None
    score: float
    """How relevant the ranker finds it, from 0 to 1."""
    used: bool
    """Whether the verdict rests on it."""
    start: int | None = None
    """With `end`, its place in the source's text, in code points."""
    end: int | None = None
    stance: Label | None = None
    """Which side it takes, when the evidence conflicts."""


class Entity(Record):
    """Something that the claim or its evidence mentions, and that has a page."""

    mention: str
    page: str
    title: str
    description: str
    url: str | None = None


class Provenance(Record):
    """The preset and the models that gave a verdict."""

    preset: Preset
    ranker: str
    linker: str
    verifier: str
    entity_knowledge: EntityKnowledge


class Verdict(Record):
    """The answer for one claim."""

    claim: str
    label: Label
    confidence: float
    """The probability of `label`."""
    probabilities: dict[Label, float]
    evidence: tuple[Evidence, ...]
    """Up to five sentences, best first."""
    entities: tuple[Entity, ...]
    corpus: Corpus
    conflict: bool
    """Whether the evidence both supports and refutes the claim."""
    reason: str | None
    """Why the claim could not be judged, when it could not."""
    pipeline: Provenance
    timings_ms: dict[str, float]

    def __str__(self) -> str:
        from veridic_core.display.lines import as_text, verdict_lines  # It imports this module.

        return as_text(verdict_lines(self))

    def _repr_html_(self) -> str:
        from veridic_core.display.lines import as_html, verdict_lines

        return as_html(verdict_lines(self))
