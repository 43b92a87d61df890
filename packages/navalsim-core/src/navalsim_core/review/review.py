"""`review_battle`, which estimates one side's win probability through a recorded battle."""

import math
import os
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core.battle.battle import Battle
from navalsim_core.battle.scene.scene import Scene
from navalsim_core.battle.setup.setup import parse_side
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.review.rollouts import Moment
from navalsim_core.review.turning_points import TurningPoint, find_turning_points
from navalsim_core.snapshot.columns import Floats
from navalsim_core.snapshot.history import History
from navalsim_core.snapshot.snapshot import Snapshot
from navalsim_core.validation import parse_int

_MIN_INTERVAL_S = 20
_MAX_INTERVALS = 32
_MAX_ROLLOUTS = 100_000
_MAX_THREADS = 8
_PASSES = ((4, 1 / 8), (2, 1 / 4), (1, 1 / 2), (1, 1))
"""Coarse to fine: each pass's stride between moments, and the fraction of their rollouts that it reaches."""


@frozen(eq=False, repr=False)
class Review:
    """One side's win probability through a battle, until it is decided or its record ends."""

    side: str
    time_s: Floats
    """The times of the estimates: every 20 s and at the end, or about 32 times in a longer battle."""
    win_probability: Floats
    """The fraction of the rollouts from each time that `side` won. A draw counts as half."""
    rollout_count: NDArray[np.int64]
    """The number of rollouts behind each estimate."""
    turning_points: tuple[TurningPoint, ...]
    """Up to five large changes in `win_probability`, in order of time."""
    snapshot: Snapshot
    """The state at the last time, with each ship's losses."""
    history: History
    """Every event and track sample until the last time."""
    progress: float
    """The fraction of the rollouts that have run. It is 1 in a complete review."""

    def __repr__(self) -> str:
        return f"<Review of {self.snapshot.time_s:g} s for the {self.side}, {self.progress:.0%} complete>"


def review_battle(record: Scene, side: str = "crown", *, rollout_count: int = 32) -> Review:
    """Return the `Review` of `record` for `side`, with `rollout_count` rollouts for each estimate.

    A rollout fights on from a moment with new random streams, and a `normal` captain in each player's ship.
    It is a draw if it is undecided after 30 minutes. Rollouts run on up to 8 threads. The result depends
    only on the arguments and the release.
    """
    return deque(iter_reviews(record, side, rollout_count=rollout_count), maxlen=1)[0]


def iter_reviews(record: Scene, side: str = "crown", *, rollout_count: int = 32) -> Generator[Review]:
    """Yield the `Review` of `record` as it fills in, coarse to fine. The last is that of `review_battle`.

    The first has no estimates. Rollouts run only while the caller waits for the next one.
    """
    if not isinstance(record, Scene):
        raise NavalsimError(f"a review needs a Scene, such as battle.record(), not {quote_value(record)}")
    side, rollout_count = parse_side(side), parse_int(rollout_count, "rollout_count", 1, _MAX_ROLLOUTS)
    return _generate_reviews(record, side, rollout_count)


def _generate_reviews(record: Scene, side: str, rollout_count: int) -> Generator[Review]:
    battle = Battle.replay(record)
    start = battle.fork()
    battle.run(record.duration_s, until_decided=True)
    history, moments = battle.history(), _sample_moments(start, battle.time_s)
    snapshots = [moment.snapshot for moment in moments]
    times_s = np.array([snapshot.time_s for snapshot in snapshots])
    scores, counts = np.zeros(len(moments)), np.zeros(len(moments), np.int64)

    def build_review() -> Review:
        indices = np.flatnonzero(counts)
        probabilities, estimated = scores[indices] / counts[indices], [snapshots[index] for index in indices]
        points = find_turning_points(side, estimated, probabilities, counts[indices], history)
        progress = float(counts.mean() / rollout_count)
        return Review(
            side, times_s[indices], probabilities, counts[indices], points, snapshots[-1], history, progress
        )

    yield build_review()
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, _MAX_THREADS)) as executor:
        for index, target_count in _schedule_rollouts(len(moments), rollout_count):
            if seeds := range(counts[index], target_count):
                scores[index] += sum(executor.map(partial(moments[index].run_rollout, side), seeds))
                counts[index] = target_count
                yield build_review()


def _sample_moments(battle: Battle, end_s: float) -> list[Moment]:
    """Advance `battle` from time 0 to `end_s`, and return evenly spaced moments, including both ends."""
    interval_s = max(_MIN_INTERVAL_S, math.ceil(end_s / _MAX_INTERVALS))
    moments = []
    for time_s in (*range(0, math.ceil(end_s), interval_s), end_s):
        battle.run(time_s - battle.time_s)
        moments.append(Moment.from_battle(battle))
    return moments


def _schedule_rollouts(moment_count: int, rollout_count: int) -> Iterator[tuple[int, int]]:
    """Yield the index of a moment, and the total number of rollouts to bring it to."""
    for stride, fraction in _PASSES:
        for index in (moment_count - 1, *range(0, moment_count - 1, stride)):
            yield index, math.ceil(fraction * rollout_count)
