"""The shared Matplotlib style, and the summary plots of a report's HTML page."""

import base64
import io
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from navalsim_tools.colours import COLOURS
from navalsim_tools.pace.execution.match_result import MatchResult, group_results
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import Estimates, RangeBin

_STYLE = {
    "axes.edgecolor": COLOURS["divider"],
    "axes.labelcolor": COLOURS["faint"],
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "font.size": 9,
    "grid.color": COLOURS["divider"],
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "pace",
    "text.color": COLOURS["ink"],
    "text.parse_math": False,
    "xtick.color": COLOURS["faint"],
    "ytick.color": COLOURS["faint"],
}
_REPRODUCIBLE_METADATA = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}
_MAX_DOTS = 60
_MAX_NAME_LENGTH = 18
_PANEL_COLUMNS = 3


def render_figure(
    file_format: str, draw: Callable[..., None], *args: Any, transparent: bool = False
) -> bytes:
    """Call `draw(figure, *args)` on a new figure, and return it encoded as `file_format`, such as `png`."""
    with matplotlib.style.context(["default", _STYLE]):
        figure, buffer = Figure(layout="constrained"), io.BytesIO()
        draw(figure, *args)
        figure.savefig(
            buffer, format=file_format, transparent=transparent, metadata=_REPRODUCIBLE_METADATA[file_format]
        )
    return buffer.getvalue()


def render_data_uri(draw: Callable[..., None], *args: Any) -> str:
    """Return the figure that `draw(figure, *args)` produces, as an SVG `data:` URI."""
    svg = render_figure("svg", draw, *args, transparent=True)
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _truncate_name(name: str) -> str:
    """Truncate each word of `name` to `_MAX_NAME_LENGTH`, so that a long lineup leaves room for the plot."""
    return re.sub(rf"(\S{{{_MAX_NAME_LENGTH}}})\S+", r"\1…", name)


def draw_durations(figure: Figure, results: Sequence[MatchResult]) -> None:
    """Draw one row per unordered pair in `results`, with a dot per match duration and a bar at the median."""
    rows = group_results(results, lambda result: " v ".join(sorted((result.crown, result.cabal))))
    figure.set_size_inches(5.6, max(1.6, 0.9 + 0.24 * len(rows)))
    axes = figure.subplots()
    for row, group in enumerate(rows.values()):
        sampled = group[:: math.ceil(len(group) / _MAX_DOTS)]
        minutes = [result.duration_s / 60 for result in sampled]
        colours = [COLOURS[result.winner or "gold"] for result in sampled]
        axes.scatter(
            minutes, row + np.linspace(-0.2, 0.2, len(sampled)), 13, colours, alpha=0.6, linewidths=0
        )
        median = np.median([result.duration_s / 60 for result in group])
        axes.plot([median, median], [row - 0.36, row + 0.36], color=COLOURS["ink"], linewidth=1.5)
    axes.set_yticks(range(len(rows)), map(_truncate_name, rows), color=COLOURS["ink"])
    axes.set(xlim=(0, None), ylim=(len(rows) - 0.4, -0.6), xlabel="Minutes")
    axes.tick_params(length=0)
    axes.grid(axis="x")
    axes.set_axisbelow(True)


def draw_win_matrix(figure: Figure, pairs: dict[str, Estimates]) -> None:
    """Draw the Crown's win fraction for `pairs`, with Crown lineups as rows and Cabal lineups as columns."""
    crowns, cabals = (
        list(dict.fromkeys(pair.split(":")[side_index] for pair in pairs)) for side_index in (0, 1)
    )
    figure.set_size_inches(max(2.8, 1.1 + 0.72 * len(cabals)), 1.0 + 0.66 * len(crowns))
    axes = figure.subplots()
    fractions = np.full((len(crowns), len(cabals)), np.nan)
    for row, column in np.ndindex(*fractions.shape):
        if estimate := pairs.get(f"{crowns[row]}:{cabals[column]}", {}).get("crown_wins"):
            fractions[row, column] = estimate.value
            colour = "white" if abs(estimate.value - 0.5) > 0.3 else COLOURS["ink"]
            label = METRICS["crown_wins"].format_value(round(estimate.value, 2))
            axes.text(column + 0.5, row + 0.5, label, ha="center", va="center", color=colour)
    colour_map = LinearSegmentedColormap.from_list(
        "sides", [COLOURS[name] for name in ("cabal", "divider", "crown")]
    )
    axes.pcolormesh(fractions, cmap=colour_map, vmin=0, vmax=1, edgecolors=COLOURS["paper"], linewidth=2)
    axes.set_xticks(np.arange(len(cabals)) + 0.5, map(_truncate_name, cabals), color=COLOURS["ink"], size=8)
    axes.set_yticks(np.arange(len(crowns)) + 0.5, map(_truncate_name, crowns), color=COLOURS["ink"], size=8)
    axes.set(xlabel="Cabal", ylabel="Crown", ylim=(len(crowns), 0), frame_on=False)
    axes.tick_params(length=0)


def draw_hit_rates(figure: Figure, classes: Mapping[str, Sequence[RangeBin]]) -> None:
    """Draw a panel of hull and rig hit rates for each of `classes`, on shared range bins."""
    row_count = math.ceil(len(classes) / _PANEL_COLUMNS)
    figure.set_size_inches(10.5, 2.3 * row_count)
    labels = dict(
        sorted({(range_bin.from_m, range_bin.label) for bins in classes.values() for range_bin in bins})
    )
    for number, (name, bins) in enumerate(classes.items(), 1):
        axes = figure.add_subplot(row_count, _PANEL_COLUMNS, number)
        positions = np.array([list(labels).index(range_bin.from_m) for range_bin in bins])
        for shift, label, colour, estimates in (
            (-0.19, "Hull", "cabal", [range_bin.hull_hits for range_bin in bins]),
            (0.19, "Rig", "gold", [range_bin.rig_hits for range_bin in bins]),
        ):
            values = [estimate.value for estimate in estimates]
            errors = [
                (estimate.value - (estimate.low or 0), estimate.high - estimate.value)
                if estimate.high
                else (0, 0)
                for estimate in estimates
            ]
            style: dict[str, Any] = {"color": COLOURS[colour], "label": label, "error_kw": {"linewidth": 0.7}}
            axes.bar(positions + shift, values, 0.36, yerr=np.transpose(errors), **style)
        axes.set_title(f"{_truncate_name(name)}, {sum(range_bin.shots for range_bin in bins):,} shots")
        axes.set_xticks(
            range(len(labels)), [text.replace("–", "–\n") + " m" for text in labels.values()], size=7
        )
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set(xlim=(-0.6, len(labels) - 0.4), ylim=(0, 1.02), axisbelow=True)
        axes.tick_params(length=0)
        axes.grid(axis="y")
    figure.axes[0].legend()
