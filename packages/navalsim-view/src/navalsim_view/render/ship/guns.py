"""Guns and port lids: one mesh, instanced at every port and animated from snapshots."""

import numpy as np
from numpy.typing import NDArray

from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.builders.solid_builder import SolidBuilder
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import (
    STARBOARD,
    Mesh,
    Vertices,
    create_vertex_dtype,
    normalize,
    stack_xyz,
)
from navalsim_view.render.ship.livery.texture_layout import BLACK, RED

GUN = create_vertex_dtype(position=3, normal=3, colour=3, part=3)
"""`part` is one-hot for barrel, carriage or lid, each in units of its own size. x points outboard."""
MOUNT = create_vertex_dtype(port=4, facing=4, size=4)
"""`port`: centre, and 1 if the carriage is visible. `facing`: horizontal normal, hull tilt, and 1 if there
is a lid. `size`: port width, and gun length, height and radius.
"""
LOADING = create_vertex_dtype(gun=4)
"""The load in the earlier and later snapshots, the last firing time, and 1 if the lid is open."""

IRON = (0.15, 0.15, 0.165)


def build_mesh() -> Mesh:
    barrel, carriage, lid = parts = [SolidBuilder(fine=False) for _ in range(3)]
    path = stack_xyz([-0.68, -0.62, 0.27, 0.33, 0.331], 0, 0)
    barrel.add_tube(path, [0, 1.2, 0.72, 0.9, 0], IRON, side_count=6)
    carriage.add_box((-0.42, 0, -0.55), (0.46, 2, 0.8), RED)
    quad = stack_xyz(0, [[-0.53, 0.53]], [[0.0], [-0.95]])
    lid.add_surface(quad + 0.02 * STARBOARD, STARBOARD, BLACK)
    lid.add_surface(quad, -STARBOARD, np.multiply(1.3, RED))
    grids = []
    for one_hot, part in zip(np.eye(3), parts, strict=True):
        for solid in part.grids:
            grid = np.empty(solid.shape, GUN)
            for name in ("position", "normal", "colour"):
                grid[name] = solid[name]
            grid["part"] = one_hot
            grids.append(grid)
    return Mesh.from_grids(grids)


def pack_mounts(hull: HullSurface) -> Vertices:
    """Return a `MOUNT` row for each gun of `hull`, in the class's order."""
    ports = hull.decks.ports
    mounts = [
        (port.gun.along_m, port.gun.height_m, port.gun.pounds, port.gun.kind == "long") for port in ports
    ]
    openings = [(port.outward, port.width_m, port.floor_m, port.exposed, port.has_lid) for port in ports]
    y, z, pounds, is_long = np.array(mounts, float).reshape(-1, 4).T
    outward, width, floor, exposed, has_lid = np.array(openings, float).reshape(-1, 5).T
    sections, mirror = hull.find_section(y, z), stack_xyz(outward, 1, 1)
    facing = hull.get_normal(sections, z) * mirror
    calibre = np.cbrt(pounds / 32)

    rows = np.empty(len(ports), MOUNT)
    rows["port"] = np.column_stack([hull.get_point(sections, z) * mirror, exposed])
    rows["facing"] = np.column_stack([normalize(facing[:, :2]), np.arcsin(facing[:, 2]), has_lid])
    rows["size"] = np.column_stack(
        [width, np.where(is_long, 3.3, 1.75) * calibre**0.7, z - floor, 0.23 * calibre]
    )
    return rows


def pack_loading(
    state: InterpolatedState, indices: NDArray[np.intp] | slice = np.s_[:]
) -> NDArray[np.float32]:
    """Return `LOADING` rows for `indices`. Lids open when manned or loaded, unless the sea is too high."""
    guns = state.snapshot.guns
    batteries = (battery for ship in state.snapshot.ships for battery in (ship.port, ship.starboard))
    lids = np.array([battery.manned or battery.loaded > 0 for battery in batteries])
    opened = lids.take(2 * guns.ship[indices] + guns.battery[indices]) & (guns.port_shut[indices] == 0)
    opened |= guns.shifted[indices] == 1
    columns = state.before.guns.load[indices], guns.load[indices], guns.fired_at_s[indices], opened
    return np.array(columns, "f4").T
