"""The timeline of a scene's first shots, rakes, fallen masts, boardings and strikes. It needs no graphics."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from navalsim_core import EVENT_KINDS, Battle, Event, Scene, Snapshot

_POLL_S = 60
"""Half of a snapshot's event window, so that each broadside is complete in at least one snapshot."""
_SHOT, _HULL_HIT = map(EVENT_KINDS.index, ("shot", "hull-hit"))
_EVENT_TEMPLATES = {
    "mast-down": "{ship} loses its {spar}",
    "grapple": "{ship} grapples {other}",
    "cut-free": "{ship} cuts free of {other}",
    "strike": "{ship} strikes",
    "prize": "{ship} takes {other} as a prize",
}
"""Description templates for the event kinds that map directly to timeline events."""


class TimelineEvent(NamedTuple):
    time_s: float
    kind: str
    """`first shot`, `rake`, or a key of `_EVENT_TEMPLATES`."""
    text: str
    position_m: tuple[float, float]


def build_timeline(scene: Scene) -> list[TimelineEvent]:
    battle = Battle.replay(scene, check_pins=False)  # the command line reports a missed pin
    earliest: dict[tuple[str, int], TimelineEvent] = {}
    rakes: dict[tuple[int, int], TimelineEvent | None] = {}
    for index in range(math.ceil(scene.duration_s / _POLL_S)):
        battle.run(seconds=min(_POLL_S, scene.duration_s - index * _POLL_S))
        snapshot = battle.snapshot()
        earliest = dict([*_find_first_shots(snapshot), *_find_events(snapshot)]) | earliest
        rakes |= _find_rakes(snapshot)
    return sorted([*earliest.values(), *filter(None, rakes.values())])


def _find_first_shots(snapshot: Snapshot) -> Iterator[tuple[tuple[str, int], TimelineEvent]]:
    events = snapshot.event_columns
    for ship in range(len(snapshot.ships)):
        is_own = events.ship == ship
        for row in np.flatnonzero(is_own & (events.kind == _SHOT))[:1].tolist():
            text = f"{_format_ship(snapshot, ship)} opens fire at {events.range_m[row]:.0f} m"
            event = TimelineEvent(events.time_s[row], "first shot", text, _get_position_m(snapshot, row))
            yield (event.kind, ship), event


def _find_events(snapshot: Snapshot) -> Iterator[tuple[tuple[str, int], TimelineEvent]]:
    for event in snapshot.events:
        if event.kind in _EVENT_TEMPLATES:
            ship, other = (_format_ship(snapshot, index) for index in (event.ship, event.other or 0))
            spar, position_m = _get_spar_name(snapshot, event), (event.x_m, event.y_m)
            text = _EVENT_TEMPLATES[event.kind].format(ship=ship, other=other, spar=spar)
            yield (event.kind, event.id), TimelineEvent(event.time_s, event.kind, text, position_m)


def _get_spar_name(snapshot: Snapshot, event: Event) -> str | None:
    if event.mast is None:
        return None
    plan = snapshot.ships[event.ship].particulars.mast_plan[event.mast]
    return f"{plan.name} {'topmast' if event.z_m > (plan.stump_m + plan.cap_m) / 2 else 'mast'}"


def _find_rakes(snapshot: Snapshot) -> dict[tuple[int, int], TimelineEvent | None]:
    """Return rakes by (broadside, target index). None marks a non-rake, to replace an earlier entry."""
    events = snapshot.event_columns
    rakes: dict[tuple[int, int], TimelineEvent | None] = {}
    for victim in range(len(snapshot.ships)):
        for salvo in snapshot.broadsides(victim):
            rakes.setdefault((salvo.id, salvo.other), None)
            if salvo.raked and salvo.other == victim:
                hits = (events.broadside == salvo.id) & (events.other == victim) & (events.kind == _HULL_HIT)
                row = int(hits.argmax())
                ship, other = _format_ship(snapshot, salvo.ship), _format_ship(snapshot, victim)
                text = f"{ship} rakes {other}, felling {salvo.casualties}"
                position_m = _get_position_m(snapshot, row)
                rakes[salvo.id, victim] = TimelineEvent(events.time_s[row], "rake", text, position_m)
    return rakes


def _format_ship(snapshot: Snapshot, index: int) -> str:
    ship = snapshot.ships[index]
    return f"ship {index} ({ship.side.title()} {ship.particulars.key})"


def _get_position_m(snapshot: Snapshot, row: int) -> tuple[float, float]:
    return snapshot.event_columns.x_m[row], snapshot.event_columns.y_m[row]
