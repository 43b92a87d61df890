"""Draws the sky: a baked panorama of static high cloud, cumulus billboards, and a gale's overcast."""

import moderngl
import numpy as np

from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner, load_program
from navalsim_view.render.light import compute_overcast
from navalsim_view.render.quad_batch import FullScreenPass, QuadBatch, sort_back_to_front

_PANORAMA_SIZES = ((2048, 256), (4096, 512), (8192, 768))
_CLOUD_MAP_SIZES = ((2048, 768), (3072, 1152), (4096, 1536))
_ATLAS_COLUMNS = 4
"""The number of cloud shapes in each row and column of the cloud texture."""

# These values were tuned visually.
_FIELD_M, _CELLS = 96_000.0, 15
"""Clouds are placed one per cell on a square grid that tiles infinitely."""
_OPACITY_BY_RANGE = np.array([(5_000, 7_500, 38_000, _FIELD_M / 2), (0, 1, 1, 0)])
"""Clouds fade in far away, and fade out before they are near enough to look flat."""
_CLOUD_SPEED = 2.2
"""Cloud speed as a multiple of the wind speed at the masthead."""
_MAX_WIDTH_M = 3_500.0


class Sky(ResourceOwner):
    def __init__(self, ctx: moderngl.Context, detail: int) -> None:
        super().__init__()
        self._detail = detail
        self._textures = {
            "sky_map": self.own(ctx.texture(_PANORAMA_SIZES[detail], 4)),
            "cloud_map": self.own(ctx.texture(_CLOUD_MAP_SIZES[detail], 4)),
        }
        self._textures["sky_map"].repeat_y = False
        self._bake_passes = {
            name: (
                self.own(FullScreenPass(ctx, __package__, shader, ATLAS_COLUMNS=_ATLAS_COLUMNS)),
                self.own(ctx.framebuffer(texture)),
            )
            for shader, (name, texture) in zip(
                ("sky_bake", "cloud_bake"), self._textures.items(), strict=True
            )
        }
        self._baked_hours: list[float | None] = []
        """The hour of the baked panorama; empty before the first bake."""
        self._overcast = self.own(
            FullScreenPass(ctx, __package__, "overcast", vertex="sky", CLOUD_SPEED=_CLOUD_SPEED)
        )
        self._backdrop = self.own(FullScreenPass(ctx, __package__, "sky", vertex="sky"))
        self._clouds = self.own(
            QuadBatch(
                ctx, load_program(ctx, __package__, "cloud", ATLAS_COLUMNS=_ATLAS_COLUMNS), quad_count=1
            )
        )
        self._field = _generate_cloud_field()

    def is_baked_for(self, hour: float | None) -> bool:
        return hour in self._baked_hours

    def bake(self, hour: float | None) -> None:
        """Bake the panorama for `hour`, and the clouds once. Bind the noise and clear-sky uniforms first."""
        for name in ("sky_map",) if self._baked_hours else self._textures:
            bake_pass, target = self._bake_passes[name]
            target.use()
            bake_pass.draw()
        self._textures["cloud_map"].build_mipmaps(max_level=3)
        if self._detail == 0:
            self._textures["cloud_map"].filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        self._baked_hours = [hour]

    def bind_textures(self) -> None:
        for name, texture in self._textures.items():
            texture.use(TEXTURE_UNITS[name])

    def collect_instances(self, state: InterpolatedState, camera: Camera, aspect: float) -> Floats:
        """Return cloud.vert.glsl rows for the visible clouds, sorted back to front."""
        clouds = self._field.copy()
        for axis, drift_m in enumerate(state.drift_m):
            offset_m = clouds[:, axis] + (_CLOUD_SPEED * drift_m - camera.position[axis])
            clouds[:, axis] = offset_m - _FIELD_M * np.rint(offset_m / _FIELD_M)
        clouds = clouds.take(sort_back_to_front(camera, aspect, clouds[:, :3], _MAX_WIDTH_M), axis=0)
        clouds[:, 4] = np.interp(np.hypot(clouds[:, 0], clouds[:, 1]), *_OPACITY_BY_RANGE)
        clouds[:, 4] *= min(1.0, 2.5 - 3 * compute_overcast(state.snapshot.wind.speed_kn))
        return clouds.compress(clouds[:, 4] > 0, axis=0)

    def draw_backdrop(self) -> None:
        self._backdrop.draw()

    def draw_overcast(self, state: InterpolatedState) -> None:
        if compute_overcast(state.snapshot.wind.speed_kn):
            self._overcast.draw()

    def draw_clouds(self, clouds: Floats) -> None:
        self._clouds.draw(clouds)


def _generate_cloud_field() -> Floats:
    """Return (clouds, 8) rows: east, north, size, shape index, and four zeros to be filled per frame."""
    rng, count = np.random.default_rng(5), _CELLS**2
    positions = (
        (np.indices((_CELLS, _CELLS)).reshape(2, -1) + 0.7 * rng.random((2, count))) * _FIELD_M / _CELLS
    )
    sizes, shapes = 0.5 + 0.8 * rng.random(count) ** 1.5, rng.integers(_ATLAS_COLUMNS**2, size=count)
    return np.array([*positions, sizes, shapes, *np.zeros((4, count))]).T
