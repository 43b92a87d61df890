"""The scoreboard of a squadron action: one row per side, with a morale bar per ship, or a cross if struck."""

from navalsim_core import SIDES, Ship, Snapshot
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

WIDTH, HEIGHT = 136, 44

_ROW_Y = dict(zip(SIDES, (13, 31), strict=True))
_BARS_RECT = Rect(32, -6, WIDTH - 39, 12)
_MIN_COLUMNS = 8


def draw_scoreboard(ui: DrawList, x: float, y: float, snapshot: Snapshot, own_ship: Ship) -> Rect:
    """Draw the scoreboard with its top left corner at (`x`, `y`), and return its rectangle."""
    ui.draw_cached(x, y, _draw_panel)
    for side, row_y in _ROW_Y.items():
        bars = tuple(_get_bar(ship, own_ship) for ship in snapshot.ships if ship.side == side)
        ui.draw_cached(x, y + row_y, _draw_row, bars)
    return Rect(x, y, WIDTH, HEIGHT)


def _get_bar(ship: Ship, own_ship: Ship) -> tuple[int, theme.Colour]:
    level = strings.get_morale_level(ship.morale) + 1 if ship.active else 0
    return level, indicators.get_ship_colour(ship, own_ship)


def _draw_panel(ctx: DrawContext) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, WIDTH, HEIGHT))
    for side, row_y in _ROW_Y.items():
        indicators.draw_ensign(ctx, 7, row_y, side)


def _draw_row(ctx: DrawContext, bars: tuple[tuple[int, theme.Colour], ...]) -> None:
    """Draw each (level, colour) in `bars` at the height of its morale level, or as a cross for level 0."""
    column_count = max(len(bars), _MIN_COLUMNS)
    cells = _BARS_RECT.split_columns(column_count, 24 / column_count)
    for cell, (level, colour) in zip(cells, bars, strict=False):
        if level:
            height = cell.height * level / len(strings.MORALE)
            ctx.draw_rect(cell, theme.TRACK, 1)
            ctx.draw_rect(cell._replace(y=cell.bottom - height, height=height), colour, 1)
        else:
            x, y = cell.centre
            ctx.draw_line(x - 4, y - 4, x + 4, y + 4, colour, 1.5)
            ctx.draw_line(x - 4, y + 4, x + 4, y - 4, colour, 1.5)
