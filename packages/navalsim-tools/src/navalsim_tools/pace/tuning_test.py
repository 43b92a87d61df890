from types import SimpleNamespace

import pytest

from navalsim_core import GRADES, load_rules
from navalsim_tools.pace.captains import flatten_stats
from navalsim_tools.pace.matches.match_spec import FIRST_TUNING_SEED
from navalsim_tools.pace.tuning import Objective, SearchConfig, Tuner
from navalsim_tools.testing.pace import get_captain_stat_names, make_result

OBJECTIVE = Objective(
    undecided=1,
    failed_tack=0.5,
    share_parallel=1,
    parallel_allowed=0.5,
    touch=0.2,
    share_in_irons=5,
    minute_of_lull=0.2,
    lull_allowed_s=90,
    minute_of_fight=0.1,
    fight_allowed_s=300,
    beating_skill=0.5,
)


@pytest.mark.parametrize(
    "overrides",
    [
        {"struck": "crown"},
        {"struck": None},
        {"tacks_begun": 1},
        {"parallel_s": 121},
        {"enemy_touches": 1},
        {"longest_lull_s": 91},
        {"duration_s": 301},
    ],
    ids=str,
)
def test_loss_is_zero_for_clean_win_and_positive_for_each_penalty(overrides):
    clean = make_result(challenger="cabal", tacks=3, tacks_begun=3, tacks_made=3, parallel_s=120)
    assert (
        OBJECTIVE.compute_loss(clean, "normal")
        == 0
        < OBJECTIVE.compute_loss(make_result(challenger="cabal", **overrides), "normal")
    )


def test_beating_skilled_bot_is_penalized_except_for_hard_grade():
    won, lost = (
        make_result(scenario="skilled", challenger="cabal", struck=side) for side in ("cabal", "crown")
    )
    assert [OBJECTIVE.compute_loss(result, "normal") for result in (won, lost)] == [0.5, 0]
    assert [OBJECTIVE.compute_loss(result, "hard") for result in (won, lost)] == [0, 1]


def test_search_converges_to_known_optimum_on_tuning_seeds(tmp_path):
    rules, seeds = load_rules(), set()
    spans = {name: rules.stats[name].high - rules.stats[name].low for name in get_captain_stat_names()}
    optimum = {name: rules.stats[name].low + 0.7 * span for name, span in spans.items()}

    def compute_error(captain):
        return sum(abs(value - optimum[name]) / spans[name] for name, value in captain)

    def run_matches(_rules, specs, _on_progress):
        seeds.update(spec.seed for spec in specs)
        return [make_result(longest_lull_s=90 + 60 * compute_error(spec.captain)) for spec in specs]

    tuner = Tuner(rules, SearchConfig(list(spans), OBJECTIVE, population=8, fights=2, seed=0), tmp_path)
    for _ in range(25):
        tuner.run_generation(SimpleNamespace(run_matches=run_matches), print, "Today")
    assert compute_error(tuner.best) < 0.02
    assert min(seeds) >= FIRST_TUNING_SEED


@pytest.mark.parametrize("grade", GRADES)
def test_search_runs_and_writes_only_configured_grade(grade, tmp_path):
    rules, grades = load_rules(), set()

    def run_matches(_rules, specs, _on_progress):
        grades.update(spec.grade for spec in specs)
        return [make_result(duration_s=301 + index) for index in range(len(specs))]

    tuner = Tuner(
        rules, SearchConfig(get_captain_stat_names(), OBJECTIVE, 4, fights=1, seed=0, grade=grade), tmp_path
    )
    tuner.run_generation(SimpleNamespace(run_matches=run_matches), print, "Today")
    before, after = flatten_stats(rules), flatten_stats(load_rules(tmp_path))
    prefix = "" if grade == "normal" else f"{grade}."
    assert after == before | {prefix + stat: value for stat, value in tuner.best}
    assert grades == {grade}
