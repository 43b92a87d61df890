"""Detection of tacks, wears, rakes, parallel sailing and inactivity from a match's events and tracks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_tools.geometry import wrap_180

Columns = dict[str, NDArray[Any]]

# The angles, times and ranges are tuning guesses.
_PARALLEL_DEG = 30
_IN_STAYS_DEG = 20
"""The minimum turn into the no-go zone that counts as starting a tack, and not as a luff."""
_MIN_HEADWAY_KN = 1
_TACK_TIMEOUT_S = 120
_IN_ACTION_M = 600


@frozen
class Tack:
    ship: int
    sample_index: int
    """The index of the track sample at which the tack started."""
    succeeded: bool


def _get_durations_s(tracks: Columns) -> NDArray[Any]:
    """Return the time from the previous sample to each sample of `tracks`; 0 for the first."""
    return np.diff(tracks["time_s"], prepend=tracks["time_s"][0])


def compute_parallel_s(tracks: Columns, from_s: float) -> float:
    """Return the time after `from_s` for which two ships' headings were within `_PARALLEL_DEG`."""
    first, second = tracks["heading_deg"].T
    durations_s = np.minimum(_get_durations_s(tracks), np.maximum(tracks["time_s"] - from_s, 0))
    return float(durations_s[abs(wrap_180(first - second)) <= _PARALLEL_DEG].sum())


def find_rakes(events: Columns) -> NDArray[Any]:
    """Return a mask of the `events` in which raking shot caused casualties."""
    return np.asarray((events["casualties"] > 0) & (events["raking"] > 0))


def count_crossings(tracks: Columns, off_wind_deg: float, struck_at_s: NDArray[Any]) -> NDArray[Any]:
    """Count each ship's crossings of the wind angle `off_wind_deg` with headway, before `struck_at_s`."""
    relative_deg = wrap_180(tracks["heading_deg"] - tracks["wind_from_deg"][:, None] - off_wind_deg)
    before, after = relative_deg[:-1], relative_deg[1:]
    crossed = (before != 0) & (np.sign(before) != np.sign(after)) & (abs(after) < 90)
    active = tracks["time_s"][1:, None] < struck_at_s
    return np.asarray((crossed & (tracks["speed_kn"][1:] > 0) & active).sum(axis=0))


def find_tacks(tracks: Columns, ship_index: int, no_go_deg: float, until_s: float) -> Iterator[Tack]:
    """Yield each time that the ship, with headway, turned at least `_IN_STAYS_DEG` into the no-go zone.

    A tack succeeds if the bow crosses the wind and the ship next has headway outside the zone on the other
    side. A tack still in progress at `until_s` is omitted, unless it has lasted `_TACK_TIMEOUT_S`.
    """
    times_s = tracks["time_s"][tracks["time_s"] <= until_s]
    speeds_kn = tracks["speed_kn"][: len(times_s), ship_index]
    off_deg = wrap_180(tracks["heading_deg"][:, ship_index] - tracks["wind_from_deg"])[: len(times_s)]
    unwrapped_deg = np.unwrap(off_deg, period=360)
    filled = np.flatnonzero((abs(off_deg) >= no_go_deg) & (speeds_kn > 0))
    next_filled = np.append(filled, len(times_s))[1:]
    gaps = next_filled - filled > 1
    for start, end in zip(filled[gaps].tolist(), next_filled[gaps].tolist(), strict=True):
        deep = start + np.flatnonzero(abs(off_deg[start:end]) <= no_go_deg - _IN_STAYS_DEG)
        if not len(deep) or speeds_kn[start] < _MIN_HEADWAY_KN:
            continue
        if end < len(times_s):
            # beyond ±180 if the ship fell off and wore
            end_deg = off_deg[start] + unwrapped_deg[end] - unwrapped_deg[start]
            yield Tack(ship_index, int(deep[0]), succeeded=bool(end_deg * off_deg[start] < 0))
        elif times_s[-1] - times_s[deep[0]] >= _TACK_TIMEOUT_S:
            yield Tack(ship_index, int(deep[0]), succeeded=False)


def compute_out_of_action_s(
    tracks: Columns, is_crown: NDArray[Any], struck_at_s: NDArray[Any]
) -> NDArray[Any]:
    """Return each ship's longest time with no active enemy within `_IN_ACTION_M` while an ally had one."""
    active = tracks["time_s"][:, None] < struck_at_s
    positions, durations_s = tracks["x_m"] + 1j * tracks["y_m"], _get_durations_s(tracks)
    engaged = np.zeros_like(active)
    for index, side in enumerate(is_crown):
        near = abs(positions[:, is_crown != side] - positions[:, [index]]) <= _IN_ACTION_M
        engaged[:, index] = active[:, index] & (near & active[:, is_crown != side]).any(axis=1)
    longest_s = np.zeros(len(is_crown))
    for index, side in enumerate(is_crown):
        absent = active[:, index] & ~engaged[:, index] & engaged[:, is_crown == side].any(axis=1)
        total_s = np.cumsum(durations_s * absent)
        longest_s[index] = (total_s - np.maximum.accumulate(total_s * engaged[:, index])).max()
    return longest_s
