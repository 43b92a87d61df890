"""Apparent wind, the trim of yards and sheets, and the resulting sail pressure."""

from navalsim_core.sim.enums import FORE, STEP_S
from navalsim_core.sim.geometry import to_ship_frame
from navalsim_core.sim.runtime.deterministic_math import (
    compute_bearing,
    hypot,
    move_toward,
    sin_cos,
    wrap_180,
)
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.sails import get_sail_work_rate
from navalsim_core.sim.state import Ship


@jit
def update_apparent_wind(ship: Ship) -> None:
    """Update the true wind angle of `ship`, and the apparent wind angle and speed."""
    local_wind = ship.local_wind
    ahead, abeam = to_ship_frame(ship, local_wind.x * local_wind.speed_ms, local_wind.y * local_wind.speed_ms)
    ahead += ship.ahead_ms
    abeam += ship.across_ms
    ship.wind_deg = wrap_180(local_wind.from_deg - ship.heading_deg)
    ship.apparent_deg = compute_bearing(abeam, ahead)
    ship.apparent_ms = hypot(abeam, ahead)


@jit
def get_brace_limit(ship: Ship, group: int) -> float:
    return ship.stats.fore_limit_deg if group == FORE else ship.stats.main_limit_deg


@jit
def compute_best_trim(ship: Ship, group: int) -> float:
    """Return the angle of `group` with maximum forward thrust, which bisects the apparent wind and keel."""
    off_wind_deg, tack = abs(ship.apparent_deg), ship.apparent_deg
    ideal_deg = 0.5 * (off_wind_deg if ship.stats.sheeted[group] else 180.0 - off_wind_deg)
    if ship.stats.sheeted[group] and off_wind_deg > 180.0 - ship.stats.by_the_lee_deg:
        tack = ship.yards[group].ordered_deg  # hysteresis, to avoid repeated gybes on a dead run
    angle_deg = min(ideal_deg, get_brace_limit(ship, group))
    return -angle_deg if tack < 0.0 else angle_deg


@jit
def compute_sail_pressure(ship: Ship, group: int, angle_deg: float) -> tuple[float, float, float]:
    """Return (pressure, forward force, starboard force) for `group` trimmed to `angle_deg`.

    The force is normal to the spar. Pressure is negative when the force points astern.
    """
    sin, cos = sin_cos(angle_deg)
    if ship.stats.sheeted[group]:
        to_port, _ = sin_cos(ship.apparent_deg - angle_deg)
        ahead = to_port * sin
        return (abs(to_port) if ahead >= 0.0 else -abs(to_port)), ahead, -to_port * cos
    _, facing = sin_cos(ship.apparent_deg + angle_deg)
    return -facing, -facing * cos, facing * sin


@jit
def update_yards(ship: Ship) -> None:
    """Rotate each yard group of `ship` toward `ordered_deg`, which auto-trim sets when it is on."""
    max_delta_deg = ship.stats.brace_deg_s * get_sail_work_rate(ship) * STEP_S
    for group in range(2):
        yards = ship.yards[group]
        if ship.auto_trim:
            yards.ordered_deg = compute_best_trim(ship, group)
        yards.angle_deg = move_toward(yards.angle_deg, yards.ordered_deg, max_delta_deg)
        yards.actual_deg = yards.angle_deg
        if ship.stats.sheeted[group] and is_flogging(ship, yards.angle_deg):
            yards.actual_deg = ship.apparent_deg


@jit
def is_flogging(ship: Ship, sheet_deg: float) -> bool:
    """Return True if `sheet_deg` is eased past the apparent wind. A sheet hauled to windward stays backed."""
    return sheet_deg * ship.apparent_deg >= 0.0 and abs(sheet_deg) > abs(ship.apparent_deg)
