"""Bradley-Terry ratings and their bootstrap confidence intervals.

Scores are indexed `[seed, captain, opponent]`, and hold the captain's fraction of the points for that seed.
Totals are sums over seeds, plus one drawn seed so that an unbeaten captain has a finite rating.
"""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from navalsim_tools.pace.results.estimates import CONFIDENCE

Floats = NDArray[np.float64]

ANCHOR_RATING = 1000
_ELO_SCALE = 400 / math.log(10)  # a difference of 400 points means odds of 10 to 1
_DRAW_SCORE = 0.5
_RESAMPLES = 2000
_NEWTON_STEPS = 50


def sum_scores(scores: Floats) -> Floats:
    return np.asarray(scores.sum(axis=0) + _DRAW_SCORE)


def resample_totals(scores: Floats) -> Floats:
    """Return Bayesian bootstrap totals of `scores`, weighted per seed since its matches are correlated."""
    rng = np.random.default_rng(0)
    weighted = [np.tensordot(rng.exponential(size=len(scores)), scores, 1) for _ in range(_RESAMPLES)]
    return np.array(weighted) + rng.gamma(_DRAW_SCORE, size=(_RESAMPLES, *scores.shape[1:]))


def fit_ratings(points: Floats, anchor: int) -> Floats:
    """Return maximum-likelihood ratings for `points` (one table of totals, or a stack) by Newton's method."""
    identity = np.eye(points.shape[-1])
    games, strengths = points + points.mT, np.zeros(points.shape[:-1])
    for _ in range(_NEWTON_STEPS):
        expected = scipy.special.expit(strengths[..., :, None] - strengths[..., None, :])
        gradient, variance = (points - games * expected).sum(axis=-1), games * expected * expected.mT
        # Only rating differences matter, so add 1 to fix their sum and make the system non-singular.
        hessian = identity * variance.sum(axis=-1, keepdims=True) - variance + 1
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        strengths += step / np.maximum(1, abs(step).max(axis=-1, keepdims=True))
    return ANCHOR_RATING + _ELO_SCALE * (strengths - strengths[..., [anchor]])


def compute_interval(value: float, resampled: Floats) -> tuple[float, float]:
    """Return the central `CONFIDENCE` interval of `resampled`, widened if necessary to include `value`."""
    low, high = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return min(value, float(low)), max(value, float(high))
