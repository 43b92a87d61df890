"""Draws ships' wakes and hull foam into the wake map, which the sea shader samples."""

import moderngl
import numpy as np

from navalsim_core import MAX_SHIPS
from navalsim_core.units import KNOT_MS
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner, load_program
from navalsim_view.render.quad_batch import QuadBatch

_WAKE_S = 56
_SAMPLE_STRIDES = (4, 2, 2)
"""Track samples per control point of a wake, by detail level."""


class WakeRenderer(ResourceOwner):
    def __init__(self, ctx: moderngl.Context, detail: int) -> None:
        super().__init__()
        self._stride = _SAMPLE_STRIDES[detail]
        self._point_count = 2 * _WAKE_S // self._stride + 2
        self._tracks = self.own(ctx.texture((MAX_SHIPS, self._point_count), 4, dtype="f4"))
        self._tracks.filter = moderngl.NEAREST, moderngl.NEAREST
        trail = load_program(
            ctx, __package__, "wake_trail", POINT_COUNT=self._point_count, WAKE_S=float(_WAKE_S)
        )
        self._trails = self.own(QuadBatch(ctx, trail, quad_count=2 * (self._point_count - 1)))
        self._hull_foam = self.own(QuadBatch(ctx, load_program(ctx, __package__, "hull_foam"), quad_count=1))

    def draw(self, state: InterpolatedState) -> None:
        if not len(state.x_m):
            return
        current = np.array([state.x_m, state.y_m, np.radians(state.heading_deg), state.speed_kn * KNOT_MS]).T
        points, newest_age_s = self._sample_tracks(state, current)
        self._tracks.write(points.astype("f4"), viewport=(0, 0, len(current), self._point_count))
        self._tracks.use(TEXTURE_UNITS["track_map"])
        timing_s = np.full((len(current), 2), (newest_age_s, self._stride / 2))
        ships = np.hstack([current, state.sizes_m[:, :2], timing_s])
        self._trails.draw(ships)
        self._hull_foam.draw(ships)

    def _sample_tracks(self, state: InterpolatedState, current: Floats) -> tuple[Floats, float]:
        """Return (points, ships, 4) control points from `current` backward, and the newest sample's age.

        The same track samples are chosen in successive frames, so wakes stay fixed on the water.
        """
        tracks = state.snapshot.tracks
        newest_s = state.time_s // (self._stride / 2) * (self._stride / 2)
        indices = round(2 * (newest_s - tracks.time_s[0])) - self._stride * np.arange(self._point_count - 1)
        rows = np.maximum(indices, 0)
        points = np.empty((self._point_count, len(current), 4))
        points[0], past = current, points[1:]
        past[..., 0], past[..., 1] = tracks.x_m[rows], tracks.y_m[rows]
        past[..., 2], past[..., 3] = np.radians(tracks.heading_deg[rows]), tracks.speed_kn[rows] * KNOT_MS
        if indices[-1] < 0:  # ships start moving, so extrapolate their tracks to before time 0
            distance_m = np.minimum(indices, 0)[:, None] / 2 * past[..., 3]
            past[..., 0] += distance_m * np.sin(past[..., 2])
            past[..., 1] += distance_m * np.cos(past[..., 2])
        return points, state.time_s - newest_s
