"""Significant wave height, which lags a rising wind."""

import math

from navalsim_core.sim.runtime.deterministic_math import cbrt
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import World

_DEVELOPED_COEFFICIENT = 0.24  # Pierson and Moskowitz: maximum height in wind U, in units of U²/g
_BEAUFORT_COEFFICIENT = 0.0664  # m per (m/s)^1.5, fitted to the Met Office's lower heights, forces 5 to 11
_GROWTH_COEFFICIENT = 2.85e-6  # 0.0016^(4/3) / 65.6, from JONSWAP's height-fetch and fetch-time laws


@jit
def compute_developed_sea(wind_ms: float, gravity_ms2: float) -> float:
    return min(
        _DEVELOPED_COEFFICIENT * wind_ms * wind_ms / gravity_ms2,
        _BEAUFORT_COEFFICIENT * wind_ms * math.sqrt(wind_ms),
    )


@jit
def update_sea_height(world: World, seconds: float) -> None:
    """Grow `sea_m` to the power 4/3 linearly for `seconds` (JONSWAP), up to the fully developed height."""
    weather, gravity_ms2 = world.weather, world.air.gravity_ms2
    max_height_m = compute_developed_sea(world.wind_ms, gravity_ms2)
    if weather.sea_m < max_height_m:
        rate = _GROWTH_COEFFICIENT * world.wind_ms * cbrt(world.wind_ms * world.wind_ms / gravity_ms2)
        height_power = weather.sea_m * cbrt(weather.sea_m) + rate * weather.sea_time_scale * seconds
        weather.sea_m = min(max_height_m, math.sqrt(height_power * math.sqrt(height_power)))
