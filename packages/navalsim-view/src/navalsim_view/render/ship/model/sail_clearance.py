"""Precomputes how far each sail can belly before it intersects the standing rigging.

A sail is displaced only along its normal. For each vertex and spar angle, a table holds the minimum and
maximum displacement, to which sail.vert.glsl clamps it.
"""

import numpy as np
from numpy.typing import NDArray

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.sails import GAFF, NEAR_CELLS
from navalsim_view.render.ship.geometry.joints import MAX_SWING, is_standing
from navalsim_view.render.ship.geometry.mesh import Mesh, Vertices

STEP_COUNT, STEP_ANGLE = 13, np.radians(6.5)
"""The table's angular samples, on each side of zero."""
CLEARANCE_M = 0.16
"""The minimum distance from a sail to a rope's axis."""
DRAPE_SLOPE = 0.55
"""The slope at which a limit relaxes with distance from a rope."""
UNLIMITED_M = 8.0

_GRID_SIZE = NEAR_CELLS + 1
_VERTICES = np.arange(_GRID_SIZE**2).reshape(_GRID_SIZE, _GRID_SIZE)
_ALONG, _DOWN = _VERTICES[:, :-1].ravel(), _VERTICES[:-1, [0, -1]].ravel()
_EDGES = np.hstack([[_ALONG, _ALONG + 1], [_DOWN, _DOWN + _GRID_SIZE]])
"""Vertex index pairs of the edges along each row and down each leech, which any rising rope must cross."""


def build_clearance_table(sails: Mesh, ropes: Mesh) -> NDArray[np.float32]:
    """Return (sails * rows, columns * steps, 4): the displacement limits at both ends of each step."""
    corners = ropes.vertices[ropes.triangles[::2, 0]]
    ends = np.stack([corners["position"], corners["far_position"]])
    standing = ends[:, is_standing(corners) & (np.ptp(ends[..., 2], axis=0) > 0.3)]
    tables = [_build_sail_table(sail, standing) for sail in sails.vertices.reshape(-1, _GRID_SIZE**2)]
    return np.array(tables, "f4").reshape(len(tables) * _GRID_SIZE, _GRID_SIZE * 2 * STEP_COUNT, 4)


def _build_sail_table(sail: Vertices, ropes: Floats) -> Floats:
    """Return the table of one `sail`. The rig is symmetric, so negative angles mirror the positive ones."""
    is_square = sail["surface"][0, 3] < GAFF
    limits = _compute_limits(sail, ropes, is_square=is_square).reshape(
        _GRID_SIZE, _GRID_SIZE, STEP_COUNT + 1, 2
    )
    mirrored = limits[:, ::-1, ::-1] if is_square else -limits[:, ::-1, ::-1, ::-1]
    if not is_square:
        limits = limits[:, ::-1]  # its grid runs against its `u`
    steps = [np.concatenate([half[:, :, :-1], half[:, :, 1:]], axis=-1) for half in (mirrored, limits)]
    return np.concatenate(steps, axis=2)


def _compute_limits(sail: Vertices, ropes: Floats, *, is_square: bool) -> Floats:
    """Return the (vertices, angles, 2) displacement limits of `sail` for anticlockwise swing angles."""
    flat = sail["position"]
    edge, angle, rope_m, pushes_out = _find_crossings(sail, ropes, is_square=is_square)
    # the maximum is negated, so both are lower bounds
    bounds = np.full((len(flat), STEP_COUNT + 1, 2), -UNLIMITED_M, "f4")
    for vertex in _EDGES[:, edge]:
        np.maximum.at(
            bounds, (vertex, angle, 1 - pushes_out), np.where(pushes_out, rope_m, -rope_m) + CLEARANCE_M
        )

    return _smooth_bounds(bounds, flat) * (1.0, -1.0)


