"""A ship's slot in a line formation, and the lane in which it passes friends to reach it."""

import math

from navalsim_core.captain.blackboard import ALL_SAIL, BARE, Blackboard, PlannerScratch
from navalsim_core.captain.model.motion import get_heading_vector, observe_motion, to_wind_frame
from navalsim_core.captain.squadron.course_selection import SteeringGoal, create_course_goal
from navalsim_core.sim import enums
from navalsim_core.sim.geometry import Pose, to_world_frame
from navalsim_core.sim.runtime.deterministic_math import clamp, compute_bearing, hypot, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship, State, World

_LANE_LENGTHS = 2.1
_TURN_REMAINING_S = 6.0  # assumed remaining duration of the flagship's turn
_SLOT_TOLERANCE = 0.6  # fraction of the spacing within which a ship occupies a slot, the line or a lane
_BLOCKED_INTERVALS = 1.5  # a ship to pass that is nearer than this blocks the way
_ASTERN_COS = 0.9  # cosine of the angle within which a ship is astern of its slot
_WINDWARD_MARGIN_DEG = 15.0  # added to `closest_deg`, for a slot that cannot be reached


@jit
def get_line_direction(signal: int, heading_deg: float) -> tuple[float, float]:
    """Return the unit vector along which the line of `signal` extends from a flagship on `heading_deg`."""
    if signal in (enums.LINE_AHEAD, enums.LINE_ASTERN):
        return get_heading_vector(heading_deg if signal == enums.LINE_AHEAD else heading_deg + 180.0)
    return get_heading_vector(heading_deg + (90.0 if signal == enums.ABREAST_STARBOARD else -90.0))


@jit
def to_line_frame(leader: Pose, x: float, y: float, other: Pose) -> tuple[float, float]:
    """Return the offset of `other` from `leader`, along the line direction (`x`, `y`) and across it."""
    dx, dy = other.x_m - leader.x_m, other.y_m - leader.y_m
    return dx * x + dy * y, dx * y - dy * x


@jit
def find_blocking_gap(
    state: State, ship: Ship, scratch: PlannerScratch, leader: Pose, x: float, y: float, interval_m: float
) -> float:
    """Return the distance along the line to the nearest ship that `ship` must pass, or infinity."""
    out_m = to_line_frame(leader, x, y, observe_motion(state.worlds[0], ship))[0]
    slot_m, tolerance_m = ship.orders.slot * interval_m, _SLOT_TOLERANCE * interval_m
    travel_sign, gap_m = math.copysign(1.0, slot_m - out_m), math.inf
    for row in range(scratch.neighbour_count):
        other = scratch.neighbours[row]
        other_m, lateral_m = to_line_frame(leader, x, y, other.start)
        is_ahead = travel_sign * (other_m - out_m) > -0.5 * tolerance_m
        is_between = is_ahead and travel_sign * (slot_m - other_m) > tolerance_m
        # When two ships must pass, only the one with the farther slot leaves the line.
        other_slot = state.ships[other.ship].orders.slot
        has_priority = other_slot < ship.orders.slot or abs(other_m - other_slot * interval_m) < tolerance_m
        if is_between and has_priority and not other.hostile and abs(lateral_m) < tolerance_m:
            gap_m = min(gap_m, abs(other_m - out_m))
    return gap_m


@jit
def compute_slot_goal(
    state: State, ship: Ship, scratch: PlannerScratch, flagship: Ship, interval_m: float
) -> SteeringGoal:
    """Return the goal for the slot of `ship`, offset to a passing lane while a friend in line blocks it."""
    leader, own = observe_motion(state.worlds[0], flagship), observe_motion(state.worlds[0], ship)
    course_deg = clamp(leader.heading_deg + _TURN_REMAINING_S * flagship.turn_deg_s, 0.0, 360.0)
    x, y = get_line_direction(ship.orders.signal, course_deg)
    out_m, lateral_m = to_line_frame(leader, x, y, own)
    slot_m, lane_m = ship.orders.slot * interval_m, 0.0
    gap_m = find_blocking_gap(state, ship, scratch, leader, x, y, interval_m)
    if gap_m < math.inf:
        lane_m = math.copysign(max(interval_m, _LANE_LENGTHS * ship.stats.length_m), lateral_m)
    abreast = ship.orders.signal in (enums.ABREAST_STARBOARD, enums.ABREAST_PORT)
    forward = math.copysign(1.0, leader.bow_x * y - leader.bow_y * x)  # sign of `lateral_m` ahead of it
    if abreast and forward * lateral_m < 0.5 * interval_m:
        lane_m = -forward * abs(lane_m)  # it is far quicker to pass astern
    if abreast and gap_m < _BLOCKED_INTERVALS * interval_m and lateral_m / lane_m < _SLOT_TOLERANCE:
        # Haul out first, and then pass.
        slot_m = out_m + math.copysign(1.0, slot_m - out_m) * abs(lateral_m)
    x_m, y_m = leader.x_m + slot_m * x + lane_m * y, leader.y_m + slot_m * y - lane_m * x
    x_ms, y_ms = to_world_frame(leader, leader.ahead_ms, leader.across_ms)
    dx, dy = x_m - own.x_m, y_m - own.y_m
    astern_m = dx * leader.bow_x + dy * leader.bow_y
    no_faster = ship.stats.best_speed_ms <= flagship.stats.best_speed_ms
    if flagship.sail == ALL_SAIL and no_faster and astern_m > max(interval_m, _ASTERN_COS * hypot(dx, dy)):
        # it cannot catch up, so it only follows
        return create_course_goal(wrap_360(compute_bearing(dx, dy)), ALL_SAIL)
    return SteeringGoal(True, x_m, y_m, x_ms, y_ms, course_deg, flagship.sail)


@jit
def can_heave_to(
    world: World, ship: Ship, memory: Blackboard, flagship: Ship, goal: SteeringGoal, interval_m: float
) -> bool:
    """Return True if `flagship` has furled, and the slot of `ship` is near or unreachably far to windward."""
    x_m, y_m = to_wind_frame(world, ship.x_m, ship.y_m)
    dx, dy = goal.x_m - x_m, goal.y_m - y_m
    is_stopped = abs(flagship.ahead_ms) < flagship.stats.irons_ms
    is_near = is_stopped and hypot(dx, dy) < interval_m * (2.0 if memory.hove_to else 1.0)
    to_windward = abs(compute_bearing(dx, dy)) < memory.model.closest_deg + _WINDWARD_MARGIN_DEG
    return goal.canvas == BARE and (is_near or (to_windward and (is_stopped or hypot(dx, dy) > interval_m)))
