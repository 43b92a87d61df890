"""Animation state of boarding, for ships that are lashed together or have just separated."""

import math
from bisect import bisect
from typing import NamedTuple

from navalsim_core import EVENT_KINDS, Snapshot

RETREAT_S = 4
"""Time that boarders take to return to their ship after separation."""
STAND_DOWN_S = 8.0
"""Time after separation at which the boarders are no longer drawn."""

_SEPARATION_EVENTS = EVENT_KINDS.index("cut-free"), EVENT_KINDS.index("prize")
_EPSILON_S = 1e-3
"""Time offset needed because `gain` updates in the step after each whole second."""


class BoardingAnimation(NamedTuple):
    """The boarding state of one of the two ships."""

    other_index: int
    lashed_s: float
    """Time since the grapnels were thrown."""
    parted_s: float | None
    """Time since the grapnels were cut or cast off, or None while they hold."""
    gains: tuple[float, float]
    """The ship's `gain` at the start and end of the current second."""
    fraction: float
    """The elapsed fraction of the current second."""


def get_boarding_animations(snapshot: Snapshot, time_s: float) -> dict[int, BoardingAnimation]:
    animations: dict[int, BoardingAnimation] = {}
    grappled = {
        offset_s.index: at_s
        for offset_s in snapshot.ships
        if (at_s := offset_s.boarding.grappled_at_s) is not None
    }
    if not grappled:
        return animations
    events = snapshot.event_columns
    for row in range(bisect(events.time_s, time_s - STAND_DOWN_S), len(events.time_s)):
        if events.kind.item(row) in _SEPARATION_EVENTS:
            pair, parted_s = (events.ship.item(row), events.other.item(row)), time_s - events.time_s.item(row)
            seconds, fraction = divmod(max(parted_s, 0), 1)
            for index, other_index in (pair, pair[::-1]):
                last_gain = snapshot.ships[index].boarding.gain_before
                start, end = (last_gain * max(1 - (seconds + tick) / RETREAT_S, 0) ** 2 for tick in (0, 1))
                animations[index] = BoardingAnimation(
                    other_index, time_s - grappled[index], max(parted_s, 0), (start, end), fraction
                )
    fraction = max(time_s - math.floor(snapshot.time_s - _EPSILON_S), 0)
    for ship in snapshot.ships:
        if ship.grappled_to is not None:
            gains = ship.boarding.gain_before, ship.boarding.gain
            animations[ship.index] = BoardingAnimation(
                ship.grappled_to, time_s - grappled[ship.index], None, gains, fraction
            )
    return animations
