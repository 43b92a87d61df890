"""`Snapshot`, which copies the raw state arrays and decodes each property lazily."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from attrs import fields_dict, frozen
from numpy.typing import ArrayLike

from navalsim_core.rules.features import Features
from navalsim_core.sim import enums, state
from navalsim_core.sim.boarding.grapples import can_grapple, check_grapple_limits
from navalsim_core.sim.boarding.lashing import compute_hull_gap
from navalsim_core.sim.boarding.odds import compute_win_probability
from navalsim_core.sim.crew.morale import is_side_defeated
from navalsim_core.sim.geometry import get_relative_velocity
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.sim.step import STEPS_PER_TRACK_SAMPLE
from navalsim_core.snapshot.broadside import Broadside, read_broadsides
from navalsim_core.snapshot.columns import Balls, EventColumns, Floats, Guns, Tracks
from navalsim_core.snapshot.effective_range import Reach, compute_reach
from navalsim_core.snapshot.event import Event
from navalsim_core.snapshot.event_buffer import WINDOW_S, EventWindow
from navalsim_core.snapshot.ship import Ship
from navalsim_core.snapshot.ship_decoder import read_ships, to_optional_index
from navalsim_core.snapshot.static_data import StaticBattleData
from navalsim_core.snapshot.struct_reader import make_unpacker
from navalsim_core.snapshot.wind import Wind, compute_drift_track, interpolate_drift, read_gusts, read_wind
from navalsim_core.units import KNOT_MS
from navalsim_core.validation import parse_choice, parse_float, parse_ship_index

_LINE_BEARINGS_DEG = {
    "line-ahead": 0,
    "line-abreast-starboard": 90,
    "line-astern": 180,
    "line-abreast-port": 270,
}
_EVENT_FIELDS = tuple(fields_dict(EventColumns))
_unpack_ship_statuses = make_unpacker(state.Ship, "side", "struck")


@frozen
class Squadron:
    """One side's flagship, the indices of its squadron ships, and its current signal."""

    flagship: int | None
    """The side's first player ship that has not struck, or else its first ship with a captain."""
    ships: tuple[int, ...]
    signal: str | None
    made_at_s: float | None
    answered: tuple[int, ...]
    target: int | None = None
    """The enemy that `engage-target` names, even after it strikes. None for any other signal."""


@frozen
class GrappleCandidate:
    """An enemy that is neither lashed nor a prize, measured against a ship's limits for grappling."""

    ship: int
    gap_m: float
    relative_speed_kn: float
    gap_met: bool
    """True if `gap_m` is below `Boarding.grapple_m`."""
    speed_met: bool
    """True if `relative_speed_kn` is below `Boarding.grapple_kn`."""


