import pytest

from navalsim_view.render import gl
from navalsim_view.render.quality import Quality
from navalsim_view.render.renderer import Renderer
from navalsim_view.testing.pixels import SIZE


@pytest.fixture(scope="module")
def frame_renderer():
    """A function that renders a state, a camera and optional overlays to an image."""
    with gl.create_context() as ctx:
        renderer, target = Renderer(ctx, Quality.from_name("low")), ctx.simple_framebuffer(SIZE)

        def render_image(*frame):
            renderer.draw(target, *frame)
            return gl.read_image(target)

        yield render_image
