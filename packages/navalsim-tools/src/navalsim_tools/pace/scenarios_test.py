"""Drills that measure one ship's sailing and gunnery under the built-in Extended rules."""

from statistics import fmean

import pytest

from navalsim_core import load_rules
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.match_spec import MatchSpec

RULES = load_rules(ruleset="extended")
RUNNER = MatchRunner(RULES)


def measure_mean(scenario, finding, ship_class="frigate", seed_count=4):
    specs = (MatchSpec(scenario, ship_class, ship_class, seed) for seed in range(seed_count))
    return fmean(RUNNER.run_match(spec).result.findings[finding] for spec in specs)


@pytest.mark.parametrize("ship_class", RULES.classes)
def test_captain_makes_good_over_minimum_speed_to_windward(ship_class):
    assert measure_mean("beat", "windward_kn", ship_class) >= 1.2


def test_classes_keep_their_launch_order_of_no_go_angles():
    launch = load_rules().classes
    assert sorted(launch, key=lambda key: RULES.classes[key].no_go_deg) == sorted(
        launch, key=lambda key: launch[key].no_go_deg
    )


def test_chain_cripples_at_100_m_and_is_worse_than_round_shot_at_300_m():
    assert measure_mean("salvos-chain-100", "spars_felled", seed_count=12) > 1.5
    assert measure_mean("salvos-chain-300", "spars_felled", seed_count=12) < 0.5
    assert measure_mean("salvos-chain-300", "men_hit") < measure_mean("salvos-round-300", "men_hit")
