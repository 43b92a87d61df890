"""The compass. The ship is drawn bow up, and the card and wind arrow rotate around it."""

import math

from navalsim_core import Ship, ShipClass, Wind, Yards, units
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.geometry.hull_surface import compute_outline
from navalsim_view.render.ship.model.masts import get_mast_positions_m
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawContext, DrawList
from navalsim_view.ui.hud.instruments import weather
from navalsim_view.ui.widgets import indicators

RADIUS = 84

_WARNING_MARGIN_DEG = units.POINT_DEG / 2
"""The warning starts half a point outside the no-go limit."""
_MIN_DRAWING_PRESSURE = 0.08
_CARD_RADIUS = RADIUS - 4
_LETTER_RADIUS = RADIUS - 19
_HULL_LENGTH, _BOWSPRIT_LENGTH = 74, 8
_YARD_LENGTHS = (40, 44, 34)
_WIND_ARROW = (
    (-1.5, -56.0),
    (1.5, -56.0),
    (1.5, -47.0),
    (6.0, -49.0),
    (0.0, -36.0),
    (-6.0, -49.0),
    (-1.5, -47.0),
)
_TARGET_MARKER = ((0.0, -RADIUS - 7.0), (5.0, -RADIUS), (0.0, -RADIUS + 7.0), (-5.0, -RADIUS))
_LUBBER_MARK = ((-5.0, -RADIUS - 4.0), (5.0, -RADIUS - 4.0), (0.0, -RADIUS + 6.0))


def draw_compass(
    ui: DrawList, x: float, y: float, state: InterpolatedState, ship: Ship, target: int | None
) -> None:
    """Draw the compass of `ship` at (`x`, `y`). It shows the mean wind, so gusts cause no jitter."""
    heading_deg, wind = float(state.heading_deg[ship.index]), state.snapshot.wind
    wind_deg = get_mean_wind_deg(wind, heading_deg)
    warning = get_wind_warning(ship, wind_deg)

    ui.draw_cached(x, y, _draw_background)
    ui.draw_cached(x, y, _draw_no_go_zone, ship.no_go_deg, bool(warning), ship.in_irons, angle_deg=wind_deg)
    ui.draw_cached(x, y, _draw_card, angle_deg=-heading_deg)
    for index, letter in enumerate("NESW"):
        bearing = math.radians(90 * index - heading_deg)
        dx, dy = _LETTER_RADIUS * math.sin(bearing), _LETTER_RADIUS * math.cos(bearing)
        ui.draw_cached(x + dx, y - dy, _draw_letter, letter)
    ui.draw_cached(x, y, _draw_hull, ship.particulars)
    _draw_rig(ui, x, y, ship, leeward=1 if wind_deg > 0 else -1)
    ui.draw_cached(x, y, _draw_wind_arrow, angle_deg=wind_deg)
    if direction := weather.get_veer_direction(wind):
        ui.draw_cached(x, y, _draw_wind_shift, direction, angle_deg=wind_deg)
    if target is not None:
        ui.draw_cached(
            x, y, _draw_target_marker, angle_deg=state.get_bearing_deg(ship.index, target) - heading_deg
        )
    if warning:
        ui.draw_cached(x, y - RADIUS - 5, indicators.draw_warning, warning, ship.in_irons)


def get_mean_wind_deg(wind: Wind, heading_deg: float) -> float:
    """Return the angle of the mean `wind` from `heading_deg`, positive from starboard."""
    return math.remainder(wind.from_deg - heading_deg, 360)


def get_wind_warning(ship: Ship, wind_deg: float) -> str:
    margin_deg = abs(wind_deg) - ship.no_go_deg
    if not ship.active or margin_deg > _WARNING_MARGIN_DEG:
        return ""
    return "No-go zone" if margin_deg < 0 else "Near the limit"


def get_trim_status(ship: Ship, yards: Yards) -> str:
    """Return the status of the sail group `yards`: none, gone, furled, aback, drawing or shivering."""
    if not ship.masts:
        return "none"
    masts = ship.masts[:1] if yards is ship.fore else ship.masts[1:] or ship.masts
    if all(mast.lower.fell_to for mast in masts):
        return "gone"
    if not ship.canvas:
        return "furled"
    if yards.aback:
        return "aback"
    return "drawing" if yards.pressure > _MIN_DRAWING_PRESSURE else "shivering"


def _draw_rig(ui: DrawList, x: float, y: float, ship: Ship, leeward: int) -> None:
    """Draw yards or a boom per standing mast. A fore-and-aft fore group is the jib and any foresail."""
    fore_and_aft, offsets = ship.particulars.fore_and_aft_groups, _get_mast_offsets(ship)

    def draw_boom(yards: Yards, offset: float, length: float) -> None:
        status = get_trim_status(ship, yards)
        ui.draw_cached(x, y - offset, _draw_spar, 0, length, status, leeward, angle_deg=90 + yards.angle_deg)

    if "fore" in fore_and_aft and ship.masts and not ship.masts[0].lower.fell_to:
        draw_boom(ship.fore, _HULL_LENGTH / 2 + _BOWSPRIT_LENGTH, 28)
    for index, offset in enumerate(offsets):
        if ship.masts[index].lower.fell_to:
            continue
        group = "main" if index or (len(offsets) == 1 and "fore" in fore_and_aft) else "fore"
        yards = ship.main if group == "main" else ship.fore
        if group in fore_and_aft:
            length = offset - offsets[index + 1] if index + 1 < len(offsets) else min(44, offset + 44)
            draw_boom(yards, offset, length)
        else:
            length, belly = _YARD_LENGTHS[min(index, len(_YARD_LENGTHS) - 1)], 1 if yards.aback else -1
            spar = -length / 2, length, get_trim_status(ship, yards), belly
            ui.draw_cached(x, y - offset, _draw_spar, *spar, angle_deg=-yards.angle_deg)


