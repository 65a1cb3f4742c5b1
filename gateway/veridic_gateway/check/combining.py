"""One verdict for a sentence from the verdicts on its facts: a conjunction is as weak as its weakest part."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from veridic_core.verdicts import Evidence, Label, Verdict

_MOST_EVIDENCE = 5


def combined(verdicts: Sequence[Verdict]) -> Verdict:
    """Refuted if any part is, and supported only if all are. The deciding part gives the probabilities."""
    deciding = min(verdicts, key=_strength)
    if len(verdicts) == 1:
        return deciding
    agreeing = [
        deciding,
        *(other for other in verdicts if other is not deciding and other.label is deciding.label),
    ]
    entities = {entity.page: entity for verdict in verdicts for entity in verdict.entities}
    timings: Counter[str] = Counter()
    for verdict in verdicts:
        timings.update(verdict.timings_ms)
    return deciding.model_copy(
        update={
            "evidence": deciding.evidence if deciding.conflict else _pooled(agreeing),
            "entities": tuple(entities.values()),
            "timings_ms": dict(timings),
        }
    )


def _strength(verdict: Verdict) -> tuple[bool, bool, bool, float]:
    is_refuted = verdict.label is Label.REFUTES
    doubt = -verdict.confidence if is_refuted else verdict.probabilities[Label.SUPPORTS]
    return not is_refuted, verdict.label is Label.SUPPORTS, not verdict.conflict, doubt


def _pooled(verdicts: Sequence[Verdict]) -> tuple[Evidence, ...]:
    """Taken from each part in turn, so that every part's best sentence is shown."""
    turns = [item for item in chain(*zip_longest(*(verdict.evidence for verdict in verdicts))) if item]
    distinct: dict[tuple[str, int], Evidence] = {}
    for item in sorted(turns, key=lambda item: not item.used):
        distinct.setdefault((item.page, item.line), item)
    return tuple(distinct.values())[:_MOST_EVIDENCE]
