"""The captain's motion model: the simulation's equations, with multi-second steps and tabulated forces."""

import math
from typing import NamedTuple

import numpy as np

from navalsim_core.captain.blackboard import ALL_SAIL, BACKED, BARE, HEADING_SAMPLES, MotionModel, TrackPoint
from navalsim_core.sim.enums import FORE, MAIN
from navalsim_core.sim.runtime.deterministic_math import DEG_PER_RAD, clamp, move_toward, sin_cos, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.sails import get_canvas_fraction
from navalsim_core.sim.state import Ship, World

_HEADING_COUNT = 1024
_HEADING_VECTORS = np.array([sin_cos(360 * index / _HEADING_COUNT) for index in range(_HEADING_COUNT)])
_TURN_RESPONSE = 0.65  # fraction of a turn rate change that takes effect in the same interval


class MotionState(NamedTuple):
    """A ship's kinematic state in the wind frame."""

    x_m: float
    y_m: float
    heading_deg: float
    bow_x: float
    bow_y: float
    ahead_ms: float
    across_ms: float
    turn_rad_s: float
    canvas: float  # fraction of full sail that is set
    aback: float  # 0 drawing, 1 flat aback


@jit
def observe_motion(world: World, ship: Ship) -> MotionState:
    """Return the wind-frame state of `ship`, using only fields that are visible to other ships."""
    x_m, y_m = to_wind_frame(world, ship.x_m, ship.y_m)
    bow_x, bow_y = to_wind_frame(world, ship.bow_x, ship.bow_y)
    heading_deg = wrap_360(ship.heading_deg - world.wind_from_deg)
    outside_no_go = ship.stats.no_go_deg < heading_deg < 360.0 - ship.stats.no_go_deg
    aback = outside_no_go and ship.yards[FORE].pressure < -0.1 and ship.yards[MAIN].pressure < -0.1
    return MotionState(
        x_m,
        y_m,
        heading_deg,
        bow_x,
        bow_y,
        max(ship.ahead_ms, 0.0),
        ship.across_ms,
        ship.turn_deg_s / DEG_PER_RAD,
        get_canvas_fraction(ship),
        1.0 if aback else 0.0,
    )


@jit
def to_wind_frame(world: World, east: float, north: float) -> tuple[float, float]:
    return east * world.wind_y - north * world.wind_x, east * world.wind_x + north * world.wind_y


@jit
def get_heading_vector(heading_deg: float) -> tuple[float, float]:
    index = int(heading_deg * (_HEADING_COUNT / 360.0) + (64 * _HEADING_COUNT + 0.5)) & (_HEADING_COUNT - 1)
    return _HEADING_VECTORS[index, 0], _HEADING_VECTORS[index, 1]


@jit
def clamp_course(model: MotionModel, heading_deg: float, course_deg: float) -> float:
    """Return the course nearest `course_deg` that is reachable from `heading_deg` without tacking."""
    upwind_deg = 360.0 * math.floor(heading_deg * (1.0 / 360.0))
    return upwind_deg + clamp(course_deg - upwind_deg, model.closest_deg, 360.0 - model.closest_deg)


@jit
def interpolate_forces(model: MotionModel, heading_deg: float, aback: float) -> tuple[float, float, float]:
    position = heading_deg * (HEADING_SAMPLES / 360.0) + 64 * HEADING_SAMPLES
    fraction, index = position - int(position), int(position) % HEADING_SAMPLES
    lower, upper = model.force_table[index], model.force_table[index + 1]
    ahead = lower.ahead + fraction * (upper.ahead - lower.ahead)
    across = lower.across + aback * (lower.backed_across - lower.across)
    return ahead + aback * (lower.backed_ahead - ahead), across, lower.yaw


