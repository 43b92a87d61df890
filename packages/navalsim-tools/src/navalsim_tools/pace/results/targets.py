"""Loading of metric targets from targets.json, and their evaluation against match results."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from attrs import Factory, evolve, field, frozen

from navalsim_core import RULESETS, Migration, NavalsimError, Rules
from navalsim_tools import json_files
from navalsim_tools.data_files import DataDirectories, find_topmost_file, match_choice
from navalsim_tools.pace import migrations
from navalsim_tools.pace.execution.match_result import MatchResult, group_results
from navalsim_tools.pace.matches.match_spec import LAUNCH, MatchSpec, get_turn_direction
from navalsim_tools.pace.matches.run_plan import parse_pair, parse_scenarios
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.pace.results.estimates import Estimate
from navalsim_tools.pace.results.metrics import METRICS


def _parse_metric(name: str) -> str:
    return match_choice(name, METRICS, "measure")


def _parse_scenarios(names: list[str]) -> list[str]:
    return parse_scenarios(names)


def _parse_ruleset(name: str) -> str:
    return match_choice(name, RULESETS, "rule set")


@frozen
class Target:
    """Limits on one metric, pooled over `scenarios` and `pairs`. A pair matches in either order."""

    label: str
    measure: str = field(converter=_parse_metric)
    scenarios: list[str] = field(converter=_parse_scenarios)
    pairs: list[str] = Factory(list)
    except_pairs: list[str] = Factory(list)
    each_pair: bool = False
    """Whether each pair must meet the limits separately. The result then names the worst pair."""
    each_approach: bool = False
    """Whether each combination of side and turn direction must meet the limits separately."""
    each_conditions: bool = False
    """Whether each combination of scenario and wind speed must meet the limits separately."""
    at_least: float | None = None
    at_most: float | None = None
    rules: str = field(default=LAUNCH, converter=_parse_ruleset)
    """The rule set to which the target applies."""

    def __attrs_post_init__(self) -> None:
        if self.at_least is None and self.at_most is None:
            raise NavalsimError("needs at_least, at_most or both")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise NavalsimError("at_least is above at_most; swap them")
        if METRICS[self.measure].unit == "%" and max(self.at_least or 0, self.at_most or 0) > 1:
            raise NavalsimError(f"{self.measure} is a fraction from 0 to 1; write 95% as 0.95")

    def applies_to(self, result: MatchResult) -> bool:
        names = {result.pair, f"{result.cabal}:{result.crown}", *["mirrors"] * (result.crown == result.cabal)}
        is_selected = not self.pairs or not names.isdisjoint(self.pairs)
        return result.scenario in self.scenarios and is_selected and names.isdisjoint(self.except_pairs)

    def get_group_name(self, result: MatchResult) -> str:
        """Return the name of the group of `result`. Each group must meet the target separately."""
        spec = MatchSpec(*result.key)
        direction = "starboard" if get_turn_direction(spec.seed) > 0 else "port"
        approach = f"as the {spec.challenger.title()}, to {direction}"
        wind_kn = SCENARIOS[result.scenario].get_conditions(result.seed).wind_kn
        conditions = f"{result.scenario} at {wind_kn:g} kn" if wind_kn else result.scenario
        parts = {
            result.unordered_pair: self.each_pair,
            approach: self.each_approach,
            conditions: self.each_conditions,
        }
        return " ".join(part for part, enabled in parts.items() if enabled)

    def compute_margin(self, value: float) -> float:
        """Return the distance from `value` to the nearest limit, negative if it is outside the limits."""
        above = [] if self.at_least is None else [value - self.at_least]
        return min(above + ([] if self.at_most is None else [self.at_most - value]))

    @property
    def limits(self) -> str:
        format_value = METRICS[self.measure].format_value
        if self.at_most is None:
            return f"≥ {format_value(self.at_least)}"
        if self.at_least is None:
            return f"≤ {format_value(self.at_most)}"
        return f"{format_value(self.at_least)} to {format_value(self.at_most)}"


@frozen
class TargetsFile:
    MIGRATIONS: ClassVar[Sequence[Migration]] = migrations.TARGETS

    note: str = ""
    targets: list[Target] = Factory(list)


@frozen
class TargetResult:
    target: Target
    estimate: Estimate
    worst_pair: str | None
    """The worst group's name (pair, approach or conditions), or None if the target is pooled."""
    met: bool
    sure: bool
    """Whether the whole interval agrees with `met`."""

    @property
    def status(self) -> str:
        return ("met" if self.met else "missed") + ("" if self.sure else "?")


def load_targets(rules: Rules, data: DataDirectories) -> list[Target]:
    """Return the targets for `rules.ruleset` from the topmost pace/targets.json in `data`."""
    path, targets = find_topmost_file(data, "pace/targets.json"), []
    for index, target in enumerate(json_files.read_file(path, TargetsFile).targets):
        if target.rules != rules.ruleset:
            continue
        try:
            pairs = [_normalize_pair(pair, rules) for pair in target.pairs]
            except_pairs = [_normalize_pair(pair, rules) for pair in target.except_pairs]
        except NavalsimError as error:
            raise NavalsimError(f"{path}: targets[{index}]: {error}") from None
        targets.append(evolve(target, pairs=pairs, except_pairs=except_pairs))
    return targets


def _normalize_pair(pair: str, rules: Rules) -> str:
    """Return the canonical spelling of `pair` under `rules`."""
    return "mirrors" if pair.strip().lower() == "mirrors" else ":".join(parse_pair(pair, rules))


def evaluate_targets(targets: Sequence[Target], results: Sequence[MatchResult]) -> Iterator[TargetResult]:
    """Yield a `TargetResult` for each of `targets` that applies to any of `results`."""
    for target in targets:
        covered = [result for result in results if target.applies_to(result)]
        groups = group_results(covered, target.get_group_name)
        metric = METRICS[target.measure]
        estimates = {name: found for name, group in groups.items() if (found := metric.estimate(group))}
        if estimates:
            pair, estimate = min(estimates.items(), key=lambda item: target.compute_margin(item[1].value))
            met = target.compute_margin(estimate.value) >= 0
            yield TargetResult(target, estimate, pair or None, met, _is_conclusive(target, estimate, met))


def _is_conclusive(target: Target, estimate: Estimate, met: bool) -> bool:
    if estimate.low is None or estimate.high is None:
        return False
    if met:
        return min(target.compute_margin(estimate.low), target.compute_margin(estimate.high)) >= 0
    limits = [limit for limit in (target.at_least, target.at_most) if limit is not None]
    return not any(estimate.low <= limit <= estimate.high for limit in limits)
