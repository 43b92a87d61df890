"""The meshes of one ship class, generated from its particulars."""

from bisect import bisect_left

import numpy as np
from attrs import frozen

from navalsim_core import ShipClass
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.model_builder import AloftSlots, ClimbPath, Flag, ModelBuilder
from navalsim_view.render.ship.builders.rope_builder import ROPE
from navalsim_view.render.ship.builders.sails import FAR_CELLS, NEAR_CELLS, SAIL_VERTEX
from navalsim_view.render.ship.builders.solid_builder import SOLID
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import Mesh, Vertices
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.model.fittings import build_fittings
from navalsim_view.render.ship.model.hull import build_hull
from navalsim_view.render.ship.model.masts import get_gaff_flags, get_mast_positions_m
from navalsim_view.render.ship.model.rig import build_rig

COPPER_HEIGHT_M = 0.55
"""The top of the copper sheathing above the waterline. Must match planking.frag.glsl."""
SET_SPAN = 0.7
"""The increase in canvas level over which one sail is set. Must match pose.glsl."""


@frozen(eq=False)
class Meshes:
    """The meshes of one level of detail.

    Sails are sorted by stage, and furled bundles end the solid mesh in reverse order. So at any canvas level
    the degenerate triangles are at the end of their mesh, and can be skipped.
    """

    solid: Mesh
    """Textured planking first, then the single-colour parts."""
    sail: Mesh
    staysail: Mesh
    rope: Mesh
    planking_count: int
    """The number of planking triangles in `solid`."""
    _stages: list[float]
    """The stage of each sail triangle."""
    _hidden_levels: list[float]
    """For each bundle triangle, in reverse order, the canvas level at which it becomes degenerate."""

    @classmethod
    def from_grids(
        cls,
        solids: list[Vertices],
        bundles: list[Vertices],
        sails: list[Vertices],
        staysails: list[Vertices],
        ropes: list[Vertices],
    ) -> Meshes:
        bundles = sorted(bundles, key=lambda grid: grid["joint"][..., 3].max(), reverse=True)
        solids = sorted(solids, key=_is_untextured)
        planking_count = len(Mesh.from_grids([grid for grid in solids if not _is_untextured(grid)]).triangles)
        sail = Mesh.from_grids(sails, SAIL_VERTEX)
        hidden_levels = _get_stages(Mesh.from_grids(bundles, SOLID))[::-1] + SET_SPAN
        return cls(
            Mesh.from_grids(solids + bundles),
            sail,
            Mesh.from_grids(staysails, SAIL_VERTEX),
            Mesh.from_grids(ropes, ROPE),
            planking_count,
            _get_stages(sail).tolist(),
            hidden_levels.tolist(),
        )

    def count_solid_triangles(self, canvas: float) -> int:
        """Return the number of solid triangles visible at the level `canvas` or higher."""
        return len(self.solid.triangles) - bisect_left(self._hidden_levels, canvas)

    def count_sail_triangles(self, canvas: float) -> int:
        """Return the number of sail triangles visible at the level `canvas` or lower."""
        return bisect_left(self._stages, canvas)


@frozen(eq=False)
class Model:
    hull: HullSurface
    near: Meshes
    far: Meshes
    """`near` without the details, and with coarser sails."""
    flags: tuple[Flag, ...]
    jury_ensign: Flag
    heads: Floats
    """(masts, 3, 3): the top of each stump, cap and truck."""
    breakage: Mesh
    climb_paths: list[ClimbPath]
    aloft_slots: list[AloftSlots]
    stays: list[tuple[int, int]]
    """For each staysail, the piece indices at the two ends of its stay."""

    @classmethod
    def from_class(cls, particulars: ShipClass) -> Model:
        parts, hull = ModelBuilder(), HullSurface.from_class(particulars)
        gaffs = get_gaff_flags(particulars)
        build_hull(parts, hull, with_head=bool(gaffs) and not any(gaffs))
        build_fittings(parts, hull, get_mast_positions_m(particulars))
        build_rig(parts, hull, particulars)
        solids, bundles, rigging = parts.solids.grids, parts.solids.bundles, parts.rigging.grids
        sails = sorted(parts.sails, key=lambda sail: sail.stage)
        staysails = [entry.sail for entry in parts.staysails]
        fine, coarse = (
            [[sail.build_grid(cell_count, i) for i, sail in enumerate(group)] for group in (sails, staysails)]
            for cell_count in (NEAR_CELLS, FAR_CELLS)
        )
        near = Meshes.from_grids(
            solids + parts.details.grids, bundles, fine[0], fine[1], rigging + parts.light_rigging.grids
        )
        far = Meshes.from_grids(solids, bundles, coarse[0], coarse[1], rigging)
        flags, jury_ensign = tuple(parts.flags), parts.jury_ensign or parts.flags[0]
        heads, breakage = np.reshape(parts.heads, (-1, 3, 3)), Mesh.from_grids(parts.breakage.grids, SOLID)
        stays = [entry.pieces for entry in parts.staysails]
        return cls(
            hull, near, far, flags, jury_ensign, heads, breakage, parts.climb_paths, parts.aloft_slots, stays
        )

    @property
    def truck(self) -> Floats:
        """The top of the tallest mast, or of the ensign staff if there is no mast."""
        return np.asarray(max(self.heads[:, 2], key=lambda point: point[2], default=self.flags[0].head))


def _is_untextured(grid: Vertices) -> bool:
    """Return True if `grid` uses no texture and lies entirely above the copper sheathing."""
    return bool(
        (grid["uv"] == texture_layout.PLAIN.astype("f4")).all()
        and (grid["position"][..., 2] > COPPER_HEIGHT_M).all()
    )


def _get_stages(mesh: Mesh) -> Floats:
    """Return the canvas level at which the sail of each triangle of `mesh` starts to be set."""
    return np.asarray(mesh.vertices["joint"][mesh.triangles[:, 0], 3], float)
