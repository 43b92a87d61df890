"""Composites the smoke buffer over the opaque scene, skipping empty tiles to speed up software rendering."""

import moderngl

from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner
from navalsim_view.render.quad_batch import FullScreenPass

_COLUMNS, _ROWS = 20, 12


class SmokeCompositePass(ResourceOwner):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__()
        self._ctx = ctx
        self._tiles = self.own(ctx.texture((_COLUMNS, _ROWS), 1))
        self._target = self.own(ctx.framebuffer(self._tiles))
        self._tile_pass = self.own(
            FullScreenPass(ctx, __package__, "smoke_tiles", COLUMNS=_COLUMNS, ROWS=_ROWS)
        )
        self._composite_pass = self.own(
            FullScreenPass(
                ctx, __package__, "smoke_composite", vertex="smoke_composite", COLUMNS=_COLUMNS, ROWS=_ROWS
            )
        )

    def update_tiles(self) -> None:
        """Mark the tiles that contain smoke. Call this after all smoke is drawn."""
        self._target.use()
        self._ctx.enable_only(moderngl.NOTHING)
        self._tile_pass.draw()
        self._tiles.use(TEXTURE_UNITS["tile_map"])

    def draw(self) -> None:
        self._composite_pass.draw(triangle_count=2 * _COLUMNS * _ROWS)