def _smooth_bounds(bounds: NDArray[np.float32], flat: Floats) -> Floats:
    """Spread `bounds` along rows and, less far, along columns, without violating any opposite bound."""
    grid, points = bounds.reshape(_GRID_SIZE, _GRID_SIZE, -1).copy(), flat.reshape(_GRID_SIZE, _GRID_SIZE, 3)
    # A slanted rope crosses the adjacent column before the next row, so the bound there does not relax.
    distances = np.abs(np.arange(_GRID_SIZE)[:, None] - np.arange(_GRID_SIZE))[..., None]
    for slope, axis in ((DRAPE_SLOPE * (1 - 1 / np.maximum(distances, 1)), 1), (2 * DRAPE_SLOPE, 0)):
        lines, positions = np.moveaxis(grid, axis, 0), np.moveaxis(points, axis, 0)
        fall_m = slope * np.linalg.norm(positions[:, None] - positions, axis=-1)
        lines[:] = (lines - fall_m[..., None].astype("f4")).max(axis=1)
    return np.asarray(np.maximum(np.minimum(grid.reshape(bounds.shape), -bounds[..., ::-1]), bounds), float)


def _find_crossings(
    sail: Vertices, ropes: Floats, *, is_square: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats, NDArray[np.int64]]:
    """Find where `ropes` cross the edges of `sail`, projected along its normal.

    Return the edge index, angle index, rope offset along the normal, and 1 if the rope is behind the sail.
    """
    flat, (_, pivot_m, gain, _) = sail["position"], sail["joint"].T
    radius_m = np.hypot(flat[:, 0], flat[:, 1] - pivot_m).max() + 3
    low, high = (pivot_m.min() - radius_m, flat[:, 2].min()), (pivot_m.max() + radius_m, flat[:, 2].max())
    ropes = ropes[:, ((ropes.max(axis=0)[:, 1:] > low) & (ropes.min(axis=0)[:, 1:] < high)).all(axis=1)]
    heights = flat[_EDGES, 2]
    overlaps = (ropes[..., 2].max(axis=0) > heights.min(axis=0)[:, None]) & (
        ropes[..., 2].min(axis=0) < heights.max(axis=0)[:, None]
    )
    edge, rope = np.nonzero(overlaps)
    first, ropes = _EDGES[0, edge], ropes[:, rope]

    # Horizontal positions are complex offsets from the pivot, with the sail's normal as the imaginary axis.
    def to_complex(points: Floats) -> NDArray[np.complex64]:
        return np.asarray(
            (points[..., 0] + 1j * (points[..., 1] - pivot_m[first])) * (1 if is_square else -1j)
        )

    rotations = np.exp(
        -1j * np.minimum(STEP_ANGLE * np.arange(STEP_COUNT + 1)[:, None] * gain[first], MAX_SWING)
    )
    cloth, rest = to_complex(flat[_EDGES[:, edge]]), to_complex(ropes)
    start, direction = rest[0] * rotations - cloth[0], (rest[1] - rest[0]) * rotations
    start_z, direction_z = ropes[0, :, 2] - heights[0, edge], ropes[1, :, 2] - ropes[0, :, 2]
    span, span_z = cloth[1] - cloth[0], heights[1, edge] - heights[0, edge]
    determinant = span.real * direction_z - span_z * direction.real + 1e-9
    on_edge = (start.real * direction_z - start_z * direction.real) / determinant
    on_rope = (start.real * span_z - start_z * span.real) / determinant
    angle, pair = hits = np.nonzero((np.abs(on_edge - 0.5) <= 0.5) & (np.abs(on_rope - 0.5) <= 0.5))

    fraction = on_rope[hits]
    rope_m = (start[hits] + fraction * direction[hits] - on_edge[hits] * span[pair]).imag
    amidships_m = (rest[0, pair] + fraction * (rest[1] - rest[0])[pair] - cloth[0, pair]).imag
    # When a jib swings anticlockwise, stays on the centre line are in front of it.
    return edge[pair], angle, rope_m, (amidships_m < -0.01).astype(int)
