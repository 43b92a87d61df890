"""Close views of one ship: the broadside and telescope views, and a fixed orbit view."""

import cmath
import math

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.collision import clamp_height
from navalsim_view.interpolation.state import MAST_HEIGHT, InterpolatedState

# All are tuning guesses.
_FACING_DEG = 56.0
"""Direction of the broadside view, measured from the bow."""
_FOV_RANGE_DEG = (1.6, 50.0)
_DECK_FOV_DEG = 30.0
_FOV_MARGIN = 1.45
"""The telescope's field of view as a multiple of the subject's height or length."""


def create_broadside_camera(state: InterpolatedState, ship_index: int, starboard: bool) -> Camera:
    """Return a camera just astern, with the ship at one edge and the battery's whole arc in frame."""
    length_m, _, side_m, mast_m = state.sizes_m[ship_index].tolist()
    side, bow = 1 if starboard else -1, cmath.rect(1, math.radians(state.heading_deg[ship_index]))
    # Horizontal positions are complex numbers: north + east * j.
    centre = complex(state.y_m[ship_index], state.x_m[ship_index])
    position = centre + bow * length_m * complex(-1.0, -0.17 * side)
    aim = position + bow * cmath.rect(170, math.radians(side * _FACING_DEG))
    return Camera(
        clamp_height(state, (position.imag, position.real, side_m + 0.2 * mast_m)), (aim.imag, aim.real, 0)
    )


def create_telescope_camera(state: InterpolatedState, ship_index: int, subject_index: int) -> Camera:
    """Return a camera aimed at `subject_index` from the height of the ship's tops, outside its own rig."""
    length_m, _, _, mast_m = state.sizes_m[ship_index].tolist()
    subject_length_m, _, _, subject_mast_m = state.sizes_m[subject_index].tolist()
    (x, y), (to_x, to_y) = state.positions_m[[ship_index, subject_index]]
    if state.snapshot.ships[ship_index].grappled_to == subject_index:
        return _create_deck_camera(state, ship_index, subject_index)
    range_m = math.hypot(to_x - x, to_y - y)
    fraction = min(0.8 * length_m / range_m, 0.3)
    position = (x + fraction * (to_x - x), y + fraction * (to_y - y), 0.4 * mast_m)
    field_m = _FOV_MARGIN * max(1.14 * subject_mast_m, 1.25 * subject_length_m)  # signals fly above the truck
    fov_deg = math.degrees(2 * math.atan2(field_m / 2, (1 - fraction) * range_m))
    aim = (to_x, to_y, 0.46 * subject_mast_m)  # low enough for the hull to clear the instruments
    return Camera(clamp_height(state, position), aim, min(max(fov_deg, _FOV_RANGE_DEG[0]), _FOV_RANGE_DEG[1]))


def _create_deck_camera(state: InterpolatedState, ship_index: int, subject_index: int) -> Camera:
    """Return a view of a lashed subject from its far side, below its lower yards. It is too near to zoom."""
    length_m, _, side_m, _ = state.sizes_m[subject_index].tolist()
    (own_x, own_y), (x, y) = state.positions_m[[ship_index, subject_index]].tolist()
    bow_x, bow_y = state.forward_vectors[subject_index].tolist()
    offset_m = math.copysign(length_m, (x - own_x) * bow_y - (y - own_y) * bow_x)
    position = x + offset_m * bow_y, y - offset_m * bow_x, side_m + 0.45 * length_m
    return Camera(clamp_height(state, position), (x, y, side_m + 1), _DECK_FOV_DEG)


def create_orbit_camera(
    state: InterpolatedState,
    ship_index: int,
    bearing_deg: float,
    distance_m: float,
    height_m: float,
    fov_deg: float = 40.0,
) -> Camera:
    """Return a camera centred on the ship's hull and rig, from `bearing_deg` clockwise of its bow."""
    x, y = state.x_m[ship_index], state.y_m[ship_index]
    bearing = math.radians(state.heading_deg[ship_index] + bearing_deg)
    position = (x + distance_m * math.sin(bearing), y + distance_m * math.cos(bearing), height_m)
    aim = x, y, 0.42 * state.sizes_m[ship_index, MAST_HEIGHT]
    return Camera(clamp_height(state, position), aim, fov_deg)
