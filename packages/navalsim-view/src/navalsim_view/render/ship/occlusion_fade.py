"""Fades the sails of the player's ship or its target along view rays that intersect the other ship."""

import math
from typing import NamedTuple

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import Overlays
from navalsim_view.interpolation.state import InterpolatedState

SOFT_EDGE = 1.45
"""The distance from the ellipsoid's centre, in radii, at which sails are opaque again."""
MARGIN = 0.012
"""Added to each radius per metre of range, so that some background shows around a distant target."""
EMPTY_REGION = (0.0,) * 8
_CROSSOVER_M = 8.0
"""The fade falls to 0 within this difference in distance, so that it never jumps between the ships."""


class BoundingEllipsoid(NamedTuple):
    """An ellipsoid that encloses a ship's hull and rig."""

    centre: list[float]
    radii_m: tuple[float, float, float]
    """Along the ship's x, y and z axes."""


class OcclusionFade(NamedTuple):
    ship_index: int
    """The ship whose sails fade."""
    regions: list[tuple[float, ...]]
    """The `fade_regions` uniform."""


def compute_fade(state: InterpolatedState, camera: Camera, overlays: Overlays) -> OcclusionFade | None:
    """Return the fade of the nearer of the player's ship and its target, or None if neither is occluded.

    The current target's region fades in while the previous target's fades out.
    """
    if overlays.ship_index is None:
        return None
    rows: list[tuple[float, ...]] = []
    own = _compute_bounds(state, camera, overlays.ship_index)
    for index, weight in (
        (overlays.target_index, overlays.target_blend),
        (overlays.previous_target_index, 1 - overlays.target_blend),
    ):
        if index is None or weight <= 0:
            continue
        if not _overlap_on_screen(camera, own, bounds := _compute_bounds(state, camera, index)):
            continue
        nearer_m = math.dist(camera.position, own.centre) - math.dist(camera.position, bounds.centre)
        weight *= min(abs(nearer_m) / _CROSSOVER_M, 1)
        if nearer_m > 0 and not rows:
            return OcclusionFade(index, [_pack_region(state, overlays.ship_index, own, weight), EMPTY_REGION])
        rows.append(_pack_region(state, index, bounds, weight))
    return OcclusionFade(overlays.ship_index, [*rows, EMPTY_REGION][:2]) if rows else None


def _pack_region(
    state: InterpolatedState, index: int, bounds: BoundingEllipsoid, weight: float
) -> tuple[float, ...]:
    return *bounds.centre, weight, *bounds.radii_m, math.radians(state.heading_deg[index])


def _compute_bounds(state: InterpolatedState, camera: Camera, index: int) -> BoundingEllipsoid:
    length_m, _, _, mast_m = state.sizes_m[index].tolist()
    rows = state.matrices[index].tolist()[:3]
    centre = [origin + 0.08 * length_m * ahead + 0.33 * mast_m * up for _, ahead, up, origin in rows]
    margin_m = MARGIN * math.dist(camera.position, centre)
    return BoundingEllipsoid(
        centre, (0.33 * length_m + margin_m, 0.75 * length_m + margin_m, 0.62 * mast_m + margin_m)
    )


def _overlap_on_screen(camera: Camera, own: BoundingEllipsoid, target: BoundingEllipsoid) -> bool:
    """Return True if the bounding spheres of `own` and `target` overlap when viewed from `camera`."""
    own_m, target_m = math.dist(camera.position, own.centre), math.dist(camera.position, target.centre)
    sines = max(own.radii_m) / own_m, SOFT_EDGE * max(target.radii_m) / target_m
    cosine = (own_m**2 + target_m**2 - math.dist(own.centre, target.centre) ** 2) / (2 * own_m * target_m)
    return max(sines) >= 1 or cosine > math.cos(math.asin(sines[0]) + math.asin(sines[1]))
