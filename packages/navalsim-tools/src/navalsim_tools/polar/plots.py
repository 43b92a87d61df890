"""Plots of the polars, and of the tracks of a tack and a wear. The wind direction is down in both."""

import cmath
import math
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.projections.polar import PolarAxes

from navalsim_core import Rules, Ship, Yards
from navalsim_tools.colours import COLOURS
from navalsim_tools.polar import trials

INK, BLUE, GREEN, GREY, RED, OAK = COLOURS["ink"], "#1f6fa8", "#2e7d4f", "#8d99a6", "#c8402f", "#e6d5b0"
_MAX_COLUMNS = 5
_MAX_COMMANDS = 4

# Half of a hull's plan outline, as (fraction of length ahead, fraction of beam outboard).
_HALF_OUTLINE = [(0.5, 0), (0.44, 0.26), (0.3, 0.46), (0.1, 0.5), (-0.25, 0.48), (-0.5, 0.34)]


def plot_polars(rules_by_class: dict[str, Rules]) -> Figure:
    """Return a figure of every class's polar, with its course made good and its no-go limit."""
    row_count = math.ceil(len(rules_by_class) / _MAX_COLUMNS)
    column_count = min(len(rules_by_class), _MAX_COLUMNS)
    height = 5 * row_count + 0.6
    figure = Figure(figsize=(2.5 * column_count, height))
    # A semicircle fills only the middle of its axes, so the axes overlap.
    figure.subplots_adjust(-0.03, 0.6 / height, 1.02, 1 - 1.2 / height, wspace=-0.3, hspace=0.35)
    max_kn = math.ceil(max(rules.classes[key].best_speed_kn for key, rules in rules_by_class.items()) + 0.5)
    for index, (ship_class, rules) in enumerate(reversed(rules_by_class.items())):
        axes = cast(PolarAxes, figure.add_subplot(row_count, column_count, index + 1, projection="polar"))
        _draw_polar(axes, rules, ship_class, max_kn)
    figure.legend(*axes.get_legend_handles_labels(), loc="lower center", ncols=4, frameon=False)
    figure.suptitle("Knots at each angle off the true wind, which blows down the page")
    return figure


def _draw_polar(axes: PolarAxes, rules: Rules, ship_class: str, max_kn: int) -> None:
    particulars = rules.classes[ship_class]
    for sail, colour in (("full", INK), ("topsails", GREY)):
        ships = trials.sample_steady_states(rules, ship_class, sail)
        angles = np.radians([abs(ship.wind_angle_deg) for ship in ships])
        speeds = np.array([ship.speed_kn for ship in ships])
        axes.plot(angles, speeds, color=colour, label="Full sail" if sail == "full" else "Topsails")
        if sail == "full":
            leeway = np.radians([ship.leeway_deg for ship in ships])
            made_good = angles + leeway, speeds / np.cos(leeway)
            axes.plot(*made_good, color=BLUE, linestyle="--", label="Course made good, full sail")
    no_go = np.radians(np.linspace(0, particulars.no_go_deg))
    axes.fill_between(no_go, max_kn, color=RED, alpha=0.13, linewidth=0, label="No-go zone")
    axes.set_theta_zero_location("N")
    axes.set_theta_direction(-1)
    axes.set_thetalim(0, math.pi)
    axes.set_ylim(0, max_kn)
    axes.set_yticks(range(4, max_kn, 4))
    axes.tick_params(labelsize=8, pad=1)
    axes.grid(alpha=0.4)
    limits = f"{particulars.best_speed_kn:g} kn, points to {particulars.no_go_deg:.0f}°"
    axes.set_title(f"{particulars.label}\n{limits}", fontsize=10, parse_math=False)


