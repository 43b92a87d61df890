"""Builds rope geometry. Each rope is a camera-facing ribbon between two jointed ends."""

import numpy as np
from numpy.typing import ArrayLike

from navalsim_view.render.ship.geometry.joints import FIXED, Joint
from navalsim_view.render.ship.geometry.mesh import Vertices, create_vertex_dtype, mirror_vertices

ROPE = create_vertex_dtype(
    position=3, stow=3, joint=4, far_position=3, far_stow=3, far_joint=4, ribbon=4, breakage=3
)
"""`ribbon`: thickness, 1 if tarred, position along the rope, and edge sign. `breakage`: 1 if near LOD only,
the damage threshold from 0 to 1 at which the rope breaks, and the piece index of its far end.
"""

SEGMENT_COUNT = 6
"""Segments per running rope, which let it sag and trail."""
UNBREAKABLE = 1e6


class RopeBuilder:
    """Accumulates ropes. `fine` ones are drawn only at near range."""

    def __init__(self, *, fine: bool) -> None:
        self.fine = fine
        self._running_count = 0
        self.grids: list[Vertices] = []

    def add_rope(
        self,
        start: ArrayLike,
        end: ArrayLike,
        thickness_m: float,
        *,
        joints: tuple[Joint, Joint] = (FIXED, FIXED),
        running: bool = False,
        mirrored: bool = False,
        end_joint: Joint | None = None,
    ) -> None:
        """Add ropes from `start` to `end`, each one point or an array. `mirrored` adds port-side copies.

        Standing rigging is black. `running` rigging is hemp-coloured, and hangs from `start` when broken.
        For a segment of a longer rope, `end_joint` is the joint at the end of the whole rope.
        """
        ropes = np.zeros(np.broadcast(start, end).shape[:-1], ROPE)
        ropes["position"], ropes["far_position"] = start, end
        ropes["breakage"] = self.fine, UNBREAKABLE, (end_joint or joints[1]).piece
        joints[0].write(ropes)
        joints[1].write(ropes, "far_")
        fractions = np.linspace(0, 1, SEGMENT_COUNT + 1 if running else 2)
        grid = ropes.reshape(-1).repeat(2 * len(fractions)).reshape(-1, len(fractions), 2)
        grid["ribbon"] = [
            [(thickness_m, not running, along, edge) for edge in (-1, 1)] for along in fractions
        ]
        self._add_grid(grid, running)
        if mirrored:
            self._add_grid(mirror_vertices(grid, "position", "stow", "far_position", "far_stow"), running)

    def _add_grid(self, grid: Vertices, running: bool) -> None:
        if running:
            # A golden-ratio sequence spreads the break thresholds evenly over the rig.
            thresholds = (0.618 * (self._running_count + np.arange(len(grid))) + 0.37 * self.fine) % 1
            grid["breakage"][..., 1] = thresholds[:, None, None]
            self._running_count += len(grid)
        self.grids.append(grid)
