"""The first stage at which each wrong answer went wrong."""

from collections.abc import Iterable
from enum import StrEnum

from veridic.evaluation.cases import Gold, Place, page_id
from veridic.evaluation.outcomes import Outcome
from veridic_core.contracts import SearchReply, SearchRequest, Stage
from veridic_core.pages import Record
from veridic_core.verdicts import Label


class Cause(StrEnum):
    RETRIEVAL = "retrieval"
    """No gold page was found."""
    LINKER = "linker"
    """One page of a gold group was found, and no link led to the others."""
    RANKER = "ranker"
    """Every page of a gold group was found, and its sentences were passed over."""
    VERIFIER = "verifier"
    """The gold evidence was there, or there is none to find, and the label is wrong."""
    RETRIEVAL_OR_RANKER = "retrieval or ranker"
    """A gold page is not among the evidence, and what retrieval found cannot be seen from here."""
    UNKNOWN = "unknown"
    """The label is wrong, and the case has no gold evidence to say why."""


class Mistake(Record):
    cause: Cause
    id: int | str
    claim: str
    label: Gold | None
    predicted_label: Label
    confidence: float | None
    gold_evidence: list[list[Place]]
    predicted_evidence: tuple[Place, ...]
    used: tuple[str, ...]
    """The sentences that the verdict rests on."""


async def find_mistakes(
    outcomes: Iterable[Outcome], search: Stage[SearchRequest, SearchReply] | None = None
) -> list[Mistake]:
    """Wrong labels and missed evidence, by cause. With `search`, retrieval is told apart from the ranker."""
    mistakes = []
    for outcome in (outcome for outcome in outcomes if outcome.case.label and not outcome.right):
        case, verdict = outcome.case, outcome.verdict
        mistakes.append(
            Mistake(
                cause=await _cause(outcome, search),
                id=case.id,
                claim=case.claim,
                label=case.label,
                predicted_label=outcome.label,
                confidence=verdict.confidence if verdict else None,
                gold_evidence=[sorted(group) for group in dict.fromkeys(case.evidence)],
                predicted_evidence=outcome.evidence,
                used=tuple(sentence.text for sentence in verdict.evidence if sentence.used)
                if verdict
                else (),
            )
        )
    return sorted(mistakes, key=lambda mistake: list(Cause).index(mistake.cause))


async def _cause(outcome: Outcome, search: Stage[SearchRequest, SearchReply] | None) -> Cause:
    case = outcome.case
    if case.label == Label.NOT_ENOUGH_INFO or (
        outcome.evidence_right if case.evidence else outcome.page_right
    ):
        return Cause.VERIFIER
    if not case.gold_pages:
        return Cause.UNKNOWN
    groups = [{page for page, _ in group} for group in case.evidence] or [{page} for page in case.pages]
    found = {page for page, _ in outcome.evidence}
    if case.sources is not None or any(group <= found for group in groups):
        return Cause.RANKER
    if search is None:
        return Cause.RETRIEVAL_OR_RANKER
    found.update(page_id(hit.page.id) for hit in (await search(SearchRequest(claim=case.claim))).hits)
    if found.isdisjoint(case.gold_pages):
        return Cause.RETRIEVAL
    found.update(page_id(entity.page) for entity in (outcome.verdict.entities if outcome.verdict else ()))
    return Cause.RANKER if any(group <= found for group in groups) else Cause.LINKER
