"""The panel beside the compass: speed, time scale, rudder, sail and trim."""

from navalsim_core import SAIL_LEVELS, Ship
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.instruments import compass
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets import indicators, strings

WIDTH, HEIGHT = 152, 168

_LEFT, _RIGHT = 9, WIDTH - 9
_LABEL_X = _LEFT + 43
_RUDDER_Y, _SAIL_Y, _FORE_Y, _MAIN_Y, _TRIM_Y = 52, 81, 108, 130, 152
SECTIONS = {
    "speed": Rect(0, 0, WIDTH, 32),
    "helm": Rect(0, _RUDDER_Y - 14, WIDTH, 26),
    "trim": Rect(0, _FORE_Y - 10, WIDTH, HEIGHT - _FORE_Y + 10),
}
"""The areas that a lesson can highlight, relative to the panel's top left corner."""


def draw_readouts(ui: DrawList, x: float, y: float, ship: Ship, model: HudViewModel) -> None:
    ui.draw_cached(x, y, _draw_panel, model.commanding, "fore" in ship.particulars.fore_and_aft_groups)
    ui.draw_cached(x, y, _draw_speed, f"{abs(ship.speed_kn):.1f}", get_speed_tags(ship), model.time_scale)
    rudder = indicators.round_gauge(ship.rudder_deg / ship.rudder_limit_deg)
    ui.draw_cached(x, y + _RUDDER_Y, _draw_rudder, rudder, model.helm_latched)
    if model.room and model.commanding:
        ui.draw_cached(x, y + _RUDDER_Y, _draw_helm_marker, indicators.round_gauge(ship.helm))
    ui.draw_cached(x, y + _SAIL_Y, _draw_sail, ship.sail, indicators.round_gauge(ship.canvas / 2))
    fore, main = (compass.get_trim_status(ship, yards) for yards in (ship.fore, ship.main))
    ui.draw_cached(x, y, _draw_trim, fore, main, ship.auto_trim)


def get_speed_tags(ship: Ship) -> tuple[str, ...]:
    """Return whichever of "astern" and "in irons" apply to `ship`."""
    tags = {"astern": round(ship.speed_kn, 1) < 0, "in irons": ship.in_irons}
    return tuple(tag for tag, applies in tags.items() if applies)


def _draw_panel(ctx: DrawContext, commanding: bool, has_jib: bool) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, WIDTH, HEIGHT))
    ctx.draw_rect(Rect(_LEFT, 33, _RIGHT - _LEFT, 1), theme.TRACK)
    ctx.draw_text(_LABEL_X, _FORE_Y, "Jib" if has_jib else "Fore", theme.SMALL, theme.GREY)
    ctx.draw_text(_LABEL_X, _MAIN_Y, "Main", theme.SMALL, theme.GREY)
    ctx.draw_text(_LABEL_X, _TRIM_Y, "Auto-trim", theme.SMALL, theme.GREY)
    if commanding:
        indicators.draw_keys(ctx, _LEFT, _RUDDER_Y, Action.HELM_PORT, Action.HELM_STARBOARD)
        indicators.draw_keys(ctx, _LEFT, _SAIL_Y, Action.MORE_SAIL, Action.LESS_SAIL)
        indicators.draw_keys(ctx, _LEFT, _FORE_Y, Action.FORE_ANTICLOCKWISE, Action.FORE_CLOCKWISE)
        indicators.draw_keys(ctx, _LEFT, _MAIN_Y, Action.MAIN_ANTICLOCKWISE, Action.MAIN_CLOCKWISE)
        indicators.draw_keys(ctx, _LEFT, _TRIM_Y, Action.AUTO_TRIM)
    else:
        for y, caption in ((_RUDDER_Y, "Helm"), (_SAIL_Y, "Sail"), (_FORE_Y, "Trim")):
            ctx.draw_text(_LEFT, y, caption, theme.CAPTION, theme.BRASS)


def _draw_speed(ctx: DrawContext, speed_text: str, tags: tuple[str, ...], time_scale: int) -> None:
    colour = theme.WARNING if "in irons" in tags else theme.CAUTION if tags else theme.IVORY
    x = _LEFT + ctx.draw_text(_LEFT, 18, speed_text, theme.LARGE, colour) + 3
    x += ctx.draw_text(x, 21, "kn", theme.SMALL, theme.GREY) + 6
    for row, tag in enumerate(reversed(tags)):
        ctx.draw_text(x, 21 + 3 * (len(tags) - 1) - 13 * row, tag, theme.SMALL_STRONG, colour)
    ctx.draw_text(
        _RIGHT, 20, f"{time_scale}×", theme.STRONG, theme.GREY if time_scale == 1 else theme.BRASS, RIGHT
    )


def _draw_rudder(ctx: DrawContext, fraction: float, latched: bool) -> None:
    label, colour = ("Hard over", theme.BRASS) if latched else ("Rudder", theme.GREY)
    ctx.draw_text(_LABEL_X, -4, label, theme.SMALL, colour)
    track = Rect(_LABEL_X, 6, _RIGHT - _LABEL_X, 3)
    centre_x, offset = track.centre[0], fraction * track.width / 2
    ctx.draw_rect(track, theme.TRACK)
    ctx.draw_rect(track._replace(x=min(centre_x, centre_x + offset), width=abs(offset)), theme.BRASS)
    ctx.draw_rect(Rect(centre_x + offset - 1, 4, 2, 7), theme.IVORY)


def _draw_helm_marker(ctx: DrawContext, position: float) -> None:
    """Mark the ordered helm `position`. In a room, the rudder moves only after the server confirms it."""
    x = (_LABEL_X + _RIGHT + position * (_RIGHT - _LABEL_X)) / 2
    ctx.draw_arc(x, 7.5, 5.5, theme.BRASS, width=1.5)


def _draw_sail(ctx: DrawContext, ordered: str, set_fraction: float) -> None:
    ctx.draw_text(_LABEL_X, -6, strings.SAIL_LEVELS[ordered], theme.SMALL, theme.IVORY)
    track = Rect(_LABEL_X, 6, _RIGHT - _LABEL_X, 3)
    indicators.draw_gauge(ctx, track, set_fraction)
    ctx.draw_rect(Rect(track.x + track.width * SAIL_LEVELS.index(ordered) / 2 - 1, 4, 2, 7), theme.IVORY)


def _draw_trim(ctx: DrawContext, fore: str, main: str, auto_trim: bool) -> None:
    for y, state, highlighted in (
        (_FORE_Y, fore, fore == "aback"),
        (_MAIN_Y, main, main == "aback"),
        (_TRIM_Y, "on" if auto_trim else "off", not auto_trim),
    ):
        style, colour = (theme.SMALL_STRONG, theme.CAUTION) if highlighted else (theme.SMALL, theme.IVORY)
        ctx.draw_text(_RIGHT, y, state, style, colour, RIGHT)
