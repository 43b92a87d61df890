"""Scores a pair of predicted tracks: damage dealt, minus damage taken, minus position and collision costs."""

import math

from navalsim_core.captain.blackboard import TRACK_POINTS, Blackboard, DamageTable, PlannerScratch, TrackPoint
from navalsim_core.captain.collision_avoidance import (
    compute_neighbour_cost,
    compute_proximity_cost,
    is_shot_masked,
)
from navalsim_core.captain.model.damage_table import compute_bearing_fraction, get_expected_damage
from navalsim_core.captain.tactics.plan_context import PlanContext
from navalsim_core.sim.geometry import get_alignment
from navalsim_core.sim.runtime.deterministic_math import clamp, hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array

_COLLISION_POINTS = 13
"""Track points checked for collision. Both captains replan before any later point is reached."""

_STEADY_EXTRA_CLEARANCE = 0.3  # lengths
_STRAYING_LENGTHS = 10.0
_STEERAGE_FRACTION = 0.12  # of its best speed
_PARALLEL_COS, _CROSSING_COS = 0.9, 0.6  # cosines of the angle between two headings


@jit
def add_own_shots(
    memory: Blackboard, scratch: PlannerScratch, track: Array[TrackPoint], size_m: float
) -> None:
    """Raise `scratch.own_shots` to the value of each unmasked shot from `scratch.own` at `track`."""
    for point_index in range(TRACK_POINTS):
        own, enemy = scratch.own[point_index], track[point_index]
        battery, bearing_fraction = compute_bearing_fraction(memory.firepower, own, enemy, size_m)
        if bearing_fraction > 0.0 and not is_shot_masked(memory, scratch, point_index, enemy):
            value = bearing_fraction * get_expected_damage(memory.firepower, own, enemy)
            cell = battery * TRACK_POINTS + point_index
            scratch.own_shots[cell] = max(scratch.own_shots[cell], value)


@jit
def add_enemy_shots(
    memory: Blackboard, scratch: PlannerScratch, track: Array[TrackPoint], size_m: float
) -> None:
    for point_index in range(TRACK_POINTS):
        own, enemy = scratch.own[point_index], track[point_index]
        battery, bearing_fraction = compute_bearing_fraction(memory.enemy_firepower, enemy, own, size_m)
        if bearing_fraction > 0.0:
            value = bearing_fraction * get_expected_damage(memory.enemy_firepower, enemy, own)
            scratch.enemy_shots[battery * TRACK_POINTS + point_index] = value


@jit
def clear_shots(scratch: PlannerScratch) -> None:
    for cell in range(2 * TRACK_POINTS):
        scratch.own_shots[cell] = scratch.enemy_shots[cell] = 0.0


@jit
def compute_max_damage(
    memory: Blackboard,
    scratch: PlannerScratch,
    shots: Array[float],
    ready_s: tuple[float, float],
    table: DamageTable,
    min_broadsides: float,
) -> float:
    """Return the maximum discounted damage of both batteries over `shots`, with optimal timing.

    Dynamic programming from the last point: a loaded battery either waits, or fires and reloads.
    """
    total, values, reload_points = 0.0, scratch.values, max(1, int(table.reload_s / scratch.interval_s + 0.5))
    min_value = min_broadsides * table.reference_damage
    discount_rate = scratch.interval_s / memory.stats.half_life_s
    for battery in range(2):
        ready_index, values[TRACK_POINTS] = min(int(ready_s[battery] / scratch.interval_s), TRACK_POINTS), 0.0
        for point_index in range(TRACK_POINTS - 1, ready_index - 1, -1):
            weight = 1.0 / (1.0 + discount_rate * point_index)
            fire_value = (
                weight * (shots[battery * TRACK_POINTS + point_index] - min_value)
                + values[min(point_index + reload_points, TRACK_POINTS)]
            )
            values[point_index] = max(values[point_index + 1], fire_value)
        total += values[ready_index]
    return total


