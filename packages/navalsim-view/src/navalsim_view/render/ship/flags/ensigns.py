"""Instance data for ensigns and pennants, including their lowering and raising."""

import numpy as np
from numpy.typing import NDArray

from navalsim_core import SIDES, Ship
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.builders.model_builder import Flag
from navalsim_view.render.ship.geometry.mesh import Mesh, Vertices, create_vertex_dtype

FLAG_VERTEX = create_vertex_dtype(uv=2)
"""Flag coordinates: hoist to fly, and top to bottom."""
HALYARD = create_vertex_dtype(head=3, size=3, joint=4)
"""`size`: height, length, and the distance that the flag is lowered."""
COLOURS = create_vertex_dtype(colours=2)
"""The design (a side index or `WHITE_FLAG`), and the hoisted fraction."""

WHITE_FLAG = len(SIDES)
HOIST_DURATION_S = 3.0
"""Time to lower the ensign, and also time to raise the white flag."""
_SPACING = 1.1
"""The offset from a captor's ensign to the one below it, in flag heights."""


def build_mesh() -> Mesh:
    grid = np.empty((4, 15), FLAG_VERTEX)
    grid["uv"] = np.stack(np.meshgrid(np.linspace(0, 1, 15), np.linspace(0, 1, 4)), axis=-1)
    return Mesh.from_grids([grid])


def pack_halyards(flags: tuple[Flag, ...]) -> Vertices:
    rows = [(flag.head, (flag.hoist_m, flag.fly_m, flag.halyard_m), flag.joint.packed) for flag in flags]
    return np.array(rows, HALYARD)


def pack_colours(state: InterpolatedState) -> NDArray[np.float32]:
    """Return a `COLOURS` row for each ship, ignoring captures."""
    return np.array([_get_colours(ship, state.time_s) for ship in state.snapshot.ships], "f4")


def pack_ship_flags(
    state: InterpolatedState, index: int, normal: Vertices, jury: Vertices
) -> tuple[Vertices, NDArray[np.float32]]:
    """Return the `HALYARD` and `COLOURS` rows of ship `index`, which is a prize or has lost a spar.

    If the ensign (the first row of `normal`) falls with its gaff, another is hoisted on the `jury` staff.
    """
    ship, time_s = state.snapshot.ships[index], state.time_s
    (design, hoisted), halyards = _get_colours(ship, time_s), normal
    captured = False
    if ship.prize_of and (taken_at_s := ship.boarding.taken_at_s) is not None and time_s > taken_at_s:
        progress, (design, hoisted) = (time_s - taken_at_s) / HOIST_DURATION_S, _get_colours(ship, taken_at_s)
        captured = progress >= 1
        design, hoisted = (
            (SIDES.index(ship.prize_of), progress - 1) if captured else (design, hoisted * (1 - progress))
        )
    rows = [(design, min(hoisted, 1))] * len(normal)
    ensign, aftmost = 0, len(ship.masts) - 1
    for fall in state.spar_falls.get(index, ()):
        if fall.mast_index == aftmost and not fall.is_topmast and time_s > fall.lands_at_s:
            halyards, ensign = np.concatenate([normal, jury]), len(normal)
            rows.append((design, min(hoisted, (time_s - fall.lands_at_s) / HOIST_DURATION_S, 1)))
    if captured:
        lower = halyards[ensign : ensign + 1].copy()
        lower["head"][:, 2] -= _SPACING * lower["size"][:, 0]
        lower["size"][:, 2] -= _SPACING * lower["size"][:, 0]
        halyards = np.concatenate([halyards, lower])
        rows.append((SIDES.index(ship.side), rows[ensign][1]))
    return halyards, np.array(rows, "f4")


def _get_colours(ship: Ship, time_s: float) -> tuple[int, float]:
    progress = 0.0 if ship.struck_at_s is None else max(time_s - ship.struck_at_s, 0) / HOIST_DURATION_S
    return (SIDES.index(ship.side), 1 - progress) if progress < 1 else (WHITE_FLAG, min(progress - 1, 1))
