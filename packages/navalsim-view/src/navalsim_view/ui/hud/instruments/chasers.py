"""The bottom row of the station bar: the chase guns' order, and their status at the bow and the stern."""

from navalsim_core import Ship
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

HEIGHT = 26

_LEFT = 9
_ORDER_WIDTH_FRACTION = 0.42
_ORDERS = {
    "with-batteries": "With Batteries",
    "at-rig": "At the Rig",
    "at-hull": "At the Hull",
    "secure": "Secure",
}
_STATUS_COLOURS = {"engaging": theme.BRASS, "fouled": theme.WARNING, "not-bearing": theme.CAUTION}


def draw_chasers(ui: DrawList, rect: Rect, ship: Ship, commanding: bool) -> None:
    ends = {port.end for port in ship.particulars.chase_ports}
    actions = (Action.CHASE_GUNS,) * (commanding and bool(ends))
    hovered = bool(actions) and ui.add_button(actions, rect)
    order = _ORDERS[ship.chase_order] if ends else "None"
    ui.draw_cached(rect.x, rect.y, _draw_order, rect.width, order, actions, hovered)
    order_width = _ORDER_WIDTH_FRACTION * rect.width
    width = (rect.width - order_width) / 2
    for column, (end, chasers) in enumerate((("bow", ship.bow_chasers), ("stern", ship.stern_chasers))):
        if end in ends:
            is_unmanned = chasers.status == "engaging" and not chasers.crew_fraction
            status = "no crew" if is_unmanned else chasers.status.replace("-", " ")
            progress = indicators.round_gauge(chasers.load if chasers.shift == 1 else chasers.shift)
            colour = theme.WARNING if is_unmanned else _STATUS_COLOURS.get(chasers.status, theme.GREY)
            text = f"{strings.format_label(end)}: {status}"
            x = rect.x + order_width + column * width
            ui.draw_cached(x, rect.y, _draw_end, width - _LEFT, text, colour, progress)


def _draw_order(
    ctx: DrawContext, width: float, order: str, actions: tuple[Action, ...], hovered: bool
) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, width, HEIGHT), theme.IVORY if hovered else theme.BORDER)
    x = indicators.draw_keys(ctx, _LEFT, HEIGHT / 2, *actions) + 2 if actions else _LEFT
    x += ctx.draw_text(x, HEIGHT / 2, "Chasers", theme.SMALL, theme.GREY) + 5
    ctx.draw_text(x, HEIGHT / 2, order, theme.SMALL_STRONG, theme.IVORY)


def _draw_end(ctx: DrawContext, width: float, text: str, colour: theme.Colour, progress: float) -> None:
    ctx.draw_text(0, HEIGHT / 2 - 1, text, theme.SMALL, colour)
    if progress:
        indicators.draw_gauge(ctx, Rect(0, HEIGHT - 5, width, 2), progress)
