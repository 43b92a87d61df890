"""Renders a `DrawList` in one instanced draw call."""

import moderngl

from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner, load_program
from navalsim_view.ui.draw.atlas import Atlas
from navalsim_view.ui.draw.draw_list import DrawList


class UiRenderer(ResourceOwner):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__()
        self._ctx = ctx
        self._program = self.own(load_program(ctx, __package__, "quad"))
        self._buffer = self.own(ctx.buffer(reserve=4, dynamic=True))
        layout = (
            "4f 1f 1f 4f 4f 4f/i",
            "in_rect",
            "in_angle",
            "in_kind",
            "in_shape",
            "in_colour",
            "in_transform",
        )
        self._vertex_array = self.own(ctx.vertex_array(self._program, [(self._buffer, *layout)]))
        self._atlas: Atlas | None = None
        self._texture = ctx.texture((1, 1), 1)
        self._uploaded_count = 0

    def render(self, target: moderngl.Framebuffer, ui: DrawList) -> None:
        """Alpha-blend the quads of `ui` onto `target`."""
        instances = ui.build_instances()
        if not len(instances):
            return
        self._upload_atlas(ui.atlas)
        self._buffer.orphan(instances.nbytes)
        self._buffer.write(instances)
        self._program["size"] = ui.size
        self._texture.use(TEXTURE_UNITS["atlas"])
        target.use()
        self._ctx.enable_only(moderngl.BLEND)
        self._ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._vertex_array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(instances))
        self._ctx.enable_only(moderngl.NOTHING)

    def release(self) -> None:
        self._texture.release()
        super().release()

    def _upload_atlas(self, atlas: Atlas) -> None:
        if atlas is not self._atlas:
            self._texture.release()
            self._atlas, self._texture = atlas, self._ctx.texture((atlas.size,) * 2, 1, bytes(atlas.size**2))
            self._uploaded_count = 0
        for region, pixels in atlas.regions[self._uploaded_count :]:
            self._texture.write(pixels, (region.u, region.v, region.width, region.height))
        self._uploaded_count = len(atlas.regions)
