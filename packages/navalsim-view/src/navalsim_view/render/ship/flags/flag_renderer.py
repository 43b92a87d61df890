"""Draws ensigns, pennants and signal flags."""

import moderngl
import numpy as np

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship.buffers import InstancedMesh, InstanceSelection, Rows, create_texture_array
from navalsim_view.render.ship.flags import ensigns, hoists
from navalsim_view.render.ship.flags.signal_flags import DESIGNS
from navalsim_view.render.ship.geometry.mesh import Vertices
from navalsim_view.render.ship.poses import POSE


class FlagRenderer(ResourceOwner):
    def __init__(self, ctx: moderngl.Context, quality: Quality, signal_program: moderngl.Program) -> None:
        super().__init__()
        self._signal_program = signal_program
        self._ensigns = self.own(
            InstancedMesh(ctx, ensigns.build_mesh(), POSE, ensigns.HALYARD, ensigns.COLOURS)
        )
        self._signals = self.own(
            InstancedMesh(ctx, hoists.build_mesh(), POSE, hoists.SIGNAL_HALYARD, hoists.HOISTED)
        )
        self._signal_textures = self.own(
            create_texture_array(ctx, hoists.TEXELS, len(DESIGNS), hoists.generate_textures(), quality)
        )

    def draw_ensigns(
        self,
        program: moderngl.Program,
        state: InterpolatedState,
        poses: Vertices,
        selection: InstanceSelection,
    ) -> None:
        colours = ensigns.pack_colours(state).take(selection.ship_indices, axis=0)
        self._ensigns.draw(program, poses.take(selection.ship_indices), selection.rows, colours)

    def draw_ship_flags(
        self, program: moderngl.Program, pose: Vertices, halyards: Vertices, colours: Rows
    ) -> None:
        """Draw the flags of one ship whose `halyards` differ from its class's."""
        self._ensigns.draw(program, pose.repeat(len(halyards)), halyards, colours)

    def draw_signals(
        self, state: InterpolatedState, poses: Vertices, halyards: Vertices, heads: list[Floats]
    ) -> None:
        """`poses`, `halyards` and `heads` have an entry for each ship."""
        indices, hoisted = hoists.collect_signal_flags(state.snapshot)
        if not indices:
            return
        selected, rows = halyards.take(indices), np.array(hoisted, "f4")
        for row, index in enumerate(indices):
            if index in state.spar_falls:
                selected["truck"][row], since_s = hoists.find_highest_point(
                    heads[index], state.spar_falls[index]
                )
                rows[row, 2] = max(rows[row, 2], since_s)
        self._signal_textures.use(TEXTURE_UNITS["signal_flag_map"])
        self._signals.draw(self._signal_program, poses.take(indices), selected, rows)
