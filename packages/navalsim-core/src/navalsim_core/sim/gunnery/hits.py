"""Ball impact detection and damage."""

import math

from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.crew.morale import apply_hit_shock
from navalsim_core.sim.crew.stations import count_fit_men, inflict_casualties
from navalsim_core.sim.enums import CHAIN, HULL_HIT, NO_SHIP, RIG_HIT, SPLASH, STEP_S
from navalsim_core.sim.geometry import to_ship_frame
from navalsim_core.sim.gunnery.ballistics import integrate_ball
from navalsim_core.sim.gunnery.hitboxes import (
    Vector,
    compute_hull_volume,
    find_canvas_hit,
    find_spar_hit,
    get_entry_t,
    get_hitbox_radius,
    intersect_hull,
)
from navalsim_core.sim.rigging.masts import damage_rigging, damage_spar, find_nearest_mast
from navalsim_core.sim.runtime.deterministic_math import compute_bearing, hypot, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.rng import sample_uniform
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Ball, Event, Ship, World
from navalsim_core.sim.stats import GunStats

# A ball is next tested after flying this fraction of the gap to the nearest ship. The remainder allows for
# that ship's motion.
_SAFE_GAP_FRACTION = 0.8
_RAKING_SLOPE = 0.57735  # the tangent of 30° off the keel, a tuning guess


@jit
def update_balls(
    world: World, ships: Array[Ship], gun_stats: Array[GunStats], balls: Array[Ball], events: Array[Event]
) -> None:
    """Advance every ball by one step. Resolve and remove each that hits a hull, a rig or the water."""
    live_count = 0
    for ball_index in range(world.ball_count):
        ball = balls[ball_index]
        gun = gun_stats[ball.stats_index]
        step_move = integrate_ball(world.air, gun, ball)
        kind, hit_index, fraction = find_first_impact(ships, gun, ball, step_move)
        travelled = min(fraction, 1.0)
        ball.x_m += travelled * step_move[0]
        ball.y_m += travelled * step_move[1]
        ball.z_m += travelled * step_move[2]
        ball.flown_m += travelled * hypot(step_move[0], step_move[1])
        if fraction > 1.0:
            balls[live_count] = balls[ball_index]
            live_count += 1
            continue

        shot_counts = ships[ball.ship].shot_counts
        event = append_event(
            world, events, kind, ball.ship, ball.target if kind == SPLASH else hit_index, ball.x_m, ball.y_m
        )
        event.gun, event.range_m = gun.gun_index, ball.flown_m
        event.bearing_deg = wrap_360(compute_bearing(step_move[0], step_move[1]))
        event.shot, event.broadside, event.shot_kind = ball.id, ball.broadside_id, gun.shot
        if kind == SPLASH:
            shot_counts.misses += 1
            continue
        ship = ships[hit_index]
        position, displacement = to_ship_ray(ship, ball, step_move)
        event.along_m, event.across_m, event.z_m = position
        if kind == RIG_HIT:
            shot_counts.rig_hits += 1
            tear_count = ships[ball.ship].stats.chain_tear if gun.shot == CHAIN else 1
            event.mast = apply_rig_hit(ship, gun, tear_count, position, displacement)
        else:
            shot_counts.hull_hits += 1
            event.raking = abs(displacement[1]) <= _RAKING_SLOPE * abs(displacement[0])
            event.penetrated, event.casualties = apply_hull_hit(
                world, ship, gun, position, displacement, event.raking
            )
    world.ball_count = live_count


@jit
def to_ship_ray(ship: Ship, ball: Ball, step_move: Vector) -> tuple[Vector, Vector]:
    """Return the position of `ball` and its displacement `step_move`, both in the frame of `ship`."""
    along_m, across_m = to_ship_frame(ship, ball.x_m - ship.x_m, ball.y_m - ship.y_m)
    ahead_m, abeam_m = to_ship_frame(ship, step_move[0], step_move[1])
    return (along_m, across_m, ball.z_m), (ahead_m, abeam_m, step_move[2])


