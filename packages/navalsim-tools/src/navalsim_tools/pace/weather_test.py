from pathlib import Path

import pytest

from navalsim_core import Battle, Conditions, Setup, ShipSetup, load_rules
from navalsim_tools.pace.execution.collector import MetricsCollector
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import read_report
from navalsim_tools.pace.results.targets import Target, evaluate_targets
from navalsim_tools.testing.pace import make_result, run_pace

QUERY = "rules=extended&wind=26&from=45&range=600&hour=7&weather=rising&start=lines"


def test_run_uses_conditions_from_link(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    link = f"navalsim://battle?crown=brig&cabal=brig&seed=1&{QUERY}"
    run_pace("run", "--link", link, "--seeds", 1, "--first-seed", 1, "--jobs", 1, "--json", "pace.json")
    [match], battle = read_report(Path("pace.json")).fights, Battle(Setup.from_link(link))
    battle.run(match.duration_s)
    assert match.digest == battle.digest()


@pytest.mark.parametrize(("seed", "wind_kn"), [(3, 8), (4, 20), (5, 32)])
def test_scenario_conditions_override_link_conditions(seed, wind_kn):
    spec = MatchSpec("chase-steady", "brig", "brig", seed, query=QUERY)
    assert MatchRunner(load_rules(ruleset="extended")).create_battle(spec).setup.conditions == Conditions(
        wind_kn=wind_kn, wind_from_deg=45, range_yd=600, hour=7, weather="steady", start="chase"
    )


@pytest.mark.parametrize(("sail", "expected"), [("full", 1), ("topsails", 0)])
def test_topmast_lost_to_wind_is_counted(sail, expected):
    ships = [
        ShipSetup("frigate", "crown", commander="player", sail=sail),
        ShipSetup("brig", "cabal", commander="none"),
    ]
    battle = Battle(Setup(ships, ruleset="extended", conditions=Conditions(wind_kn=46, weather="steady")))
    collector = MetricsCollector(battle, 10)
    while battle.time_s < 200 and collector.snapshot.ships[0].canvas_standing == 1:
        battle.run(10)
        collector.add_snapshot(battle.snapshot())
    assert (
        collector.compute_fields()["carried_away"] == collector.compute_fields()["topmasts_down"] == expected
    )


def test_each_conditions_target_reports_worst_wind():
    results = [
        make_result(seed, scenario="lines-rising", struck=None if seed == 2 else "cabal") for seed in range(6)
    ]
    [verdict] = evaluate_targets(
        [Target("", "decided", ["weathers"], each_conditions=True, at_least=0.8)], results
    )
    assert (verdict.worst_pair, verdict.estimate.value) == ("lines-rising at 32 kn", 0.5)


def test_escapes_metric_counts_only_chase_scenarios():
    results = [make_result(scenario=name, struck=None) for name in ("chase-steady", "lines-steady")]
    assert METRICS["escapes"].estimate([*results, make_result(scenario="chase-rising")]).value == 0.5
