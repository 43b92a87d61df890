"""Draw calls without a mesh: full-screen passes and instanced quads."""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.gl import ResourceOwner, load_program

_ATTRIBUTES = ("in_row0", "in_row1", "in_row2")
"""The attributes that receive each successive four floats of an instance row."""


class FullScreenPass(ResourceOwner):
    """Runs a fragment shader over the whole target."""

    def __init__(
        self, ctx: moderngl.Context, package: str, name: str, *, vertex: str = "screen", **defines: float
    ) -> None:
        super().__init__()
        program = self.own(load_program(ctx, package, name, vertex=vertex, **defines))
        self._vertex_array = self.own(ctx.vertex_array(program, []))

    def draw(self, triangle_count: int = 1) -> None:
        self._vertex_array.render(vertices=3 * triangle_count)


class QuadBatch(ResourceOwner):
    """Draws `quad_count` quads per instance row. The vertex shader derives each quad and corner."""

    def __init__(
        self, ctx: moderngl.Context, program: moderngl.Program, quad_count: int, row_format: str = "4f 4f"
    ) -> None:
        super().__init__()
        self.own(program)
        self._instances = self.own(ctx.buffer(reserve=64, dynamic=True))
        corners = 4 * np.arange(quad_count)[:, None] + (0, 1, 2, 2, 1, 3)
        indices = self.own(ctx.buffer(corners.astype("u4").tobytes()))
        # Attributes that the shader does not read are optimized out, and become padding.
        formats = dict(zip(_ATTRIBUTES, row_format.split(), strict=False))
        active = [name for name in formats if program.get(name, None)]
        layout = " ".join(
            spec if name in active else spec.replace("f", "x4") for name, spec in formats.items()
        )
        self._vertex_array = self.own(
            ctx.vertex_array(program, [(self._instances, f"{layout}/i", *active)], indices)
        )

    def draw(self, rows: Floats) -> None:
        if len(rows):
            data = np.ascontiguousarray(rows, "f4")
            self._instances.orphan(data.nbytes)
            self._instances.write(data)
            self._vertex_array.render(instances=len(rows))


def sort_back_to_front(camera: Camera, aspect: float, offsets: Floats, margin_m: float) -> NDArray[np.intp]:
    """Return indices of camera-relative `offsets`, farthest first, culling any `margin_m` off-screen."""
    right_m, _, ahead_m = camera.axes @ offsets.T
    half_width = aspect * math.tan(math.radians(camera.fov_deg) / 2)
    visible = np.flatnonzero(np.abs(right_m) < ahead_m * half_width + margin_m * math.hypot(1, half_width))
    squared_distances: Floats = np.einsum("ij,ij->i", offsets, offsets)
    return visible[np.argsort(-squared_distances[visible])]
