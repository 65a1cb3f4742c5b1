"""Shares with their uncertainty, and how far confidence is from accuracy."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

from veridic_core.pages import Record

BINS = 10
_Z = NormalDist().inv_cdf(0.975)


class Share(Record):
    """A percentage, with its 95% confidence interval."""

    value: float
    low: float
    high: float
    claims: int


def share(scores: Iterable[float]) -> Share | None:
    """The mean of scores from 0 to 1 with Wilson's (1927) interval, which holds near 0% and 100% too."""
    if not (values := list(scores)):
        return None
    mean, count = fmean(values), len(values)
    pull = _Z**2 / count
    centre = (mean + pull / 2) / (1 + pull)
    margin = _Z * math.sqrt((mean * (1 - mean) + pull / 4) / count) / (1 + pull)
    low, high = max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))
    return Share(value=100 * mean, low=100 * low, high=100 * high, claims=count)


class Bin(Record):
    """The verdicts whose confidence is above `low` and at most `high`."""

    low: float
    high: float
    claims: int
    confidence: float
    accuracy: float


def reliability(verdicts: Iterable[tuple[float, bool]]) -> tuple[Bin, ...]:
    """Pairs of a confidence and whether the label was right, in bins of equal width; none is empty."""
    groups: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for confidence, right in verdicts:
        groups[min(BINS, max(1, math.ceil(round(confidence * BINS, 9))))].append((confidence, right))
    return tuple(
        Bin(
            low=(number - 1) / BINS,
            high=number / BINS,
            claims=len(group),
            confidence=fmean(confidence for confidence, _ in group),
            accuracy=fmean(right for _, right in group),
        )
        for number, group in sorted(groups.items())
    )


def calibration_error(bins: Sequence[Bin]) -> float:
    """The expected calibration error of Guo et al. (2017), equation 3."""
    return fmean([abs(bin_.confidence - bin_.accuracy) for bin_ in bins], [bin_.claims for bin_ in bins])
