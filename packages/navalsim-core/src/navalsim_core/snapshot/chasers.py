"""The state of a ship's chase guns in a snapshot."""

from functools import lru_cache

from attrs import frozen

from navalsim_core.sim import state
from navalsim_core.sim.enums import CHASE_STATUSES
from navalsim_core.snapshot.struct_reader import make_unpacker

_unpack_chasers = make_unpacker(state.Chasers, "status", "shift", "load", "crew_fraction")


@frozen
class Chasers:
    """The chase guns at one end of a ship. `ShipClass.chase_ports` lists the broadside guns that they are."""

    status: str = CHASE_STATUSES[0]
    """`in-broadside`, `shifting`, or at the chase ports `not-bearing`, `fouled` or `engaging`."""
    shift: float = 0.0
    """0 at their broadside ports, and 1 at the chase ports. Above 0 their batteries cannot fire them."""
    load: float = 0.0
    """Their mean loading progress, 0 to 1. It is 0 unless `shift` is 1."""
    crew_fraction: float = 0.0
    """The fraction of their crews that is present. It is 0 unless `shift` is 1."""


@lru_cache(maxsize=256)
def read_chasers(chaser_bytes: bytes) -> tuple[Chasers, ...]:
    """Decode `Ship.chasers`: the bow, then the stern."""
    return tuple(
        Chasers(CHASE_STATUSES[row.status], row.shift, row.load, row.crew_fraction)
        for row in _unpack_chasers(chaser_bytes)
    )
