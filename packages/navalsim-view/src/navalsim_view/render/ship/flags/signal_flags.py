"""Signal flag designs and the signal book, shared by the ship renderer and the HUD.

The designs are the Royal Navy's of 1803 to 1810, from PERRIN in data/sources.json, plate XIII. Their colours
and proportions were estimated visually, and the meaning of each number is our own choice.
"""

from typing import NamedTuple

from PIL import Image, ImageDraw

from navalsim_view.render.ship.livery.texture_layout import Colour

Corners = tuple[tuple[float, float], ...]
"""Polygon vertices as (hoist to fly, top to bottom), each from 0 to 1."""

ASPECT_RATIO = 1.3
"""A flag's length divided by its height."""
RED, BLUE = (0.80, 0.12, 0.12), (0.09, 0.19, 0.58)
YELLOW, WHITE = (0.98, 0.80, 0.12), (0.97, 0.96, 0.93)
_BORDER_COLOUR = (95, 90, 85)


class FlagRegion(NamedTuple):
    colour: Colour
    corners: Corners


def _make_rect(
    colour: Colour, along: tuple[float, float] = (0, 1), down: tuple[float, float] = (0, 1)
) -> FlagRegion:
    (hoist, fly), (top, bottom) = along, down
    return FlagRegion(colour, ((hoist, top), (fly, top), (fly, bottom), (hoist, bottom)))


def _make_cross(colour: Colour) -> tuple[FlagRegion, FlagRegion]:
    return _make_rect(colour, along=(0.39, 0.61)), _make_rect(colour, down=(0.36, 0.64))


def _make_saltire(colour: Colour) -> tuple[FlagRegion, FlagRegion]:
    diagonal = ((0, 0), (0.15, 0), (1, 0.85), (1, 1), (0.85, 1), (0, 0.15))
    return FlagRegion(colour, diagonal), FlagRegion(
        colour, tuple((1 - along, down) for along, down in diagonal)
    )


_FIRST_HALF, _SECOND_HALF, _MIDDLE_THIRD = (0, 0.5), (0.5, 1), (1 / 3, 2 / 3)

ASSENT = "assent"
DESIGNS: dict[str, tuple[FlagRegion, ...]] = {
    "1": (_make_rect(WHITE), *_make_cross(BLUE)),
    "2": (_make_rect(BLUE), _make_rect(WHITE, (0.28, 0.72), (0.28, 0.72))),
    "3": (_make_rect(BLUE), *_make_saltire(YELLOW)),
    "4": (
        _make_rect(WHITE),
        _make_rect(RED, _FIRST_HALF, _FIRST_HALF),
        _make_rect(RED, _SECOND_HALF, _SECOND_HALF),
    ),
    "5": (_make_rect(YELLOW), _make_rect(RED, down=_MIDDLE_THIRD)),
    "6": (_make_rect(BLUE), _make_rect(RED, down=_SECOND_HALF), _make_rect(WHITE, down=_MIDDLE_THIRD)),
    "7": (_make_rect(BLUE), _make_rect(WHITE, along=_MIDDLE_THIRD)),
    "8": (_make_rect(WHITE),),
    "9": (_make_rect(YELLOW), _make_rect(BLUE, along=_SECOND_HALF)),
    "0": (_make_rect(WHITE), FlagRegion(BLUE, ((1, 0), (1, 1), (0, 1)))),
    ASSENT: (_make_rect(RED), *_make_cross(WHITE)),
}
"""Each flag's regions, in drawing order."""

HOISTS = {
    "line-abreast-starboard": ("5", "2"),
    "line-abreast-port": ("3", "4"),
    "line-ahead": ("9", "7"),
    "line-astern": ("6", "5"),
    "engage-at-will": ("1", "6"),
    "heave-to": ("4", "0"),
    "engage-target": ("2", "9"),
}
"""Each signal's flags, from the top. The top flag is unique. Flag 8 is unused: it resembles a surrender."""


def draw_flag(flag: str, size: int) -> Image.Image:
    """Return `flag` as a square image of `size` pixels, with a dark border for contrast against cloud."""
    image = Image.new("RGBA", (size, size))
    for colour, corners in DESIGNS[flag]:
        points = [(size * along - 0.5, size * down - 0.5) for along, down in corners]
        ImageDraw.Draw(image).polygon(points, tuple(round(255 * channel) for channel in colour))
    ImageDraw.Draw(image).rectangle((0, 0, size - 1, size - 1), outline=_BORDER_COLOUR, width=size // 32)
    return image