@jit
def predict_motion(
    model: MotionModel, state: MotionState, course_deg: float, canvas: int, seconds: float
) -> MotionState:
    """Return `state` advanced by `seconds`, steering for `course_deg` under `canvas`."""
    ordered = model.max_canvas if canvas == ALL_SAIL else 0.0 if canvas == BARE else model.topsail_canvas
    canvas_set = move_toward(state.canvas, ordered, model.sail_rate * seconds)
    aback = move_toward(state.aback, 1.0 if canvas == BACKED else 0.0, model.brace_rate * seconds)
    drive = 0.5 * (state.canvas + canvas_set) * model.drive

    error = (course_deg - state.heading_deg) * (1.0 / DEG_PER_RAD)
    turn_sign = 1.0 if error >= 0.0 else -1.0  # a turn to port is the mirror of one to starboard
    midway_deg = state.heading_deg + 0.5 * DEG_PER_RAD * seconds * state.turn_rad_s
    ahead, across, yaw = interpolate_forces(model, turn_sign * midway_deg, 0.5 * (state.aback + aback))

    damping = (
        model.yaw_damping * state.ahead_ms
        + model.yaw_rest_damping
        + model.yaw_spin_damping * abs(state.turn_rad_s)
    )
    retention = 1.0 / (1.0 + seconds * damping)
    max_yaw = max(model.rudder_gain * state.ahead_ms * state.ahead_ms + drive * yaw, drive * model.min_yaw)
    turn = retention * (
        state.turn_rad_s
        + seconds * clamp((error * damping - state.turn_rad_s) * damping * retention, -max_yaw, max_yaw)
    )
    turned_rad = seconds * (state.turn_rad_s + _TURN_RESPONSE * (turn - state.turn_rad_s))

    grip = model.keel_grip * state.ahead_ms + model.broadside_drag * abs(state.across_ms)
    across_ms = (state.across_ms + seconds * turn_sign * drive * across - state.ahead_ms * turned_rad) / (
        1.0 + seconds * grip
    )
    drag = model.drag_per_m * (state.ahead_ms + model.creep_ms)
    ahead_ms = max(0.0, state.ahead_ms + seconds * drive * ahead + across_ms * turned_rad) / (
        1.0 + seconds * drag
    )

    heading_deg = state.heading_deg + DEG_PER_RAD * turned_rad
    bow_x, bow_y = get_heading_vector(heading_deg)
    move_x, move_y = 0.5 * seconds * (state.bow_x + bow_x), 0.5 * seconds * (state.bow_y + bow_y)
    mean_ms = 0.5 * (state.ahead_ms + ahead_ms)
    x_m = state.x_m + mean_ms * move_x + across_ms * move_y
    y_m = state.y_m + mean_ms * move_y - across_ms * move_x
    return MotionState(x_m, y_m, heading_deg, bow_x, bow_y, ahead_ms, across_ms, turn, canvas_set, aback)


@jit
def extrapolate_motion(state: MotionState, seconds: float, turn_decay: float) -> MotionState:
    """Advance `state` by `seconds` at constant speed, multiplying its turn rate by `turn_decay`."""
    heading_deg = state.heading_deg + DEG_PER_RAD * seconds * state.turn_rad_s
    bow_x, bow_y = get_heading_vector(heading_deg)
    move_x, move_y = 0.5 * seconds * (state.bow_x + bow_x), 0.5 * seconds * (state.bow_y + bow_y)
    x_m = state.x_m + state.ahead_ms * move_x + state.across_ms * move_y
    y_m = state.y_m + state.ahead_ms * move_y - state.across_ms * move_x
    return MotionState(
        x_m,
        y_m,
        heading_deg,
        bow_x,
        bow_y,
        state.ahead_ms,
        state.across_ms,
        turn_decay * state.turn_rad_s,
        state.canvas,
        state.aback,
    )


@jit
def compute_steady_velocity(model: MotionModel, heading_deg: float) -> tuple[float, float]:
    """Return the steady wind-frame velocity under full sail on `heading_deg`, including leeway."""
    ahead, across, _ = interpolate_forces(model, heading_deg, 0.0)
    ahead_ms = solve_terminal_speed(
        model.drag_per_m, model.drag_per_m * model.creep_ms, max(0.0, model.drive * ahead)
    )
    across_ms = math.copysign(
        solve_terminal_speed(model.broadside_drag, model.keel_grip * ahead_ms, model.drive * abs(across)),
        across,
    )
    bow_x, bow_y = get_heading_vector(heading_deg)
    return ahead_ms * bow_x + across_ms * bow_y, ahead_ms * bow_y - across_ms * bow_x


@jit
def solve_terminal_speed(quadratic: float, linear: float, force: float) -> float:
    """Return the speed v at which `quadratic` × v² + `linear` × v equals `force`."""
    return (math.sqrt(linear * linear + 4.0 * quadratic * force) - linear) / (2.0 * quadratic)


@jit
def write_track_point(motion: MotionState, point: TrackPoint) -> None:
    point.x_m, point.y_m, point.bow_x, point.bow_y = motion.x_m, motion.y_m, motion.bow_x, motion.bow_y
    point.speed_ms, point.canvas = motion.ahead_ms, motion.canvas
