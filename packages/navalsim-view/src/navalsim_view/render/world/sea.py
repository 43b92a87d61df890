"""Draws the sea: a mesh displaced by the swell, shaded with ripple octaves, a gust texture and foam."""

import math
from functools import lru_cache
from typing import NamedTuple

import moderngl
import numpy as np

from navalsim_core import Snapshot
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.interpolation.swell import BREEZE_SEA_M, GRAVITY_MS2, WaveDirection, get_wave_directions
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner, load_program, write_uniform
from navalsim_view.render.light import compute_overcast, format_light_glsl
from navalsim_view.render.noise_textures import RIPPLES_PER_TILE
from navalsim_view.render.quality import Quality
from navalsim_view.render.world.sea_mesh import RadialGrid, select_grid

_TEXELS, _TEXEL_M = 112, 32.0
_FULL_SCALE = 1 / 3
"""The fractional excess over the mean wind speed at which the texture saturates."""


class GustMap(ResourceOwner):
    """A gust texture whose texels are fixed in the air's frame, so they move with the gusts."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__()
        self._texture = self.own(ctx.texture((_TEXELS, _TEXELS), 1))

    def bind(self, state: InterpolatedState, camera: Camera) -> tuple[float, float, float]:
        """Update and bind the texture. Return its centre (east, north) and the reciprocal of its width."""
        centre = np.rint((camera.target[:2] - state.drift_m) / _TEXEL_M) * _TEXEL_M
        self._texture.write(_sample_gusts(state.snapshot, *centre.tolist()))
        self._texture.use(TEXTURE_UNITS["gust_map"])
        east_m, north_m = (centre + state.drift_m).tolist()
        return east_m, north_m, 1 / (_TEXELS * _TEXEL_M)


@lru_cache(maxsize=1)
def _sample_gusts(snapshot: Snapshot, east_m: float, north_m: float) -> bytes:
    """Return texels centred on (`east_m`, `north_m`) in the air's frame. The mean wind speed is 128."""
    strength = np.zeros((_TEXELS, _TEXELS))
    if snapshot.wind.gust_share:
        offsets_m = (np.arange(_TEXELS) - (_TEXELS - 1) / 2) * _TEXEL_M
        drift_east_m, drift_north_m = snapshot.drift_m(snapshot.time_s)
        _, speed_kn = snapshot.wind_at(
            east_m + drift_east_m + offsets_m, north_m + drift_north_m + offsets_m[:, None]
        )
        strength = (speed_kn / snapshot.wind.speed_kn - 1) / _FULL_SCALE
    return np.asarray(np.rint(128 + 127 * strength.clip(-1, 1)), np.uint8).tobytes()


# Tuned visually. Wavelengths and directions all differ, to hide the tiling.
_RIPPLES = ((12.7, 0.07, 7), (4.3, 0.085, -24), (1.53, 0.085, 21), (0.57, 0.08, -11), (0.21, 0.06, 37))
"""Each octave's wavelength in metres, steepness in a fresh breeze, and angle to the wind in degrees."""
_OCTAVES = (3, 4, 5)
_TAPS = (1, 2, 3)
_RIPPLE_DIRECTIONS, _RIPPLE_OVERLAP = 8, 0.2
"""The overlap is small because blending two directions doubles the shading cost."""
_STREAK_DIRECTIONS, _STREAK_OVERLAP = 24, 0.7


class _SurfaceParameters(NamedTuple):
    """Shading parameters of the sea at one wind speed."""

    chop: float
    """The steepness of the two longest octaves, relative to a fresh breeze."""
    roughness: float
    """The relative steepness of the other octaves, including sub-pixel ones."""
    breaking_height: float
    streaks: float


_BY_WIND_KN = {
    1: _SurfaceParameters(0.10, 0.03, 4.0, 0),
    3: _SurfaceParameters(0.14, 0.16, 4.0, 0),
    5: _SurfaceParameters(0.22, 0.38, 3.0, 0),
    9: _SurfaceParameters(0.48, 0.66, 1.15, 0),
    14: _SurfaceParameters(0.76, 0.85, 1.08, 0),
    20: _SurfaceParameters(1.0, 1.0, 1.12, 0),
    25: _SurfaceParameters(1.15, 1.1, 1.04, 0),
    37: _SurfaceParameters(1.45, 1.25, 0.93, 0.85),
    55: _SurfaceParameters(1.6, 1.4, 0.75, 1.15),
}
"""Tuned visually to the Beaufort scale: whitecaps from force 3, and foam streaks from force 7."""


class _ShaderFeatures(NamedTuple):
    """Compile-time switches, because software renderers run both sides of a branch. Names become defines."""

    has_gusts: bool
    has_crossed_ripples: bool
    """Ripples are blended from two directions."""
    has_overcast: bool
    """Foam streaks and overcast lighting are needed."""


