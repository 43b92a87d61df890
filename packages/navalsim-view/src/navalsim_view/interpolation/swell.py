"""The Gerstner swell. Hull transforms and swell.glsl use the same wave parameters.

A pattern that rotated with the wind would move rapidly far from the origin. So each wave direction is fixed,
and a wind shift only cross-fades between adjacent ones.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from attrs import frozen

from navalsim_core import Wind
from navalsim_view.interpolation.numeric import Floats, ease_in_out


class WaveDirection(NamedTuple):
    slot: int
    """Index among the directions, clockwise."""
    towards_deg: float
    weight: float


def get_wave_directions(from_deg: float, count: int, overlap: float) -> list[WaveDirection]:
    """Return the one or two of `count` directions for a wind from `from_deg`, in order of descending weight.

    Two are blended over the fraction `overlap` of the interval between them. The squared weights sum to 1,
    which preserves the height of a sum of uncorrelated waves.
    """
    lower, offset = divmod(from_deg * count / 360, 1)
    fraction = ease_in_out(0.5 + (offset - 0.5) / overlap)
    pair = [
        WaveDirection(slot % count, 180 + 360 * (slot % count) / count, math.sin(part * math.pi / 2))
        for slot, part in ((int(lower), 1 - fraction), (int(lower) + 1, fraction))
        if part > 0
    ]
    return sorted(pair, key=lambda direction: -direction.weight)


GRAVITY_MS2 = 9.81

BREEZE_SEA_M = 2.2
"""The wave height in a wind of slightly over 20 kn."""
_SEA_HEIGHTS_M = (0.0, 0.2, 1.0, BREEZE_SEA_M, 3.5, 5.5, 12.0)
# Tuned visually. The wavelengths have no small common multiple, so the pattern does not repeat. Each row ends
# with the amplitude at each of `_SEA_HEIGHTS_M`: short waves saturate early, and longer ones then dominate.
_WAVES = np.array(
    [
        (227.0, -6.0, 3.3, 0, 0.000, 0.00, 0.00, 0.00, 0.00, 2.60),
        (149.0, -12.0, 5.1, 0, 0.000, 0.00, 0.00, 0.30, 0.90, 2.30),
        (97.0, 9.0, 0.0, 0, 0.030, 0.08, 0.42, 0.72, 1.15, 1.60),
        (61.3, -17.0, 1.9, 0, 0.030, 0.13, 0.34, 0.58, 0.85, 1.00),
        (43.1, 28.0, 4.4, 0, 0.025, 0.15, 0.25, 0.39, 0.54, 0.60),
        (31.7, -4.0, 2.7, 0, 0.025, 0.15, 0.19, 0.29, 0.39, 0.42),
        (24.9, -39.0, 5.6, 0, 0.020, 0.10, 0.11, 0.16, 0.21, 0.23),
        (19.3, 18.0, 0.8, 0, 0.020, 0.08, 0.09, 0.13, 0.17, 0.18),
    ]
)
_LENGTH_M, _OFF_WIND_DEG, _PHASE = _WAVES.T[:3]
_DIRECTION_COUNT, _OVERLAP = 8, 0.6
_STRETCH = 1.09
"""Wavelength factor for odd-numbered directions, which avoids a chequerboard when two are blended."""

MAX_WAVES = 2 * len(_WAVES)


@frozen(eq=False)
class Swell:
    """A sum of deep-water Gerstner waves that travel downwind."""

    wave_vectors: Floats
    """(waves, 2), in radians per metre."""
    amplitudes_m: Floats
    frequencies: Floats
    """In radians per second."""
    initial_phases: Floats

    @functools.cached_property
    def max_height_m(self) -> float:
        """An upper bound on crest height."""
        return float(self.amplitudes_m.sum())

    @functools.cached_property
    def _displacements_m(self) -> Floats:
        """(waves, 2): each wave's maximum horizontal displacement."""
        return np.asarray(self.wave_vectors * (self.amplitudes_m / np.hypot(*self.wave_vectors.T))[:, None])

    def get_phases(self, time_s: float | Floats) -> Floats:
        """Return each wave's phase at the origin at `time_s`, wrapped to preserve float32 precision."""
        return np.asarray((self.initial_phases - np.multiply.outer(time_s, self.frequencies)) % math.tau)

    def get_height_m(self, points: Floats, time_s: float | Floats) -> Floats:
        """Return the surface height at `points` (..., 2). `time_s` is a scalar or has one value per point."""
        phases = self.get_phases(time_s)
        # Gerstner waves displace water horizontally, so first estimate each point's rest position.
        at_rest = points + np.sin(points @ self.wave_vectors.T + phases) @ self._displacements_m
        return np.asarray(np.cos(at_rest @ self.wave_vectors.T + phases) @ self.amplitudes_m)

    def pack_uniforms(self, time_s: float) -> Floats:
        """Return the rows of the `swell` array in the `Frame` uniform block."""
        return np.array([*self.wave_vectors.T, self.amplitudes_m, self.get_phases(time_s)]).T


@functools.lru_cache(maxsize=4)
def create_swell(wind: Wind) -> Swell:
    """Return the swell for `wind`. Only amplitudes depend on it, not wavelengths, directions or phases."""
    column, fraction = divmod(float(np.interp(wind.sea_m, _SEA_HEIGHTS_M, range(len(_SEA_HEIGHTS_M)))), 1)
    lower, higher = _WAVES[:, 3:].take([int(column), int(column) + 1], axis=1, mode="clip").T
    slot, towards_deg, weight = np.array(get_wave_directions(wind.from_deg, _DIRECTION_COUNT, _OVERLAP)).T[
        ..., None
    ]
    amplitudes_m = weight * (lower + fraction * (higher - lower))
    active = amplitudes_m > 0
    towards = np.radians(towards_deg + _OFF_WIND_DEG)[active]
    wavenumbers = (math.tau / (_LENGTH_M * _STRETCH ** (slot % 2)))[active]
    return Swell(
        wave_vectors=np.column_stack([np.sin(towards), np.cos(towards)]) * wavenumbers[:, None],
        amplitudes_m=amplitudes_m[active],
        frequencies=np.sqrt(GRAVITY_MS2 * wavenumbers),
        initial_phases=(_PHASE * (1 + slot))[active],
    )
