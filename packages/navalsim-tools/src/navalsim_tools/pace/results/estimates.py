"""Estimation of a metric's value and confidence interval from a set of match results."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
import scipy
from attrs import frozen
from numpy.typing import NDArray

from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.matches.scenarios import SCENARIOS

CONFIDENCE = 0.95

Sample = float | tuple[float, float] | None
"""One match's value for a metric: a number, a (numerator, denominator) pair, or None if inapplicable."""


@frozen
class Estimate:
    """A value, its 95% interval and its match count. `low` or `high` is None if there are too few matches."""

    value: float
    low: float | None
    high: float | None
    fights: int


@frozen
class Metric:
    label: str
    description: str
    """A one-line definition."""
    extract: Callable[[MatchResult], Sample]
    kind: Literal["fraction", "median", "rate", "count"]
    """The fraction of true samples, their median, or a ratio of sums. A subclass computes "count"."""
    unit: Literal["%", "s", "m", ""]
    in_drills: bool = False

    def collect_samples(self, results: Iterable[MatchResult]) -> NDArray[Any]:
        """Return a (numerator, denominator) row per result, or (0, 0) where the metric does not apply."""
        rows = []
        for result in results:
            sample = None if SCENARIOS[result.scenario].drill and not self.in_drills else self.extract(result)
            rows.append((0, 0) if sample is None else sample if isinstance(sample, tuple) else (sample, 1))
        return np.array(rows, dtype=float).reshape(-1, 2)

    def estimate(self, results: Iterable[MatchResult]) -> Estimate | None:
        samples = self.collect_samples(results)
        numerators, denominators = samples[samples[:, 1] > 0].T
        if not len(numerators):
            return None
        if self.kind == "median":
            statistics = _estimate_median(numerators)
        else:
            statistics = _estimate_ratio(numerators, denominators, self.kind == "fraction")
        value, low, high = (float(f"{number:.5g}") for number in statistics)
        high = min(high, 1.0) if self.unit == "%" else high
        return Estimate(
            value, None if math.isnan(low) else low, None if math.isnan(high) else high, len(denominators)
        )

    def format_value(self, value: float | None) -> str:
        if value is None:
            return "?"
        match self.unit:
            case "%" if 0 < abs(value) < 0.01:
                return f"{100 * value:.2f}%"
            case "%":
                return f"{100 * value or 0:.3g}%"
            case "s":
                return "{}:{:02}".format(*divmod(round(value), 60))
            case "m":
                return f"{value:.0f} m"
        return f"{value:.3g}"

    def format_interval(self, estimate: Estimate) -> str:
        if estimate.low == estimate.high:
            return ""
        return f"{self.format_value(estimate.low).removesuffix('%')}–{self.format_value(estimate.high)}"


define_fraction = partial(Metric, kind="fraction", unit="%")
define_rate = partial(Metric, kind="rate", unit="%")
define_median = partial(Metric, kind="median", unit="s")


def _estimate_median(values: NDArray[Any]) -> tuple[float, float, float]:
    """Return the median of `values`, and a distribution-free interval from order statistics."""
    low, high = scipy.stats.quantile_test(values).confidence_interval(CONFIDENCE)
    return float(np.median(values)), low, high


def _estimate_ratio(
    numerators: NDArray[Any], denominators: NDArray[Any], is_binary: bool
) -> tuple[float, float, float]:
    """Return the ratio of sums and its interval: Wilson if `is_binary`, else Student's t per match."""
    count, ratio = len(denominators), math.fsum(numerators) / math.fsum(denominators)
    if is_binary:
        low, high = scipy.stats.binomtest(int(numerators.sum()), count).proportion_ci(CONFIDENCE, "wilson")
        return ratio, low, high
    if count < 2:
        return ratio, math.nan, math.nan
    sum_of_squares = math.fsum((numerators - ratio * denominators) ** 2)
    error = math.sqrt(sum_of_squares * count / (count - 1)) / math.fsum(denominators)
    half_width = scipy.stats.t.ppf((1 + CONFIDENCE) / 2, count - 1) * error
    return ratio, max(0, ratio - half_width), ratio + half_width
