"""Target selection, tracking of the enemy's behaviour, and prediction of nearby ships."""

import math

from navalsim_core.captain.blackboard import (
    MAX_NEIGHBOURS,
    TRACK_POINTS,
    Blackboard,
    PlannerScratch,
    TrackPoint,
)
from navalsim_core.captain.collision_avoidance import get_min_distance_sq
from navalsim_core.captain.model.motion import (
    MotionState,
    extrapolate_motion,
    observe_motion,
    write_track_point,
)
from navalsim_core.sim.allegiance import is_active, is_active_enemy
from navalsim_core.sim.enums import NO_SHIP, STARBOARD, STEP_S
from navalsim_core.sim.geometry import get_distance, get_mean_length, get_relative_velocity
from navalsim_core.sim.gunnery.guns import count_guns
from navalsim_core.sim.runtime.deterministic_math import DEG_PER_RAD, clamp
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Ship, State, World

_ENGAGED_LENGTHS = 8.0  # ships within this many lengths count as engaged
_TURN_DECAY = 0.5  # multiplies a neighbour's turn rate at each track point
_TURN_THRESHOLD = 0.08  # radians in a handling time: a fifth of a hard turn
_COLLISION_HORIZON_S = 20.0
_ENEMY_CLEARANCE, _OTHER_CLEARANCE = 1.2, 1.8  # lengths; a nearer pass counts as a collision
_GUNS_PER_HIT, _MEN_PER_CASUALTY = 3, 50  # the least damage, dealt or taken, that counts as progress
_MAX_BOLDNESS_FACTOR = 12.0


@jit
def compute_weighted_range(ships: Array[Ship], ship: Ship, memory: Blackboard, enemy: Ship) -> float:
    """Return the range to `enemy`, scaled by `doubling_share` if exactly one friend already engages it."""
    engaged_count = 0
    for other in ships:
        if is_active_enemy(enemy, other) and other.index != ship.index:
            engaged_count += get_distance(other, enemy) < _ENGAGED_LENGTHS * enemy.stats.length_m
    return get_distance(ship, enemy) * (memory.stats.doubling_share if engaged_count == 1 else 1.0)


@jit
def get_signalled_target(state: State, ship: Ship) -> int:
    """Return the active enemy at which `engage-target` sends `ship`, or `NO_SHIP`."""
    signal_state = state.worlds[0].signals[ship.side]
    is_flagship = signal_state.flagship == ship.index
    index = (signal_state.target_number if is_flagship else ship.orders.target_number) - 1
    return index if index != NO_SHIP and is_active_enemy(ship, state.ships[index]) else NO_SHIP


@jit
def select_target(state: State, ship: Ship, memory: Blackboard) -> int:
    """Return the signalled enemy, else the nearest.

    Keep the old one until `keep_target_s` passes and another is much nearer.
    """
    ships, target_index, best_range_m = state.ships, get_signalled_target(state, ship), math.inf
    if target_index != NO_SHIP:
        return target_index
    if memory.target != NO_SHIP and is_active_enemy(ship, ships[memory.target]):
        if (state.worlds[0].step - memory.target_step) * STEP_S < memory.stats.keep_target_s:
            return memory.target
        target_index = memory.target
        best_range_m = memory.stats.new_target_share * compute_weighted_range(
            ships, ship, memory, ships[target_index]
        )
    for other in ships:
        if (
            is_active_enemy(ship, other)
            and memory.stats.doubling_share * get_distance(ship, other) < best_range_m
        ):
            range_m = compute_weighted_range(ships, ship, memory, other)
            if range_m < best_range_m:
                target_index, best_range_m = other.index, range_m
    return target_index


