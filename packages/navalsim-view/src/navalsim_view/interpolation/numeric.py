"""The float array type and the easing functions that animation and rendering share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def smoothstep(value: ArrayLike, start: float, end: float) -> Floats:
    """Return 0 where `value` is below `start`, 1 above `end`, and a cubic Hermite blend between."""
    t = np.minimum(np.maximum((np.asarray(value, float) - start) / (end - start), 0.0), 1.0)
    return np.asarray(t * t * (3 - 2 * t))


def ease_in_out(t: float) -> float:
    """Return `smoothstep(t, 0, 1)` for a scalar `t`, without NumPy's call overhead."""
    return 0.0 if t <= 0 else 1.0 if t >= 1 else t * t * (3 - 2 * t)
