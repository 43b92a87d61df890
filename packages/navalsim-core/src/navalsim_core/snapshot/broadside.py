"""Aggregates shot, splash and hit events into broadsides."""

from itertools import compress

import numpy as np
from attrs import frozen

from navalsim_core.sim.enums import BATTERIES, HULL_HIT, RIG_HIT, SHOT, SPLASH
from navalsim_core.sim.runtime.structs import StructArray

_EventRow = tuple[int, int, int, int, int, float]


@frozen
class Broadside:
    """The results so far of one broadside against one ship. A broadside involving two targets yields two.

    A broadside ends when its battery has not fired for 6 s, or when one of its guns fires again.
    """

    id: int
    """The `shot` ID of its first ball, and the `broadside` ID of all its events."""
    ship: int
    """The index of the firing ship."""
    battery: str
    other: int
    """The index of the ship that these balls were aimed at, or hit."""
    latest_s: float
    """The time of its most recent shot, splash or hit."""
    shots: int
    """The number of balls aimed at `other`."""
    misses: int
    """The number of `shots` that have ended in a splash."""
    hull_hits: int
    rig_hits: int
    casualties: int
    raked: bool
    """True if raking hits caused more than half of `casualties`."""

    @property
    def hits(self) -> int:
        return self.hull_hits + self.rig_hits


def read_broadsides(events: StructArray, ship_index: int, gun_stats: StructArray) -> tuple[Broadside, ...]:
    """Return the broadsides fired by or at `ship_index` whose first shot is in `events`."""
    broadside_ids = events["broadside"]
    shot_ids = events["shot"][events["kind"] == SHOT]
    if not len(shot_ids):
        return ()
    rows = np.flatnonzero(
        ((events["ship"] == ship_index) | (events["other"] == ship_index)) & (broadside_ids >= shot_ids[0])
    )
    column_names = ("broadside", "other", "kind", "casualties", "raking", "ship", "gun", "time_s")
    groups: dict[tuple[int, int], list[_EventRow]] = {}
    for row in zip(*(events[name][rows].tolist() for name in column_names), strict=True):
        groups.setdefault(row[:2], []).append(row[2:])
    return tuple(
        _summarize_broadside(broadside_id, other, group, gun_stats)
        for (broadside_id, other), group in groups.items()
    )


def _summarize_broadside(
    broadside_id: int, other_index: int, events: list[_EventRow], gun_stats: StructArray
) -> Broadside:
    kinds, casualties, raking, ships, guns, times_s = zip(*events, strict=True)
    return Broadside(
        id=broadside_id,
        ship=ships[0],
        battery=BATTERIES[gun_stats["battery"][guns[0]]],
        other=other_index,
        latest_s=times_s[-1],
        shots=kinds.count(SHOT),
        misses=kinds.count(SPLASH),
        hull_hits=kinds.count(HULL_HIT),
        rig_hits=kinds.count(RIG_HIT),
        casualties=sum(casualties),
        raked=2 * sum(compress(casualties, raking)) > sum(casualties),
    )
