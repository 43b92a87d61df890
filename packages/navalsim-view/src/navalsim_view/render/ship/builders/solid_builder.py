"""Builds a model's solid geometry from surfaces, tubes and boxes."""

import numpy as np
from numpy.typing import ArrayLike

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.geometry.joints import FIXED, Joint
from navalsim_view.render.ship.geometry.mesh import (
    Vertices,
    compute_normals,
    compute_tangents,
    create_vertex_dtype,
    cross,
    mirror_vertices,
    normalize,
)
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.livery.texture_layout import CANVAS, UNPAINTED

SOLID = create_vertex_dtype(position=3, radial=3, normal=3, colour=3, uv=2, near_only=1, stow=3, joint=4)
"""`radial` is the offset from the part's axis or centre, used to thicken thin spars and shrink details."""

_SQUARE = np.array([[[-1, -1, 1], [1, -1, 1]], [[-1, 1, 1], [1, 1, 1]]]) / 2
_FACES = np.array([np.roll(face, shift, -1) for face in (_SQUARE, -_SQUARE[::-1]) for shift in range(3)])
_FACE_NORMALS = compute_normals(_FACES)


class SolidBuilder:
    """Accumulates solid parts. Each method adds one part, or an array of parts given extra leading axes.

    `mirrored` also adds a copy reflected in x. `fine` parts are drawn only at near range.
    """

    def __init__(self, *, fine: bool) -> None:
        self.fine = fine
        self.grids: list[Vertices] = []
        self.bundles: list[Vertices] = []

    def add_surface(
        self,
        points: Floats,
        facing: Floats,
        colour: ArrayLike = UNPAINTED,
        *,
        uv: ArrayLike = texture_layout.PLAIN,
        origin: Floats | None = None,
        joint: Joint = FIXED,
        mirrored: bool = False,
    ) -> None:
        """Add a smooth surface through the grid `points`, with its mean normal on the side of `facing`."""
        if origin is None:
            origin = points.mean(axis=(-3, -2), keepdims=True) if self.fine else points
        normal = compute_normals(points)
        flipped = (normal * facing).sum() < 0
        grid = self._create_grid(points, origin, -normal if flipped else normal, colour, joint)
        grid["uv"] = uv
        self._add_grid(grid[..., ::-1] if flipped else grid, mirrored)

    def add_tube(
        self,
        path: ArrayLike,
        radius: ArrayLike,
        colour: ArrayLike,
        *,
        side_count: int = 5,
        joint: Joint = FIXED,
        mirrored: bool = False,
    ) -> None:
        """Add an open-ended tube along `path`. `radius` and `colour` may vary per point."""
        origin, outward = _compute_rings(path, side_count)
        points = origin + outward * np.asarray(radius)[..., None, None]
        grid = self._create_grid(points, origin, outward, np.asarray(colour)[..., None, :], joint)
        self._add_grid(grid, mirrored)

    def add_rod(
        self,
        start: ArrayLike,
        end: ArrayLike,
        radius: ArrayLike,
        colour: ArrayLike,
        *,
        joint: Joint = FIXED,
        mirrored: bool = False,
    ) -> None:
        path = np.stack(np.broadcast_arrays(start, end), axis=-2)
        self.add_tube(path, radius, colour, side_count=4, joint=joint, mirrored=mirrored)

    def add_lathe(
        self,
        foot: ArrayLike,
        profile: list[tuple[float, float]],
        colour: ArrayLike,
        *,
        mirrored: bool = False,
    ) -> None:
        """Add a vertical surface of revolution at `foot`, from the (radius, height) pairs in `profile`."""
        radius, height = np.transpose(profile)
        origin, outward = _compute_rings(np.asarray(foot)[..., None, :] + height[:, None] * (0, 0, 1), 7)
        points = origin + outward * radius[:, None, None]
        normal = normalize(compute_normals(points) + 0.2 * outward)
        grid = self._create_grid(points, origin, normal, np.asarray(colour)[..., None, :], FIXED)
        self._add_grid(grid, mirrored)

    def add_bundle(self, path: ArrayLike, radius: ArrayLike, joint: Joint) -> None:
        """Add a furled sail along `path`. Its radius is zero while the sail is set."""
        origin, outward = _compute_rings(path, 5)
        grid = self._create_grid(origin + 0 * outward, origin, outward, CANVAS, joint)
        grid["radial"] = outward * np.asarray(radius)[..., None, None]
        grid["stow"] += grid["radial"]
        self.bundles.append(grid)

    def add_box(
        self,
        centre: ArrayLike,
        size: ArrayLike,
        colour: ArrayLike,
        *,
        joint: Joint = FIXED,
        mirrored: bool = False,
    ) -> None:
        origin = np.asarray(centre)[..., None, None, None, :]
        points = origin + _FACES * np.asarray(size)[..., None, None, None, :]
        grid = self._create_grid(points, origin if self.fine else points, _FACE_NORMALS, colour, joint)
        self._add_grid(grid, mirrored)

    def _create_grid(
        self, points: Floats, origin: Floats, normal: Floats, colour: ArrayLike, joint: Joint
    ) -> Vertices:
        grid = np.empty(points.shape[:-1], SOLID)
        grid["position"], grid["radial"], grid["normal"] = points, points - origin, normal
        grid["colour"], grid["uv"], grid["near_only"] = colour, texture_layout.PLAIN, self.fine
        joint.write(grid)
        return grid

    def _add_grid(self, grid: Vertices, mirrored: bool) -> None:
        self.grids.append(grid)
        if mirrored:
            self.grids.append(mirror_vertices(grid[..., ::-1], "position", "radial", "normal"))


def _compute_rings(path: ArrayLike, side_count: int) -> tuple[Floats, Floats]:
    """Return the centres and radial unit vectors of rings along `path`."""
    path = np.asarray(path, float)
    along = normalize(compute_tangents(path, -2))
    reference = np.eye(3)[np.abs(along).reshape(-1, 3).max(axis=0, initial=0).argmin()]
    normal = normalize(cross(along, reference))
    angles = (np.arange(side_count + 1)[:, None] + 0.5) * 2 * np.pi / side_count
    outward = normal[..., None, :] * np.cos(angles) + cross(along, normal)[..., None, :] * np.sin(angles)
    return path[..., None, :], outward
