"""Runs a local battle as fast as possible, until a new alert needs the player."""

import time
from collections.abc import Hashable, Iterator

from navalsim_core import EVENT_KINDS, SIDES, Ship, Snapshot
from navalsim_view.session.base import CommandSource, Session
from navalsim_view.session.local import MAX_FRAME_S
from navalsim_view.ui.hud.instruments import compass, weather
from navalsim_view.ui.hud.notifications import banners, boarding, collision
from navalsim_view.ui.widgets import strings

MAX_SKIP_S = 600
"""The battle time after which a fast-forward stops without an alert."""

_TIME_SCALE = round(1 / MAX_FRAME_S)
"""With a frame of `MAX_FRAME_S`, this advances one second between checks."""
_FRAME_BUDGET_S = 0.02
"""The real time that one frame may spend simulating."""
_APPROACH_M = 450
"""The warning distance outside effective range: about one loading at 14 kn of closing. A tuning guess."""
_SHOT = EVENT_KINDS.index("shot")

type Alert = tuple[Hashable, str]
"""A key that stays equal while one situation lasts, and the message that describes it."""


class FastForward:
    """Checks once per battle second, so the stopping time does not depend on the machine's speed."""

    def __init__(self, session: Session, ship_index: int) -> None:
        self._session, self._ship_index = session, ship_index
        self.start_s = session.state.snapshot.time_s
        self._alerts = collect_alerts(session.state.snapshot, ship_index)

    def advance(self, get_commands: CommandSource) -> str | None:
        """Simulate for one frame's budget. Return the reason to stop, or None to continue."""
        deadline_s = time.perf_counter() + _FRAME_BUDGET_S
        while True:
            self._session.advance(MAX_FRAME_S, _TIME_SCALE, get_commands)
            snapshot = self._session.state.snapshot
            previous, self._alerts = self._alerts, collect_alerts(snapshot, self._ship_index)
            if reason := next((text for key, text in self._alerts.items() if key not in previous), None):
                return reason
            if snapshot.time_s - self.start_s >= MAX_SKIP_S:
                return "Nothing has happened"
            if time.perf_counter() >= deadline_s:
                return None


def collect_alerts(snapshot: Snapshot, ship_index: int) -> dict[Hashable, str]:
    """Return the current alerts for `ship_index` by key, the most urgent first."""
    ship = snapshot.ships[ship_index]
    alerts = [*_generate_dangers(snapshot, ship), *_generate_range_alerts(snapshot, ship)] * ship.active
    return dict((*_generate_strikes(snapshot), *alerts, *_generate_signals(snapshot, ship)))


def _generate_strikes(snapshot: Snapshot) -> Iterator[Alert]:
    for ship in snapshot.ships:
        if ship.struck:
            yield (
                ("struck", ship.index, ship.prize_of),
                banners.format_strike(ship, strings.format_name(ship)),
            )


def _generate_dangers(snapshot: Snapshot, ship: Ship) -> Iterator[Alert]:
    if ship.grappled_to is not None:
        yield "grappled", f"Grappled to {strings.format_name(snapshot.ships[ship.grappled_to])}"
    candidate = boarding.find_candidate(snapshot, ship)
    if candidate and candidate.gap_met:
        yield "alongside", f"Alongside {strings.format_name(snapshot.ships[candidate.ship])}"
    exempt_indices = collision.find_exempt_ships(snapshot, ship, candidate)
    if (index := collision.predict_collision(snapshot, ship.index, exempt_indices)) is not None:
        yield ("collision", index), f"Collision coming with {strings.format_name(snapshot.ships[index])}"
    if banners.is_overpressed(snapshot, ship):
        yield "overpressed", "Too much sail"
    elif ship.sail == "full" and (warning := weather.get_warning(snapshot.wind, ship)):
        yield "wind", warning
    for index, spar in enumerate(ship.spars):
        if spar.fell_to or spar.strained:
            yield ("spar", index, spar.fell_to), "A mast is down" if spar.fell_to else "A mast is strained"
    events = snapshot.event_columns
    shots = (events.kind == _SHOT) & (events.other == ship.index)
    if shots.any():
        shooter = snapshot.ships[events.ship[shots][-1]]
        yield ("shot", events.id[shots][-1]), f"{strings.format_name(shooter)} is firing at you"
    yield ("casualties", ship.casualties), "You are losing men"
    if ship.canvas and abs(compass.get_mean_wind_deg(snapshot.wind, ship.heading_deg)) < ship.no_go_deg:
        yield "no-go", "You are in the no-go zone"


def _generate_range_alerts(snapshot: Snapshot, ship: Ship) -> Iterator[Alert]:
    for name, battery in (("port", ship.port), ("starboard", ship.starboard)):
        if battery.order == "load" and battery.status == "ready":
            yield name, f"Your {name} guns bear"
    ranges_m = snapshot.ranges_m(ship.index).tolist()
    enemies = [other for other in snapshot.ships if other.active and other.is_enemy_of(ship)]
    for enemy in sorted(enemies, key=lambda other: -ranges_m[other.index]):  # the nearest overwrites a key
        effective_m = max(snapshot.reach(index).worthwhile_m for index in (ship.index, enemy.index))
        if ranges_m[enemy.index] < effective_m:
            yield "in range", f"{strings.format_name(enemy)} is in range"
        if ranges_m[enemy.index] < effective_m + _APPROACH_M:
            yield "nearing range", f"{strings.format_name(enemy)} is nearing range"


def _generate_signals(snapshot: Snapshot, ship: Ship) -> Iterator[Alert]:
    for side in SIDES:
        squadron = snapshot.squadron(side)
        if squadron.signal and squadron.ships and squadron.flagship not in (None, ship.index):
            yield (
                (side, squadron.signal),
                f"The {side.capitalize()} signals: {strings.format_signal(snapshot, squadron)}",
            )