@jit
def compute_net_damage(memory: Blackboard, scratch: PlannerScratch, context: PlanContext) -> float:
    """Return the damage dealt, weighted by boldness, minus the damage taken, in reference broadsides."""
    own_table, enemy_table = memory.firepower, memory.enemy_firepower
    min_value = 0.5 * memory.stats.least_shot / context.boldness
    clear_shots(scratch)
    add_own_shots(memory, scratch, scratch.enemy, context.size_m)
    add_enemy_shots(memory, scratch, scratch.enemy, context.size_m)
    dealt = compute_max_damage(
        memory, scratch, scratch.own_shots, context.own_loading_s, own_table, min_value
    )
    taken = compute_max_damage(
        memory, scratch, scratch.enemy_shots, context.enemy_loading_s, enemy_table, min_value
    )
    return (
        2.0 * (context.boldness * dealt - taken) / (own_table.reference_damage + enemy_table.reference_damage)
    )


@jit
def compute_position_cost(memory: Blackboard, scratch: PlannerScratch, context: PlanContext) -> float:
    """Return the cost of range, low speed, leeward position, parallel courses, straying and excess sail."""
    stats, model, steadiness, total = memory.stats, memory.model, context.steadiness, 0.0
    discount_rate, inverse_speed = scratch.interval_s / stats.half_life_s, 1.0 / model.best_ms
    urgency = context.boldness / stats.boldness * (1.0 + 2.0 * steadiness)
    closing_weight = stats.closing_cost * stats.boldness * urgency / context.engage_range_m
    for point_index in range(TRACK_POINTS):
        own, enemy = scratch.own[point_index], scratch.enemy[point_index]
        dx, dy = enemy.x_m - own.x_m, enemy.y_m - own.y_m
        range_m, astern_m = hypot(dx, dy), max(0.0, dx * enemy.bow_x + dy * enemy.bow_y)
        remaining_m = range_m + steadiness * stats.pursuit_cost * (
            max(0.0, dy + 0.5 * context.size_m) + astern_m * enemy.speed_ms * inverse_speed
        )
        alignment = (get_alignment(own, enemy) - _CROSSING_COS) / (_PARALLEL_COS - _CROSSING_COS)
        cost = (
            closing_weight * max(0.0, remaining_m - context.engage_range_m)
            - stats.way_worth * own.speed_ms * inverse_speed
        )
        cost += (1.0 - steadiness) * stats.parallel_cost * clamp(alignment, 0.0, 1.0)
        cost += stats.gage_worth * dy / (range_m + context.engage_range_m)
        if context.centroid[2]:  # leeward distance is slow to regain, so it counts double
            dx, dy = context.centroid[0] - own.x_m, context.centroid[1] - own.y_m
            stray_ratio = hypot(dx, dy + max(0.0, dy)) / (_STRAYING_LENGTHS * context.size_m)
            cost += stats.straying_cost * max(0.0, stray_ratio - 1.0)
        if own.speed_ms * inverse_speed < _STEERAGE_FRACTION:
            # Stopping is free near a steady enemy, but is always penalized at a distance.
            is_far = range_m > 1.5 * context.engage_range_m
            cost += stats.stopping_cost * (context.boldness / stats.boldness if is_far else 1.0 - steadiness)
        if range_m < stats.shorten_sail_m and own.canvas > model.topsail_canvas:
            cost += (
                stats.full_sail_cost
                * urgency
                * (1.0 - steadiness * (enemy.speed_ms * inverse_speed > 2.0 * _STEERAGE_FRACTION))
            )
        total += cost / (1.0 + discount_rate * point_index)
    return total * scratch.interval_s / 60.0


@jit
def compute_collision_cost(memory: Blackboard, scratch: PlannerScratch, context: PlanContext) -> float:
    """Return the collision cost of `scratch.own`. It grows with boldness and with the enemy's steadiness."""
    stats, dx, dy = memory.stats, context.enemy.x_m - context.own.x_m, context.enemy.y_m - context.own.y_m
    steadiness, point_count = context.steadiness, _COLLISION_POINTS
    clearance_m = (stats.enemy_berth_lengths + _STEADY_EXTRA_CLEARANCE * steadiness) * context.size_m
    if steadiness > 0.5 and scratch.own[point_count].speed_ms < 0.5 * scratch.enemy[point_count].speed_ms:
        point_count = TRACK_POINTS  # too slow to evade later
    proximity = (1.0 + steadiness) * compute_proximity_cost(
        scratch.own, scratch.enemy, dx, dy, clearance_m, point_count
    )
    cost = stats.collision_cost * proximity * scratch.interval_s / 60.0
    cost += compute_neighbour_cost(memory, scratch, context.own, _COLLISION_POINTS + 3, True)
    return cost * math.sqrt(context.boldness / stats.boldness)