@frozen(eq=False, repr=False)
class Snapshot:
    """The immutable state of a battle at one step, returned by `Battle.snapshot`."""

    _static_data: StaticBattleData
    _world: StructArray
    _ships: StructArray
    _guns: StructArray
    _balls: StructArray
    _window: EventWindow

    @cached_property
    def step(self) -> int:
        """The number of steps since the start of the battle."""
        return int(self._world["step"][0])

    @property
    def time_s(self) -> float:
        return self.step / enums.STEPS_PER_S

    @property
    def ruleset(self) -> str:
        """`launch` or `extended`."""
        return self._static_data.ruleset

    @property
    def features(self) -> Features:
        """The optional features that are enabled in this battle. They never change."""
        return self._static_data.features

    @cached_property
    def wind(self) -> Wind:
        return read_wind(self._world)

    @property
    def hour(self) -> float | None:
        """The hour of day from the set-up, or None. It is constant, and affects only lighting."""
        return self._static_data.hour

    def wind_at(self, x_m: ArrayLike, y_m: ArrayLike) -> tuple[Floats, Floats]:
        """Return the wind's source bearing and knots at `x_m`, `y_m`, with gusts but no blanketing."""
        return read_gusts(self._world, x_m, y_m)

    def drift_m(self, time_s: ArrayLike) -> tuple[Floats, Floats]:
        """Return the air's cumulative east and north displacement at each `time_s` within the last 120 s."""
        return interpolate_drift(self._drift_track, time_s)

    @cached_property
    def _drift_track(self) -> tuple[Floats, Floats, Floats]:
        return compute_drift_track(self._world)

    @cached_property
    def ships(self) -> tuple[Ship, ...]:
        """The ships, in the order of `Setup.ships`."""
        return read_ships(self._static_data, self._world, self._ships, self._guns)

    def ranges_m(self, ship: int) -> Floats:
        """Return the centre-to-centre distance from the ship at index `ship` to every ship."""
        ship = self._validate_index(ship)
        x_m, y_m = self._ships["x_m"], self._ships["y_m"]
        return _view_read_only(np.hypot(x_m - x_m[ship], y_m - y_m[ship]))

    def apart(self, ship: int, other: int) -> tuple[float, float]:
        """Return the gap in metres between `ship` and `other`, and their relative speed in knots."""
        pair = [self._records[self._validate_index(index)] for index in (ship, other)]
        gap_m, speed_ms = _measure_separation(*pair)
        return gap_m, speed_ms / KNOT_MS

    def iter_grapple_candidates(self, ship: int) -> Iterator[GrappleCandidate]:
        """Yield each ship that `ship` may grapple once within its limits, nearest centre first."""
        own_ship = self._records[self._validate_index(ship)]
        for index in self.ranges_m(ship).argsort(stable=True).tolist():
            if can_grapple(own_ship, other := self._records[index]):
                gap_m, speed_ms = _measure_separation(own_ship, other)
                gap_met, speed_met = map(bool, check_grapple_limits(own_ship, gap_m, speed_ms))
                yield GrappleCandidate(index, gap_m, speed_ms / KNOT_MS, gap_met, speed_met)

    def compute_boarding_odds(self, ship: int, other: int) -> float | None:
        """Return the probability that `ship` wins a melee with `other`, if it is fought to its end.

        It assumes that `ship` boards, unless it is already repelling boarders from `other`, that no
        grapnel is cut, and that all other orders stand. It is None unless the two are enemies that can board.
        """
        ship, other = self._validate_index(ship), self._validate_index(other)
        own_ship, enemy = self.ships[ship], self.ships[other]
        if not (self.features.boarding and own_ship.is_enemy_of(enemy)):
            return None
        repelling = own_ship.grappled_to == other and enemy.boarding.ordered and not own_ship.boarding.ordered
        tables = self._world, self._ships, self._guns, self._static_data.gun_stats
        return float(compute_win_probability(*tables, ship, other, repelling))

    @cached_property
    def defeated_sides(self) -> tuple[str, ...]:
        """The sides that have ships, but none that is `active`."""
        ships: Any = list(_unpack_ship_statuses(self._ships))
        return tuple(side for index, side in enumerate(enums.SIDES) if is_side_defeated(ships, index))

    @cached_property
    def _records(self) -> Any:
        """The ship structs with attribute access, as the simulation's functions take them."""
        return self._ships.view(np.recarray)

    def reach(self, ship: int, shot: str = "round") -> Reach:
        """Return the effective ranges of `ship` with `shot`, one of `SHOTS`. They never change."""
        key, cache = (
            (self._validate_index(ship), parse_choice(shot, enums.SHOTS, "shot")),
            self._static_data.reach_cache,
        )
        if key not in cache:
            stats_by_shot = self._static_data.gun_stats.reshape(-1 if len(self._guns) else 1, len(self._guns))
            guns = stats_by_shot[enums.SHOTS.index(key[1]) % len(stats_by_shot)]
            cache[key] = compute_reach(guns[guns["ship"] == key[0]], self._static_data.particulars[key[0]])
        return cache[key]

    def place_m(self, ship: int) -> tuple[float, float] | None:
        """Return the x and y of the formation slot of `ship`, or None if it is not obeying a line signal."""
        own = self.ships[self._validate_index(ship)]
        if own.signal not in _LINE_BEARINGS_DEG:
            return None
        flagship = self.ships[self._world["signals"]["flagship"][0, enums.SIDES.index(own.side)]]
        offset_m = own.place * self._static_data.intervals_m[flagship.index]
        bearing = math.radians(flagship.heading_deg + _LINE_BEARINGS_DEG[own.signal])
        return flagship.x_m + offset_m * math.sin(bearing), flagship.y_m + offset_m * math.cos(bearing)

    def broadsides(self, ship: int, within_s: float = WINDOW_S) -> tuple[Broadside, ...]:
        """Return the broadsides by or at `ship` begun in the last `within_s`, oldest first."""
        events = self._window.get_events_since(self.time_s - parse_float(within_s, "within_s", 0, WINDOW_S))
        return read_broadsides(events, self._validate_index(ship), self._static_data.gun_stats)

    def squadron(self, side: str) -> Squadron:
        """Return the squadron of `side`, which is `crown` or `cabal`."""
        side = parse_choice(side, enums.SIDES, "side")
        flagship, signal, signal_step, target_number = self._world["signals"][
            0, enums.SIDES.index(side)
        ].item()
        ships = [ship for ship in self.ships if ship.side == side and ship.status == "in-squadron"]
        has_signal = signal != enums.NO_SIGNAL
        return Squadron(
            flagship=to_optional_index(flagship),
            ships=tuple(ship.index for ship in ships),
            signal=enums.EXTENDED_SIGNALS[signal] if has_signal else None,
            made_at_s=signal_step / enums.STEPS_PER_S if has_signal else None,
            answered=tuple(ship.index for ship in ships if ship.answered),
            target=to_optional_index(target_number - 1),
        )

    @cached_property
    def guns(self) -> Guns:
        stats, fired_steps = self._static_data.gun_stats[: len(self._guns)], self._guns["fired_step"]
        columns = (
            stats["ship"],
            stats["battery"],
            self._guns["load"],
            np.where(fired_steps < 0, -np.inf, fired_steps / enums.STEPS_PER_S),
            stats["pounds"],
            stats["max_range_m"],
            self._guns["shot"],
            self._guns["masked"],
            self._ships["batteries"]["ports_shut"][stats["ship"], stats["battery"]] & stats["lower_deck"],
            self._guns["shifted"],
        )
        return Guns(*map(_view_read_only, columns))

    @cached_property
    def balls(self) -> Balls:
        names = ("id", "ship", "x_m", "y_m", "z_m", "east_ms", "north_ms", "up_ms")
        gun_columns = (
            self._static_data.gun_stats[name][self._balls["stats_index"]] for name in ("diameter_m", "shot")
        )
        columns = [*_get_columns(self._balls, names), *map(_view_read_only, gun_columns)]
        return Balls(*columns)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """The last 120 s of events, oldest first."""
        return tuple(map(_decode_event, self._window.get_events_since(self.time_s - WINDOW_S).tolist()))

    @cached_property
    def event_columns(self) -> EventColumns:
        """`events` as NumPy columns, which is much faster to build in a large battle."""
        return _to_event_columns(self._window.get_events_since(self.time_s - WINDOW_S))

    @cached_property
    def marks(self) -> EventColumns:
        """The latest 1,024 hull and rig hits, regardless of age."""
        return _to_event_columns(self._window.hits)

    @cached_property
    def tracks(self) -> Tracks:
        """The last 120 s of every ship's track."""
        samples, last_index = self._window.samples, self.step // STEPS_PER_TRACK_SAMPLE
        steps = np.arange(last_index + 1 - len(samples), last_index + 1) * STEPS_PER_TRACK_SAMPLE
        poses = _get_columns(samples, ("x_m", "y_m", "heading_deg"))
        columns = steps / enums.STEPS_PER_S, *poses, samples["ahead_ms"] / KNOT_MS
        return Tracks(*map(_view_read_only, columns))

    def _validate_index(self, ship_index: int) -> int:
        return parse_ship_index(ship_index, len(self._ships))

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._ships)} ships at {self.time_s:g} s>"


