"""The pace report: match results, the estimates computed from them, and target results."""

from collections.abc import Iterator, Sequence
from itertools import batched, chain
from pathlib import Path
from typing import ClassVar, Self

from attrs import frozen

from navalsim_core import Migration, NavalsimError, Rules, __version__
from navalsim_tools import json_files
from navalsim_tools.pace import captains, migrations
from navalsim_tools.pace.execution.match_result import RANGE_BINS_M, MatchResult, group_results
from navalsim_tools.pace.levers import Levers, get_levers
from navalsim_tools.pace.matches.run_plan import RunPlan
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.pace.results.estimates import Estimate, define_rate
from navalsim_tools.pace.results.extended_metrics import compare_casualties
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.targets import Target, TargetResult, evaluate_targets

Estimates = dict[str, Estimate]
"""Estimates by metric name. Metrics that do not apply are omitted."""

HEADLINE_METRICS = (
    "decided",
    "first_shot_s",
    "duration_s",
    "broadsides",
    "longest_lull_s",
    "parallel",
    "raked",
)
_PAIR_METRICS = (*HEADLINE_METRICS, "hulls_touch", "crown_wins", "winner_loss", "loser_loss")
_EXTENDED_PAIR_METRICS = ("spar_falls", "boarded")
ACTION_HEADINGS = ("", "Winner's loss", "Our middle 90%", "Loser's loss", "Our middle 90%", "Both inside")


@frozen
class RangeBin:
    """The shot count and hit rates for one bin of aimed range."""

    from_m: int
    to_m: int | None
    shots: int
    hull_hits: Estimate
    rig_hits: Estimate
    pair: str | None
    """The unordered pair. None in a report from release 0.1, which pooled all pairs."""

    @property
    def label(self) -> str:
        return f"{self.from_m}+" if self.to_m is None else f"{self.from_m}–{self.to_m}"


@frozen
class Report:
    """A saved pace report. It has no date, timing or worker count, so equal results give equal bytes."""

    MIGRATIONS: ClassVar[Sequence[Migration]] = migrations.REPORT

    version: str
    ruleset: str
    plan: RunPlan
    own_captain: str | None
    """The label of the user's captain that was the challenger, for display only."""
    levers: Levers
    captain: dict[str, float]
    targets: list[TargetResult]
    scenarios: dict[str, Estimates]
    pairs: dict[str, dict[str, Estimates]]
    """By scenario and then by pair."""
    hits_by_range: list[RangeBin]
    fights: list[MatchResult]

    @classmethod
    def from_results(
        cls,
        plan: RunPlan,
        rules: Rules,
        results: list[MatchResult],
        targets: Sequence[Target],
        own_captain: str | None = None,
    ) -> Self:
        scenarios = group_results(results, lambda result: result.scenario)
        return cls(
            version=__version__,
            ruleset=rules.ruleset,
            plan=plan,
            own_captain=own_captain,
            levers=get_levers(rules),
            captain=captains.flatten_stats(rules),
            targets=list(evaluate_targets(targets, results)),
            scenarios={name: estimate_metrics(group) for name, group in scenarios.items()},
            pairs={name: _estimate_pairs(group) for name, group in scenarios.items()},
            hits_by_range=[
                range_bin
                for subset in group_results(results, lambda result: result.unordered_pair).values()
                for bin_index in range(len(RANGE_BINS_M))
                if (range_bin := _make_range_bin(subset, bin_index))
            ],
            fights=results,
        )

    @property
    def challenger_note(self) -> str | None:
        if self.own_captain is None:
            return None
        return f"The challenger is {self.own_captain}: the Crown on even seeds, and the Cabal on odd ones."

    def get_pair_metrics(self, scenario: str) -> list[str]:
        """Return the metric names for the columns of the per-pair table of `scenario`."""
        extended = [name for name in _EXTENDED_PAIR_METRICS if name in self.scenarios[scenario]]
        return [*SCENARIOS[scenario].extra_metrics, *_PAIR_METRICS, *extended]

    def format_action_rows(self) -> list[list[str]]:
        """Return a row matching `ACTION_HEADINGS` for each historical action in the report."""
        rows = []
        for name, losses in compare_casualties(self.fights):
            cells = [(f"{loss.historical:.1%}", f"{loss.low:.1%} to {loss.high:.1%}") for loss in losses]
            rows.append([name, *chain(*cells), "yes" if all(loss.in_range for loss in losses) else "no"])
        return rows

    def group_range_bins(self) -> dict[str, list[RangeBin]]:
        """Return the range bins of each mirror pair by class name, or of every pair if there is none."""
        bins: dict[str, list[RangeBin]] = {}
        for range_bin in self.hits_by_range:
            bins.setdefault(" v ".join(dict.fromkeys(str(range_bin.pair).split(":"))), []).append(range_bin)
        return {name: group for name, group in bins.items() if " v " not in name} or bins

    def split_columns(self, max_columns: int) -> Iterator[tuple[list[str], dict[str, list[Estimate | None]]]]:
        """Yield up to `max_columns` scenario names at a time, with a row of estimates per metric."""
        for columns in map(list, batched(self.scenarios, max_columns, strict=False)):
            rows = {key: [self.scenarios[name].get(key) for name in columns] for key in METRICS}
            yield columns, {key: row for key, row in rows.items() if any(row)}


def read_report(path: Path) -> Report:
    try:
        report = json_files.read_file(path, Report)
    except NavalsimError as error:
        raise NavalsimError(f"{error}; name a report that `navalsim-pace run --json` wrote") from None
    scenarios = {*report.plan.scenarios, *(result.scenario for result in report.fights)}
    if unknown := sorted(scenarios - SCENARIOS.keys()):
        raise NavalsimError(f"{path}: this release has no scenario {unknown[0][:60]!r}; run the report again")
    if report.ruleset != report.plan.ruleset:
        raise NavalsimError(f"{path}: its ruleset is not that of its plan's terms; run the report again")
    return report


def estimate_metrics(results: Sequence[MatchResult]) -> Estimates:
    return {name: estimate for name, metric in METRICS.items() if (estimate := metric.estimate(results))}


def _estimate_pairs(results: Sequence[MatchResult]) -> dict[str, Estimates]:
    by_pair = group_results(results, lambda result: result.pair)
    return {pair: estimate_metrics(group) for pair, group in by_pair.items()}


def _make_range_bin(results: Sequence[MatchResult], index: int) -> RangeBin | None:
    def estimate_rate(field: str) -> Estimate | None:
        def extract(result: MatchResult) -> tuple[int, int]:
            return getattr(result, field)[index], result.shots_by_range[index]

        return define_rate("", "", extract, in_drills=True).estimate(results)

    hull_hits, rig_hits = estimate_rate("hull_hits_by_range"), estimate_rate("rig_hits_by_range")
    if not (hull_hits and rig_hits):
        return None
    shots = sum(result.shots_by_range[index] for result in results)
    to_m = (*RANGE_BINS_M, None)[index + 1]
    return RangeBin(RANGE_BINS_M[index], to_m, shots, hull_hits, rig_hits, results[0].unordered_pair)
