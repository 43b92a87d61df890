"""Root finding on a noisy metric: the parameter value at which it equals a target."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from attrs import frozen

from navalsim_tools.pace.results.estimates import Estimate

_REFINE_FACTORS = (4, 8)
"""The seed count of each refinement step, as a multiple of the sweep's seed count."""
_VALIDATION_FACTOR = 8
TOTAL_SEED_FACTOR = max(_REFINE_FACTORS) + _VALIDATION_FACTOR
"""The seeds that `find_target_value` uses, as a multiple of the sweep's seed count."""

Evaluator = Callable[[float, range], Estimate | None]
"""Simulates a range of seeds at one value. Returns None if the metric applies to none of the matches."""


@frozen
class SweepPoint:
    value: float
    estimate: Estimate | None


def round_value(value: float) -> float:
    """Round `value` to the 4 significant digits that are printed, so the printed value is the one run."""
    return float(f"{value:.4g}")


def find_target_value(
    evaluate: Evaluator, points: Sequence[SweepPoint], seeds: range, target: float
) -> SweepPoint | None:
    """Return the value at which `points` first cross `target`, with an estimate on unused seeds; or None.

    Estimates are too noisy for bisection, so each guess is evaluated on more seeds than the last, and
    corrected using the slope between the two points that bracket `target`.
    """
    errors = [(point.value, point.estimate.value - target) for point in points if point.estimate]
    brackets = ((left, right) for left, right in pairwise(errors) if left[1] * right[1] <= 0)
    if (crossing := next(brackets, None)) is None:
        return None
    (low, low_error), (high, high_error) = crossing
    step = high - low
    inverse_slope = step / (high_error - low_error) if high_error != low_error else 0
    lower, upper = max(low - step, points[0].value), min(high + step, points[-1].value)

    guess = round_value(low - low_error * inverse_slope)
    for factor in _REFINE_FACTORS:
        used_seeds = range(seeds.start, seeds.start + factor * len(seeds))
        if estimate := evaluate(guess, used_seeds):
            guess = round_value(min(max(guess - (estimate.value - target) * inverse_slope, lower), upper))
    return SweepPoint(
        guess, evaluate(guess, range(used_seeds.stop, used_seeds.stop + _VALIDATION_FACTOR * len(seeds)))
    )
