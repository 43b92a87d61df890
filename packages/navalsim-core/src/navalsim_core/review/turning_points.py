"""Finds the intervals in which the win probability changed by more than its sampling error."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core.review.description import describe_interval
from navalsim_core.snapshot.columns import Floats
from navalsim_core.snapshot.history import History
from navalsim_core.snapshot.snapshot import Snapshot

# Tuning guesses.
_MAX_POINTS = 5
_MIN_CHANGE = 0.25
_MIN_Z_SCORE = 2.6
_MIN_MORALE_SWING = 0.1
_MAX_SPAN = 8  # intervals between estimates
_SPAN_PENALTY = 0.06  # per interval, so that the shortest interval with most of a change is selected


@frozen
class TurningPoint:
    """An interval with a sharp change in the reviewed side's win probability, or else in morale."""

    time_s: float
    """The start of the interval, from which to watch it or to try again."""
    until_s: float
    change: float
    """The change in win probability, -1 to 1."""
    text: str
    """What happened, in plain words. "You" is the reviewed side."""


def find_turning_points(
    side: str,
    snapshots: Sequence[Snapshot],
    probabilities: Floats,
    counts: NDArray[np.int64],
    history: History,
) -> tuple[TurningPoint, ...]:
    """Return the turning points of `probabilities`, each estimated from `counts` rollouts at a snapshot.

    In an uneven battle no change may be significant. The largest swing in morale is then the only one.
    """

    def create_point(start: int, end: int, series: Floats) -> TurningPoint:
        before, after = snapshots[start], snapshots[end]
        text = describe_interval(side, before, after, history, is_gain=bool(series[end] > series[start]))
        change = float(probabilities[end] - probabilities[start])
        return TurningPoint(before.time_s, after.time_s, change, text)

    if intervals := select_intervals(probabilities, counts):
        return tuple(create_point(start, end, probabilities) for start, end in intervals)
    morale_leads = np.array([_compute_morale_lead(side, snapshot) for snapshot in snapshots])
    swings = abs(np.diff(morale_leads))
    if swings.max(initial=0) < _MIN_MORALE_SWING:
        return ()
    start = int(swings.argmax())
    return (create_point(start, start + 1, morale_leads),)


def _compute_morale_lead(side: str, snapshot: Snapshot) -> float:
    """Return the total morale of the ships of `side`, less that of its enemy."""
    return sum(ship.morale if ship.side == side else -ship.morale for ship in snapshot.ships)


def select_intervals(probabilities: Floats, counts: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Return the sorted (start, end) indices of the largest significant changes that do not overlap."""
    starts, ends = np.triu_indices(len(probabilities), 1)
    changes, spans = abs(probabilities[ends] - probabilities[starts]), ends - starts
    # The two-proportion z-test, with pooled variance.
    wins = probabilities * counts
    pooled = (wins[starts] + wins[ends]) / (counts[starts] + counts[ends])
    errors = np.sqrt(pooled * (1 - pooled) * (1 / counts[starts] + 1 / counts[ends]))
    is_significant = (spans <= _MAX_SPAN) & (changes >= np.maximum(_MIN_CHANGE, _MIN_Z_SCORE * errors))
    ranking = np.argsort(_SPAN_PENALTY * spans - changes, kind="stable")
    selected: list[tuple[int, int]] = []
    for index in ranking[is_significant[ranking]]:
        start, end = int(starts[index]), int(ends[index])
        if all(end <= other_start or start >= other_end for other_start, other_end in selected):
            selected.append((start, end))
    return sorted(selected[:_MAX_POINTS])
