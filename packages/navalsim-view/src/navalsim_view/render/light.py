"""Sun direction and lighting by hour and wind speed. Colours are linear RGB, and were tuned visually."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from navalsim_view.camera.camera import Point
from navalsim_view.interpolation.numeric import Floats, ease_in_out

_LATITUDE, _DECLINATION = math.radians(45), math.radians(8)
"""A spring day, with sunrise just before 6:00 and sunset just after 18:00."""
_DEFAULT_BEARING_DEG, _DEFAULT_ELEVATION_DEG = 152.0, 25.0
_OVERCAST_RANGE_KN = (21.0, 38.0)


class Light(NamedTuple):
    """Mirrors the GLSL `Light` struct, where the members are documented."""

    direct: Point
    disc: float
    diffuse: Point
    haze_m: float
    haze_away: Point
    haze_depth: float
    haze_sunward: Point
    overcast: float
    zenith: Point
    low_sky: Point

    def to_floats(self) -> list[float]:
        """Return the members in std140 layout: a colour is padded to 4 floats unless a scalar follows it."""
        return [*np.hstack(self[:-1]).tolist(), 0, *self.low_sky, 0]


# fmt: off
_BY_ELEVATION_DEG = {
    -7: Light((0.19, 0.18, 0.24), 0, (0.34, 0.36, 0.50), 9000, (0.085, 0.10, 0.19), 0.075,
              (0.62, 0.25, 0.13), 0, (0.008, 0.018, 0.075), (0.022, 0.048, 0.15)),
    -1: Light((0.30, 0.17, 0.15), 0, (0.52, 0.47, 0.58), 9000, (0.25, 0.19, 0.30), 0.10,
              (1.45, 0.40, 0.10), 0, (0.016, 0.04, 0.15), (0.05, 0.10, 0.26)),
    1.5: Light((0.72, 0.33, 0.14), 1, (0.60, 0.53, 0.60), 9000, (0.40, 0.28, 0.36), 0.11,
               (1.9, 0.52, 0.10), 0, (0.02, 0.055, 0.19), (0.06, 0.13, 0.31)),
    6: Light((0.98, 0.60, 0.30), 1, (0.70, 0.65, 0.70), 9000, (0.50, 0.41, 0.47), 0.10,
             (2.1, 0.78, 0.17), 0, (0.024, 0.075, 0.25), (0.075, 0.18, 0.40)),
    14: Light((1.02, 0.88, 0.70), 1, (0.90, 0.87, 0.88), 9000, (0.52, 0.57, 0.68), 0.07,
              (1.8, 1.10, 0.48), 0, (0.03, 0.105, 0.34), (0.10, 0.25, 0.55)),
    _DEFAULT_ELEVATION_DEG: Light((1, 1, 1), 1, (1, 1, 1), 9000, (0.50, 0.64, 0.80), 0.055,
                                (1.6, 1.22, 0.72), 0, (0.035, 0.125, 0.40), (0.12, 0.30, 0.64)),
    53: Light((0.96, 1.04, 1.18), 1, (1.10, 1.12, 1.12), 11000, (0.50, 0.68, 0.88), 0.05,
              (1.05, 1.08, 1.05), 0, (0.03, 0.13, 0.46), (0.10, 0.30, 0.70)),
}
# fmt: on


def _compute_sun_angles_deg(hour: float | None) -> tuple[float, float]:
    """Return the sun's (bearing, elevation) at `hour`, or the defaults if it is None."""
    if hour is None:
        return _DEFAULT_BEARING_DEG, _DEFAULT_ELEVATION_DEG
    hour_angle = math.radians(15 * (hour - 12))
    polar, meridian = math.sin(_DECLINATION), math.cos(_DECLINATION) * math.cos(hour_angle)
    east = -math.cos(_DECLINATION) * math.sin(hour_angle)
    north = polar * math.cos(_LATITUDE) - meridian * math.sin(_LATITUDE)
    up = polar * math.sin(_LATITUDE) + meridian * math.cos(_LATITUDE)
    return math.degrees(math.atan2(east, north)), math.degrees(math.asin(up))


@lru_cache(maxsize=2)
def get_sun_direction(hour: float | None) -> Point:
    """Return the unit vector toward the sun at `hour`, or toward the glow above it after sunset."""
    bearing_deg, elevation_deg = _compute_sun_angles_deg(hour)
    bearing = math.radians(bearing_deg)
    elevation = math.radians(np.interp(elevation_deg, (-7, -1, 1.5, 90), (10, 1.5, 1.5, 90)))
    horizontal = math.cos(elevation)
    return math.sin(bearing) * horizontal, math.cos(bearing) * horizontal, math.sin(elevation)


def compute_overcast(wind_kn: float) -> float:
    """Return the cloud cover for `wind_kn`, from 0 in a fresh breeze to 1 in a gale."""
    return ease_in_out(float(np.interp(wind_kn, _OVERCAST_RANGE_KN, (0, 1))))


@lru_cache(maxsize=4)
def compute_light(hour: float | None, cloud_cover: float = 0.0) -> Floats:
    """Return the packed `Light` for `hour` and `cloud_cover`. It is never darker than twilight."""
    clear, overcast = _interpolate_lights(hour)
    return np.asarray(clear + cloud_cover * (overcast - clear))


def format_light_glsl(hour: float | None) -> str:
    """Return the clear-sky `Light` at `hour` as a GLSL constructor expression."""
    rows = compute_light(hour).reshape(-1, 4).tolist()
    members = [member for *colour, scalar in rows for member in (f"vec3{tuple(colour)}", str(scalar))]
    del members[-3], members[-1]  # the padding after the last two colours
    return f"Light({', '.join(members)})"


@lru_cache(maxsize=1)
def _interpolate_lights(hour: float | None) -> Floats:
    """Return the packed clear and overcast lights at `hour`, with shape (2, floats)."""
    table = np.array(
        [(light.to_floats(), _to_overcast(light).to_floats()) for light in _BY_ELEVATION_DEG.values()]
    )
    elevation_deg = _compute_sun_angles_deg(hour)[1]
    return np.apply_along_axis(
        lambda column: np.interp(elevation_deg, list(_BY_ELEVATION_DEG), column), 0, table
    )


def _to_overcast(clear: Light) -> Light:
    """Return the overcast version of `clear`. A low sun still lights the horizon below the cloud."""

    def desaturate(colour: Point, saturation: float, gain: float) -> Point:
        grey = 0.3 * colour[0] + 0.55 * colour[1] + 0.15 * colour[2]
        red, green, blue = (
            gain * (saturation * channel + (1 - saturation) * grey * tint)
            for channel, tint in zip(colour, (0.86, 1.02, 1.16), strict=True)
        )
        return red, green, blue

    return Light(
        direct=desaturate(clear.direct, 0.8, min(0.3 / clear.direct[0], 1)),
        disc=0,
        diffuse=desaturate(clear.diffuse, 0.7, 0.92),
        haze_m=3600,
        haze_away=desaturate(clear.haze_away, 0.15, 0.42),
        haze_depth=0.09,
        haze_sunward=desaturate(clear.haze_sunward, 0.65, 0.55),
        overcast=1,
        zenith=desaturate(clear.low_sky, 0.1, 0.36),
        low_sky=desaturate(clear.low_sky, 0.1, 0.5),
    )
