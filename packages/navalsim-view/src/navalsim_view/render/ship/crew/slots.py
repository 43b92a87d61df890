"""The slots where figures can stand on one ship class. Each station's slots are listed in fill order."""

import math
from enum import IntEnum

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike, NDArray

from navalsim_core import MAX_MASTS
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.model_builder import AloftSlots
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.joints import JointGroup
from navalsim_view.render.ship.geometry.mesh import FORWARD, MIRROR, Vertices, create_vertex_dtype, stack_xyz
from navalsim_view.render.ship.guns import pack_mounts
from navalsim_view.render.ship.model.fittings import WHEEL_POSITION
from navalsim_view.render.ship.model.hull import TILLER_LENGTH, get_inner_point
from navalsim_view.render.ship.model.model import Model

SLOT = create_vertex_dtype(start=4, deck=4, aloft=4, joint=4, stow=4)
"""`start`: start position, and a seed in [0, 1] for clothing and timing. `deck`: deck position and facing.
`aloft`: position aloft, and mast index or -1; for a boarder, the side index. `joint` and `stow` animate
the position aloft if any, else the deck position. The last component of `stow` is the `CrewAnimation`.
"""

MEN_PER_FIGURE = 2
MAX_FIGURES = 300
"""The limit per station, regardless of crew size."""
ALOFT_FRACTION = 2 / 3
"""The fraction of the sail crew that goes aloft, limited by the slots on the yards."""
SPACING_M = 0.9

_GOLDEN_RATIO = 0.618034
_TO_STARBOARD = -math.pi / 2
"""Facing angles are in radians, anticlockwise from the bow."""


class CrewAnimation(IntEnum):
    """A figure's animation at its slot. The values must match the vertex shader."""

    STAND = 0
    STEER = 1
    BRACE = 2
    RAM = 3
    RUN_OUT = 4
    AIM = 5
    FIGHT = 6
    CHEER = 7


_GUN_SLOTS = np.array(
    [
        # Inboard offset in gun lengths and in metres, forward offset, rotation, and animation.
        (0.0, 0.85, 0.62, -1.3, CrewAnimation.RAM),
        (0.95, 0.3, 0.0, 0.0, CrewAnimation.AIM),
        (0.0, 0.9, -0.62, 0.9, CrewAnimation.RUN_OUT),
        (0.0, 1.55, 0.7, -0.4, CrewAnimation.RUN_OUT),
        (0.0, 1.6, -0.7, 0.4, CrewAnimation.RUN_OUT),
        (0.0, 2.25, 0.75, -0.3, CrewAnimation.RUN_OUT),
        (0.0, 2.3, -0.75, 0.3, CrewAnimation.RUN_OUT),
    ]
)


@frozen(eq=False)
class CrewSlots:
    helm: Vertices
    sails: Vertices
    batteries: tuple[Vertices, Vertices]
    """Port and starboard: the first slot of each exposed gun, then the second of each, and so on."""
    idle: Vertices
    """Midship slots for men who are off station, ordered by gun as in `batteries`."""
    exposed_guns: NDArray[np.intp]
    """(2, guns): the ship-local indices of each battery's guns that have no deck above."""
    exposed_fraction: float
    """The fraction of guns that are exposed, and so of gunners and idle men that are drawn."""
    climb_paths: NDArray[np.float32]
    """(`MAX_MASTS`, 3, 3): the foot of the starboard shrouds, the futtocks, and the rim of the top."""

    @classmethod
    def from_model(cls, model: Model) -> CrewSlots:
        hull, ports = model.hull, model.hull.decks.ports
        port, starboard = (
            [i for i, mount in enumerate(ports) if mount.exposed and mount.outward == sign]
            for sign in (-1, 1)
        )
        pairs = np.array(list(zip(port, starboard, strict=False)), np.intp).reshape(-1, 2).T
        guns = pack_mounts(hull)[pairs[1]]
        gunners = _create_gun_slots(guns)
        paths = np.array([(path.foot, path.futtocks, path.rim) for path in model.climb_paths], "f4")
        return cls(
            _create_helm_slots(hull),
            _create_sail_slots(hull, model.aloft_slots),
            (_mirror_slots(gunners), gunners),
            _create_idle_slots(hull, guns),
            pairs,
            pairs.size / max(len(ports), 1),
            np.resize(paths, (MAX_MASTS, 3, 3)),
        )


def _create_slots(positions: Floats, facing: ArrayLike, animation: ArrayLike) -> Vertices:
    rows = np.zeros(positions.shape[:-1], SLOT)
    rows["start"][..., :3] = rows["deck"][..., :3] = positions
    rows["start"][..., 3] = ((_GOLDEN_RATIO * np.arange(rows.size) + 0.1 * rows.size) % 1).reshape(rows.shape)
    rows["deck"][..., 3], rows["aloft"][..., 3], rows["stow"][..., 3] = facing, -1, animation
    return rows.reshape(-1)


