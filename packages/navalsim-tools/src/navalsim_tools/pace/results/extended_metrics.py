"""Metrics that apply only to matches under the Extended rules."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from attrs import frozen

from navalsim_core import SIDES
from navalsim_tools.pace.execution.match_result import MatchResult, group_results
from navalsim_tools.pace.matches.historical_actions import ACTIONS
from navalsim_tools.pace.matches.scenarios import CHASES, STERN_CHASES
from navalsim_tools.pace.results.estimates import (
    Estimate,
    Metric,
    Sample,
    define_fraction,
    define_median,
    define_rate,
)

_CRIPPLED_FRACTION = 0.5
_QUANTILES = (0.05, 0.95)


class CasualtyComparison(NamedTuple):
    """One ship's historical casualty fraction, and the 5th and 95th percentiles of the simulated ones."""

    historical: float
    low: float
    high: float

    @property
    def in_range(self) -> bool:
        return self.low <= self.historical <= self.high


def compare_casualties(results: Iterable[MatchResult]) -> Iterator[tuple[str, list[CasualtyComparison]]]:
    """Yield the name of each historical action in `results`, with its winner's and loser's comparisons."""
    for name, group in group_results(results, lambda result: result.scenario).items():
        if name in ACTIONS:
            yield name, [_compare_side(name, side, group) for side in SIDES]


def _compare_side(action: str, side: str, results: list[MatchResult]) -> CasualtyComparison:
    low, high = np.quantile([result.losses[side] for result in results], _QUANTILES).tolist()
    return CasualtyComparison(getattr(ACTIONS[action], side).casualty_fraction, low, high)


@frozen
class _HistoricalMatchMetric(Metric):
    """Counts the actions whose casualties are in range. It has no per-match sample and no interval."""

    def estimate(self, results: Iterable[MatchResult]) -> Estimate | None:
        actions = [result for result in results if result.scenario in ACTIONS]
        count = float(sum(all(loss.in_range for loss in losses) for _, losses in compare_casualties(actions)))
        return Estimate(count, None, None, len(actions)) if actions else None


def _count_fallen_spars(result: MatchResult) -> int | None:
    return None if result.masts_down is None else result.masts_down + (result.topmasts_down or 0)


def _is_crippled(result: MatchResult) -> bool:
    return max((result.canvas_standing or {}).values(), default=1) <= _CRIPPLED_FRACTION


def _is_caught(result: MatchResult) -> Sample:
    if result.scenario not in STERN_CHASES:
        return None
    return result.struck in ("cabal", "both") or bool(result.grapples and result.grapples["crown"])


def _is_failed_boarding(result: MatchResult) -> Sample:
    if not (result.melee_s and result.grapples):
        return None
    return not (result.ended_by_boarding and result.winner and result.grapples[result.winner])


EXTENDED_METRICS = {
    "spar_falls": define_fraction(
        "A spar falls",
        "Fights in which a mast or a topmast fell",
        lambda result: None if result.masts_down is None else bool(_count_fallen_spars(result)),
    ),
    "topmast_falls": define_rate(
        "Falls that are topmasts",
        "Topmasts that fell by themselves, of those and lower masts together",
        lambda result: (result.topmasts_down or 0, _count_fallen_spars(result) or 0),
    ),
    "ships_losing_spars": define_rate(
        "Ships that lose a spar",
        "Ships that lost a mast or a topmast, of all in a fight",
        lambda result: result.ships_losing_spars,
    ),
    "spars_felled": define_rate(
        "Spars felled",
        "Masts and topmasts that three broadsides brought down",
        lambda result: result.findings.get("spars_felled"),
        unit="",
        in_drills=True,
    ),
    "men_hit": define_rate(
        "Men hit",
        "Casualties from three broadsides, including those under falling spars",
        lambda result: result.findings.get("men_hit"),
        unit="",
        in_drills=True,
    ),
    "carried_away": define_fraction(
        "The wind takes a topmast",
        "Fights in which a ship lost a spar while it was more than half overpressed",
        lambda result: None if result.carried_away is None else result.carried_away > 0,
    ),
    "escapes": define_fraction(
        "Escapes",
        "Chases that were undecided at the time limit",
        lambda result: result.struck is None if result.scenario in CHASES else None,
    ),
    "caught": define_fraction(
        "The chased ship is caught",
        "Stern chases in which the chased ship struck, or its pursuer grappled it",
        _is_caught,
    ),
    "crippled": define_fraction(
        "Both crippled",
        "Fights by whose end half of each side's canvas had fallen",
        lambda result: _is_crippled(result) if result.canvas_standing else None,
    ),
    "crippled_decided": define_fraction(
        "Decided, both crippled",
        "Fights decided by the time limit, of those in which both sides were crippled",
        lambda result: result.struck is not None if _is_crippled(result) else None,
    ),
    "challenger_grapples": define_fraction(
        "Challenger grapples",
        "Fights in which the challenger's grapnels caught an enemy",
        lambda result: (
            result.grapples[result.challenger] > 0 if result.grapples and result.challenger else None
        ),
    ),
    "boarded": define_fraction(
        "Ends by boarding",
        "Fights whose last ship to strike was carried, or struck while it fought hand to hand",
        lambda result: result.ended_by_boarding,
    ),
    "melee_s": define_median(
        "Time hand to hand",
        "The time that boarders fought, in fights with any",
        lambda result: result.melee_s or None,
    ),
    "boarders_fail": define_fraction(
        "Boarders fail",
        "Fights that a side that grappled did not win by boarding, of those in which boarders fought",
        _is_failed_boarding,
    ),
    "fled_s": define_median(
        "Time to stop a flight",
        "Until a fleeing ship struck or was under half its first speed, or else to the time limit",
        lambda result: result.findings.get("fled_s"),
        in_drills=True,
    ),
    "windward_kn": define_median(
        "Knots made good to windward",
        "The mean speed at which a captain closed a mark dead to windward, tacks included",
        lambda result: result.findings.get("windward_kn"),
        unit="",
        in_drills=True,
    ),
    "actions_matched": _HistoricalMatchMetric(
        "Actions that match history",
        "Actions in which each ship's loss in history lies inside the middle 90% of ours",
        lambda _: None,
        "count",
        "",
    ),
}
