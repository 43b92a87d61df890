"""Predicts collisions by extrapolating the motion of nearby ships."""

import math
from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from navalsim_core import EVENT_KINDS, GrappleCandidate, Ship, Snapshot, units

# These constants are tuning guesses.
_SAMPLE_TIMES_S = np.arange(0.0, 16.1, 0.5)
_TURN_TIMES_S = -12.0 * np.expm1(-_SAMPLE_TIMES_S / 12.0)
"""The effective duration of the current turn rate at each sample time, given that it decays."""
_MARGIN_M = 0.45 * _SAMPLE_TIMES_S
"""The clearance margin at each sample time. It grows with the prediction's uncertainty."""
_KEEL_OFFSETS = np.linspace(-1, 1, 5)
_COOLDOWN_S = 20.0
"""The time after a contact, or after cutting free, during which no warning is given for that pair."""
_CONTACT, _CUT_FREE = map(EVENT_KINDS.index, ("contact", "cut-free"))


def find_recent_contacts(
    snapshot: Snapshot, ship_index: int, window_s: float, kind: int = _CONTACT
) -> dict[int, float]:
    """Return the time of the last `kind` event with `ship_index` within `window_s`, by the other's index."""
    events = snapshot.event_columns
    rows = np.flatnonzero((events.kind == kind) & (events.time_s > snapshot.time_s - window_s))
    contacts = zip(
        *(column[rows].tolist() for column in (events.ship, events.other, events.time_s)), strict=True
    )
    return {
        first + second - ship_index: at_s for first, second, at_s in contacts if ship_index in (first, second)
    }


def find_exempt_ships(snapshot: Snapshot, ship: Ship, candidate: GrappleCandidate | None) -> set[int]:
    """Return the indices of the ships that never raise a warning for `ship`.

    They are itself, its side's prizes, a ship that it has just touched or cut free from, the one that it is
    lashed to, and `candidate` if it is ordered to board.
    """
    indices = {ship.index, *(other.index for other in snapshot.ships if other.prize_of == ship.side)}
    for kind in (_CONTACT, _CUT_FREE):
        indices.update(find_recent_contacts(snapshot, ship.index, _COOLDOWN_S, kind))
    if ship.grappled_to is not None:
        indices.add(ship.grappled_to)
    elif candidate and ship.boarding.ordered:
        indices.add(candidate.ship)
    return indices


def predict_collision(snapshot: Snapshot, ship_index: int, exempt_indices: Container[int]) -> int | None:
    """Return the first ship not in `exempt_indices` that will hit `ship_index` within about 15 s, or None."""
    own_ship, first_index, first_sample = snapshot.ships[ship_index], None, len(_SAMPLE_TIMES_S)
    keel = None
    for other, range_m in zip(snapshot.ships, snapshot.ranges_m(ship_index).tolist(), strict=True):
        closing_ms = (abs(own_ship.speed_kn) + abs(other.speed_kn)) * units.KNOT_MS
        max_range_m = closing_ms * _SAMPLE_TIMES_S[-1] + own_ship.length_m + other.length_m
        if other.index in exempt_indices or range_m > max_range_m:
            continue
        keel = _extrapolate_keel(own_ship) if keel is None else keel
        keel_distances_m = np.abs(keel[:, None] - _extrapolate_keel(other)).min(axis=(0, 1))
        gaps_m = keel_distances_m - (own_ship.beam_m + other.beam_m) / 2
        hit_samples = np.flatnonzero((gaps_m < _MARGIN_M) & (gaps_m < gaps_m[0] - 1))
        if len(hit_samples) and hit_samples[0] < first_sample:
            first_index, first_sample = other.index, hit_samples[0]
    return first_index


def _extrapolate_keel(ship: Ship) -> NDArray[np.complex128]:
    """Return predicted points on the keel of `ship`, as north + east j, with shape (points, times)."""
    direction = np.exp(1j * np.radians(ship.heading_deg + ship.turn_deg_s * _TURN_TIMES_S))
    speed_ms = ship.speed_kn * units.KNOT_MS
    leeway_rad = math.radians(min(max(ship.leeway_deg, -60), 60))
    velocity_ms = complex(speed_ms, abs(speed_ms) * math.tan(leeway_rad))
    displacement_m = (np.cumsum(direction) - direction) * velocity_ms * _SAMPLE_TIMES_S[1]
    centre = complex(ship.y_m, ship.x_m) + displacement_m
    return np.asarray(centre + _KEEL_OFFSETS[:, None] * direction * (ship.length_m - ship.beam_m) / 2)
