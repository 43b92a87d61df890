"""Target candidates, firing arcs, line-of-fire checks and nearest-target selection."""

import math

from navalsim_core.sim.allegiance import is_active_enemy
from navalsim_core.sim.enums import BEARS, FOULED, NO_SHIP, NOT_BEARING, OUT_OF_RANGE
from navalsim_core.sim.geometry import (
    find_closest_points,
    get_battery_sign,
    get_relative_position,
    to_ship_frame,
)
from navalsim_core.sim.runtime.deterministic_math import DEG_PER_RAD, clamp, hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Ship, TargetCandidate
from navalsim_core.sim.stats import GunStats

Pair = tuple[float, float]


@jit
def collect_candidates(
    ship: Ship, battery_index: int, ships: Array[Ship], candidates: Array[TargetCandidate]
) -> int:
    """Fill `candidates`, nearest first, with ships in or near the battery's arc, and return their count."""
    battery, sign, candidate_count = ship.batteries[battery_index], get_battery_sign(battery_index), 0
    for other in ships:
        along_m, across_m = get_relative_position(ship, other)
        out_m = sign * across_m - 0.5 * ship.stats.beam_m
        half_length_m = 0.5 * other.stats.length_m
        arc_extent_m = 0.5 * ship.stats.length_m + half_length_m + battery.arc_slope * (out_m + half_length_m)
        if other.index == ship.index or out_m + half_length_m < 0.0 or abs(along_m) > arc_extent_m:
            continue
        range_m = hypot(along_m, out_m)
        slot = candidate_count
        while slot > 0 and candidates[slot - 1].range_m > range_m:
            candidates[slot] = candidates[slot - 1]
            slot -= 1
        candidate_count += 1
        candidate = candidates[slot]
        candidate.ship, candidate.hostile = other.index, is_active_enemy(ship, other)
        candidate.range_m, candidate.along_m, candidate.out_m = range_m, along_m, out_m
        candidate.bow_along, bow_across = to_ship_frame(ship, other.bow_x, other.bow_y)
        candidate.bow_out = sign * bow_across
        candidate.half_length_m, candidate.half_beam_m = half_length_m, 0.5 * other.stats.beam_m
    return candidate_count


@jit
def select_nearest_target(
    ship: Ship, gun: GunStats, candidates: Array[TargetCandidate], candidate_count: int
) -> tuple[int, int, float, float]:
    """Select the nearest enemy within the arc and range of `gun` whose line of fire is not fouled.

    Return (status, target index, along_m, out_m); the last two are the aim point relative to the muzzle.
    """
    status = NOT_BEARING
    for row in range(candidate_count):
        enemy = candidates[row]
        if not enemy.hostile:
            continue
        in_arc, along_m, out_m = find_aim_point(gun, enemy, ship.stats.aim_share)
        if not in_arc:
            continue
        range_m = hypot(along_m, out_m)
        if range_m > gun.max_range_m:
            return max(status, OUT_OF_RANGE), NO_SHIP, 0.0, 0.0
        if not is_fouled(ship, gun, along_m / range_m, out_m / range_m, range_m, candidates, candidate_count):
            return BEARS, enemy.ship, along_m, out_m
        status = FOULED
    return status, NO_SHIP, 0.0, 0.0


@jit
def find_aim_point(gun: GunStats, enemy: TargetCandidate, aim_fraction: float) -> tuple[bool, float, float]:
    """Return (in arc, along_m, out_m) for the point of the keel of `enemy`, in arc, nearest its centre."""
    along_m = enemy.along_m - gun.along_m
    high_m = aim_fraction * enemy.half_length_m
    low_m = -high_m
    for edge in (-1.0, 1.0):
        inside_m = gun.arc_slope * enemy.out_m + edge * along_m
        slope = gun.arc_slope * enemy.bow_out + edge * enemy.bow_along
        if slope > 0.0:
            low_m = max(low_m, -inside_m / slope)
        elif slope < 0.0:
            high_m = min(high_m, -inside_m / slope)
        elif inside_m < 0.0:
            low_m = math.inf
    if low_m > high_m:
        return False, 0.0, 0.0
    keel_m = clamp(0.0, low_m, high_m)
    out_m = enemy.out_m + keel_m * enemy.bow_out
    return out_m > 0.0, along_m + keel_m * enemy.bow_along, out_m


@jit
def is_fouled(
    ship: Ship,
    gun: GunStats,
    along: float,
    out: float,
    range_m: float,
    candidates: Array[TargetCandidate],
    candidate_count: int,
) -> bool:
    """Return True if an allied or inactive hull is near the line of `range_m` along (`along`, `out`)."""
    for row in range(candidate_count):
        hull = candidates[row]
        if not hull.hostile and is_hull_near_line(
            ship,
            (hull.along_m - gun.along_m, hull.out_m),
            (hull.bow_along, hull.bow_out),
            (hull.half_length_m, hull.half_beam_m),
            (along, out),
            range_m,
        ):
            return True
    return False


@jit
def is_hull_near_line(
    ship: Ship, centre_m: Pair, keel: Pair, half_size_m: Pair, direction: Pair, range_m: float
) -> bool:
    """Return True if a hull is within `clearance_deg` of a line of fire of `range_m` along `direction`.

    The hull has its centre at `centre_m` from the muzzle, the unit vector `keel`, and a half length and beam.
    """
    half_m = 0.5 * range_m
    dx, dy = centre_m[0] - half_m * direction[0], centre_m[1] - half_m * direction[1]
    from_middle_m, _, gap_x, gap_y = find_closest_points(
        dx, dy, direction[0], direction[1], half_m, keel[0], keel[1], half_size_m[0]
    )
    margin_m = (half_m + from_middle_m) * ship.stats.clearance_deg / DEG_PER_RAD
    return hypot(gap_x, gap_y) < half_size_m[1] + margin_m
