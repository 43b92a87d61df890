"""Splinter and spray effects where a spar breaks, lands and drags. Values were tuned visually."""

import math

import numpy as np

from navalsim_core.units import KNOT_MS
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.spar_animation import SparFall
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.events import HULL_HIT, RIG_HIT, SPLASH, EffectInstance, pack_instances
from navalsim_view.render.ship.wreck import compute_attached_matrix

_BURST_DELAYS_S = (0.0, 0.35, 0.9, 1.6)
"""Times of the splinter bursts after the break."""
_BURST_S, _SPLASH_S, _WASH_S, _WASH_INTERVAL_S = 4.5, 9.0, 4.0, 0.4
_LENGTH_PER_BURST_M = 12.0
_SPLASH_COUNT = 14


def create_dismasting_effects(state: InterpolatedState) -> Floats:
    rows: list[EffectInstance] = []
    for ship_index, falls in state.spar_falls.items():
        for fall in falls:
            seed = round(977 * fall.fell_at_s) + 131 * fall.mast_index + 17 * ship_index
            if state.time_s < fall.lands_at_s + _SPLASH_S:
                rows += _create_splinters(state, ship_index, fall, seed)
                rows += _create_splashes(state, ship_index, fall, seed + 10)
            if fall.lands_at_s < state.time_s < fall.adrift_at_s + _WASH_S:
                rows += _create_wash(state, ship_index, fall, seed + 30)
    return pack_instances(rows)


def _create_splinters(
    state: InterpolatedState, ship_index: int, fall: SparFall, seed: int
) -> list[EffectInstance]:
    """Return the bursts of splinters and torn sailcloth for `fall`."""
    rows, size = [], math.cbrt(fall.length_m / 20)
    velocity = KNOT_MS * state.speed_kn[ship_index] * state.forward_vectors[ship_index]
    bearing = math.radians(state.heading_deg[ship_index] + 90 * fall.side)
    for i, delay_s in enumerate(_BURST_DELAYS_S[: 1 + int(fall.length_m / _LENGTH_PER_BURST_M)]):
        if 0 <= (age_s := state.time_s - fall.fell_at_s - delay_s) < _BURST_S:
            model = state.get_level_matrix(ship_index, state.time_s - age_s)
            for kind, up_m in ((HULL_HIT, 0.0), (RIG_HIT, 0.2 * (i + 1) * fall.length_m)):
                x, y, z, _ = model @ (0, fall.along_m, fall.break_m + up_m, 1)
                row_seed, calibre = seed + 2 * i + (kind == RIG_HIT), size * (1 - 0.15 * i)
                rows.append(
                    EffectInstance(x, y, z, age_s, kind, bearing, calibre, row_seed, _BURST_S, 1, *velocity)
                )
    return rows


def _create_splashes(
    state: InterpolatedState, ship_index: int, fall: SparFall, seed: int
) -> list[EffectInstance]:
    """Return the splashes of `fall`, which start at the masthead and progress toward the hull."""
    fractions = np.linspace(1, 0.3, _SPLASH_COUNT)
    lateral = 0.22 * (1.25 - fractions) * np.resize([1, -1, 0.3], _SPLASH_COUNT)
    positions = _locate_spar_points(state, ship_index, fall, fall.lands_at_s, fractions, lateral)
    ages_s = state.time_s - fall.lands_at_s + 0.4 * fractions - 0.15
    bearing = math.radians(state.heading_deg[ship_index] + 90 * fall.side)
    size = math.sqrt(fall.length_m / 22)
    return [
        EffectInstance(x, y, 0, age_s, SPLASH, bearing, size * (0.75 + 0.25 * (i % 3)), seed + i, _SPLASH_S)
        for i, ((x, y), age_s) in enumerate(zip(positions.tolist(), ages_s.tolist(), strict=True))
        if 0 <= age_s < _SPLASH_S
    ]


def _create_wash(
    state: InterpolatedState, ship_index: int, fall: SparFall, seed: int
) -> list[EffectInstance]:
    """Return the spray over `fall` while it is dragged through the water."""
    last = math.floor(state.time_s / _WASH_INTERVAL_S)
    ticks = np.arange(last, last - round(_WASH_S / _WASH_INTERVAL_S), -1)
    times_s = ticks * _WASH_INTERVAL_S
    fractions, lateral = 0.4 + 0.6 * (0.618 * ticks % 1), 0.3 * (0.382 * 1.7 * ticks % 1 - 0.5)
    positions = _locate_spar_points(state, ship_index, fall, state.time_s, fractions, lateral)
    positions -= np.outer(
        state.time_s - times_s, KNOT_MS * state.speed_kn[ship_index] * state.forward_vectors[ship_index]
    )
    size = 0.05 + 0.016 * min(abs(state.speed_kn[ship_index]), 6)
    return [
        EffectInstance(x, y, 0, state.time_s - at_s, SPLASH, 0, size, seed + tick, _WASH_S)
        for (x, y), at_s, tick in zip(positions.tolist(), times_s.tolist(), ticks.tolist(), strict=True)
        if fall.lands_at_s < at_s < fall.adrift_at_s
    ]


def _locate_spar_points(
    state: InterpolatedState, ship_index: int, fall: SparFall, time_s: float, along: Floats, lateral: Floats
) -> Floats:
    """Return (east, north) of points on a fallen spar. `along` and `lateral` are fractions of its length."""
    matrix = state.get_level_matrix(ship_index, time_s) @ compute_attached_matrix(
        fall, state.snapshot.ships[ship_index].particulars, time_s
    )
    points = np.broadcast_arrays(
        lateral * fall.length_m, fall.along_m, fall.break_m + along * fall.length_m, 1
    )
    return np.asarray((matrix @ points)[:2].T)
