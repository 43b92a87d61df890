"""The course on which an admiral leads its line: to close, and then to pass along or through the enemy."""

import math

from navalsim_core.captain.blackboard import Blackboard
from navalsim_core.captain.model.motion import (
    clamp_course,
    compute_steady_velocity,
    observe_motion,
    to_wind_frame,
)
from navalsim_core.sim.allegiance import is_active_enemy
from navalsim_core.sim.crew.signals import is_line_signal
from navalsim_core.sim.enums import LINE_ASTERN
from navalsim_core.sim.geometry import get_distance, get_mean_length, to_world_frame
from navalsim_core.sim.runtime.deterministic_math import clamp, compute_bearing, hypot, wrap_180, wrap_360
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.state import Ship, State, World

# Costs are in metres of error in the passing range. All are tuning guesses.
_TURNS_DEG = (0.0, 1.5, 3.0, 5.0, 8.0, 12.0, 17.0, 23.0, 30.0, 40.0, 50.0, 65.0, 80.0, 110.0, 150.0, 200.0)
_FAR_TURN_COST, _NEAR_TURN_COST = 2.0, 10.0  # per degree; a turn swings every slot, and disorders the line
_DELAY_COST = 0.3  # per metre sailed before passing
_COLLISION_COST = 6.0  # per metre inside the clearance
_WINDWARD_SECTOR_DEG = 60.0  # either side of the wind
_APPROACHING_DEG = 80.0  # an enemy that heads within this angle of the flagship is approaching
_MEETING_DEG = 55.0  # two ships that each head within this angle of the other meet end on
_LEAD_FRACTION = 0.8  # of the range, for an enemy as fast as the flagship's best speed
_MAX_RUN_FRACTION = 2.0  # of the range
_MIN_RUN_FRACTION = 0.2  # of the range; a course is judged no sooner, so that closing beats diverging


@jit
def compute_pass_range(memory: Blackboard) -> float:
    return memory.stats.pass_lengths * get_mean_length(memory.model, memory.enemy_model)


@jit
def is_enemy_in_line(state: State, ship: Ship) -> bool:
    return is_line_signal(state.worlds[0].signals[1 - ship.side].signal)


@jit
def is_to_windward(bearing_deg: float) -> bool:
    return abs(bearing_deg - 180.0) > 180.0 - _WINDWARD_SECTOR_DEG


@jit
def is_to_leeward(bearing_deg: float) -> bool:
    return abs(bearing_deg - 180.0) < _WINDWARD_SECTOR_DEG


@compilation_unit
def select_line_course(state: State, flagship: Ship, memory: Blackboard) -> float:
    """Return the course on which `flagship` leads its line."""
    world, enemy = state.worlds[0], state.ships[memory.target]
    is_column = world.signals[flagship.side].signal == LINE_ASTERN and memory.stats.pass_lengths > 0.0
    is_line_battle = is_column and is_enemy_in_line(state, flagship)
    # A turn swings every slot, so a line in action holds the compass course on which it entered it. That
    # course is kept in the plan's second leg, which no formation reaches.
    held_leg = memory.plan.second
    if is_line_battle and memory.line_action_step != 0:
        return clamp_course(memory.model, 180.0, wrap_360(held_leg.course_deg - world.wind_from_deg))
    held_leg.course_deg = flagship.heading_deg
    bearing_deg = get_enemy_bearing(world, flagship, enemy, 0.0)
    # The angle of each ship's bow from the line of sight, positive to starboard.
    own_deg = wrap_180(memory.heading_deg - bearing_deg)
    enemy_deg = wrap_180(enemy.heading_deg - world.wind_from_deg - bearing_deg + 180.0)
    if is_to_windward(bearing_deg) and abs(enemy_deg) < _APPROACHING_DEG:
        # Wait close-hauled on the present tack, with the broadside toward the enemy. Wearing loses ground.
        return clamp_course(memory.model, 180.0, 0.0 if memory.heading_deg < 180.0 else 360.0)
    range_m = get_distance(flagship, enemy)
    if is_line_battle and max(abs(own_deg), abs(enemy_deg)) < _MEETING_DEG:
        # Both admirals compute the same sign, so they pass on the same hand.
        offset_deg = math.copysign(compute_bearing(compute_pass_range(memory), range_m), own_deg + enemy_deg)
        return clamp_course(memory.model, 180.0, bearing_deg + offset_deg)
    if is_line_battle or (is_column and range_m < memory.stats.release_m):
        return search_passing_course(state, flagship, memory)
    return compute_approach_course(state, flagship, memory)


