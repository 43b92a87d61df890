"""The perspective camera and its world-to-screen projection."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from attrs import field, frozen
from numpy.typing import ArrayLike
from pyrr import matrix44

from navalsim_view.interpolation.numeric import Floats

Point = tuple[float, float, float]

NEAR_M = 1.0
FAR_M = 60_000.0

FOV_DEG = 53.0


def _to_point(values: Iterable[float]) -> Point:
    x, y, z = map(float, values)
    return x, y, z


@lru_cache(maxsize=4)
def _create_projection(fov_deg: float, aspect: float) -> Floats:
    """Return the perspective matrix for view space (right, up, forward). OpenGL's z axis points backward."""
    projection: Floats = matrix44.create_perspective_projection(fov_deg, aspect, NEAR_M, FAR_M).T
    return projection * (1, 1, -1, 1)


@frozen
class Camera:
    """A camera position, look-at target and vertical field of view. The camera never rolls."""

    position: Point = field(converter=_to_point)
    target: Point = field(converter=_to_point)
    fov_deg: float = FOV_DEG

    @cached_property
    def axes(self) -> Floats:
        """Rows of unit vectors: right, up and forward."""
        east, north, up = (end - start for end, start in zip(self.target, self.position, strict=True))
        bearing, pitch = math.atan2(east, north), math.atan2(up, math.hypot(east, north))
        sin, cos = math.sin(bearing), math.cos(bearing)
        sin_pitch, cos_pitch = math.sin(pitch), math.cos(pitch)
        up_axis = -sin * sin_pitch, -cos * sin_pitch, cos_pitch
        return np.array([(cos, -sin, 0.0), up_axis, (sin * cos_pitch, cos * cos_pitch, sin_pitch)])

    @property
    def facing_deg(self) -> float:
        """The view direction, clockwise from north."""
        return math.degrees(math.atan2(self.target[0] - self.position[0], self.target[1] - self.position[1]))

    def get_view_projection(self, size: tuple[int, int]) -> Floats:
        """Return the world-to-clip matrix for a viewport of `size` (width, height)."""
        x, y, z = self.position
        rows = [(east, north, up, -(east * x + north * y + up * z)) for east, north, up in self.axes.tolist()]
        return np.asarray(_create_projection(self.fov_deg, size[0] / size[1]) @ [*rows, (0, 0, 0, 1)])

    def project(self, points: ArrayLike, size: tuple[int, int]) -> Floats:
        """Project world `points` (..., 3) to (pixels from the left, pixels from the top, depth in metres).

        A point behind the camera has negative depth, and its pixel coordinates are not mirrored.
        """
        projected = (np.asarray(points, dtype=float) - self.position) @ self.axes.T
        scale = self.get_focal_length_px(size) / np.maximum(np.abs(projected[..., 2]), 1e-6)
        projected[..., 0] = size[0] / 2 + projected[..., 0] * scale
        projected[..., 1] = size[1] / 2 - projected[..., 1] * scale
        return np.asarray(projected)

    def get_focal_length_px(self, size: tuple[int, int]) -> float:
        """Return the focal length in pixels for a viewport of `size`."""
        return size[1] / 2 / math.tan(math.radians(self.fov_deg) / 2)
