"""Banners and toasts: struck ships, room events, and collision and sail warnings."""

from navalsim_core import Ship, Snapshot
from navalsim_view.camera.targeting import get_relative_bearing_deg
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.draw.user_text import wrap_user_text
from navalsim_view.ui.hud.instruments import weather
from navalsim_view.ui.hud.view_model import HudViewModel, RoomStatus
from navalsim_view.ui.widgets import indicators, strings

_NAME_WIDTH = 150
_MAX_TOAST_WIDTH, _PAD, _LINE_HEIGHT, _MAX_LINES = 264, 9, 16, 4
_TOAST_DURATION_S = 8
"""In real time."""


def format_strike(ship: Ship, name: str) -> str:
    return f"The {ship.side.capitalize()}’s {name} {'has been taken' if ship.prize_of else 'has struck'}"


def draw_strikes(ui: DrawList, x: float, y: float, snapshot: Snapshot, model: HudViewModel) -> list[Rect]:
    """Draw a toast below (`x`, `y`) per newly struck ship of an undefeated side. Return their rectangles."""
    messages = []
    for ship in snapshot.ships:
        if ship.struck and ship.side not in snapshot.defeated_sides:
            is_recent = snapshot.time_s - (ship.struck_at_s or 0) < _TOAST_DURATION_S * model.time_scale
            if is_recent and not (model.strike_notice and ship.index == model.followed):
                name = indicators.truncate_name(ui, strings.format_name(ship), theme.BODY, _NAME_WIDTH)
                messages.append((ship.side, format_strike(ship, name)))

    occupied: list[Rect] = []
    for side, text in messages:
        rect = Rect(x, y + 4 + 30 * len(occupied), ui.measure_text(text, theme.BODY) + 46, 26)
        ui.draw_rect(rect, theme.PAPER, theme.CORNER)
        indicators.draw_ensign(ui, x + 9, rect.centre[1], side)
        ui.draw_text(x + 36, rect.centre[1], text, theme.BODY, theme.INK)
        occupied.append(rect)
    return occupied


def draw_collision_warning(ui: DrawList, x: float, y: float, own_ship: Ship, other: Ship) -> Rect:
    """Draw a warning of collision with `other`, centred on `x` below `y`. Return its rectangle."""
    name = indicators.truncate_name(ui, strings.format_name(other), theme.STRONG, _NAME_WIDTH)
    bearing = strings.format_relative_bearing(get_relative_bearing_deg(own_ship, other))
    text = f"Collision coming: {name} {bearing}"
    width = ui.measure_text(text, theme.STRONG) + 24
    rect = Rect(x - width / 2, y + 6, width, 28)
    ui.draw_rect(rect, theme.ALARM, theme.CORNER)
    ui.draw_text(*rect.centre, text, theme.STRONG, theme.IVORY, CENTRE)
    return rect


def is_overpressed(snapshot: Snapshot, ship: Ship) -> bool:
    """Return True if the wind is too strong for full sail, and `ship` has it ordered or still partly set."""
    has_full_sail = ship.sail == "full" or ship.canvas > 1
    return ship.active and has_full_sail and weather.exceeds_sail_limit(snapshot.wind, ship)


def draw_sail_warning(ui: DrawList, x: float, y: float, ship: Ship, commanding: bool) -> Rect:
    """Draw the sail warning, centred on `x` below `y`, and return its rectangle.

    Its gauge fills up until a topmast breaks.
    """
    shortening = ship.sail != "full"
    advice = "the hands are taking it in" if shortening else "a topmast will go. Shorten sail"
    text = f"Too much sail: {advice}"
    actions = (Action.LESS_SAIL,) * (commanding and not shortening)
    width = ui.measure_text(text, theme.STRONG) + 24 + 24 * len(actions)
    rect = Rect(x - width / 2, y + 6, width, 28)
    ui.draw_rect(rect, theme.PANEL if shortening else theme.ALARM, theme.CORNER)
    end = rect.x + 12 + ui.draw_text(rect.x + 12, rect.y + 12, text, theme.STRONG, theme.IVORY)
    indicators.draw_keys(ui, end + 7, rect.y + 12, *actions)
    indicators.draw_gauge(
        ui, Rect(rect.x + 3, rect.bottom - 5, width - 6, 3), ship.overpressed, theme.CAUTION
    )
    return rect


def draw_room_toasts(ui: DrawList, right: float, y: float, room: RoomStatus) -> list[Rect]:
    """Draw the connection error and notifications of `room` below (`right`, `y`). Return their rectangles."""
    toasts = [
        (room.connection_error, theme.ALARM, theme.IVORY),
        *((message, theme.PAPER, theme.INK) for message in room.notifications),
        *((line, theme.PANEL, theme.IVORY) for line in room.chat_lines),
    ]
    occupied = []
    for text, background, colour in toasts:
        wrap_text = wrap_user_text if text in room.chat_lines else ui.wrap_text
        if lines := wrap_text(text, theme.SMALL_STRONG, _MAX_TOAST_WIDTH - 2 * _PAD)[:_MAX_LINES]:
            width = max(ui.measure_text(line, theme.SMALL_STRONG) for line in lines) + 2 * _PAD
            occupied.append(rect := Rect(right - width, y + 4, width, _LINE_HEIGHT * len(lines) + 8))
            ui.draw_rect(rect, background, theme.CORNER)
            for row, line in enumerate(lines):
                ui.draw_text(
                    rect.x + _PAD, rect.y + 12 + _LINE_HEIGHT * row, line, theme.SMALL_STRONG, colour
                )
            y = rect.bottom
    return occupied
