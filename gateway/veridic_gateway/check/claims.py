"""Reads a text from top to bottom, and makes each of its assertions a claim that stands alone."""

import re
from dataclasses import dataclass

from veridic_core.checks import Skipped, SkipReason
from veridic_core.text.blocks import Kind
from veridic_core.text.boundaries import bounded
from veridic_core.text.outline import Outline, is_label
from veridic_core.text.segments import Segment, segments, with_neighbours
from veridic_core.verdicts import MAX_CLAIM_CHARACTERS
from veridic_gateway.check.answers import answered
from veridic_gateway.check.facts import facts
from veridic_gateway.check.grammar import verb_position
from veridic_gateway.check.lists import about, completed
from veridic_gateway.check.phrases import assertion
from veridic_gateway.check.pronouns import Referents
from veridic_gateway.check.skipping import skip_reason

_LINK = re.compile(r"!?\[[^\[\]]*\]\([^()]*\)")


@dataclass(frozen=True)
class FoundClaim:
    claim: str
    parts: tuple[str, ...]
    """What the pipeline is asked. Each is within the limit on a claim's length."""
    start: int
    end: int


def find_claims(text: str, question: str | None = None) -> tuple[list[FoundClaim], list[Skipped]]:
    reader = _Reader(text, " ".join((question or "").split()))
    for previous, segment, following in with_neighbours(segments(text, len(text), whole_code=True)):
        reader.read(segment, previous, following)
    return reader.claims, reader.skipped


class _Reader:
    def __init__(self, text: str, question: str) -> None:
        self.claims: list[FoundClaim] = []
        self.skipped: list[Skipped] = []
        self._text = text
        self._outline = Outline()
        self._referents = Referents()
        self._question = question
        """The question that no sentence has answered yet."""
        self._topic = ""
        """What the list that is being read describes."""
        self._referents.mention(question)

    def read(self, segment: Segment, previous: Segment | None, following: Segment | None) -> None:
        reason = skip_reason(segment, previous, following)
        if self._answers(segment, reason):
            reason = None
        elif _LINK.fullmatch(self._text, segment.start, segment.end) and verb_position(segment.text) is None:
            reason = reason or SkipReason.NO_WORDS
        elif reason is None and self._is_unmarked_heading(segment, previous, following):
            reason = SkipReason.HEADING
        if reason:
            written = self._text[segment.start : segment.end].rstrip()
            end = segment.start + len(written)
            self.skipped.append(Skipped(text=written, start=segment.start, end=end, reason=reason))
            self._note(segment, reason)
        else:
            if segment.depth and previous and previous.block != segment.block:
                self._referents.return_to(self._topic)
            claim = self._standing_alone(segment)
            self.claims.append(FoundClaim(claim, _parts(claim, segment), segment.start, segment.end))
        if reason is not SkipReason.HEADING:
            self._outline.passed(segment)
        if not segment.depth or segment.kind is Kind.HEADING:
            self._topic = self._referents.topic

    def _answers(self, segment: Segment, reason: SkipReason | None) -> bool:
        if not self._question or segment.kind is not Kind.PARAGRAPH:
            return False
        if reason is SkipReason.GREETING:
            return segment.text.lower().startswith(("yes", "no")) and "problem" not in segment.text
        return reason is None and answered(self._question, segment.text) is not None

    def _is_unmarked_heading(
        self, segment: Segment, previous: Segment | None, following: Segment | None
    ) -> bool:
        written = self._text[segment.start : segment.end]
        is_bold = written.startswith("**") and written.endswith("**") and written.count("**") == 2
        if is_bold and following and following.block != segment.block and not segment.depth:
            return segment.text[-1].isalnum() and verb_position(segment.text) is None
        return is_label(segment, previous, following)

    def _note(self, segment: Segment, reason: SkipReason) -> None:
        if segment.text.endswith("?") and reason is not SkipReason.CODE:
            self._question = assertion(segment.text.removeprefix("Q: "))
            self._referents.mention(self._question)
        elif reason is SkipReason.HEADING and segment.kind is not Kind.COLUMNS:
            self._outline.enter(segment)
            self._referents.enter(segment.text, segment.depth)
        elif reason is SkipReason.LEAD_IN:
            self._referents.mention(assertion(segment.text))

    def _standing_alone(self, segment: Segment) -> str:
        claim = assertion(segment.text)
        if len(claim) > MAX_CLAIM_CHARACTERS:
            return claim
        lead_ins = self._outline.lead_ins(segment)
        if segment.kind is Kind.ROW:
            is_introduced = any(self._topic in above for above in [*self._outline.headings, *lead_ins])
            return about(self._topic, claim) if is_introduced else claim
        question, self._question = self._question, self._question if segment.depth else ""
        if question and not lead_ins and (statement := answered(question, segment.text)):
            claim = statement
        elif segment.depth:
            claim = completed(claim, lead_ins[-1] if lead_ins else "", self._topic)
        return self._referents.resolve(claim[:-1] + "." if claim.endswith(":") else claim)


def _parts(claim: str, segment: Segment) -> tuple[str, ...]:
    if len(claim) > MAX_CLAIM_CHARACTERS:
        return tuple(claim[start:end] for start, end in bounded(claim, 0, len(claim)))
    return (claim,) if segment.kind is Kind.ROW else tuple(facts(claim))
