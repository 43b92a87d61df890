"""Per-ship weather effects: local wind, heel, closing of gun ports, and topmast strain."""

from navalsim_core.sim.enums import STEP_S, TOPMAST, TOPSAILS
from navalsim_core.sim.geometry import get_battery_sign, get_mean_length, to_world_frame
from navalsim_core.sim.runtime.deterministic_math import clamp, sin_cos
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.forces import set_local_wind
from navalsim_core.sim.sailing.sails import get_canvas_fraction, get_lost_canvas
from navalsim_core.sim.state import Ship, World
from navalsim_core.sim.weather.wind import compute_local_wind

WEATHER_INTERVAL_STEPS = 10
WEATHER_INTERVAL_S = WEATHER_INTERVAL_STEPS * STEP_S

# Tuning guesses.
_REFERENCE_WIND_MS = 10.29  # 20 kn: the wind for which `heel_deg` is given, and in which a shadow is shortest
_HEEL_TIME_CONSTANT_S = 6.0
_MAX_HEEL_DEG = 25.0
_PORT_HYSTERESIS_M = 0.15  # shut ports reopen when the water is this far below them


@jit
def apply_weather(world: World, ships: Array[Ship], ship: Ship) -> None:
    from_deg, wind_ms = compute_local_wind(world, ship.x_m, ship.y_m)
    ship.local_wind.blanketed = 0.0
    for other in ships:
        if other.stats.shadow_share > 0.0 and other.index != ship.index:
            ship.local_wind.blanketed = max(
                ship.local_wind.blanketed, compute_wind_shadow(world, other, ship)
            )
    set_local_wind(ship, from_deg, wind_ms * (1.0 - ship.local_wind.blanketed))
    if ship.stats.heel_deg > 0.0:
        update_gun_ports(world, ship)
    if ship.stats.carry_ms > 0.0:
        update_topmast_strain(world, ship)


@jit
def compute_wind_shadow(world: World, ship: Ship, other: Ship) -> float:
    """Return the fraction of wind that `ship` takes from `other`, down the apparent wind of `ship`."""
    stats = ship.stats
    calm_factor = clamp(1.0 - world.wind_ms / _REFERENCE_WIND_MS, 0.0, 1.0)
    length_m = stats.shadow_heights * (1.0 + calm_factor) * stats.mast_height_m
    dx, dy = other.x_m - ship.x_m, other.y_m - ship.y_m
    if dx * dx + dy * dy > length_m * length_m:
        return 0.0
    abeam, ahead = sin_cos(ship.apparent_deg)
    east, north = to_world_frame(ship, -ahead, -abeam)
    downwind_m, crosswind_m = dx * east + dy * north, abs(dx * north - dy * east)
    if downwind_m <= 0.0:
        return 0.0
    coverage = max(0.0, 1.0 - crosswind_m / get_mean_length(stats, other.stats))
    height_ratio = min(1.0, stats.mast_height_m / other.stats.mast_height_m)
    canvas = get_canvas_fraction(ship) * (1.0 - get_lost_canvas(ship))
    return stats.shadow_share * canvas * height_ratio * coverage * (1.0 - downwind_m / length_m)


@jit
def update_heel(ship: Ship) -> None:
    """Move `ship.heel_deg` toward its steady value. It runs every step, for smooth rendering."""
    wind_ratio = ship.apparent_ms / _REFERENCE_WIND_MS
    side_force = (
        get_canvas_fraction(ship)
        * (1.0 - get_lost_canvas(ship))
        * wind_ratio
        * wind_ratio
        * sin_cos(ship.apparent_deg)[0]
    )
    steady_deg = clamp(-ship.stats.heel_deg * side_force, -_MAX_HEEL_DEG, _MAX_HEEL_DEG)
    ship.heel_deg += (steady_deg - ship.heel_deg) * (STEP_S / _HEEL_TIME_CONSTANT_S)


@jit
def update_gun_ports(world: World, ship: Ship) -> None:
    """Shut the lower-deck ports of `ship` on a side where heel and wave height would reach their sills."""
    stats = ship.stats
    sin, cos = sin_cos(ship.heel_deg)
    for battery_index in range(2 if stats.sill_m > 0.0 else 0):
        battery = ship.batteries[battery_index]
        water_m = (
            get_battery_sign(battery_index) * 0.5 * stats.beam_m * sin / cos
            + stats.wash_share * world.weather.sea_m
        )
        battery.ports_shut = water_m > stats.sill_m - (_PORT_HYSTERESIS_M if battery.ports_shut else 0.0)


@jit
def is_wind_over_limit(world: World, ship: Ship) -> bool:
    """Return True if the mean wind exceeds `carry_ms`, the limit for `ship` under more than topsails."""
    return 0.0 < ship.stats.carry_ms < world.wind_ms


@jit
def update_topmast_strain(world: World, ship: Ship) -> None:
    """Accumulate `overpressed` under excess sail, or decay it. At 1, break the tallest standing topmast."""
    stats, rig = ship.stats, ship.rig
    if not is_wind_over_limit(world, ship) or ship.canvas <= TOPSAILS:
        rig.overpressed = max(0.0, rig.overpressed - WEATHER_INTERVAL_S / stats.carry_away_s)
        return
    wind_ratio = world.wind_ms / stats.carry_ms
    rig.overpressed += (
        (ship.canvas - TOPSAILS) * wind_ratio * wind_ratio * WEATHER_INTERVAL_S / stats.carry_away_s
    )
    if rig.overpressed >= 1.0:
        tallest_index, tallest_m, rig.overpressed = 0, 0.0, 0.0
        for mast_index in range(stats.mast_count):
            head_m = stats.mast_table[mast_index].heads_m[TOPMAST]
            if rig.masts[mast_index].spars[TOPMAST].fell_step == 0 and head_m > tallest_m:
                tallest_index, tallest_m = mast_index, head_m
        rig.masts[tallest_index].spars[TOPMAST].damage, rig.damaged = 1.0, True
