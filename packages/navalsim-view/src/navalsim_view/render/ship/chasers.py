"""Chase guns: their mounts at the bow and stern ports, and their movement from the broadside ports."""

import numpy as np
from numpy.typing import NDArray

from navalsim_core import ChasePort, ShipClass
from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import Vertices, normalize
from navalsim_view.render.ship.guns import pack_mounts

_BOW_SECTIONS = np.linspace(1.0, 0.3, 36)
_INBOARD_LENGTHS = 0.8  # gun lengths that a shifting gun keeps inside the hull


def pack_chase_mounts(hull: HullSurface, particulars: ShipClass) -> Vertices:
    """Return a `MOUNT` row for each of the class's `chase_ports`. Its gun points along the keel."""
    ports = particulars.chase_ports
    rows = pack_mounts(hull)[[port.gun for port in ports]]
    for row, port in zip(rows, ports, strict=True):
        row["port"][:3] = _find_port_centre(hull, port, particulars.guns[port.gun].height_m)
        row["facing"] = 0, 1 if port.end == "bow" else -1, 0, 1
    return rows


def _find_port_centre(hull: HullSurface, port: ChasePort, height_m: float) -> Floats:
    if port.end == "stern":
        half_breadth_m = hull.get_point(-1.0, height_m)[0]
        return hull.get_stern_point(np.clip(port.across_m / half_breadth_m, -0.9, 0.9), height_m)
    x, y, z = hull.get_point(_BOW_SECTIONS, height_m).T
    return np.array([port.across_m, *(np.interp(abs(port.across_m), x, values) for values in (y, z))])


def shift_chase_guns(
    state: InterpolatedState, chase_mounts: list[Vertices], mounts: Vertices, owners: NDArray[np.intp]
) -> Vertices:
    """Return `mounts`, whose ships are `owners`, with shifted guns moved toward their `chase_mounts`."""
    if not state.snapshot.features.chase_guns:
        return mounts
    mounts = mounts.copy()
    for ship in state.snapshot.ships:
        shifts = {"bow": ship.bow_chasers.shift, "stern": ship.stern_chasers.shift}
        if any(shifts.values()) and len(rows := np.flatnonzero(owners == ship.index)):
            for port, goal in zip(ship.particulars.chase_ports, chase_mounts[ship.index], strict=True):
                if shifts[port.end]:
                    _move_mount(mounts[rows[port.gun]], goal, shifts[port.end])
    return mounts


def _move_mount(mount: Vertices, goal: Vertices, shift: float) -> None:
    """Move `mount` in place by the fraction `shift` toward `goal`, on a path inside the hull."""
    facing = normalize((1 - shift) * mount["facing"][:2] + shift * goal["facing"][:2])
    inboard_m = _INBOARD_LENGTHS * mount["size"][1] * smoothstep(min(shift, 1 - shift), 0.0, 0.2)
    mount["port"][:3] += shift * (goal["port"][:3] - mount["port"][:3])
    mount["port"][:2] -= inboard_m * facing
    mount["facing"] = *facing, 0, shift == 1  # the lid stays at the port
