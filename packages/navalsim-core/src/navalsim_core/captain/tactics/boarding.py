"""The captain's boarding decisions: when to board, how to approach, and when to recall boarders."""

from navalsim_core.captain.blackboard import ALL_SAIL, BACKED, BARE, EASY_SAIL, Blackboard, queue_command
from navalsim_core.captain.collision_avoidance import get_min_distance_sq
from navalsim_core.captain.model.motion import observe_motion
from navalsim_core.captain.tactics.rollout import compute_engage_course
from navalsim_core.sim.allegiance import is_active_ally
from navalsim_core.sim.boarding.grapples import can_grapple
from navalsim_core.sim.boarding.odds import compute_win_probability
from navalsim_core.sim.commands import BOARD
from navalsim_core.sim.crew.signals import is_free_to_engage
from navalsim_core.sim.enums import NO_SHIP, STEPS_PER_S
from navalsim_core.sim.geometry import get_alignment, get_distance, get_mean_length
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.state import Ship, State, World

_RECALL_ODDS = 0.15  # boarders are recalled below these odds, or below `board_odds` if that is lower
_COUNTER_BOARD_ODDS = 6.0  # minimum odds at which a defender gives up its `defence` to board in turn
_MAX_UPWIND_FRACTION = 0.25  # limit of a reachable target's upwind offset, as a fraction of range
_ODDS_HYSTERESIS = 0.5  # a run in progress continues down to this fraction of `board_odds`
_BRAKING_S = 14.0  # approximate time for backed topsails to stop a ship


@jit
def has_odds(state: State, ship: Ship, enemy: Ship, min_odds: float) -> bool:
    """Return True if boarders from `ship` would beat `enemy` at least `min_odds` times per loss."""
    probability = compute_win_probability(
        state.worlds, state.ships, state.guns, state.gun_stats, ship.index, enemy.index, False
    )
    return bool(probability >= min_odds * (1.0 - probability))


@compilation_unit
def update_boarding_order(
    state: State, ship: Ship, memory: Blackboard, course_deg: float, canvas: int
) -> tuple[float, int]:
    """Queue any change of boarding order. Return `course_deg` and `canvas`, overridden while boarding."""
    world, boarding = state.worlds[0], ship.boarding
    if boarding.lashed:
        board_odds = memory.stats.board_odds
        min_odds = min(board_odds, _RECALL_ODDS) if boarding.ordered else max(board_odds, _COUNTER_BOARD_ODDS)
        should_board = has_odds(state, ship, state.ships[boarding.partner], min_odds)
        course_deg, canvas = memory.heading_deg, BARE
    else:
        target_index = memory.target if memory.target != NO_SHIP else find_prize_target(state, ship, memory)
        should_board = target_index != NO_SHIP and should_attempt_boarding(
            state, ship, memory, state.ships[target_index]
        )
        should_board = should_board and is_path_clear(state, ship, memory, state.ships[target_index])
        if should_board:
            course_deg, canvas = compute_boarding_approach(world, ship, memory, state.ships[target_index])
    if should_board != boarding.ordered:
        queue_command(memory, BOARD, 0, 1.0 if should_board else 0.0)
        timer_s = (
            memory.stats.board_run_s
            if should_board
            else min(memory.stats.board_run_s, ship.stats.regrapple_s)
        )
        memory.boarding_timer_step, memory.replan_step = world.step + int(timer_s * STEPS_PER_S), 0
    return course_deg, canvas


@jit
def find_prize_target(state: State, ship: Ship, memory: Blackboard) -> int:
    """Return the nearest grappleable ship within `prize_within_m`, or `NO_SHIP` if a friend is nearer."""
    nearest_index, nearest_m = NO_SHIP, memory.stats.prize_within_m
    for other in state.ships:
        if can_grapple(ship, other) and get_distance(ship, other) < nearest_m:
            nearest_index, nearest_m = other.index, get_distance(ship, other)
    for friend in state.ships:
        if (
            nearest_index != NO_SHIP
            and is_active_ally(ship, friend)
            and get_distance(friend, state.ships[nearest_index]) < nearest_m
        ):
            return NO_SHIP
    return nearest_index


@jit
def should_attempt_boarding(state: State, ship: Ship, memory: Blackboard, enemy: Ship) -> bool:
    """Return True if `enemy` is weaker, near, slow and not to windward, and the attempt has not timed out."""
    world, stats, in_progress = state.worlds[0], memory.stats, ship.boarding.ordered
    if not (is_free_to_engage(ship) and can_grapple(ship, enemy)) or ship.frozen:
        return False
    own_motion, enemy_motion = observe_motion(world, ship), observe_motion(world, enemy)
    range_m = get_distance(ship, enemy)
    is_reachable = enemy_motion.y_m - own_motion.y_m < _MAX_UPWIND_FRACTION * range_m + (
        ship.stats.length_m if in_progress else 0.0
    )
    if enemy.struck:
        return is_reachable
    if not is_reachable or (world.step < memory.boarding_timer_step) != in_progress:
        return False
    is_near = range_m < stats.board_lengths * get_mean_length(ship.stats, enemy.stats)
    is_slow = enemy_motion.ahead_ms < stats.board_speed_share * memory.model.best_ms * memory.model.drive
    min_odds = stats.board_odds * (_ODDS_HYSTERESIS if in_progress else 1.0)
    return (in_progress or (is_near and is_slow)) and has_odds(state, ship, enemy, min_odds)


@jit
def is_path_clear(state: State, ship: Ship, memory: Blackboard, enemy: Ship) -> bool:
    """Return True if no other hull is near the line to `enemy`. A boarding run has no collision avoidance."""
    for other in state.ships:
        clearance_m = memory.stats.friend_berth_lengths * get_mean_length(ship.stats, other.stats)
        distance_sq = get_min_distance_sq(
            ship.x_m - other.x_m, ship.y_m - other.y_m, enemy.x_m - ship.x_m, enemy.y_m - ship.y_m
        )
        if other.index not in (ship.index, enemy.index) and distance_sq < clearance_m * clearance_m:
            return False
    return True


@jit
def compute_boarding_approach(world: World, ship: Ship, memory: Blackboard, enemy: Ship) -> tuple[float, int]:
    """Return the (course, canvas) that brings `ship` beside `enemy` slowly enough to grapple."""
    own_motion, enemy_motion = observe_motion(world, ship), observe_motion(world, enemy)
    course_deg, _ = compute_engage_course(
        memory, memory.model, own_motion, enemy_motion, 0.6 * (ship.stats.beam_m + enemy.stats.beam_m)
    )
    gap_m = get_distance(own_motion, enemy_motion) - 0.5 * ship.stats.length_m
    closing_ms = own_motion.ahead_ms - enemy_motion.ahead_ms * get_alignment(own_motion, enemy_motion)
    margin_ms = 0.6 * ship.stats.grapple_ms + max(gap_m, 0.0) / _BRAKING_S - closing_ms
    return course_deg, BACKED if margin_ms < 0.0 else EASY_SAIL if margin_ms < 1.0 else ALL_SAIL
