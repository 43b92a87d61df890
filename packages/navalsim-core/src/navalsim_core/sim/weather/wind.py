"""The wind field: a function of seed, time and position only, so ships cannot affect it.

Gusts are a fixed noise pattern advected by the mean wind, so a player can see them approach.
"""

import math

import numpy as np

from navalsim_core.sim.enums import STEP_S
from navalsim_core.sim.runtime.deterministic_math import clamp, sin_cos, wrap_360
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.rng import derive_rng_state, to_unit_float
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Weather, World

_NOISE_PERIOD = 1 << 20  # the pattern repeats after this many cells
_HALF_WORD_BITS = np.uint64(32)


@jit
def update_wind(world: World) -> None:
    """Accumulate air drift and set the mean wind of `world` for the next step."""
    weather = world.weather
    weather.drift_x_m -= STEP_S * world.wind_ms * world.wind_x
    weather.drift_y_m -= STEP_S * world.wind_ms * world.wind_y
    if weather.changing:
        world.wind_from_deg, world.wind_ms = compute_mean_wind(weather, (world.step + 1) * STEP_S)
        world.wind_x, world.wind_y = sin_cos(world.wind_from_deg)


@jit
def compute_mean_wind(weather: Weather, time_s: float) -> tuple[float, float]:
    """Return the mean wind's (direction, speed) at `time_s`: two direction cycles, plus any rise and veer."""
    from_deg, speed_ms = weather.initial_from_deg, weather.initial_ms
    if weather.changing and time_s > 0.0:
        for cycle in range(2):
            from_deg += weather.swings_deg[cycle] * sin_cos(360.0 * time_s / weather.cycles_s[cycle])[0]
        rise_fraction = smoothstep(clamp(time_s / weather.rise_s, 0.0, 1.0))
        from_deg, speed_ms = (
            wrap_360(from_deg + rise_fraction * weather.veer_deg),
            speed_ms + rise_fraction * weather.rise_ms,
        )
    return from_deg, speed_ms


@jit
def smoothstep(fraction: float) -> float:
    return fraction * fraction * (3.0 - 2.0 * fraction)


@jit
def compute_local_wind(world: World, x_m: float, y_m: float) -> tuple[float, float]:
    """Return the wind's current (direction, speed) at (`x_m`, `y_m`), including gusts and lulls."""
    weather = world.weather
    if not weather.changing:
        return world.wind_from_deg, world.wind_ms
    x, y = (x_m - weather.drift_x_m) / weather.gust_m, (y_m - weather.drift_y_m) / weather.gust_m
    column, row = math.floor(x), math.floor(y)
    east, north, strength, turn = smoothstep(x - column), smoothstep(y - row), 0.0, 0.0
    for corner in range(4):
        right, up = corner & 1, corner >> 1
        bits = derive_rng_state(
            weather.gust_seed, (column + right) % _NOISE_PERIOD, (row + up) % _NOISE_PERIOD
        )
        weight = (east if right else 1.0 - east) * (north if up else 1.0 - north)
        strength += weight * (2.0 * to_unit_float(bits) - 1.0)
        turn += weight * (2.0 * to_unit_float(bits << _HALF_WORD_BITS) - 1.0)
    from_deg = wrap_360(world.wind_from_deg + turn * weather.gust_deg)
    return from_deg, world.wind_ms * (1.0 + strength * weather.gust_fraction)


@entry_point
def sample_mean_wind(
    worlds: Array[World], times_s: Array[float], from_deg: Array[float], speeds_ms: Array[float]
) -> None:
    for row in range(len(times_s)):
        from_deg[row], speeds_ms[row] = compute_mean_wind(worlds[0].weather, times_s[row])


@entry_point
def sample_gusts(
    worlds: Array[World],
    x_m: Array[float],
    y_m: Array[float],
    from_deg: Array[float],
    speeds_ms: Array[float],
) -> None:
    for row in range(len(x_m)):
        from_deg[row], speeds_ms[row] = compute_local_wind(worlds[0], x_m[row], y_m[row])
