import numpy as np
import pytest

from navalsim_core import SHOTS, GunOrder, SetShot
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_extended_battle,
    get_events,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)

RULES = load_feature_rules("masts", "shot", mast_frailty=1e-6, rigging_frailty=0.001)


def create_firing_battle(shot, range_m=200):
    target = make_ship(side="cabal", y_m=range_m, frozen=True, modifiers=NEVER_STRIKES)
    battle = create_extended_battle(RULES, make_ship(frozen=True), target)
    battle.command(0, SetShot("port", shot))
    battle.command(0, GunOrder("port", "fire-at-will"))
    return battle


def test_loaded_gun_keeps_shot_type_until_fired():
    battle = create_firing_battle("round")
    battle.command(0, GunOrder("port", "load"))
    battle.run(seconds=100)
    battle.command(0, SetShot("port", "chain"))
    battle.command(0, GunOrder("port", "fire-at-will"))
    assert get_ship(battle).starboard.shot == "round"
    battle.run(seconds=35)
    kinds, gun_count = [event.shot_kind for event in get_events(battle, "shot")], get_ship(battle).port.guns
    assert kinds == ["round"] * gun_count + ["chain"] * gun_count
    assert get_ship(battle).port.shot == "chain"


def test_shot_type_changes_early_in_reload():
    battle = create_firing_battle("round")
    run_until(battle, lambda snapshot: snapshot.ships[0].port.load > 0.2)
    battle.command(0, SetShot("port", "double"))
    battle.step()
    guns = battle.snapshot().guns
    assert {SHOTS[shot_kind] for shot_kind in guns.shot_kind[(guns.ship == 0) & (guns.battery == 0)]} == {
        "double"
    }


def test_double_shot_fires_two_slower_balls():
    speeds = {}
    for shot, balls_per_gun in (("round", 1), ("double", 2)):
        run_until(battle := create_firing_battle(shot, 400), lambda snapshot: len(snapshot.balls))
        shots, live_balls = get_events(battle, "shot"), battle.snapshot().balls
        assert (
            len(shots)
            == len({event.shot for event in shots})
            == len(live_balls)
            == balls_per_gun * len({event.gun for event in shots})
        )
        speeds[shot] = np.hypot(live_balls.east_ms, live_balls.north_ms).mean()
    assert speeds["double"] / speeds["round"] == pytest.approx(0.71, abs=0.03)


def test_chain_range_is_two_thirds_of_round_shot_range():
    snapshot = create_firing_battle("chain").snapshot()
    max_range_m = snapshot.reach(0, "chain").greatest_m
    assert max_range_m / snapshot.reach(0).greatest_m == pytest.approx(0.667, abs=0.01)
    (battle := create_firing_battle("chain", max_range_m + 50)).run(seconds=100)
    assert get_ship(battle).port.status == "out-of-range"


def test_chain_causes_more_rig_damage_and_fewer_casualties():
    chain, round_shot = create_firing_battle("chain"), create_firing_battle("round")
    for battle in (chain, round_shot):
        battle.run(seconds=200)
    assert (
        get_ship(chain, 1).sail_holes
        == 3 * get_ship(chain).tally.rig_hits
        > 5 * get_ship(round_shot, 1).sail_holes
    )
    assert get_ship(chain, 1).casualties < 0.1 * get_ship(round_shot, 1).casualties
    assert get_ship(chain, 1).masts[1].topmast.soundness < get_ship(round_shot, 1).masts[1].topmast.soundness


def test_double_shot_counts_sum_to_shots_fired():
    ships = [
        make_ship("first-rate", side, y_m=y_m, frozen=True) for side, y_m in (("crown", 0), ("cabal", 90))
    ]
    battle = create_extended_battle(RULES, *ships)
    for index, battery in enumerate(("port", "starboard")):
        battle.command(index, SetShot(battery, "double"))
        battle.command(index, GunOrder(battery, "fire-at-will"))
    battle.run(until_decided=True)
    battle.run(seconds=10)
    for firer in battle.snapshot().ships:
        assert firer.tally.shots == firer.tally.misses + firer.tally.hull_hits + firer.tally.rig_hits > 100
