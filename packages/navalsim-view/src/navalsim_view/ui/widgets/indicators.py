"""Small widgets for the HUD and menus: dark panels, key caps, gauges, warning tabs and ensigns."""

from navalsim_core import Ship
from navalsim_view.input.bindings import Action
from navalsim_view.input.gamepad_bindings import CHORD_PREFIX, PREFIX, is_gamepad_key
from navalsim_view.input.key_bindings import DEFAULT_BINDINGS
from navalsim_view.input.keys import ABBREVIATIONS
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, US_KEY_LABELS, DrawContext
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.draw.theme import Colour

KEY_HEIGHT = 17
FLAG_WIDTH = 18
CHECK_MARK = ((-5.0, 0.5), (-3.6, -0.9), (-1.6, 1.2), (3.8, -4.6), (5.2, -3.2), (-1.6, 4.0))

_WHITE_FLAG_WIDTH = 14
_GAUGE_STEPS = 120
_DIMMED_KEY = theme.scale_alpha(theme.GREY, 0.3)
_DEVICES = {
    "crown": ((3.5, 0.0), (9.0, -4.5), (14.5, 0.0), (9.0, 4.5)),
    "cabal": ((0.0, -6.0), (3.5, -6.0), (18.0, 3.6), (18.0, 6.0), (14.5, 6.0), (0.0, -3.6)),
}


def draw_panel(ctx: DrawContext, rect: Rect, border: Colour = theme.BORDER) -> None:
    ctx.draw_rect(rect, theme.PANEL, theme.CORNER)
    ctx.draw_rect(rect, border, theme.CORNER, stroke=1)


def get_key_label(ctx: DrawContext, key: str) -> str:
    """Return the label of `key` in the player's keyboard layout."""
    is_layout_dependent = len(key) == 1 and key in US_KEY_LABELS
    return ctx.key_labels[US_KEY_LABELS.index(key)] if is_layout_dependent else key.removeprefix(PREFIX)


def measure_key(ctx: DrawContext, key: str) -> float:
    label = get_key_label(ctx, key)
    return KEY_HEIGHT if len(label) == 1 else ctx.measure_text(label, theme.KEY) + 9


def draw_key(
    ctx: DrawContext, x: float, y: float, key: str, colour: Colour = theme.BRASS, square: bool = False
) -> float:
    """Draw a key cap for `key` starting at `x` and centred on `y`. Return the x of the next one.

    If `square`, a long name is abbreviated to fit the width of one letter.
    """
    if square and is_gamepad_key(key):
        return _draw_round_button(ctx, x, y, key, colour)
    label, style, width = get_key_label(ctx, key), theme.KEY, measure_key(ctx, key)
    if square and len(key) > 1:
        label, style, width = ABBREVIATIONS.get(key, key), theme.ABBREVIATED_KEY, KEY_HEIGHT
    rect = Rect(x, y - KEY_HEIGHT / 2, width, KEY_HEIGHT)
    corner = KEY_HEIGHT / 2 if is_gamepad_key(key) else theme.CORNER
    ctx.draw_rect(rect, theme.scale_alpha(colour, 0.7), corner, stroke=1)
    ctx.draw_text(*rect.centre, label, style, colour, CENTRE)
    return rect.right + 3


def draw_keys(ctx: DrawContext, x: float, y: float, *actions: Action) -> float:
    """Draw the keys of `actions`. A cap whose default is one letter stays square, to fit its instrument."""
    for action in actions:
        colour = _DIMMED_KEY if action in ctx.dimmed_actions else theme.BRASS
        x = draw_key(
            ctx, x, y, ctx.bindings.get_key(action), colour, square=len(DEFAULT_BINDINGS.get_key(action)) == 1
        )
    return x


def _draw_round_button(ctx: DrawContext, x: float, y: float, key: str, colour: Colour) -> float:
    """Draw a gamepad's `key` in the width of one letter. It is filled if it needs the modifier."""
    is_chord, label = key.startswith(CHORD_PREFIX), key.removeprefix(CHORD_PREFIX).removeprefix(PREFIX)
    style, centre_x = theme.KEY if len(label) == 1 else theme.ABBREVIATED_KEY, x + KEY_HEIGHT / 2
    ctx.draw_arc(centre_x, y, KEY_HEIGHT / 2 + 1, colour, width=0 if is_chord else 1)
    ctx.draw_text(centre_x, y, label, style, theme.INK if is_chord else colour, CENTRE)
    return x + KEY_HEIGHT + 3


def truncate_name(ctx: DrawContext, name: str, style: theme.TextStyle, width: float) -> str:
    """Truncate the class part of the ship `name` to fit `width`, keeping its trailing number."""
    ship_class, space, number = name.rpartition(" ")
    return ctx.truncate_text(ship_class, style, width, suffix=space + number)


def round_gauge(fraction: float) -> float:
    """Round `fraction` to about one point of gauge length, so that cached groups are seldom rebuilt."""
    return round(fraction * _GAUGE_STEPS) / _GAUGE_STEPS


def draw_gauge(ctx: DrawContext, rect: Rect, fraction: float, colour: Colour = theme.BRASS) -> None:
    ctx.draw_rect(rect, theme.TRACK, 1)
    if fraction > 0:
        ctx.draw_rect(rect._replace(width=rect.width * min(fraction, 1)), colour, 1)


def get_ship_colour(ship: Ship, own_ship: Ship) -> Colour:
    return theme.IVORY if ship is own_ship else theme.FRIEND if ship.is_ally_of(own_ship) else theme.ENEMY


def draw_warning(ctx: DrawContext, text: str, is_alarm: bool = True) -> None:
    """Draw `text` in a tab above the origin, for a panel's top edge. The tab is red if `is_alarm`."""
    width = ctx.measure_text(text, theme.SMALL_STRONG) + 18
    rect = Rect(-width / 2, -20, width, 18)
    ctx.draw_rect(rect, theme.scale_alpha(theme.ALARM, 0.92) if is_alarm else theme.PANEL, theme.CORNER)
    ctx.draw_text(*rect.centre, text, theme.SMALL_STRONG, theme.IVORY if is_alarm else theme.CAUTION, CENTRE)


def measure_ensign(struck: bool) -> float:
    return FLAG_WIDTH + struck * (_WHITE_FLAG_WIDTH + 3)


def draw_ensign(ctx: DrawContext, x: float, y: float, side: str, struck: bool = False) -> float:
    """Draw the ensign of `side` at `x`, centred on `y`, plus a white flag if `struck`. Return the end x."""
    rect = Rect(x, y - 6, FLAG_WIDTH, 12)
    field, device = theme.ENSIGNS[side]
    ctx.draw_rect(rect.inset(-1), theme.scale_alpha(theme.GREY, 0.6))
    ctx.draw_rect(rect, field)
    ctx.draw_polygon(x, y, _DEVICES[side], device)
    if struck:
        ctx.draw_rect(Rect(rect.right + 3, y - 7, _WHITE_FLAG_WIDTH, 14), theme.IVORY)
    return x + measure_ensign(struck)
