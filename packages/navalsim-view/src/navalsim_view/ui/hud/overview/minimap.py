"""The minimap of ships, wind and formation slots, centred on the followed ship with its bow up."""

import cmath
import math

from navalsim_core import Ship
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext, DrawList
from navalsim_view.ui.hud.instruments.compass import RADIUS
from navalsim_view.ui.widgets import indicators

_MAX_RADIUS = RADIUS - 9
"""Ships beyond this radius are clamped to it and faded."""
_RANGE_LIMITS_M = (330.0, 2500.0)
_NEAR_M, _MARGIN_FACTOR = 700.0, 1.15
_HULL = ((0.0, -6.5), (2.6, -1.5), (2.2, 5.0), (-2.2, 5.0), (-2.6, -1.5))
_WIND_ARROW = ((-5.0, -RADIUS - 5.0), (0.0, -RADIUS - 2.0), (5.0, -RADIUS - 5.0), (0.0, -RADIUS + 9.0))


def compute_range_m(frame: FrameInput, ship_index: int) -> float:
    """Return the map radius that includes the target, nearby ships and formation slots of `ship_index`."""
    snapshot, target = frame.state.snapshot, frame.overlays.target_index
    own_ship = snapshot.ships[ship_index]
    positions = [(own_ship.x_m, own_ship.y_m), *_get_formation_slots(frame, own_ship)]
    positions += [] if target is None else [(snapshot.ships[target].x_m, snapshot.ships[target].y_m)]
    ranges_m = snapshot.ranges_m(ship_index)
    farthest_m = max(
        *(math.dist(position, positions[0]) for position in positions), *ranges_m[ranges_m < _NEAR_M]
    )
    return min(max(_MARGIN_FACTOR * farthest_m, _RANGE_LIMITS_M[0]), _RANGE_LIMITS_M[1])


def draw_minimap(
    ui: DrawList, x: float, y: float, frame: FrameInput, ship_index: int, range_m: float
) -> None:
    state, camera, overlays = frame
    ships, headings_deg = state.snapshot.ships, state.heading_deg.tolist()
    positions = (state.x_m - 1j * state.y_m).tolist()  # screen axes: right + down j
    own_ship, up_deg = ships[ship_index], headings_deg[ship_index]
    scale = cmath.rect(_MAX_RADIUS / range_m, -math.radians(up_deg))

    ui.draw_cached(x, y, _draw_background)
    ui.draw_cached(x, y, _draw_view_cone, angle_deg=camera.facing_deg - up_deg)
    if rings := overlays.rings:
        for angle_deg, (_, far_m), readiness in zip((-90, 90), rings.ranges_m, rings.readiness, strict=True):
            radius = min(round(2 * far_m * abs(scale)) / 2, _MAX_RADIUS)
            arc, opacity = (radius, rings.arc_deg), 0.35 + 0.65 * readiness
            ui.draw_cached(x, y, _draw_firing_arc, *arc, angle_deg=angle_deg, opacity=opacity)
    ui.draw_cached(x, y, _draw_wind, angle_deg=state.snapshot.wind.from_deg - up_deg)
    for x_m, y_m in _get_formation_slots(frame, own_ship):
        if abs(offset := (complex(x_m, -y_m) - positions[ship_index]) * scale) < _MAX_RADIUS:
            ui.draw_cached(x + offset.real, y + offset.imag, _draw_slot)
    for other, position, heading_deg in zip(ships, positions, headings_deg, strict=True):
        offset = (position - positions[ship_index]) * scale
        overshoot = max(abs(offset) / _MAX_RADIUS, 1)
        offset /= overshoot
        is_target = other.index == overlays.target_index
        style = indicators.get_ship_colour(other, own_ship), other.active, is_target
        angle_deg, opacity = heading_deg - up_deg, max(2 - overshoot**4, 0.45) if overshoot > 1 else 1
        ui.draw_cached(
            x + offset.real, y + offset.imag, _draw_ship, *style, angle_deg=angle_deg, opacity=opacity
        )


def _get_formation_slots(frame: FrameInput, own_ship: Ship) -> list[tuple[float, float]]:
    snapshot = frame.state.snapshot
    allies = (ship for ship in snapshot.ships if ship.place and ship.is_ally_of(own_ship))
    return [slot for ship in allies if (slot := snapshot.place_m(ship.index))]


def _draw_background(ctx: DrawContext) -> None:
    ctx.draw_arc(0, 0, RADIUS, theme.scale_alpha(theme.INK, 0.86))
    ctx.draw_arc(0, 0, RADIUS, theme.BRASS, width=1.5)


def _draw_view_cone(ctx: DrawContext) -> None:
    ctx.draw_arc(0, 0, RADIUS - 2, theme.scale_alpha(theme.IVORY, 0.06), spread_deg=40)


def _draw_firing_arc(ctx: DrawContext, radius: float, arc_deg: float) -> None:
    ctx.draw_arc(0, 0, radius, theme.scale_alpha(theme.BRASS, 0.35), spread_deg=arc_deg)


def _draw_wind(ctx: DrawContext) -> None:
    for x in (-46, 0, 46):
        half_length = math.sqrt((RADIUS - 6) ** 2 - x**2)
        ctx.draw_line(x, -half_length, x, half_length, theme.scale_alpha(theme.GREY, 0.14))
    ctx.draw_polygon(0, 0, _WIND_ARROW, theme.INK, stroke=2.5)
    ctx.draw_polygon(0, 0, _WIND_ARROW, theme.IVORY)


def _draw_slot(ctx: DrawContext) -> None:
    ctx.draw_arc(0, 0, 3.5, theme.FRIEND, width=1)


def _draw_ship(ctx: DrawContext, colour: theme.Colour, active: bool, is_target: bool) -> None:
    if is_target:
        ctx.draw_arc(0, 0, 10, colour, width=1)
    ctx.draw_polygon(0, 0, _HULL, colour, stroke=0 if active else 1)
