"""The sweep plot: the metric and its interval against the swept parameter."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from navalsim_tools.colours import COLOURS
from navalsim_tools.pace.results.estimates import Metric
from navalsim_tools.pace.sweep.parameters import SweepParameter
from navalsim_tools.pace.sweep.search import SweepPoint

_TICKS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800)


def draw_sweep(
    figure: Figure,
    parameter: SweepParameter,
    metric: Metric,
    points: list[SweepPoint],
    target: float | None,
    solution: SweepPoint | None,
) -> None:
    figure.set_size_inches(7, 4.2)
    axes = figure.subplots()
    rows = [
        (point.value, estimate.value, estimate.low, estimate.high)
        for point in points
        if (estimate := point.estimate)
    ]
    values, estimates, lows, highs = np.array(rows, dtype=float).T
    axes.plot(values, estimates, "o-", color=COLOURS["cabal"], markersize=4, label="On the same seeds")
    axes.fill_between(values, lows, highs, color=COLOURS["cabal"], alpha=0.15, lw=0, label="95% interval")
    if values[0] <= parameter.current <= values[-1]:
        axes.axvline(
            parameter.current, color=COLOURS["faint"], ls=":", lw=1, label=f"Now {parameter.current:g}"
        )
    if target is not None:
        axes.axhline(target, color=COLOURS["gold"], lw=1, label=f"Target {metric.format_value(target)}")
    if solution and solution.estimate:
        label = f"{solution.value:g} gives {metric.format_value(solution.estimate.value)} on fresh seeds"
        axes.plot(solution.value, solution.estimate.value, "D", color=COLOURS["crown"], label=label)
    if metric.unit == "s":
        span_s = np.ptp(axes.get_ylim())
        axes.yaxis.set_major_locator(
            MultipleLocator(min(_TICKS_S, key=lambda tick_s: abs(tick_s - span_s / 6)))
        )
    axes.yaxis.set_major_formatter(lambda value, _: metric.format_value(value))
    axes.set(title=metric.label, xlabel=parameter.name, axisbelow=True)
    axes.tick_params(length=0)
    axes.grid(axis="y")
    axes.legend()
