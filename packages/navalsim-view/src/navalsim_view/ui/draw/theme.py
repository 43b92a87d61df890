"""The colours and text styles of the HUD and menus.

Sizes are in points, which equal pixels in a 1280×720 window and scale up with a larger one.
"""

from typing import NamedTuple

from PIL import ImageColor

Colour = tuple[float, float, float, float]


def _parse_colour(code: str, opacity: float = 1.0) -> Colour:
    red, green, blue = ImageColor.getrgb(code)[:3]
    return red / 255, green / 255, blue / 255, opacity


def scale_alpha(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], colour[3] * opacity


# HUD colours: light text on dark panels.
INK = _parse_colour("#111b27")
PANEL = scale_alpha(INK, 0.9)
LABEL = scale_alpha(INK, 0.84)
IVORY = _parse_colour("#f4ecd9")
GREY = _parse_colour("#bcc4c8")
BRASS = _parse_colour("#d6b26b")
BORDER = scale_alpha(BRASS, 0.45)
TRACK = scale_alpha(IVORY, 0.16)
FRIEND = _parse_colour("#8ecbf0")
ENEMY = _parse_colour("#ffc83d")
CAUTION = _parse_colour("#f3d77f")
"""Marks a notable state that the player may have intended."""
WARNING = _parse_colour("#ffa585")
ALARM = _parse_colour("#9c2f25")
"""The two reds: `WARNING` for text, `ALARM` for backgrounds. On the HUD they mark a correctable problem."""
SHADOW = _parse_colour("#05090e", 0.45)

# Menu colours: dark text on light panels.
PAPER = _parse_colour("#efe6d0")
TINT = _parse_colour("#e1d4b5")
SEPIA = _parse_colour("#66563f")
DIVIDER = scale_alpha(SEPIA, 0.35)
ROW_DIVIDER = scale_alpha(DIVIDER, 0.6)
SELECTED = scale_alpha(BRASS, 0.6)
OWN_INK = _parse_colour("#1f5687")
"""The player's side on a light panel, where the enemy is `ALARM`."""
DECK = _parse_colour("#d3b783")

ENSIGNS = {
    "crown": (_parse_colour("#b21e24"), _parse_colour("#f6f1e4")),
    "cabal": (_parse_colour("#18181e"), _parse_colour("#e8b432")),
}
"""The (field, device) colours of each side's ensign."""


class TextStyle(NamedTuple):
    weight: str
    size: float
    tracking: float = 0.0
    """Extra letter spacing, in points. Text with nonzero tracking is drawn in upper case."""


CAPTION = TextStyle("Semibold", 11, tracking=1.0)
KEY = TextStyle("Semibold", 11.5)
ABBREVIATED_KEY = TextStyle("Semibold", 9)
SMALL = TextStyle("Regular", 13)
SMALL_STRONG = TextStyle("Semibold", 13)
BODY = TextStyle("Regular", 15)
STRONG = TextStyle("Semibold", 16)
NOTICE = TextStyle("It", 20)
HEADING = TextStyle("Semibold", 20)
LARGE = TextStyle("Semibold", 23)
MENU_ENTRY = TextStyle("Regular", 25)
COMPACT_TITLE = TextStyle("Semibold", 34)
TITLE = TextStyle("Semibold", 60)

MARGIN = 12
"""The minimum distance from the window's edge to any element."""
CORNER = 3
