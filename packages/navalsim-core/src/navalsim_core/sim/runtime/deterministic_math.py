"""Deterministic math, with trigonometry in degrees built from + − × ÷ only.

Platform trigonometry differs in rounding, and one bit can change a battle. This one is accurate to
about 10⁻⁹, exact at right angles, and bit-identical on every platform.
"""

import math

from navalsim_core.sim.runtime.jit import jit

DEG_PER_RAD = 180 / math.pi
_TAN_22_5 = math.sqrt(2.0) - 1.0


@jit
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@jit
def move_toward(value: float, target: float, max_delta: float) -> float:
    """Return `value` moved toward `target` by at most `max_delta`."""
    return clamp(target, value - max_delta, value + max_delta)


@jit
def hypot(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@jit
def wrap_360(angle_deg: float) -> float:
    """Wrap `angle_deg` to [0, 360)."""
    if 0.0 <= angle_deg < 360.0:
        return angle_deg
    wrapped_deg = angle_deg - 360.0 * math.floor(angle_deg / 360.0)
    return wrapped_deg if wrapped_deg < 360.0 else 0.0


@jit
def wrap_180(angle_deg: float) -> float:
    """Wrap `angle_deg` to [-180, 180)."""
    if -179.0 < angle_deg < 179.0:
        return angle_deg
    return angle_deg - 360.0 * math.floor(angle_deg / 360.0 + 0.5)


@jit
def sin_cos(angle_deg: float) -> tuple[float, float]:
    """Return the sine and cosine of `angle_deg` by Taylor series. For a heading, this is (east, north)."""
    quadrant = math.floor(angle_deg / 90.0 + 0.5)
    x = (angle_deg - 90.0 * quadrant) * (1.0 / DEG_PER_RAD)
    xx = x * x
    sin = x * (
        1.0 + xx * (-1 / 6 + xx * (1 / 120 + xx * (-1 / 5040 + xx * (1 / 362880 - xx * (1 / 39916800)))))
    )
    cos = 1.0 + xx * (-1 / 2 + xx * (1 / 24 + xx * (-1 / 720 + xx * (1 / 40320 - xx * (1 / 3628800)))))
    if quadrant & 1:
        sin, cos = cos, -sin
    return (-sin, -cos) if quadrant & 2 else (sin, cos)


@jit
def compute_bearing(east: float, north: float) -> float:
    """Return atan2(`east`, `north`) in degrees: the direction clockwise from north, in [-180, 180]."""
    abs_east, abs_north = abs(east), abs(north)
    small, large = min(abs_east, abs_north), max(abs_east, abs_north)
    if large == 0.0:
        return 0.0
    is_reduced = small > _TAN_22_5 * large
    x = (small - large) / (small + large) if is_reduced else small / large
    xx = x * x
    tail = 1 / 11 - xx * (1 / 13 - xx * (1 / 15 - xx * (1 / 17 - xx * (1 / 19))))
    angle_deg = (
        DEG_PER_RAD * x * (1.0 - xx * (1 / 3 - xx * (1 / 5 - xx * (1 / 7 - xx * (1 / 9 - xx * tail)))))
    )
    if is_reduced:
        angle_deg += 45.0
    if abs_east > abs_north:
        angle_deg = 90.0 - angle_deg
    if north < 0.0:
        angle_deg = 180.0 - angle_deg
    return -angle_deg if east < 0.0 else angle_deg


@jit
def compute_normal_cdf(z: float) -> float:
    """Return the standard normal distribution function at `z`, to 2.5 × 10⁻⁴ (Abramowitz and Stegun)."""
    x = abs(z)
    base = 1.0 + x * (0.196854 + x * (0.115194 + x * (0.000344 + x * 0.019527)))
    tail = 0.5 / (base * base * base * base)
    return tail if z < 0.0 else 1.0 - tail


@jit
def cbrt(value: float) -> float:
    """Return the cube root of `value` by Newton's method. It converges for values from 10⁻¹² to 10¹²."""
    root = 1.0
    for _ in range(60):
        root = (2.0 * root + value / (root * root)) / 3.0
    return root
