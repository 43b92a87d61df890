import math

import pytest

from navalsim_core import (
    RULESETS,
    SIDES,
    STARTS,
    Battle,
    Conditions,
    Modifier,
    SetCommander,
    Setup,
    ShipSetup,
    Signal,
)
from navalsim_core.testing.battles import load_fixed_rules, run_until
from navalsim_core.testing.captains import has_contact, iter_snapshots


def create_fleet_battle(*modifiers):
    return Battle(
        Setup([ShipSetup("frigate", side, modifiers=modifiers) for side in SIDES for _ in range(4)]),
        load_fixed_rules(),
    )


def create_start_battle(start, ruleset="extended", counts=(4, 4)):
    ships = [
        ShipSetup("seventy-four", side)
        for side, count in zip(SIDES, counts, strict=True)
        for _ in range(count)
    ]
    return Battle(Setup(ships, ruleset=ruleset, conditions=Conditions(start=start, weather="steady")))


def has_hull_hit(snapshot):
    return any(ship.tally.hull_hits for ship in snapshot.ships)


def test_admiral_forms_line_approaches_and_releases():
    battle, signal_ranges_m = create_fleet_battle(), {}
    for snapshot in iter_snapshots(battle, 500):
        squadron = snapshot.squadron("cabal")
        if squadron.flagship == 4 and squadron.answered == (5, 6, 7):
            signal_ranges_m.setdefault(squadron.signal, min(snapshot.ranges_m(4)[:4]))
    (line, far_m), (release, near_m) = signal_ranges_m.items()
    assert (line, release) == ("line-astern", "engage-at-will")
    assert near_m < 0.5 * far_m


@pytest.mark.parametrize("ruleset", RULESETS)
def test_columns_pass_without_contact_and_open_fire_from_their_slots(ruleset):
    battle, is_in_slot = create_start_battle("lines", ruleset, (6, 6)), {}
    for snapshot in iter_snapshots(battle, 380):
        for ship in snapshot.ships:
            if ship.tally.shots and ship.index not in (0, 6, *is_in_slot):
                slot_m = snapshot.place_m(ship.index) or (math.inf, math.inf)
                is_in_slot[ship.index] = math.dist(slot_m, (ship.x_m, ship.y_m)) < ship.length_m
    assert sum(is_in_slot.values()) >= 7
    assert not has_contact(battle.snapshot())


@pytest.mark.parametrize("ruleset", RULESETS)
def test_windward_line_bears_down_abreast_and_leeward_column_waits(ruleset):
    battle = create_start_battle("crown-windward", ruleset)
    start_y_m = battle.snapshot().ships[4].y_m
    battle.run(seconds=30)
    assert [battle.snapshot().squadron(side).signal for side in SIDES] == [
        "line-abreast-starboard",
        "line-astern",
    ]
    run_until(battle, lambda snapshot: min(snapshot.ranges_m(4)[:4]) < 500, interval_s=5)
    assert battle.snapshot().ships[4].y_m > start_y_m - 50


@pytest.mark.parametrize("start", STARTS[:-1])
def test_eight_a_side_hit_within_six_minutes(start):
    assert run_until(create_start_battle(start, counts=(8, 8)), has_hull_hit, interval_s=10) <= 360


def test_no_line_forms_in_a_chase():
    battle = create_start_battle("chase")
    battle.run(seconds=90)
    assert {battle.snapshot().squadron(side).signal for side in SIDES} <= {None, "engage-at-will"}


@pytest.mark.parametrize(("ruleset", "expected"), [("extended", True), ("launch", False)])
def test_admiral_with_odds_signals_engage_target_only_under_extended(ruleset, expected):
    battle = create_start_battle("abreast", ruleset, (7, 3))
    signals = {
        tuple(snapshot.squadron(side).signal for side in SIDES) for snapshot in iter_snapshots(battle, 500, 5)
    }
    assert any(crown == "engage-target" for crown, _ in signals) == expected


def test_admiral_signals_are_recorded_and_replay():
    battle = create_fleet_battle()
    battle.run(seconds=30)
    record = battle.record()
    assert [entry.ship for entry in record.captain_commands if isinstance(entry.command, Signal)] in (
        [0, 4],
        [4, 0],
    )
    assert record.first_difference_s() is None


def test_side_without_admiral_has_no_flagship():
    battle = create_fleet_battle(Modifier("admiral", multiply=0))
    battle.run(seconds=30)
    assert battle.snapshot().squadron("crown").flagship is None


def test_player_ship_replaces_admiral_as_flagship():
    battle = create_fleet_battle()
    battle.run(seconds=30)
    battle.command(2, SetCommander("player"))
    battle.run(seconds=5)
    squadron = battle.snapshot().squadron("crown")
    assert (squadron.flagship, squadron.ships, squadron.signal) == (2, (0, 1, 3), None)
