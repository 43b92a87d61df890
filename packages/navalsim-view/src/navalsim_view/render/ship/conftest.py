import numpy as np
import pytest

from navalsim_view.render import gl
from navalsim_view.render.frame_uniforms import FrameUniforms
from navalsim_view.render.gl import TEXTURE_UNITS
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship.ship_renderer import ShipRenderer
from navalsim_view.testing.pixels import SILHOUETTE_SIZE


@pytest.fixture(scope="module")
def rasterizer():
    """A function that renders only the ships, to an RGBA array."""
    with gl.create_context() as ctx:
        quality = Quality.from_name("low")
        uniforms = FrameUniforms(ctx, quality.shadow_texels)
        renderer = ShipRenderer(ctx, quality)
        target = ctx.simple_framebuffer(SILHOUETTE_SIZE)

        ctx.texture((1, 1), 4, bytes(4)).use(TEXTURE_UNITS["smoke_map"])

        def render_ships(state, camera, rigging=False):
            uniforms.update(state, camera, SILHOUETTE_SIZE)
            uniforms.bind_camera_view()
            target.use()
            target.clear()
            renderer.draw(state, camera)
            if rigging:
                renderer.draw_rigging()
            return (
                np.frombuffer(target.read(components=4), np.uint8)
                .reshape(*SILHOUETTE_SIZE, 4)[::-1]
                .astype(int)
            )

        yield render_ships
