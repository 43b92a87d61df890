"""Round-shot trajectories outside a battle, computed with the simulation's own integrator."""

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from navalsim_core.errors import NavalsimError
from navalsim_core.rules import stat_packing
from navalsim_core.rules.rules import Rules, resolve_rules
from navalsim_core.rules.ship_template import compute_range_m, find_threshold, trace_flight
from navalsim_core.sim.enums import STEP_S
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.units import FOOT_M
from navalsim_core.validation import parse_choice, parse_float

_TABLE_HEIGHT_M = 8 * FOOT_M  # the muzzle height of the period range tables
_BISECTION_STEPS = 40


@frozen(eq=False)
class Trajectory:
    """A ball's path from the muzzle to the water, with one sample per simulation step."""

    range_m: float
    """The horizontal distance at which the ball first reaches the water."""
    flight_s: float
    diameter_m: float
    time_s: NDArray[np.float64] = field(repr=False)
    x_m: NDArray[np.float64] = field(repr=False)
    z_m: NDArray[np.float64] = field(repr=False)
    speed_ms: NDArray[np.float64] = field(repr=False)


def trajectory(
    pounds: float,
    elevation_deg: float,
    *,
    kind: str = "long",
    height_m: float = _TABLE_HEIGHT_M,
    rules: Rules | None = None,
) -> Trajectory:
    """Return the path of a ball of `pounds` fired at `elevation_deg`. `kind` is `long` or `carronade`.

    `height_m` is the muzzle's height above the water, 8 ft by default.

    >>> round(trajectory(32, elevation_deg=5).range_m, -2)
    1700.0
    """
    air, gun, height_m = _parse_gun_arguments(pounds, kind, height_m, rules)
    path = trace_flight(air, gun, parse_float(elevation_deg, "elevation_deg", -90, 90), height_m)
    time_s = STEP_S * np.cumsum(path["flown_m"])
    speed_ms = np.hypot(path["east_ms"], path["up_ms"])
    x_m, z_m = path["x_m"].copy(), path["z_m"].copy()
    return Trajectory(
        float(x_m[-1]), float(time_s[-1]), float(gun["diameter_m"][0]), time_s, x_m, z_m, speed_ms
    )


def elevation_for(
    pounds: float,
    range_m: float,
    *,
    kind: str = "long",
    height_m: float = _TABLE_HEIGHT_M,
    rules: Rules | None = None,
) -> float:
    """Return the elevation in degrees at which `trajectory` reaches the water at `range_m`.

    Raises `NavalsimError` if `range_m` exceeds the range at the gun's maximum elevation.
    """
    air, gun, height_m = _parse_gun_arguments(pounds, kind, height_m, rules)
    max_deg = float(gun["max_elevation_deg"][0])
    max_range_m = compute_range_m(air, gun, max_deg, height_m)
    if parse_float(range_m, "range_m", 0, 1e9) > max_range_m:
        raise NavalsimError(f"range_m {range_m:g} exceeds this gun's maximum range of {int(max_range_m)}")

    def reaches(elevation_deg: float) -> bool:
        return compute_range_m(air, gun, elevation_deg, height_m) >= range_m

    return find_threshold(reaches, -90, max_deg, _BISECTION_STEPS)


def _parse_gun_arguments(
    pounds: float, kind: str, height_m: float, rules: Rules | None
) -> tuple[StructArray, StructArray, float]:
    """Return the air properties, the gun's stats and the validated `height_m`."""
    rules = resolve_rules(rules)
    kind = parse_choice(kind, rules._catalogue.guns.kinds, "kind of gun")
    gun = stat_packing.pack_gun_stats(
        rules._catalogue, None, parse_float(pounds, "pounds", 0.5, 200), kind, ()
    )
    return stat_packing.extract_air_properties(rules._world), gun, parse_float(height_m, "height_m", 0, 100)
