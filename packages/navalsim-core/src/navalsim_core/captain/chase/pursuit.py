"""Pursuit of a running enemy: steer for it with the bow chasers bearing, or yaw to fire a broadside.

The combat planner cannot make this choice, because a chase is decided far beyond its horizon.
"""

from navalsim_core.captain.blackboard import Blackboard
from navalsim_core.captain.model.damage_table import get_expected_damage
from navalsim_core.captain.model.motion import MotionState, clamp_course, observe_motion
from navalsim_core.sim.enums import NO_SHIP, PORT, STARBOARD, STEP_S, to_steps
from navalsim_core.sim.geometry import get_battery_sign, get_distance, get_mean_length, to_ship_frame
from navalsim_core.sim.gunnery.guns import to_gun_fraction
from navalsim_core.sim.runtime.deterministic_math import clamp, compute_bearing, wrap_180, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship, World

# Tuning guesses.
_START_RUNNING_COS, _KEEP_RUNNING_COS = 0.85, 0.5  # of the angle between its heading and directly away
_RUNNING_FRACTION = 0.5  # of its best speed
_MAX_LEAD_DEG = 15.0  # within the arc of the bow chasers
_YAW_DEG = 80.0  # off the enemy's bearing, which brings it well inside a battery's arc
_MAX_YAW_LENGTHS = 7.5  # from farther, the enemy is a poor shot by the time that the guns bear
_YAW_TIMEOUT = 6.0  # handling times
_YAW_LOADED_FRACTION, _YAW_FIRED_FRACTION = 0.75, 0.3  # of a battery's guns


@jit
def get_bearing(own: MotionState, enemy: MotionState) -> float:
    """Return the wind-frame bearing of `enemy` from `own`, 0 to 360."""
    return wrap_360(compute_bearing(enemy.x_m - own.x_m, enemy.y_m - own.y_m))


@jit
def should_pursue(world: World, ship: Ship, memory: Blackboard, enemy: Ship) -> bool:
    """Return True if `enemy` runs beyond `pursue_lengths`, on a bearing that `ship` can steer."""
    stats, range_m = memory.stats, get_distance(ship, enemy)
    if stats.pursue_lengths == 0.0 or range_m < stats.pursue_lengths * get_mean_length(
        ship.stats, enemy.stats
    ):
        return False
    bearing_deg = get_bearing(observe_motion(world, ship), observe_motion(world, enemy))
    away_m = to_ship_frame(enemy, enemy.x_m - ship.x_m, enemy.y_m - ship.y_m)[0]
    if clamp_course(memory.model, 180.0, bearing_deg) != bearing_deg:
        return False
    if memory.pursuing:
        return away_m > _KEEP_RUNNING_COS * range_m and enemy.canvas > 0.0
    return (
        memory.enemy_turn_sign == 0
        and (world.step - memory.enemy_turn_step) * STEP_S >= stats.pursue_after_s
        and away_m > _START_RUNNING_COS * range_m
        and enemy.ahead_ms > _RUNNING_FRACTION * memory.enemy_model.best_ms
    )


@jit
def get_loaded_fraction(ship: Ship, battery_index: int) -> float:
    return to_gun_fraction(ship.batteries[battery_index], ship.batteries[battery_index].loaded_count)


@jit
def get_yaw_course(bearing_deg: float, battery_index: int) -> float:
    """Return the course on which `battery_index` bears on an enemy at `bearing_deg`."""
    return bearing_deg - get_battery_sign(battery_index) * _YAW_DEG


@jit
def select_yaw_battery(ship: Ship, memory: Blackboard, own: MotionState, enemy: MotionState) -> int:
    """Return the battery to yaw for, or `NO_SHIP` to stand on.

    A yaw loses ground, so it pays only if `enemy` is escaping anyway and a broadside can still damage it.
    """
    is_escaping = enemy.ahead_ms > (1.0 + memory.stats.yaw_deficit) * own.ahead_ms
    min_damage = memory.stats.least_shot * memory.firepower.reference_damage
    is_near = get_distance(own, enemy) < _MAX_YAW_LENGTHS * memory.enemy_model.length_m
    if is_escaping and is_near and get_expected_damage(memory.firepower, own, enemy) >= min_damage:
        for battery_index in (PORT, STARBOARD):
            course_deg = get_yaw_course(get_bearing(own, enemy), battery_index)
            can_steer = clamp_course(memory.model, 180.0, course_deg) == course_deg
            if can_steer and get_loaded_fraction(ship, battery_index) >= _YAW_LOADED_FRACTION:
                return battery_index
    return NO_SHIP


@jit
def compute_pursuit_course(
    world: World, ship: Ship, memory: Blackboard, own: MotionState, enemy: MotionState
) -> float:
    """Start or end a yaw, and return its course, or else the course that leads `enemy`."""
    bearing_deg = get_bearing(own, enemy)
    yaw_steps = to_steps(_YAW_TIMEOUT * memory.model.handling_s)
    if world.step >= memory.yaw_end_step + yaw_steps:  # it regains speed before it compares speeds again
        battery_index = select_yaw_battery(ship, memory, own, enemy)
        if battery_index != NO_SHIP:
            memory.yaw_battery, memory.yaw_end_step = battery_index, world.step + yaw_steps
    if world.step < memory.yaw_end_step:
        if get_loaded_fraction(ship, memory.yaw_battery) > _YAW_FIRED_FRACTION:
            return clamp_course(memory.model, 180.0, get_yaw_course(bearing_deg, memory.yaw_battery))
        memory.yaw_end_step = world.step
    lead_deg = clamp(wrap_180(enemy.heading_deg - bearing_deg), -_MAX_LEAD_DEG, _MAX_LEAD_DEG)
    return clamp_course(memory.model, 180.0, bearing_deg + lead_deg)
