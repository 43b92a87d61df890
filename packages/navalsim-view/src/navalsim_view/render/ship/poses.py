"""Packs each ship's state and damage levels into the instance rows that `pose.glsl` reads."""

import math
import struct

import numpy as np

from navalsim_core import SIDES
from navalsim_view.interpolation.numeric import ease_in_out
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.damage.damage_textures import RIG_HIT_EVENT
from navalsim_view.render.ship.geometry.mesh import Vertices, create_vertex_dtype

FADE_IN_S = 1.5
"""Time over which a hit takes effect, so that broken ropes animate continuously."""
MAX_DRIVE_LOSS, MAX_CREW_LOSS = 0.28, 0.33
"""The fractional losses of drive and crew at which visual damage saturates."""
STRIKE_ANIMATION_S = 14.0
"""Time from striking until the rig is fully slack."""


def compute_damage_levels(state: InterpolatedState) -> list[tuple[float, float, float, float, float]]:
    """Return per ship the rig hit count, then rig wear, hull wear, slackness and abandonment from 0 to 1."""
    rows, time_s, blend = [], state.time_s, state.blend
    pending = _sum_pending_damage(state)
    for ship, before in zip(state.snapshot.ships, state.before.ships, strict=True):
        holes, casualties = pending.get(ship.index, (0.0, 0.0))
        holes = ship.sail_holes - holes
        rig_wear = (1 - ship.drive) * holes / (ship.sail_holes or 1) / MAX_DRIVE_LOSS
        hull_wear = (ship.casualties - casualties) / ship.complement / MAX_CREW_LOSS
        slack = 1 - before.morale - blend * (ship.morale - before.morale)
        struck_s = 0.0 if ship.struck_at_s is None else time_s - ship.struck_at_s
        abandoned = ease_in_out(struck_s / STRIKE_ANIMATION_S)
        rows.append((holes, min(rig_wear, 1), min(hull_wear, 1), slack, abandoned))
    return rows


def _sum_pending_damage(state: InterpolatedState) -> dict[int, tuple[float, float]]:
    """Return, by ship index, the rig hits and casualties that have not yet faded in."""
    marks, since_s = state.snapshot.marks, state.time_s - FADE_IN_S
    pending: dict[int, tuple[float, float]] = {}
    first = marks.time_s.searchsorted(since_s)
    columns = [
        column[first:].tolist() for column in (marks.time_s, marks.kind, marks.other, marks.casualties)
    ]
    for time_s, kind, index, casualties in zip(*columns, strict=True):
        remaining, (holes, total) = min((time_s - since_s) / FADE_IN_S, 1), pending.get(index, (0.0, 0.0))
        pending[index] = holes + remaining * (kind == RIG_HIT_EVENT), total + remaining * casualties
    return pending


POSE = create_vertex_dtype(east=4, north=4, up=4, swing=4, fill=4, state=4, ship=4, damage=4)

FULL_PRESSURE = 0.3
"""The pressure at which a sail is fully bellied."""
BECALM_START, BECALM_END = math.radians(105), math.radians(160)
"""Staysails lose pressure between these apparent wind angles."""
BECALMED_HOIST = 0.8
"""The fraction of full hoist at which becalmed staysails are drawn."""

_RADIAN = math.pi / 180
_MATRIX_BYTES = 48
_pack_fields = struct.Struct("20f").pack


def pack_poses(state: InterpolatedState, lod_weights: list[float]) -> Vertices:
    """Return a `POSE` row for each ship."""
    matrices = state.matrices[:, :3].astype("f4").tobytes()
    columns = [state.yards_deg, state.pressure, state.apparent_wind_deg, state.apparent_wind_kn]
    columns += [state.canvas, state.rudder_deg]
    inputs = zip(
        state.snapshot.ships,
        lod_weights,
        compute_damage_levels(state),
        *(column.tolist() for column in columns),
        strict=True,
    )
    rows: list[bytes] = []
    for ship, lod_weight, damage, yards_deg, pressure, wind_deg, wind_kn, canvas, rudder_deg in inputs:
        index = ship.index
        wind, fore, main = wind_deg * _RADIAN, yards_deg[0] * _RADIAN, yards_deg[1] * _RADIAN
        fore_fill, main_fill = _clamp(pressure[0] / FULL_PRESSURE), _clamp(pressure[1] / FULL_PRESSURE)
        # The spanker and jibs follow the wind automatically, unless a sail group controls them.
        tack = _get_tack_sign(wind)
        eased = 0.3 * abs(wind) - 0.08
        sheeted = ship.particulars.fore_and_aft_groups
        boom, jib = tack * _clamp(eased, 0.08, 0.46), tack * _clamp(eased, 0.08, 0.5)
        boom_fill = jib_fill = _compute_fill(wind)
        if "main" in sheeted:
            boom, boom_fill = main, math.copysign(main_fill, math.sin(wind - main))
        if "fore" in sheeted:
            jib, jib_fill = fore, math.copysign(fore_fill, math.sin(wind - fore))
        holes, rig_wear, hull_wear, slack, abandoned = damage
        rows += (
            matrices[index * _MATRIX_BYTES : (index + 1) * _MATRIX_BYTES],
            _pack_fields(
                fore, main, -boom, -jib,
                fore_fill, main_fill, boom_fill, jib_fill,
                canvas, rudder_deg * _RADIAN, lod_weight, holes,
                index, SIDES.index(ship.side), wind, wind_kn,
                rig_wear, hull_wear, slack, abandoned,
            ),
        )  # fmt: skip
    return np.frombuffer(b"".join(rows), POSE)


def pack_staysail_poses(rows: Vertices, hoisted: list[float]) -> Vertices:
    """Return a copy of `rows` with the jib fill and canvas level of the `hoisted` staysails.

    With the wind astern, staysails are becalmed and drawn slightly lowered.
    """
    rows, winds = rows.copy(), rows["ship"][:, 2].tolist()
    fills = [ease_in_out((BECALM_END - abs(wind)) / (BECALM_END - BECALM_START)) for wind in winds]
    rows["fill"][:, 3] = [fraction * _compute_fill(wind) for fraction, wind in zip(fills, winds, strict=True)]
    rows["state"][:, 0] = [
        level * (BECALMED_HOIST + (1 - BECALMED_HOIST) * fraction)
        for level, fraction in zip(hoisted, fills, strict=True)
    ]
    return rows


def _get_tack_sign(wind: float) -> float:
    """Return 1 for `wind` from starboard and -1 from port, varying continuously between."""
    return _clamp(4 * math.sin(wind))


def _compute_fill(wind: float) -> float:
    """Return the signed fill of a fore-and-aft sail trimmed to the apparent `wind` angle, in radians."""
    return _get_tack_sign(wind) * ease_in_out((abs(wind) - 0.25) / 0.3)


def _clamp(value: float, low: float = -1.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value
