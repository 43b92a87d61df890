"""Rendering of reports, comparisons and sweeps as terminal tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from navalsim_tools.console import escape_controls
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.pace.results.comparison import Difference, ParameterChange
from navalsim_tools.pace.results.estimates import Estimate, Metric
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import ACTION_HEADINGS, RangeBin, Report
from navalsim_tools.pace.results.targets import TargetResult

Cell = str | Text

_SCENARIO_COLUMNS = 4
_GAP = 2  # between columns: one divider and one space of padding
_LAYOUT: dict[str, Any] = {
    "box": box.SIMPLE_HEAD,
    "padding": (0, 1, 0, 0),
    "pad_edge": False,
    "show_edge": False,
}
_PIPE_WIDTH = 10_000  # effectively unlimited; tables do not expand to fill it


def create_console() -> Console:
    """Return a console for stdout, with wrapping disabled if stdout is not a terminal."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    return console


def fit_tables(
    title: str, headings: Sequence[str], rows: Sequence[Sequence[Cell]], key_count: int = 1
) -> Iterator[Table]:
    """Yield `rows` as one table, or split by column into several if the terminal is too narrow to fit them.

    Each table repeats the first `key_count` columns. Only headings and the last key column wrap, between
    words.
    """
    rows = [[Text(escape_controls(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows]
    columns = [[str(row[index]) for row in rows] for index in range(len(headings))]
    labelled = list(zip(headings, columns, strict=True))
    full_widths = [_get_max_width([heading, *cells]) for heading, cells in labelled]
    min_widths = [_get_max_width([*heading.split(), *cells]) for heading, cells in labelled]
    wrap_index, available = key_count - 1, create_console().width + _GAP
    min_widths[wrap_index] = _get_max_width(" ".join([headings[wrap_index], *columns[wrap_index]]).split())

    def get_spare_width(widths: list[int], indices: list[int]) -> int:
        return available - sum(widths[index] + _GAP for index in indices)

    groups = [list(range(key_count + 1))]
    for index in range(key_count + 1, len(headings)):
        if get_spare_width(min_widths, [*groups[-1], index]) < 0:
            groups.append(list(range(key_count)))
        groups[-1].append(index)
    for group in groups:
        widths = list(full_widths if get_spare_width(full_widths, group) >= 0 else min_widths)
        fitted_width = widths[wrap_index] + get_spare_width(widths, group)
        widths[wrap_index] = max(1, min(full_widths[wrap_index], fitted_width))
        table = Table(title=f"\n{title}", title_justify="left", title_style="bold", **_LAYOUT)
        for index in group:
            justify: JustifyMethod = "left" if index < key_count else "right"
            table.add_column(headings[index], justify=justify, width=widths[index], overflow="fold")
        for row in rows:
            table.add_row(*(row[index] for index in group))
        yield table


def _get_max_width(texts: Iterable[str]) -> int:
    return max(map(cell_len, texts), default=0)


def format_estimate(metric: Metric, estimate: Estimate | None) -> Text:
    if estimate is None:
        return Text()
    interval = metric.format_interval(estimate)
    return Text.assemble(metric.format_value(estimate.value), (f" ({interval})" if interval else "", "dim"))


def print_tables(*tables: Table) -> None:
    create_console().print(*tables)


def build_report_tables(report: Report, every_pair: bool) -> Iterator[Table]:
    """Yield tables of pairs (first scenario only, unless `every_pair`), totals, hits and targets."""
    scenarios = [name for name in report.pairs if not SCENARIOS[name].drill]
    for name in scenarios if every_pair else scenarios[:1]:
        columns = report.get_pair_metrics(name)
        yield from fit_tables(
            SCENARIOS[name].description,
            ["Crown:Cabal", *(METRICS[key].label for key in columns)],
            [
                [pair, *(_format_value(key, row) for key in columns)]
                for pair, row in report.pairs[name].items()
            ],
        )
    for names, rows in report.split_columns(_SCENARIO_COLUMNS):
        yield from fit_tables(
            f"All pairs together, {report.ruleset.title()} rules, with 95% intervals; times are medians",
            ["", *names],
            [
                [METRICS[key].label, *(format_estimate(METRICS[key], estimate) for estimate in row)]
                for key, row in rows.items()
            ],
        )
    if report.hits_by_range:
        yield from fit_tables(
            "Hits by range",
            ["Class", "Range, m", "Shots", "Hull hits", "Rig hits"],
            [
                _format_bin_row(name, range_bin)
                for name, bins in report.group_range_bins().items()
                for range_bin in bins
            ],
        )
    if actions := report.format_action_rows():
        yield from fit_tables("Against history", ACTION_HEADINGS, actions)
    if report.targets:
        yield from fit_tables(
            "Targets (? where the interval crosses a limit)",
            ["", "Wanted", "Measured", "Fights", ""],
            [_format_target_row(verdict) for verdict in report.targets],
        )


def _format_value(name: str, estimates: Mapping[str, Estimate]) -> str:
    return METRICS[name].format_value(estimates[name].value) if name in estimates else ""


def _format_bin_row(name: str, range_bin: RangeBin) -> list[Cell]:
    rates = [format_estimate(METRICS["hits"], rate) for rate in (range_bin.hull_hits, range_bin.rig_hits)]
    return [name, range_bin.label, f"{range_bin.shots:,}", *rates]


def _format_target_row(result: TargetResult) -> list[Cell]:
    target = result.target
    return [
        target.label + (f" (worst: {result.worst_pair})" if result.worst_pair else ""),
        target.limits,
        format_estimate(METRICS[target.measure], result.estimate),
        f"{result.estimate.fights:,}",
        Text(result.status, "green" if result.met else "bold red"),
    ]


def build_sweep_tables(
    parameter_name: str, metric: Metric, estimates: Mapping[float, Estimate | None]
) -> Iterator[Table]:
    return fit_tables(
        "The same seeds at each value",
        [parameter_name, f"{metric.label} (95% interval)", "Fights"],
        [
            [f"{value:g}", format_estimate(metric, estimate), f"{estimate.fights if estimate else 0:,}"]
            for value, estimate in estimates.items()
        ],
    )


def build_parameter_tables(parameters: Mapping[str, Sequence[ParameterChange]]) -> Iterator[Table]:
    """Yield a table of the changed `parameters` in each group."""
    for title, changes in parameters.items():
        if rows := [[change.name, *change.cells] for change in changes if change.changed]:
            yield from fit_tables(f"{title}: what moved", ["", "Before", "After", "Change"], rows)


def build_comparison_tables(match_count: int, differences: Sequence[Difference]) -> Iterator[Table]:
    """Yield tables of the `differences` whose value changed or is significant."""
    changed = [diff for diff in differences if diff.before != diff.after or diff.is_significant]
    significant_count = sum(diff.is_significant for diff in differences)
    return fit_tables(
        f"Over {match_count:,} paired fights, "
        f"{significant_count} of {len(differences)} measures differ by more than noise",
        ["Scenario", "Measure", "Before", "After", "Change", "Adjusted p", "Difference"],
        [_format_difference_row(diff) for diff in changed],
        key_count=2,
    )


def _format_difference_row(diff: Difference) -> list[Cell]:
    metric = METRICS[diff.metric]
    values = map(metric.format_value, (diff.before, diff.after))
    cells = (diff.scenario, metric.label, *values, diff.change, f"{diff.p_value:.3f}", diff.verdict)
    return [Text(cell, "bold" if diff.is_significant else "dim") for cell in cells]