def _measure_separation(ship: Any, other: Any) -> tuple[float, float]:
    """Return the gap in metres between two ship structs, and their relative speed in m/s."""
    return max(float(compute_hull_gap(ship, other)[0]), 0.0), math.hypot(*get_relative_velocity(ship, other))


def _decode_event(row: tuple[Any, ...]) -> Event:
    event_id, kind, time_s, x, y, z, ship, other, gun, range_m, casualties, penetrated, *rest = row
    bearing_deg, along_m, across_m, shot, broadside, raking, shot_kind, mast = rest
    other, gun, shot, broadside, mast = (
        None if index < 0 else index for index in (other, gun, shot, broadside, mast)
    )
    return Event(event_id, enums.EVENT_KINDS[kind], time_s, x, y, z, ship, other, gun, range_m, casualties,
                 bool(penetrated), bearing_deg, along_m, across_m, shot, broadside, bool(raking),
                 None if shot_kind < 0 else enums.SHOTS[shot_kind], mast)  # fmt: skip


def _to_event_columns(events: StructArray) -> EventColumns:
    return EventColumns(*_get_columns(events, _EVENT_FIELDS))


def _get_columns(table: StructArray, names: Iterable[str]) -> list[StructArray]:
    table = _view_read_only(table)
    return [table[name] for name in names]


def _view_read_only(column: StructArray) -> StructArray:
    view = column.view()
    view.setflags(write=False)
    return view
