"""Ball flight under gravity and sphere drag."""

import math

from navalsim_core.sim.enums import STEP_S
from navalsim_core.sim.runtime.deterministic_math import sin_cos
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Ball
from navalsim_core.sim.stats import AirProperties, GunStats
from navalsim_core.sim.stats.gun import RANGE_POINTS


@jit
def compute_ball_drag(air: AirProperties, gun: GunStats, horizontal_speed_sq: float, up_ms: float) -> float:
    """Return the fraction of a ball's speed lost per second, interpolating the drag table by Mach."""
    speed_ms = math.sqrt(horizontal_speed_sq + up_ms * up_ms)
    mach = speed_ms / air.sound_ms
    row = 1
    while row < air.drag_points - 1 and air.machs[row] < mach:
        row += 1
    fraction = min(1.0, max(0.0, (mach - air.machs[row - 1]) / (air.machs[row] - air.machs[row - 1])))
    lower_coefficient, upper_coefficient = air.drag_coefficients[row - 1], air.drag_coefficients[row]
    return (
        gun.drag_per_m * (lower_coefficient + fraction * (upper_coefficient - lower_coefficient)) * speed_ms
    )


@jit
def integrate_ball(air: AirProperties, gun: GunStats, ball: Ball) -> tuple[float, float, float]:
    """Update the velocity of `ball` for one step by the midpoint method, and return its displacement."""
    horizontal_speed_sq = ball.east_ms * ball.east_ms + ball.north_ms * ball.north_ms
    damping = 1.0 / (1.0 + 0.5 * STEP_S * compute_ball_drag(air, gun, horizontal_speed_sq, ball.up_ms))
    east_ms, north_ms = damping * ball.east_ms, damping * ball.north_ms
    up_ms = damping * ball.up_ms - 0.5 * STEP_S * air.gravity_ms2
    loss = STEP_S * compute_ball_drag(air, gun, damping * damping * horizontal_speed_sq, up_ms)
    ball.east_ms -= loss * east_ms
    ball.north_ms -= loss * north_ms
    ball.up_ms -= loss * up_ms + STEP_S * air.gravity_ms2
    return STEP_S * east_ms, STEP_S * north_ms, STEP_S * up_ms


@jit
def get_level_elevation(gun: GunStats, range_m: float) -> float:
    """Return the elevation in degrees at which a ball from `gun` falls to muzzle height at `range_m`."""
    row = 1
    while row < RANGE_POINTS - 1 and gun.ranges_m[row] < range_m:
        row += 1
    fraction = (range_m - gun.ranges_m[row - 1]) / (gun.ranges_m[row] - gun.ranges_m[row - 1])
    return gun.max_elevation_deg * (row - 1 + fraction) / (RANGE_POINTS - 1)


@entry_point
def trace_trajectory(
    air: Array[AirProperties], gun: Array[GunStats], path: Array[Ball], elevation_deg: float, height_m: float
) -> int:
    """Simulate a ball fired east, writing one row of `path` per step, and return the row count.

    The last row is the splash point; its `flown_m` holds the fraction of the last step that was flown.
    """
    sin, cos = sin_cos(elevation_deg)
    path[0].z_m, path[0].east_ms, path[0].up_ms = height_m, cos * gun[0].muzzle_ms, sin * gun[0].muzzle_ms
    for row in range(1, len(path)):
        path[row] = path[row - 1]
        ball = path[row]
        east_m, _, up_m = integrate_ball(air[0], gun[0], ball)
        landed = ball.z_m + up_m < 0.0
        ball.flown_m = -ball.z_m / up_m if landed else 1.0
        ball.x_m += ball.flown_m * east_m
        ball.z_m = 0.0 if landed else ball.z_m + up_m
        if landed:
            return row + 1
    return len(path)
