"""The row below the station bar: each battery's shot type, and the boarding order."""

import numpy as np

from navalsim_core import SHOTS, Ship, Snapshot
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

HEIGHT = 41

_ACTIONS = (Action.PORT_SHOT, Action.BOARD, Action.STARBOARD_SHOT)
_LEFT = 9


def draw_orders(ui: DrawList, rect: Rect, snapshot: Snapshot, ship: Ship, commanding: bool) -> None:
    port, starboard = (_describe_shot(snapshot, ship, index) for index in range(len(ship.batteries)))
    contents = port, (*format_boarders(ship), ship.boarding.ordered), starboard
    for cell, action, content in zip(rect.split_columns(3, 4), _ACTIONS, contents, strict=True):
        hovered = commanding and ui.add_button((action,), cell)
        ui.draw_cached(cell.x, cell.y, _draw_cell, cell.width, *content, (action,) * commanding, hovered)


def _describe_shot(snapshot: Snapshot, ship: Ship, battery_index: int) -> tuple[str, str, bool]:
    """Return the order, detail and highlight of the cell for `battery_index`."""
    if not (battery := ship.batteries[battery_index]).guns:
        return "No guns", "", False
    detail = format_loaded_shot(snapshot, ship, battery_index)
    return f"{strings.format_label(battery.shot)} shot", detail, battery.shot != SHOTS[0]


def format_loaded_shot(snapshot: Snapshot, ship: Ship, battery_index: int) -> str:
    """Describe the shot in the loaded guns of `battery_index`, or else the shot being loaded."""
    guns, battery = snapshot.guns, ship.batteries[battery_index]
    mask = (guns.ship == ship.index) & (guns.battery == battery_index)
    mask &= guns.load >= 1 if battery.loaded else guns.load > 0
    counts = sorted(zip(np.bincount(guns.shot_kind[mask]).tolist(), SHOTS, strict=False), reverse=True)
    parts = [f"{count} {shot}" for count, shot in counts if count]
    prefix = "In guns" if battery.loaded else "Begun" if battery.order == "stand-down" else "Loading"
    return f"{prefix}: {parts[0]}" if len(parts) == 1 else ", ".join(parts) or "Nothing in the guns"


def format_boarders(ship: Ship) -> tuple[str, str]:
    """Return the labels for the boarding order and the boarding party of `ship`."""
    boarding, party = ship.boarding, ship.boarding.party
    order = (
        "Board" if boarding.ordered else "Repel boarders" if ship.grappled_to is not None else "No boarding"
    )
    if party.needed or party.present:
        return order, f"Boarders {party.present}/{party.needed}"
    if boarding.prize_crew:
        return order, f"Prize crew of {boarding.prize_crew}"
    if boarding.ordered:
        return order, "Will grapple"
    return order, f"{boarding.men_away} away in prizes" if boarding.men_away else "Not called"


def _draw_cell(
    ctx: DrawContext,
    width: float,
    order: str,
    detail: str,
    highlighted: bool,
    actions: tuple[Action, ...],
    hovered: bool,
) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, width, HEIGHT), theme.IVORY if hovered else theme.BORDER)
    ctx.draw_text(_LEFT, 13, order, theme.SMALL_STRONG, theme.BRASS if highlighted else theme.IVORY)
    indicators.draw_keys(ctx, width - _LEFT - indicators.KEY_HEIGHT, 13, *actions)
    ctx.draw_text(
        _LEFT, 30, ctx.truncate_text(detail, theme.SMALL, width - 2 * _LEFT), theme.SMALL, theme.GREY
    )
