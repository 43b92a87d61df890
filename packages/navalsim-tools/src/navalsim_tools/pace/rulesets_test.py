import json
from pathlib import Path

import pytest

from navalsim_core import SIDES, Battle, Modifier, Scene, Setup, ShipSetup, load_rules
from navalsim_tools.pace.execution.collector import MetricsCollector
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.historical_actions import ACTIONS
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.matches.run_plan import parse_scenarios
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import read_report
from navalsim_tools.testing.pace import QUICK_OPTIONS, make_guess, make_result, run_pace, write_data

LINK = "navalsim://battle?crown=brig:hard:gunner:surgeon&cabal=cutter&seed=1&rules=extended"


@pytest.fixture(autouse=True)
def temp_cwd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def runner():
    return MatchRunner(load_rules(ruleset="extended"))


def test_link_ruleset_and_officers_apply_to_run_and_record():
    options = ("--seeds", 1, "--first-seed", 1, "--jobs", 1)
    result = run_pace("run", "--link", LINK, *options, "--json", "pace.json", "--html", "pace.html")
    report, battle = read_report(Path("pace.json")), Battle(Setup.from_link(LINK))
    [match] = report.fights
    battle.run(match.duration_s)
    assert (report.ruleset, match.pair) == ("extended", "brig@hard@gunner@surgeon:cutter")
    assert match.digest == battle.digest()
    assert "Extended rules" in result.stdout
    assert {verdict.target.rules for verdict in report.targets} == {"extended"}
    assert "--rules" in Path("pace.html").read_text(encoding="utf-8")

    for option in (("--rules", "Extended"), ("--link", LINK)):
        run_pace("record", "standard", match.pair, 1, *option, "-o", "fight.json")
        assert Scene.load("fight.json").setup == battle.setup


def test_compare_reuses_report_ruleset_and_prints_mismatch(tmp_path):
    for ruleset in ("launch", "extended"):
        run_pace("run", *QUICK_OPTIONS, "--rules", ruleset, "--json", f"{ruleset}.json")
    assert "after has rules=extended" in run_pace("compare", "launch.json", "extended.json").stdout
    assert read_report(Path("launch.json")).fights[0].masts_down is None
    same = run_pace("compare", "extended.json", write_data(tmp_path / "same", "levers.json"), "--jobs", 1)
    assert ("Before has" in same.stdout, "moved" in same.stdout, same.exit_code) == (False, False, 0)


def test_ladder_preserves_officers():
    options = ("--pairs", "cutter@gunner:cutter", "--rules", "extended", "--seeds", 1, "--jobs", 1)
    run_pace("ladder", "easy", "normal", *options, "--json", "ladder.json")
    assert json.loads(Path("ladder.json").read_text())["fights"][0]["pair"] == "cutter@easy@gunner:cutter"


def test_extended_lever_is_logged_only_for_extended_rules(tmp_path):
    data = (
        "--data",
        write_data(tmp_path / "mine", "extended/levers.json", accuracy={"dispersion": make_guess(2)}),
    )
    extended = ("--rules", "extended", *data)
    assert run_pace("check", *data).exit_code == 0
    assert "extended/levers.json: accuracy.dispersion is 2" in run_pace("check", *extended).stderr
    run_pace("log", "--symptom", "Misses", "--reason", "Truer", *QUICK_OPTIONS, *extended)
    assert (run_pace("check", *data).exit_code, run_pace("check", *extended).exit_code) == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scenarios", "boarder"], "add --rules extended"),
        (["--pairs", "brig@gunner:brig"], "add --rules extended"),
        (["--rules", "extended", "--pairs", "brig@guner:brig"], "did you mean gunner?"),
        (["--rules", "extended", "--pairs", "brig@gunner@gunner:brig"], "twice"),
        (["--pairs", "brig@hard@easy:brig"], "both hard and easy"),
        (["--rules", "launch", "--link", LINK], "leave one out"),
        (["--link", LINK, "--link", "navalsim://battle?crown=brig&cabal=brig"], "one at a time"),
    ],
)
def test_options_invalid_for_ruleset_print_one_line_error(arguments, message):
    result = run_pace("run", *arguments)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert message in result.output


def test_all_scenarios_group_depends_on_ruleset():
    assert "boarder" in set(parse_scenarios(["all"], "extended")) - set(parse_scenarios(["all"], "launch"))


@pytest.mark.parametrize("seed", [0, 1])
def test_officers_and_fixed_shot_alternate_sides_by_seed(runner, seed):
    ships = runner.create_battle(MatchSpec("officer", "brig@gunner", "brig", seed)).setup.ships
    assert (ships[seed].officers, ships[1 - seed].officers) == (("gunner",), ())
    for scenario, fixed_index in (("only-chain", seed), ("flight-chain", 1 - seed)):
        battle = runner.create_battle(MatchSpec(scenario, "brig", "brig", seed))
        assert [battle.explain(index, "loads").effective for index in (fixed_index, 1 - fixed_index)] == [
            1,
            3,
        ]


@pytest.mark.parametrize("name", ACTIONS)
def test_action_ships_match_historical_crew_and_broadside(runner, name):
    action = ACTIONS[name]
    battle = runner.create_battle(MatchSpec(name, action.ship_class, action.ship_class, 0))
    for ship, historical in zip(battle.snapshot().ships, (action.crown, action.cabal), strict=True):
        assert ship.complement == historical.crew
        assert ship.particulars.broadside_lb == pytest.approx(historical.broadside_lb, rel=0.05)


def test_action_matches_only_if_both_losses_are_in_simulated_range():
    def make_results(name, max_loss):
        return [
            make_result(seed, scenario=name, losses=dict.fromkeys(SIDES, max_loss * seed / 100))
            for seed in range(101)
        ]

    # Historical losses are 3% and 29% in action-1, and 7% and 82% in action-2.
    results = [*make_results("action-1", 0.4), *make_results("action-2", 0.4), make_result()]
    assert METRICS["actions_matched"].estimate(results).value == 1
    assert METRICS["actions_matched"].estimate(make_results("action-1", 0.3)).value == 0


def test_capture_sets_ended_by_boarding():
    modifiers = (Modifier("board_odds", multiply=0.01), Modifier("reload_s", multiply=50))
    attacker = ShipSetup("frigate", "crown", x_m=0, y_m=0, heading_deg=90, speed_kn=0, modifiers=modifiers)
    target = ShipSetup("brig", "cabal", commander="none", x_m=0, y_m=-20, heading_deg=90, frozen=True)
    rules = load_rules({"crew": {"stats": {"cut_free_per_s": make_guess(0)}}})
    battle = Battle(Setup([attacker, target], ruleset="extended"), rules)
    collector = MetricsCollector(battle, 10)
    while not battle.decided and battle.time_s < 600:
        assert not collector.compute_fields()["ended_by_boarding"]
        battle.run(10, until_decided=True)
        collector.add_snapshot(battle.snapshot())
    fields = collector.compute_fields()
    assert (fields["ended_by_boarding"], fields["grapples"]) == (True, {"crown": 1, "cabal": 0})
    assert 0 < fields["melee_s"] < fields["duration_s"]
