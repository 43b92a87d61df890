"""Random search for the best combat plan."""

import math

from navalsim_core.captain.blackboard import ALL_SAIL, EASY_SAIL, Blackboard, PlannerScratch
from navalsim_core.captain.model.motion import clamp_course
from navalsim_core.captain.tactics.plan_context import EnemyPrediction, PlanContext, create_plan_context
from navalsim_core.captain.tactics.plan_sampling import constrain_to_tack, mutate_plan, sample_plan
from navalsim_core.captain.tactics.plan_scoring import (
    compute_collision_cost,
    compute_net_damage,
    compute_position_cost,
)
from navalsim_core.captain.tactics.rollout import roll_out_plan
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.runtime.rng import sample_uniform
from navalsim_core.sim.sailing.sails import get_lost_canvas
from navalsim_core.sim.state import Ship, State, World

_ANY_CANVAS = -1
_SHARP_TURN_DEG = 110.0
_SHARP_TURN_TIME = 5.0  # handling times
_UNDER_WAY_FRACTION = 0.25  # of best speed
_INITIAL_MUTATION_RATE, _MUTATION_RATE_GROWTH = 0.15, 0.5  # later attempts refine the best plan more often


@compilation_unit
def plan_combat(state: State, ship: Ship, memory: Blackboard, scratch: PlannerScratch) -> None:
    """Score `stats.plans` candidates (the current plan, the default and random ones), and keep the best."""
    stats, candidate = memory.stats, scratch.candidate
    context = create_plan_context(state, ship, memory, state.ships[memory.target])
    heading_deg, best_score = context.own.heading_deg, -math.inf
    can_tack = memory.tacking or can_begin_tack(state.worlds[0], ship, memory, context)
    canvas = get_required_canvas(memory, context)
    for attempt in range(stats.plans):
        scratch.candidate = memory.plan
        mutation_rate = _INITIAL_MUTATION_RATE + _MUTATION_RATE_GROWTH * attempt / stats.plans
        if attempt == 1:
            candidate.first.until_s = candidate.second.until_s = 0.0
        elif attempt > 1 and memory.plan.first.until_s > 0.0 and sample_uniform(memory) < mutation_rate:
            mutate_plan(memory, candidate, can_tack)
        elif attempt > 1:
            sample_plan(memory, candidate, heading_deg, can_tack)
        if canvas == ALL_SAIL:
            candidate.first.canvas = candidate.second.canvas = ALL_SAIL
        elif canvas == EASY_SAIL and candidate.first.canvas == ALL_SAIL:
            candidate.first.canvas = EASY_SAIL
        if memory.tacking:
            constrain_to_tack(memory, candidate, heading_deg)
        bonus = stats.constancy if attempt == 0 else 0.0
        score = bonus + score_candidate(memory, scratch, context, best_score - bonus)
        if score > best_score:
            best_score, memory.plan = score, candidate
    roll_out_plan(memory, scratch, memory.plan, context, context.prediction)


@jit
def can_begin_tack(world: World, ship: Ship, memory: Blackboard, context: PlanContext) -> bool:
    """Return True if `ship` has the speed and canvas to tack. A slow tack is safe against a steady enemy."""
    stats, model = memory.stats, memory.model
    min_ms = stats.tacking_speed * (1.0 - 0.5 * context.steadiness) * model.best_ms * math.sqrt(model.drive)
    has_speed = context.own.ahead_ms >= max(min_ms, stats.tacking_ms)
    has_canvas = 1.0 - get_lost_canvas(ship) >= stats.tacking_canvas
    return stats.tacks != 0 and has_speed and has_canvas and world.step >= memory.next_tack_step


@jit
def get_required_canvas(memory: Blackboard, context: PlanContext) -> int:
    """Return `ALL_SAIL` at long range, `EASY_SAIL` beside a slow, steady enemy, else `_ANY_CANVAS`."""
    own, enemy, stats = context.own, context.enemy, memory.stats
    dx, dy = enemy.x_m - own.x_m, enemy.y_m - own.y_m
    if hypot(dx, dy) > max(2.0 * stats.shorten_sail_m, 3.0 * context.engage_range_m):
        return ALL_SAIL
    is_under_topsails = (
        enemy.canvas <= memory.enemy_model.topsail_canvas
        and enemy.ahead_ms > _UNDER_WAY_FRACTION * memory.model.best_ms
    )
    is_alongside = (
        hypot(dx, dy) < stats.shorten_sail_m and dx * enemy.bow_x + dy * enemy.bow_y < 1.5 * context.size_m
    )
    return (
        EASY_SAIL
        if is_under_topsails and is_alongside and context.steadiness > 0.5 and memory.enemy_turn_sign == 0
        else _ANY_CANVAS
    )


@jit
def score_candidate(
    memory: Blackboard, scratch: PlannerScratch, context: PlanContext, cutoff: float
) -> float:
    """Score `scratch.candidate` against the predicted enemy and, while above `cutoff`, two sharp turns."""
    enemy, wariness = context.enemy, memory.stats.wariness * (1.0 - context.steadiness)
    prediction, expected, worst, costs = context.prediction, 0.0, 0.0, 0.0
    for scenario in range(3 if wariness > 0.0 else 1):
        if scenario:
            turned_deg = enemy.heading_deg + (2 * scenario - 3) * _SHARP_TURN_DEG
            course_deg = clamp_course(memory.enemy_model, enemy.heading_deg, turned_deg)
            prediction = EnemyPrediction(
                course_deg, ALL_SAIL, _SHARP_TURN_TIME * memory.enemy_model.handling_s
            )
        roll_out_plan(memory, scratch, scratch.candidate, context, prediction)
        net_damage = compute_net_damage(memory, scratch, context)
        if scenario == 0:
            costs = compute_position_cost(memory, scratch, context)
            costs += compute_collision_cost(memory, scratch, context)
            expected = worst = net_damage
        worst = min(worst, net_damage)
        if expected + wariness * (worst - expected) - costs <= cutoff:
            break
    return expected + wariness * (worst - expected) - costs
