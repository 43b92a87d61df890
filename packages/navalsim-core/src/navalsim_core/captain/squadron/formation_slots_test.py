import pytest
from attrs import evolve

from navalsim_core import SIDES, Battle, Helm, SetSail, Setup, ShipSetup, Signal
from navalsim_core.testing.battles import (
    CLASSES,
    NEVER_STRIKES,
    create_battle,
    get_ship,
    make_ship,
    run_until,
)
from navalsim_core.testing.captains import (
    LINE_BEARINGS_DEG,
    create_squadron_battle,
    get_formation_error,
    get_range_m,
    has_contact,
    iter_snapshots,
    make_npc_ship,
    make_target_ship,
    steer_toward,
)

QUARTER_DEG = 135


def hold_flagship_course(battle, flagship, heading_deg, seconds):
    """Steer `flagship` to `heading_deg` and run for `seconds`, asserting no collision after 100 s."""
    for _ in iter_snapshots(battle, 100, interval_s=4):
        steer_toward(battle, flagship, heading_deg)
    battle.command(flagship, Helm(0))
    assert not any(map(has_contact, iter_snapshots(battle, seconds - 100, interval_s=100)))


@pytest.mark.parametrize("line", LINE_BEARINGS_DEG)
def test_squadron_forms_holds_and_reforms_line_after_flagship_wears(line, sample):
    trials = [("frigate", 7), *((name, index) for name in CLASSES for index in (7, 5))]
    for seed, (ship_class, flagship) in enumerate(trials[: sample(1, len(trials))]):
        battle = create_squadron_battle(
            ship_class, flagship_index=flagship, seed=seed, heading_deg=QUARTER_DEG
        )
        battle.command(flagship, Signal(line))
        for heading_deg in (QUARTER_DEG, 360 - QUARTER_DEG):
            hold_flagship_course(battle, flagship, heading_deg, 15 * 60)
            for _ in iter_snapshots(battle, 5 * 60, interval_s=20):
                assert get_formation_error(battle, flagship, line) < 1, (ship_class, flagship, heading_deg)


def simulate_follower(seconds, astern_m, sail="topsails"):
    """Return a battle `seconds` after signalling line astern to a ship `astern_m` behind, on a dead run."""
    battle = create_battle(
        make_ship(heading_deg=180, sail=sail), make_npc_ship(y_m=astern_m, heading_deg=180, sail=sail)
    )
    battle.command(0, Signal("line-astern"))
    battle.run(seconds=seconds)
    return battle


def test_follower_adjusts_sail_to_reach_slot():
    behind, ahead, in_slot = (
        get_ship(simulate_follower(*args), 1) for args in ((30, 600), (30, -600), (200, 119))
    )
    assert (behind.sail, in_slot.sail) == ("full", "topsails")
    assert ahead.sail == "none" or ahead.main.aback


def test_line_astern_signalled_early_forms_before_contact():
    ships = [ShipSetup("frigate", side) for side in SIDES for _ in range(4)]
    battle = Battle(Setup([evolve(ships[0], commander="player"), *ships[1:]]))
    battle.run(seconds=10)
    battle.command(0, Signal("line-astern"))
    run_until(battle, lambda snapshot: min(snapshot.ranges_m(0)[4:]) < 400, interval_s=1)
    assert get_formation_error(battle, 0, "line-astern") < 1


def test_same_class_follower_cannot_catch_flagship_under_full_sail():
    assert get_range_m(*simulate_follower(600, 600, "full").snapshot().ships) > 590


def test_ship_in_line_fires_without_leaving_slot():
    enemy = make_target_ship(x_m=200, y_m=-700, modifiers=NEVER_STRIKES)
    battle = create_battle(make_ship(heading_deg=180), make_npc_ship(y_m=110, heading_deg=180), enemy)
    battle.command(0, Signal("line-astern"))
    battle.run(seconds=150)
    assert all(
        get_formation_error(battle, 0, "line-astern") < 1 for _ in iter_snapshots(battle, 150, interval_s=10)
    )
    assert get_ship(battle, 1).tally.shots > 0


@pytest.mark.parametrize("line", LINE_BEARINGS_DEG)
def test_line_stops_near_flagship_that_furls(line):
    battle = create_squadron_battle(heading_deg=QUARTER_DEG)
    battle.command(0, Signal(line))
    hold_flagship_course(battle, 0, QUARTER_DEG, 900)
    battle.command(0, SetSail("none"))
    assert not any(map(has_contact, iter_snapshots(battle, 600, interval_s=100)))
    assert {ship.sail for ship in battle.snapshot().ships} == {"none"}
    assert get_formation_error(battle, 0, line) < 6
