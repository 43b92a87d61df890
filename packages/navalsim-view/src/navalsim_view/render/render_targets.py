"""The intermediate framebuffers of a frame."""

import math

import moderngl

from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner
from navalsim_view.render.quality import Quality


class RenderTargets(ResourceOwner):
    """The framebuffers for one `target_size`."""

    def __init__(self, ctx: moderngl.Context, quality: Quality, target_size: tuple[int, int]) -> None:
        super().__init__()
        self._ctx = ctx
        self._textures: dict[str, moderngl.Texture] = {}
        self.target_size = target_size
        self.size = target_size
        if quality.max_pixels:
            self.size = self._scale_size(min(math.sqrt(quality.max_pixels / math.prod(target_size)), 1))

        depth = self._textures["depth_map"] = self.own(ctx.depth_texture(self.size))
        depth.compare_func, depth.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        self.resolved = self.own(ctx.framebuffer(self._create_texture("scene_map", 1), depth))
        """The scene after the multisample resolve. Smoke and rigging are blended onto it."""
        self.scene = self.resolved
        """The opaque geometry: sea, sky and ships."""
        if samples := min(quality.samples, ctx.max_samples):
            colour = self.own(ctx.renderbuffer(self.size, samples=samples))
            self.scene = self.own(
                ctx.framebuffer(colour, self.own(ctx.depth_renderbuffer(self.size, samples=samples)))
            )

        ranges = self._create_texture("smoke_depth_map", quality.smoke_scale, components=2, dtype="f2")
        ranges.filter = moderngl.NEAREST, moderngl.NEAREST
        self.smoke = self.own(
            ctx.framebuffer([self._create_texture("smoke_map", quality.smoke_scale), ranges])
        )
        """The colour and range of smoke and spray particles."""
        self.wakes = self.own(
            ctx.framebuffer(self._create_texture("wake_map", 0.5 if quality.detail else 0.4))
        )
        self.reflection = None
        if quality.reflections:
            reflection = self._create_texture("reflection_map", 0.4)
            self.reflection = self.own(
                ctx.framebuffer(reflection, self.own(ctx.depth_renderbuffer(reflection.size)))
            )

    def bind_textures(self) -> None:
        for name, texture in self._textures.items():
            texture.use(TEXTURE_UNITS[name])

    def resolve(self) -> None:
        """Resolve the multisampled colour and depth into textures."""
        if self.scene is not self.resolved:
            self._ctx.copy_framebuffer(self.resolved, self.scene)

    def _scale_size(self, scale: float) -> tuple[int, int]:
        width, height = self.size
        return max(round(width * scale), 1), max(round(height * scale), 1)

    def _create_texture(
        self, name: str, scale: float, components: int = 4, dtype: str = "f1"
    ) -> moderngl.Texture:
        texture = self._textures[name] = self.own(
            self._ctx.texture(self._scale_size(scale), components, dtype=dtype)
        )
        texture.repeat_x = texture.repeat_y = False
        return texture
