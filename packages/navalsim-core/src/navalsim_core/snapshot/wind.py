"""Wind and sea state in a snapshot."""

from array import array

import numpy as np
from attrs import field, frozen
from numpy.typing import ArrayLike

from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.sim.runtime.deterministic_math import wrap_180
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.sim.state import Weather, World
from navalsim_core.sim.weather.wind import compute_mean_wind, sample_gusts, sample_mean_wind
from navalsim_core.snapshot.columns import Floats
from navalsim_core.snapshot.event_buffer import WINDOW_S
from navalsim_core.snapshot.struct_reader import make_unpacker
from navalsim_core.units import KNOT_MS

_TREND_WINDOW_S = 60.0
_MAX_MAGNITUDE = 1e9
_unpack_worlds = make_unpacker(World, "step", "wind_from_deg", "wind_ms", "weather")
_unpack_weathers = make_unpacker(
    Weather,
    *(
        "changing",
        "initial_from_deg",
        "initial_ms",
        "swings_deg",
        "cycles_s",
        "rise_s",
        "rise_ms",
        "veer_deg",
    ),
    *("sea_m", "gust_fraction"),
)


@frozen
class Wind:
    """The mean wind, excluding gusts, and the sea state. It is constant in steady weather."""

    from_deg: float
    speed_kn: float
    sea_m: float = field(repr=False)
    """The significant wave height."""
    veered_deg: float = field(repr=False)
    """The clockwise change in direction over the last 60 s."""
    risen_kn: float = field(repr=False)
    """The increase in speed over the last 60 s."""
    gust_share: float = field(repr=False)
    """The peak gust speed above `speed_kn`, as a fraction of it."""


def read_wind(world: StructArray) -> Wind:
    current = next(_unpack_worlds(world))
    weather = next(_unpack_weathers(current.weather))
    weather = weather._replace(
        swings_deg=array("d", weather.swings_deg), cycles_s=array("d", weather.cycles_s)
    )
    previous_deg, previous_ms = compute_mean_wind(weather, current.step / STEPS_PER_S - _TREND_WINDOW_S)
    trend = float(wrap_180(current.wind_from_deg - previous_deg)), (current.wind_ms - previous_ms) / KNOT_MS
    return Wind(
        current.wind_from_deg, current.wind_ms / KNOT_MS, weather.sea_m, *trend, weather.gust_fraction
    )


def read_gusts(world: StructArray, x_m: ArrayLike, y_m: ArrayLike) -> tuple[Floats, Floats]:
    try:
        x, y = np.broadcast_arrays(_validate_finite(x_m, "x_m"), _validate_finite(y_m, "y_m"))
    except ValueError:
        raise NavalsimError("x_m and y_m must be arrays of one shape") from None
    from_deg, speeds_ms = np.empty(x.size), np.empty(x.size)
    sample_gusts(world, x.flatten(), y.flatten(), from_deg, speeds_ms)
    return from_deg.reshape(x.shape), speeds_ms.reshape(x.shape) / KNOT_MS


def compute_drift_track(world: StructArray) -> tuple[Floats, Floats, Floats]:
    """Return sample times up to the current step, and the air's east and north displacement at each."""
    now_s, weather = world["step"][0] / STEPS_PER_S, world["weather"][0]
    times_s = now_s + np.arange(-WINDOW_S - 1.0, 2.0)
    from_deg, speeds_ms = np.empty((2, len(times_s) - 1))
    sample_mean_wind(world, times_s[1:] - 0.5, from_deg, speeds_ms)
    from_rad, deltas_m = np.radians(from_deg), np.zeros((2, len(times_s)))
    deltas_m[:, 1:] = -speeds_ms * np.sin(from_rad), -speeds_ms * np.cos(from_rad)
    east, north = deltas_m.cumsum(axis=1)
    return times_s, east - east[-2] + weather["drift_x_m"], north - north[-2] + weather["drift_y_m"]


def interpolate_drift(track: tuple[Floats, Floats, Floats], time_s: ArrayLike) -> tuple[Floats, Floats]:
    times_s, east_m, north_m = track
    requested_s = _validate_finite(time_s, "time_s")
    return np.interp(requested_s, times_s, east_m), np.interp(requested_s, times_s, north_m)


def _validate_finite(values: ArrayLike, name: str) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu" or not (abs(array) <= _MAX_MAGNITUDE).all():
        raise NavalsimError(f"{name} must be finite numbers, not {quote_value(values)}")
    return array.astype(np.float64)
