"""The size, quality and supersampling of rendered frames, and their limits. It imports no graphics."""

from typing import Any

from attrs import evolve, frozen

from navalsim_core import NavalsimError

Size = tuple[int, int]

EDGE_PIXELS = range(16, 4096 + 1)
MAX_PIXELS = 4096 * 2160
_MAX_SUPERSAMPLED_PIXELS = 4 * MAX_PIXELS


@frozen
class RenderSettings:
    size: Size = (1280, 720)
    quality: str = "high"
    supersample: int = 1
    """Each frame is rendered at this multiple of `size`, and then downsampled."""
    screen: str | None = None

    def __attrs_post_init__(self) -> None:
        width, height = self.size
        if width * height * self.supersample**2 > _MAX_SUPERSAMPLED_PIXELS:
            raise NavalsimError(f"{width}x{height} is too large for --supersample {self.supersample}; use 2")

    def with_options(self, options: dict[str, Any]) -> RenderSettings:
        """Return a copy with the fields replaced by those `options` that are not None."""
        return evolve(self, **{name: value for name, value in options.items() if value is not None})


DRAFT = RenderSettings(size=(480, 270), quality="low")
