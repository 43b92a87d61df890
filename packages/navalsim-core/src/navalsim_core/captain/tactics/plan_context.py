"""Inputs to one plan search that are the same for every candidate plan."""

import math
from typing import NamedTuple

from navalsim_core.captain.blackboard import ALL_SAIL, BACKED, BARE, EASY_SAIL, TRACK_POINTS, Blackboard
from navalsim_core.captain.model.damage_table import estimate_loading_s
from navalsim_core.captain.model.motion import MotionState, clamp_course, observe_motion, to_wind_frame
from navalsim_core.captain.perception import compute_boldness, compute_steadiness
from navalsim_core.sim.allegiance import is_active, is_ally, is_enemy
from navalsim_core.sim.enums import PORT, STARBOARD
from navalsim_core.sim.geometry import get_mean_length
from navalsim_core.sim.runtime.deterministic_math import DEG_PER_RAD, wrap_180
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship, State

_TURN_REMAINING_S = 10.0  # assumed remaining duration of the enemy's current turn
_ENDLESS_TURN_DEG = 1000.0  # more than a ship turns within the horizon
_IN_STAYS_DEG = 15.0  # an enemy this far inside `closest_deg` is tacking
_STATIONARY_FRACTION = 0.03  # of best speed
_MAX_RANGE_FRACTION = 0.6  # limit of the engage range, as a fraction of the guns' maximum range


class EnemyPrediction(NamedTuple):
    """Predicted enemy behaviour: it holds `course_deg` and `canvas` until `until_s`, then engages."""

    course_deg: float
    canvas: int
    until_s: float


class PlanContext(NamedTuple):
    own: MotionState
    enemy: MotionState
    prediction: EnemyPrediction
    size_m: float  # the mean of the two lengths
    engage_range_m: float
    boldness: float
    steadiness: float
    centroid: tuple[float, float, float]  # the result of `compute_fleet_centroid`
    own_loading_s: tuple[float, float]
    enemy_loading_s: tuple[float, float]


@jit
def compute_engage_range(memory: Blackboard) -> float:
    """Return the range to close to: `near_lengths`, capped by gun range, and at least the enemy clearance."""
    stats, size_m = memory.stats, get_mean_length(memory.model, memory.enemy_model)
    return max(
        min(stats.near_lengths * size_m, _MAX_RANGE_FRACTION * memory.firepower.max_range_m),
        stats.enemy_berth_lengths * size_m,
    )


@jit
def create_plan_context(state: State, ship: Ship, memory: Blackboard, enemy: Ship) -> PlanContext:
    world = state.worlds[0]
    enemy_motion, steadiness = observe_motion(world, enemy), compute_steadiness(world, memory)
    if steadiness > 0.0 and enemy_motion.ahead_ms < _STATIONARY_FRACTION * memory.enemy_model.best_ms:
        memory.enemy_model.drive = 0.0  # a steady, stationary enemy is assumed to stay stationary
    return PlanContext(
        observe_motion(world, ship),
        enemy_motion,
        predict_enemy(memory, enemy_motion, steadiness),
        get_mean_length(memory.model, memory.enemy_model),
        compute_engage_range(memory),
        compute_boldness(world, memory),
        steadiness,
        compute_fleet_centroid(state, ship, enemy),
        (
            estimate_loading_s(state, ship.batteries[PORT], memory.firepower),
            estimate_loading_s(state, ship.batteries[STARBOARD], memory.firepower),
        ),
        (
            estimate_loading_s(state, enemy.batteries[PORT], memory.enemy_firepower),
            estimate_loading_s(state, enemy.batteries[STARBOARD], memory.enemy_firepower),
        ),
    )


@jit
def compute_fleet_centroid(state: State, ship: Ship, enemy: Ship) -> tuple[float, float, float]:
    """Return the wind-frame centroid of the other active ships, and 1 if both sides have any, else 0."""
    east_m = north_m = 0.0
    friend_count = enemy_count = 0
    for other in state.ships:
        if is_active(other) and other.index not in (ship.index, enemy.index):
            east_m, north_m = east_m + other.x_m, north_m + other.y_m
            friend_count += is_ally(ship, other)
            enemy_count += is_enemy(ship, other)
    x_m, y_m = to_wind_frame(state.worlds[0], east_m, north_m)
    count = max(1, friend_count + enemy_count)
    return x_m / count, y_m / count, 1.0 if friend_count and enemy_count else 0.0


@jit
def predict_enemy(memory: Blackboard, enemy: MotionState, steadiness: float) -> EnemyPrediction:
    """Predict that `enemy` completes its turn or tack, then holds on longer with higher `steadiness`."""
    model, off_wind_deg = memory.enemy_model, wrap_180(enemy.heading_deg)
    course_deg = clamp_course(
        model, enemy.heading_deg, enemy.heading_deg + _TURN_REMAINING_S * DEG_PER_RAD * enemy.turn_rad_s
    )
    if steadiness > 0.5:
        course_deg = enemy.heading_deg + _ENDLESS_TURN_DEG * memory.enemy_turn_sign
    elif abs(off_wind_deg) < model.closest_deg - _IN_STAYS_DEG:
        course_deg = enemy.heading_deg - off_wind_deg + math.copysign(model.closest_deg, enemy.turn_rad_s)
    canvas = (
        ALL_SAIL
        if enemy.canvas > model.topsail_canvas
        else EASY_SAIL
        if enemy.canvas > 0.5 * model.topsail_canvas
        else BARE
    )
    if enemy.aback and canvas != BARE:
        canvas = BACKED
    return EnemyPrediction(
        course_deg, canvas, memory.stats.carry_on_s + steadiness * TRACK_POINTS * memory.interval_s
    )
