"""Predicts when an enemy will be able to rake a ship, by extrapolating both ships' motion."""

import numpy as np
from numpy.typing import NDArray

from navalsim_core import Ship, units

# All are tuning guesses.
_SAMPLE_TIMES_S = np.arange(0.0, 31.0)
_TURN_DECAY_S = 20.0
_MAX_RANGE_M = 300 * units.YARD_M
_MAX_OFF_KEEL_DEG, _MAX_OFF_BEAM_DEG = 35.0, 40.0
"""The shooter is within the first angle of the ship's keel, and has it within the second of its own beam."""
_MIN_LOAD, _LOADING_S = 0.8, 60.0


def predict_rake_s(ship: Ship, shooter: Ship) -> float | None:
    """Return the time until loaded guns of `shooter` bear along `ship`, or None if not within 30 s."""
    if not shooter.active:
        return None
    (positions, bows), (shooter_positions, shooter_bows) = _extrapolate(ship), _extrapolate(shooter)
    offsets = positions - shooter_positions
    aspect_rad, bearing_rad = np.angle(offsets / bows), np.angle(offsets / shooter_bows)
    port, starboard = (
        battery.load + _SAMPLE_TIMES_S / _LOADING_S * battery.manned for battery in shooter.batteries
    )
    can_rake = (
        (np.abs(offsets) < _MAX_RANGE_M)
        & (np.abs(np.sin(aspect_rad)) < np.sin(np.radians(_MAX_OFF_KEEL_DEG)))
        & (np.abs(np.cos(bearing_rad)) < np.sin(np.radians(_MAX_OFF_BEAM_DEG)))
        & (np.where(bearing_rad > 0, starboard, port) > _MIN_LOAD)
    )
    return _SAMPLE_TIMES_S.item(can_rake.argmax()) if can_rake.any() else None


def _extrapolate(ship: Ship) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
    """Return the position and unit heading of `ship` at each of `_SAMPLE_TIMES_S`, as north + east j."""
    turn_deg = -ship.turn_deg_s * _TURN_DECAY_S * np.expm1(-_SAMPLE_TIMES_S / _TURN_DECAY_S)
    bows = np.exp(1j * np.radians(ship.heading_deg + turn_deg))
    return complex(ship.y_m, ship.x_m) + (np.cumsum(bows) - bows) * ship.speed_kn * units.KNOT_MS, bows
