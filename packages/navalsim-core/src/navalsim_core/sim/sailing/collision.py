"""Collision detection and response between hulls. Collisions cause no damage.

A hull's collision shape is a capsule: a segment of the keel, with a radius of half the beam.
"""

import math

from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.enums import CONTACT, STEPS_PER_S
from navalsim_core.sim.geometry import find_closest_points, get_distance, to_ship_frame, to_world_frame
from navalsim_core.sim.runtime.deterministic_math import DEG_PER_RAD, hypot, sin_cos
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Event, Ship, World

_MAX_ITERATIONS = 12  # enough for a correction to propagate through a cluster of ships
_TOLERANCE_M = 0.02
_CONTACT_DEBOUNCE_STEPS = 5 * STEPS_PER_S  # continuous contact produces one event


@jit
def resolve_collisions(world: World, ships: Array[Ship], events: Array[Event]) -> None:
    """Separate overlapping hulls in `ships`, and append contact events to `events`.

    Each ship of a pair gets half their gap as `clearance_m`, and is not tested again until it moves that far.
    """
    for _ in range(_MAX_ITERATIONS):
        max_overlap_m = 0.0
        for ship in ships:
            if ship.clearance_m > 0.0:
                continue
            ship.clearance_m = math.inf
            for other in ships:
                if other.index != ship.index:
                    clearance_m = 0.5 * (
                        get_distance(ship, other) - (get_bounding_radius(ship) + get_bounding_radius(other))
                    )
                    ship.clearance_m = min(ship.clearance_m, clearance_m)
                    other.clearance_m = min(other.clearance_m, clearance_m)
                    if clearance_m < 0.0:
                        max_overlap_m = max(max_overlap_m, resolve_pair(world, events, ship, other))
        if max_overlap_m < _TOLERANCE_M:
            return


@jit
def resolve_pair(world: World, events: Array[Event], a: Ship, b: Ship) -> float:
    """Separate `a` and `b` by inverse mass and cancel their closing speed. Return the overlap in metres."""
    dx, dy = b.x_m - a.x_m, b.y_m - a.y_m
    along_a, along_b, gap_x, gap_y = find_closest_points(
        dx, dy, a.bow_x, a.bow_y, get_half_keel(a), b.bow_x, b.bow_y, get_half_keel(b)
    )
    gap_m = hypot(gap_x, gap_y)
    overlap_m = 0.5 * (a.stats.beam_m + b.stats.beam_m) - gap_m
    if overlap_m <= 0.0 or (a.frozen and b.frozen):
        return 0.0
    if gap_m > _TOLERANCE_M:
        east, north = gap_x / gap_m, gap_y / gap_m
    else:  # the keels intersect, so separate them sideways
        sign = -1.0 if to_ship_frame(a, dx, dy)[1] < 0.0 else 1.0
        east, north = sign * a.bow_y, -sign * a.bow_x

    fraction_a = get_inverse_mass(a) / (get_inverse_mass(a) + get_inverse_mass(b))
    translate_ship(a, east, north, -overlap_m * fraction_a)
    translate_ship(b, east, north, overlap_m * (1.0 - fraction_a))
    east, north = deflect_normal(a, b, east, north)
    speed_a, compliance_a = compute_contact_response(a, along_a, east, north)
    speed_b, compliance_b = compute_contact_response(b, along_b, east, north)
    if speed_a > speed_b:
        impulse = (speed_a - speed_b) / (compliance_a + compliance_b)
        apply_impulse(a, along_a, east, north, -impulse)
        apply_impulse(b, along_b, east, north, impulse)

    if world.step - min(a.contact_step, b.contact_step) > _CONTACT_DEBOUNCE_STEPS:
        x_m = a.x_m + along_a * a.bow_x + 0.5 * a.stats.beam_m * east
        y_m = a.y_m + along_a * a.bow_y + 0.5 * a.stats.beam_m * north
        append_event(world, events, CONTACT, a.index, b.index, x_m, y_m)
    a.contact_step = b.contact_step = world.step
    return overlap_m


@jit
def deflect_normal(a: Ship, b: Ship, east: float, north: float) -> tuple[float, float]:
    """Return the normal (`east`, `north`) from `a` to `b`, at least `sheer_deg` off a striking stem."""
    a_ahead, a_across = to_ship_frame(a, east, north)
    b_ahead, b_across = to_ship_frame(b, -east, -north)
    ship, ahead, across, sign = (
        (a, a_ahead, a_across, 1.0) if a_ahead >= b_ahead else (b, b_ahead, b_across, -1.0)
    )
    sin, cos = sin_cos(ship.stats.sheer_deg)
    if ahead <= cos:
        return east, north
    return to_world_frame(ship, sign * cos, sign * (sin if across > 0.0 else -sin))


@jit
def get_bounding_radius(ship: Ship) -> float:
    """Return the distance from amidships to either end of the collision capsule of `ship`."""
    return get_half_keel(ship) + 0.5 * ship.stats.beam_m


@jit
def get_half_keel(ship: Ship) -> float:
    return max(0.0, 0.5 * ship.stats.length_m + (ship.stats.overhang - 0.5) * ship.stats.beam_m)


@jit
def get_inverse_mass(ship: Ship) -> float:
    return 0.0 if ship.frozen else 1.0 / ship.stats.burthen_kg


@jit
def translate_ship(ship: Ship, east: float, north: float, distance_m: float) -> None:
    ship.x_m += distance_m * east
    ship.y_m += distance_m * north
    ship.clearance_m -= abs(distance_m)


@jit
def compute_contact_response(ship: Ship, along_m: float, east: float, north: float) -> tuple[float, float]:
    """Return the speed along (`east`, `north`) of the keel at `along_m`, and its change per unit impulse."""
    ahead, across = to_ship_frame(ship, east, north)
    speed_ms = ahead * ship.ahead_ms + across * (ship.across_ms + along_m * ship.turn_deg_s / DEG_PER_RAD)
    leverage = along_m * across / (ship.stats.gyration * ship.stats.length_m)
    return speed_ms, get_inverse_mass(ship) * (1.0 + leverage * leverage)


@jit
def apply_impulse(ship: Ship, along_m: float, east: float, north: float, impulse: float) -> None:
    ahead, across = to_ship_frame(ship, east, north)
    change_ms = impulse * get_inverse_mass(ship)
    gyration_m = ship.stats.gyration * ship.stats.length_m
    ship.ahead_ms += change_ms * ahead
    ship.across_ms += change_ms * across
    ship.turn_deg_s += DEG_PER_RAD * change_ms * across * along_m / (gyration_m * gyration_m)
