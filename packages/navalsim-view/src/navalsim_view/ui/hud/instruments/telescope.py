"""The telescope's mask, and its report on the subject's masts and men."""

import math

from navalsim_core import Mast, Ship, Snapshot
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.instruments import masts
from navalsim_view.ui.widgets import indicators

_WIDTH, _PAD, _ROW_HEIGHT = 190, 9, 19

# All are tuning guesses.
_COUNT_RANGE_M = 2500.0
"""The range at which the estimate's interval would be half the complement. No men are counted beyond it."""
_INTERVALS = (5, 10, 20, 50, 100, 200, 500)
_DAMAGE_RANGE_M = 600.0
"""Beyond this range, only a fallen spar is visible."""

type Row = tuple[str, str, theme.Colour]


def draw_mask(ui: DrawList, progress: float) -> None:
    """Draw a circular mask that contracts from the window's corners as `progress` goes from 0 to 1."""
    (x, y), max_radius = ui.bounds.centre, math.hypot(*ui.bounds.centre) + 2
    radius = max_radius + progress * (0.62 * min(ui.bounds[2:]) - max_radius)
    ui.draw_arc(x, y, max_radius + 1, theme.scale_alpha(theme.INK, 0.96), width=max_radius + 1 - radius)
    ui.draw_arc(x, y, radius + 2, theme.BORDER, width=3)


def get_anchor(bounds: Rect) -> tuple[float, float]:
    """Return the point with the subject's label above it and the report below it."""
    return bounds.width - 150, bounds.height * 0.42


def draw_report(ui: DrawList, snapshot: Snapshot, observer_index: int, subject_index: int) -> Rect:
    """Draw what `observer_index` can see of `subject_index`, and return the panel's rectangle."""
    subject, range_m = snapshot.ships[subject_index], snapshot.ranges_m(observer_index).item(subject_index)
    interval = estimate_men(subject, range_m)
    rows: list[Row] = [("Men", "{} to {}".format(*interval) if interval else "too far to count", theme.IVORY)]
    if snapshot.features.falling_masts:
        rows += [(f"{mast.name.title()}mast", *describe_mast(mast, range_m)) for mast in subject.masts]
    x, y = get_anchor(ui.bounds)
    rect = Rect(x - _WIDTH / 2, y, _WIDTH, _ROW_HEIGHT * len(rows) + 8)
    ui.draw_cached(rect.x, rect.y, _draw_rows, rect.height, tuple(rows))
    return rect


def estimate_men(ship: Ship, range_m: float) -> tuple[int, int] | None:
    """Return bounds that contain the count of fit men of `ship` on board, or None if `range_m` is too long.

    The bounds are adjacent multiples of an interval that grows with `range_m`, limited to the complement.
    """
    if range_m > _COUNT_RANGE_M:
        return None
    min_interval = ship.complement / 2 * range_m / _COUNT_RANGE_M
    interval = next((size for size in _INTERVALS if size >= min_interval), _INTERVALS[-1])
    fit_count = ship.complement - ship.casualties - ship.boarding.men_away
    low = max(fit_count - 1, 0) // interval * interval
    return low, min(low + interval, ship.complement)


def describe_mast(mast: Mast, range_m: float) -> tuple[str, theme.Colour]:
    """Return the status of `mast` as seen from `range_m`, and its colour."""
    if mast.topmast.fell_to:
        return "gone" if mast.lower.fell_to else "top gone", theme.CAUTION
    return masts.get_mast_status(mast) if range_m <= _DAMAGE_RANGE_M else ("standing", theme.IVORY)


def _draw_rows(ctx: DrawContext, height: float, rows: tuple[Row, ...]) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, _WIDTH, height))
    for index, (name, value, colour) in enumerate(rows):
        y = 4 + _ROW_HEIGHT * (index + 0.5)
        ctx.draw_text(_PAD, y, name, theme.SMALL, theme.GREY)
        ctx.draw_text(_WIDTH - _PAD, y, value, theme.SMALL_STRONG, colour, RIGHT)
