"""The captain's update loop: target selection, planning, then steering and gun orders."""

import math

from navalsim_core.captain.blackboard import (
    BARE,
    EASY_SAIL,
    TRACK_POINTS,
    Blackboard,
    CaptainArrays,
    PlannerScratch,
    queue_command,
    set_leg,
)
from navalsim_core.captain.chase.planner import plan_chase, update_chase_role
from navalsim_core.captain.gunnery import store_shot_values, update_gun_orders
from navalsim_core.captain.helm import steer_ship, update_heading, update_staysail_order
from navalsim_core.captain.model.damage_table import build_damage_table
from navalsim_core.captain.model.motion import clamp_course, observe_motion
from navalsim_core.captain.model.motion_fit import apply_damage_to_model, fit_motion_model
from navalsim_core.captain.perception import (
    compute_steadiness,
    extrapolate_track,
    get_signalled_target,
    is_collision_predicted,
    predict_neighbours,
    record_progress,
    select_target,
    track_enemy,
)
from navalsim_core.captain.squadron.admiral import update_signals
from navalsim_core.captain.squadron.course_selection import (
    compute_heave_to_goal,
    create_course_goal,
    plan_course,
)
from navalsim_core.captain.squadron.formation_slots import can_heave_to, compute_slot_goal
from navalsim_core.captain.squadron.line_course import select_line_course
from navalsim_core.captain.squadron.rejoin import override_course_to_rejoin
from navalsim_core.captain.tactics.boarding import update_boarding_order
from navalsim_core.captain.tactics.plan_context import compute_engage_range
from navalsim_core.captain.tactics.plan_sampling import advance_plan
from navalsim_core.captain.tactics.planner import plan_combat
from navalsim_core.captain.tactics.rollout import get_planned_course
from navalsim_core.captain.tactics.shot_selection import update_shot_orders
from navalsim_core.sim import enums
from navalsim_core.sim.allegiance import is_active_enemy
from navalsim_core.sim.commands import SET_TARGET
from navalsim_core.sim.crew.signals import is_free_to_engage, is_in_line
from navalsim_core.sim.geometry import get_distance
from navalsim_core.sim.runtime.jit import compilation_unit, entry_point, jit
from navalsim_core.sim.runtime.rng import CAPTAIN_STREAM, derive_rng_state, sample_uniform
from navalsim_core.sim.sailing.sails import has_staysails
from navalsim_core.sim.state import Ship, State, World

COMBAT_MODE, FORMATION_MODE, CHASE_MODE = range(3)

_FORMATION_REPLAN_STEPS = 3 * enums.STEPS_PER_S  # replan interval outside combat
_COLLISION_REPLAN_STEPS = 2 * enums.STEPS_PER_S  # replan interval when a collision is predicted
_STEADY_HORIZON_BONUS = 8.0  # handling times
_REFIT_WIND_CHANGE = 0.05  # fraction of the wind speed at the last fit
_NEVER_STEP = 1 << 62


@entry_point
def update_captains(state: State, captains: CaptainArrays) -> int:
    """Run each due captain, and return the next step at which one is due."""
    world, scratch, next_step = state.worlds[0], captains.scratches[0], _NEVER_STEP
    for ship in state.ships:
        memory = captains.blackboards[ship.index]
        if ship.commander == enums.NPC and not memory.user_controlled:
            if not memory.initialized or memory.handover_step != ship.handover_step:
                reset_captain(world, ship, memory)
            if world.step >= memory.next_update_step:
                memory.next_update_step = world.step + max(1, enums.to_steps(memory.stats.look_s))
                update_captain(state, ship, captains, scratch)
            next_step = min(next_step, memory.next_update_step)
    return next_step


@jit
def reset_captain(world: World, ship: Ship, memory: Blackboard) -> None:
    """Reset `memory` for a new command of `ship`. The first update is at a random offset, to spread load."""
    memory.rng_state = derive_rng_state(memory.rng_state, CAPTAIN_STREAM, ship.index)
    memory.initialized, memory.handover_step, memory.replan_step = True, ship.handover_step, 0
    memory.next_update_step = world.step + int(sample_uniform(memory) * enums.STEPS_PER_S)
    memory.model.length_m, memory.target, memory.plan_mode = 0.0, enums.NO_SHIP, enums.NO_SHIP
    memory.tacking = memory.hove_to = False


@jit
def update_captain(state: State, ship: Ship, captains: CaptainArrays, scratch: PlannerScratch) -> None:
    world, memory = state.worlds[0], captains.blackboards[ship.index]
    own = observe_motion(world, ship)
    update_heading(memory, own.heading_deg)
    has_new_target = get_signalled_target(state, ship) not in (enums.NO_SHIP, memory.target)
    has_new_orders = has_new_target or ship.orders.signal != memory.signal
    is_plan_stale = has_new_orders or (
        memory.target != enums.NO_SHIP and not is_active_enemy(ship, state.ships[memory.target])
    )
    collision_risk = world.step >= memory.plan_step + _COLLISION_REPLAN_STEPS and is_collision_predicted(
        state.ships, ship
    )
    if is_plan_stale or collision_risk or world.step >= memory.replan_step:
        update_models(state, ship, memory, scratch)
        update_plan(state, ship, captains, scratch)

    course_deg, canvas = memory.plan.first.course_deg, memory.plan.first.canvas
    if memory.target != enums.NO_SHIP:
        enemy = state.ships[memory.target]
        track_enemy(world, ship, memory, enemy)
        time_s = (world.step - memory.plan_step) * enums.STEP_S
        course_deg, canvas = get_planned_course(
            memory, memory.plan, time_s, own, observe_motion(world, enemy), compute_engage_range(memory)
        )
        if memory.plan_mode == COMBAT_MODE:
            course_deg, canvas = override_course_to_rejoin(state, ship, memory, course_deg, canvas)
    if has_staysails(ship):
        update_staysail_order(state, ship, memory)
    if ship.stats.grapple_m > 0.0 and memory.stats.board_odds > 0.0:
        course_deg, canvas = update_boarding_order(state, ship, memory, course_deg, canvas)
    if not ship.frozen:
        steer_ship(world, ship, memory, course_deg, canvas)
    update_gun_orders(state, ship, memory)


