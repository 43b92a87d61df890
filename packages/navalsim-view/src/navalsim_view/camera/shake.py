"""Camera shake from hull hits on the followed ship."""

import math
from bisect import bisect
from typing import NamedTuple

from attrs import evolve

from navalsim_core import EVENT_KINDS
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState

# All are tuning guesses.
_DURATION_S, _DECAY_S, _FREQUENCY_HZ = 0.9, 0.2, 5.0
_PER_HIT, _PER_CASUALTY, _MAX_AMPLITUDE = 0.004, 0.002, 0.02
"""Shake amplitudes, as fractions of the frame height."""
_HULL_HIT = EVENT_KINDS.index("hull-hit")


class ShakeImpulse(NamedTuple):
    """One hull hit."""

    age_s: float
    from_deg: float
    casualties: int


def find_hull_hits(state: InterpolatedState, ship_index: int, max_age_s: float) -> list[ShakeImpulse]:
    """Return the hull hits on `ship_index` in the last `max_age_s`, oldest first."""
    events, now_s = state.snapshot.event_columns, state.time_s
    first, end = (bisect(events.time_s, now_s - ago_s) for ago_s in (max_age_s, 0))
    rows = (row for row, other in enumerate(events.other[first:end].tolist(), first) if other == ship_index)
    return [
        ShakeImpulse(
            now_s - events.time_s.item(row), events.bearing_deg.item(row) + 180, events.casualties.item(row)
        )
        for row in rows
        if events.kind.item(row) == _HULL_HIT
    ]


def apply_shake(camera: Camera, state: InterpolatedState, ship_index: int, time_scale: int) -> Camera:
    """Return `camera` displaced downward and along each recent hit's direction, decaying in real time."""
    offset = 0j
    for age_s, from_deg, casualties in find_hull_hits(state, ship_index, _DURATION_S * time_scale):
        real_s = age_s / time_scale
        oscillation = math.exp(-real_s / _DECAY_S) * math.sin(math.tau * _FREQUENCY_HZ * real_s)
        direction = complex(-math.sin(math.radians(from_deg - camera.facing_deg)), -0.8)
        offset += direction * oscillation * (_PER_HIT + _PER_CASUALTY * casualties)
    if not offset:
        return camera
    height_m = 2 * math.dist(camera.position, camera.target) * math.tan(math.radians(camera.fov_deg) / 2)
    offset *= height_m * _MAX_AMPLITUDE / (_MAX_AMPLITUDE + abs(offset))
    right, up, _ = camera.axes
    return evolve(camera, target=camera.target + offset.real * right + offset.imag * up)
