"""The status panel of the followed ship: name, status, casualties, morale and officers."""

from navalsim_core import Ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

WIDTH, HEIGHT = 268, 88

_LOW_MORALE = 0.25
_ROW_HEIGHT = 16
_LEFT, _RIGHT = 10, WIDTH - 10


def measure_height(ctx: DrawContext, ship: Ship) -> float:
    line_count = len(_format_officers(ctx, ship))
    return HEIGHT + _ROW_HEIGHT * line_count + 4 * bool(line_count)


def draw_status(ui: DrawList, x: float, y: float, ship: Ship) -> float:
    """Draw the panel for `ship` at (`x`, `y`), and return its height."""
    officers, height = _format_officers(ui, ship), measure_height(ui, ship)
    header = strings.format_name(ship), ship.side, ship.struck, strings.format_status(ship)
    ui.draw_cached(x, y, _draw_panel, height, *header, officers)
    morale_label = (
        "Prize" if ship.prize_of else "Struck" if ship.struck else strings.format_morale(ship.morale)
    )
    casualties = f"{ship.casualties} of {ship.complement}"
    ui.draw_cached(x, y, _draw_crew_status, casualties, indicators.round_gauge(ship.morale), morale_label)
    if ship.active and ship.morale < _LOW_MORALE:
        ui.draw_cached(x + WIDTH / 2, y + height + 22, indicators.draw_warning, "Near striking")
    return height


def _format_officers(ctx: DrawContext, ship: Ship) -> tuple[str, ...]:
    """Return the officers' names of `ship` as one line if that fits, else as one line each."""
    names, width = ship.officer_names, _RIGHT - _LEFT
    if names and ctx.measure_text(line := ", ".join(names), theme.SMALL) <= width:
        return (line,)
    return tuple(ctx.truncate_text(name, theme.SMALL, width) for name in names)


def _draw_panel(
    ctx: DrawContext,
    height: float,
    name: str,
    side: str,
    struck: bool,
    status: str,
    officers: tuple[str, ...],
) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, WIDTH, height))
    x = indicators.draw_ensign(ctx, _LEFT + 1, 17, side, struck) + 7
    ctx.draw_text(
        x, 17, indicators.truncate_name(ctx, name, theme.STRONG, _RIGHT - x), theme.STRONG, theme.IVORY
    )
    ctx.draw_text(_LEFT, 35, status, theme.SMALL, theme.GREY)
    ctx.draw_text(_LEFT, 58, "Morale", theme.CAPTION, theme.BRASS)
    ctx.draw_text(_RIGHT, 58, "Casualties", theme.CAPTION, theme.BRASS, RIGHT)
    for row, line in enumerate(officers):
        ctx.draw_text(_LEFT, HEIGHT + 6 + _ROW_HEIGHT * row, line, theme.SMALL, theme.GREY)


def _draw_crew_status(ctx: DrawContext, casualties: str, morale: float, morale_label: str) -> None:
    colour = (
        theme.WARNING if morale < _LOW_MORALE else theme.CAUTION if morale < 2 * _LOW_MORALE else theme.IVORY
    )
    indicators.draw_gauge(ctx, Rect(_LEFT, 71, 124, 5), morale, colour)
    ctx.draw_text(_LEFT + 124, 58, morale_label, theme.SMALL, colour, RIGHT)
    ctx.draw_text(_RIGHT, 74, casualties, theme.SMALL, theme.IVORY, RIGHT)
