"""A scene's storyboard image: a chart of its ship tracks and camera path, beside a contact sheet."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from navalsim_core import Scene
from navalsim_tools.colours import COLOURS
from navalsim_tools.geometry import to_east_north
from navalsim_tools.studio.camera_check import CameraSample
from navalsim_tools.studio.frame_renderer import render_frames, sample_states
from navalsim_tools.studio.render_settings import DRAFT
from navalsim_tools.studio.timeline import TimelineEvent

_ROWS, _COLUMNS = 4, 3
_TRACK_SAMPLES = 200
_INK, _GOLD, _WARNING = COLOURS["ink"], COLOURS["gold"], "#e0409a"
_MARKERS = {
    "first shot": ("o", "white", 6),
    "rake": ("*", _GOLD, 13),
    "mast-down": ("v", _GOLD, 8),
    "grapple": ("P", "white", 9),
    "strike": ("X", _INK, 9),
    "prize": ("D", _GOLD, 6),
}
_STYLE = {"font.size": 9, "axes.titlesize": 9, "axes.titlelocation": "left", "text.parse_math": False}


def save_storyboard(
    path: Path,
    image_format: str,
    scene: Scene,
    events: Sequence[TimelineEvent],
    samples: Sequence[CameraSample],
) -> None:
    """Save the storyboard to `path`. Its frames are evenly spaced `samples`, lettered on the chart."""
    count = min(_ROWS * _COLUMNS, len(samples))
    frames = {
        chr(ord("A") + index): samples[int((index + 0.5) * len(samples) / count)] for index in range(count)
    }
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure((16, 7.4), dpi=120, layout="constrained")
        halves = figure.add_gridspec(1, 2, width_ratios=(7, 9))
        left, right = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
        chart = left.subplots()
        _draw_tracks(chart, scene)
        _draw_events(chart, events)
        _draw_camera_path(chart, samples, frames)
        chart.set(xlabel="Metres east", ylabel="Metres north", facecolor=COLOURS["sea"])
        chart.set_aspect("equal", adjustable="datalim")
        left.legend(loc="outside upper left", ncols=7, frameon=False, columnspacing=1)
        images = list(render_frames(scene, [sample.time_s for sample in frames.values()], DRAFT))
        for index, (letter, sample) in enumerate(frames.items()):
            axes = right.add_subplot(_ROWS, _COLUMNS, index + 1)
            axes.imshow(images[index])
            colour = _WARNING if sample.warning else _INK
            axes.set_title(f"{letter}   {sample.time_s:.1f} s", color=colour, pad=3)
            axes.set_axis_off()
        figure.savefig(path, format=image_format)


def _draw_tracks(chart: Axes, scene: Scene) -> None:
    """Draw each ship's track, ending in an arrow along its heading, labelled with its index."""
    poses = [
        np.c_[state.positions_m, state.heading_deg]
        for _, state in sample_states(scene, np.linspace(0, scene.duration_s, _TRACK_SAMPLES).tolist())
    ]
    sides = [ship.side for ship in scene.setup.ships]
    for index, side in enumerate(sides):
        x_m, y_m, heading_deg = np.array(poses)[:, index].T
        colour, label = COLOURS[side], side.title() if sides.index(side) == index else None
        chart.plot(x_m, y_m, color=colour, linewidth=1, label=label)
        bow = to_east_north(1, heading_deg[-1])
        chart.quiver(x_m[-1], y_m[-1], *bow, color=colour, pivot="middle", scale=35, width=0.006, zorder=3)
        chart.annotate(str(index), (x_m[-1], y_m[-1]), (7, 5), textcoords="offset points", color=colour)


def _draw_events(chart: Axes, events: Sequence[TimelineEvent]) -> None:
    for kind, (marker, colour, size) in _MARKERS.items():
        if positions := [event.position_m for event in events if event.kind == kind]:
            x_m, y_m = np.transpose(positions)
            label = kind.replace("-", " ").capitalize()
            chart.plot(x_m, y_m, marker, color=colour, mec=_INK, mew=0.6, ms=size, label=label)


def _draw_camera_path(chart: Axes, samples: Sequence[CameraSample], frames: dict[str, CameraSample]) -> None:
    """Draw the camera `samples` as dots, so that cuts appear as gaps and fast moves as sparse dots."""
    for label, colour, has_warning in (("Camera", _INK, False), ("Warning", _WARNING, True)):
        points = [sample.camera.position[:2] for sample in samples if bool(sample.warning) == has_warning]
        if points:
            chart.plot(*np.transpose(points), ".", color=colour, ms=6 if has_warning else 2, label=label)
    for letter, sample in frames.items():
        position, target = sample.camera.position[:2], sample.camera.target[:2]
        chart.plot(*np.transpose([position, target]), ":", color=_INK, linewidth=0.6)
        chart.annotate(letter, position, (-9, -9), textcoords="offset points", color=_INK, weight="bold")
