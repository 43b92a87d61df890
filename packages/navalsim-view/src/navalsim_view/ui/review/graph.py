"""The graph of win probability over time, which is also the slider that selects a time."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core import Review
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawList, Handlers
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import strings
from navalsim_view.ui.widgets.buttons import draw_focus_ring
from navalsim_view.ui.widgets.layout import Widget

GRAPH = ("graph",)

_AXIS_WIDTH, _AXIS_HEIGHT, _BADGE_RADIUS = 38, 20, 9
_TICK_INTERVALS_S = (10, 30, 60, 120, 300, 600, 1800, 3600, 4 * 3600)
_MAX_TICKS = 9
_STEP_S = 10
_FILL_STRIP_WIDTH = 3


@frozen
class ProbabilityGraph(Widget):
    review: Review
    selected_s: float
    on_select: Callable[[float], object]

    def draw(self, ui: DrawList, rect: Rect) -> None:
        plot = Rect(rect.x + _AXIS_WIDTH, rect.y, rect.width - _AXIS_WIDTH - 4, rect.height - _AXIS_HEIGHT)
        handlers = Handlers(
            on_drag=lambda x, _: self.on_select(round((x - plot.x) / plot.width * self._duration_s)),
            on_step=lambda step: self.on_select(self.selected_s + step * _STEP_S),
        )
        ui.add_button(GRAPH, plot, handlers)
        self._draw_axes(ui, plot)
        if len(self.review.time_s) > 1:
            self._draw_curve(ui, plot)
        for number, point in enumerate(self.review.turning_points, 1):
            left, right = self._to_x(plot, point.time_s), self._to_x(plot, point.until_s)
            colour = get_change_colour(point.change)
            ui.draw_rect(plot._replace(x=left, width=right - left), theme.scale_alpha(colour, 0.13))
            draw_badge(ui, (left + right) / 2, plot.y, number, colour)
        cursor_x = self._to_x(plot, self.selected_s)
        ui.draw_rect(plot._replace(x=cursor_x - 1, width=2), theme.SEPIA)
        ui.draw_arc(cursor_x, plot.bottom, 5, theme.SEPIA)
        draw_focus_ring(ui, GRAPH, plot)

    @property
    def _duration_s(self) -> float:
        return max(self.review.snapshot.time_s, 1)

    def _to_x(self, plot: Rect, time_s: float) -> float:
        return plot.x + plot.width * time_s / self._duration_s

    def _draw_axes(self, ui: DrawList, plot: Rect) -> None:
        ui.draw_rect(plot, theme.scale_alpha(theme.TINT, 0.5))
        for percent in range(0, 101, 25):
            y = plot.bottom - plot.height * percent / 100
            ui.draw_rect(plot._replace(y=y, height=1), theme.SEPIA if percent == 50 else theme.ROW_DIVIDER)
            if percent % 50 == 0:
                ui.draw_text(plot.x - 7, y, f"{percent}%", theme.SMALL, theme.SEPIA, RIGHT)
        interval_s = next(step for step in _TICK_INTERVALS_S if self._duration_s < _MAX_TICKS * step)
        for time_s in range(0, int(self._duration_s) + 1, interval_s):
            x, label = self._to_x(plot, time_s), strings.format_time(time_s)
            ui.draw_rect(plot._replace(x=x, width=1), theme.ROW_DIVIDER)
            ui.draw_text(min(x, plot.right - 10), plot.bottom + 14, label, theme.SMALL, theme.SEPIA, CENTRE)

    def _draw_curve(self, ui: DrawList, plot: Rect) -> None:
        """Draw the estimates as a line, filled to even odds in the colour of the side that leads."""
        xs = [self._to_x(plot, time_s) for time_s in self.review.time_s.tolist()]
        ys, middle_y = (plot.bottom - plot.height * self.review.win_probability).tolist(), plot.centre[1]
        strip_xs = np.arange(xs[0], xs[-1] - _FILL_STRIP_WIDTH / 2, _FILL_STRIP_WIDTH)
        strip_ys = np.interp(strip_xs + _FILL_STRIP_WIDTH / 2, xs, ys)
        for x, y in zip(strip_xs.tolist(), strip_ys.tolist(), strict=True):
            colour = theme.scale_alpha(get_change_colour(middle_y - y), 0.22)
            ui.draw_rect(Rect(x, min(y, middle_y), _FILL_STRIP_WIDTH, abs(y - middle_y)), colour)
        for start, end in pairwise(zip(xs, ys, strict=True)):
            ui.draw_line(*start, *end, theme.INK, 2)
        for x, y, error in zip(xs, ys, (plot.height * _compute_errors(self.review)).tolist(), strict=True):
            top, bottom = max(y - error, plot.y), min(y + error, plot.bottom)
            ui.draw_rect(Rect(x - 0.5, top, 1, bottom - top), theme.scale_alpha(theme.INK, 0.4))
            ui.draw_arc(x, y, 2.5, theme.INK)


def _compute_errors(review: Review) -> NDArray[np.float64]:
    """Return each estimate's standard error, with one win and one loss added so that none is zero."""
    counts = review.rollout_count + 2
    probabilities = (review.win_probability * review.rollout_count + 1) / counts
    return np.sqrt(probabilities * (1 - probabilities) / counts)


def get_change_colour(change: float) -> theme.Colour:
    return theme.OWN_INK if change > 0 else theme.ALARM


def draw_badge(ui: DrawList, x: float, y: float, number: int, colour: theme.Colour) -> None:
    """Draw the number that links a turning point's row to its interval on the graph."""
    ui.draw_arc(x, y, _BADGE_RADIUS, colour)
    ui.draw_text(x, y, str(number), theme.SMALL_STRONG, theme.PAPER, CENTRE)
