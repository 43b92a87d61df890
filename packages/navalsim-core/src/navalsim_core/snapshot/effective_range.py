"""Effective gun ranges, estimated from the guns' dispersion."""

import math

import numpy as np
from attrs import field, frozen

from navalsim_core.rules.ship_class import ShipClass
from navalsim_core.sim.gunnery.hit_probability import get_target_height
from navalsim_core.sim.runtime.structs import StructArray

_CLOSE_HIT_RATE, _WORTHWHILE_HIT_RATE = 1 / 2, 1 / 5
"""Tuning guesses, which no rule reads."""
_erf = np.vectorize(math.erf)


@frozen
class Reach:
    """Effective ranges against a hull of the ship's own size, lying beam on. Guns count by shot weight.

    For chain shot the target is the rig. For double shot each ball is counted separately.
    Every range of a ship with no guns is 0.
    """

    close_m: float
    """The range at which 50% of shots hit the hull."""
    worthwhile_m: float
    """The range at which 20% of shots hit the hull."""
    greatest_m: float
    """The maximum range of any of its guns."""
    arc_deg: float
    """The angle before and abaft the beam through which all its guns can train."""
    hit_shares: tuple[tuple[float, float], ...] = field(repr=False)
    """(Range in metres, hit probability) pairs, by increasing range. The last probability is 0."""


def compute_reach(guns: StructArray, hull: ShipClass) -> Reach:
    if not len(guns):
        return Reach(0.0, 0.0, 0.0, 0.0, ((0.0, 0.0),))
    greatest_m = float(guns["max_range_m"].max())
    limits_m = [guns["max_range_m"], np.nextafter(guns["max_range_m"], math.inf)]
    ranges_m = np.union1d(np.geomspace(greatest_m / 200, greatest_m, 60), limits_m)
    _, unique_rows, counts = np.unique(guns[["pounds", "max_range_m"]], return_index=True, return_counts=True)
    probabilities = [_compute_hit_probability(gun, hull, ranges_m) for gun in guns[unique_rows]]
    hit_rates = np.average(probabilities, axis=0, weights=counts * guns["pounds"][unique_rows])
    close_m, worthwhile_m = np.interp(
        [-_CLOSE_HIT_RATE, -_WORTHWHILE_HIT_RATE], -hit_rates, ranges_m
    ).tolist()
    hit_shares = tuple(zip(ranges_m.tolist(), hit_rates.tolist(), strict=True))
    return Reach(close_m, worthwhile_m, greatest_m, float(guns["arc_deg"].min()), hit_shares)


def _compute_hit_probability(gun: StructArray, hull: ShipClass, ranges_m: StructArray) -> StructArray:
    """Return the hit probability at `ranges_m`. Dispersion acts on both axes, and range error vertically."""
    elevations = np.linspace(0, math.radians(gun["max_elevation_deg"]), len(gun["ranges_m"]))
    elevation_error = gun["range_error"] * np.interp(ranges_m, gun["ranges_m"], elevations)
    scatter = math.radians(gun["dispersion_deg"]) + 1e-9
    lateral_m, vertical_m = (
        math.sqrt(8) * ranges_m * angle for angle in (scatter, np.hypot(scatter, elevation_error))
    )
    height_m = get_target_height(int(gun["shot"]), hull.side_height_m, hull.mast_height_m)
    probability = _erf(hull.length_m / lateral_m) * _erf(height_m / vertical_m)
    return np.asarray(probability * (ranges_m <= gun["max_range_m"]))
