"""Manual trim angles for turning and stopping a ship."""

import math

from navalsim_core.sim.enums import FORE
from navalsim_core.sim.runtime.deterministic_math import clamp
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.trim import compute_sail_pressure, get_brace_limit
from navalsim_core.sim.state import Ship

_STAYS_DEG = 20.0  # depth in the no-go zone beyond which the yards are used for turning, not drive


@jit
def is_in_stays(ship: Ship, off_wind_deg: float) -> bool:
    return off_wind_deg < ship.stats.no_go_deg - _STAYS_DEG


@jit
def has_head_yards(ship: Ship) -> bool:
    """Return True if the fore group of `ship` is square-rigged, so that it can be backed during a tack."""
    return not ship.stats.sheeted[FORE]


@jit
def quantize_trim(ship: Ship, group: int, angle_deg: float) -> float:
    """Round `angle_deg` to 5° and clamp it to the brace limit, so small wind shifts cause no new command."""
    limit_deg = get_brace_limit(ship, group)
    return clamp(5.0 * math.floor(angle_deg / 5.0 + 0.5), -limit_deg, limit_deg)


@jit
def compute_aback_trim(ship: Ship, group: int) -> float:
    """Return the angle of `group` that maximizes the force astern."""
    angle_deg = -0.5 * ship.apparent_deg
    if ship.stats.sheeted[group]:
        angle_deg = 0.5 * ship.apparent_deg - math.copysign(90.0, ship.apparent_deg)
    return quantize_trim(ship, group, angle_deg)


@jit
def compute_shivering_trim(ship: Ship, group: int) -> float:
    """Return the angle of `group` that is edge-on to the apparent wind."""
    if ship.stats.sheeted[group]:
        return quantize_trim(ship, group, ship.apparent_deg)
    return quantize_trim(ship, group, math.copysign(90.0, ship.apparent_deg) - ship.apparent_deg)


@jit
def compute_tacking_trim(ship: Ship, group: int, turn_sign: float, boxing: bool) -> float:
    """Return the angle of `group` in stays. `boxing` backs the after yards too: faster, but stops `ship`."""
    if boxing or group == FORE:
        return find_max_turn_trim(ship, group, turn_sign)
    return (
        0.0 if ship.stats.sheeted[group] else math.copysign(get_brace_limit(ship, group), ship.apparent_deg)
    )


@jit
def find_max_turn_trim(ship: Ship, group: int, turn_sign: float) -> float:
    """Return the angle of `group` that turns the bow hardest to starboard (`turn_sign` 1) or port (-1)."""
    best_deg, best_force = 0.0, -math.inf
    for level in range(-4, 5):
        angle_deg = 0.25 * level * get_brace_limit(ship, group)
        force = (turn_sign if group == FORE else -turn_sign) * compute_sail_pressure(ship, group, angle_deg)[
            2
        ]
        if force > best_force:
            best_deg, best_force = angle_deg, force
    return best_deg