@jit
def track_enemy(world: World, ship: Ship, memory: Blackboard, enemy: Ship) -> None:
    """Record when `enemy` last changed turn direction, and when the engagement last made progress."""
    turn = enemy.turn_deg_s * memory.enemy_model.handling_s / DEG_PER_RAD
    threshold = _TURN_THRESHOLD * (0.25 if turn * memory.enemy_turn_sign > 0.0 else 1.0)
    turn_sign = int(turn > threshold) - int(turn < -threshold)
    if turn_sign != memory.enemy_turn_sign:
        memory.enemy_turn_sign, memory.enemy_turn_step = turn_sign, world.step

    battery, range_m = ship.batteries[STARBOARD], get_distance(ship, enemy)
    dealt_damage = _GUNS_PER_HIT * (ship.shot_counts.hull_hits - memory.hull_hits) >= count_guns(battery)
    took_damage = _MEN_PER_CASUALTY * (ship.casualties - memory.casualties) >= ship.stats.complement
    is_closing = _ENGAGED_LENGTHS * ship.stats.length_m < range_m < memory.range_m - ship.stats.length_m
    if dealt_damage or took_damage or is_closing:
        record_progress(world, ship, memory, range_m)


@jit
def record_progress(world: World, ship: Ship, memory: Blackboard, range_m: float) -> None:
    memory.progress_step, memory.range_m = world.step, range_m
    memory.hull_hits, memory.casualties = ship.shot_counts.hull_hits, ship.casualties


@jit
def compute_boldness(world: World, memory: Blackboard) -> float:
    """Return `stats.boldness`, scaled up by the time without progress, to prevent stalemates."""
    idle_periods = (world.step - memory.progress_step) * STEP_S / memory.stats.restless_s
    return memory.stats.boldness * clamp(idle_periods, 1.0, _MAX_BOLDNESS_FACTOR)


@jit
def compute_steadiness(world: World, memory: Blackboard) -> float:
    """Return 0 for a manoeuvring enemy, rising to 1 once it has held its course or turn for `steady_s`."""
    return clamp(2.0 * (world.step - memory.enemy_turn_step) * STEP_S / memory.stats.steady_s - 1.0, 0.0, 1.0)


@jit
def is_collision_predicted(ships: Array[Ship], ship: Ship) -> bool:
    """Return True if, at constant velocity, any ship comes too near `ship` within `_COLLISION_HORIZON_S`."""
    for other in ships:
        dx, dy = other.x_m - ship.x_m, other.y_m - ship.y_m
        east_ms, north_ms = get_relative_velocity(ship, other)
        move_x, move_y = _COLLISION_HORIZON_S * east_ms, _COLLISION_HORIZON_S * north_ms
        if dx * move_x + dy * move_y < 0.0:
            lengths = _ENEMY_CLEARANCE if is_active_enemy(ship, other) else _OTHER_CLEARANCE
            clearance_m = lengths * get_mean_length(ship.stats, other.stats)
            if get_min_distance_sq(dx, dy, move_x, move_y) < clearance_m * clearance_m:
                return True
    return False


@jit
def predict_neighbours(state: State, ship: Ship, scratch: PlannerScratch, excluded_index: int) -> None:
    """Fill `scratch.neighbours` with extrapolated tracks of the nearest ships, except `excluded_index`."""
    scratch.neighbour_count = 0
    for other in state.ships:
        if other.index in (ship.index, excluded_index):
            continue
        range_m, row = get_distance(ship, other), scratch.neighbour_count
        while row > 0 and scratch.neighbours[row - 1].range_m > range_m:
            if row < MAX_NEIGHBOURS:
                farther, nearer = scratch.neighbours[row], scratch.neighbours[row - 1]
                farther.ship, farther.range_m = nearer.ship, nearer.range_m
            row -= 1
        if row < MAX_NEIGHBOURS:
            scratch.neighbours[row].ship, scratch.neighbours[row].range_m = other.index, range_m
            scratch.neighbour_count = min(scratch.neighbour_count + 1, MAX_NEIGHBOURS)
    for row in range(scratch.neighbour_count):
        neighbour = scratch.neighbours[row]
        other = state.ships[neighbour.ship]
        neighbour.hostile, neighbour.active = is_active_enemy(ship, other), is_active(other)
        neighbour.length_m = other.stats.length_m
        motion = observe_motion(state.worlds[0], other)
        write_track_point(motion, neighbour.start)
        extrapolate_track(motion, scratch.interval_s, neighbour.track)


@jit
def extrapolate_track(motion: MotionState, interval_s: float, track: Array[TrackPoint]) -> None:
    for point_index in range(TRACK_POINTS):
        motion = extrapolate_motion(motion, interval_s, _TURN_DECAY)
        write_track_point(motion, track[point_index])
