"""Rendering of a report, or a comparison of two, as a self-contained HTML page."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import jinja2
import oslex
from attrs import frozen

from navalsim_tools.colours import COLOURS
from navalsim_tools.console import escape_controls
from navalsim_tools.data_files import DataDirectories
from navalsim_tools.outputs import to_shareable_path
from navalsim_tools.pace.execution.match_result import MatchResult, group_results
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.captain_specs import UserCaptainSpec
from navalsim_tools.pace.matches.match_spec import format_ruleset_query, make_link
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.pace.output import plots, tracks
from navalsim_tools.pace.results.comparison import Difference, ParameterChange
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import ACTION_HEADINGS, HEADLINE_METRICS, Report, estimate_metrics

_MAX_NON_DUEL_TRACKS = 3
"""The chart limit for drills and fleet actions, which are slow to re-simulate and look alike."""


@frozen
class Chart:
    """One match's track plot, with its caption and the command that saves it as a record."""

    caption: str
    result: MatchResult
    image: str
    command: list[str]
    """The command's arguments, quoted for the local shell, because the directories in it are local."""


@frozen
class Section:
    """The plots for one scenario."""

    name: str
    match_count: int
    durations: str | None
    winners: str | None
    charts: list[Chart]


def render_report_page(
    report: Report,
    runner: MatchRunner,
    data: DataDirectories,
    max_tracks: int,
    captain: UserCaptainSpec | None = None,
) -> str:
    overall, bins = estimate_metrics(report.fights), report.group_range_bins()
    return _render_template(
        "page.html",
        report=report,
        headlines={name: overall[name] for name in HEADLINE_METRICS if name in overall},
        sections=list(_build_sections(report, runner, data, max_tracks, captain)),
        hits=plots.render_data_uri(plots.draw_hit_rates, bins) if bins else None,
        ACTION_HEADINGS=ACTION_HEADINGS,
    )


def render_comparison_page(
    names: Sequence[str],
    parameters: dict[str, list[ParameterChange]],
    match_count: int,
    differences: Sequence[Difference],
) -> str:
    return _render_template(
        "comparison.html",
        names=[escape_controls(name) for name in names],
        parameters=parameters,
        match_count=match_count,
        differences=differences,
        scenarios={name: list(group) for name, group in groupby(differences, lambda diff: diff.scenario)},
    )


def _render_template(template: str, **context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(
        colours=COLOURS, METRICS=METRICS, SCENARIOS=SCENARIOS, **context
    )


def _build_sections(
    report: Report,
    runner: MatchRunner,
    data: DataDirectories,
    max_tracks: int,
    captain: UserCaptainSpec | None,
) -> Iterator[Section]:
    for name, results in group_results(report.fights, lambda result: result.scenario).items():
        charts = []
        has_duels = any(result.parallel_s is not None for result in results)
        chart_count = max_tracks if has_duels else min(max_tracks, _MAX_NON_DUEL_TRACKS)
        for caption, result in _sample_by_duration(results, chart_count):
            arguments = ["navalsim-pace", "record", name, result.pair, str(result.seed), "-o", "fight.json"]
            arguments += _format_setup_options(report)
            for directory in data:
                arguments += ["--data", to_shareable_path(directory)]
            # a shared page must not name a file to execute
            arguments += ["--captain", "FILE.py:NAME"] if captain else []
            command = [oslex.quote(argument) for argument in arguments]
            # Tracks are too large to keep for every match, and re-simulating a few is fast.
            output = runner.run_match(report.plan.make_match(*result.key, captain))
            image = plots.render_data_uri(tracks.draw_tracks, output)
            charts.append(Chart(caption, output.result, image, command))
        is_mixed = any(result.heavier for result in results) and "crown_wins" in report.scenarios[name]
        durations = None if SCENARIOS[name].drill else plots.render_data_uri(plots.draw_durations, results)
        winners = plots.render_data_uri(plots.draw_win_matrix, report.pairs[name]) if is_mixed else None
        yield Section(name, len(results), durations, winners, charts)


def _format_setup_options(report: Report) -> list[str]:
    if (query := report.plan.terms) != format_ruleset_query(report.ruleset):
        return ["--link", make_link(query)]
    return ["--rules", report.ruleset] if query else []


def _sample_by_duration(results: Sequence[MatchResult], count: int) -> list[tuple[str, MatchResult]]:
    """Return up to `count` captioned `results`, evenly spaced by duration rank to avoid selection bias."""
    by_duration, last = sorted(results, key=lambda result: result.duration_s), len(results) - 1
    ranks = {round(last * step / (count - 1)) for step in range(count)} if count > 1 else {last // 2}
    end_labels = {last: "Longest", 0: "Shortest"}
    return [
        (end_labels.get(rank, f"{rank + 1:,} of {last + 1:,} by length"), by_duration[rank])
        for rank in sorted(ranks)
    ]
