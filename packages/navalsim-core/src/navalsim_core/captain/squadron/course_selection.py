"""Selects a collision-free course and canvas to reach a moving position, hold a course or heave to."""

import math
from typing import NamedTuple

from navalsim_core.captain.blackboard import (
    BACKED,
    BARE,
    DIRECTION_COUNT,
    EASY_SAIL,
    Blackboard,
    MotionModel,
    PlannerScratch,
    set_leg,
)
from navalsim_core.captain.collision_avoidance import compute_neighbour_cost
from navalsim_core.captain.model.motion import (
    MotionState,
    clamp_course,
    compute_steady_velocity,
    extrapolate_motion,
    get_heading_vector,
    observe_motion,
    predict_motion,
    write_track_point,
)
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.state import Ship, World

FORMATION_POINTS = 12
"""Track points predicted outside combat, where the course is reselected often."""

_TURNS_DEG = (0.0, 3.0, -3.0, 10.0, -10.0, 30.0, -30.0, 80.0, -80.0)
_MAX_DEVIATION_DEG = 75.0  # from a moving goal's course; a wider turn loses more than it gains
_FAN_HALF_COUNT = 6
_CANVAS_COUNT = BACKED + 1
_MIN_CLOSING_MS = 0.3
_SECONDS_PER_BROADSIDE = 30.0  # converts combat costs to time
_HEADING_ERROR_COST = 1.0  # handling times per 90° off the flagship's course
_EXCESS_DEVIATION_COST = 30.0  # likewise, beyond `_MAX_DEVIATION_DEG`
_CANVAS_MISMATCH_S = 1.0  # cost of a canvas other than the goal's
_FURLED_MISMATCH_FACTOR = 20.0  # multiplies that cost if the flagship has furled
_COURSE_ERROR_S_PER_DEG = 0.4
_COURSE_CANVAS_FACTOR = 20.0  # multiplies `_CANVAS_MISMATCH_S` for a goal with no position
_MOVING_FRACTION = 0.15  # of best speed; a slower goal counts as stationary
_STATIONARY_FAN_DEG = 240.0
_COASTING_FRACTION = 0.3  # of the remaining time, over which the final velocity is extrapolated
_BACKING_DEG = 40.0  # short of close-hauled; with the wind further aft, backed sails do little


class SteeringGoal(NamedTuple):
    """A course and canvas and, if `has_position`, a moving position in the wind frame."""

    has_position: bool
    x_m: float
    y_m: float
    x_ms: float
    y_ms: float
    course_deg: float
    canvas: int


@jit
def create_course_goal(course_deg: float, canvas: int) -> SteeringGoal:
    return SteeringGoal(False, 0.0, 0.0, 0.0, 0.0, course_deg, canvas)


@jit
def get_fan_course(model: MotionModel, goal: SteeringGoal, fan_index: int) -> float:
    is_moving = hypot(goal.x_ms, goal.y_ms) > _MOVING_FRACTION * model.best_ms
    half_width_deg = _MAX_DEVIATION_DEG if is_moving else _STATIONARY_FAN_DEG
    return clamp_course(model, 180.0, goal.course_deg + fan_index / _FAN_HALF_COUNT * half_width_deg)


@jit
def tabulate_closing_rates(model: MotionModel, scratch: PlannerScratch, goal: SteeringGoal) -> None:
    """Fill `scratch.closing_s_per_m` with the inverse of the best closing speed on `goal`, by direction."""
    for direction in range(DIRECTION_COUNT):
        scratch.closing_s_per_m[direction] = 0.0
    for fan_index in range(-_FAN_HALF_COUNT, _FAN_HALF_COUNT + 1):
        x_ms, y_ms = compute_steady_velocity(model, get_fan_course(model, goal, fan_index))
        for direction in range(DIRECTION_COUNT):
            x, y = get_heading_vector(360.0 * direction / DIRECTION_COUNT)
            scratch.closing_s_per_m[direction] = max(scratch.closing_s_per_m[direction], x * x_ms + y * y_ms)
    for direction in range(DIRECTION_COUNT):
        x, y = get_heading_vector(360.0 * direction / DIRECTION_COUNT)
        scratch.closing_s_per_m[direction] = 1.0 / max(
            _MIN_CLOSING_MS, scratch.closing_s_per_m[direction] - x * goal.x_ms - y * goal.y_ms
        )


