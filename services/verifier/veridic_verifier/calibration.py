"""From the model's logits, and how well the evidence fits the claim, to probabilities."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from veridic_core.contracts import JudgeRequest, Passage
from veridic_core.text.names import stems
from veridic_models.batching import Logits
from veridic_verifier.config import LABELS, Calibration
from veridic_verifier.reading import Reading

_OPENING_STEMS = 6


def features(request: JudgeRequest, reading: Reading, logits: Logits) -> list[float]:
    """Nothing here depends on the claim's wording alone, on letter case, or on a page having a title."""
    label_logits = logits[: len(LABELS)].astype(float)
    return [
        *(label_logits - label_logits.mean()),
        *softmax(label_logits),
        max(-8.0, min(4.0, max(request.evidence[place].score for place in reading.places))) / 4,
        coverage(request.claim, reading.passages),
        aboutness(request.claim, reading.passages),
    ]


def coverage(claim: str, passages: Sequence[Passage]) -> float:
    """The share of the claim's content words that the passages have."""
    wanted = set(stems(claim))
    return len(wanted.intersection(stems(" ".join(p.reading for p in passages)))) / max(1, len(wanted))


def aboutness(claim: str, passages: Sequence[Passage]) -> float:
    """How much of the claim's subject, taken to be its first two content words, a passage opens with."""
    subject = set(stems(claim)[:2])
    openings = (stems(p.title) + stems(p.context) + stems(p.text)[:_OPENING_STEMS] for p in passages)
    return max(len(subject.intersection(opening)) for opening in openings) / max(1, len(subject))


def probabilities(values: Sequence[float], calibration: Calibration | None) -> NDArray[np.float64]:
    if calibration is None:
        return softmax(np.array(values[: len(LABELS)]))
    return softmax(np.array(calibration.weights) @ values + calibration.biases)


def softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = np.exp(logits - logits.max())
    return odds / float(odds.sum())
