"""SI conversion factors for the historical units in the data files. No other module converts them."""

INCH_M = 0.0254
FOOT_M = 0.3048
YARD_M = 0.9144
KNOT_MS = 1852 / 3600
POUND_KG = 0.45359237
TON_KG = 2240 * POUND_KG
POINT_DEG = 360 / 32

__all__ = ["FOOT_M", "INCH_M", "KNOT_MS", "POINT_DEG", "POUND_KG", "TON_KG", "YARD_M", "si_factor"]

# `_sq_yd` must come before `_yd`, which it ends with.
_FACTORS_BY_SUFFIX = {
    "_sq_yd": YARD_M * YARD_M,
    "_yd": YARD_M,
    "_ft_s": FOOT_M,
    "_ft": FOOT_M,
    "_in": INCH_M,
    "_kn": KNOT_MS,
    "_lb": POUND_KG,
    "_tons": TON_KG,
}


def si_factor(name: str) -> float:
    """Return the factor that converts the unit suffix of `name` to SI. It is 1 for degrees and seconds."""
    return next((factor for suffix, factor in _FACTORS_BY_SUFFIX.items() if name.endswith(suffix)), 1.0)