@compilation_unit
def update_models(state: State, ship: Ship, memory: Blackboard, scratch: PlannerScratch) -> None:
    """Select a target, rebuild both ships' models if it or the wind changed, and set the planning horizon."""
    world, target = state.worlds[0], select_target(state, ship, memory)
    enemy = state.ships[ship.index if target == enums.NO_SHIP else target]
    is_new_target = target != memory.target or memory.model.length_m == 0.0
    if is_new_target or abs(world.wind_ms - memory.model.wind_ms) > _REFIT_WIND_CHANGE * memory.model.wind_ms:
        for attacker, defender, model, table in (
            (ship, enemy, memory.model, memory.firepower),
            (enemy, ship, memory.enemy_model, memory.enemy_firepower),
        ):
            fit_motion_model(world, attacker, memory, scratch, model)
            build_damage_table(state, attacker, defender, table)
    if is_new_target:
        memory.target, memory.target_step, memory.enemy_turn_step = target, world.step, world.step
        record_progress(world, ship, memory, get_distance(ship, enemy))
    if target != ship.target:
        queue_command(memory, SET_TARGET, 0, float(target))
    apply_damage_to_model(ship, memory, memory.model)
    apply_damage_to_model(enemy, memory, memory.enemy_model)
    handling_s = 0.5 * (memory.model.handling_s + memory.enemy_model.handling_s)
    horizon_s = memory.stats.horizon_s + memory.stats.horizon_lengths * handling_s
    if memory.plan_mode == COMBAT_MODE:  # a steady enemy is predictable for longer
        horizon_s += _STEADY_HORIZON_BONUS * handling_s * compute_steadiness(world, memory)
    memory.interval_s = scratch.interval_s = horizon_s / TRACK_POINTS


@compilation_unit
def update_plan(state: State, ship: Ship, captains: CaptainArrays, scratch: PlannerScratch) -> None:
    world, memory = state.worlds[0], captains.blackboards[ship.index]
    is_leading = world.signals[ship.side].flagship == ship.index and update_signals(state, ship, memory)
    can_engage = (
        memory.target != enums.NO_SHIP and is_free_to_engage(ship) and not is_leading and not ship.frozen
    )
    mode = COMBAT_MODE if can_engage else FORMATION_MODE
    if update_chase_role(state, ship, memory, can_engage):
        mode = CHASE_MODE
    advance_plan(memory.plan, (world.step - memory.plan_step) * enums.STEP_S)
    if mode != memory.plan_mode:
        set_leg(memory.plan.first, clamp_course(memory.model, 180.0, memory.heading_deg), ship.sail, 0.0)
        memory.plan.second = memory.plan.first
    memory.plan_mode, memory.signal, memory.plan_step = mode, ship.orders.signal, world.step

    predict_neighbours(state, ship, scratch, memory.target if mode == COMBAT_MODE else enums.NO_SHIP)
    if mode == CHASE_MODE:
        plan_chase(state, ship, memory, scratch)
        memory.replan_step = world.step + _FORMATION_REPLAN_STEPS
    elif can_engage:
        memory.hove_to = False
        plan_combat(state, ship, memory, scratch)
        memory.replan_step = world.step + int(memory.stats.replan_s * enums.STEPS_PER_S)
    else:
        plan_formation(state, ship, captains, scratch, is_leading)
        memory.replan_step = world.step + _FORMATION_REPLAN_STEPS
    if memory.target != enums.NO_SHIP:
        store_shot_values(memory, scratch)
        if ship.stats.special_shot:
            update_shot_orders(state, ship, memory, scratch)


@compilation_unit
def plan_formation(
    state: State, ship: Ship, captains: CaptainArrays, scratch: PlannerScratch, is_leading: bool
) -> None:
    """Plan a course that leads the line, holds the slot of `ship` or heaves to, and predict the tracks."""
    world, memory = state.worlds[0], captains.blackboards[ship.index]
    goal, should_heave_to = create_course_goal(memory.heading_deg, BARE), True
    if is_leading:
        goal, should_heave_to = create_course_goal(select_line_course(state, ship, memory), EASY_SAIL), False
    elif is_in_line(ship):
        flagship = state.ships[world.signals[ship.side].flagship]
        # the flagship's interval is known to all
        interval_m = captains.blackboards[flagship.index].stats.interval_m
        goal = compute_slot_goal(state, ship, scratch, flagship, interval_m)
        should_heave_to = can_heave_to(world, ship, memory, flagship, goal, interval_m)
    memory.hove_to = memory.hove_to and should_heave_to
    if should_heave_to:
        goal = compute_heave_to_goal(ship, memory)
    if memory.hove_to:
        set_leg(memory.plan.first, goal.course_deg, BARE, math.inf)
    else:
        plan_course(world, ship, memory, scratch, goal)

    extrapolate_track(observe_motion(world, ship), scratch.interval_s, scratch.own)
    if memory.target != enums.NO_SHIP:
        extrapolate_track(
            observe_motion(world, state.ships[memory.target]), scratch.interval_s, scratch.enemy
        )