class Sea(ResourceOwner):
    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__()
        self._ctx, self._quality = ctx, quality
        self._ripples = _RIPPLES[: _OCTAVES[quality.detail]]
        self._gusts = self.own(GustMap(ctx))
        self._vertices, self._triangles = (self.own(ctx.buffer(reserve=12, dynamic=True)) for _ in range(2))
        self._grid: RadialGrid | None = None
        self._hour: float | None = None
        self._shaders = self.own(ResourceOwner())
        self._vertex_arrays: dict[_ShaderFeatures, moderngl.VertexArray] = {}

    def draw(self, state: InterpolatedState, camera: Camera) -> None:
        wind = state.snapshot.wind
        surface = _interpolate_surface(wind.speed_kn)
        directions = get_wave_directions(wind.from_deg, _RIPPLE_DIRECTIONS, _RIPPLE_OVERLAP)
        features = _ShaderFeatures(
            wind.gust_share > 0, len(directions) > 1, compute_overcast(wind.speed_kn) > 0
        )
        self._upload_grid(select_grid(self._quality.detail, wind.sea_m, camera.fov_deg))
        mesh = self._get_vertex_array(features, state.snapshot.hour)

        height_scale = max(wind.sea_m / BREEZE_SEA_M, 1) ** -0.8
        uniforms = {
            "octaves": self._pack_octaves(state.time_s, surface, directions[0]),
            "surface": (surface.breaking_height, surface.roughness, height_scale),
        }
        if features.has_gusts:
            uniforms["gusts"] = self._gusts.bind(state, camera)
        if features.has_crossed_ripples:
            uniforms["crossed_octaves"] = self._pack_octaves(state.time_s, surface, directions[1])
        if features.has_overcast:
            uniforms["foam_streaks"] = _pack_streaks(wind.from_deg, surface.streaks)
        for name, values in uniforms.items():
            write_uniform(mesh.program, name, values)
        mesh.render(vertices=self._triangles.size // 4)

    def _upload_grid(self, grid: RadialGrid) -> None:
        if grid != self._grid:
            self._grid = grid
            for buffer, data in zip((self._vertices, self._triangles), grid.build_mesh(), strict=True):
                buffer.orphan(len(data))
                buffer.write(data)

    def _get_vertex_array(self, features: _ShaderFeatures, hour: float | None) -> moderngl.VertexArray:
        """Return a vertex array whose shader has only `features`, and constant lighting if possible."""
        if hour != self._hour:
            self._hour, self._vertex_arrays = hour, {}
            self._shaders.release()
        if features not in self._vertex_arrays:
            detail = self._quality.detail
            defines = {name.upper(): enabled for name, enabled in features._asdict().items()}
            defines |= {"DETAIL": detail, "OCTAVES": _OCTAVES[detail], "TAPS": _TAPS[detail]}
            defines |= {"REFLECTIONS": self._quality.reflections}
            if not features.has_overcast:
                defines["FIXED_LIGHT"] = format_light_glsl(hour)
            program = self._shaders.own(load_program(self._ctx, __package__, "sea", vertex="sea", **defines))
            array = self._ctx.vertex_array(
                program, [(self._vertices, "3f", "in_grid_point")], self._triangles
            )
            self._vertex_arrays[features] = self._shaders.own(array)
        return self._vertex_arrays[features]

    def _pack_octaves(
        self, time_s: float, surface: _SurfaceParameters, direction: WaveDirection
    ) -> tuple[float, ...]:
        """Return the value of the `octaves` uniform in sea.glsl."""
        floats: tuple[float, ...] = ()
        for octave, (length_m, steepness, offset_deg) in enumerate(self._ripples):
            height = steepness * direction.weight * (surface.chop if octave < 2 else 1)
            floats += _pack_octave(time_s, length_m, height, direction.towards_deg + offset_deg)
        return floats


@lru_cache(maxsize=1)
def _interpolate_surface(wind_kn: float) -> _SurfaceParameters:
    columns = zip(*_BY_WIND_KN.values(), strict=True)
    return _SurfaceParameters._make(
        float(np.interp(wind_kn, list(_BY_WIND_KN), column)) for column in columns
    )


def _pack_octave(time_s: float, length_m: float, steepness: float, towards_deg: float) -> tuple[float, ...]:
    """Return the 8 floats of one ripple octave: its texture tile transform, then its phase and direction."""
    towards = math.radians(towards_deg)
    east, north, tile_m = math.sin(towards), math.cos(towards), length_m * RIPPLES_PER_TILE
    # Group velocity is half the phase velocity: half a wavelength and half a cycle per period.
    turns = time_s * math.sqrt(GRAVITY_MS2 / (math.tau * length_m)) / 2
    cos, sin = steepness * math.cos(math.tau * turns), steepness * math.sin(math.tau * turns)
    return east / tile_m, north / tile_m, turns / RIPPLES_PER_TILE % 1, length_m % 1, cos, sin, east, north


def _pack_streaks(from_deg: float, amount: float) -> tuple[float, ...]:
    """Return the value of the `foam_streaks` uniform: up to two directions of foam streaks."""
    floats: tuple[float, ...] = ()
    for _, towards_deg, weight in get_wave_directions(from_deg, _STREAK_DIRECTIONS, _STREAK_OVERLAP):
        towards = math.radians(towards_deg)
        floats += (math.sin(towards), math.cos(towards), weight, amount)
    return (*floats, 0, 0, 0, 0)[:8]
