"""Draws a complete frame: the 3D view, then the UI. Used by both the window and Studio."""

from functools import cached_property

import moderngl

from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.render.gl import ResourceOwner
from navalsim_view.render.quality import Quality
from navalsim_view.render.renderer import Renderer
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.draw.ui_renderer import UiRenderer


class FrameCompositor(ResourceOwner):
    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__()
        self._ctx, self.quality = ctx, quality
        self._ui_renderer = self.own(UiRenderer(ctx))
        self._cache_key: tuple[FrameInput, tuple[int, int]] | None = None
        self._cache_resources = self.own(ResourceOwner())
        self._cached_view: moderngl.Framebuffer | None = None

    def draw(self, target: moderngl.Framebuffer, frame: FrameInput | None, draw_list: DrawList) -> None:
        if frame is None:
            target.clear(*theme.INK)
        elif (frame, draw_list.size) == self._cache_key:
            # The view is static behind a menu, so reuse it to save time on software renderers.
            self._cached_view = self._cached_view or self._render_to_cache(frame, draw_list.size)
            self._ctx.copy_framebuffer(target, self._cached_view)
        else:
            self._cache_resources.release()
            self._cache_key, self._cached_view = (frame, draw_list.size), None
            self._renderer.draw(target, *frame)
        self._ui_renderer.render(target, draw_list)

    @cached_property
    def _renderer(self) -> Renderer:
        """Created lazily, so the window appears before the world's shaders are compiled."""
        return self.own(Renderer(self._ctx, self.quality))

    def _render_to_cache(self, frame: FrameInput, size: tuple[int, int]) -> moderngl.Framebuffer:
        framebuffer = self._cache_resources.own(
            self._ctx.framebuffer(self._cache_resources.own(self._ctx.renderbuffer(size)))
        )
        self._renderer.draw(framebuffer, *frame)
        return framebuffer
