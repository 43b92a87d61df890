"""Rudder movement and integration of hull motion. Manoeuvres emerge from the forces; none is scripted.

All drag is integrated implicitly, so no stat value can make the motion unstable.
"""

from navalsim_core.sim.enums import STEP_S
from navalsim_core.sim.geometry import to_ship_frame, to_world_frame
from navalsim_core.sim.runtime.deterministic_math import (
    DEG_PER_RAD,
    clamp,
    hypot,
    move_toward,
    sin_cos,
    wrap_360,
)
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.forces import compute_drag_rate, compute_wind_forces, compute_wreck_forces
from navalsim_core.sim.state import Ship


@jit
def update_rudder(ship: Ship) -> None:
    """Move the rudder of `ship` toward the ordered helm at `rudder_deg_s`."""
    stats = ship.stats
    ship.rudder_deg = move_toward(
        ship.rudder_deg, ship.helm * stats.rudder_limit_deg, stats.rudder_deg_s * STEP_S
    )


@jit
def compute_rudder_acceleration(ship: Ship) -> float:
    """Return the rudder's angular acceleration in rad/s², proportional to the signed square of speed."""
    stats = ship.stats
    flow = ship.ahead_ms * abs(ship.ahead_ms) * (1.0 if ship.ahead_ms > 0.0 else stats.rudder_astern)
    deflection = ship.rudder_deg / stats.rudder_limit_deg
    # At full deflection this balances the yaw damping in a turn of `turn_radius`.
    strength = (stats.yaw_damping + stats.yaw_spin_damping / stats.turn_radius) / stats.turn_radius
    return flow * deflection * strength / (stats.length_m * stats.length_m)


# These limits are reached only with extreme stats.
_MAX_SPEED_MS = 32.0  # maximum `drive` doubles the maximum best speed, to 31 m/s
_MAX_TURN_DEG_S = 360.0


@jit
def integrate_linear_velocity(ship: Ship, ahead: float, across: float, seconds: float) -> None:
    """Apply accelerations `ahead` and `across` to `ship` for `seconds`, against hull drag and keel grip."""
    stats = ship.stats
    grip_ms = stats.keel_grip * abs(ship.ahead_ms) + stats.broadside_drag * abs(ship.across_ms)
    across_ms = (ship.across_ms + seconds * across) / (1.0 + seconds * grip_ms / stats.length_m)
    ahead_ms = (ship.ahead_ms + seconds * ahead) / (1.0 + seconds * compute_drag_rate(stats, ship.ahead_ms))
    ship.across_ms = clamp(across_ms, -_MAX_SPEED_MS, _MAX_SPEED_MS)
    ship.ahead_ms = clamp(ahead_ms, -_MAX_SPEED_MS, _MAX_SPEED_MS)


@jit
def integrate_turn_rate(ship: Ship, moment: float) -> None:
    """Apply `moment` and the rudder to the turn rate of `ship` for one step, against yaw damping."""
    stats = ship.stats
    turn_rad_s = ship.turn_deg_s / DEG_PER_RAD
    damping_ms = stats.yaw_damping * abs(ship.ahead_ms) + stats.yaw_rest_damping * stats.top_speed_ms
    damping = damping_ms / stats.length_m + stats.yaw_spin_damping * abs(turn_rad_s)
    gyration_m = stats.gyration * stats.length_m
    turn_rad_s += STEP_S * (moment / (gyration_m * gyration_m) + compute_rudder_acceleration(ship))
    turn_deg_s = DEG_PER_RAD * turn_rad_s / (1.0 + STEP_S * damping)
    ship.turn_deg_s = clamp(turn_deg_s, -_MAX_TURN_DEG_S, _MAX_TURN_DEG_S)


@jit
def integrate_velocity(ship: Ship) -> None:
    """Update the linear and angular velocity of `ship` for one step."""
    ahead, across, moment = compute_wind_forces(ship)
    if ship.rig.trailing > 0.0:
        wreck_force, wreck_moment = compute_wreck_forces(ship)
        ahead, moment = ahead + wreck_force, moment + wreck_moment
    if not ship.frozen:
        integrate_turn_rate(ship, moment)
        integrate_linear_velocity(ship, ahead, across, ship.stats.integration_s)


@jit
def integrate_position(ship: Ship) -> None:
    """Advance the position and heading of `ship` by `STEP_S`, preserving its world velocity."""
    east, north = to_world_frame(ship, ship.ahead_ms, ship.across_ms)
    ship.x_m += STEP_S * east
    ship.y_m += STEP_S * north
    ship.clearance_m -= STEP_S * hypot(east, north)
    if ship.turn_deg_s != 0.0:
        ship.heading_deg = wrap_360(ship.heading_deg + STEP_S * ship.turn_deg_s)
        ship.bow_x, ship.bow_y = sin_cos(ship.heading_deg)
        ship.ahead_ms, ship.across_ms = to_ship_frame(ship, east, north)
