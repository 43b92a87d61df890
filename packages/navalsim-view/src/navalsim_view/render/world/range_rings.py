"""Draws the range rings and firing arcs of the player's ship on the water."""

import math
from functools import lru_cache

import moderngl
import numpy as np

from navalsim_core import ShipClass
from navalsim_view.camera.frame_input import Overlays
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import ResourceOwner, load_program
from navalsim_view.render.quad_batch import QuadBatch

_SEGMENT_COUNTS = (12, 20, 28)
"""Segments across an arc and out to each ring, by detail level."""
_FILL_SEGMENTS = 4


class RangeRingRenderer(ResourceOwner):
    """Drawn between the sea and the ships without depth testing, so hulls occlude it but waves do not."""

    def __init__(self, ctx: moderngl.Context, detail: int) -> None:
        super().__init__()
        steps = _SEGMENT_COUNTS[detail]

        def create_batch(vertex: str, steps: int, quads: int) -> QuadBatch:
            program = load_program(ctx, __package__, "rings", vertex=vertex, SEGMENT_COUNT=steps)
            return self.own(QuadBatch(ctx, program, quads, "4f 4f 4f"))

        self._fill = create_batch("rings_fill", _FILL_SEGMENTS, quads=2 * _FILL_SEGMENTS**2)
        self._lines = create_batch("rings_line", steps, quads=2 * (3 + 2) * steps)

    def draw(self, state: InterpolatedState, overlays: Overlays) -> None:
        if overlays.ship_index is None or overlays.rings is None:
            return
        index, (ranges_m, arc_deg, readiness) = overlays.ship_index, overlays.rings
        particulars = state.snapshot.ships[index].particulars
        pose = *state.positions_m[index].tolist(), math.radians(state.heading_deg[index])
        shape = *_get_battery_extent_m(particulars), particulars.beam_m / 2, math.radians(arc_deg)
        sides = zip((-1, 1), ranges_m, readiness, strict=True)
        batteries = np.array(
            [(*pose, outboard, *shape, *radii_m, ready, 0) for outboard, radii_m, ready in sides]
        )
        self._fill.draw(batteries)
        self._lines.draw(batteries)


@lru_cache(maxsize=4)
def _get_battery_extent_m(particulars: ShipClass) -> tuple[float, float]:
    along_m = [gun.along_m for gun in particulars.guns] or [0.0]
    return min(along_m), max(along_m)
