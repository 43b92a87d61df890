"""Conversions between world and ship coordinates, and distance queries."""

from typing import Protocol

from navalsim_core.sim.enums import PORT
from navalsim_core.sim.runtime.deterministic_math import clamp, hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship

_PARALLEL_EPSILON = 1e-9


class Pose(Protocol):
    """A position and a unit heading vector: a `Ship`, or a captain's `MotionState` or `TrackPoint`."""

    @property
    def x_m(self) -> float: ...
    @property
    def y_m(self) -> float: ...
    @property
    def bow_x(self) -> float: ...
    @property
    def bow_y(self) -> float: ...


class HasLength(Protocol):
    length_m: float


@jit
def to_ship_frame(ship: Pose, east: float, north: float) -> tuple[float, float]:
    """Convert the world vector (`east`, `north`) to (along, across) in the frame of `ship`."""
    return east * ship.bow_x + north * ship.bow_y, east * ship.bow_y - north * ship.bow_x


@jit
def to_world_frame(ship: Pose, along: float, across: float) -> tuple[float, float]:
    """Convert (`along`, `across`) in the frame of `ship` to a world vector (east, north)."""
    return along * ship.bow_x + across * ship.bow_y, along * ship.bow_y - across * ship.bow_x


@jit
def get_battery_sign(battery_index: int) -> float:
    """Return the sign of the `across` axis on a battery's side: -1 for port, 1 for starboard."""
    return -1.0 if battery_index == PORT else 1.0


@jit
def get_distance(ship: Pose, other: Pose) -> float:
    """Return the distance in metres between the centres of `ship` and `other`."""
    return hypot(other.x_m - ship.x_m, other.y_m - ship.y_m)


@jit
def get_relative_position(ship: Pose, other: Pose) -> tuple[float, float]:
    """Return the position of `other` as (along, across) in the frame of `ship`."""
    return to_ship_frame(ship, other.x_m - ship.x_m, other.y_m - ship.y_m)


@jit
def get_alignment(ship: Pose, other: Pose) -> float:
    """Return the cosine of the angle between the headings of `ship` and `other`."""
    return ship.bow_x * other.bow_x + ship.bow_y * other.bow_y


@jit
def get_mean_length(a: HasLength, b: HasLength) -> float:
    return 0.5 * (a.length_m + b.length_m)


@jit
def get_relative_velocity(a: Ship, b: Ship) -> tuple[float, float]:
    """Return the (east, north) velocity of `b` relative to `a`, in m/s."""
    a_east, a_north = to_world_frame(a, a.ahead_ms, a.across_ms)
    b_east, b_north = to_world_frame(b, b.ahead_ms, b.across_ms)
    return b_east - a_east, b_north - a_north


@jit
def find_closest_points(
    dx: float, dy: float, ax: float, ay: float, a_half: float, bx: float, by: float, b_half: float
) -> tuple[float, float, float, float]:
    """Find the closest points of segments a and b, each given by a unit direction and a half length.

    (`dx`, `dy`) is the offset from a's centre to b's. Return each point's signed distance from its segment's
    centre, then the vector from a's point to b's.
    """
    cos_angle = ax * bx + ay * by
    projected_a, projected_b = dx * ax + dy * ay, dx * bx + dy * by
    sin_squared = 1.0 - cos_angle * cos_angle
    along_a = (
        (projected_a - cos_angle * projected_b) / sin_squared
        if sin_squared > _PARALLEL_EPSILON
        else 0.5 * projected_a
    )
    along_b = clamp(clamp(along_a, -a_half, a_half) * cos_angle - projected_b, -b_half, b_half)
    along_a = clamp(along_b * cos_angle + projected_a, -a_half, a_half)
    return along_a, along_b, dx + along_b * bx - along_a * ax, dy + along_b * by - along_a * ay
