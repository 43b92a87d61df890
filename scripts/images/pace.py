"""Render docs/images/pace-tracks.png with the pace page's track plots."""

from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from navalsim_core import load_rules
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.output import plots, tracks

PATH = Path(__file__).parents[2] / "docs" / "images" / "pace-tracks.png"
MATCHES = (
    MatchSpec("standard", "frigate", "frigate", 0),
    MatchSpec("weather-gage", "brig", "cutter", 0),
    MatchSpec("fleet", "seventy-four", "seventy-four", 0),
)


def render_panel(spec: MatchSpec) -> np.ndarray:
    canvas = FigureCanvasAgg(Figure(dpi=130, facecolor=plots.COLOURS["sea"], edgecolor="white", linewidth=6))
    tracks.draw_tracks(canvas.figure, MatchRunner(load_rules()).run_match(spec))
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


if __name__ == "__main__":
    imsave(PATH, np.hstack([render_panel(spec) for spec in MATCHES]))
