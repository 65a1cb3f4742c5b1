"""Fits a calibration to labelled feature rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from veridic_verifier.config import LABELS, Calibration

PRIOR_STRENGTH = 2.0
"""Pulls toward the calibration in use, so that a few hundred claims adjust it and do not replace it."""


@dataclass(frozen=True)
class Observation:
    features: Sequence[float]
    right: tuple[bool, ...]
    """For each of `LABELS`, whether it is right. "Not supported" allows two."""
    weight: float = 1


def fit_calibration(observations: Sequence[Observation], prior: Calibration | None) -> Calibration:
    """Logistic regression. It is written out because no library's takes a choice of right labels."""
    inputs = np.array([[*observation.features, 1] for observation in observations])
    right = np.array([observation.right for observation in observations])
    weights = np.array([observation.weight for observation in observations])
    start = np.eye(len(LABELS), inputs.shape[1]) if prior is None else np.c_[prior.weights, prior.biases]

    def cost(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        matrix = flat.reshape(start.shape)
        chances = softmax(inputs @ matrix.T, axis=1)
        likelihood = (chances * right).sum(1, keepdims=True) + 1e-12
        errors = (chances - chances * right / likelihood) * weights[:, None]
        loss = -weights @ np.log(likelihood[:, 0]) + PRIOR_STRENGTH / 2 * ((matrix - start) ** 2).sum()
        return loss, (errors.T @ inputs + PRIOR_STRENGTH * (matrix - start)).ravel()

    fitted = minimize(cost, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(start.shape).round(4)
    return Calibration(weights=fitted[:, :-1].tolist(), biases=fitted[:, -1].tolist())
