"""Wind forces and hull drag. All forces are per unit mass, so they are accelerations."""

import math

from navalsim_core.sim.enums import FORE, MAIN, STEP_S
from navalsim_core.sim.runtime.deterministic_math import clamp, sin_cos
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.polar import get_polar_speed, update_wind_ratios
from navalsim_core.sim.sailing.sails import get_canvas_fraction, get_lost_canvas
from navalsim_core.sim.sailing.trim import compute_best_trim, compute_sail_pressure
from navalsim_core.sim.state import Ship
from navalsim_core.sim.stats import ShipStats

_MAX_WIND_RATIO = 3.0  # apparent / true wind; reached only with extreme stats
_STAYSAILS_BECALMED_DEG = 168.75  # a point from dead astern (Falconer, under SAILING)
_STAYSAILS_SIDE_FORCE = 0.5  # relative to fully pressed canvas; a tuning guess


@jit
def compute_drag_rate(stats: ShipStats, speed_ms: float) -> float:
    """Return the fraction of `speed_ms` that the hull loses to drag per second."""
    rate = stats.drag_per_m * (abs(speed_ms) + stats.creep_resistance * stats.top_speed_ms)
    return rate if speed_ms >= 0.0 else rate * stats.astern_resistance


@jit
def compute_resistance(stats: ShipStats, speed_ms: float) -> float:
    return speed_ms * compute_drag_rate(stats, speed_ms)


@jit
def precompute_force_constants(stats: ShipStats) -> None:
    stats.drag_per_m = stats.hull_resistance * stats.length_m * stats.beam_m / stats.burthen_kg
    stats.top_speed_ms = stats.best_speed_ms
    # Shorten the interval for a hull that would reach full speed in one step, to avoid overshoot.
    stats.integration_s = min(STEP_S, 0.25 / compute_drag_rate(stats, stats.best_speed_ms))


@jit
def set_local_wind(ship: Ship, from_deg: float, wind_ms: float) -> None:
    """Set the wind at `ship`, and rescale `full_drive`, the unit of all wind forces, to its best speed."""
    local_wind, stats = ship.local_wind, ship.stats
    local_wind.from_deg, local_wind.speed_ms = from_deg, wind_ms
    local_wind.x, local_wind.y = sin_cos(from_deg)
    update_wind_ratios(stats, wind_ms)
    stats.full_drive = compute_resistance(stats, stats.top_speed_ms)


@jit
def compute_polar_drive(ship: Ship, head_windage: float) -> float:
    """Return the drive that holds `ship` at its polar speed. It fades to 0 inside the no-go zone."""
    stats = ship.stats
    off_wind_deg = abs(ship.wind_deg)
    fade = 1.0
    if off_wind_deg < stats.no_go_deg:
        fade = max(0.0, 1.0 - (stats.no_go_deg - off_wind_deg) / stats.fade_deg)
    speed_ms = fade * get_polar_speed(stats, max(off_wind_deg, stats.no_go_deg))
    return max(0.0, compute_resistance(stats, speed_ms) + fade * head_windage)


@jit
def compute_rig_forces(ship: Ship, drive: float, wind_force: float) -> tuple[float, float, float]:
    """Return the sails' forward force, starboard force and yaw moment."""
    stats = ship.stats
    canvas = get_canvas_fraction(ship) * stats.drive
    ahead = across = moment = 0.0
    actual_deg = best_deg = math.nan
    actual = best = (0.0, 0.0, 0.0)
    for group in range(2):
        # Usually both groups are of one type and at best trim, so one pressure result is reused four times.
        if stats.sheeted[FORE] != stats.sheeted[MAIN]:
            actual_deg = best_deg = math.nan
        yards, group_best_deg = ship.yards[group], compute_best_trim(ship, group)
        if group_best_deg != best_deg:
            best_deg, best = group_best_deg, compute_sail_pressure(ship, group, group_best_deg)
        if yards.actual_deg != actual_deg:
            actual_deg = yards.actual_deg
            actual = best if actual_deg == best_deg else compute_sail_pressure(ship, group, actual_deg)
        yards.pressure, thrust, lateral = actual
        _, best_thrust, best_lateral = best
        standing = 1.0 - ship.rig.lost_fractions[group]
        fraction = canvas * standing * (stats.fore_share if group == FORE else 1.0 - stats.fore_share)
        if thrust > 0.0:
            ahead += fraction * drive * min(1.0, thrust / max(best_thrust, stats.trim_floor))
        else:
            ahead += fraction * wind_force * stats.aback_thrust * thrust
        across += fraction * wind_force * stats.side_force * lateral
        # A well-trimmed rig is balanced, so only a group's departure from its best turns the ship.
        moment += standing * ((lateral - best_lateral) if group == FORE else (best_lateral - lateral))
    arm_m = stats.fore_share * stats.fore_arm * stats.length_m
    # Fallen canvas unbalances the rig.
    moment_m = moment * arm_m - best[2] * ship.rig.lost_arm_m
    return ahead, across, moment_m * canvas * wind_force * stats.side_force