@jit
def find_first_impact(
    ships: Array[Ship], gun: GunStats, ball: Ball, step_move: Vector
) -> tuple[int, int, float]:
    """Return (event kind, ship index, step fraction) of the first impact. A fraction above 1 means none."""
    kind, hit_index = SPLASH, NO_SHIP
    fraction = -ball.z_m / step_move[2] if ball.z_m + step_move[2] < 0.0 else math.inf
    step_m = hypot(step_move[0], step_move[1])
    ball.clearance_m -= step_m
    if ball.clearance_m > 0.0:
        return kind, hit_index, fraction

    ball.clearance_m = math.inf
    for ship in ships:
        east_m, north_m, radius_m = ship.x_m - ball.x_m, ship.y_m - ball.y_m, get_hitbox_radius(ship.stats)
        passed = east_m * step_move[0] + north_m * step_move[1] < -radius_m * step_m
        if passed or ship.index == ball.ship:
            continue
        gap_m = hypot(east_m, north_m) - radius_m
        ball.clearance_m = min(ball.clearance_m, _SAFE_GAP_FRACTION * gap_m - step_m)
        if gap_m > step_m:
            continue
        position, displacement = to_ship_ray(ship, ball, step_move)
        hull_t = get_entry_t(intersect_hull(ship.stats, position, displacement))
        rig_t = find_canvas_hit(ship, position, displacement)
        if ship.stats.mast_frailty > 0.0:
            rig_t = min(rig_t, find_spar_hit(ship, position, displacement, gun.diameter_m + gun.spread_m)[0])
        if min(hull_t, rig_t) < fraction:
            kind = HULL_HIT if hull_t <= rig_t else RIG_HIT
            hit_index, fraction = ship.index, min(hull_t, rig_t)
    return kind, hit_index, fraction


@jit
def apply_rig_hit(ship: Ship, gun: GunStats, tear_count: int, position: Vector, displacement: Vector) -> int:
    """Damage the canvas, rigging and any spar in the ball's path. Return that spar's mast index, or -1."""
    ship.sail_holes += tear_count if ship.canvas > 0.0 else 0
    if ship.stats.mast_frailty == 0.0:
        return NO_SHIP
    _, mast_index, spar_index = find_spar_hit(ship, position, displacement, gun.diameter_m + gun.spread_m)
    damage_rigging(
        ship, gun, tear_count, find_nearest_mast(ship, position[0]) if mast_index == NO_SHIP else mast_index
    )
    if mast_index != NO_SHIP:
        damage_spar(ship, gun, mast_index, spar_index)
    return mast_index


@jit
def can_penetrate(ship: Ship, gun: GunStats, normal_m: float) -> bool:
    """Return True if a ball of `gun` that moves `normal_m` per step into the side of `ship` pierces it."""
    depth_m = gun.diameter_m * normal_m / (STEP_S * ship.stats.oak_speed_ms)
    return depth_m >= ship.stats.side_thickness_m and gun.shot != CHAIN


@jit
def compute_expected_casualties(ship: Ship, gun: GunStats, path_m: float) -> float:
    """Return the mean casualties from a ball of `gun` that travels `path_m` inside the hull of `ship`."""
    density = count_fit_men(ship) / compute_hull_volume(ship.stats)
    return max(path_m, 0.0) * density * ship.stats.swath_m * gun.diameter_m


@jit
def apply_hull_hit(
    world: World, ship: Ship, gun: GunStats, position: Vector, displacement: Vector, raking: bool
) -> tuple[bool, int]:
    """Test for penetration, and inflict casualties by path length in the hull. Return both results."""
    stats = ship.stats
    entry_t, exit_t, normal_m = intersect_hull(stats, position, displacement)
    penetrated = can_penetrate(ship, gun, normal_m)
    path_m = (exit_t - entry_t) * hypot(hypot(displacement[0], displacement[1]), displacement[2])
    if not penetrated:
        path_m = min(path_m, stats.glance_path_m)

    expected_casualties = compute_expected_casualties(ship, gun, path_m)
    casualties = inflict_casualties(world, ship, int(expected_casualties + sample_uniform(world)))
    apply_hit_shock(world, ship, casualties, raking)
    return penetrated, casualties
