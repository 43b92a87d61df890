"""The station bar: the status and crew of the port guns, the sails and the starboard guns."""

from navalsim_core import SAIL_LEVELS, Battery, Ship, Station
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

WIDTH, HEIGHT = 440, 76

_GAP = 4
_CREW_ICON = ((-1.8, -1.0), (1.8, -1.0), (3.2, 0.5), (3.2, 4.5), (-3.2, 4.5), (-3.2, 0.5))
_SHORTAGE_FRACTION = 0.9
"""A station with at least this fraction of its crew is not noticeably slower."""
_CELL = Rect(0, 0, (WIDTH - 2 * _GAP) / 3, HEIGHT)
_LEFT, _RIGHT = 9, _CELL.width - 9
_STATUS_COLOURS = {"ready": theme.BRASS, "fouled": theme.WARNING} | dict.fromkeys(
    ("poor-shot", "masked"), theme.CAUTION
)
_ORDER_COLOURS = {"stand-down": theme.GREY, "load": theme.IVORY, "fire-at-will": theme.BRASS}


def draw_stations(ui: DrawList, bar: Rect, ship: Ship, commanding: bool) -> None:
    port, sail, starboard = bar.split_columns(3, _GAP)
    fire_key = indicators.get_key_label(ui, ui.bindings.get_key(Action.FIRE_NOW)) if commanding else ""
    for cell, title, battery, other_battery, action in (
        (port, "Port guns", ship.port, ship.starboard, Action.PORT_GUNS),
        (starboard, "Starboard guns", ship.starboard, ship.port, Action.STARBOARD_GUNS),
    ):
        _draw_battery(ui, cell, title, battery, action if commanding else None, ship.grappled_to is not None)
        correctable = battery.loaded < battery.guns and other_battery.manned and ship.grappled_to is None
        reason = _get_hold_fire_reason(battery, fire_key)
        if not _draw_crew(ui, cell, battery.crew, correctable) and reason:
            ui.draw_cached(cell.centre[0], cell.y, indicators.draw_warning, reason, False)

    actions = (Action.MORE_SAIL, Action.LESS_SAIL) if commanding else ()
    ui.draw_cached(*sail[:2], _draw_cell, "Sail", actions, False)
    ui.draw_cached(*sail[:2], _draw_order, strings.SAIL_LEVELS[ship.sail], theme.IVORY)
    canvas = indicators.round_gauge(ship.canvas / 2)
    ui.draw_cached(*sail[:2], _draw_progress, canvas, get_sail_crew_status(ship), theme.GREY)
    changing_sail = ship.canvas != SAIL_LEVELS.index(ship.sail)
    _draw_crew(ui, sail, ship.sail_crew, changing_sail and (ship.port.manned or ship.starboard.manned))


def get_sail_crew_status(ship: Ship) -> str:
    """Return the HUD label for the current task of the sail crew of `ship`."""
    ordered_level = SAIL_LEVELS.index(ship.sail)
    if not ship.masts or not ship.canvas_standing:
        return "No masts"
    if ship.canvas == ordered_level:
        return "Set" if ordered_level else "Furled"
    if ship.aloft < 1:
        return "Going aloft"
    return "Setting" if ship.canvas < ordered_level else "Taking in"


def format_battery_status(battery: Battery, is_lashed: bool = False) -> str:
    """Return the HUD label that says `battery` is ready, or why it is not firing."""
    if not battery.guns:
        return "No guns"
    if battery.status == "stood-down":
        return f"{battery.loaded} loaded" if battery.loaded else "Part loaded" if battery.load else "Empty"
    if is_lashed and battery.status == "not-bearing":  # the end guns never bear on a ship alongside
        return "Loading" if battery.loaded < battery.guns else f"{battery.loaded} loaded"
    return strings.format_label(_get_display_status(battery))


def _get_display_status(battery: Battery) -> str:
    """Return `battery.status`, but "loading" for "poor-shot" while most of its guns are still loading."""
    return "loading" if battery.status == "poor-shot" and not battery.awaiting_better_shot else battery.status


def _get_hold_fire_reason(battery: Battery, fire_key: str) -> str:
    """Return why `battery` holds fire, or how to overrule it if `fire_key` is not empty."""
    is_waiting = battery.awaiting_better_shot and battery.order == "fire-at-will"
    if is_waiting and fire_key:
        return f"Press {fire_key} to fire anyway"
    if battery.masked:
        return f"Wreck masks {strings.format_count(battery.masked, 'gun')}"
    if battery.ports_shut:
        return "Lower ports shut"
    return "Awaiting a better shot" * is_waiting


def _draw_battery(
    ui: DrawList, cell: Rect, title: str, battery: Battery, action: Action | None, is_lashed: bool
) -> None:
    hovered = action is not None and ui.add_button((action,), cell)
    colour = _STATUS_COLOURS.get(_get_display_status(battery), theme.GREY)
    ui.draw_cached(*cell[:2], _draw_cell, title, (action,) if action else (), hovered)
    ui.draw_cached(*cell[:2], _draw_order, strings.GUN_ORDERS[battery.order], _ORDER_COLOURS[battery.order])
    load = indicators.round_gauge(battery.load)
    ui.draw_cached(*cell[:2], _draw_progress, load, format_battery_status(battery, is_lashed), colour)


def _draw_crew(ui: DrawList, cell: Rect, crew: Station, correctable: bool) -> bool:
    """Draw the count of `crew`, and return True if a shortage warning was drawn.

    `correctable` means that the station has work, and that standing a battery down would free men for it.
    """
    is_short = correctable and crew.starved and crew.present + crew.coming < _SHORTAGE_FRACTION * crew.needed
    colour = theme.WARNING if is_short else theme.CAUTION if crew.starved else theme.IVORY
    ui.draw_cached(*cell[:2], _draw_crew_count, f"{crew.present}/{crew.needed}", colour)
    if is_short:
        ui.draw_cached(cell.centre[0], cell.y, indicators.draw_warning, "Short of men")
    return is_short


def _draw_cell(ctx: DrawContext, title: str, actions: tuple[Action, ...], hovered: bool) -> None:
    indicators.draw_panel(ctx, _CELL, theme.IVORY if hovered else theme.BORDER)
    ctx.draw_text(_LEFT, 15, title, theme.CAPTION, theme.BRASS)
    indicators.draw_keys(ctx, _RIGHT + 3 - 20 * len(actions), 34, *actions)


def _draw_order(ctx: DrawContext, text: str, colour: theme.Colour) -> None:
    ctx.draw_text(_LEFT, 34, text, theme.STRONG, colour)


def _draw_progress(ctx: DrawContext, fraction: float, status: str, colour: theme.Colour) -> None:
    indicators.draw_gauge(ctx, Rect(_LEFT, 47, _RIGHT - _LEFT, 4), fraction)
    ctx.draw_text(_LEFT, 63, status, theme.SMALL, colour)


def _draw_crew_count(ctx: DrawContext, text: str, colour: theme.Colour) -> None:
    x = _RIGHT - ctx.draw_text(_RIGHT, 63, text, theme.SMALL, colour, RIGHT) - 6
    ctx.draw_arc(x, 59.5, 2, colour)
    ctx.draw_polygon(x, 63, _CREW_ICON, colour)
