"""Collection of one match's metrics from periodic snapshots."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalsim_core import EVENT_KINDS, SIDES, Battle, Ship, Snapshot
from navalsim_tools.pace.execution import extended_metrics
from navalsim_tools.pace.execution import manoeuvre_detection as manoeuvres
from navalsim_tools.pace.execution.manoeuvre_detection import Columns, Tack
from navalsim_tools.pace.execution.match_result import RANGE_BINS_M
from navalsim_tools.pace.matches.squadron_bots import LINE_BEARINGS_DEG

_HISTORY_S = 120  # the time span of a snapshot's events and tracks
_SHOT, _SPLASH, _HULL_HIT, _RIG_HIT, _CONTACT = map(
    EVENT_KINDS.index, ("shot", "splash", "hull-hit", "rig-hit", "contact")
)
_EVENT_COLUMNS = (
    *("time_s", "kind", "ship", "other", "gun", "range_m"),
    *("casualties", "raking", "broadside", "x_m", "y_m"),
)
_BARE_CANVAS = 0.5  # closer to furled than to topsails


class MetricsCollector:
    """Accumulates a battle's full event and track history from the recent window in each snapshot."""

    def __init__(self, battle: Battle, poll_s: float) -> None:
        self._poll_s = poll_s
        self.snapshot = battle.snapshot()
        self._sides = np.array([ship.side for ship in battle.setup.ships])
        self._commanders = np.array([ship.commander for ship in battle.setup.ships])
        self._events: list[Columns] = []
        self._tracks: list[Columns] = []
        self._read_to_s = -math.inf
        self._in_irons_s = self._captained_action_s = self._bare_poles_s = 0.0
        self._targets: dict[int, int] = {}
        self._target_changes = self._carried_away = 0
        self._opened_in_line_count = 0
        self._winds = [(self.snapshot.time_s, self.snapshot.wind.from_deg)]

    def add_snapshot(self, snapshot: Snapshot) -> None:
        elapsed_s = snapshot.time_s - self.snapshot.time_s
        action_s = elapsed_s * any(ship.tally.shots for ship in snapshot.ships)
        for previous, ship in zip(self.snapshot.ships, snapshot.ships, strict=True):
            if len(self._sides) > len(SIDES) and ship.tally.shots and not previous.tally.shots:
                self._opened_in_line_count += _is_in_slot(snapshot, ship)
            if ship.commander == "npc" and ship.active:
                self._in_irons_s += ship.in_irons * elapsed_s
                self._captained_action_s += action_s
                self._bare_poles_s += (ship.canvas < _BARE_CANVAS) * action_s
                if ship.target is not None:
                    self._target_changes += self._targets.get(ship.index, ship.target) != ship.target
                    self._targets[ship.index] = ship.target
        self._carried_away += extended_metrics.count_wind_losses(self.snapshot, snapshot)
        self._winds.append((snapshot.time_s, snapshot.wind.from_deg))
        self.snapshot = snapshot
        if snapshot.time_s + self._poll_s >= self._read_to_s + _HISTORY_S:
            self._read_history()

    def _read_history(self) -> None:
        for chunks, columns, names in (
            (self._events, self.snapshot.event_columns, _EVENT_COLUMNS),
            (self._tracks, self.snapshot.tracks, ("time_s", "x_m", "y_m", "heading_deg", "speed_kn")),
        ):
            is_new = columns.time_s > self._read_to_s
            chunks.append({name: getattr(columns, name)[is_new] for name in names})
        self._read_to_s = self.snapshot.time_s

    def get_history(self) -> tuple[Columns, Columns]:
        """Return all events, and all track samples with the mean wind direction at each, since time 0."""
        self._read_history()
        events, tracks = (
            {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
            for chunks in (self._events, self._tracks)
        )
        times_s, winds_deg = np.transpose(self._winds)
        tracks["wind_from_deg"] = np.interp(tracks["time_s"], times_s, np.unwrap(winds_deg, period=360))
        return events, tracks

    def list_tacks(self, tracks: Columns) -> list[Tack]:
        """Return every tack in `tracks` that a ship started before it struck."""
        struck_at_s = self._get_strike_times_s()
        return [
            tack
            for ship in self.snapshot.ships
            for tack in manoeuvres.find_tacks(tracks, ship.index, ship.no_go_deg, struck_at_s[ship.index])
        ]

    def _get_strike_times_s(self) -> NDArray[Any]:
        return np.array(
            [math.inf if ship.struck_at_s is None else ship.struck_at_s for ship in self.snapshot.ships]
        )

    def compute_fields(self) -> dict[str, Any]:
        """Return the `MatchResult` fields that are derived from the snapshots."""
        events, tracks = self.get_history()
        end_s, struck_at_s = self.snapshot.time_s, self._get_strike_times_s()
        captained = self._commanders == "npc"
        is_friendly = self._sides[events["ship"]] == self._sides[events["other"]]
        shot_times_s = events["time_s"][events["kind"] == _SHOT]
        lulls_s = np.diff(shot_times_s, append=end_s)
        hits = np.isin(events["kind"], (_HULL_HIT, _RIG_HIT))
        hit_times_s = events["time_s"][(events["kind"] == _HULL_HIT) & ~is_friendly]
        ship_count = len(self._sides)
        return {
            "first_hit_s": float(hit_times_s[0]) if len(hit_times_s) else None,
            "opened_in_line": self._opened_in_line_count / ship_count if ship_count > len(SIDES) else None,
            "first_shot_s": float(shot_times_s[0]) if len(shot_times_s) else None,
            "duration_s": end_s,
            "longest_lull_s": round(float(lulls_s.max()), 2) if len(lulls_s) else None,
            **self._compute_outcome(),
            **_bin_shots_by_range(events),
            "friendly_hits": int((hits & is_friendly).sum()),
            "captained_s": round(math.fsum(np.minimum(struck_at_s, end_s)[captained]), 2),
            "in_irons_s": round(self._in_irons_s, 2),
            "tacks": int(manoeuvres.count_crossings(tracks, 0, struck_at_s)[captained].sum()),
            "wears": int(manoeuvres.count_crossings(tracks, 180, struck_at_s)[captained].sum()),
            "target_changes": self._target_changes,
            **self._count_contacts(events, struck_at_s),
            **self._measure_handling(tracks, shot_times_s, struck_at_s),
            "casualties": int(events["casualties"].sum()),
            "raked_casualties": int(events["casualties"][manoeuvres.find_rakes(events)].sum()),
            **self._count_opening_shots(events),
            **extended_metrics.compute_fields(events, self.snapshot, self._carried_away),
        }

    def _count_opening_shots(self, events: Columns) -> dict[str, int]:
        players = self._commanders == "player"
        fired = events["kind"] == _SHOT
        ships, rows = np.unique(events["ship"][fired], return_index=True)
        first_broadsides = events["broadside"][fired][rows[players[ships] | ~players.any()]]
        kinds = events["kind"][np.isin(events["broadside"], first_broadsides) & ~fired]
        return {"opening_shots": len(kinds), "opening_hits": int((kinds != _SPLASH).sum())}

    def _measure_handling(
        self, tracks: Columns, shot_times_s: NDArray[Any], struck_at_s: NDArray[Any]
    ) -> dict[str, Any]:
        captained, is_duel = self._commanders == "npc", len(self._sides) == len(SIDES)
        tacks = [tack for tack in self.list_tacks(tracks) if captained[tack.ship]]
        parallel_s = absent_s = None
        if not is_duel:
            absent_s = manoeuvres.compute_out_of_action_s(tracks, self._sides == "crown", struck_at_s)
        elif len(shot_times_s):
            parallel_s = round(manoeuvres.compute_parallel_s(tracks, shot_times_s[0]), 2)
        return {
            "parallel_s": parallel_s,
            "tacks_begun": len(tacks),
            "tacks_made": sum(tack.succeeded for tack in tacks),
            "captained_action_s": round(self._captained_action_s, 2),
            "bare_poles_s": round(self._bare_poles_s, 2),
            "out_of_action_s": None if absent_s is None else float(absent_s[captained].max(initial=0)),
        }

    def _compute_outcome(self) -> dict[str, Any]:
        defeated, broadsides, losses, drives = [], {}, {}, {}
        for side in SIDES:
            ships = [ship for ship in self.snapshot.ships if ship.side == side]
            defeated += [side] * (not any(ship.active for ship in ships))
            gun_count = sum(ship.port.guns for ship in ships)
            broadsides[side] = round(sum(ship.tally.shots for ship in ships) / gun_count, 2)
            casualties = sum(ship.casualties for ship in ships)
            losses[side] = round(casualties / sum(ship.complement for ship in ships), 4)
            drives[side] = round(math.fsum(ship.drive for ship in ships) / len(ships), 4)
        struck = "both" if len(defeated) == len(SIDES) else next(iter(defeated), None)
        return {"struck": struck, "broadsides": broadsides, "losses": losses, "drives": drives}

    def _count_contacts(self, events: Columns, struck_at_s: NDArray[Any]) -> dict[str, int]:
        contact = events["kind"] == _CONTACT
        pair = np.array([events["ship"][contact], events["other"][contact]])
        active = events["time_s"][contact] <= struck_at_s[pair]
        allies = self._sides[pair[0]] == self._sides[pair[1]]
        masks = {
            "ally_touches": allies & active.any(axis=0),
            "enemy_touches": ~allies & active.all(axis=0),
            "wreck_touches": active[0] != active[1],
            "player_touches": (self._commanders[pair] == "player").any(axis=0) & active.any(axis=0),
        }
        return {name: int(mask.sum()) for name, mask in masks.items()}


def _is_in_slot(snapshot: Snapshot, ship: Ship) -> bool:
    """Return True if `ship` leads a signalled line, or is within its own length of its slot in one."""
    squadron = snapshot.squadron(ship.side)
    if ship.index == squadron.flagship:
        return squadron.signal in LINE_BEARINGS_DEG
    slot_m = snapshot.place_m(ship.index)
    return slot_m is not None and math.dist(slot_m, (ship.x_m, ship.y_m)) <= ship.length_m


def _bin_shots_by_range(events: Columns) -> dict[str, list[int]]:
    """Count landed balls and hits per range bin, using the aimed range and not the distance flown."""
    by_gun = np.argsort(events["gun"], kind="stable")
    kinds, ranges_m = events["kind"][by_gun], events["range_m"][by_gun]
    latest_shot = np.maximum.accumulate(np.where(kinds == _SHOT, np.arange(len(kinds)), 0))
    bins = np.digitize(ranges_m[latest_shot], RANGE_BINS_M[1:])
    outcomes = {"shots": (_SPLASH, _HULL_HIT, _RIG_HIT), "hull_hits": (_HULL_HIT,), "rig_hits": (_RIG_HIT,)}
    return {
        f"{name}_by_range": np.bincount(bins[np.isin(kinds, counted)], minlength=len(RANGE_BINS_M)).tolist()
        for name, counted in outcomes.items()
    }
