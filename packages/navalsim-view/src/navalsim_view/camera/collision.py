"""Camera collision with the sea and hulls."""

import math

from navalsim_view.camera.camera import Point
from navalsim_view.interpolation.state import InterpolatedState

_CLEARANCE_M = 2.35


def clamp_height(state: InterpolatedState, position: Point) -> Point:
    """Return `position`, raised above the wave crests and, continuously, above any nearby hull."""
    x, y, z = position
    hull_height_m, sizes_m = 0.0, state.sizes_m.tolist()
    for centre, (length_m, _, side_m, _) in zip(state.positions_m.tolist(), sizes_m, strict=True):
        outside_m = math.dist(centre, (x, y)) - 0.65 * length_m
        # The poop and forecastle are well above the side height amidships.
        if outside_m < (top_m := 1.7 * side_m):
            hull_height_m = max(hull_height_m, top_m - max(outside_m, 0))
    return x, y, max(z, state.swell.max_height_m + hull_height_m + _CLEARANCE_M)