@jit
def compute_staysail_fraction(ship: Ship) -> float:
    """Return the staysails' drive as a fraction of full sail's. It fades to 0 as the wind draws aft."""
    stats = ship.stats
    exposure = clamp(
        (_STAYSAILS_BECALMED_DEG - abs(ship.wind_deg)) / (_STAYSAILS_BECALMED_DEG - 90.0), 0.0, 1.0
    )
    return ship.staysails * stats.staysails_share * exposure * stats.drive * (1.0 - get_lost_canvas(ship))


@jit
def compute_fall_off_moment(ship: Ship) -> float:
    """Return the yaw moment of headsails and bow that turns a slow or pinched `ship` away from the wind."""
    stats = ship.stats
    off_wind_deg = abs(ship.wind_deg)
    if off_wind_deg - stats.no_go_deg >= stats.fall_off_reach_deg:
        return 0.0
    angle_factor = clamp(1.0 - (off_wind_deg - stats.no_go_deg) / stats.fall_off_reach_deg, 0.0, 1.0)
    headway = max(0.0, ship.ahead_ms / stats.top_speed_ms)
    speed_factor = max(0.0, 1.0 - headway / stats.fall_off_speed)
    fraction = max(
        angle_factor * speed_factor, stats.fall_off_pinched if off_wind_deg < stats.no_go_deg else 0.0
    )
    # It is never zero, even head to wind, but there a ship with way on stops before it falls off.
    fraction *= min(1.0, (1.0 + off_wind_deg) / (stats.fall_off_rise_deg + stats.fall_off_hold_deg * headway))
    moment = fraction * stats.fall_off * stats.full_drive * stats.length_m
    return moment if ship.wind_deg < 0.0 else -moment


@jit
def compute_wreck_forces(ship: Ship) -> tuple[float, float]:
    """Return the forward force and yaw moment of trailing wreck, which drags one beam off the keel."""
    drag = ship.stats.wreck_drag * compute_resistance(ship.stats, ship.ahead_ms)
    return -drag * ship.rig.trailing, drag * ship.rig.trailing_signed * ship.stats.beam_m


@jit
def compute_wind_forces(ship: Ship) -> tuple[float, float, float]:
    """Return the wind's total forward force, starboard force and yaw moment on the sails, spars and hull."""
    stats = ship.stats
    wind_ratio = min(ship.apparent_ms / ship.local_wind.speed_ms, _MAX_WIND_RATIO)
    wind_force = stats.full_drive * wind_ratio * wind_ratio
    from_abeam, from_ahead = sin_cos(ship.apparent_deg)
    head_windage = stats.windage * wind_force * from_ahead
    beam_windage = stats.beam_windage * wind_force * from_abeam
    drive = compute_polar_drive(ship, head_windage)
    ahead, across, moment = compute_rig_forces(ship, drive, wind_force)
    if ship.staysails > 0.0:
        fraction = compute_staysail_fraction(ship)
        ahead += fraction * drive
        across -= fraction * _STAYSAILS_SIDE_FORCE * stats.side_force * wind_force * from_abeam
    return ahead - head_windage, across - beam_windage, moment + compute_fall_off_moment(ship)
