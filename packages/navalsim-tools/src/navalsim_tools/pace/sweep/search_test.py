import random
from statistics import fmean

import pytest

from navalsim_tools.pace.results.estimates import Estimate
from navalsim_tools.pace.sweep.search import SweepPoint, find_target_value

SEEDS = range(100, 150)


def run_search(curve, target, noise=0.0):
    """Return the solution for `curve` sampled at 1 to 8, and the seed range of each evaluation."""
    seed_ranges = []

    def evaluate_value(value, seeds):
        seed_ranges.append(seeds)
        factor = fmean(random.Random(f"{value} {seed}").gauss(1, noise) for seed in seeds)
        return Estimate(curve(value) * factor, None, None, len(seeds))

    return find_target_value(
        evaluate_value,
        [SweepPoint(value, evaluate_value(value, SEEDS)) for value in range(1, 9)],
        SEEDS,
        target,
    ), seed_ranges


@pytest.mark.parametrize(("curve", "target"), [(lambda x: 100 + 10 * x * x, 300), (lambda x: 900 / x, 350)])
def test_search_converges_on_noisy_monotonic_curve(curve, target):
    solution, _ = run_search(curve, target, noise=0.3)
    assert curve(solution.value) == pytest.approx(target, rel=0.04)


def test_solution_is_validated_on_unused_seeds():
    solution, (*search_seeds, validation_seeds) = run_search(lambda x: x, 2.5)
    assert (solution.value, solution.estimate.fights) == (2.5, len(validation_seeds))
    assert set(validation_seeds).isdisjoint(seed for seeds in search_seeds for seed in seeds)


def test_unreachable_target_causes_no_extra_evaluations():
    assert run_search(lambda x: x, 9) == (None, [SEEDS] * 8)


def test_constant_curve_at_target_returns_lowest_value():
    assert run_search(lambda _: 1, 1)[0].value == 1
