import numpy as np
import pytest

from navalsim_core import NavalsimError
from navalsim_tools.pace.results.comparison import compare_results
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.targets import Target, evaluate_targets
from navalsim_tools.testing.pace import make_result


def test_fraction_metric_uses_wilson_interval_and_excludes_draws():
    struck = ["cabal"] * 8 + ["crown"] * 2 + ["both", None]
    estimate = METRICS["crown_wins"].estimate(make_result(struck=side) for side in struck)
    assert (estimate.value, estimate.fights) == (0.8, 10)
    z = 1.96
    half_width = z * np.sqrt(0.8 * 0.2 / 10 + z * z / 400)
    expected = (0.8 + z * z / 20 + np.array([-half_width, half_width])) / (1 + z * z / 10)
    assert [estimate.low, estimate.high] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("metric", "field", "mean"), [("duration_s", "duration_s", 5), ("tacks", "tacks", 5)]
)
def test_interval_has_about_95_percent_coverage(metric, field, mean):
    samples = np.random.default_rng(1).normal(mean, 1, (200, 30))
    estimates = [
        METRICS[metric].estimate(make_result(**{field: number}) for number in sample) for sample in samples
    ]
    assert 180 <= sum(estimate.low <= mean <= estimate.high for estimate in estimates) <= 198


def test_single_result_has_value_but_no_interval():
    estimate = METRICS["duration_s"].estimate([make_result()])
    assert (estimate.value, estimate.low, estimate.high) == (300, None, None)


def test_each_pair_target_reports_worst_unordered_pair():
    results = [make_result()] * 96 + [
        make_result(crown="cutter", struck=None),
        make_result(cabal="cutter"),
    ] * 2
    targets = [
        Target("", "decided", ["standard"], each_pair=per_pair, at_least=0.95) for per_pair in (False, True)
    ]
    pooled, each_pair = evaluate_targets(targets, results)
    assert pooled.status == "met?"
    assert (each_pair.status, each_pair.worst_pair, each_pair.estimate.value) == (
        "missed",
        "brig:cutter",
        0.5,
    )


def test_target_without_matching_results_is_skipped():
    assert not list(evaluate_targets([Target("", "decided", ["fleet"], at_least=1)], [make_result()]))


def make_timed_results(durations_s):
    return [
        make_result(seed, duration_s=duration_s, first_shot_s=None)
        for seed, duration_s in enumerate(durations_s)
    ]


def test_paired_comparison_detects_shift_smaller_than_seed_spread():
    durations_s = np.random.default_rng(2).uniform(200, 600, 40)
    count, differences = compare_results(
        make_timed_results(durations_s), make_timed_results(durations_s[:30] + 15)[::-1]
    )
    assert count == 30
    assert [difference.metric for difference in differences if difference.is_significant] == ["duration_s"]


def test_random_noise_is_not_significant():
    samples = np.random.default_rng(3).uniform(200, 600, (10, 2, 12))
    assert not any(
        difference.is_significant
        for old, new in samples
        for difference in compare_results(make_timed_results(old), make_timed_results(new))[1]
    )


def test_comparison_rejects_disjoint_seeds():
    with pytest.raises(NavalsimError, match="share no fight"):
        compare_results([make_result(1)], [make_result(2)])


def estimate_value(metric, *results):
    return METRICS[metric].estimate(make_result(**fields) for fields in results).value


def make_line_drill(**findings):
    return {"scenario": "line-ahead", "findings": findings}


@pytest.mark.parametrize(
    ("metric", "results", "expected"),
    [
        ("parallel", [{"parallel_s": 240}, {"parallel_s": 0, "duration_s": 780}, {"parallel_s": None}], 0.25),
        ("long_lulls", [{"longest_lull_s": value} for value in (120, 121, None, 5)], 0.5),
        ("raked", [{"raked_casualties": 30, "casualties": 40}, {"casualties": 60}], 0.3),
        (
            "won_cheaply",
            [{"losses": {"crown": 0.14, "cabal": 0.3}}, {}, {"struck": None}, {"struck": "both"}],
            0.25,
        ),
        ("winner_mean_loss", [{}, {}, {"struck": "crown", "losses": {"cabal": 0.5}}, {"struck": None}], 0.3),
        ("beaten_drive", [{}, {"struck": None}], 0.7),
        ("tacks_begun", [{"tacks_begun": 3}, {}], 1.5),
        ("tacks_made", [{"tacks_begun": 4, "tacks_made": 3}, {}], 0.75),
        ("bare_poles", [{"bare_poles_s": 96}, {}], 0.1),
        ("hulls_touch", [{"enemy_touches": 3}, {"ally_touches": 1}], 0.5),
        (
            "windward_wins",
            [{"scenario": "weather-gage", "struck": value} for value in ("cabal", None)] + [{}],
            0.5,
        ),
        ("kept_in_action", [{"out_of_action_s": value} for value in (180, 181, None)], 0.5),
        ("formed", [make_line_drill(formed_s=900), make_line_drill(formed_s=902)], 0.5),
        (
            "formed_in_time",
            [
                make_line_drill(formed_s=950, allowed_s=950),
                make_line_drill(formed_s=99, allowed_s=98),
                make_line_drill(allowed_s=60),
                make_line_drill(allowed_s=900),
            ],
            0.25,
        ),
        ("line_before_action", [{"findings": {"line_at_m": value}} for value in (0, 410)] + [{}], 0.5),
        (
            "stopped_in_time",
            [{"scenario": "heave-to", "findings": value} for value in ({"stopped_s": 120}, {})],
            0.5,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_metric_matches_its_definition(metric, results, expected):
    assert estimate_value(metric, *results) == pytest.approx(expected)


def test_each_approach_target_reports_worst_side_and_direction():
    results = [make_result(seed, struck=None if seed % 4 == 3 else "cabal") for seed in range(8)]
    [verdict] = evaluate_targets(
        [Target("", "decided", ["standard"], each_approach=True, at_least=0.5)], results
    )
    assert (verdict.met, verdict.worst_pair) == (False, "as the Cabal, to starboard")
