"""Visual heel, for battles that do not simulate heel. No rule reads it.

It differs from the simulated `update_heel`, which is filtered over time, because it must be a function of one
snapshot.
"""

import numpy as np

from navalsim_core.snapshot.columns import Floats

_HEEL_DEG = 6.5
"""Heel under full sail with `_HEEL_WIND_KN` on the beam. A tuning guess that affects only graphics."""
_HEEL_WIND_KN = 20.0


def estimate_heel_deg(wind_deg: Floats, wind_kn: Floats, pressure: Floats, canvas: Floats) -> Floats:
    """Return each ship's visual heel to starboard, for a battle without `Features.heel`.

    Each array has one row per ship. The wind is apparent, and `pressure` has a column per sail group.
    """
    strength = np.minimum(wind_kn / _HEEL_WIND_KN, 1.25) ** 2
    sail_load = np.abs(pressure).sum(axis=1) * canvas / 4
    return np.asarray(-_HEEL_DEG * strength * sail_load * np.sin(np.radians(wind_deg)))
