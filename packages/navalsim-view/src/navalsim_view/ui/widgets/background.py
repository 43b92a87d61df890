"""The background of screens with no 3D view: a compass rose with rhumb lines."""

import math

from navalsim_core import units
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext, DrawList

_RADIUS = 150


def draw_background(ui: DrawList) -> None:
    x, y = ui.bounds.width / 2, ui.bounds.height * 0.31
    length = math.hypot(x, ui.bounds.height)
    for point in range(32):
        ui.draw_cached(x, y, _draw_rhumb_line, length, point % 4 == 0, angle_deg=point * units.POINT_DEG)
    for radius in (_RADIUS, _RADIUS - 8):
        ui.draw_arc(x, y, radius, theme.BORDER, width=1)
    for start, step, fraction in ((2, 4, 0.52), (4, 8, 0.72), (0, 8, 0.94)):
        for point in range(start, 32, step):
            ui.draw_cached(x, y, _draw_compass_point, _RADIUS * fraction, angle_deg=point * units.POINT_DEG)


def _draw_rhumb_line(ctx: DrawContext, length: float, principal: bool) -> None:
    ctx.draw_line(0, 8 - _RADIUS, 0, -length, theme.scale_alpha(theme.BRASS, 0.24 if principal else 0.1))


def _draw_compass_point(ctx: DrawContext, length: float) -> None:
    half_width = length * 0.12
    outline = ((0.0, 0.0), (-half_width, -half_width), (0.0, -length), (half_width, -half_width))
    ctx.draw_polygon(0, 0, outline, theme.INK)
    ctx.draw_polygon(0, 0, outline[:3], theme.BORDER)
    ctx.draw_polygon(0, 0, outline, theme.BORDER, stroke=1)
