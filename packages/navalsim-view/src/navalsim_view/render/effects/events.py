"""Converts recent shot, splash and hit events to instance rows for effect.glsl."""

from bisect import bisect
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalsim_core import EVENT_KINDS, SHOTS, EventColumns
from navalsim_core.units import KNOT_MS
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState

ROW_FORMAT = "4f 4f 4f"
"""Position and age; kind, bearing in radians, calibre and seed; lifetime, intensity and ship velocity."""
AGE, KIND, LIFE = 3, 4, 8
"""Columns of a row."""
SMOKE, SPLASH, HULL_HIT, RIG_HIT, BOW_WAVE, FLASH, SPINDRIFT = range(7)
FLASH_LIFE_S = 0.5

# These values were tuned visually.
_EFFECT_BY_EVENT = {
    "shot": (SMOKE, 56.0),
    "splash": (SPLASH, 9.0),
    "hull-hit": (HULL_HIT, 4.5),
    "rig-hit": (RIG_HIT, 4.0),
}
_KINDS, _LIFETIMES_S = map(
    np.array, zip(*(_EFFECT_BY_EVENT.get(kind, (-1, 0.0)) for kind in EVENT_KINDS), strict=True)
)
_MAX_LIFE_S, _MIN_SMOKE_LIFE_S = float(_LIFETIMES_S.max()), 5.0
_SHOT, _DOUBLE = EVENT_KINDS.index("shot"), SHOTS.index("double")
_SMOKE_BUDGET = (30, 60, 110)
"""By detail level, the number of recent shots above which smoke lifetimes are shortened."""
_REFERENCE_POUNDS = 18
_BOW_WAVE_RADIANS = np.radians([128, 140, 150, 157, -128, -140, -150, -157])
"""Directions of the spray streams from the stem, relative to the heading."""

_GOLDEN_RATIO = (5**0.5 - 1) / 2
"""Its multiples modulo 1 form a low-discrepancy sequence."""


class EffectInstance(NamedTuple):
    """The instance row of an effect that has no logged event."""

    x_m: float
    y_m: float
    z_m: float
    age_s: float
    kind: int
    bearing: float
    calibre: float
    seed: int
    life_s: float
    intensity: float = 0.0
    east_ms: float = 0.0
    north_ms: float = 0.0


def pack_instances(rows: list[EffectInstance]) -> Floats:
    table = np.array(rows, float).reshape(-1, len(EffectInstance._fields))
    table[:, EffectInstance._fields.index("seed")] %= 0x10000
    return table


def collect_effects(state: InterpolatedState, detail: int) -> Floats:
    """Return a row for each event that is still visible, and one for each recent shot's muzzle flash."""
    events, now_s = state.snapshot.event_columns, state.time_s
    live, lifetimes_s = _find_live_events(events, now_s, detail)
    kind, velocities = _KINDS[events.kind[live]], state.forward_vectors.T * (KNOT_MS * state.speed_kn)
    smoke, age_s = kind == SMOKE, now_s - events.time_s[live]
    columns = (
        *(events.x_m[live], events.y_m[live], events.z_m[live], age_s),
        kind,
        np.radians(events.bearing_deg[live]),
        np.cbrt(state.snapshot.guns.pounds[events.gun[live]] / _REFERENCE_POUNDS),
        events.id[live] & 0xFFFF,
        lifetimes_s,
        0.4 * events.penetrated[live] + 0.2 * np.minimum(events.casualties[live], 3),
        *velocities.take(np.where(smoke, events.ship[live], events.other[live]), axis=1),
    )
    rows = np.array(columns).T
    flashes = rows[smoke & (age_s < FLASH_LIFE_S)]
    flashes[:, KIND] = FLASH
    return np.concatenate([rows, flashes])


def _find_live_events(events: EventColumns, now_s: float, detail: int) -> tuple[NDArray[np.intp], Floats]:
    """Return the indices and lifetimes of the `events` that are visible at `now_s`."""
    first, end = (bisect(events.time_s, now_s - ago_s) for ago_s in (_MAX_LIFE_S, 0))
    # contiguous copies are faster to read
    kinds, times_s = events.kind[:end].copy(), events.time_s[:end].copy()
    (shots,) = (kinds == _SHOT).nonzero()
    lifetimes_s = _LIFETIMES_S[kinds[first:]]
    if (events.shot_kind[shots] == _DOUBLE).any():  # the second ball has no flash or smoke of its own
        second = np.append(False, (np.diff(events.gun[shots]) == 0) & (np.diff(times_s[shots]) == 0))
        lifetimes_s[shots[second & (shots >= first)] - first], shots = 0, shots[~second]
    recent = shots[shots.searchsorted(first) :]
    lifetimes_s[recent - first] = _compute_smoke_lifetimes_s(times_s[shots], events.gun[recent], detail)
    (live,) = (now_s - times_s[first:] < lifetimes_s).nonzero()
    return first + live, lifetimes_s[live]


def _compute_smoke_lifetimes_s(fired_s: Floats, guns: NDArray[np.int64], detail: int) -> Floats:
    """Return smoke lifetimes for the last `len(guns)` shots of `fired_s`, shorter when there are many shots.

    A lifetime depends only on earlier shots, so it never changes while the smoke is visible.
    """
    first, phases = len(fired_s) - len(guns), guns * _GOLDEN_RATIO
    recent_count = np.arange(first + 1, len(fired_s) + 1) - fired_s.searchsorted(
        fired_s[first:] - _MAX_LIFE_S
    )
    ratio = _SMOKE_BUDGET[detail] / recent_count / (phases - np.floor(phases) + 1e-3)
    return np.asarray(np.maximum(_MAX_LIFE_S * np.minimum(ratio, 1) ** 2, _MIN_SMOKE_LIFE_S))


def create_bow_waves(state: InterpolatedState) -> Floats:
    """Return `EffectInstance` rows for the spray at each stem. The lifetime column holds its distance."""
    length_m, beam_m = state.sizes_m[:, :1], state.sizes_m[:, 1:2]
    streams = np.arange(len(_BOW_WAVE_RADIANS))
    rows = np.zeros((len(length_m), len(streams), 12))
    rows[..., :3] = (state.matrices[:, :3, 3] + 0.505 * length_m * state.matrices[:, :3, 1])[:, None]
    rows[..., AGE], rows[..., KIND] = (0.5 * state.time_s + 0.37 * streams) % 1, BOW_WAVE
    rows[..., 5] = np.radians(state.heading_deg)[:, None] + _BOW_WAVE_RADIANS
    rows[..., 6] = np.clip(state.speed_kn[:, None] - 2.5, 0, 8) * (0.08 + 0.008 * beam_m)
    rows[..., 7], rows[..., 8] = streams, -0.75 * beam_m / np.cos(_BOW_WAVE_RADIANS)
    return rows[state.speed_kn > 2.6].reshape(-1, 12)
