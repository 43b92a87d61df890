"""The mast panel above the readouts, with one row per mast."""

import math

from navalsim_core import MAX_MASTS, Mast, Ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

_LEFT, _ROW_HEIGHT = 9, 18
HEIGHT = 8 + _ROW_HEIGHT * MAX_MASTS
"""The maximum height. Fewer masts lower the top edge."""

_GAUGE = Rect(55, -2, 26, 4)
_MIN_SOUNDNESS = 0.9


def draw_masts(ui: DrawList, bounds: Rect, ship: Ship) -> None:
    """Draw the masts of `ship`, aligned to the bottom of `bounds`."""
    height = HEIGHT + _ROW_HEIGHT * (len(ship.masts) - MAX_MASTS)
    rect = bounds._replace(y=bounds.bottom - height, height=height)
    ui.draw_cached(rect.x, rect.y, indicators.draw_panel, Rect(0, 0, rect.width, height))
    for row, mast in enumerate(ship.masts):
        min_soundness = min(
            (spar.soundness for spar in (mast.lower, mast.topmast) if not spar.fell_to), default=0
        )
        soundness = round(min_soundness * _GAUGE.width) / _GAUGE.width
        y, name = rect.y + 4 + _ROW_HEIGHT * (row + 0.5), strings.format_label(mast.name)
        ui.draw_cached(rect.x, y, _draw_row, rect.width, name, soundness, *get_mast_status(mast))
    if ship.active and (warning := _get_warning(ship)):
        ui.draw_cached(rect.centre[0], rect.y, indicators.draw_warning, *warning)


def get_mast_status(mast: Mast) -> tuple[str, theme.Colour]:
    if mast.lower.strained or mast.topmast.strained:
        return "strained", theme.WARNING
    if wreck := max(mast.lower.wreck, mast.topmast.wreck):
        return f"wreck {math.ceil(20 * wreck) * 5}%", theme.CAUTION
    if mast.topmast.fell_to:
        return "gone" if mast.lower.fell_to else "top gone", theme.GREY
    is_sound = min(mast.lower.soundness, mast.topmast.soundness) > _MIN_SOUNDNESS
    return "sound" if is_sound else "hurt", theme.IVORY


def is_damaged(ship: Ship) -> bool:
    return any(spar.soundness <= _MIN_SOUNDNESS or spar.strained for spar in ship.spars)


def _get_warning(ship: Ship) -> tuple[str, bool] | None:
    """Return (text, is_alarm) for the warning tab of `ship`, or None."""
    spars = ship.spars
    if any(spar.strained for spar in spars):
        return ("Shorten sail now", True) if ship.sail == "full" else ("Too weak for full sail", False)
    return ("Cutting away wreck", False) if any(spar.wreck for spar in spars) else None


def _draw_row(
    ctx: DrawContext, width: float, name: str, soundness: float, status: str, colour: theme.Colour
) -> None:
    ctx.draw_text(_LEFT, 0, name, theme.SMALL, theme.GREY)
    if not status.startswith("wreck"):
        indicators.draw_gauge(ctx, _GAUGE, soundness, colour if colour == theme.WARNING else theme.BRASS)
    ctx.draw_text(width - _LEFT, 0, status, theme.SMALL, colour, RIGHT)