@jit
def estimate_arrival_s(model: MotionModel, scratch: PlannerScratch, dx: float, dy: float) -> float:
    """Estimate the time to close the offset (`dx`, `dy`) by its slowest direction. Distance breaks ties."""
    slowest_s = 0.0
    for direction in range(DIRECTION_COUNT):
        x, y = get_heading_vector(360.0 * direction / DIRECTION_COUNT)
        slowest_s = max(slowest_s, (x * dx + y * dy) * scratch.closing_s_per_m[direction])
    return slowest_s + hypot(dx, dy) / model.best_ms


@jit
def estimate_speed_cost(
    model: MotionModel, scratch: PlannerScratch, end: MotionState, goal: SteeringGoal
) -> float:
    """Return the terminal cost in seconds of the velocity at `end`, which matters far from `goal`."""
    time_s = FORMATION_POINTS * scratch.interval_s
    dx, dy = goal.x_m + time_s * goal.x_ms - end.x_m, goal.y_m + time_s * goal.y_ms - end.y_m
    remaining_s = estimate_arrival_s(model, scratch, dx, dy)
    extra_s, later = min(_COASTING_FRACTION * remaining_s, 2.0 * time_s), extrapolate_motion(end, 1.0, 0.0)
    dx += extra_s * (goal.x_ms - later.x_m + end.x_m)
    dy += extra_s * (goal.y_ms - later.y_m + end.y_m)
    return 0.5 * (estimate_arrival_s(model, scratch, dx, dy) - remaining_s)


@jit
def compute_course_cost(
    memory: Blackboard,
    scratch: PlannerScratch,
    start: MotionState,
    goal: SteeringGoal,
    course_deg: float,
    canvas: int,
    cutoff: float,
) -> float:
    """Return the cost in seconds of `course_deg` and `canvas`. Skip collision costs beyond `cutoff`."""
    model, own, cost = memory.model, start, 0.0 if canvas == goal.canvas else _CANVAS_MISMATCH_S
    if goal.has_position and goal.canvas == BARE:
        cost *= _FURLED_MISMATCH_FACTOR
    canvas_hold_s = math.inf  # near its slot, it soon reverts to the flagship's canvas
    if goal.has_position:
        arrival_s = estimate_arrival_s(model, scratch, goal.x_m - start.x_m, goal.y_m - start.y_m)
        canvas_hold_s = max(3.0 * scratch.interval_s, arrival_s)
    for point_index in range(FORMATION_POINTS):
        current_canvas = canvas if point_index * scratch.interval_s < canvas_hold_s else goal.canvas
        own = predict_motion(model, own, course_deg, current_canvas, scratch.interval_s)
        write_track_point(own, scratch.own[point_index])
        if goal.has_position and point_index % 3 == 2:
            time_s = (point_index + 1) * scratch.interval_s
            dx, dy = goal.x_m + time_s * goal.x_ms - own.x_m, goal.y_m + time_s * goal.y_ms - own.y_m
            cost += 3.0 / FORMATION_POINTS * estimate_arrival_s(model, scratch, dx, dy)
    if not goal.has_position:
        cost = _COURSE_CANVAS_FACTOR * cost + _COURSE_ERROR_S_PER_DEG * abs(course_deg - goal.course_deg)
    else:
        cost += estimate_speed_cost(model, scratch, own, goal)
        error_deg = abs(own.heading_deg - goal.course_deg)
        excess_deg = max(0.0, error_deg - _MAX_DEVIATION_DEG)
        weighted_deg = _HEADING_ERROR_COST * error_deg + _EXCESS_DEVIATION_COST * excess_deg
        cost += model.handling_s * weighted_deg / 90.0
    if cost >= cutoff:
        return cost
    return cost + _SECONDS_PER_BROADSIDE * compute_neighbour_cost(
        memory, scratch, start, FORMATION_POINTS, False
    )


