"""The `navalsim-pace sweep` command."""

import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from attrs import evolve

from navalsim_core import SIDES, NavalsimError, Rules
from navalsim_tools.cli_base import FILE, data_option, format_example
from navalsim_tools.console import print_line
from navalsim_tools.data_files import DataDirectories, list_data_files, match_choice
from navalsim_tools.outputs import PLOT_SUFFIXES, check_suffix, write_outputs
from navalsim_tools.pace import options
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.match_spec import FIRST_TUNING_SEED, MatchSpec
from navalsim_tools.pace.matches.run_plan import RunPlan
from navalsim_tools.pace.output import terminal
from navalsim_tools.pace.results.estimates import Estimate, Metric
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.sweep.parameters import SweepParameter, parse_parameter
from navalsim_tools.pace.sweep.search import TOTAL_SEED_FACTOR, SweepPoint, find_target_value, round_value

_UNITS: dict[str, dict[str, float]] = {"s": {"s": 1, "min": 60}, "%": {"%": 0.01}, "m": {"m": 1}, "": {}}
_EXAMPLES = {"s": "5:00 or 300", "%": "40% or 0.4", "m": "150", "": "4.5"}


@click.command("sweep", epilog=format_example("navalsim-pace sweep reload --target 5:00 -o reload.png"))
@click.argument("name", metavar="LEVER_OR_STAT")
@click.option("--from", "first", type=float, help="The lowest value.  [default: a quarter of the current]")
@click.option("--to", "last", type=float, help="The highest value.  [default: twice the current]")
@click.option("--steps", type=click.IntRange(2, 100), default=8, show_default=True, help="Values to try.")
@click.option(
    "--side", type=click.Choice(SIDES, case_sensitive=False), help="Change a stat for one side only."
)
@click.option("--measure", "metric_name", default="duration_s", show_default=True, help="What to measure.")
@click.option(
    "--target", "target_text", metavar="FIGURE", help="Find the value that gives this, such as 5:00 or 40%."
)
@click.option("-o", "--output", type=FILE, help="Write the plot, as a PNG, an SVG or a PDF.")
@options.make_plan_options(seeds=50, pairs="frigate:frigate", scenarios="standard")
@options.worker_options
@data_option
def run_sweep(
    name: str,
    first: float | None,
    last: float | None,
    steps: int,
    side: str | None,
    metric_name: str,
    target_text: str | None,
    output: Path | None,
    jobs: int | None,
    scheduler: str | None,
    data: DataDirectories,
    **plan_options: Any,
) -> None:
    """Simulate the same seeds at each value of a lever or a stat.

    A lever's values are as in levers.json, and a stat's values multiply each ship's base value. With
    --target, exits with 1 if no value in the range meets it.
    """
    rules, plan = options.load_rules_and_plan(data, **plan_options)
    parameter = parse_parameter(name, side, rules)
    metric = METRICS[match_choice(metric_name, METRICS, "measure")]
    target = None if target_text is None else _parse_target(target_text, metric)
    seeds = range(plan.first_seed, plan.first_seed + plan.seeds)
    if target is not None and seeds.start + TOTAL_SEED_FACTOR * len(seeds) > FIRST_TUNING_SEED:
        raise NavalsimError(f"--target takes {TOTAL_SEED_FACTOR} times the --seeds; use fewer, or lower ones")
    file_format = check_suffix(output, PLOT_SUFFIXES)[1:] if output else ""
    values = _list_values(parameter, first, last, steps)
    _validate_range(parameter, values, rules, plan)

    with write_outputs([output] if output else [], list_data_files(data)) as temp_paths:
        with options.open_workers(jobs, scheduler) as (workers, progress):
            task = progress.add_task("")

            def evaluate_value(value: float, seeds: range) -> Estimate | None:
                specs: Sequence[MatchSpec] = evolve(
                    plan, first_seed=seeds.start, seeds=len(seeds)
                ).list_matches(rules)
                progress.reset(task, total=len(specs), description=f"Simulating at {value:g}")
                variant, specs = parameter.apply_value(value, rules, specs)
                return metric.estimate(workers.run_matches(variant, specs, partial(progress.advance, task)))

            points = [SweepPoint(value, evaluate_value(value, seeds)) for value in values]
            if not any(point.estimate for point in points):
                raise NavalsimError(f"--measure: {metric.label!r} applies to none of these fights")
            solution = None if target is None else find_target_value(evaluate_value, points, seeds, target)
        if output:
            from navalsim_tools.pace.output import plots
            from navalsim_tools.pace.sweep import plot

            image = plots.render_figure(
                file_format, plot.draw_sweep, parameter, metric, points, target, solution
            )
            temp_paths[0].write_bytes(image)
    estimates = {point.value: point.estimate for point in points}
    terminal.print_tables(*terminal.build_sweep_tables(parameter.name, metric, estimates))
    if target is not None:
        _print_solution(parameter, metric, points, target, solution, rules)


