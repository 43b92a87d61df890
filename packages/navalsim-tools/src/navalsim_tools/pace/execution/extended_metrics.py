"""The `MatchResult` fields that only the Extended rules produce: fallen spars and boardings."""

from statistics import fmean
from typing import Any

import numpy as np

from navalsim_core import EVENT_KINDS, SIDES, Snapshot
from navalsim_tools.pace.execution.manoeuvre_detection import Columns

_GRAPPLE, _MELEE = map(EVENT_KINDS.index, ("grapple", "melee"))
_MELEE_INTERVAL_S = 1
_OVERPRESSED_THRESHOLD = 0.5  # snapshots 10 s apart always detect it, in winds up to 48 kn


def count_wind_losses(before: Snapshot, after: Snapshot) -> int:
    """Count the ships that lost a spar between `before` and `after` while above `_OVERPRESSED_THRESHOLD`."""
    return sum(
        previous.overpressed > _OVERPRESSED_THRESHOLD and ship.canvas_standing < previous.canvas_standing
        for previous, ship in zip(before.ships, after.ships, strict=True)
    )


def compute_fields(events: Columns, last: Snapshot, carried_away: int) -> dict[str, Any]:
    """Return the Extended fields from all `events` and the `last` snapshot.

    They are None if neither falling masts nor boarding is enabled.
    """
    masts = [mast for ship in last.ships for mast in ship.masts]
    grapplers = [last.ships[index].side for index in events["ship"][events["kind"] == _GRAPPLE]]
    fields = {
        "masts_down": sum(mast.lower.fell_at_s is not None for mast in masts),
        "topmasts_down": sum(mast.topmast.fell_at_s != mast.lower.fell_at_s for mast in masts),
        "ships_losing_spars": fmean(
            any(mast.topmast.fell_at_s is not None for mast in ship.masts) for ship in last.ships
        ),
        "carried_away": carried_away,
        "canvas_standing": {
            side: round(fmean(ship.canvas_standing for ship in last.ships if ship.side == side), 4)
            for side in SIDES
        },
        "grapples": {side: grapplers.count(side) for side in SIDES},
        "melee_s": float(_MELEE_INTERVAL_S * len(np.unique(events["time_s"][events["kind"] == _MELEE]))),
        "ended_by_boarding": _is_ended_by_boarding(events, last),
    }
    return fields if last.features.falling_masts or last.features.boarding else dict.fromkeys(fields)


def _is_ended_by_boarding(events: Columns, last: Snapshot) -> bool:
    struck_at_s, ship_index = max((other.struck_at_s or 0, other.index) for other in last.ships)
    melee_times_s = events["time_s"][(events["kind"] == _MELEE) & (events["other"] == ship_index)]
    is_defeated = not any(other.active for other in last.ships if other.is_ally_of(last.ships[ship_index]))
    return is_defeated and bool((melee_times_s >= struck_at_s - _MELEE_INTERVAL_S).any())
