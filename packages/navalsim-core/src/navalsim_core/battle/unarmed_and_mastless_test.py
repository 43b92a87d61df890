"""Classes with no guns or no masts, from a data file to a saved record."""

import json
from itertools import product

import numpy as np
import pytest

from navalsim_core import (
    Battle,
    GunOrder,
    NavalsimError,
    Scene,
    SetSail,
    SetStaysails,
    Setup,
    ShipSetup,
    load_rules,
)
from navalsim_core.testing.battles import command_all, get_events, get_ship, make_ship, run_until
from navalsim_core.testing.captains import get_range_m, make_npc_ship
from navalsim_core.testing.environments import label_observation, make_parallel_env

CLASSES = {"trader": {"decks": {}}, "hulk": {"masts": 0}, "raft": {"decks": {}, "masts": 0}}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    directory, brig = tmp_path_factory.mktemp("data"), load_rules().data()["ships"]["brig"]
    (directory / "ships").mkdir()
    for key, overrides in CLASSES.items():
        (directory / "ships" / f"{key}.json").write_text(json.dumps(brig | overrides), "utf-8")
    return load_rules(directory)


def create_battle(rules, *ships):
    return Battle(Setup(ships, ruleset="extended"), rules)


def test_variant_removes_its_parents_guns_and_masts():
    decks = {deck: {"guns": []} for deck in load_rules().data()["ships"]["brig"]["decks"]}
    rules = load_rules({"ships": {"raft": {"format": 1, "extend": "brig", "masts": 0, "decks": decks}}})
    raft = rules.classes["raft"]
    assert (raft.guns, raft.broadside_lb, raft.masts, raft.mast_plan) == ((), 0, 0, ())


@pytest.mark.parametrize("index", [0, 1])
def test_unarmed_ship_ignores_gun_orders_and_reports_empty_batteries(rules, index):
    classes = ["brig", "brig"]
    classes[index] = "trader"
    battle = create_battle(rules, make_ship(classes[0]), make_ship(classes[1], "cabal", y_m=3000))
    command_all(battle, GunOrder("port", "load"), GunOrder("starboard", "load"))
    battle.run(seconds=20)
    trader, brig = get_ship(battle, index), get_ship(battle, 1 - index)
    for battery in (trader.port, trader.starboard):
        assert (battery.guns, battery.load, battery.status, battery.crew.present) == (0, 0, "stood-down", 0)
    assert min(brig.port.load, brig.starboard.load, trader.speed_kn) > 0
    snapshot = battle.snapshot()
    assert snapshot.reach(index, "chain").greatest_m == 0 < snapshot.reach(1 - index, "chain").greatest_m
    with pytest.raises(NavalsimError, match="trader has no guns"):
        battle.explain(index, "reload_s", gun=0)


def test_mastless_ship_sets_no_sail_and_keeps_its_morale(rules):
    battle = create_battle(rules, make_ship("hulk", sail="full"), make_ship("brig", "cabal", y_m=5000))
    command_all(battle, SetSail("full"), SetStaysails(True))
    battle.run(seconds=120)
    hulk = get_ship(battle)
    assert (hulk.masts, hulk.sail, hulk.canvas, hulk.staysails, hulk.morale) == ((), "none", 0, 0, 1)
    assert not hulk.dismasted
    assert abs(hulk.speed_kn) < 0.2 * get_ship(battle, 1).speed_kn


def test_mastless_captain_fires_and_takes_no_rig_hits(rules):
    battle = create_battle(rules, make_npc_ship("hulk"), make_npc_ship("brig", "cabal", y_m=150))
    run_until(battle, lambda snapshot: snapshot.ships[0].casualties, interval_s=2)
    battle.run(seconds=60)
    assert get_ship(battle).tally.shots > 0
    assert not [event for event in get_events(battle, "rig-hit") if event.other == 0]


def test_unarmed_captain_flees(rules):
    battle = create_battle(rules, make_npc_ship("trader"), make_ship("brig", "cabal", y_m=600, frozen=True))
    battle.run(seconds=180)
    assert get_range_m(*battle.snapshot().ships) > 1000


def test_captain_defeats_a_ship_with_neither_guns_nor_masts(rules):
    battle = create_battle(rules, make_npc_ship("brig", y_m=500), make_npc_ship("raft", "cabal"))
    run_until(battle, lambda snapshot: snapshot.ships[1].struck, timeout_s=1500, interval_s=10)
    assert get_ship(battle).casualties == 0


@pytest.mark.parametrize("ruleset", ["launch", "extended"])
@pytest.mark.parametrize(("own", "enemy"), list(product(CLASSES, ["brig", "raft"])))
def test_captains_stay_finite_and_record_replays(rules, tmp_path, own, enemy, ruleset):
    ships = [ShipSetup(own, "crown"), ShipSetup(own, "crown"), ShipSetup(enemy, "cabal")]
    battle = Battle(Setup(ships, ruleset=ruleset), rules)
    battle.run(seconds=120)
    snapshot = battle.snapshot()
    assert np.isfinite([(ship.x_m, ship.heading_deg, ship.helm) for ship in snapshot.ships]).all()
    assert len(snapshot.guns.load) == sum(ship.particulars.gun_count for ship in snapshot.ships)
    assert snapshot.reach(0).greatest_m >= 0
    battle.record().save(tmp_path / "record.json")
    assert Scene.load(tmp_path / "record.json").first_difference_s() is None


@pytest.mark.parametrize(("own", "enemy"), [("raft", "raft"), ("brig", "raft"), ("trader", "hulk")])
def test_observations_are_within_their_space(rules, own, enemy):
    setup = Setup([make_ship(own), make_npc_ship(enemy, "cabal", y_m=300)], ruleset="extended")
    env = make_parallel_env(setup, "rgb_array", rules=rules)
    (agent,) = env.reset(seed=0)[0]
    observation = env.step({agent: env.action_space(agent).nvec - 1})[0][agent]
    assert env.observation_space(agent).contains(observation)
    assert (label_observation(env, observation)["enemy0.guns"] > 0) == (enemy == "hulk")
    assert env.render().any()