def _parse_target(text: str, metric: Metric) -> float:
    """Parse `text` as a value of `metric`: a plain number, or in a display format such as 5:00 or 40%."""
    normalized, units = "".join(text.lower().split()), {"": 1, **_UNITS[metric.unit]}
    if metric.unit == "s" and (clock := re.fullmatch(r"(\d{1,6}):([0-5]\d)", normalized)):
        return 60 * int(clock[1]) + int(clock[2])
    if (match := re.fullmatch(r"(\d{0,9}\.?\d{1,9})(\D*)", normalized)) and match[2] in units:
        value = float(match[1]) * units[match[2]]
        if metric.unit != "%" or value <= 1:
            return value
    raise NavalsimError(
        f"--target: {text.strip()[:60]!r} is no figure for {metric.label!r}; "
        f"write one such as {_EXAMPLES[metric.unit]}"
    )


def _list_values(
    parameter: SweepParameter, first: float | None, last: float | None, steps: int
) -> list[float]:
    first = parameter.current / 4 if first is None else first
    last = 2 * parameter.current if last is None else last
    if not (math.isfinite(last - first) and first < last):
        raise NavalsimError(f"--from {first:g} --to {last:g} is no range; give two numbers, the lower first")
    return sorted({round_value(value) for value in np.linspace(first, last, steps)})


def _validate_range(parameter: SweepParameter, values: Sequence[float], rules: Rules, plan: RunPlan) -> None:
    """Raise an error, before any match is simulated, if the first or last of `values` is invalid."""
    for option, value in (("--from", values[0]), ("--to", values[-1])):
        specs = evolve(plan, seeds=1).list_matches(rules)
        try:
            new_rules, new_specs = parameter.apply_value(value, rules, specs)
            for spec in new_specs:
                MatchRunner(new_rules).create_battle(spec)
        except NavalsimError as error:
            raise NavalsimError(f"{option} {value:g}: {error}") from None


def _print_solution(
    parameter: SweepParameter,
    metric: Metric,
    points: Sequence[SweepPoint],
    target: float,
    solution: SweepPoint | None,
    rules: Rules,
) -> None:
    if not (solution and solution.estimate):
        samples = [(point.estimate.value, point.value) for point in points if point.estimate]
        nearest, value = min(samples, key=lambda sample: abs(sample[0] - target))
        raise NavalsimError(
            f"no value from {points[0].value:g} to {points[-1].value:g} gives {metric.format_value(target)}, "
            f"and the nearest is {metric.format_value(nearest)} at {value:g}; "
            "widen --from and --to, or sweep something else"
        )
    estimate = solution.estimate
    print_line("")
    print_line(f"For {metric.format_value(target)}, set {parameter.name} to {solution.value:g}.")
    print_line(
        f"On {estimate.fights:,} fresh fights that gives {terminal.format_estimate(metric, estimate)}"
        + (f", which misses by {abs(estimate.value / target - 1):.1%}." if target else ".")
    )
    for line in parameter.apply_value(solution.value, rules, [])[0].inconsistencies():
        print_line(f"Warning: {line}", err=True)
