"""Candidate plan generation: random plans, and mutations of the best plan so far."""

from navalsim_core.captain.blackboard import ALL_SAIL, BACKED, EASY_SAIL, Blackboard, Plan, set_leg
from navalsim_core.captain.model.motion import clamp_course
from navalsim_core.sim.runtime.deterministic_math import clamp
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.rng import sample_uniform

_HARD_TURN_DEG = 27.0  # per handling time
_TURN_IN_STAYS_DEG = 17.0
# The maximum turn in degrees, then the minimum and maximum handling times to hold the course.
_FIRST_LEG_LIMITS, _SECOND_LEG_LIMITS = (240.0, 0.7, 4.5), (170.0, 0.0, 7.0)
_ALL_SAIL_QUANTILE, _EASY_SAIL_QUANTILE = 0.6, 0.82
_FIRST_LEG_PROBABILITY, _NEW_CANVAS_PROBABILITY = 0.6, 0.25  # of a mutation
_MUTATION_DEG, _MUTATION_TIME = 30.0, 1.5  # the time is in handling times


@jit
def sample_range(memory: Blackboard, low: float, high: float) -> float:
    return low + (high - low) * sample_uniform(memory)


@jit
def clamp_plan_course(memory: Blackboard, course_deg: float, can_tack: bool) -> float:
    """Return the course nearest `course_deg` outside the no-go zone, at most one tack away if `can_tack`."""
    model = memory.model
    return clamp_course(model, clamp(course_deg, -180.0, 540.0) if can_tack else 180.0, course_deg)


@jit
def sample_canvas(memory: Blackboard) -> int:
    value = sample_uniform(memory)
    return ALL_SAIL if value < _ALL_SAIL_QUANTILE else EASY_SAIL if value < _EASY_SAIL_QUANTILE else BACKED


@jit
def sample_plan(memory: Blackboard, plan: Plan, heading_deg: float, can_tack: bool) -> None:
    """Fill `plan` with two random legs from `heading_deg`. Small turns are the most probable."""
    handling_s, until_s = memory.model.handling_s, 0.0
    for leg, (max_turn_deg, min_hold, max_hold) in (
        (plan.first, _FIRST_LEG_LIMITS),
        (plan.second, _SECOND_LEG_LIMITS),
    ):
        turn_fraction = sample_range(memory, -1.0, 1.0)
        course_deg = clamp_plan_course(
            memory, heading_deg + max_turn_deg * turn_fraction * (0.4 + 0.6 * abs(turn_fraction)), can_tack
        )
        until_s += handling_s * (
            abs(course_deg - heading_deg) / _HARD_TURN_DEG + sample_range(memory, min_hold, max_hold)
        )
        set_leg(leg, course_deg, sample_canvas(memory) if min_hold else ALL_SAIL, until_s)
        heading_deg = course_deg


@jit
def mutate_plan(memory: Blackboard, plan: Plan, can_tack: bool) -> None:
    leg = plan.first if sample_uniform(memory) < _FIRST_LEG_PROBABILITY else plan.second
    leg.course_deg = clamp_plan_course(
        memory, leg.course_deg + sample_range(memory, -_MUTATION_DEG, _MUTATION_DEG), can_tack
    )
    leg.until_s += memory.model.handling_s * sample_range(memory, -_MUTATION_TIME, _MUTATION_TIME)
    if sample_uniform(memory) < _NEW_CANVAS_PROBABILITY:
        leg.canvas = sample_canvas(memory)


@jit
def constrain_to_tack(memory: Blackboard, plan: Plan, heading_deg: float) -> None:
    """Make the first leg of `plan` complete the current tack, and keep the second leg on the new tack."""
    turning_s = memory.model.handling_s * abs(memory.tack_deg - heading_deg) / _TURN_IN_STAYS_DEG
    set_leg(plan.first, memory.tack_deg, ALL_SAIL, turning_s)
    plan.second.course_deg = clamp_course(memory.model, memory.tack_deg, plan.second.course_deg)


@jit
def advance_plan(plan: Plan, elapsed_s: float) -> None:
    """Subtract `elapsed_s` from the leg times of `plan`, and drop the first leg if it has expired."""
    plan.first.until_s -= elapsed_s
    plan.second.until_s -= elapsed_s
    if plan.first.until_s <= 0.0:
        plan.first = plan.second
