"""A plan of every ship's track, north up, with the ships where they were at the selected time."""

import math
from itertools import pairwise

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core import Review, Ship, units
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import strings
from navalsim_view.ui.widgets.layout import Widget

_MAX_SEGMENTS, _MAX_SEGMENTS_PER_SHIP = 1200, 160
_MIN_SPAN_M, _MARGIN, _HULL_LENGTH = 300, 24, 14
_SCALE_BARS_YD = (50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)


@frozen
class TrackPlan(Widget):
    review: Review
    selected_s: float

    def draw(self, ui: DrawList, rect: Rect) -> None:
        ships = self.review.snapshot.ships
        tracks = {name: column.reshape(-1, len(ships)) for name, column in self.review.history.tracks.items()}
        times_s = tracks["time_s"][:, 0]
        selected_row = min(int(times_s.searchsorted(self.selected_s)), len(times_s) - 1)
        segment_count = min(_MAX_SEGMENTS // len(ships), _MAX_SEGMENTS_PER_SHIP)
        rows = np.union1d(np.linspace(0, len(times_s) - 1, segment_count + 1, dtype=int), [selected_row])
        xs, ys, points_per_m = _project(tracks["x_m"][rows], tracks["y_m"][rows], rect.inset(_MARGIN))
        past_count = int(rows.searchsorted(selected_row))

        ui.draw_rect(rect, theme.scale_alpha(theme.TINT, 0.5))
        for ship in ships:
            colour = get_side_colour(ship, self.review.side)
            faint = theme.scale_alpha(colour, 0.22)
            points = zip(xs[:, ship.index].tolist(), ys[:, ship.index].tolist(), strict=True)
            for index, (start, end) in enumerate(pairwise(points)):
                ui.draw_line(*start, *end, colour if index < past_count else faint, 1.25)
        for ship in ships:
            position = float(xs[past_count, ship.index]), float(ys[past_count, ship.index])
            self._draw_ship(ui, ship, *position, float(tracks["heading_deg"][selected_row, ship.index]))
        self._draw_legend(ui, rect, points_per_m)

    def _draw_ship(self, ui: DrawList, ship: Ship, x: float, y: float, heading_deg: float) -> None:
        """Draw a numbered disc with a pointer along the heading. It is hollow once `ship` has struck."""
        colour, angle = get_side_colour(ship, self.review.side), math.radians(heading_deg)
        has_struck = ship.struck_at_s is not None and ship.struck_at_s <= self.selected_s
        ui.draw_line(x, y, x + _HULL_LENGTH * math.sin(angle), y - _HULL_LENGTH * math.cos(angle), colour, 3)
        ui.draw_arc(x, y, 8, colour)
        if has_struck:
            ui.draw_arc(x, y, 6.75, theme.PAPER)
        ui.draw_text(x, y, str(ship.index + 1), theme.KEY, colour if has_struck else theme.PAPER, CENTRE)

    def _draw_legend(self, ui: DrawList, rect: Rect, points_per_m: float) -> None:
        wind = strings.format_bearing(self.review.snapshot.wind.from_deg)
        y, points_per_yd = rect.bottom - 11, points_per_m * units.YARD_M
        ui.draw_text(rect.right - 8, y, f"North is up. Wind from {wind}.", theme.SMALL, theme.SEPIA, RIGHT)
        if lengths_yd := [length for length in _SCALE_BARS_YD if length * points_per_yd <= rect.width / 4]:
            bar = Rect(rect.x + 8, y - 1, lengths_yd[-1] * points_per_yd, 2)
            ui.draw_rect(bar, theme.SEPIA)
            ui.draw_text(bar.right + 6, y, f"{lengths_yd[-1]:,} yd", theme.SMALL, theme.SEPIA)


def get_side_colour(ship: Ship, own_side: str) -> theme.Colour:
    return theme.OWN_INK if ship.side == own_side else theme.ALARM


def _project(
    x_m: NDArray[np.float64], y_m: NDArray[np.float64], rect: Rect
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """Return the screen coordinates of the positions, fitted to `rect`, and the scale in points per metre."""
    scale = float(
        min(rect.width / max(np.ptp(x_m), _MIN_SPAN_M), rect.height / max(np.ptp(y_m), _MIN_SPAN_M))
    )
    xs = rect.centre[0] + scale * (x_m - (x_m.min() + x_m.max()) / 2)
    ys = rect.centre[1] - scale * (y_m - (y_m.min() + y_m.max()) / 2)
    return xs, ys, scale
