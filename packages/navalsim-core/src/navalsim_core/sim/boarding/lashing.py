"""The constraint between two lashed hulls: they are hauled side by side and move as one rigid body."""

from navalsim_core.sim.enums import STEP_S
from navalsim_core.sim.geometry import (
    find_closest_points,
    get_mean_length,
    get_relative_velocity,
    to_ship_frame,
)
from navalsim_core.sim.runtime.deterministic_math import (
    DEG_PER_RAD,
    clamp,
    hypot,
    sin_cos,
    wrap_180,
    wrap_360,
)
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.collision import get_half_keel, get_inverse_mass, translate_ship
from navalsim_core.sim.state import Ship

_REST_GAP_M = 0.3  # gap kept between lashed hulls, so that they do not collide


@jit
def compute_hull_gap(a: Ship, b: Ship) -> tuple[float, float, float]:
    """Return the narrowest gap in metres between two hulls, and its unit vector from `a` to `b`."""
    _, _, x_m, y_m = find_closest_points(
        b.x_m - a.x_m, b.y_m - a.y_m, a.bow_x, a.bow_y, get_half_keel(a), b.bow_x, b.bow_y, get_half_keel(b)
    )
    keel_gap_m = hypot(x_m, y_m) + 1e-9
    return keel_gap_m - 0.5 * (a.stats.beam_m + b.stats.beam_m), x_m / keel_gap_m, y_m / keel_gap_m


@jit
def get_haul_speed(a: Ship, b: Ship) -> float:
    """Return the speed in m/s at which hauling closes the gap between `a` and `b`."""
    return 2.0 * max(a.stats.haul_ms, b.stats.haul_ms)


@jit
def apply_lashing_constraint(a: Ship, b: Ship) -> None:
    if not (a.frozen and b.frozen):
        b_fraction = get_inverse_mass(a) / (get_inverse_mass(a) + get_inverse_mass(b))  # of the total mass
        haul_alongside(a, b, b_fraction)
        merge_velocities(a, b, b_fraction)


@jit
def haul_alongside(a: Ship, b: Ship, b_fraction: float) -> None:
    """Close the gap and align the keels and centres of `a` and `b`; `b_fraction` is b's mass fraction."""
    haul_m = 0.5 * STEP_S * get_haul_speed(a, b)
    swing_deg = DEG_PER_RAD * haul_m / get_mean_length(a.stats, b.stats)
    turn_deg = clamp(0.5 * wrap_180(2.0 * (b.heading_deg - a.heading_deg)), -swing_deg, swing_deg)
    gap_m, east, north = compute_hull_gap(a, b)
    inward_m = min(gap_m - _REST_GAP_M, 2.0 * haul_m)
    along_m = clamp((b.x_m - a.x_m) * north - (b.y_m - a.y_m) * east, -0.5 * haul_m, 0.5 * haul_m)
    for ship, weight in ((a, b_fraction), (b, b_fraction - 1.0)):
        translate_ship(ship, east, north, weight * inward_m)
        translate_ship(ship, north, -east, weight * along_m)
        ship.heading_deg = wrap_360(ship.heading_deg + weight * turn_deg)
        ship.bow_x, ship.bow_y = sin_cos(ship.heading_deg)


@jit
def merge_velocities(a: Ship, b: Ship, b_fraction: float) -> None:
    """Give `a` and `b` one rigid-body velocity, conserving linear and angular momentum."""
    a_fraction, dx, dy = 1.0 - b_fraction, b.x_m - a.x_m, b.y_m - a.y_m
    east_ms, north_ms = get_relative_velocity(a, b)
    a_gyration_m, b_gyration_m = a.stats.gyration * a.stats.length_m, b.stats.gyration * b.stats.length_m
    a_inertia, b_inertia = a_fraction * a_gyration_m * a_gyration_m, b_fraction * b_gyration_m * b_gyration_m
    angular_momentum = (a_inertia * a.turn_deg_s + b_inertia * b.turn_deg_s) / DEG_PER_RAD
    angular_momentum += a_fraction * b_fraction * (east_ms * dy - north_ms * dx)
    turn_rad_s = angular_momentum / (a_inertia + b_inertia + a_fraction * b_fraction * (dx * dx + dy * dy))
    slip_east_ms, slip_north_ms = east_ms - turn_rad_s * dy, north_ms + turn_rad_s * dx
    for ship, weight in ((a, b_fraction), (b, -a_fraction)):
        ahead_ms, across_ms = to_ship_frame(ship, weight * slip_east_ms, weight * slip_north_ms)
        ship.ahead_ms += ahead_ms
        ship.across_ms += across_ms
        ship.turn_deg_s = DEG_PER_RAD * turn_rad_s
