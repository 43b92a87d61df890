"""Paired comparison of two sets of results on the same seeds, with significance tests."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core import NavalsimError
from navalsim_tools.pace.execution.match_result import MatchResult, group_results
from navalsim_tools.pace.levers import Levers, get_global_name
from navalsim_tools.pace.results.estimates import Metric
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import Report

FALSE_DISCOVERY_RATE = 0.05
_RESAMPLES = 4999
_BATCH_SIZE = 250


@frozen
class Difference:
    scenario: str
    metric: str
    before: float
    after: float
    p_value: float
    """Adjusted for the number of metrics compared."""

    @property
    def is_significant(self) -> bool:
        return self.p_value <= FALSE_DISCOVERY_RATE

    @property
    def verdict(self) -> str:
        return "exceeds noise" if self.is_significant else "within noise"

    @property
    def change(self) -> str:
        return _format_change(self.before, self.after)


@frozen
class ParameterChange:
    """A lever or captain stat in two reports. `before` or `after` is None if that report lacks it."""

    name: str
    before: float | None
    after: float | None

    @property
    def changed(self) -> bool:
        return self.before != self.after

    @property
    def cells(self) -> list[str]:
        """The formatted `before`, `after` and percentage change."""
        values = ["none" if value is None else f"{value:g}" for value in (self.before, self.after)]
        return [*values, _format_change(self.before, self.after)]


def _format_change(before: float | None, after: float | None) -> str:
    if before is None or after is None or before == after:
        return ""
    return f"{(after - before) / abs(before):+.1%}" if before else "from 0"


def compare_parameters(before: Report, after: Report) -> dict[str, list[ParameterChange]]:
    """Return the levers and captain stats of both reports. A missing class lever uses the global one."""

    def get_lever(levers: Levers, name: str) -> float | None:
        return levers.get(name, levers.get(get_global_name(name)))

    return {
        "Levers": [
            ParameterChange(name, get_lever(before.levers, name), get_lever(after.levers, name))
            for name in sorted(before.levers | after.levers)
        ],
        "Captain": [
            ParameterChange(name, before.captain.get(name), after.captain.get(name))
            for name in before.captain | after.captain
        ],
    }


def compare_results(
    before: Sequence[MatchResult], after: Sequence[MatchResult]
) -> tuple[int, list[Difference]]:
    """Return the number of matches in both sets, and a `Difference` per scenario and metric over those."""
    after_by_key = {result.key: result for result in after}
    shared = [result for result in before if result.key in after_by_key]
    if not shared:
        raise NavalsimError("the reports share no fight; run both with the same scenarios, pairs and seeds")
    rows = []
    for scenario, old in group_results(shared, lambda result: result.scenario).items():
        new = [after_by_key[result.key] for result in old]
        for name, metric in METRICS.items():
            if (old_estimate := metric.estimate(old)) and (new_estimate := metric.estimate(new)):
                p_value = _compute_p_value(metric, old, new)
                rows.append((scenario, name, old_estimate.value, new_estimate.value, p_value))
    adjusted = scipy.stats.false_discovery_control([row[-1] for row in rows])
    return len(shared), [Difference(*row[:-1], float(p)) for row, p in zip(rows, adjusted, strict=True)]


def _compute_p_value(metric: Metric, old: Sequence[MatchResult], new: Sequence[MatchResult]) -> float:
    """Return the p-value of a paired permutation test of `metric` between `old` and `new`."""
    before, after = metric.collect_samples(old), metric.collect_samples(new)
    if metric.kind == "median":
        # Compare mean ranks instead of medians, so that permutations need no sorting.
        pooled = np.concatenate([before, after])
        valid = pooled[:, 1] > 0
        pooled[valid, 0] = scipy.stats.rankdata(pooled[valid, 0])
        before, after = np.split(pooled, 2)
    if len(old) < 2 or np.array_equal(before, after):
        return 1.0
    numerators, denominators = np.concatenate([before, after]).T

    def compute_statistic(first: NDArray[Any], second: NDArray[Any], axis: int) -> NDArray[Any]:
        first_ratio, second_ratio = (
            numerators[indices].sum(axis) / np.maximum(denominators[indices].sum(axis), 1e-9)
            for indices in (first, second)
        )
        return np.asarray(abs(second_ratio - first_ratio))

    result = scipy.stats.permutation_test(
        np.arange(len(numerators)).reshape(2, -1),
        compute_statistic,
        permutation_type="samples",
        alternative="greater",
        n_resamples=_RESAMPLES,
        batch=_BATCH_SIZE,
        random_state=np.random.default_rng(0),
    )
    return float(result.pvalue)
