"""The per-frame uniform block, and the camera, shadow and reflection matrices."""

import math
from functools import lru_cache

import moderngl
import numpy as np

from navalsim_core.units import KNOT_MS
from navalsim_view.camera.camera import FAR_M, FOV_DEG, NEAR_M, Camera, Point
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.interpolation.swell import MAX_WAVES
from navalsim_view.render.gl import FRAME_BINDING, ResourceOwner
from navalsim_view.render.light import compute_light, compute_overcast, get_sun_direction

_SHADOW_DEPTH_M = 2000.0
_CLIP_TO_TEXTURE = np.array([(0.5, 0, 0, 0.5), (0, 0.5, 0, 0.5), (0, 0, 0.5, 0.5), (0, 0, 0, 1)])
_DRIFT_AGES_S = np.linspace(0, 64, 9)
_LIGHT, _DRIFT, _SWELL = slice(60, 84), slice(84, 120), slice(120, 120 + 4 * MAX_WAVES)
"""Slices of the uniform block, in floats."""
_NEAR_PLANE_FOV_DEG = 15.0
"""Below this field of view, the near plane moves out beyond `NEAR_M`."""


class FrameUniforms(ResourceOwner):
    """Uploads the `Frame` uniform block. Each pass has its own buffer, to avoid pipeline stalls."""

    def __init__(self, ctx: moderngl.Context, shadow_texels: int) -> None:
        super().__init__()
        self._shadow_texels = shadow_texels
        self._block = np.zeros(_SWELL.stop, "f4")
        self._buffers = [self.own(ctx.buffer(self._block.tobytes(), dynamic=True)) for _ in range(4)]
        self._view_matrix = self._sun_matrix = np.identity(4)

    def update(self, state: InterpolatedState, camera: Camera, size: tuple[int, int]) -> None:
        """Set the values that all passes share from `state`, `camera` and the viewport `size`."""
        near_m = get_near_plane_m(camera)
        self._view_matrix = camera.get_view_projection(size)
        self._view_matrix[2] = self._view_matrix[3] * ((FAR_M + near_m) / (FAR_M - near_m))
        self._view_matrix[2, 3] -= 2 * FAR_M * near_m / (FAR_M - near_m)
        hour, wind, waves = state.snapshot.hour, state.snapshot.wind, state.swell.pack_uniforms(state.time_s)
        self._sun_matrix, texel_m = _compute_sun_view(camera, get_sun_direction(hour), self._shadow_texels)
        downwind, wind_ms = math.radians(wind.from_deg + 180), wind.speed_kn * KNOT_MS
        right, up, forward = camera.axes.tolist()
        self._block[16:32] = (_CLIP_TO_TEXTURE @ self._sun_matrix).T.ravel()
        self._block[32:59] = (
            *camera.position, state.time_s, *get_sun_direction(hour), camera.get_focal_length_px(size),
            *right, texel_m, *up, near_m, *forward, FAR_M,
            wind_ms * math.sin(downwind), wind_ms * math.cos(downwind), *size,
            *state.drift_m, len(waves),
        )  # fmt: skip
        self._block[_LIGHT] = compute_light(hour, compute_overcast(wind.speed_kn))
        self._block[_DRIFT].reshape(-1, 4)[:, :2] = state.get_drift_m(_DRIFT_AGES_S)
        self._block[_SWELL][: waves.size] = waves.ravel()

    def bind_clear_sky(self, hour: float | None) -> None:
        """Bind the block with the clear-sky lighting for `hour`."""
        block = self._block.copy()
        block[_LIGHT] = compute_light(hour)
        self._buffers[3].write(block)
        self._buffers[3].bind_to_uniform_block(FRAME_BINDING)

    def bind_camera_view(self) -> None:
        self._bind(0, self._view_matrix)

    def bind_sun_view(self) -> None:
        self._bind(1, self._sun_matrix)

    def bind_reflection_view(self) -> None:
        """Bind the view reflected in the sea plane. It is also flipped in x, to preserve face winding."""
        reflected = self._view_matrix * (1, 1, -1, 1) * ((-1,), (1,), (1,), (1,))
        # Depth is measured from the water, so the near plane clips whatever is under it.
        reflected[2] = (0, 0, 1, 0) - reflected[3]
        self._bind(2, reflected)

    def _bind(self, index: int, view_projection: Floats) -> None:
        self._block[:16] = view_projection.T.ravel()
        self._buffers[index].write(self._block)
        self._buffers[index].bind_to_uniform_block(FRAME_BINDING)


def get_near_plane_m(camera: Camera) -> float:
    """Return the near plane distance. It grows at narrow fields of view, for depth precision."""
    near_m = NEAR_M * (_NEAR_PLANE_FOV_DEG / camera.fov_deg) ** 2
    return max(min(near_m, 0.1 * math.dist(camera.position, camera.target)), NEAR_M)


@lru_cache(maxsize=1)
def _get_sun_axes(sun: Point) -> list[list[float]]:
    return list(Camera(position=sun, target=(0, 0, 0)).axes.tolist())


def _compute_sun_view(camera: Camera, sun: Point, texels: int) -> tuple[Floats, float]:
    """Return the shadow map matrix centred on `camera.target`, and its texel size in metres."""
    fov_scale = min(2 * camera.fov_deg / FOV_DEG, 1)
    radius_m = min(max(1.3 * fov_scale * math.dist(camera.position, camera.target), 90.0), 700.0)
    # Quantize the radius and snap to whole texels, to prevent shadow edges from shimmering.
    radius_m = 1.25 ** math.ceil(math.log(radius_m, 1.25))
    texel_m = 2 * radius_m / texels
    (x, y, z), rows = camera.target, []
    for (east, north, up), span_m in zip(
        _get_sun_axes(sun), (radius_m, radius_m, _SHADOW_DEPTH_M), strict=True
    ):
        centre_m = round((east * x + north * y + up * z) / texel_m) * texel_m
        rows.append((east / span_m, north / span_m, up / span_m, -centre_m / span_m))
    return np.array([*rows, (0, 0, 0, 1)]), texel_m
