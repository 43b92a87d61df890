"""The minimum time for a ship to reach a formation slot that moves with its flagship."""

import math

import numpy as np
from numpy.typing import NDArray

from navalsim_core import SIDES, Battle, Conditions, Rules, Setup, Ship, units
from navalsim_tools.geometry import spawn_row, to_east_north

Vectors = NDArray[np.float64]
"""An array whose last axis is (east, north)."""

_HEADINGS_PER_TACK = 64  # the maximum number of ships per side

_BEARINGS = np.radians(np.arange(0, 360, 0.25))
_DIRECTIONS = np.c_[np.sin(_BEARINGS), np.cos(_BEARINGS)]


def get_velocity_ms(ship: Ship) -> Vectors:
    """Return the velocity of `ship` through the water, including leeway."""

    speed_ms = ship.speed_kn * units.KNOT_MS / math.cos(math.radians(ship.leeway_deg))
    return np.array(to_east_north(speed_ms, ship.heading_deg + ship.leeway_deg))


def sample_polar_ms(rules: Rules, ship_class: str, wind_from_deg: float) -> Vectors:
    """Return the steady full-sail velocities of `ship_class`, from close-hauled to running on both tacks."""
    angles = np.linspace(rules.classes[ship_class].no_go_deg + 1e-6, 180, _HEADINGS_PER_TACK).tolist()
    ships = []
    for side, tack in zip(SIDES, (1, -1), strict=True):
        ships += spawn_row(ship_class, side, [wind_from_deg + tack * angle for angle in angles], "full", tack)
    setup = Setup(ships, ruleset=rules.ruleset, conditions=Conditions(weather="steady"))
    return np.array([get_velocity_ms(ship) for ship in Battle(setup, rules).snapshot().ships])


def compute_min_time_s(offset_m: Vectors, flagship_ms: Vectors, polar: Vectors) -> float:
    """Return the minimum time to move by `offset_m` relative to the flagship, or infinity if impossible.

    The ship may mix any velocities of `polar` with zero, and turns and accelerates instantly. It never sails
    against `flagship_ms`, so it drops astern by stopping. Those mixtures form a convex set, so the result is
    the maximum over all directions of the distance along the direction divided by the best relative speed.
    """
    forward = polar[polar @ flagship_ms >= 0]
    gains_ms = (_DIRECTIONS @ forward.T).max(axis=1, initial=0) - _DIRECTIONS @ flagship_ms
    distances_m = _DIRECTIONS @ offset_m
    ahead = distances_m > 1e-9
    if (gains_ms[ahead] <= 0).any():
        return math.inf
    return float((distances_m[ahead] / gains_ms[ahead]).max(initial=0))
