"""Selects a ship's role in a chase, its collision-free course, and the order for its chase guns."""

from navalsim_core.captain.blackboard import ALL_SAIL, Blackboard, PlannerScratch, queue_command
from navalsim_core.captain.chase.flee import can_escape, compute_flee_course
from navalsim_core.captain.chase.pursuit import compute_pursuit_course, should_pursue
from navalsim_core.captain.model.motion import observe_motion
from navalsim_core.captain.perception import extrapolate_track
from navalsim_core.captain.squadron.course_selection import create_course_goal, plan_course
from navalsim_core.sim.commands import CHASE_ORDER
from navalsim_core.sim.enums import AT_HULL, AT_RIG, NO_SHIP, SECURE
from navalsim_core.sim.gunnery.chasers import has_chasers
from navalsim_core.sim.gunnery.guns import has_guns
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.sailing.sails import get_lost_canvas
from navalsim_core.sim.state import Ship, State


@compilation_unit
def update_chase_role(state: State, ship: Ship, memory: Blackboard, can_engage: bool) -> bool:
    """Update `fleeing`, `pursuing` and the chase order. Return True if `plan_chase` should steer `ship`."""
    order, is_steering = SECURE, False
    if memory.target != NO_SHIP:
        enemy = state.ships[memory.target]
        memory.fleeing = memory.fleeing and can_escape(ship, memory, enemy)
        memory.pursuing = not memory.fleeing and should_pursue(state.worlds[0], ship, memory, enemy)
        is_steering = memory.fleeing or (can_engage and (memory.pursuing or not has_guns(ship)))
        if memory.fleeing or memory.pursuing:
            order = select_chase_order(memory, enemy)
    if order != ship.chase_order and has_chasers(ship):
        queue_command(memory, CHASE_ORDER, 0, float(order))
    return is_steering


@jit
def select_chase_order(memory: Blackboard, enemy: Ship) -> int:
    """Return `AT_RIG` to slow `enemy`, or `AT_HULL` if it is pursued and has already lost a spar."""
    return AT_HULL if memory.pursuing and get_lost_canvas(enemy) > 0.0 else AT_RIG


@compilation_unit
def plan_chase(state: State, ship: Ship, memory: Blackboard, scratch: PlannerScratch) -> None:
    """Plan the collision-free course nearest to that of flight or pursuit, and predict both tracks."""
    world = state.worlds[0]
    own, enemy = observe_motion(world, ship), observe_motion(world, state.ships[memory.target])
    if memory.pursuing and has_guns(ship):
        course_deg = compute_pursuit_course(world, ship, memory, own, enemy)
    else:
        course_deg = compute_flee_course(memory, own, enemy)
    plan_course(world, ship, memory, scratch, create_course_goal(course_deg, ALL_SAIL))
    extrapolate_track(own, scratch.interval_s, scratch.own)
    extrapolate_track(enemy, scratch.interval_s, scratch.enemy)
