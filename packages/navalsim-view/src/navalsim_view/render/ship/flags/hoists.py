"""Instance data for signal and answer flags. They fly from a staff at the main truck, above all sails."""

import math

import numpy as np

from navalsim_core import EVENT_KINDS, SIDES, Snapshot
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.spar_animation import SparFall
from navalsim_view.render.ship.flags.signal_flags import ASPECT_RATIO, ASSENT, DESIGNS, HOISTS, draw_flag
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import Mesh, Vertices, create_vertex_dtype

SIGNAL_VERTEX = create_vertex_dtype(uv=3)
"""Flag coordinates (hoist to fly, top to bottom), and 1 for vertices of the staff."""
SIGNAL_HALYARD = create_vertex_dtype(truck=3, cleat=3, size=2)
"""`cleat`: the point on the starboard rail where flags start. `size`: a flag's height and length."""
HOISTED = create_vertex_dtype(hoisted=3)
"""The flag's texture layer, the number of flags below it, and the time at which hoisting began."""

TEXELS = 96
MIN_HOIST_M, HOIST_FRACTION = 1.1, 0.05
"""Flag height grows with mast height. It is exaggerated, to be legible through the telescope."""

_LAYERS = {flag: layer for layer, flag in enumerate(DESIGNS)}
_ANSWER = EVENT_KINDS.index("answer")


def generate_textures() -> bytes:
    return b"".join(draw_flag(flag, TEXELS).tobytes() for flag in DESIGNS)


def build_mesh() -> Mesh:
    cloth, staff = np.zeros((3, 9), SIGNAL_VERTEX), np.ones((2, 2), SIGNAL_VERTEX)
    for grid in (cloth, staff):
        rows, columns = grid.shape
        grid["uv"][..., :2] = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    return Mesh.from_grids([cloth, staff])


def pack_halyard(hull: HullSurface, truck: Floats) -> Vertices:
    """Return the single `SIGNAL_HALYARD` row of a class."""
    y, hoist_m = truck[1] - 0.15 * hull.length_m, MIN_HOIST_M + HOIST_FRACTION * truck[2]
    cleat = hull.find_point(y, hull.decks.get_rail_m(y))
    return np.array([(truck, cleat, (hoist_m, ASPECT_RATIO * hoist_m))], SIGNAL_HALYARD)


def find_highest_point(heads: Floats, falls: list[SparFall]) -> tuple[Floats, float]:
    """Return the highest spar top left after `falls`, and the time from which signals can fly there."""
    standing, since_s = heads[:, 2].copy(), -math.inf
    for fall in sorted(falls, key=lambda fall: fall.fell_at_s):
        if fall.mast_index == standing[:, 2].argmax():
            since_s = fall.lands_at_s
        standing[fall.mast_index] = heads[fall.mast_index, int(fall.is_topmast)]
    return standing[standing[:, 2].argmax()], since_s


def collect_signal_flags(snapshot: Snapshot) -> tuple[list[int], list[tuple[int, int, float]]]:
    """Return the ship index and `HOISTED` row of each signal flag that is hoisted or being hoisted."""
    indices, rows = [], []
    for squadron in map(snapshot.squadron, SIDES):
        if squadron.flagship is None or squadron.signal is None or squadron.made_at_s is None:
            continue
        for below, flag in enumerate(reversed(HOISTS[squadron.signal])):
            indices.append(squadron.flagship)
            rows.append((_LAYERS[flag], below, squadron.made_at_s))
        answers_s = _get_answer_times_s(snapshot) if squadron.answered else {}
        for index in squadron.answered:
            indices.append(index)
            # An answer older than the snapshot's events is already fully hoisted.
            rows.append((_LAYERS[ASSENT], 0, answers_s.get(index, squadron.made_at_s)))
    return indices, rows


def _get_answer_times_s(snapshot: Snapshot) -> dict[int, float]:
    """Return the time of each ship's latest answer, by ship index."""
    events = snapshot.event_columns
    answers = np.flatnonzero(events.kind == _ANSWER)
    return dict(zip(events.ship[answers].tolist(), events.time_s[answers].tolist(), strict=True))