def _get_mast_offsets(ship: Ship) -> list[float]:
    return [along_m / ship.length_m * _HULL_LENGTH for along_m in get_mast_positions_m(ship.particulars)]


def _draw_spar(ctx: DrawContext, start: float, length: float, status: str, belly: int) -> None:
    """Draw a spar along x. If its sail is drawing or aback, draw it curved toward the sign of `belly`."""
    colour = {"drawing": theme.IVORY, "aback": theme.CAUTION}.get(status, theme.GREY)
    if status in ("drawing", "aback"):
        curve = [(start + length * step / 12, belly * math.sin(math.pi * step / 12)) for step in range(13)]
        crescent = (*((x, 8 * y) for x, y in curve), *((x, 4 * y) for x, y in reversed(curve)))
        ctx.draw_polygon(0, 0, crescent, theme.INK, stroke=2)
        ctx.draw_polygon(0, 0, crescent, colour)
    ctx.draw_line(start, 0, start + length, 0, theme.BRASS if status == "drawing" else colour, 1.8)


def _draw_background(ctx: DrawContext) -> None:
    ctx.draw_arc(0, 0, RADIUS, theme.scale_alpha(theme.INK, 0.92))
    ctx.draw_arc(0, 0, RADIUS, theme.BRASS, width=1.5)
    ctx.draw_arc(0, 0, _CARD_RADIUS - 24, theme.TRACK, width=1)
    ctx.draw_polygon(0, 0, _LUBBER_MARK, theme.BRASS)
    for sign in (-1, 1):  # beam marks, where the guns bear
        ctx.draw_line(sign * (RADIUS - 3), 0, sign * (RADIUS + 4), 0, theme.BRASS, 4)


def _draw_card(ctx: DrawContext) -> None:
    for point in range(32):
        sin, cos = (function(math.radians(point * units.POINT_DEG)) for function in (math.sin, math.cos))
        length, width = (4, 1) if point % 2 else (6, 1) if point % 4 else (14 if point % 8 else 7, 1.5)
        inner = _CARD_RADIUS - length
        colour = theme.scale_alpha(theme.IVORY, 0.75)
        ctx.draw_line(_CARD_RADIUS * sin, _CARD_RADIUS * cos, inner * sin, inner * cos, colour, width)


def _draw_letter(ctx: DrawContext, letter: str) -> None:
    ctx.draw_text(0, 0, letter, theme.SMALL_STRONG, theme.BRASS if letter == "N" else theme.IVORY, CENTRE)


def _draw_no_go_zone(ctx: DrawContext, no_go_deg: float, is_near: bool, in_irons: bool) -> None:
    colour, alpha = (theme.ALARM, 0.55) if in_irons else (theme.GREY, 0.36 if is_near else 0.2)
    ctx.draw_arc(0, 0, RADIUS - 1.5, theme.scale_alpha(colour, alpha), spread_deg=no_go_deg)
    sin, cos = math.sin(math.radians(no_go_deg)), math.cos(math.radians(no_go_deg))
    for sign in (-sin, sin):
        ctx.draw_line(
            0, 0, sign * (RADIUS - 1), -cos * (RADIUS - 1), theme.scale_alpha(theme.IVORY, 0.7), 1.2
        )


def _draw_wind_arrow(ctx: DrawContext) -> None:
    ctx.draw_polygon(0, 0, _WIND_ARROW, theme.INK, stroke=2.5)
    ctx.draw_polygon(0, 0, _WIND_ARROW, theme.IVORY)


def _draw_wind_shift(ctx: DrawContext, direction: int) -> None:
    """Draw chevrons beside the wind arrow: clockwise if `direction` is 1, anticlockwise if -1."""
    for offset in (7.0, 13.0):
        base_x, tip_x = direction * offset, direction * (offset + 5)
        ctx.draw_polygon(0, 0, ((base_x, -57.0), (tip_x, -53.0), (base_x, -49.0)), theme.CAUTION)


def _draw_target_marker(ctx: DrawContext) -> None:
    ctx.draw_polygon(0, 0, _TARGET_MARKER, theme.INK, stroke=3)
    ctx.draw_polygon(0, 0, _TARGET_MARKER, theme.ENEMY)


def _draw_hull(ctx: DrawContext, particulars: ShipClass) -> None:
    outline = tuple(
        (x, -y) for x, y in (compute_outline(particulars) * _HULL_LENGTH / particulars.length_m).tolist()
    )
    ctx.draw_polygon(0, 0, outline, theme.INK)
    ctx.draw_polygon(0, 0, outline, theme.scale_alpha(theme.GREY, 0.26))
    ctx.draw_line(0, -_HULL_LENGTH / 2, 0, -_HULL_LENGTH / 2 - _BOWSPRIT_LENGTH, theme.BORDER, 1.5)
