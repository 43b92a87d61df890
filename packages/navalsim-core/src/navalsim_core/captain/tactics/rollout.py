"""Rolls out a plan and the enemy's predicted behaviour on the motion model."""

import math

from navalsim_core.captain.blackboard import (
    ALL_SAIL,
    EASY_SAIL,
    TRACK_POINTS,
    Blackboard,
    MotionModel,
    Plan,
    PlannerScratch,
)
from navalsim_core.captain.model.motion import MotionState, clamp_course, predict_motion, write_track_point
from navalsim_core.captain.tactics.plan_context import EnemyPrediction, PlanContext
from navalsim_core.sim.geometry import get_alignment, to_ship_frame
from navalsim_core.sim.runtime.deterministic_math import clamp, hypot
from navalsim_core.sim.runtime.jit import compilation_unit, jit

_MAX_LEAD_S = 20.0


@jit
def compute_engage_course(
    memory: Blackboard, model: MotionModel, own: MotionState, enemy: MotionState, engage_range_m: float
) -> tuple[float, int]:
    """Return the default (course, canvas): approach `enemy` without tacking, abeam at `engage_range_m`."""
    dx, dy = enemy.x_m - own.x_m, enemy.y_m - own.y_m
    range_m = hypot(dx, dy) + 1.0
    lead_m = enemy.ahead_ms * clamp(
        (range_m - engage_range_m) * model.handling_s / model.length_m, 0.0, _MAX_LEAD_S
    )
    dx, dy = dx + lead_m * enemy.bow_x, dy + lead_m * enemy.bow_y
    along_m, across_m = to_ship_frame(own, dx, dy)
    off_bow_deg = 90.0 - 90.0 * along_m / (abs(along_m) + abs(across_m) + 0.01)  # accurate to 4°
    turn_deg = off_bow_deg - 90.0 * min(1.0, engage_range_m / range_m)
    course_deg = own.heading_deg + (turn_deg if across_m > 0.0 else -turn_deg)
    upwind_deg = 360.0 * math.floor(own.heading_deg * (1.0 / 360.0))
    if (
        range_m > 3.0 * engage_range_m
        and abs(course_deg - upwind_deg - 180.0) > 180.0 + 0.5 * model.closest_deg
    ):
        course_deg -= math.copysign(360.0, course_deg - own.heading_deg)  # this tack leads away, so wear
    course_deg = clamp_course(model, own.heading_deg, course_deg)
    is_fleeing = enemy.canvas > model.topsail_canvas and get_alignment(enemy, own) > 0.5
    alongside = range_m < memory.stats.shorten_sail_m and along_m < model.length_m and not is_fleeing
    return course_deg, EASY_SAIL if alongside else ALL_SAIL


@jit
def get_planned_course(
    memory: Blackboard, plan: Plan, time_s: float, own: MotionState, enemy: MotionState, engage_range_m: float
) -> tuple[float, int]:
    """Return the (course, canvas) of `plan` at `time_s` after it was made."""
    if time_s < plan.first.until_s:
        return plan.first.course_deg, plan.first.canvas
    if time_s < plan.second.until_s:
        return plan.second.course_deg, plan.second.canvas
    return compute_engage_course(memory, memory.model, own, enemy, engage_range_m)


@compilation_unit
def roll_out_plan(
    memory: Blackboard, scratch: PlannerScratch, plan: Plan, context: PlanContext, prediction: EnemyPrediction
) -> None:
    """Fill `scratch.own` and `scratch.enemy` with the tracks for `plan` and `prediction`."""
    own, enemy, interval_s = context.own, context.enemy, scratch.interval_s
    for point_index in range(TRACK_POINTS):
        time_s = (point_index + 0.5) * interval_s
        course_deg, canvas = get_planned_course(memory, plan, time_s, own, enemy, context.engage_range_m)
        enemy_course_deg, enemy_canvas = prediction.course_deg, prediction.canvas
        if time_s >= prediction.until_s:
            engage = compute_engage_course(memory, memory.enemy_model, enemy, own, context.engage_range_m)
            enemy_course_deg, enemy_canvas = engage[0], ALL_SAIL
        own = predict_motion(memory.model, own, course_deg, canvas, interval_s)
        enemy = predict_motion(memory.enemy_model, enemy, enemy_course_deg, enemy_canvas, interval_s)
        write_track_point(own, scratch.own[point_index])
        write_track_point(enemy, scratch.enemy[point_index])
