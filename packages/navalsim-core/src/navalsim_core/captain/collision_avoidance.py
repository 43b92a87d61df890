"""Collision costs between predicted tracks, and checks for friendly ships in the line of fire."""

from navalsim_core.captain.blackboard import Blackboard, PlannerScratch, TrackPoint
from navalsim_core.captain.model.motion import MotionState
from navalsim_core.sim.geometry import Pose, get_mean_length, get_relative_position
from navalsim_core.sim.runtime.deterministic_math import clamp, hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array

_OBSTRUCTION_LENGTHS = 5.0  # length of the zone ahead of a friend in which a slow ship obstructs it
_COLLISION_COST = 120.0  # broadsides per minute, at zero distance from a neighbour
_FORMATION_CLEARANCE = 1.5  # lengths
_OBSTRUCTION_WEIGHT = 0.03  # relative to `_COLLISION_COST`
_SCATTER_FRACTION = 0.08  # lateral spread of a broadside, as a fraction of the range


@jit
def get_min_distance_sq(x_m: float, y_m: float, move_x: float, move_y: float) -> float:
    """Return the least squared distance from the origin to the segment from (`x_m`, `y_m`) along the move."""
    fraction = clamp(-(x_m * move_x + y_m * move_y) / (move_x * move_x + move_y * move_y + 1e-6), 0.0, 1.0)
    x_m, y_m = x_m + fraction * move_x, y_m + fraction * move_y
    return x_m * x_m + y_m * y_m


@jit
def compute_proximity_cost(
    own: Array[TrackPoint],
    other: Array[TrackPoint],
    dx: float,
    dy: float,
    clearance_m: float,
    point_count: int,
) -> float:
    """Sum how far `other` intrudes within `clearance_m` of `own`. (`dx`, `dy`) is their initial offset."""
    total = 0.0
    for point_index in range(point_count):
        next_x = other[point_index].x_m - own[point_index].x_m
        next_y = other[point_index].y_m - own[point_index].y_m
        if next_x * next_x + next_y * next_y < 4.0 * clearance_m * clearance_m:
            # Test only the second half of each interval, so that unavoidable initial proximity has no cost.
            half_x, half_y = 0.5 * (dx - next_x), 0.5 * (dy - next_y)
            depth = max(
                0.0, 1.0 - get_min_distance_sq(next_x, next_y, half_x, half_y) / (clearance_m * clearance_m)
            )
            total += depth * depth * (1.5 - point_index / point_count)
        dx, dy = next_x, next_y
    return total


@jit
def compute_neighbour_cost(
    memory: Blackboard, scratch: PlannerScratch, start: MotionState, point_count: int, in_combat: bool
) -> float:
    """Return the collision cost of the first `point_count` points of `scratch.own` against all neighbours."""
    stats, total = memory.stats, 0.0
    for row in range(scratch.neighbour_count):
        other = scratch.neighbours[row]
        size_m = get_mean_length(memory.model, other)
        max_closing_m = point_count * scratch.interval_s * (memory.model.best_ms + other.start.speed_ms)
        if other.range_m > max_closing_m + 2.0 * size_m:
            continue
        clearance_m = size_m * (stats.enemy_berth_lengths if other.hostile else stats.friend_berth_lengths)
        if not in_combat:  # ships in formation are predictable, and must be able to hold their slots
            clearance_m = min(clearance_m, _FORMATION_CLEARANCE * size_m)
        dx, dy = other.start.x_m - start.x_m, other.start.y_m - start.y_m
        total += compute_proximity_cost(scratch.own, other.track, dx, dy, clearance_m, point_count)
        if in_combat and other.active and not other.hostile:
            for point_index in range(0, point_count, 2):
                total += _OBSTRUCTION_WEIGHT * compute_obstruction(
                    scratch.own[point_index], other.track[point_index], size_m
                )
    return _COLLISION_COST * total * scratch.interval_s / 60.0


@jit
def compute_obstruction(own: TrackPoint, friend: TrackPoint, size_m: float) -> float:
    """Return the fraction by which `own` is slower than `friend`, or 0 unless it is directly ahead of it."""
    along_m, across_m = get_relative_position(friend, own)
    if not 0.0 < along_m < _OBSTRUCTION_LENGTHS * size_m or abs(across_m) > size_m:
        return 0.0
    return max(0.0, 1.0 - own.speed_ms / (friend.speed_ms + 0.1))


@jit
def does_mask_shot(
    memory: Blackboard, attacker: Pose, target: Pose, obstacle: Pose, length_m: float, active: bool
) -> bool:
    """Return True if `obstacle` is on the line of fire or, if `active`, just beyond `target`."""
    dx, dy = target.x_m - attacker.x_m, target.y_m - attacker.y_m
    x_m, y_m = obstacle.x_m - attacker.x_m, obstacle.y_m - attacker.y_m
    if x_m * dx + y_m * dy <= 0.0:
        return False
    range_m = hypot(dx, dy)
    out_m, lateral_m = (x_m * dx + y_m * dy) / range_m, abs(x_m * dy - y_m * dx) / range_m
    beyond_m = memory.stats.overshoot_m if active else 0.0
    return (
        out_m < range_m + beyond_m
        and lateral_m < memory.stats.masking_lengths * length_m + _SCATTER_FRACTION * out_m
    )


@jit
def is_shot_masked(memory: Blackboard, scratch: PlannerScratch, point_index: int, target: TrackPoint) -> bool:
    """Return True if a non-hostile neighbour masks a shot at `target` from `scratch.own[point_index]`."""
    for row in range(scratch.neighbour_count):
        other = scratch.neighbours[row]
        if not other.hostile and does_mask_shot(
            memory, scratch.own[point_index], target, other.track[point_index], other.length_m, other.active
        ):
            return True
    return False