@jit
def search_passing_course(state: State, flagship: Ship, memory: Blackboard) -> float:
    """Return the course with the least `compute_passing_cost`, plus the cost of turning to it."""
    is_near = get_distance(flagship, state.ships[memory.target]) < memory.stats.release_m
    turn_cost = _NEAR_TURN_COST if is_near else _FAR_TURN_COST
    best_deg, best_cost = memory.heading_deg, math.inf
    for turn_deg in _TURNS_DEG:
        for sign in (-1.0, 1.0):
            course_deg = clamp_course(memory.model, 180.0, memory.heading_deg + sign * turn_deg)
            cost = turn_cost * abs(course_deg - memory.heading_deg)
            cost += compute_passing_cost(state, flagship, memory, course_deg)
            if cost < best_cost:
                best_deg, best_cost = course_deg, cost
    return best_deg


@jit
def get_enemy_bearing(world: World, flagship: Ship, enemy: Ship, lead_m: float) -> float:
    """Return the wind-frame bearing from `flagship` of the point `lead_m` ahead of `enemy`."""
    east_m, north_m = enemy.x_m - flagship.x_m, enemy.y_m - flagship.y_m
    dx, dy = to_wind_frame(world, east_m + lead_m * enemy.bow_x, north_m + lead_m * enemy.bow_y)
    return wrap_360(compute_bearing(dx, dy))


@jit
def compute_approach_course(state: State, flagship: Ship, memory: Blackboard) -> float:
    """Return a course to intercept the target, up to `keep_wind_deg` upwind of that for the weather gage."""
    enemy = state.ships[memory.target]
    lead_m = _LEAD_FRACTION * get_distance(flagship, enemy) * min(1.0, enemy.ahead_ms / memory.model.best_ms)
    enemy_deg = get_enemy_bearing(state.worlds[0], flagship, enemy, lead_m)
    upwind_offset_deg = memory.stats.keep_wind_deg * clamp(abs(enemy_deg - 180.0) / 22.5 - 2.0, 0.0, 1.0)
    return clamp_course(memory.model, 180.0, enemy_deg + math.copysign(upwind_offset_deg, enemy_deg - 180.0))


@jit
def compute_passing_cost(state: State, flagship: Ship, memory: Blackboard, course_deg: float) -> float:
    """Return the mean cost of the closest approach to each enemy, on `course_deg` under topsails.

    The cheapest course passes every enemy soon and at `pass_lengths`. It runs along a line that is caught
    up, and through a gap or round the end of one that lies across the way.
    """
    world, model = state.worlds[0], memory.model
    own, pass_m = observe_motion(world, flagship), compute_pass_range(memory)
    x_ms, y_ms = compute_steady_velocity(model, course_deg)
    speed_fraction = math.sqrt(model.topsail_canvas)
    speed_ms = speed_fraction * model.best_ms
    total, collision_m, enemy_count = 0.0, 0.0, 0
    for enemy in state.ships:
        if is_active_enemy(flagship, enemy):
            other = observe_motion(world, enemy)
            other_x_ms, other_y_ms = to_world_frame(other, other.ahead_ms, other.across_ms)
            dx, dy = other.x_m - own.x_m, other.y_m - own.y_m
            dx_ms, dy_ms = other_x_ms - speed_fraction * x_ms, other_y_ms - speed_fraction * y_ms
            closest_s = -(dx * dx_ms + dy * dy_ms) / (dx_ms * dx_ms + dy_ms * dy_ms + 1e-6)
            run_s = hypot(dx, dy) / speed_ms
            time_s = clamp(closest_s, _MIN_RUN_FRACTION * run_s, _MAX_RUN_FRACTION * run_s)
            miss_m = hypot(dx + time_s * dx_ms, dy + time_s * dy_ms)
            total += abs(miss_m - pass_m) + _DELAY_COST * speed_ms * time_s
            clearance_m = memory.stats.friend_berth_lengths * get_mean_length(flagship.stats, enemy.stats)
            collision_m = max(collision_m, clearance_m - miss_m)
            enemy_count += 1
    return total / enemy_count + _COLLISION_COST * collision_m
