"""Ship builders and measurements for the captain tests."""

import math
from itertools import pairwise

from navalsim_core import Battle, Helm, Setup, ShipSetup, units
from navalsim_core.testing.battles import get_ship, load_fixed_rules, make_ship

LINE_BEARINGS_DEG = {
    "line-ahead": 0,
    "line-abreast-starboard": 90,
    "line-astern": 180,
    "line-abreast-port": 270,
}
"""The bearing of each formation's line, relative to the flagship's heading."""


def make_npc_ship(ship_class="frigate", side="crown", **overrides):
    return make_ship(ship_class, side, commander="npc", **overrides)


def make_target_ship(ship_class="frigate", side="cabal", **overrides):
    """Return a frozen, unattended `ShipSetup`, which has sails set but never moves or fires."""
    return make_ship(ship_class, side, commander="none", frozen=True, **overrides)


def create_squadron_battle(ship_class="frigate", *, flagship_index=0, enemy_count=0, seed=0, **overrides):
    """Return a battle of eight Crown ships, the player's at `flagship_index`, and `enemy_count` enemies."""
    commanders = ["player" if index == flagship_index else "npc" for index in range(8)]
    ships = [ShipSetup(ship_class, "crown", commander=commander, **overrides) for commander in commanders]
    return Battle(Setup(ships + [ShipSetup(ship_class, "cabal")] * enemy_count, seed), load_fixed_rules())


def wrap_angle(angle_deg):
    return (angle_deg + 180) % 360 - 180


def get_range_m(own, other):
    return math.hypot(other.x_m - own.x_m, other.y_m - own.y_m)


def get_bearing_deg(own, other):
    return math.degrees(math.atan2(other.x_m - own.x_m, other.y_m - own.y_m))


def steer_toward(battle, ship_index, heading_deg):
    """Queue a helm command toward `heading_deg`, turning in the direction that avoids the no-go zone."""
    own = get_ship(battle, ship_index)
    turn_deg = min(max(heading_deg % 360, own.no_go_deg), 360 - own.no_go_deg) - own.heading_deg
    battle.command(ship_index, Helm(min(max((turn_deg - 2 * own.turn_deg_s) / 15, -1), 1)))


def iter_snapshots(battle, seconds, interval_s=2):
    """Yield a snapshot every `interval_s`, for `seconds` or until `battle` is decided."""
    end_s = battle.time_s + seconds
    while battle.time_s < end_s and not battle.decided:
        battle.run(seconds=interval_s)
        yield battle.snapshot()


def has_tacked(ship_states):
    return any(
        before.wind_angle_deg * after.wind_angle_deg < 0 and abs(after.wind_angle_deg) < 90
        for before, after in pairwise(ship_states)
    )


def has_contact(snapshot):
    return any(event.kind == "contact" for event in snapshot.events)


def get_formation_error(battle, flagship_index, line):
    """Return the largest distance of a squadron ship from its slot in `line`, in ship lengths."""
    ships = battle.snapshot().ships
    flagship = ships[flagship_index]
    interval_m = battle.explain(flagship_index, "interval_yd").effective * units.YARD_M
    bearing = math.radians(flagship.heading_deg + LINE_BEARINGS_DEG[line])
    east_m, north_m = interval_m * math.sin(bearing), interval_m * math.cos(bearing)
    return max(
        math.hypot(
            flagship.x_m + ship.place * east_m - ship.x_m, flagship.y_m + ship.place * north_m - ship.y_m
        )
        / ship.length_m
        for ship in ships
        if ship.status == "in-squadron" and ship.side == flagship.side
    )
