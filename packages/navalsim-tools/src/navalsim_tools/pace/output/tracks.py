"""A top-down plot of one match's tracks, with markers for rakes, tacks and strikes."""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Wedge
from matplotlib.path import Path
from numpy.typing import NDArray

from navalsim_core import EVENT_KINDS, Ship
from navalsim_tools.colours import COLOURS
from navalsim_tools.geometry import to_east_north
from navalsim_tools.pace.execution import manoeuvre_detection
from navalsim_tools.pace.execution.manoeuvre_detection import Columns
from navalsim_tools.pace.execution.runner import MatchOutput

_FIRING_BIN_S = 5
_BROADSIDE_GAP_S = 10
_MIN_RAKE_FRACTION = 0.01
"""The minimum casualty fraction for a rake to get a marker, so that stray balls are not shown."""
_HULL_OUTLINE = np.array([(0.5, 0), (0.22, 0.14), (-0.5, 0.11), (-0.5, -0.11), (0.22, -0.14)])
_FLAG = Path([(0, 0), (0, 1), (0.7, 1), (0.7, 0.55), (0, 0.55), (0, 0)])


def draw_tracks(figure: Figure, output: MatchOutput) -> None:
    """Draw each ship's track in `output`, thicker where it fired, and its hull at its final position."""
    figure.set_size_inches(3.5, 3.5)
    axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
    figure.set_layout_engine("none")
    events, tracks = output.collector.get_history()
    snapshot = output.collector.snapshot
    setups = output.battle.setup.ships
    ships = [ship for ship in snapshot.ships if not setups[ship.index].frozen] or snapshot.ships
    x_m, y_m = (tracks[name][:, [ship.index for ship in ships]] for name in ("x_m", "y_m"))
    extent_m = 0.6 * max(np.ptp(x_m), np.ptp(y_m), 250)
    scale = 1 if len(ships) <= 2 else 0.55
    shot = events["kind"] == EVENT_KINDS.index("shot")
    for ship, east, north in zip(ships, x_m.T, y_m.T, strict=True):
        colour = COLOURS[ship.side]
        axes.plot(east, north, color=colour, linewidth=0.8 * scale, alpha=0.75)
        axes.plot(east[0], north[0], "o", color=colour, markersize=4 * scale, markerfacecolor="white")
        shot_times_s = events["time_s"][shot & (events["ship"] == ship.index)]
        firing = np.isin(tracks["time_s"] // _FIRING_BIN_S, shot_times_s // _FIRING_BIN_S)
        axes.plot(np.where(firing, east, np.nan), north, color=colour, linewidth=2.4 * scale)
        face = colour if ship.active else "white"
        hull = _compute_hull_outline(ship, max(ship.length_m, 0.1 * extent_m * scale))
        axes.add_patch(Polygon(hull, facecolor=face, edgecolor=colour, linewidth=0.9 * scale, zorder=3))
        _draw_rakes(axes, ship, events, scale)
        if ship.struck_at_s is not None:
            position = (np.interp(ship.struck_at_s, tracks["time_s"], values) for values in (east, north))
            axes.plot(
                *position, marker=_FLAG, color=COLOURS["ink"], mfc="white", mew=0.8, ms=22 * scale, zorder=5
            )
    for tack in output.collector.list_tacks(tracks):
        position = (tracks[name][tack.sample_index, tack.ship] for name in ("x_m", "y_m"))
        colour = COLOURS[snapshot.ships[tack.ship].side]
        marker = "^" if tack.succeeded else "X"
        axes.plot(*position, marker, color=colour, mec="white", mew=0.5, ms=8 * scale, zorder=4)
    if output.result.parallel_s is not None:
        minutes = (tracks["time_s"] % 60 == 0) & (tracks["time_s"] >= output.result.first_shot_s)
        axes.plot(x_m[minutes].T, y_m[minutes].T, ":", color=COLOURS["faint"], linewidth=0.6, zorder=1)
    centre_x, centre_y = ((values.min() + values.max()) / 2 for values in (x_m, y_m))
    axes.set(xlim=(centre_x - extent_m, centre_x + extent_m), ylim=(centre_y - extent_m, centre_y + extent_m))
    axes.set_axis_off()
    _draw_legend(axes, 2 * extent_m, tracks["wind_from_deg"])


def _draw_rakes(axes: Any, ship: Ship, events: Columns, scale: float) -> None:
    """Draw a star at the first impact of each broadside that raked `ship`."""
    hits = np.flatnonzero(manoeuvre_detection.find_rakes(events) & (events["other"] == ship.index))
    for rake in np.split(hits, np.flatnonzero(np.diff(events["time_s"][hits]) > _BROADSIDE_GAP_S) + 1):
        if (loss := events["casualties"][rake].sum() / ship.complement) >= _MIN_RAKE_FRACTION:
            x_m, y_m = events["x_m"][rake[0]], events["y_m"][rake[0]]
            size = (6 + 25 * math.sqrt(loss)) * scale
            axes.plot(
                x_m, y_m, "*", color=COLOURS["gold"], mec=COLOURS[ship.side], mew=0.5, ms=size, zorder=4
            )


def _compute_hull_outline(ship: Ship, length_m: float) -> Any:
    along, across = _HULL_OUTLINE.T * length_m
    east, north = to_east_north(1, ship.heading_deg)
    return np.c_[ship.x_m + along * east + across * north, ship.y_m + along * north - across * east]


def _draw_legend(axes: Any, width_m: float, winds_deg: NDArray[Any]) -> None:
    """Draw a scale bar, an arrow for the mean of `winds_deg`, and a wedge that spans their range."""
    style = {"color": COLOURS["faint"], "transform": axes.transAxes}
    bar_m = float(f"{width_m / 5:.1g}")
    axes.plot([0.04, 0.04 + bar_m / width_m], [0.035, 0.035], linewidth=1, **style)
    axes.text(0.04, 0.05, f"{bar_m:,.0f} m", size=8, **style)
    east, north = to_east_north(0.035, winds_deg.mean())
    if np.ptp(winds_deg):
        tip, edges_deg = (0.94 - east, 0.94 - north), (90 - winds_deg.max(), 90 - winds_deg.min())
        axes.add_patch(Wedge(tip, 0.08, *edges_deg, alpha=0.3, linewidth=0, **style))
    axes.arrow(
        0.94 + east, 0.94 + north, -2 * east, -2 * north, head_width=0.018, length_includes_head=True, **style
    )
    axes.text(0.9, 0.94, "wind", size=8, ha="right", va="center", **style)
