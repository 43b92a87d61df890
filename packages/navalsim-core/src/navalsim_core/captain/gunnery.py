"""The captain's gun orders: which batteries to man, and when to fire."""

import math

from navalsim_core.captain.blackboard import TRACK_POINTS, Blackboard, PlannerScratch, queue_command
from navalsim_core.captain.collision_avoidance import does_mask_shot
from navalsim_core.captain.model.damage_table import compute_bearing_fraction, get_expected_damage
from navalsim_core.captain.model.motion import (
    extrapolate_motion,
    observe_motion,
)
from navalsim_core.captain.perception import compute_boldness
from navalsim_core.captain.tactics.plan_scoring import add_own_shots, clear_shots
from navalsim_core.sim.allegiance import is_active, is_active_enemy
from navalsim_core.sim.commands import GUN_ORDER
from navalsim_core.sim.enums import FIRE_AT_WILL, LOAD, NO_SHIP, STAND_DOWN, STEP_S
from navalsim_core.sim.geometry import Pose, get_distance, get_mean_length
from navalsim_core.sim.gunnery.guns import count_guns, has_guns
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.state import Battery, Ship, State, World

_FIRE_DELAY_S = 1.5  # approximate delay from the decision to the first shot
_MAN_BOTH, _MAN_UNLOADED = 0, 2  # values of `manning`
_FIRING_HYSTERESIS = 0.7  # a broadside in progress continues down to this fraction of the threshold
_START_MANNING_RATIO, _KEEP_MANNING_RATIO = 0.6, 0.3  # of a battery's best shot to the other battery's


@jit
def store_shot_values(memory: Blackboard, scratch: PlannerScratch) -> None:
    """Store in `memory.shot_values` each battery's best shot along the planned track, against any enemy."""
    clear_shots(scratch)
    add_own_shots(memory, scratch, scratch.enemy, get_mean_length(memory.model, memory.enemy_model))
    for row in range(scratch.neighbour_count):
        other = scratch.neighbours[row]
        if other.hostile:
            add_own_shots(memory, scratch, other.track, get_mean_length(memory.model, other))
    for cell in range(2 * TRACK_POINTS):
        memory.shot_values[cell] = scratch.own_shots[cell]


@jit
def get_best_future_shot(
    world: World, memory: Blackboard, battery_index: int, from_s: float, until_s: float
) -> float:
    """Return the battery's best planned shot between `from_s` and `until_s`, discounted for the wait."""
    best_value, plan_age_s = 0.0, (world.step - memory.plan_step) * STEP_S
    for point_index in range(TRACK_POINTS):
        wait_s = (point_index + 1) * memory.interval_s - plan_age_s
        value = memory.shot_values[battery_index * TRACK_POINTS + point_index]
        if from_s < wait_s < until_s and value > best_value:
            best_value = max(best_value, value / (1.0 + wait_s / memory.firepower.reload_s))
    return best_value


@compilation_unit
def update_gun_orders(state: State, ship: Ship, memory: Blackboard) -> None:
    if not has_guns(ship):
        return
    world = state.worlds[0]
    is_enemy_near = (
        memory.target != NO_SHIP and get_distance(ship, state.ships[memory.target]) < memory.stats.quarters_m
    )
    for battery_index in range(2):
        order = STAND_DOWN
        if is_enemy_near and should_fire(state, ship, memory, battery_index):
            order = FIRE_AT_WILL
        elif is_enemy_near and should_man_battery(world, ship, memory, battery_index):
            order = LOAD
        if order != ship.batteries[battery_index].order:
            queue_command(memory, GUN_ORDER, battery_index, float(order))


@jit
def is_loaded(battery: Battery) -> bool:
    return battery.loaded_count == count_guns(battery)


@jit
def should_man_battery(world: World, ship: Ship, memory: Blackboard, battery_index: int) -> bool:
    """Return True if the battery should be manned. Crew is scarce, so by default the better shot wins."""
    battery, other_battery = ship.batteries[battery_index], ship.batteries[1 - battery_index]
    if memory.stats.manning == _MAN_BOTH:
        return True
    if memory.stats.manning == _MAN_UNLOADED and is_loaded(battery) != is_loaded(other_battery):
        return not is_loaded(battery)
    threshold = _START_MANNING_RATIO if battery.order == STAND_DOWN else _KEEP_MANNING_RATIO
    other_value = get_best_future_shot(world, memory, 1 - battery_index, 0.0, math.inf)
    return get_best_future_shot(world, memory, battery_index, 0.0, math.inf) >= threshold * other_value


@jit
def should_fire(state: State, ship: Ship, memory: Blackboard, battery_index: int) -> bool:
    """Return True if the battery bears, no friend masks it, and its shot beats the minimum and later ones."""
    world, battery, table = state.worlds[0], ship.batteries[battery_index], memory.firepower
    is_firing = battery.order == FIRE_AT_WILL
    if battery.target == NO_SHIP and not is_firing:
        return False
    enemy = state.ships[memory.target if battery.target == NO_SHIP else battery.target]
    attacker, target = observe_motion(world, ship), observe_motion(world, enemy)
    size_m = get_mean_length(ship.stats, enemy.stats)
    facing_index, bearing_fraction = compute_bearing_fraction(table, attacker, target, size_m)
    value_now = get_expected_damage(table, attacker, target) / (_FIRING_HYSTERESIS if is_firing else 1.0)
    min_value = memory.stats.least_shot * table.reference_damage / compute_boldness(world, memory)
    if (
        facing_index != battery_index
        or bearing_fraction == 0.0
        or value_now < min_value
        or is_masked_by_friend(state, ship, memory, attacker, target)
    ):
        return False

    attacker = extrapolate_motion(attacker, _FIRE_DELAY_S, 1.0)
    target = extrapolate_motion(target, _FIRE_DELAY_S, 1.0)
    value_soon = get_expected_damage(table, attacker, target) * min(
        1.0, compute_bearing_fraction(table, attacker, target, size_m)[1] / bearing_fraction
    )
    value_soon /= 1.0 + 2.0 * _FIRE_DELAY_S / table.reload_s
    value_later = get_best_future_shot(world, memory, battery_index, 2.0 * _FIRE_DELAY_S, table.reload_s)
    return value_now >= max(
        min(1.0, 2.0 * memory.stats.hold_fire) * value_soon, memory.stats.hold_fire * value_later
    )


@jit
def is_masked_by_friend(state: State, ship: Ship, memory: Blackboard, attacker: Pose, target: Pose) -> bool:
    """Return True if a non-hostile ship masks the line from `attacker` to `target`."""
    for other in state.ships:
        if other.index != ship.index and not is_active_enemy(ship, other):
            obstacle = observe_motion(state.worlds[0], other)
            if does_mask_shot(memory, attacker, target, obstacle, other.stats.length_m, is_active(other)):
                return True
    return False
