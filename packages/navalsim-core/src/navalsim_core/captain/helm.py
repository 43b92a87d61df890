"""Plan execution: helm, sail and brace commands, and the state of a tack in progress."""

import math

from navalsim_core.captain.blackboard import ALL_SAIL, BACKED, BARE, Blackboard, queue_command
from navalsim_core.captain.model.motion import clamp_course
from navalsim_core.captain.yards import (
    compute_aback_trim,
    compute_shivering_trim,
    compute_tacking_trim,
    has_head_yards,
    is_in_stays,
)
from navalsim_core.sim.commands import AUTO_TRIM, BRACE, HELM, SET_SAIL, SET_STAYSAILS
from navalsim_core.sim.enums import NO_SHIP, STEP_S, STEPS_PER_S, TOPSAILS
from navalsim_core.sim.geometry import get_distance
from navalsim_core.sim.rigging.masts import has_strained_spar
from navalsim_core.sim.runtime.deterministic_math import clamp
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.sailing.sails import has_masts
from navalsim_core.sim.state import Ship, State, World
from navalsim_core.sim.weather.ship_effects import is_wind_over_limit

_HELM_LEVELS = 20  # quantization levels per side, to limit the number of commands
_MIN_YARD_TURN_DEG = 20.0
_GRIPE_DEG = 8.0  # heading error above which the yards assist a griping ship's helm
_YARD_TURN_LEAD = 0.6  # handling times that a turn continues after the yards are retrimmed
_TACK_COMMIT_DEG = 10.0  # depth in the no-go zone beyond which a tack is not abandoned
_TACK_TIMEOUT = 15.0  # handling times
_TACK_COOLDOWN_STEPS = 40 * STEPS_PER_S
_STOPPED_MS = 0.2
_SET_STAYSAILS_DEG, _FURL_STAYSAILS_DEG = 110.0, 130.0  # tuning guesses
_STAYSAILS_RANGE_FACTOR = 2.0  # multiple of `shorten_sail_m`; a tuning guess


@jit
def update_heading(memory: Blackboard, heading_deg: float) -> None:
    """Store `heading_deg`. If it has wrapped through 0°, shift the planned courses by 360° to match."""
    if abs(heading_deg - memory.heading_deg) > 180.0:
        shift_deg = math.copysign(360.0, heading_deg - memory.heading_deg)
        memory.plan.first.course_deg += shift_deg
        memory.plan.second.course_deg += shift_deg
        memory.tack_deg += shift_deg
    memory.heading_deg = heading_deg


@jit
def update_tack_state(world: World, ship: Ship, memory: Blackboard, course_deg: float) -> None:
    """Start, finish or time out a tack. Once started, it overrides the plan until `_TACK_TIMEOUT`."""
    depth_deg = ship.stats.no_go_deg - abs(ship.wind_deg)
    if not memory.tacking:
        if depth_deg > _TACK_COMMIT_DEG and not 0.0 <= course_deg <= 360.0:
            memory.tacking, memory.tack_step = True, world.step
            memory.tack_deg = clamp_course(memory.model, course_deg, memory.heading_deg)
    elif 0.0 <= memory.tack_deg <= 360.0 and depth_deg < 2.0 * _TACK_COMMIT_DEG:
        memory.tacking = False
        for leg in (memory.plan.first, memory.plan.second):  # it must gather way before it tacks again
            leg.course_deg = clamp_course(memory.model, 180.0, leg.course_deg)
    elif (world.step - memory.tack_step) * STEP_S > _TACK_TIMEOUT * memory.model.handling_s:
        memory.tacking, memory.replan_step = False, 0
        memory.next_tack_step = world.step + _TACK_COOLDOWN_STEPS
        memory.plan.first.until_s = memory.plan.second.until_s = 0.0


@jit
def must_shorten_sail(world: World, ship: Ship) -> bool:
    return has_strained_spar(ship) or is_wind_over_limit(world, ship)


