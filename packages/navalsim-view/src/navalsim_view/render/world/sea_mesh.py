"""The sea mesh: a polar grid centred on the camera, densest in the view direction."""

import math
from typing import NamedTuple

import numpy as np

from navalsim_view.interpolation.swell import BREEZE_SEA_M

_HEAVY_SEA_M = 5.0
_TELESCOPE_FOV_DEG = 12.0
"""Below this field of view, vertices are concentrated far away in the view direction."""


class RadialGrid(NamedTuple):
    """Lengths are in approximate camera heights. Vertex positions vary continuously with every field."""

    growth: float
    """The ratio of successive ring radii."""
    spoke_count: float
    max_spacing: float
    """The spacing of the farthest rings that the swell displaces."""
    forward_spacing: float = 0.36
    """The spoke spacing in the view direction, relative to uniform spacing."""

    def build_mesh(self) -> tuple[bytes, bytes]:
        """Return the vertex and index buffers for sea.vert.glsl."""
        # Uniform rings nearby, geometric ones while the swell is visible, then a few to the horizon.
        gap, far_radius = max(self.growth - 1, 0.028), self.max_spacing / (self.growth - 1)
        near = 1 - np.arange(gap, 1, gap)[::-1]
        middle = self.growth ** np.arange(math.ceil(math.log(far_radius, self.growth)))
        radii = np.concatenate([[0], near, middle, far_radius * 2.5 ** np.arange(7)])
        gaps = np.maximum(radii * (self.growth - 1), gap) + 5 * np.minimum(radii / far_radius, 2) ** 16

        half = math.ceil(self.spoke_count / 2)
        fraction = (np.arange(-half, half + 1) * 2 / self.spoke_count).clip(-1, 1)
        angles = math.pi * (self.forward_spacing * fraction + (1 - self.forward_spacing) * fraction**7)
        slopes = self.forward_spacing + 7 * (1 - self.forward_spacing) * fraction**6
        angle_steps = math.tau * slopes / self.spoke_count
        spacing = np.maximum(gaps[:, None], radii[:, None] * angle_steps)

        vertices = np.stack(
            [np.outer(radii, np.sin(angles)), np.outer(radii, np.cos(angles)), spacing], axis=-1
        )
        corners = np.arange(spacing.size).reshape(spacing.shape)[:-1, :-1, None]
        triangles = corners + np.array([0, 1, len(fraction), 1, len(fraction) + 1, len(fraction)])
        return vertices.astype("f4").tobytes(), triangles.astype("u4").tobytes()


_BREEZE_GRIDS = (RadialGrid(1.085, 36, 0.75), RadialGrid(1.04, 100, 0.75), RadialGrid(1.028, 150, 0.75))
_HEAVY_SEA_GRIDS = (RadialGrid(1.05, 48, 1.5), RadialGrid(1.024, 120, 1.5), RadialGrid(1.017, 170, 1.5))
"""By detail level. High waves need distant vertices, or distant ships would sink into flat water."""


def select_grid(detail: int, sea_m: float, fov_deg: float) -> RadialGrid:
    blend = round(float(np.interp(sea_m, (BREEZE_SEA_M, _HEAVY_SEA_M), (0, 1))), 3)
    breeze, heavy = _BREEZE_GRIDS[detail], _HEAVY_SEA_GRIDS[detail]
    grid = RadialGrid._make(low + blend * (high - low) for low, high in zip(breeze, heavy, strict=True))
    if fov_deg < _TELESCOPE_FOV_DEG:
        return RadialGrid(1.015, breeze.spoke_count / 2, grid.max_spacing, forward_spacing=0.035)
    return grid
