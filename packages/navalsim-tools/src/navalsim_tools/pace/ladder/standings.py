"""The results of a ladder: each captain's rating, each pairing's score, and each match's outcome."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import ClassVar, Self

import numpy as np
from attrs import frozen

from navalsim_core import Migration, __version__
from navalsim_tools.pace import migrations
from navalsim_tools.pace.captains import DEFAULT_GRADE
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.ladder import ratings
from navalsim_tools.pace.ladder.schedule import ScheduledMatch
from navalsim_tools.pace.matches.run_plan import RunPlan
from navalsim_tools.pace.results.estimates import Estimate


@frozen
class LadderMatchResult:
    """The outcome of one ladder match. `crown`, `cabal` and `winner` are captain labels."""

    crown: str
    cabal: str
    scenario: str
    pair: str
    seed: int
    winner: str | None
    """None for a draw: both sides struck, or neither had by the time limit."""
    duration_s: float
    digest: str

    @classmethod
    def from_match(cls, match: ScheduledMatch, result: MatchResult) -> Self:
        crown, cabal, _ = match
        winner = {"crown": crown, "cabal": cabal, None: None}[result.winner]
        return cls(
            crown, cabal, result.scenario, result.pair, result.seed, winner, result.duration_s, result.digest
        )


@frozen
class Pairing:
    captain: str
    opponent: str
    won: int
    drawn: int
    lost: int
    score: Estimate
    """The captain's fraction of the points, counting a draw as half a win."""


@frozen
class Standings:
    """A saved ladder. It has no date, timing or worker count, so equal results give equal bytes."""

    MIGRATIONS: ClassVar[Sequence[Migration]] = migrations.LADDER

    version: str
    plan: RunPlan
    anchor: str
    """The label of the captain whose rating is fixed at `ANCHOR_RATING`."""
    ratings: dict[str, Estimate]
    """Sorted from highest to lowest."""
    pairings: list[Pairing]
    fights: list[LadderMatchResult]

    @classmethod
    def from_results(cls, plan: RunPlan, results: list[LadderMatchResult]) -> Self:
        labels = list(dict.fromkeys(result.crown for result in results))
        anchor = labels.index(DEFAULT_GRADE) if DEFAULT_GRADE in labels else 0
        scores = _tabulate_scores(labels, plan, results)
        resampled = ratings.resample_totals(scores)
        fitted = ratings.fit_ratings(ratings.sum_scores(scores), anchor)
        bootstrap = ratings.fit_ratings(resampled, anchor)
        ranked = sorted(range(len(labels)), key=lambda index: -round(float(fitted[index])))
        match_count = 2 * len(results) // len(labels)
        return cls(
            version=__version__,
            plan=plan,
            anchor=labels[anchor],
            ratings={
                labels[index]: _make_estimate(fitted[index], bootstrap[:, index], match_count, digits=0)
                for index in ranked
            },
            pairings=list(_summarize_pairings(labels, ranked, resampled, results)),
            fights=results,
        )


def _tabulate_scores(
    labels: list[str], plan: RunPlan, results: Sequence[LadderMatchResult]
) -> ratings.Floats:
    points = np.zeros((plan.seeds, len(labels), len(labels)))
    for result in results:
        seed = result.seed - plan.first_seed
        crown, cabal = labels.index(result.crown), labels.index(result.cabal)
        crown_score = {result.crown: 1, result.cabal: 0, None: 0.5}[result.winner]
        points[seed, crown, cabal] += crown_score
        points[seed, cabal, crown] += 1 - crown_score
    return points / np.maximum(1, points + points.mT)


def _summarize_pairings(
    labels: list[str], ranked: list[int], resampled: ratings.Floats, results: Sequence[LadderMatchResult]
) -> Iterator[Pairing]:
    fractions = resampled / (resampled + resampled.mT)
    outcomes = Counter((frozenset((result.crown, result.cabal)), result.winner) for result in results)
    for higher, lower in combinations(ranked, 2):
        captain, opponent = labels[higher], labels[lower]
        pair = frozenset((captain, opponent))
        won, drawn, lost = (outcomes[pair, winner] for winner in (captain, None, opponent))
        match_count = won + drawn + lost
        score = _make_estimate((won + drawn / 2) / match_count, fractions[:, higher, lower], match_count, 3)
        yield Pairing(captain, opponent, won, drawn, lost, score)


def _make_estimate(value: float, resampled: ratings.Floats, match_count: int, digits: int) -> Estimate:
    numbers = value, *ratings.compute_interval(value, resampled)
    value, low, high = (round(float(number), digits) for number in numbers)
    return Estimate(value, low, high, match_count)
