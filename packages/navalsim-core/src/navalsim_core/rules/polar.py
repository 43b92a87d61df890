"""A ship class's steady speed by wind angle, outside a battle."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules.rules import Rules, resolve_rules
from navalsim_core.sim.runtime.structs import copy_structs
from navalsim_core.sim.sailing.polar import sample_polar
from navalsim_core.units import KNOT_MS
from navalsim_core.validation import parse_float

_MAX_ANGLE_DEG = 1e6


@overload
def polar_speed_kn(
    ship_class: str, angles_deg: float, rules: Rules | None = None, *, wind_kn: float | None = None
) -> float: ...
@overload
def polar_speed_kn(
    ship_class: str, angles_deg: ArrayLike, rules: Rules | None = None, *, wind_kn: float | None = None
) -> NDArray[np.float64]: ...
def polar_speed_kn(
    ship_class: str, angles_deg: ArrayLike, rules: Rules | None = None, *, wind_kn: float | None = None
) -> Any:
    """A class's steady speed under full sail at an angle off the true wind, or at each of an array of them.

    It is the same on both tacks, and zero inside the no-go zone. The wind is the rules' own, unless given.

    >>> polar_speed_kn("frigate", 30)
    0.0
    """
    rules = resolve_rules(rules)._find_rules_with_class(ship_class)
    stats = copy_structs(rules._stats[rules._parse_class_key(ship_class)])
    wind_ms = (
        rules._world["wind_ms"][0] if wind_kn is None else parse_float(wind_kn, "wind_kn", 0, 100) * KNOT_MS
    )
    try:
        angles = np.asarray(angles_deg).astype(np.float64, order="C", casting="same_kind")
    except TypeError, ValueError:
        angles = np.array(np.nan)
    if not (abs(angles) <= _MAX_ANGLE_DEG).all():
        raise NavalsimError(f"angles_deg must be finite numbers of degrees, not {quote_value(angles_deg)}")
    speeds = np.empty(angles.size)
    sample_polar(stats, float(wind_ms), angles.ravel(), speeds)
    return (speeds / KNOT_MS).reshape(angles.shape) if angles.ndim else float(speeds[0] / KNOT_MS)