def plot_tracks(rules: Rules, ship_class: str, sail: str) -> Figure:
    """Return a figure of the tack and wear tracks of `ship_class`, with its yards at each command."""
    figure = Figure(figsize=(12, 6), layout="constrained")
    grid = figure.add_gridspec(2, 2, width_ratios=[2, 3.4])
    chart = figure.add_subfigure(grid[:, 0]).subplots()
    chart.set(aspect="equal", xlabel="Lengths across the wind", ylabel="Lengths to windward")
    chart.margins(0.1)
    chart.grid(alpha=0.25)
    manoeuvres = (("Tacking", BLUE, trials.run_tack), ("Wearing", GREEN, trials.run_wear))
    for row, (name, colour, run_trial) in enumerate(manoeuvres):
        strip, trial = figure.add_subfigure(grid[row, 1]), run_trial(rules, ship_class, sail)
        _draw_track(chart, trial, colour)
        _draw_commands(strip, trial)
        outcome = f"{trial.duration_s:.0f} s" if trial.completed else "it does not get round"
        strip.suptitle(f"{name}: {outcome}", color=colour, fontweight="bold")
    sail_label = "full sail" if sail == "full" else sail
    subject = f"{rules.classes[ship_class].label} under {sail_label}"
    figure.suptitle(f"{subject}. The wind blows down the page, and red canvas is aback.", parse_math=False)
    return figure


def _draw_track(axes: Axes, trial: trials.Trial, colour: str) -> None:
    first = trial.log[0]
    transform = cmath.rect(1 / first.length_m, math.radians(first.heading_deg + first.wind_angle_deg))
    positions = np.array([complex(ship.x_m, ship.y_m) * transform for ship in trial.log])
    axes.plot(positions.real, positions.imag, color=colour, linewidth=2)
    badge = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": colour}
    for number, (row, _) in enumerate(trial.issued, 1):
        _draw_hull(axes, trial.log[row], positions[row], alpha=0.4)
        axes.text(positions[row].real, positions[row].imag, str(number), ha="center", va="center", bbox=badge)


def _draw_commands(strip: SubFigure, trial: trials.Trial) -> None:
    for number, (row, label) in enumerate(trial.issued, 1):
        ship, axes = trial.log[row], strip.add_subplot(1, _MAX_COMMANDS, number)
        _draw_hull(axes, ship, 0, alpha=1)
        for yards, ends in _get_spar_ends(ship):
            spar = _get_bow_direction(ship) * np.array(ends)
            axes.plot(spar.real, spar.imag, color=RED if yards.aback else INK, linewidth=3, clip_on=False)
        axes.set(aspect="equal", xlim=(-0.7, 0.7), ylim=(-0.7, 0.7))
        axes.set_axis_off()
        caption = f"{trial.get_time_s(row):.0f} s, {ship.speed_kn:.1f} kn"
        axes.set_title(f"{number}. {label}\n{caption}", fontsize=10)


def _get_bow_direction(ship: Ship) -> complex:
    return cmath.rect(1, math.radians(90 + ship.wind_angle_deg))


def _draw_hull(axes: Axes, ship: Ship, position: complex, alpha: float) -> None:
    outline = np.array([complex(along, out * ship.beam_m / ship.length_m) for along, out in _HALF_OUTLINE])
    hull = position + _get_bow_direction(ship) * np.concatenate([outline, outline.conj()[::-1]])
    axes.fill(hull.real, hull.imag, facecolor=OAK, edgecolor=INK, linewidth=0.6, alpha=alpha)


def _get_spar_ends(ship: Ship) -> list[tuple[Yards, tuple[complex, complex]]]:
    """Return the end points of one spar per sail group of `ship`, in hull lengths, as ahead + i × to port."""
    spars = []
    groups = ("fore", ship.fore, 0.28, (0.65, 0.4)), ("main", ship.main, -0.24, (0.15, 0.7))
    for group, yards, mast, boom in groups:
        angle = math.radians(yards.angle_deg)
        if group in ship.particulars.fore_and_aft_groups:
            tack, foot = boom
            spars.append((yards, (complex(tack), tack + cmath.rect(foot, math.pi - angle))))
        else:
            arm = cmath.rect(0.27, angle - math.pi / 2)
            spars.append((yards, (mast - arm, mast + arm)))
    return spars
