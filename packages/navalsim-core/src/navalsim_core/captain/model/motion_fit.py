"""Fits a `MotionModel` by sampling the simulation's forces on a probe ship at every heading.

No constant is specific to a class, so custom ships and changed levers need no retuning.
"""

from navalsim_core.captain.blackboard import (
    HEADING_SAMPLES,
    Blackboard,
    MotionModel,
    PlannerScratch,
    WindForceSample,
)
from navalsim_core.captain.yards import compute_aback_trim, compute_tacking_trim, has_head_yards, is_in_stays
from navalsim_core.sim.enums import FORE, FULL_SAIL
from navalsim_core.sim.runtime.deterministic_math import sin_cos, wrap_180, wrap_360
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.sailing.forces import compute_wind_forces, set_local_wind
from navalsim_core.sim.sailing.motion import compute_rudder_acceleration
from navalsim_core.sim.sailing.polar import get_polar_speed
from navalsim_core.sim.sailing.sails import get_lost_canvas, has_masts
from navalsim_core.sim.sailing.trim import compute_best_trim, update_apparent_wind
from navalsim_core.sim.state import Ship, World
from navalsim_core.sim.weather.ship_effects import is_wind_over_limit

_MANOEUVRE_SPEED_FRACTION = 0.85  # of polar speed, which a manoeuvring ship seldom reaches
_STAYS_SPEED_FRACTION = 0.3  # of its best
_YARDS_SWING_DEG = 110.0  # from full to aback, on a wind
_MIN_YAW_FRACTION = 0.15  # of the peak yaw in stays, assumed available at any heading
_MAX_CLOSEST_DEG = 100.0


@jit
def compute_remaining_drive(ship: Ship) -> float:
    """Return the drive multiplier of `ship` after sail holes, fallen masts and wreck drag."""
    if not has_masts(ship):
        return 0.0
    return (
        ship.stats.drive * (1.0 - get_lost_canvas(ship)) / (1.0 + ship.stats.wreck_drag * ship.rig.trailing)
    )


@jit
def apply_damage_to_model(ship: Ship, memory: Blackboard, model: MotionModel) -> None:
    """Update `model.drive` and `model.closest_deg` for damage. Lost fore canvas widens the closest angle."""
    margin_deg = memory.stats.full_and_by_deg + memory.stats.crippled_off_deg * ship.rig.lost_fractions[FORE]
    model.drive = compute_remaining_drive(ship)
    model.closest_deg = min(ship.stats.no_go_deg + margin_deg, _MAX_CLOSEST_DEG)


@compilation_unit
def fit_motion_model(
    world: World, ship: Ship, memory: Blackboard, scratch: PlannerScratch, model: MotionModel
) -> None:
    """Fill `model` for `ship` in the current mean wind. The captain has no knowledge of future wind."""
    probe = scratch.probe_ship[0]
    probe.stats = ship.stats
    set_local_wind(probe, world.wind_from_deg, world.wind_ms)
    stats, length_m = probe.stats, ship.stats.length_m
    model.wind_ms, model.length_m, model.best_ms = world.wind_ms, length_m, stats.top_speed_ms
    model.max_canvas = stats.topsails_share if is_wind_over_limit(world, ship) else 1.0
    model.handling_s = length_m / stats.top_speed_ms
    model.topsail_canvas, model.drag_per_m = stats.topsails_share, stats.drag_per_m
    model.creep_ms = stats.creep_resistance * stats.top_speed_ms
    model.keel_grip, model.broadside_drag = stats.keel_grip / length_m, stats.broadside_drag / length_m
    model.yaw_damping = stats.yaw_damping / length_m
    model.yaw_rest_damping = stats.yaw_rest_damping / model.handling_s
    model.yaw_spin_damping = stats.yaw_spin_damping
    model.sail_rate = (1.0 - stats.topsails_share) / (stats.go_aloft_s + stats.make_sail_s)
    model.brace_rate = stats.brace_deg_s / _YARDS_SWING_DEG

    probe.stats.drive, probe.canvas = 1.0, float(FULL_SAIL)
    probe.ahead_ms, probe.rudder_deg = 1.0, stats.rudder_limit_deg
    model.rudder_gain, model.min_yaw = compute_rudder_acceleration(probe), 0.0
    for heading_index in range(HEADING_SAMPLES + 1):
        sample_wind_forces(
            world, probe, memory, 360.0 * heading_index / HEADING_SAMPLES, model.force_table[heading_index]
        )
        model.min_yaw = max(model.min_yaw, _MIN_YAW_FRACTION * model.force_table[heading_index].yaw)


@jit
def sample_wind_forces(
    world: World, probe: Ship, memory: Blackboard, heading_deg: float, forces: WindForceSample
) -> None:
    stats, off_wind_deg = probe.stats, abs(wrap_180(heading_deg))
    probe.heading_deg, probe.across_ms = wrap_360(world.wind_from_deg + heading_deg), 0.0
    probe.bow_x, probe.bow_y = sin_cos(probe.heading_deg)
    probe.ahead_ms = _MANOEUVRE_SPEED_FRACTION * get_polar_speed(stats, max(off_wind_deg, stats.no_go_deg))
    is_tacking = is_in_stays(probe, off_wind_deg)
    if is_tacking:
        probe.ahead_ms = _STAYS_SPEED_FRACTION * stats.top_speed_ms
    gyration_m = stats.gyration * stats.length_m
    for backed in range(2):
        probe.ahead_ms *= 0.5 if backed else 1.0  # halfway to a stop
        update_apparent_wind(probe)
        for group in range(2):
            yards = probe.yards[group]
            yards.ordered_deg = probe.apparent_deg
            if backed:
                yards.actual_deg = compute_aback_trim(probe, group)
            elif is_tacking and has_head_yards(probe):
                yards.actual_deg = compute_tacking_trim(probe, group, 1.0, memory.stats.boxes != 0)
            else:
                yards.actual_deg = compute_best_trim(probe, group)
        ahead, across, moment = compute_wind_forces(probe)
        if backed:
            forces.backed_ahead, forces.backed_across = ahead, across
        else:
            forces.ahead, forces.across = ahead, across
            forces.yaw = moment / (gyration_m * gyration_m) if is_tacking else 0.0