@jit
def find_fastest_course(
    model: MotionModel, scratch: PlannerScratch, start: MotionState, goal: SteeringGoal
) -> float:
    """Return the course whose steady full-sail velocity closes fastest on `goal`."""
    dx, dy = goal.x_m - start.x_m, goal.y_m - start.y_m
    seconds = 0.5 * estimate_arrival_s(model, scratch, dx, dy) + model.handling_s
    best_deg, best_s = goal.course_deg, math.inf
    for fan_index in range(-_FAN_HALF_COUNT, _FAN_HALF_COUNT + 1):
        course_deg = get_fan_course(model, goal, fan_index)
        x_ms, y_ms = compute_steady_velocity(model, course_deg)
        remaining_s = estimate_arrival_s(
            model, scratch, dx - seconds * (x_ms - goal.x_ms), dy - seconds * (y_ms - goal.y_ms)
        )
        if remaining_s < best_s:
            best_deg, best_s = course_deg, remaining_s
    return best_deg


@compilation_unit
def plan_course(
    world: World, ship: Ship, memory: Blackboard, scratch: PlannerScratch, goal: SteeringGoal
) -> None:
    """Set the first leg to the cheapest of a fan of courses, and of each canvas on the best and fastest."""
    model, leg, start = memory.model, memory.plan.first, observe_motion(world, ship)
    centre_deg = fastest_deg = goal.course_deg
    if goal.has_position:
        tabulate_closing_rates(model, scratch, goal)
        centre_deg, fastest_deg = leg.course_deg, find_fastest_course(model, scratch, start, goal)
    best_cost, lowest_deg, highest_deg = math.inf, math.inf, -math.inf
    for trial_index in range(len(_TURNS_DEG) + 2 * _CANVAS_COUNT):
        canvas_trial = trial_index - len(_TURNS_DEG)
        course_deg = leg.course_deg if canvas_trial < _CANVAS_COUNT else fastest_deg
        canvas = canvas_trial % _CANVAS_COUNT
        if canvas_trial < 0:
            course_deg, canvas = clamp_course(model, 180.0, centre_deg + _TURNS_DEG[trial_index]), leg.canvas
            if lowest_deg <= course_deg <= highest_deg:
                continue  # clamped to the edge of the no-go zone, and already tried
            lowest_deg, highest_deg = min(lowest_deg, course_deg), max(highest_deg, course_deg)
        elif canvas == leg.canvas and course_deg == leg.course_deg:
            continue
        cost = compute_course_cost(memory, scratch, start, goal, course_deg, canvas, best_cost)
        if cost < best_cost:
            best_cost = cost
            set_leg(leg, course_deg, canvas, math.inf)


@jit
def compute_heave_to_goal(ship: Ship, memory: Blackboard) -> SteeringGoal:
    """Return the goal for heaving to: round up, back the topsails until stopped, then furl them.

    The course is close-hauled because a furled ship with the wind abaft the beam never stops.
    """
    course_deg = clamp_course(memory.model, 180.0, 0.0 if memory.heading_deg < 180.0 else 360.0)
    rounded_up = abs(course_deg - memory.heading_deg) < _BACKING_DEG
    nearly_stopped = ship.ahead_ms < (1.5 if ship.canvas > 0.0 else 1.0) * ship.stats.irons_ms
    memory.hove_to = memory.hove_to or (nearly_stopped and (rounded_up or ship.canvas == 0.0))
    return create_course_goal(course_deg, BARE if memory.hove_to else BACKED if rounded_up else EASY_SAIL)
