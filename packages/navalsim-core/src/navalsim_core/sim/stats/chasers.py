"""Stats for chase guns: broadside guns that their crews shift to ports in the bow or the stern."""

from typing import Annotated

from navalsim_core.sim.runtime.structs import Array, Struct, Unhashed
from navalsim_core.sim.stats.declaration import stat

MAX_CHASERS = 4
"""The most chase ports at one end of a ship."""


class ChasePortStats(Struct):
    """The chase ports at one end of a ship, and the gun that serves each."""

    gun_count: int
    gun_offsets: Annotated[Array[int], MAX_CHASERS]  # from the ship's first row of `State.guns`
    along_m: float
    across_m: Annotated[Array[float], MAX_CHASERS]
    arc_deg: float
    scatter: float
    reload: float


class ChaserStats(Struct):
    bow_chasers: int = stat(0, MAX_CHASERS, "Broadside guns that can shift to the bow.", neutral=0)
    stern_chasers: int = stat(0, MAX_CHASERS, "Broadside guns that can shift to the stern.", neutral=0)
    bow_arc_deg: float = stat(
        0, 45, "Bow chasers' training limit either side of the keel. At 0 there are none.", neutral=0
    )
    stern_arc_deg: float = stat(
        0, 45, "Stern chasers' training limit either side of the keel. At 0 there are none.", neutral=0
    )
    bow_scatter: float = stat(0.1, 10, "Dispersion multiplier for a gun at a bow port.", neutral=1)
    stern_scatter: float = stat(0.1, 10, "Dispersion multiplier for a gun at a stern port.", neutral=1)
    bow_reload: float = stat(0.1, 10, "Reload time multiplier for a gun at a bow port.", neutral=1)
    stern_reload: float = stat(0.1, 10, "Reload time multiplier for a gun at a stern port.", neutral=1)
    shift_chasers_s: float = stat(
        0,
        7200,
        "Time to move a gun between its broadside port and its chase port.",
        lever="time_scales.crew_movement",
        neutral=0,
    )
    chaser_range_m: float = stat(
        0, 5000, "Range within which chase guns engage.", name="chaser_range_yd", neutral=0
    )
    chaser_chain_m: float = stat(
        0,
        5000,
        "Range within which chase guns load chain to fire at a rig.",
        name="chaser_chain_yd",
        neutral=0,
    )

    chase_ports: Unhashed[Annotated[Array[ChasePortStats], 2]]  # bow, then stern
