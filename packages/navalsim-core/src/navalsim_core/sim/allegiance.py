"""Which ships take part in the battle, and on which side.

Compiled code calls these predicates instead of comparing `side` or testing `struck`, so a new kind of
inactive or neutral ship is added here alone. Read `struck` only for a rule about surrender itself.
The decoded `Ship` in snapshot/ship.py has the same predicates for Python code, and must agree.
"""

from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship


@jit
def is_active(ship: Ship) -> bool:
    """Return True if `ship` takes commands, fires, is a target, and keeps its side undefeated."""
    return not ship.struck


@jit
def is_on_side(ship: Ship, side: int) -> bool:
    return ship.side == side


@jit
def is_ally(ship: Ship, other: Ship) -> bool:
    """Return True if `other`, active or not, is on the side of `ship`. A ship is its own ally."""
    return is_on_side(other, ship.side)


@jit
def is_enemy(ship: Ship, other: Ship) -> bool:
    """Return True if `other`, active or not, is on the side opposed to `ship`."""
    return is_on_side(other, 1 - ship.side)


@jit
def is_active_ally(ship: Ship, other: Ship) -> bool:
    return is_ally(ship, other) and is_active(other)


@jit
def is_active_enemy(ship: Ship, other: Ship) -> bool:
    return is_enemy(ship, other) and is_active(other)
