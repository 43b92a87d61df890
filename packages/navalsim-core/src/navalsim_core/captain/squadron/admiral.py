"""The flagship's signals: it forms a line, holds it into action, releases it, and concentrates its ships."""

import math
from typing import NamedTuple

from navalsim_core.captain.blackboard import Blackboard, queue_command
from navalsim_core.captain.model.motion import to_wind_frame
from navalsim_core.captain.perception import get_signalled_target
from navalsim_core.captain.squadron.formation_slots import get_line_direction
from navalsim_core.captain.squadron.line_course import (
    compute_approach_course,
    compute_pass_range,
    get_enemy_bearing,
    is_to_leeward,
)
from navalsim_core.sim import enums
from navalsim_core.sim.allegiance import is_active_enemy, is_ally
from navalsim_core.sim.commands import SET_TARGET, SIGNAL
from navalsim_core.sim.crew.signals import is_line_signal
from navalsim_core.sim.geometry import get_distance, get_relative_position
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Ship, State

# All are tuning guesses.
_CLOSE_ACTION_FACTOR = 2.0  # multiple of the passing range within which a line is in close action
_STALLED_STEPS = 90 * enums.STEPS_PER_S  # a line that gains nothing for this long is released
_RUNNING_COS = 0.7  # cosine of the angle within which an enemy heads away


class Survey(NamedTuple):
    consort_count: int  # NPC ships besides the flagship
    enemy_count: int
    nearest_m: float  # the least range from an NPC ship of the side to an enemy
    ahead_count: int  # enemies before the flagship's beam


@jit
def survey_squadron(ships: Array[Ship], flagship: Ship) -> Survey:
    consort_count, enemy_count, ahead_count, nearest_m = 0, 0, 0, math.inf
    for ship in ships:
        if is_active_enemy(flagship, ship):
            enemy_count += 1
            ahead_count += get_relative_position(flagship, ship)[0] > 0.0
        elif is_ally(flagship, ship) and ship.commander == enums.NPC:
            consort_count += ship.index != flagship.index
            for other in ships:
                if is_active_enemy(ship, other):
                    nearest_m = min(nearest_m, get_distance(ship, other))
    return Survey(consort_count, enemy_count, nearest_m, ahead_count)


@compilation_unit
def update_signals(state: State, flagship: Ship, memory: Blackboard) -> bool:
    """Queue the next signal of `flagship`, if one is due. Return True while it leads a line."""
    signal, survey = state.worlds[0].signals[flagship.side].signal, survey_squadron(state.ships, flagship)
    can_lead = survey.consort_count > 0 and survey.enemy_count > 0 and not is_chase(state, flagship, memory)
    if is_line_signal(signal):
        if can_lead and not should_release(state, memory, signal, survey):
            if signal != enums.LINE_ASTERN and should_form_column(state, flagship, memory, survey):
                queue_command(memory, SIGNAL, 0, float(enums.LINE_ASTERN))
            return True
        queue_command(memory, SIGNAL, 0, float(enums.ENGAGE_AT_WILL))
    elif signal == enums.NO_SIGNAL and can_lead and survey.nearest_m > memory.stats.release_m:
        memory.line_action_step = 0
        queue_command(memory, SIGNAL, 0, float(select_line_signal(state, flagship, memory, survey)))
        return True
    elif should_concentrate(state, flagship, memory, survey):
        queue_command(memory, SET_TARGET, 0, float(select_common_target(state, flagship)))
        queue_command(memory, SIGNAL, 0, float(enums.ENGAGE_TARGET))
    return False


@jit
def is_chase(state: State, flagship: Ship, memory: Blackboard) -> bool:
    """Return True if `flagship` flees, or its target runs under full sail, which a line cannot carry."""
    enemy = state.ships[memory.target]
    is_heading_away = -get_relative_position(enemy, flagship)[0] > _RUNNING_COS * get_distance(
        enemy, flagship
    )
    return memory.fleeing or (is_heading_away and enemy.canvas >= enums.FULL_SAIL)


@jit
def should_form_column(state: State, flagship: Ship, memory: Blackboard, survey: Survey) -> bool:
    """Return True if the enemy lies across the wind, and far enough for a column to form."""
    stats = memory.stats
    bearing_deg = get_enemy_bearing(state.worlds[0], flagship, state.ships[memory.target], 0.0)
    has_room = survey.nearest_m > stats.release_m + survey.consort_count * stats.interval_m
    return stats.pass_lengths > 0.0 and has_room and not is_to_leeward(bearing_deg)


@jit
def select_line_signal(state: State, flagship: Ship, memory: Blackboard, survey: Survey) -> int:
    """Return a column if there is room, else the line that the ships are nearest to on the approach course.

    A column to windward of the enemy therefore bears down together, in line abreast.
    """
    if should_form_column(state, flagship, memory, survey):
        return enums.LINE_ASTERN
    course_deg = compute_approach_course(state, flagship, memory)
    world, best_signal, best_m = state.worlds[0], enums.LINE_ASTERN, -math.inf
    for signal in range(enums.ABREAST_STARBOARD, enums.LINE_ASTERN + 1):
        (x, y), projected_m = get_line_direction(signal, course_deg), 0.0
        for other in state.ships:
            if is_ally(flagship, other) and other.commander == enums.NPC:
                dx, dy = to_wind_frame(world, other.x_m - flagship.x_m, other.y_m - flagship.y_m)
                projected_m += dx * x + dy * y
        if projected_m > best_m:
            best_signal, best_m = signal, projected_m
    return best_signal


@jit
def should_release(state: State, memory: Blackboard, signal: int, survey: Survey) -> bool:
    """Return True if the line of `signal` has served its purpose, or cannot bring the enemy to action.

    A line abreast masks its own guns, so it is released at `release_m`, to break through ship by ship. A
    column is held until its flagship has passed every enemy, or for `line_action_s` of close action.
    """
    step, stats = state.worlds[0].step, memory.stats
    if step - memory.progress_step > _STALLED_STEPS:
        return True
    if signal != enums.LINE_ASTERN or stats.pass_lengths == 0.0:
        return survey.nearest_m < stats.release_m
    if memory.line_action_step == 0 and survey.nearest_m < _CLOSE_ACTION_FACTOR * compute_pass_range(memory):
        memory.line_action_step = step
    if memory.line_action_step == 0:
        return False
    return survey.ahead_count == 0 or step - memory.line_action_step > enums.to_steps(stats.line_action_s)


@jit
def should_concentrate(state: State, flagship: Ship, memory: Blackboard, survey: Survey) -> bool:
    """Return True if no enemy is signalled, and the squadron has `concentrate_odds` over two or more."""
    odds = memory.stats.concentrate_odds
    has_odds = odds > 0.0 and survey.enemy_count > 1 and survey.consort_count + 1 >= odds * survey.enemy_count
    return (
        has_odds
        and flagship.stats.target_signal != 0
        and get_signalled_target(state, flagship) == enums.NO_SHIP
    )


@jit
def select_common_target(state: State, flagship: Ship) -> int:
    """Return the enemy that the squadron reaches soonest, counting distance to windward double."""
    best_index, best_m = enums.NO_SHIP, math.inf
    for enemy in state.ships:
        if is_active_enemy(flagship, enemy):
            total_m = 0.0
            for ship in state.ships:
                if is_active_enemy(enemy, ship):
                    dx, dy = to_wind_frame(state.worlds[0], enemy.x_m - ship.x_m, enemy.y_m - ship.y_m)
                    total_m += hypot(dx, dy + max(0.0, dy))
            if total_m < best_m:
                best_index, best_m = enemy.index, total_m
    return best_index
