"""Spray from wave crests and bows in a gale. Values were tuned visually."""

import numpy as np

from navalsim_core.units import KNOT_MS
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.events import SPINDRIFT, EffectInstance

MIN_WIND_KN, _FULL_WIND_KN = 26.0, 37.0
_LIFE_S = 2.6
_CELL_M = 17.0
_RADIUS_CELLS = (11, 16, 20)
"""Distance from the camera to the farthest spray, by detail level."""
_BURST_COUNT = 4
"""Bursts at each bow per `_LIFE_S`."""
_HASH_MATRIX = np.array([(0.7549, 0.5698, 0.4142), (0.2361, 0.8284, 0.6180)])


def create_spindrift(state: InterpolatedState, camera: Camera, detail: int) -> Floats:
    """Return `EffectInstance` rows for spray. The intensity column holds its density."""
    crests = _create_crest_spray(state, camera, _RADIUS_CELLS[detail])
    rows = np.concatenate([crests, _create_bow_spray(state)])
    strength = np.interp(state.snapshot.wind.speed_kn, (MIN_WIND_KN, _FULL_WIND_KN), (0, 1))
    rows[:, EffectInstance._fields.index("intensity")] *= strength
    return rows


def _create_crest_spray(state: InterpolatedState, camera: Camera, radius: int) -> Floats:
    """Return spray from one periodic emitter per cell of a fixed grid, where a crest is passing."""
    centre = np.array(camera.position[:2])
    cells = np.indices((2 * radius + 1,) * 2).reshape(2, -1).T - radius + np.rint(centre / _CELL_M)
    hashes = (cells @ _HASH_MATRIX) ** 2 % 1
    positions = (cells + hashes[:, :2] - 0.5) * _CELL_M
    cycle, phase = np.divmod(state.time_s / _LIFE_S + hashes[:, 2], 1)
    fade = (3 - 3 * np.hypot(*(positions - centre).T) / (_CELL_M * (radius - 1))).clip(0, 1)
    return _create_rows(state, positions, phase * _LIFE_S, 997 * hashes[:, 0] + 31 * cycle, 0.2, fade, 1.0)


def _create_bow_spray(state: InterpolatedState) -> Floats:
    index, burst = np.indices((len(state.x_m), _BURST_COUNT)).reshape(2, -1)
    cycle, phase = np.divmod(state.time_s / _LIFE_S + burst / _BURST_COUNT + 0.13 * index, 1)
    length_m, speed_ms = state.sizes_m[index, 0], state.speed_kn[index] * KNOT_MS
    ahead_m = 0.5 * length_m - speed_ms * phase * _LIFE_S
    positions = state.positions_m[index] + state.forward_vectors[index] * ahead_m[:, None]
    density = (speed_ms / 3).clip(0, 1.5)
    return _create_rows(
        state, positions, phase * _LIFE_S, 7 * burst + 31 * cycle, -0.1, density, 0.7 + length_m / 70
    )


def _create_rows(
    state: InterpolatedState,
    positions: Floats,
    ages_s: Floats,
    seeds: Floats,
    threshold: float,
    density: Floats,
    size: float | Floats,
) -> Floats:
    """Return rows for `positions` where the surface was above `threshold` wave heights `ages_s` ago."""
    heights_m = state.swell.get_height_m(positions, state.time_s - ages_s)
    density = density * (7 * (heights_m / state.snapshot.wind.sea_m - threshold)).clip(0, 1)
    seeds = seeds // 1 % 0x10000
    columns = *positions.T, heights_m, ages_s, SPINDRIFT, 0, size, seeds, _LIFE_S, density, 0, 0
    return np.column_stack(np.broadcast_arrays(*columns)).compress(density > 0, axis=0)
