"""Fleeing from a pursuer."""

from navalsim_core.captain.blackboard import Blackboard
from navalsim_core.captain.model.motion import MotionState, clamp_course
from navalsim_core.sim.geometry import get_distance
from navalsim_core.sim.runtime.deterministic_math import compute_bearing, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.sails import get_lost_canvas
from navalsim_core.sim.state import Ship


@jit
def can_escape(ship: Ship, memory: Blackboard, enemy: Ship) -> bool:
    """Return True if `ship` has all its spars, and `enemy` is beyond `at_bay_lengths`."""
    is_caught = get_distance(ship, enemy) < memory.stats.at_bay_lengths * ship.stats.length_m
    return not is_caught and get_lost_canvas(ship) == 0.0


@jit
def compute_flee_course(memory: Blackboard, own: MotionState, enemy: MotionState) -> float:
    """Return the course directly away from `enemy`, which keeps it in the arc of the stern chasers."""
    away_deg = compute_bearing(own.x_m - enemy.x_m, own.y_m - enemy.y_m)
    return clamp_course(memory.model, 180.0, wrap_360(away_deg))