@jit
def is_griping(ship: Ship, memory: Blackboard) -> bool:
    """Return True if lost forward canvas has turned `ship` closer to the wind than `closest_deg`."""
    unbalanced = ship.rig.lost_arm_m > 0.0 and not memory.tacking
    return unbalanced and abs(ship.wind_deg) < memory.model.closest_deg


@compilation_unit
def steer_ship(world: World, ship: Ship, memory: Blackboard, course_deg: float, canvas: int) -> None:
    update_tack_state(world, ship, memory, course_deg)
    if memory.tacking:
        course_deg, canvas = memory.tack_deg, ALL_SAIL
    stats, error_deg = memory.stats, course_deg - memory.heading_deg
    lead_deg = stats.meet_helm_lengths * memory.model.handling_s * ship.turn_deg_s
    helm = clamp((error_deg - lead_deg) / stats.helm_span_deg, -1.0, 1.0)
    helm = math.floor(_HELM_LEVELS * (helm if ship.ahead_ms >= 0.0 else -helm) + 0.5) / _HELM_LEVELS
    if helm != ship.helm:
        queue_command(memory, HELM, 0, helm)
    sail = TOPSAILS if canvas == BACKED or (canvas == ALL_SAIL and must_shorten_sail(world, ship)) else canvas
    if sail != ship.sail and has_masts(ship):
        queue_command(memory, SET_SAIL, 0, float(sail))
    trim_yards(ship, memory, error_deg - _YARD_TURN_LEAD * memory.model.handling_s * ship.turn_deg_s, canvas)


@jit
def trim_yards(ship: Ship, memory: Blackboard, error_deg: float, canvas: int) -> None:
    """Brace by hand to turn a ship in stays or without steerage, or to stop it. Otherwise use auto-trim."""
    stats = ship.stats
    paying_off = is_griping(ship, memory) and error_deg * ship.wind_deg < 0.0
    lacks_steerage = paying_off or ship.ahead_ms < 0.5 * stats.irons_ms
    is_tacking = is_in_stays(ship, abs(ship.wind_deg)) and has_head_yards(ship)
    min_error_deg = _GRIPE_DEG if paying_off else _MIN_YARD_TURN_DEG
    is_turning = (lacks_steerage or is_tacking) and abs(error_deg) > min_error_deg and canvas != BARE
    if ship.canvas == 0.0 or not (is_turning or canvas in (BACKED, BARE)):
        if not ship.auto_trim:
            queue_command(memory, AUTO_TRIM, 0, 1.0)
        return
    for group in range(2):
        if is_turning:
            angle_deg = compute_tacking_trim(
                ship, group, math.copysign(1.0, error_deg), lacks_steerage or memory.stats.boxes != 0
            )
        else:
            angle_deg = (
                compute_aback_trim(ship, group)
                if ship.ahead_ms > _STOPPED_MS
                else compute_shivering_trim(ship, group)
            )
        if ship.auto_trim or angle_deg != ship.yards[group].ordered_deg:
            queue_command(memory, BRACE, group, angle_deg)


@jit
def update_staysail_order(state: State, ship: Ship, memory: Blackboard) -> None:
    """Order staysails only under full sail, with the wind not far aft, and in a chase or out of combat."""
    is_ordered = ship.staysails_ordered
    should_set = ship.sail == ALL_SAIL and abs(ship.wind_deg) < (
        _FURL_STAYSAILS_DEG if is_ordered else _SET_STAYSAILS_DEG
    )
    if should_set and memory.target != NO_SHIP and not (memory.fleeing or memory.pursuing):
        min_range_m = memory.stats.shorten_sail_m * (
            _STAYSAILS_RANGE_FACTOR if is_ordered else _STAYSAILS_RANGE_FACTOR + 0.5
        )
        should_set = get_distance(ship, state.ships[memory.target]) > min_range_m
    if should_set != is_ordered:
        queue_command(memory, SET_STAYSAILS, 0, 1.0 if should_set else 0.0)
