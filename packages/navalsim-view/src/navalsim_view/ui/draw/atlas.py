"""A texture atlas of words and polygons, each rasterized by Pillow on first use.

It stores whole words, to preserve kerning, and single digits, so that a changing number adds no entries.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from navalsim_view.ui.draw.fonts import select_font
from navalsim_view.ui.draw.theme import TextStyle

Polygon = tuple[tuple[float, float], ...]

_TOKEN_PATTERN = re.compile(r"\d|\s|-(?=-)|[^\d\s]+")
"""Splits the two hyphens of a command-line flag, which would otherwise render as one dash."""
_MAX_EXTENT = (1.25, 0.5)
"""Above and below the baseline, in multiples of the font size. Stacked accents are clipped to it."""
_SUPERSAMPLING = 4
_CONTRAST_CURVE = [min(round(270 * (level / 255) ** 0.9), 255) for level in range(256)]
"""Raises coverage, because the thin strokes of small text fill only part of a pixel."""


class AtlasFullError(Exception):
    """The atlas has no free space. The caller must redraw the frame with a new atlas."""


class AtlasRegion(NamedTuple):
    """A region at (`u`, `v`) in the texture, drawn at offset (`left`, `top`). All fields are in pixels."""

    left: int
    top: int
    width: int
    height: int
    u: int
    v: int


class Atlas:
    """Rasterized words and polygons at one `scale`, in pixels per point."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.size = 1024 * math.ceil(scale)
        self.regions: list[tuple[AtlasRegion, bytes]] = []
        """Each region with its pixel data, in insertion order."""
        self.layout_text = lru_cache(maxsize=1024)(self._layout_text)
        self._words: dict[tuple[str, TextStyle], tuple[AtlasRegion, int]] = {}
        self._polygons: dict[tuple[Polygon, float], AtlasRegion] = {}
        self._u = self._v = self._shelf_height = 0

    def _layout_text(self, text: str, style: TextStyle) -> tuple[list[tuple[AtlasRegion, float]], float]:
        """Return the (region, x offset) of each word of `text`, and the total width, in pixels."""
        regions, cursor = [], 0.0
        for word in _TOKEN_PATTERN.findall(text.upper() if style.tracking else text):
            region, advance = self._words.get((word, style)) or self._add_word(word, style)
            if not word.isspace():
                regions.append((region, cursor))
            cursor += advance
        return regions, cursor - style.tracking * self.scale

    def get_polygon(self, points: Polygon, stroke: float) -> AtlasRegion:
        """Return the region of the polygon `points`: outlined if `stroke` is nonzero, else filled."""
        return self._polygons.get((points, stroke)) or self._add_polygon(points, stroke)

    def _add_word(self, word: str, style: TextStyle) -> tuple[AtlasRegion, int]:
        """Rasterize `word` supersampled, because at native size Pillow snaps each glyph to a whole pixel."""
        factor = _SUPERSAMPLING
        font = select_font(word, style.weight, style.size * self.scale * factor)
        tracking = style.tracking * self.scale * factor
        left, top, right, bottom = (int(edge // factor) for edge in font.getbbox(word, anchor="ls"))
        ascent, descent = (math.ceil(extent * style.size * self.scale) for extent in _MAX_EXTENT)
        top, bottom = max(top, -ascent), min(bottom, descent)
        right += math.ceil(tracking * len(word) / factor)
        image = Image.new("L", ((right - left + 3) * factor, (bottom - top + 3) * factor))
        for index, part in enumerate(word if tracking else [word]):
            x = (1 - left) * factor + font.getlength(word[:index]) + tracking * index
            ImageDraw.Draw(image).text((x, (1 - top) * factor), part, 255, font, anchor="ls")
        # Words start on whole pixels, so round `advance` up to keep them from touching.
        length = (font.getlength(word) + tracking * len(word)) / factor
        advance = round(length) if word.isdigit() else math.ceil(length)
        region = self._pack_image(image.reduce(factor).point(_CONTRAST_CURVE), left - 1, top - 1)
        self._words[word, style] = region, advance
        return region, advance

    def _add_polygon(self, points: Polygon, stroke: float) -> AtlasRegion:
        pad = stroke * self.scale + 2
        xs, ys = ([value * self.scale for value in values] for values in zip(*points, strict=True))
        left, top = math.floor(min(xs) - pad), math.floor(min(ys) - pad)
        width, height = math.ceil(max(xs) + pad) - left, math.ceil(max(ys) + pad) - top
        image = Image.new("L", (width * _SUPERSAMPLING, height * _SUPERSAMPLING))
        path = [
            ((x - left) * _SUPERSAMPLING, (y - top) * _SUPERSAMPLING) for x, y in zip(xs, ys, strict=True)
        ]
        if stroke:
            thickness = round(stroke * self.scale * _SUPERSAMPLING)
            ImageDraw.Draw(image).line(path + path[:2], 255, thickness, joint="curve")
        else:
            ImageDraw.Draw(image).polygon(path, 255)
        self._polygons[points, stroke] = region = self._pack_image(image.reduce(_SUPERSAMPLING), left, top)
        return region

    def _pack_image(self, image: Image.Image, left: int, top: int) -> AtlasRegion:
        image = image.crop((0, 0, min(image.width, self.size), image.height))
        if self._u + image.width > self.size:
            self._u, self._v, self._shelf_height = 0, self._v + self._shelf_height, 0
        if self._v + image.height > self.size:
            raise AtlasFullError
        region = AtlasRegion(left, top, image.width, image.height, self._u, self._v)
        self._u += image.width
        self._shelf_height = max(self._shelf_height, image.height)
        self.regions.append((region, image.tobytes()))
        return region
