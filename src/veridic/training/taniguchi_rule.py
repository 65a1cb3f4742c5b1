"""The grid search of Taniguchi et al., sections 2.2 and 2.3: how many sentences, and what threshold."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from veridic.evaluation.cases import Case, Place
from veridic.evaluation.outcomes import Outcome
from veridic_core.verdicts import Label
from veridic_models.batching import Logits
from veridic_ranker.ranking import TFIDF_RETURNS
from veridic_verifier.deiste.config import Rule
from veridic_verifier.deiste.rule import decide, label_probabilities

COUNTS = (5, 10, 15, 20, TFIDF_RETURNS)
THRESHOLDS = tuple(hundredths / 100 for hundredths in range(50, 100))
TEMPERATURES = (0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6)


class Reading(NamedTuple):
    """What DEISTE made of the sentences nearest to a claim."""

    case: Case
    places: Sequence[Place]
    probabilities: Logits


def fever_scores(readings: Sequence[Reading], sentences: int, thresholds: Sequence[float]) -> list[float]:
    """A threshold decides only whether a claim gets its strongest label, so each is decided just once."""
    lowest = Rule(sentences=sentences, threshold=THRESHOLDS[0])
    strength, decided = np.zeros(len(readings)), np.zeros(len(readings), bool)
    for number, (case, places, probabilities) in enumerate(readings):
        if places:
            label, cited = decide(probabilities, lowest)
            strength[number] = probabilities[:sentences, :2].max()
            decided[number] = Outcome(case, label, tuple(places[each.index] for each in cited)).right
    undecided = [reading.case.accepts(Label.NOT_ENOUGH_INFO) for reading in readings]
    return [float(np.where(strength > threshold, decided, undecided).mean()) for threshold in thresholds]


def search_rule(readings: Sequence[Reading]) -> tuple[Rule, float]:
    """The rule with the best FEVER score, and that score. Of equals, it reads least and abstains most."""
    grid = {
        Rule(sentences=count, threshold=threshold): score
        for count in COUNTS
        for threshold, score in zip(THRESHOLDS, fever_scores(readings, count, THRESHOLDS), strict=True)
    }
    best = max(grid, key=lambda rule: (grid[rule], -rule.sentences, rule.threshold))
    softened = (best.model_copy(update={"temperature": temperature}) for temperature in TEMPERATURES)
    return max(softened, key=lambda rule: _log_likelihood(readings, rule)), grid[best]


def _log_likelihood(readings: Sequence[Reading], rule: Rule) -> float:
    return sum(
        math.log(label_probabilities(probabilities, rule)[Label(str(case.label))])
        for case, places, probabilities in readings
        if places
    )
