"""Triangle meshes built from vertex grids, and vector functions."""

import functools

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike, DTypeLike, NDArray

from navalsim_view.interpolation.numeric import Floats

Vertices = NDArray[np.void]
Triangles = NDArray[np.int32]

STARBOARD, FORWARD, UP = np.eye(3)
MIRROR = np.array([-1.0, 1.0, 1.0])


def create_vertex_dtype(**sizes: int) -> np.dtype[np.void]:
    """Return a dtype of float vectors with the given `sizes`. Field `x` feeds shader attribute `in_x`."""
    return np.dtype([(name, "f4", (size,)) for name, size in sizes.items()])


@frozen(eq=False)
class Mesh:
    vertices: Vertices
    triangles: Triangles

    @classmethod
    def from_grids(cls, grids: list[Vertices], dtype: DTypeLike | None = None) -> Mesh:
        """Triangulate and join `grids` of shape (..., rows, columns). Winding matches `compute_normals`.

        `dtype` is the vertex type of the empty mesh that is returned if there are no `grids`.
        """
        grids = grids or [np.empty((0, 2, 2), dtype)]
        triangles, offset = [], 0
        for grid in grids:
            row_count, column_count = grid.shape[-2:]
            starts = np.arange(offset, offset + grid.size, row_count * column_count, dtype=np.int32)
            indices = starts[:, None, None] + _triangulate_grid(row_count, column_count)
            triangles.append(indices.reshape(-1, 3))
            offset += grid.size
        # Concatenating float views is much faster than concatenating structured arrays.
        vertices = np.concatenate([np.ascontiguousarray(grid).reshape(-1).view("f4") for grid in grids])
        return cls(vertices.view(grids[0].dtype), np.concatenate(triangles))


@functools.cache
def _triangulate_grid(rows: int, columns: int) -> Triangles:
    corner = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns], np.int32)).reshape(-1, 3)


def mirror_vertices(vertices: Vertices, *fields: str) -> Vertices:
    """Return a copy of `vertices` with the vector `fields` reflected in x."""
    mirrored = vertices.copy()
    for name in fields:
        mirrored[name] *= MIRROR
    return mirrored


def stack_xyz(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
    points = np.empty((*np.broadcast(x, y, z).shape, 3))
    points[..., 0], points[..., 1], points[..., 2] = x, y, z
    return points


def lerp(start: ArrayLike, end: ArrayLike, fraction: ArrayLike) -> Floats:
    """Return the points at `fraction` of the way from `start` to `end`."""
    return np.asarray(start + np.subtract(end, start) * np.asarray(fraction)[..., None])


def sample_bezier(start: Floats, control: Floats, end: Floats, count: int) -> Floats:
    """Return `count` points on the quadratic Bezier curve with the given control points."""
    fraction = np.linspace(0, 1, count)
    return lerp(lerp(start, control, fraction), lerp(control, end, fraction), fraction)


def normalize(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt((vectors**2).sum(axis=-1, keepdims=True) + 1e-18))


def cross(a: Floats, b: Floats) -> Floats:
    """Equivalent to `np.cross`, and about four times faster on small arrays."""
    return np.asarray(a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]])


def compute_tangents(points: Floats, axis: int) -> Floats:
    """Return the unnormalized central differences of `points` along `axis`."""
    index = np.arange(points.shape[axis])
    return points.take(index + 1, axis, mode="clip") - points.take(index - 1, axis, mode="clip")


def compute_normals(grid: Floats) -> Floats:
    return normalize(cross(compute_tangents(grid, -2), compute_tangents(grid, -3)))
