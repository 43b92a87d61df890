"""Finds sound sources in a snapshot: events, wreck clearing, overpressed topmasts and near misses."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from navalsim_core import EVENT_KINDS, SHOTS, Ship, Snapshot
from navalsim_view.audio.listener_pose import ListenerPose
from navalsim_view.audio.messages import Cue, Voice
from navalsim_view.audio.propagation import SOUND_SPEED_MS
from navalsim_view.audio.sound_effects import APPROACH_S
from navalsim_view.camera.camera import Point
from navalsim_view.interpolation.spar_animation import get_spar_falls

# All tuning guesses.
_RIPPLE_GAP_S = 0.048
_MAX_RIPPLE_S = 1.0
_NEAR_MISS_M = 45
_MAX_MISS_DELAY_S = 0.4
_MISS_DISTANCE_SCALE = 10
"""A passing ball is much quieter than a gun, so its distance is multiplied by this."""
_AXES_RANGE_M = 250
_CREAK_RANGE_M = 150
_CREAK_INTERVALS_S = (3, 2, 1)
"""Intervals between creaks, for increasing values of `ship.overpressed`."""
_CHAIN_DELAY_S = 0.2

_SHOT, _MELEE = EVENT_KINDS.index("shot"), EVENT_KINDS.index("melee")
_CHAIN, _DOUBLE = SHOTS.index("chain"), SHOTS.index("double")
_VOICES_BY_EVENT: dict[str, tuple[Voice, ...]] = {
    "splash": ("splash",),
    "rig-hit": ("canvas",),
    "contact": ("contact",),
    "mast-down": ("mast", "wreck"),
    "grapple": ("grapnels",),
    "cut-free": ("axes",),
    "melee": ("melee",),
    "prize": ("cheer",),
}
_IRON_LB_M3 = 15_900
"""Cast iron, at 7,200 kg to the cubic metre."""


class Source(NamedTuple):
    arrival_s: float
    """Battle time at which the sound reaches the listener."""
    cue: Cue
    position: Point


class _EventRow(NamedTuple):
    """One row of `EventColumns`. Rows whose first three fields are equal form one volley."""

    time_s: float
    kind: int
    ship: int
    other: int
    id: int
    gun: int
    shot_kind: int
    penetrated: int
    x_m: float
    y_m: float
    z_m: float


def find_event_sources(snapshot: Snapshot, since_s: float, pose: ListenerPose) -> Iterator[Source]:
    """Yield sources for events after `since_s`. Simultaneous shots or hits are staggered, bow to stern."""
    columns = snapshot.event_columns
    if not len(columns.id) or columns.time_s[-1] <= since_s:
        return
    start_index = int(np.searchsorted(columns.time_s, since_s, side="right"))
    fields = (getattr(columns, name)[start_index:].tolist() for name in _EventRow._fields)
    rows = list(map(_EventRow, *fields, strict=True))
    rows = [row for prior, row in zip([None, *rows], rows, strict=False) if not _is_duplicate(prior, row)]
    volley_sizes, emitted_counts = Counter(row[:3] for row in rows), Counter[tuple[float, int, int]]()
    for row in rows:
        volley, position = row[:3], (row.x_m, row.y_m, row.z_m)
        rank = emitted_counts[volley]
        ripple_position = rank and rank + _hash_to_fraction(row.id) - 0.5  # jitter avoids a regular beat
        emitted_counts[volley] += 1
        delay_s = ripple_position * min(_RIPPLE_GAP_S, _MAX_RIPPLE_S / volley_sizes[volley])
        distance_m = pose.compute_distance_m(position)
        pounds = float(snapshot.guns.pounds[row.gun]) if row.gun >= 0 else 0
        pounds *= 2 if (row.kind, row.shot_kind) == (_SHOT, _DOUBLE) else 1
        for voice in _get_voices(snapshot, row):
            cue = Cue(voice, row.id, pounds, distance_m, delay_s=delay_s)
            start_s = row.time_s + _get_sound_delay_s(snapshot, row, voice)
            yield Source(start_s + distance_m / SOUND_SPEED_MS, cue, position)


def _get_sound_delay_s(snapshot: Snapshot, row: _EventRow, voice: Voice) -> float:
    """Return the delay from the event `row` to its `voice`. A wreck's splash matches the fall animation."""
    if voice == "wreck":
        falls = get_spar_falls(snapshot.ships[row.ship])
        return min(falls, key=lambda fall: abs(fall.fell_at_s - row.time_s)).duration_s
    return _CHAIN_DELAY_S if voice == "chain" else 0.0


