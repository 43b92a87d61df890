"""Draws the crews of ships that are near enough for figures to be visible."""

from typing import NamedTuple

import moderngl

from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import ResourceOwner, write_uniform
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship.buffers import InstanceBuffer, InstancedMesh
from navalsim_view.render.ship.crew.boarders import create_party, create_prize_crew
from navalsim_view.render.ship.crew.sailor_mesh import HEIGHT_M, build_sailor_mesh
from navalsim_view.render.ship.crew.slot_assignment import PROGRESS, assign_slots, compute_progress
from navalsim_view.render.ship.crew.slots import SLOT, CrewSlots
from navalsim_view.render.ship.geometry.mesh import Vertices
from navalsim_view.render.ship.poses import POSE

FADE_SIZES = ((1 / 127, 1 / 100), (1 / 230, 1 / 160), (1 / 300, 1 / 200))
"""By detail level, the figure heights, as fractions of the frame height, over which figures scale in.
The ship's near-range details are already partly visible at these sizes.
"""
FINE_MESH_SIZE, SHADOW_SIZE = 1 / 50, 1 / 90
"""The figure heights, as fractions of the frame height, above which the fine mesh and shadows are used."""


class VisibleCrew(NamedTuple):
    ship_index: int
    slots: CrewSlots
    view_m: float
    """The height of the view frustum at the ship's distance."""
    fallen: frozenset[int]
    """The indices of fallen pieces, whose slots are unavailable."""

    def compute_scale(self, fades: tuple[float, float]) -> float:
        """Return the figures' scale, from 0 to 1 as their fraction of the frame height crosses `fades`."""
        min_size, full_size = fades
        return min(max((HEIGHT_M / self.view_m - min_size) / (full_size - min_size), 0), 1)


class CrewRenderer(ResourceOwner):
    def __init__(
        self, ctx: moderngl.Context, quality: Quality, program: moderngl.Program, shadow: moderngl.Program
    ) -> None:
        super().__init__()
        self._program, self._shadow, self._fades = program, shadow, FADE_SIZES[quality.detail]
        pose = self.own(InstanceBuffer(ctx, POSE, per_draw=True))
        self._coarse, self._fine = (
            self.own(InstancedMesh(ctx, build_sailor_mesh(fine=fine), pose, SLOT, PROGRESS))
            for fine in (False, True)
        )

    def draw(self, state: InterpolatedState, poses: Vertices, crews: list[VisibleCrew]) -> None:
        self._draw(self._program, self._fades, state, poses, crews)

    def draw_shadows(self, state: InterpolatedState, poses: Vertices, crews: list[VisibleCrew]) -> None:
        self._draw(self._shadow, (SHADOW_SIZE, FINE_MESH_SIZE), state, poses, crews)

    def _draw(
        self,
        program: moderngl.Program,
        fades: tuple[float, float],
        state: InterpolatedState,
        poses: Vertices,
        crews: list[VisibleCrew],
    ) -> None:
        for crew in crews:
            if not (scale := crew.compute_scale(fades)):
                continue
            index = crew.ship_index
            assignment = assign_slots(crew.slots, state.snapshot.ships[index], crew.fallen)
            if len(assignment.slots):
                program["figure_scale"] = scale
                write_uniform(program, "climb_paths", crew.slots.climb_paths)
                mesh = self._fine if HEIGHT_M / crew.view_m > FINE_MESH_SIZE else self._coarse
                progress = compute_progress(assignment, state, index)
                mesh.draw(program, poses[index : index + 1], assignment.slots, progress)


class BoarderRenderer(ResourceOwner):
    """Draws boarding parties and prize crews."""

    def __init__(self, ctx: moderngl.Context, quality: Quality, program: moderngl.Program) -> None:
        super().__init__()
        self._program, self._fades = program, FADE_SIZES[quality.detail]
        pose = self.own(InstanceBuffer(ctx, POSE, per_draw=True))
        mesh = build_sailor_mesh(fine=True, armed=True)
        self._mesh = self.own(InstancedMesh(ctx, mesh, pose, SLOT, PROGRESS))

    def draw(self, state: InterpolatedState, poses: Vertices, crews: list[VisibleCrew]) -> None:
        for crew in crews:
            if not (scale := crew.compute_scale(self._fades)):
                continue
            index, ship = crew.ship_index, state.snapshot.ships[crew.ship_index]
            groups = [create_party(state, index)] if index in state.boardings else []
            groups += [create_prize_crew(crew.slots, ship)] if ship.prize_of else []
            for rows, progress in groups:
                self._program["figure_scale"] = scale
                self._mesh.draw(self._program, poses[index : index + 1], rows, progress)
