"""Captains in a chase: flight, pursuit, yawing to fire and the chase guns."""

import pytest

from navalsim_core import Battle, Conditions, Modifier, Setup, ShipSetup
from navalsim_core.testing.battles import get_ship
from navalsim_core.testing.captains import has_contact, iter_snapshots, make_target_ship

NEVER_AT_BAY = (Modifier("at_bay_lengths", multiply=0),)
YAWS_READILY = (Modifier("yaw_deficit", multiply=1 / 3),)


def create_chase(*others, chased=NEVER_AT_BAY, seed=0):
    """Return a frigate pursuing another from 300 yd astern. `chased` are the modifiers of the second."""
    ships = [
        ShipSetup("frigate", "crown", sail="full", modifiers=YAWS_READILY),
        ShipSetup("frigate", "cabal", sail="full", modifiers=chased),
        *others,
    ]
    conditions = Conditions(start="chase", range_yd=300, weather="steady")
    return Battle(Setup(ships, seed, ruleset="extended", conditions=conditions))


def list_shots(battle, ship_index, seconds):
    """Run `battle` for `seconds`, and return the shot events of `ship_index`."""
    events = {event for snapshot in iter_snapshots(battle, seconds, 60) for event in snapshot.events}
    return [event for event in events if event.kind == "shot" and event.ship == ship_index]


def test_both_captains_fire_chasers_at_the_rig():
    battle = create_chase()
    battle.run(seconds=240)
    pursuer, chased = battle.snapshot().ships
    assert (pursuer.chase_order, pursuer.bow_chasers.status) == ("at-rig", "engaging")
    assert (chased.chase_order, chased.stern_chasers.status) == ("at-rig", "engaging")
    assert pursuer.tally.rig_hits + chased.tally.rig_hits > 0 < min(pursuer.tally.shots, chased.tally.shots)


@pytest.mark.parametrize(("chased_drive", "yaws"), [(0.95, False), (1.2, True)])
def test_pursuer_yaws_to_fire_a_broadside_only_when_losing_ground(chased_drive, yaws):
    battle = create_chase(chased=(*NEVER_AT_BAY, Modifier("drive", multiply=chased_drive)))
    shots = list_shots(battle, 0, 240)
    assert any(shot.from_chase_port for shot in shots)
    assert any(not shot.from_chase_port for shot in shots) == yaws


def test_captain_secures_chasers_outside_a_chase():
    battle = Battle(Setup([ShipSetup("frigate", "crown"), ShipSetup("frigate", "cabal")], ruleset="extended"))
    battle.run(seconds=60)
    assert {ship.chase_order for ship in battle.snapshot().ships} == {"secure"}


@pytest.mark.parametrize("seed", range(3))
def test_fleeing_captain_steers_clear_of_a_ship_in_its_path(seed):
    def create_flight(*others):
        pursuer = make_target_ship(side="crown", x_m=-500, y_m=0)
        ship = ShipSetup("frigate", "cabal", x_m=0, y_m=0, heading_deg=90, sail="full")
        conditions = Conditions(start="chase", weather="steady", wind_from_deg=0)
        return Battle(Setup([pursuer, ship, *others], seed, ruleset="extended", conditions=conditions))

    unobstructed = create_flight()
    unobstructed.run(seconds=90)
    in_path = get_ship(unobstructed, 1)
    battle = create_flight(make_target_ship(x_m=in_path.x_m, y_m=in_path.y_m, heading_deg=0))
    assert not any(map(has_contact, iter_snapshots(battle, 180, 30)))
    assert get_ship(battle, 1).x_m > in_path.x_m + 200
