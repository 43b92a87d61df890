"""Transforms of the pieces of a dismasted ship, for wreck.glsl. Values were tuned visually."""

import math
from typing import NamedTuple

import moderngl
import numpy as np

from navalsim_core import MAX_MASTS, ShipClass
from navalsim_view.interpolation.numeric import Floats, ease_in_out
from navalsim_view.interpolation.spar_animation import SINK_DURATION_S, SparFall
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import write_uniform
from navalsim_view.render.ship.geometry.hull_surface import Gunwale, build_gunwale
from navalsim_view.render.ship.geometry.joints import get_piece_index

PIECE_COUNT = 1 + 2 * MAX_MASTS
"""The hull, and each lower mast and topmast."""
MAX_DRIFT_M = 200.0
"""Wreckage sinks before it is this far from its ship."""

_TWIST = 1.4
"""A falling mast's rotation about its own axis, in radians, which lays its yards flat on the water."""
_TRAIL_ANGLE = 0.72
"""The angle aft of the beam at which wreckage is dragged, in radians."""
_SLIP_S, _SINK_DEPTH_M, _HIDDEN_DEPTH_M = 2.5, 5.0, 1000.0


class Wreck(NamedTuple):
    matrices: Floats
    """(`PIECE_COUNT`, 4, 4): each piece's transform from its standing pose, in model space."""
    states: Floats
    """(`PIECE_COUNT`, 4): fall progress, drift progress, side times parent piece, and depth."""
    gunwale: Gunwale

    @classmethod
    def from_state(cls, state: InterpolatedState, ship_index: int) -> Wreck:
        particulars, time_s = state.snapshot.ships[ship_index].particulars, state.time_s
        matrices, states = np.tile(np.eye(4), (PIECE_COUNT, 1, 1)), np.zeros((PIECE_COUNT, 4))
        for fall in state.spar_falls[ship_index]:
            index = get_piece_index(fall.mast_index, topmast=fall.is_topmast)
            adrift_s = max(time_s - fall.adrift_at_s, 0)
            sunk_m = _SINK_DEPTH_M * (adrift_s / SINK_DURATION_S) ** 5
            if adrift_s >= SINK_DURATION_S:
                matrices[index] = _make_translation((0, 0, -_HIDDEN_DEPTH_M)) @ np.diag([0, 0, 0, 1])
                sunk_m = 2 * _HIDDEN_DEPTH_M
            elif adrift_s:
                matrices[index] = _compute_drift_matrix(state, ship_index, fall, sunk_m)
            else:
                matrices[index] = compute_attached_matrix(fall, particulars, time_s)
            progress = fall.get_progress(time_s)
            states[index] = progress, ease_in_out(adrift_s / _SLIP_S), fall.side * index, sunk_m
            if fall.with_topmast:
                cap = fall.along_m, particulars.mast_plan[fall.mast_index].cap_m
                matrices[index + 1] = matrices[index] @ _compute_whip_matrix(fall, cap, progress)
                states[index + 1] = states[index]
        return cls(matrices, states, build_gunwale(particulars))

    @property
    def fallen(self) -> frozenset[int]:
        """The indices of the pieces that have started to fall."""
        return frozenset(np.flatnonzero(self.states[:, 0]).tolist())

    def write_uniforms(self, program: moderngl.Program) -> None:
        write_uniform(program, "pieces", self.matrices.transpose(0, 2, 1))
        write_uniform(program, "falls", self.states)
        write_uniform(program, "gunwale", np.transpose([self.gunwale.half_width_m, self.gunwale.rail_m]))
        program["half_length_m"] = self.gunwale.along_m[-1]


def compute_attached_matrix(fall: SparFall, particulars: ShipClass, time_s: float) -> Floats:
    """Return the transform of an attached spar, which comes to rest with its heel on the rail."""
    progress, landed_s = fall.get_progress(time_s), max(time_s - fall.lands_at_s, 0)
    pivot = np.array([0, fall.along_m, fall.break_m])
    rail = build_gunwale(particulars).get_rail_points(fall.along_m, fall.side) + np.array([0, 0, 0.3])
    final_tilt = math.pi / 2 + math.atan2(
        rail[2], (0.55 if fall.is_topmast or fall.with_topmast else 0.9) * fall.length_m
    )
    wobble = -0.05 * math.sin(4 * math.pi * progress) * (1 - progress) ** 2
    bounce = -0.1 * math.exp(-1.2 * landed_s) * math.sin(3 * landed_s)
    if fall.is_topmast:  # it topples from the cap, and then drops
        tilt, slipped = ease_in_out(progress**1.8), max((progress - 0.55) / 0.45, 0)
        heel = pivot + (rail - pivot) * np.array([slipped, 0, slipped**2])
    else:
        tilt = 0.1 * progress + 0.9 * progress**3.6
        heel = pivot + (rail - pivot) * ease_in_out((progress - 0.72) / 0.28)
    trail = 0.2 * progress**2 + (_TRAIL_ANGLE - 0.2) * ease_in_out(landed_s / 9)
    trail += 0.03 * math.sin(0.5 * landed_s + fall.mast_index) * ease_in_out(landed_s / 4)
    return np.asarray(
        _make_translation(heel)
        @ _make_rotation(2, -fall.side * trail)
        @ _make_rotation(1, fall.side * (final_tilt * tilt + wobble + bounce))
        @ _make_rotation(2, fall.side * _TWIST * ease_in_out((progress - 0.3) / 0.7))
        @ _make_translation(-pivot)
    )


def _compute_drift_matrix(state: InterpolatedState, ship_index: int, fall: SparFall, sunk_m: float) -> Floats:
    """Return the transform of a spar that was cut away: it slides off the rail and stays behind."""
    particulars, adrift_s = state.snapshot.ships[ship_index].particulars, state.time_s - fall.adrift_at_s
    slipped = ease_in_out(adrift_s / _SLIP_S)
    rail_m = build_gunwale(particulars).get_rail_points(fall.along_m, 1)[2]
    carried_s = _SLIP_S * -math.expm1(-adrift_s / _SLIP_S)
    world_anchor = np.linalg.solve(
        state.matrices[ship_index], state.get_level_matrix(ship_index, fall.adrift_at_s + carried_s)
    )
    offset = fall.side * (2.5 * slipped + 0.2 * adrift_s), -0.3 * adrift_s, -slipped * (rail_m + 0.3) - sunk_m
    attached = compute_attached_matrix(fall, particulars, fall.adrift_at_s)
    return np.asarray(
        (np.eye(4) + slipped * (world_anchor - np.eye(4))) @ _make_translation(offset) @ attached
    )


def _compute_whip_matrix(fall: SparFall, cap: tuple[float, float], progress: float) -> Floats:
    """Return the rotation about `cap` by which a topmast lags its falling lower mast."""
    hinge = np.array([0, *cap])
    lag = 0.22 * math.sin(math.pi * progress**3) + 0.02 * math.sin(6 * math.pi * progress)
    return np.asarray(
        _make_translation(hinge) @ _make_rotation(1, -fall.side * lag) @ _make_translation(-hinge)
    )


def _make_translation(offset: Floats | tuple[float, float, float]) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def _make_rotation(axis: int, angle: float) -> Floats:
    matrix, i, j = np.eye(4), (axis + 1) % 3, (axis + 2) % 3
    matrix[i, i] = matrix[j, j] = math.cos(angle)
    matrix[j, i], matrix[i, j] = math.sin(angle), -math.sin(angle)
    return matrix
