"""What was answered for a case, and whether that is right by the rules of FEVER's scorer."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass

from veridic.evaluation.cases import Case, Place, page_id
from veridic_core.contracts import Stage
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import MAX_EVIDENCE, Label, Verdict, VerifyRequest


@dataclass(frozen=True)
class Outcome:
    case: Case
    label: Label
    evidence: tuple[Place, ...]
    """Best first. Only the first five count."""
    verdict: Verdict | None = None
    """Missing when the answer was read from a file of predictions."""

    @classmethod
    def of(cls, case: Case, verdict: Verdict) -> "Outcome":
        places = tuple((page_id(sentence.page), sentence.line) for sentence in verdict.evidence)
        return cls(case, verdict.label, places, verdict)

    @property
    def label_right(self) -> bool:
        return self.case.accepts(self.label)

    @property
    def needs_evidence(self) -> bool:
        return bool(self.case.evidence) and self.case.label != Label.NOT_ENOUGH_INFO

    @property
    def evidence_right(self) -> bool:
        """Whether one whole gold group is among the evidence."""
        return any(group.issubset(self.evidence[:MAX_EVIDENCE]) for group in self.case.evidence)

    @property
    def page_right(self) -> bool:
        return any(page in self.case.gold_pages for page, _ in self.evidence[:MAX_EVIDENCE])

    @property
    def right(self) -> bool:
        """What the FEVER score counts."""
        return self.label_right and (self.evidence_right or not self.needs_evidence)

    @property
    def precision(self) -> float:
        """The share of the evidence that is in any gold group. The official scorer gives no evidence 1."""
        cited = self.evidence[:MAX_EVIDENCE]
        hits = sum(any(place in group for group in self.case.evidence) for place in cited)
        return hits / len(cited) if cited else 1.0


async def verify_cases(
    verify: Stage[VerifyRequest, Verdict], cases: Iterable[Case]
) -> AsyncIterator[Outcome]:
    """One at a time, so that no stage's time includes waiting for another claim."""
    for case in cases:
        try:
            verdict = await verify(case.request)
        except InvalidInputError as error:
            raise InvalidInputError(f"The claim with id {case.id}: {error}") from None
        yield Outcome.of(case, verdict)