def _mirror_slots(rows: Vertices) -> Vertices:
    mirror = rows.copy()
    mirror["deck"] *= (-1, 1, 1, -1)
    mirror["start"][:, 3] = (mirror["start"][:, 3] + 0.37) % 1
    return mirror


def _create_helm_slots(hull: HullSurface) -> Vertices:
    if not hull.decks.flush:
        wheel = hull.get_deck_point(0, WHEEL_POSITION * hull.length_m)
        return _create_slots(wheel + stack_xyz([-0.95, 0.95], 0, 0), 0, CrewAnimation.STEER)
    post_m = float(hull.get_point(-1.0, 0.0)[1])
    tiller = hull.get_deck_point(-0.4, post_m + 0.9 * TILLER_LENGTH * hull.length_m)
    rows = _create_slots(tiller[None], -0.5, CrewAnimation.STEER)
    rows["joint"] = JointGroup.RUDDER, post_m, 1, 0
    return rows


def _create_gun_slots(guns: Vertices) -> Vertices:
    """Return the slots around `guns`, which are those of the starboard battery."""
    lengths, inboard_m, forward_m, angle, animation = _GUN_SLOTS.T[..., None]
    x, y, z, _ = guns["port"].T
    _, length_m, carriage_m, _ = guns["size"].T
    x_m = np.maximum(x - lengths * length_m - inboard_m, 0.3)
    return _create_slots(stack_xyz(x_m, y + forward_m, z - carriage_m), _TO_STARBOARD - angle, animation)


def _create_idle_slots(hull: HullSurface, guns: Vertices) -> Vertices:
    """Return slots level with each of `guns`, alternating port and starboard, clear of the hatches."""
    x, y, z, _ = guns["port"].T
    rank = np.arange(3 * len(_GUN_SLOTS))[:, None]
    lateral, along, facing = np.random.default_rng(0).random((3, len(rank), len(guns)))
    near_m = np.minimum(0.1 * hull.beam_m + 0.2, 0.5 * x)
    x_m = (-1) ** (rank + np.arange(len(guns))) * (near_m + lateral * (0.62 * x - near_m))
    forward_m = 2.6 * ((_GOLDEN_RATIO * (rank // 2) + 0.15 * along) % 1 - 0.5)
    return _create_slots(
        stack_xyz(x_m, y + forward_m, z - guns["size"][:, 2]), 2 * np.pi * facing, CrewAnimation.STAND
    )


def _create_sail_slots(hull: HullSurface, aloft_slots: list[AloftSlots]) -> Vertices:
    """Return sail crew slots. Each has a deck position, and most have one aloft. Yards fill evenly."""
    positions = _compute_brace_positions(hull)
    rows = _create_slots(np.resize(positions, (MAX_FIGURES, 3)), 0, CrewAnimation.BRACE)
    rows["start"][:, :3] += 2 * FORWARD * -np.sign(rows["deck"][:, 1:2])
    rows["deck"][:, 3] = np.where(rows["deck"][:, 1] < -0.03 * hull.length_m, 0, np.pi)
    topmen = np.flatnonzero(np.diff(np.ceil(ALOFT_FRACTION * np.arange(MAX_FIGURES + 1))))
    entries = [
        (rank, position, group) for group in aloft_slots for rank, position in enumerate(group.positions)
    ]
    entries.sort(key=lambda entry: (entry[0] + 0.5) / len(entry[2].positions))
    for index, (_, position, group) in zip(topmen.tolist(), entries, strict=False):
        row = rows[index : index + 1]
        row["aloft"] = *position, group.mast_index
        row["joint"], row["stow"][:, :3] = group.joint.packed, group.joint.stow
    return rows


def _compute_brace_positions(hull: HullSurface) -> Floats:
    """Return deck positions in lines of three, on the gangways and other areas clear of the guns."""
    decks = hull.decks
    # Aft and forward limits in hull lengths, and x as a fraction of the deck's half-breadth.
    lanes = [(-0.3, 0.32, 0.3), (-0.26, 0.28, 0.42)]
    if not decks.flush:
        lanes = [
            (0.0, 0.25, 0.78),
            (0.0, 0.25, 0.91),
            (-0.45, -0.3, 0.33),
            (0.28, 0.42, 0.3),
            (-0.2, -0.04, 0.36),
        ]
        lanes += [(-0.45, -0.3, 0.7)] * decks.has_poop
    groups = []
    for aft, fore, lateral in lanes:
        height = max(decks.get_floor_m(aft * hull.length_m), decks.quarterdeck_m)
        count = max(int((fore - aft) * hull.length_m / (3 * SPACING_M)), 1)
        y = aft * hull.length_m + SPACING_M * np.arange(3 * count)
        edge = get_inner_point(hull, hull.find_section(y, height), height)
        lane = (edge * (lateral, 1, 1)).reshape(count, 3, 3)
        groups += [*lane, *(lane * MIRROR)]
    return np.concatenate([groups[i] for i in np.argsort(_GOLDEN_RATIO * np.arange(len(groups)) % 1)])
