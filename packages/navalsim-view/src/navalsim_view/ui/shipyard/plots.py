"""Plots of speed by heading and weight of fire by range, drawn from the origin with one curve per class."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from navalsim_core import units
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawContext
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.shipyard import legend
from navalsim_view.ui.shipyard.class_summary import Performance

Path = Sequence[tuple[float, float]]
Plot = Callable[[DrawContext, tuple[Performance, ...], float, float], None]

_GRID = theme.scale_alpha(theme.SEPIA, 0.22)
_THICK, _THIN = 2.0, 1.1
_DASH_LENGTH = 4.0


def draw_polar(ctx: DrawContext, performances: tuple[Performance, ...], width: float, height: float) -> None:
    """Plot speed as radius against heading, with the wind from the top, in `width` by `height` points."""
    radius = min(width / 2 - 26, height / 2 - 20)
    x, y = width / 2, height / 2 + 3
    rings = _compute_ticks(
        max(speed for performance in performances for _, speed in performance.polar), max_steps=4
    )

    def to_point(angle_deg: float, distance: float) -> tuple[float, float]:
        return x + distance * math.sin(math.radians(angle_deg)), y - distance * math.cos(
            math.radians(angle_deg)
        )

    for point in range(32):
        angle_deg = point * units.POINT_DEG
        ctx.draw_line(
            *to_point(angle_deg, radius - 4 if point % 4 else 0), *to_point(angle_deg, radius), theme.DIVIDER
        )
    for ring in rings[1:]:
        ctx.draw_arc(x, y, radius * ring / rings[-1], theme.SEPIA if ring == rings[-1] else _GRID, width=1)
    for performance, colour in zip(performances, legend.COLOURS, strict=False):
        for tack in (1, -1):
            path = [to_point(tack * angle, radius * speed / rings[-1]) for angle, speed in performance.polar]
            _draw_dashed(ctx, [(x, y), path[0]], colour)
            _draw_polyline(ctx, path, colour, _THICK)
            for curve in performance.light_polars.values():
                path = [to_point(tack * angle, radius * speed / rings[-1]) for angle, speed in curve]
                _draw_polyline(ctx, path, colour, _THIN)
    if winds := " and ".join(map(str, performances[0].light_polars)):
        ctx.draw_text(0, 6, "Fine: winds of", theme.KEY, theme.SEPIA)
        ctx.draw_text(0, 19, f"{winds} kn", theme.KEY, theme.SEPIA)
    for ring in rings[1:]:
        label, ring_y = f"{ring:g}", y - radius * ring / rings[-1]
        ctx.draw_rect(Rect(x - 8, ring_y - 6, 16, 12), theme.PAPER, 6)
        ctx.draw_text(x, ring_y, label, theme.KEY, theme.SEPIA, CENTRE)
    ctx.draw_text(x, y - radius - 13, "Wind ↓", theme.KEY, theme.SEPIA, CENTRE)
    for angle_deg in (45, 90, 135, 180, -135, -90, -45):
        label_x, label_y = to_point(angle_deg, radius + (10 if angle_deg == 180 else 15))
        ctx.draw_text(label_x, label_y, f"{abs(angle_deg)}°", theme.KEY, theme.SEPIA, CENTRE)


def draw_fire_plot(
    ctx: DrawContext, performances: tuple[Performance, ...], width: float, height: float
) -> None:
    ranges_yd = _compute_ticks(
        max(performance.in_range_curve[-1][0] for performance in performances), max_steps=5
    )
    weights_lb = _compute_ticks(
        max(performance.in_range_curve[0][1] for performance in performances), max_steps=6
    )
    left = max(ctx.measure_text(f"{tick:,g}", theme.KEY) for tick in weights_lb) + 5
    area = Rect(left, 28, width - left - 14, height - 28 - 32)

    def to_point(range_yd: float, weight_lb: float) -> tuple[float, float]:
        return area.x + area.width * range_yd / ranges_yd[
            -1
        ], area.bottom - area.height * weight_lb / weights_lb[-1]

    for range_yd in ranges_yd:
        x, _ = to_point(range_yd, 0)
        ctx.draw_rect(Rect(x, area.y, 1, area.height), _GRID if range_yd else theme.SEPIA)
        ctx.draw_text(x, area.bottom + 10, f"{range_yd:,g}", theme.KEY, theme.SEPIA, CENTRE)
    for weight_lb in weights_lb:
        _, y = to_point(0, weight_lb)
        ctx.draw_rect(Rect(area.x, y, area.width, 1), _GRID if weight_lb else theme.SEPIA)
        ctx.draw_text(area.x - 5, y, f"{weight_lb:,g}", theme.KEY, theme.SEPIA, RIGHT)
    ctx.draw_text(area.centre[0], area.bottom + 25, "Range, yd", theme.KEY, theme.SEPIA, CENTRE)
    for performance, colour in zip(performances, legend.COLOURS, strict=False):
        hit_path = [to_point(*point) for point in performance.hit_curve]
        _draw_hatching(ctx, hit_path, area.bottom, colour)
        _draw_dashed(ctx, [to_point(*point) for point in performance.in_range_curve], colour)
        _draw_polyline(ctx, hit_path, colour, _THICK)
    _draw_dashed(ctx, [(area.x, 12), (area.x + 20, 12)], theme.SEPIA)
    x = area.x + 25 + ctx.draw_text(area.x + 25, 12, "Reaches", theme.KEY, theme.SEPIA) + 12
    _draw_polyline(ctx, [(x, 12), (x + 20, 12)], theme.SEPIA, _THICK)
    ctx.draw_text(x + 25, 12, "Expected to hit", theme.KEY, theme.SEPIA)


def _compute_ticks(max_value: float, max_steps: int) -> list[float]:
    """Return round tick values from 0 to at least `max_value`, in at most `max_steps` steps."""
    min_step = max(max_value, 1) / max_steps
    steps = (factor * 10.0 ** math.floor(math.log10(min_step)) for factor in (1, 2, 4, 5, 10))
    step = next(candidate for candidate in steps if candidate >= min_step)
    return [step * tick for tick in range(math.ceil(max(max_value, 1) / step) + 1)]


def _draw_polyline(ctx: DrawContext, path: Path, colour: theme.Colour, width: float) -> None:
    for start, end in pairwise(path):
        ctx.draw_line(*start, *end, colour, width)
        ctx.draw_arc(*end, width / 2, colour)


def _draw_dashed(ctx: DrawContext, path: Path, colour: theme.Colour) -> None:
    for start, end in pairwise(path):
        dash_count = math.ceil(math.dist(start, end) / (2 * _DASH_LENGTH))
        points = np.linspace(start, end, 2 * dash_count).tolist()
        for (x0, y0), (x1, y1) in zip(points[::2], points[1::2], strict=True):
            ctx.draw_line(x0, y0, x1, y1, colour, _THIN)


def _draw_hatching(ctx: DrawContext, path: Path, bottom: float, colour: theme.Colour) -> None:
    """Fill the area between `path` and `bottom` with vertical lines."""
    xs, ys = np.transpose(path)
    for x in np.arange(xs[0] + 2, xs[-1], 3).tolist():
        ctx.draw_line(x, float(np.interp(x, xs, ys)), x, bottom, theme.scale_alpha(colour, 0.3), 0.8)
