"""Flagship bots that signal to their squadron and record how it responds."""

import math

import numpy as np

from navalsim_core import Battle, Ship, Signal, Snapshot, units
from navalsim_tools.geometry import to_east_north
from navalsim_tools.pace.matches import intercept_time
from navalsim_tools.pace.matches.bots import Bot, HoldCourseBot

LINE_BEARINGS_DEG = {
    "line-ahead": 0,
    "line-abreast-starboard": 90,
    "line-astern": 180,
    "line-abreast-port": 270,
}
"""The bearing of each line formation, relative to the flagship's bow."""

# The times and ranges are tuning guesses.
FORM_TIMEOUT_S = 15 * 60
HOLD_DURATION_S = 5 * 60
MAX_ALLOWED_S = 45 * 60
"""The cap on `allowed_s`, so that a drill ends even if its ships cannot gain on the flagship."""
LINE_DRILL_TIMEOUT_S = MAX_ALLOWED_S + FORM_TIMEOUT_S + 2 * HOLD_DURATION_S
_TIME_FACTOR, _GRACE_S = 1.5, 60
_SIGNAL_TIME_S = 10
_ENEMY_NEAR_M = 400
_STOPPED_KN, _STOP_DURATION_S = 1, 60


class SignalBot(HoldCourseBot):
    """Signals immediately, and records whether every ship answers in order of range."""

    def update(self, snapshot: Snapshot) -> None:
        self.steer(snapshot, self._course_deg)
        self.send_command(Signal("engage-at-will"))
        squadron = snapshot.squadron(snapshot.ships[self.index].side)
        self.finished = squadron.answered == squadron.ships
        ranges_m = [
            event.range_m for event in snapshot.events if event.kind == "answer" and event.other == self.index
        ]
        self.findings["answered"] = self.finished and ranges_m == sorted(ranges_m)


class _FormationBot(HoldCourseBot):
    """Base class for flagship bots that check each ship's position in a line formation."""

    def __init__(self, battle: Battle, index: int, line: str) -> None:
        super().__init__(battle, index)
        self._line = line
        self._interval_m = battle.explain(index, "interval_yd").effective * units.YARD_M

    def _get_followers(self, snapshot: Snapshot) -> list[Ship]:
        return [snapshot.ships[index] for index in snapshot.squadron(snapshot.ships[self.index].side).ships]

    def _get_slot_offset_m(self, snapshot: Snapshot, index: int, slot: int) -> tuple[float, float]:
        flagship, ship = snapshot.ships[self.index], snapshot.ships[index]
        bearing_deg = flagship.heading_deg + LINE_BEARINGS_DEG[self._line]
        east_m, north_m = to_east_north(slot * self._interval_m, bearing_deg)
        return flagship.x_m + east_m - ship.x_m, flagship.y_m + north_m - ship.y_m

    def _is_formed(self, snapshot: Snapshot) -> bool:
        """Return True if every follower is within one hull length of its formation slot."""
        return all(
            ship.place
            and math.hypot(*self._get_slot_offset_m(snapshot, ship.index, ship.place)) <= ship.length_m
            for ship in self._get_followers(snapshot)
        )


class FormLineBot(_FormationBot):
    """Signals a line, waits until it is held, wears to the other quarter, and waits again.

    Records `formed_s` and `reformed_s`, the time from each signal until all ships stay in their slots, and
    `allowed_s`, the limit on `formed_s`: 1.5 times the slowest ship's minimum time, plus 60 s.
    """

    def __init__(self, battle: Battle, index: int, line: str) -> None:
        super().__init__(battle, index, line)
        self._start = battle.snapshot()
        self._signalled_s = self._last_unformed_s = 0.0
        self._slots_assigned = False
        self.findings["allowed_s"] = _GRACE_S  # the limit if the ships never answer

    def update(self, snapshot: Snapshot) -> None:
        self.steer(snapshot, self._course_deg)
        self.send_command(Signal(self._line))
        if not self._slots_assigned and all(ship.place for ship in self._get_followers(snapshot)):
            self._slots_assigned = True
            allowed_s = _TIME_FACTOR * self._compute_min_time_s(self._get_followers(snapshot)) + _GRACE_S
            self.findings["allowed_s"] = round(min(allowed_s, MAX_ALLOWED_S))
        if not self._is_formed(snapshot):
            self._last_unformed_s = snapshot.time_s
        elapsed_s, is_reforming = self._last_unformed_s - self._signalled_s, "formed_s" in self.findings
        if elapsed_s > max(FORM_TIMEOUT_S, 0 if is_reforming else self.findings["allowed_s"]):
            self.finished = True
        elif snapshot.time_s - self._last_unformed_s >= HOLD_DURATION_S:
            self.finished = is_reforming
            self.findings["reformed_s" if is_reforming else "formed_s"] = elapsed_s
            self._course_deg = 2 * snapshot.wind.from_deg - self._course_deg
            self._signalled_s = self._last_unformed_s = snapshot.time_s

    def _compute_min_time_s(self, followers: list[Ship]) -> float:
        """Return the slowest follower's minimum time from its position at the signal to its assigned slot."""
        start, flagship = self._start, self._start.ships[self.index]
        polar = intercept_time.sample_polar_ms(self._battle.rules, flagship.ship_class, start.wind.from_deg)
        offsets_m = np.array([self._get_slot_offset_m(start, ship.index, ship.place) for ship in followers])
        flagship_ms = intercept_time.get_velocity_ms(flagship)
        return max(intercept_time.compute_min_time_s(offset_m, flagship_ms, polar) for offset_m in offsets_m)


class EarlyFormationBot(_FormationBot):
    """Holds course toward the enemy and signals line astern.

    Records `line_at_m`: the minimum range between the sides when the line formed, or 0 if the range fell to
    `_ENEMY_NEAR_M` first.
    """

    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index, "line-astern")
        self.findings["line_at_m"] = 0

    def update(self, snapshot: Snapshot) -> None:
        self.steer(snapshot, self._course_deg)
        if snapshot.time_s >= _SIGNAL_TIME_S:
            self.send_command(Signal(self._line))
        flagship = snapshot.ships[self.index]
        enemies = [ship.index for ship in snapshot.ships if ship.is_enemy_of(flagship)]
        allies = filter(flagship.is_ally_of, snapshot.ships)
        range_m = min(snapshot.ranges_m(ship.index)[enemies].min() for ship in allies)
        if range_m <= _ENEMY_NEAR_M:
            self.finished = True
        elif self._is_formed(snapshot):
            self.finished, self.findings["line_at_m"] = True, round(range_m)


class HeaveToBot(Bot):
    """Signals heave to, and records `stopped_s`: when its squadron fell below 1 kn and stayed there."""

    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index)
        self._last_moving_s = 0.0

    def update(self, snapshot: Snapshot) -> None:
        self.send_command(Signal("heave-to"))
        squadron = snapshot.squadron(snapshot.ships[self.index].side)
        if any(abs(snapshot.ships[index].speed_kn) >= _STOPPED_KN for index in squadron.ships):
            self._last_moving_s = snapshot.time_s
        elif snapshot.time_s - self._last_moving_s >= _STOP_DURATION_S:
            self.finished, self.findings["stopped_s"] = True, self._last_moving_s
