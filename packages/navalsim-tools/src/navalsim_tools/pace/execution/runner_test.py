import pytest
from attrs import evolve

from navalsim_core import SIDES, Battle, Setup, ShipSetup, load_rules
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.levers import get_levers
from navalsim_tools.pace.matches.bots import SkilledBot, SkilledRandomSideBot, WeaveBot
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.matches.run_plan import RunPlan
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.testing.pace import make_guess


@pytest.fixture
def short_time_limit(monkeypatch):
    """Limit every scenario to 30 s."""
    for name, scenario in SCENARIOS.items():
        monkeypatch.setitem(SCENARIOS, name, evolve(scenario, limit_s=30))


@pytest.mark.usefixtures("short_time_limit")
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_scenario_replays_from_its_record(scenario):
    rules = load_rules(ruleset="extended" if SCENARIOS[scenario].extended else "launch")
    output = MatchRunner(rules).run_match(MatchSpec(scenario, "brig", "brig", seed=3))
    replay = Battle.replay(output.battle.record())
    replay.run(output.result.duration_s)
    assert replay.digest() == output.result.digest


def test_standard_scenario_has_every_ordered_class_pair():
    specs = RunPlan(["standard"], None, seeds=1, first_seed=0).list_matches(load_rules())
    assert len({(spec.crown, spec.cabal) for spec in specs}) == len(specs) == 2 * 10 + 5


@pytest.mark.usefixtures("short_time_limit")
@pytest.mark.parametrize(("seed", "intervals"), [(0, [120, 140]), (1, [140, 120])])
def test_hand_set_rival_alternates_sides_by_seed(seed, intervals):
    tuned = make_guess(120) | {"game": 140, "why": "A test.", "when": "Today"}
    output = MatchRunner(load_rules({"captain": {"stats": {"interval_yd": tuned}}})).run_match(
        MatchSpec("hand-set", "brig", "brig", seed)
    )
    assert [output.battle.explain(ship, "interval_yd").effective for ship in (0, 1)] == intervals


@pytest.mark.usefixtures("short_time_limit")
@pytest.mark.parametrize(("seed", "side"), list(enumerate(SIDES)))
def test_higher_grade_and_admiral_alternate_sides_by_seed(seed, side):
    runner = MatchRunner(load_rules())
    for grades in (["hard", "normal"], ["normal", "easy"]):
        output = runner.run_match(MatchSpec("-".join(grades), "brig", "brig", seed))
        assert [ship.grade for ship in output.battle.setup.ships] == (grades[::-1] if seed else grades)
        assert output.result.challenger == side
    output = runner.run_match(MatchSpec("admiral", "brig", "brig", seed))
    assert [name for name in SIDES if output.collector.snapshot.squadron(name).flagship is not None] == [side]
    assert output.result.challenger == side


@pytest.mark.usefixtures("short_time_limit")
def test_stat_overrides_apply_only_to_grade_under_test():
    rules = load_rules(
        {
            "captain": {
                "stats": {"interval_yd": make_guess(140)},
                "grades": {"hard": {"interval_yd": make_guess(120)}},
            }
        }
    )
    spec = MatchSpec("hard-normal", "brig", "brig", 0, captain=(("interval_yd", 110),), grade="hard")
    battle = MatchRunner(rules).run_match(spec).battle
    assert [battle.explain(ship, "interval_yd").effective for ship in (0, 1)] == [110, 140]


@pytest.mark.usefixtures("short_time_limit")
def test_short_guns_scenario_limits_only_windward_ship():
    battle = MatchRunner(load_rules()).run_match(MatchSpec("short-guns", "brig", "brig", 0)).battle
    windward, leeward = (battle.explain(index, "max_elevation_deg", gun=0).effective for index in (0, 1))
    assert windward == pytest.approx(leeward / 10)


@pytest.mark.usefixtures("short_time_limit")
@pytest.mark.parametrize("seed", [0, 1])
def test_weave_bot_uses_first_class_of_pair_on_every_seed(seed):
    output = MatchRunner(load_rules()).run_match(MatchSpec("weaver", "brig", "frigate", seed))
    [weaver] = (ship for ship in output.battle.setup.ships if ship.commander == "player")
    assert (weaver.ship_class, weaver.side) == ("brig", output.result.challenger)


def test_heave_to_starts_cover_all_headings_with_headway():
    starts = [
        SCENARIOS["heave-to"].ships(MatchSpec("heave-to", "frigate", "frigate", seed), 0)
        for seed in range(16)
    ]
    ships = [Battle(Setup(start)).snapshot().ships[1] for start in starts]
    assert {ship.heading_deg // 45 for ship in ships} == set(range(8))
    assert min(ship.speed_kn for ship in ships) > 2


@pytest.mark.usefixtures("short_time_limit")
def test_historical_scenario_resets_only_time_scale_levers():
    overrides = {"time_scales": {"reload": make_guess(0.5)}, "accuracy": {"dispersion": make_guess(2)}}
    rules = load_rules({"levers": {"classes": {"frigate": overrides}}})
    levers = get_levers(
        MatchRunner(rules).run_match(MatchSpec("historical", "frigate", "frigate", 0)).battle.rules
    )
    assert {value for name, value in levers.items() if "time_scales" in name} == {1}
    assert levers["classes.frigate.accuracy.dispersion"] == 2


def test_skilled_bot_holds_fire_until_within_200_m():
    target = ShipSetup("frigate", "cabal", commander="none", x_m=500, y_m=-300, frozen=True)
    battle = Battle(Setup([ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0), target]))
    bot = SkilledBot(battle, 0)
    while not (snapshot := battle.snapshot()).ships[0].tally.shots and battle.time_s < 600:
        bot.update(snapshot)
        battle.run(2)
    assert snapshot.ships[0].tally.shots
    assert snapshot.ranges_m(0)[1] < 200


def run_bot(bot_class, ships, seconds, seed=0):
    rules = load_rules(
        {
            "levers": {
                "time_scales": {"reload": make_guess(0.15)},
                "hit_effect": {"casualties": make_guess(0.1)},
            }
        }
    )
    battle = Battle(Setup(ships, seed), rules)
    bot, snapshots = bot_class(battle, 0), []
    while battle.time_s < seconds:
        snapshots.append(battle.snapshot())
        bot.update(snapshots[-1])
        battle.run(2)
    return snapshots


@pytest.mark.parametrize(("seed", "direction"), [(0, -1), (2, 1)])
def test_seed_selects_passing_side_of_skilled_bot(seed, direction):
    player = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=900, heading_deg=180)
    target = ShipSetup("frigate", "cabal", commander="none", x_m=0, y_m=0, frozen=True)
    track = [snapshot.ships[0] for snapshot in run_bot(SkilledRandomSideBot, [player, target], 240, seed)]
    assert -direction * next(ship for ship in track if ship.y_m < 50).x_m > 30


def test_weave_bot_fires_both_batteries_from_astern():
    running = {"commander": "player", "x_m": 0, "heading_deg": 180}
    ships = [ShipSetup("brig", "crown", y_m=150, **running), ShipSetup("frigate", "cabal", y_m=0, **running)]
    snapshots = run_bot(WeaveBot, ships, 400)
    guns = snapshots[-1].guns
    assert set(guns.battery[(guns.ship == 0) & (guns.fired_at_s > 0)]) == {0, 1}
    assert all(snapshot.ships[0].y_m > snapshot.ships[1].y_m for snapshot in snapshots)
