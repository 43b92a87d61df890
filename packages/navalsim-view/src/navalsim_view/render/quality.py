"""The three levels of `--quality`."""

import moderngl
from attrs import evolve, frozen

from navalsim_core import NavalsimError

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_MAX_WINDOW_PIXELS = 2560 * 1600
"""A tuning guess: full resolution on a 1440p monitor, and half the pixels on a 4K laptop."""


@frozen
class Quality:
    """A preset of graphics settings."""

    name: str
    detail: int
    """Mesh and shading detail: 0, 1 or 2. Defined as `DETAIL` in shaders."""
    max_pixels: int | None
    """Maximum pixel count of the 3D view, which is upscaled to the target. None is unlimited."""
    samples: int
    """For multisampling; 0 for none."""
    shadow_texels: int
    """The width of the shadow map."""
    smoke_scale: float
    """The smoke resolution as a fraction of the 3D view's."""
    reflections: bool
    """Whether the sea reflects ships as well as the sky."""

    def limit_for_window(self) -> Quality:
        """Return a copy with a `max_pixels` limit for real-time use. Offscreen rendering needs none."""
        return evolve(self, max_pixels=self.max_pixels or _MAX_WINDOW_PIXELS)

    @classmethod
    def from_name(cls, name: str) -> Quality:
        """Return the preset for `name`: `low`, `medium` or `high`, in any case."""
        try:
            return QUALITIES[name.strip().lower()]
        except KeyError:
            raise NavalsimError(f"unknown quality {name!r}; choose from {', '.join(QUALITIES)}") from None

    @classmethod
    def get_default(cls, ctx: moderngl.Context) -> Quality:
        """Return `low` if `ctx` is a software renderer, else `high`."""
        renderer = ctx.info["GL_RENDERER"].lower()
        return cls.from_name("low" if any(name in renderer for name in _SOFTWARE_RENDERERS) else "high")


QUALITIES = {
    quality.name: quality
    for quality in (
        Quality("low", 0, 960 * 540, samples=0, shadow_texels=768, smoke_scale=0.5, reflections=False),
        Quality("medium", 1, 1920 * 1080, samples=4, shadow_texels=2048, smoke_scale=0.5, reflections=False),
        Quality("high", 2, None, samples=4, shadow_texels=4096, smoke_scale=1.0, reflections=True),
    )
}