def find_ship_sources(snapshot: Snapshot, since_s: float, pose: ListenerPose) -> Iterator[Source]:
    """Yield a sound source a second per nearby ship: chopping if it clears wreck, creaking if overpressed."""
    if (second := math.floor(snapshot.time_s)) <= since_s:
        return
    for ship in snapshot.ships:
        for voice, height_m, range_m in _list_ship_voices(ship, second):
            position = ship.x_m, ship.y_m, height_m
            if (distance_m := pose.compute_distance_m(position)) < range_m:
                cue = Cue(voice, second * len(snapshot.ships) + ship.index, 0, distance_m)
                yield Source(second + distance_m / SOUND_SPEED_MS, cue, position)


def _list_ship_voices(ship: Ship, second: int) -> Iterator[tuple[Voice, float, float]]:
    """Yield each voice of `ship` at the battle time `second`, with its height and its audible range."""
    if any(fall.lands_at_s < second < fall.cleared_at_s for fall in get_spar_falls(ship)):
        yield "axes", ship.particulars.side_height_m, _AXES_RANGE_M
    is_creaking = ship.overpressed and ship.canvas > 1
    if is_creaking and second % _CREAK_INTERVALS_S[int(ship.overpressed * len(_CREAK_INTERVALS_S))] == 0:
        yield "creak", ship.particulars.mast_height_m / 2, _CREAK_RANGE_M


def find_near_misses(snapshot: Snapshot, since_s: float, pose: ListenerPose) -> Iterator[Source]:
    """Yield sources for other ships' balls that pass within `_NEAR_MISS_M` after `since_s`."""
    balls, span_s = snapshot.balls, snapshot.time_s - since_s
    if not len(balls.id):
        return
    offsets = np.array([balls.x_m, balls.y_m, balls.z_m]).T - pose.position
    velocities = np.array([balls.east_ms, balls.north_ms, balls.up_ms]).T
    approach_times_s = -(offsets * velocities).sum(axis=1) / (velocities * velocities).sum(axis=1)
    # Drag can make a ball match twice. The collector drops the duplicate.
    for index in np.flatnonzero((approach_times_s < APPROACH_S) & (approach_times_s > -span_s)).tolist():
        x_m, y_m, z_m = (
            offsets[index] + approach_times_s[index] * velocities[index] + pose.position
        ).tolist()
        miss_m, diameter_m = pose.compute_distance_m((x_m, y_m, z_m)), float(balls.diameter_m[index])
        if miss_m < _NEAR_MISS_M and balls.ship[index] != pose.ship_index:
            pounds, ball_id = _IRON_LB_M3 * math.pi / 6 * diameter_m**3, int(balls.id[index])
            crack_s = compute_crack_duration_s(math.hypot(*velocities[index]), diameter_m, miss_m)
            delay_s = _MAX_MISS_DELAY_S * _hash_to_fraction(ball_id) ** 2
            voice: Voice = "chain" if balls.shot_kind[index] == _CHAIN else "passing"
            cue = Cue(voice, ball_id, pounds, _MISS_DISTANCE_SCALE * miss_m, delay_s=delay_s, crack_s=crack_s)
            pass_time_s = snapshot.time_s + float(approach_times_s[index])
            yield Source(pass_time_s + miss_m / SOUND_SPEED_MS - APPROACH_S, cue, (x_m, y_m, z_m))


def compute_crack_duration_s(speed_ms: float, diameter_m: float, miss_m: float) -> float:
    """Return the duration of a ball's N-wave. The formula is for bullets, and is invalid near Mach 1."""
    if (mach := speed_ms / SOUND_SPEED_MS) < 1.05:
        return 0.0
    length_m = 1.82 * mach * diameter_m * math.pow(miss_m / diameter_m, 1 / 4) / math.pow(mach**2 - 1, 3 / 8)
    return length_m / SOUND_SPEED_MS


def _is_duplicate(previous: _EventRow | None, row: _EventRow) -> bool:
    """Return True if `row` is the second ball of a double shot, or the mirrored event of a melee."""
    if row.kind == _MELEE:
        return row.ship > row.other
    return previous is not None and row.kind == _SHOT and (previous[:3], previous.gun) == (row[:3], row.gun)


def _get_voices(snapshot: Snapshot, row: _EventRow) -> tuple[Voice, ...]:
    if row.kind == _SHOT:
        mount = snapshot.ships[row.ship].particulars.guns[row.gun - snapshot.guns.ship.searchsorted(row.ship)]
        gun: Voice = "carronade" if mount.kind == "carronade" else "long"
        return (gun, "chain") if row.shot_kind == _CHAIN else (gun,)
    if (kind := EVENT_KINDS[row.kind]) == "hull-hit":
        return ("pierced" if row.penetrated else "glanced",)
    return _VOICES_BY_EVENT.get(kind, ())


def _hash_to_fraction(number: int) -> float:
    """Map `number` deterministically to a pseudo-random value in [0, 1)."""
    return number * number * 0.618034 % 1
