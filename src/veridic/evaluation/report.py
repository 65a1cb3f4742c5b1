"""The figures for a run. One that the cases cannot support is None, never zero."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, harmonic_mean, median

from veridic.evaluation.cases import NOT_SUPPORTED, Gold
from veridic.evaluation.estimates import Bin, Share, calibration_error, reliability, share
from veridic.evaluation.mistakes import Cause, Mistake
from veridic.evaluation.outcomes import Outcome
from veridic_core.pages import Corpus, Record
from veridic_core.verdicts import Label, Provenance, Verdict


class Timing(Record):
    mean: float
    median: float


class Report(Record):
    claims: int
    labelled: int
    corpus: Corpus | None
    """The index that was searched, if any claim came without sources."""
    pipeline: Provenance | None
    label_accuracy: Share | None
    fever_score: Share | None
    evidence_precision: Share | None
    evidence_recall: Share | None
    evidence_f1: float | None
    page_recall: Share | None
    conflict_rate: Share | None
    calibration_error: float | None
    reliability: tuple[Bin, ...]
    confusion: dict[Gold, dict[Label, int]]
    """Counts by gold label, then by predicted label."""
    errors: dict[Cause, int]
    timings_ms: dict[str, Timing]


def report(outcomes: Sequence[Outcome], mistakes: Sequence[Mistake] = ()) -> Report:
    labelled = [outcome for outcome in outcomes if outcome.case.label]
    provable = [outcome for outcome in labelled if outcome.needs_evidence]
    verdicts = [outcome.verdict for outcome in outcomes if outcome.verdict]
    searched = (outcome.verdict for outcome in outcomes if outcome.verdict and outcome.case.sources is None)
    judged = (verdict for verdict in verdicts if verdict.evidence)
    precision = share(outcome.precision for outcome in provable)
    recall = share(outcome.evidence_right for outcome in provable)
    bins = _reliability(labelled)
    return Report(
        claims=len(outcomes),
        labelled=len(labelled),
        corpus=next((verdict.corpus for verdict in searched), None),
        pipeline=next(judged, verdicts[0]).pipeline if verdicts else None,
        label_accuracy=share(outcome.label_right for outcome in labelled),
        fever_score=share(outcome.right for outcome in labelled) if provable else None,
        evidence_precision=precision,
        evidence_recall=recall,
        evidence_f1=harmonic_mean([precision.value, recall.value]) if precision and recall else None,
        page_recall=share(outcome.page_right for outcome in outcomes if outcome.case.gold_pages),
        conflict_rate=share(verdict.conflict for verdict in verdicts),
        calibration_error=calibration_error(bins) if bins else None,
        reliability=bins,
        confusion=_confusion(labelled),
        errors=Counter(mistake.cause for mistake in mistakes),
        timings_ms=_timings(verdicts),
    )


def _reliability(labelled: Sequence[Outcome]) -> tuple[Bin, ...]:
    """Where a set says only supported or not, the other two labels are one answer, with their summed odds."""
    two_way = any(outcome.case.label == NOT_SUPPORTED for outcome in labelled)
    pairs = []
    for outcome in labelled:
        if (verdict := outcome.verdict) and two_way and verdict.label != Label.SUPPORTS:
            pairs.append((1 - verdict.probabilities[Label.SUPPORTS], outcome.case.label != Label.SUPPORTS))
        elif verdict:
            pairs.append((verdict.confidence, outcome.label_right))
    return reliability(pairs)


def _confusion(labelled: Sequence[Outcome]) -> dict[Gold, dict[Label, int]]:
    counts = Counter((outcome.case.label, outcome.label) for outcome in labelled)
    golds: list[Gold] = [*Label, NOT_SUPPORTED]
    rows = {gold: {label: counts[gold, label] for label in Label} for gold in golds}
    return {gold: row for gold, row in rows.items() if any(row.values())}


def _timings(verdicts: Sequence[Verdict]) -> dict[str, Timing]:
    stages = dict.fromkeys(stage for verdict in verdicts for stage in verdict.timings_ms)
    times = {stage: [verdict.timings_ms.get(stage, 0.0) for verdict in verdicts] for stage in stages}
    if verdicts:
        times["total"] = [sum(verdict.timings_ms.values()) for verdict in verdicts]
    return {stage: Timing(mean=fmean(spent), median=median(spent)) for stage, spent in times.items()}
