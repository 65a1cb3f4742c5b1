"""Section 2.3 of Taniguchi et al.: from each sentence's probabilities to a label and its evidence."""

from typing import NamedTuple

import numpy as np

from veridic_core.contracts import Cited
from veridic_core.verdicts import MAX_EVIDENCE, Label
from veridic_models.batching import Logits
from veridic_verifier.deiste.config import Rule

LABELS = (Label.SUPPORTS, Label.REFUTES, Label.NOT_ENOUGH_INFO)
_NEI = LABELS.index(Label.NOT_ENOUGH_INFO)
_NEARLY_ZERO = 1e-6


class Decision(NamedTuple):
    label: Label
    cited: tuple[Cited, ...]


def decide(probabilities: Logits, rule: Rule) -> Decision:
    """`probabilities` is (sentences, 3), the nearest sentence first."""
    read = probabilities[: rule.sentences]
    strongest = read[:, :_NEI].max(axis=0).tolist()
    column = int(np.argmax(strongest)) if max(strongest) > rule.threshold else _NEI
    scores = read[:, column].tolist()
    carriers = np.flatnonzero(read.argmax(axis=1) == column).tolist()
    if column != _NEI:  # The surest NOT ENOUGH INFO is the least relevant, so those stay nearest first.
        carriers.sort(key=lambda index: -scores[index])
    cited = (
        Cited(index=i, used=column != _NEI and scores[i] > rule.threshold) for i in carriers[:MAX_EVIDENCE]
    )
    return Decision(LABELS[column], tuple(cited))


def label_probabilities(probabilities: Logits, rule: Rule) -> dict[Label, float]:
    """The paper gives none for a claim. These weigh each side's best odds against the threshold's."""
    strongest = probabilities[: rule.sentences, :_NEI].max(axis=0)
    chances = np.clip([*strongest.tolist(), rule.threshold], _NEARLY_ZERO, 1 - _NEARLY_ZERO)
    odds = (chances / (1 - chances)) ** (1 / rule.temperature)
    return dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True))
