"""Highlights what an instruction refers to: a HUD element, the target ship, or a waypoint."""

import math
from itertools import pairwise

import numpy as np

from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.lessons.variables import Waypoint
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.instruments import readouts, ship_status, weather
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects
from navalsim_view.ui.hud.layout import KEY_HINT_HEIGHT, compute_layout
from navalsim_view.ui.hud.overview import signals

_ORDER_PARTS = ("port-shot", "boarders", "starboard-shot")
_WAYPOINT_RADIUS_M = 30
_RING = _WAYPOINT_RADIUS_M * np.exp(1j * np.linspace(0, math.tau, 33))
_ARROW = ((-5.0, -26.0), (5.0, -26.0), (5.0, -14.0), (13.0, -14.0), (0.0, 0.0), (-13.0, -14.0), (-5.0, -14.0))
_PULSE_HZ, _TAB_CLEARANCE, _MAX_ARROW_OFFSET = 0.8, 26, 30


def draw_highlight(
    ui: DrawList, frame: FrameInput, part: str | None, waypoint: Waypoint | None, clock_s: float
) -> None:
    offset = 4 + 4 * math.sin(math.tau * _PULSE_HZ * clock_s)
    if waypoint:
        _draw_waypoint(ui, frame, waypoint, offset)
    if part is None or not (rect := _get_part_rect(ui, frame, part)):
        return
    corner = rect.width / 2 + 4 if part in ("rose", "minimap") else 6
    ui.draw_rect(rect.inset(-5), theme.INK, corner + 1, stroke=5)
    ui.draw_rect(rect.inset(-4), theme.CAUTION, corner, stroke=3)
    if part in ("speed", "helm", "trim", "tally", "morale", "masts", "weather", "staysails"):
        y = min(rect.centre[1], rect.y + _MAX_ARROW_OFFSET)
        ui.draw_cached(rect.right + 6 + offset, y, _draw_arrow, angle_deg=90)
    elif part not in ("target", "signals", *_ORDER_PARTS):
        ui.draw_cached(rect.centre[0], rect.y - _TAB_CLEARANCE - offset, _draw_arrow)


def _get_part_rect(ui: DrawList, frame: FrameInput, part: str) -> Rect | None:
    rects = compute_layout(ui.bounds, frame.state.snapshot.features)
    if part == "target":
        target = frame.overlays.target_index
        return None if target is None else compute_ship_rects(ui, frame.state, frame.camera).get(target)
    if part == "morale" and frame.overlays.ship_index is not None:
        ship = frame.state.snapshot.ships[frame.overlays.ship_index]
        return rects.ship_status._replace(height=ship_status.measure_height(ui, ship))
    port, sail, starboard = rects.stations.split_columns(3, 4)
    return {
        "rose": rects.compass,
        **{name: row.translate(*rects.readouts[:2]) for name, row in readouts.SECTIONS.items()},
        "port-guns": port,
        "sail": sail,
        "starboard-guns": starboard,
        **dict(zip(_ORDER_PARTS, rects.orders.split_columns(3, 4), strict=True)),
        "masts": rects.masts,
        "weather": rects.weather,
        "staysails": weather.STAYSAILS_ROW.translate(*rects.weather[:2]),
        "tally": rects.tally,
        "minimap": rects.minimap,
        "signals": Rect(rects.content.right - signals.WIDTH, rects.content.y, signals.WIDTH, KEY_HINT_HEIGHT),
    }.get(part)


def _draw_waypoint(ui: DrawList, frame: FrameInput, waypoint: Waypoint, offset: float) -> None:
    """Draw a ring and an arrow at `waypoint`, or if it is off screen, an arrow at the nearer side."""
    ring = complex(waypoint.x_m, waypoint.y_m) + _RING
    projected = frame.camera.project(np.column_stack([ring.real, ring.imag, 0 * ring.real]), ui.size)
    points, safe_area = (projected[:, :2] / ui.atlas.scale).tolist(), ui.bounds.inset(60)
    x, y = np.mean(points, axis=0).tolist()
    if projected[:, 2].min() > 1 and safe_area.contains(x, y):
        for (x0, y0), (x1, y1) in pairwise(points):
            ui.draw_line(x0, y0, x1, y1, theme.CAUTION, 2.5)
        ui.draw_cached(x, y - offset, _draw_labelled_arrow)
    else:
        is_right = x > safe_area.centre[0]
        x, y = safe_area.right - offset if is_right else safe_area.x + offset, safe_area.centre[1]
        ui.draw_cached(x, y, _draw_arrow, angle_deg=-90 if is_right else 90)
        ui.draw_cached(x + (-14 if is_right else 14), y + 16, _draw_label)


def _draw_arrow(ctx: DrawContext) -> None:
    ctx.draw_polygon(0, 0, _ARROW, theme.INK, stroke=3)
    ctx.draw_polygon(0, 0, _ARROW, theme.CAUTION)


def _draw_labelled_arrow(ctx: DrawContext) -> None:
    _draw_arrow(ctx)
    _draw_label(ctx)


def _draw_label(ctx: DrawContext) -> None:
    ctx.draw_rect(Rect(-23, -48, 46, 19), theme.LABEL, theme.CORNER)
    ctx.draw_text(0, -38.5, "Mark", theme.SMALL_STRONG, theme.CAUTION, CENTRE)
