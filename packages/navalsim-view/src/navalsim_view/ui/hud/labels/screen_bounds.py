"""Screen-space bounding rectangles of ships."""

import math

import numpy as np

from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import LENGTH, MAST_HEIGHT, InterpolatedState
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.draw.rect import Rect

_PROFILE = np.array([(0.8, 0.25), (0.5, 0), (-0.55, 0), (-0.6, 0.3), (0.3, 0.9), (0, 1), (-0.25, 0.75)])
"""A ship's side profile, including the jib-boom, as (hull lengths forward, mast heights up)."""
_FORWARD, _UP = _PROFILE[:, :1], _PROFILE[:, 1:]
_YARDARM = 0.24
"""The length of a yardarm, as a fraction of mast height."""
_MIN_HEIGHT = 0.3
"""The height of a dismasted hull and its flags, as a fraction of mast height. A tuning guess."""


def compute_ship_rects(ui: DrawList, state: InterpolatedState, camera: Camera) -> dict[int, Rect]:
    """Return, by index, the bounds of each ship that is wholly in front of `camera` and partly on screen."""
    bows, sizes_m = state.forward_vectors, state.sizes_m.copy()
    for index in state.spar_falls:
        standing = max(mast.standing for mast in state.snapshot.ships[index].masts)
        sizes_m[index, MAST_HEIGHT] *= max(_MIN_HEIGHT, standing)
    points = np.empty((len(_FORWARD), len(bows), 3))
    points[..., :2] = state.positions_m + (_FORWARD * sizes_m[:, LENGTH])[..., None] * bows
    points[..., 2] = _UP * sizes_m[:, MAST_HEIGHT]
    projected, scale = camera.project(points, ui.size), ui.atlas.scale
    focal_pixels = camera.get_focal_length_px(ui.size)

    rects = {}
    minima, maxima = projected.min(axis=0).tolist(), projected.max(axis=0).tolist()
    rows = zip(minima, maxima, sizes_m[:, MAST_HEIGHT].tolist(), strict=True)
    for index, ((left, top, nearest_m), (right, bottom, _), mast_m) in enumerate(rows):
        if nearest_m > 0:
            yardarm = _YARDARM * mast_m * focal_pixels / nearest_m
            width = (right - left) + max(2 * yardarm - (right - left) / 2, 0)
            rect = Rect(
                (left + right - width) / 2 / scale, top / scale, width / scale, (bottom - top) / scale
            )
            if ui.bounds.overlaps(rect):
                rects[index] = rect
    return rects


def find_hovered_ship(ui: DrawList, rects: dict[int, Rect]) -> int | None:
    """Return the key of the hovered rectangle in `rects` whose centre is nearest the pointer, or None."""
    if (pointer := ui.pointer) is None:
        return None
    hovered = (index for index, rect in rects.items() if rect.inset(-6).contains(*pointer))
    return min(hovered, key=lambda index: math.dist(rects[index].centre, pointer), default=None)
