"""Grapnel lines and small-arms smoke during boarding. Values were tuned visually."""

import math
from bisect import bisect

import numpy as np

from navalsim_core import EVENT_KINDS
from navalsim_core.units import KNOT_MS
from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.events import FLASH, FLASH_LIFE_S, SMOKE, EffectInstance, pack_instances
from navalsim_view.render.ship.crew.boarders import BoardingArea, compute_front, transform_points
from navalsim_view.render.ship.geometry.mesh import UP, lerp

_MELEE = EVENT_KINDS.index("melee")
_SHOTS_PER_S, _SMOKE_LIFE_S, _CALIBRE, _SHOULDER_M = 2, 4.0, 0.13, 1.5
"""Small-arms fire of each ship in a melee."""
_SHOT_EFFECTS = (SMOKE, _SMOKE_LIFE_S, _CALIBRE), (FLASH, FLASH_LIFE_S, 1.4 * _CALIBRE)
"""The kind, lifetime and calibre of each effect of one shot."""
_LINE_OFFSETS = np.array([-1.15, -0.7, -0.2, 0.35, 0.8, 1.2])
_THROW_S, _DROP_S = 1.1, 1.5


def create_small_arms_effects(state: InterpolatedState) -> Floats:
    """Return `EffectInstance` rows for small arms, fired from just behind the melee front."""
    events, rows = state.snapshot.event_columns, []
    first = bisect(events.time_s, state.time_s - _SMOKE_LIFE_S - 1)
    melees = first + np.flatnonzero(events.kind[first:] == _MELEE)
    for index, animation in state.boardings.items():
        own = melees[events.ship[melees] == index]
        if not len(own):
            continue
        seeds = (_SHOTS_PER_S * events.id[own, None] + np.arange(_SHOTS_PER_S)).ravel()
        delay_s, file, rank = np.outer([0.618034, 0.754878, 0.56984], seeds) % 1
        ages_s = state.time_s - events.time_s[own].repeat(_SHOTS_PER_S) - delay_s
        start, end = animation.gains
        if animation.parted_s is not None:
            start = end = state.snapshot.ships[index].boarding.gain_before
        area = BoardingArea.from_state(state, index)
        velocity = KNOT_MS * state.speed_kn[index] * state.forward_vectors[index]
        start_m, end_m = (
            area.get_points(2 * file - 1, compute_front(gain) - 0.05 - 0.3 * rank) for gain in (start, end)
        )
        positions = transform_points(
            state.matrices[index], lerp(start_m, end_m, animation.fraction) + _SHOULDER_M * UP
        )
        positions[:, :2] -= np.outer(ages_s, velocity)
        bearings = math.radians(state.heading_deg[index] + 90 * area.own.side) + rank - 0.5
        for (x, y, z), age_s, bearing, seed in zip(positions.tolist(), ages_s, bearings, seeds, strict=True):
            rows += [
                EffectInstance(x, y, z, age_s, kind, bearing, calibre, int(seed), life_s, 0, *velocity)
                for kind, life_s, calibre in _SHOT_EFFECTS
                if 0 <= age_s < life_s
            ]
    return pack_instances(rows)


def create_grapnel_lines(state: InterpolatedState) -> Floats:
    """Return (lines, 8) rows for grapnel.vert.glsl: start point, arch height, end point and opacity.

    Lines are thrown in sequence, pulled taut, and dropped when the ships separate.
    """
    rows = []
    for index, animation in state.boardings.items():
        boarding, other = (state.snapshot.ships[i].boarding for i in (index, animation.other_index))
        other_key = other.ordered, other.gain_before, animation.other_index
        if (boarding.ordered, boarding.gain_before, index) < other_key:
            continue
        area, count = BoardingArea.from_state(state, index), len(_LINE_OFFSETS)
        skew = np.resize([0.12, -0.12], count) * np.sign(index - animation.other_index)
        start = transform_points(state.matrices[index], area.own.get_rail_points(_LINE_OFFSETS + skew))
        end = transform_points(
            state.matrices[animation.other_index], area.other.get_rail_points(_LINE_OFFSETS - skew)
        )
        flight_s = animation.lashed_s - 0.8 * (0.618 * np.arange(count) % 1)
        progress, span_m = np.clip(flight_s / _THROW_S, 0, 1), np.linalg.norm(end - start, axis=-1)
        end = lerp(start, end, progress) + UP * (span_m * progress * (1 - progress))[:, None]
        slack = 0.1 * smoothstep(flight_s, 0.9, 1.6) * (1.2 - smoothstep(flight_s, 2, 4))
        arch_m = span_m * (0.25 * progress * (1 - progress) - slack)
        dropped = float(smoothstep(animation.parted_s or 0, 0, _DROP_S))
        end = lerp(end, start * (1, 1, 0), dropped)
        rows.append(np.column_stack([start, arch_m, end, (progress > 0) * (1 - dropped**4)]))
    return np.concatenate(rows)
