"""The public request and reply for a whole text: a verdict for each claim in it."""

from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from veridic_core.pages import Record
from veridic_core.verdicts import MAX_CLAIM_CHARACTERS, Label, Request, Sources, Text, Verdict, not_blank

MAX_TEXT_CHARACTERS = 200_000
MAX_TEXT_CLAIMS = 2_000


class CheckRequest(Request):
    """A text, plain or Markdown, whose claims are to be verified."""

    text: Annotated[Text, Field(max_length=MAX_TEXT_CHARACTERS), AfterValidator(not_blank)]
    sources: Sources | None = None
    """When given, even as an empty list, these are the whole corpus for every claim."""
    question: Annotated[Text, Field(max_length=MAX_CLAIM_CHARACTERS)] | None = None
    """What the text answers. It gives a short answer, such as "In 1889.", its meaning."""


class ClaimPart(Record):
    """One of the facts in a sentence that states several."""

    claim: str
    label: Label
    confidence: float


class CheckedClaim(Verdict):
    """The verdict on one sentence. `claim` is the sentence as it was checked: plain, and whole by itself."""

    text: str
    """The sentence as it is written, from `start` to `end`."""
    start: int
    """With `end`, its place in the request's text, in code points, without any list marker."""
    end: int
    parts: tuple[ClaimPart, ...] = ()
    """Its facts, when they were also verified one by one."""


class SkipReason(StrEnum):
    """Why a piece of the text is not a claim."""

    GREETING = "greeting"
    LEAD_IN = "lead-in"
    QUESTION = "question"
    HEADING = "heading"
    CODE = "code"
    NO_WORDS = "no words"
    """Only symbols, a citation mark, a link or a picture."""


class Skipped(Record):
    """A piece of the text that asserts nothing."""

    text: str
    start: int
    end: int
    reason: SkipReason


class CheckReply(Record):
    """The answer for a whole text, in the text's order."""

    claims: tuple[CheckedClaim, ...]
    skipped: tuple[Skipped, ...]
    counts: dict[Label, int]
    """How many claims got each label; every label is present."""

    def __str__(self) -> str:
        from veridic_core.display.lines import as_text, check_lines

        return as_text(check_lines(self))

    def _repr_html_(self) -> str:
        from veridic_core.display.lines import as_html, check_lines

        return as_html(check_lines(self))
