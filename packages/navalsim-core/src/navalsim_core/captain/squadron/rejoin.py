"""Returns a crippled ship to a fleet action. Its wear outlasts the planning horizon, so no plan finds it."""

from navalsim_core.captain.blackboard import ALL_SAIL, Blackboard
from navalsim_core.captain.model.motion import clamp_course
from navalsim_core.captain.perception import is_collision_predicted
from navalsim_core.captain.squadron.line_course import get_enemy_bearing
from navalsim_core.sim.allegiance import is_active_ally
from navalsim_core.sim.geometry import get_distance
from navalsim_core.sim.runtime.deterministic_math import wrap_180
from navalsim_core.sim.runtime.jit import compilation_unit
from navalsim_core.sim.sailing.sails import get_lost_canvas
from navalsim_core.sim.state import Ship, State

_MIN_OFF_BOW_DEG = 75.0  # the planner steers for an enemy that is nearer the bow; a tuning guess


@compilation_unit
def override_course_to_rejoin(
    state: State, ship: Ship, memory: Blackboard, course_deg: float, canvas: int
) -> tuple[float, int]:
    """Return `course_deg` and `canvas`, or a course for a distant target if `ship` has lost a spar."""
    enemy, min_range_m = state.ships[memory.target], memory.stats.rejoin_lengths * ship.stats.length_m
    if memory.tacking or get_lost_canvas(ship) == 0.0 or not 0.0 < min_range_m < get_distance(ship, enemy):
        return course_deg, canvas
    bearing_deg = get_enemy_bearing(state.worlds[0], ship, enemy, 0.0)
    is_heading_away = abs(wrap_180(bearing_deg - memory.heading_deg)) > _MIN_OFF_BOW_DEG
    if is_heading_away and not (memory.fleeing or is_collision_predicted(state.ships, ship)):
        for other in state.ships:
            if is_active_ally(ship, other) and other.index != ship.index:
                return clamp_course(memory.model, 180.0, bearing_deg), ALL_SAIL
    return course_deg, canvas
