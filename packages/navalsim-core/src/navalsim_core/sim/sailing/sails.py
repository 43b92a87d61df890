"""Setting and taking in sail."""

from navalsim_core.sim.enums import FORE, FURLED, MAIN, SAIL, STEP_S, TOPSAILS
from navalsim_core.sim.runtime.deterministic_math import move_toward
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship


@jit
def has_masts(ship: Ship) -> bool:
    """Return True if the class of `ship` has masts, whether or not they still stand."""
    return ship.stats.mast_count > 0


@jit
def has_staysails(ship: Ship) -> bool:
    return ship.stats.staysails_share > 0.0 and has_masts(ship)


@jit
def order_sail(ship: Ship, level: int) -> None:
    """Set the ordered sail `level`. A ship with no masts stays furled, so it has no drive or rig hitbox."""
    ship.sail = level if has_masts(ship) else FURLED


@jit
def get_canvas_fraction(ship: Ship) -> float:
    """Return the canvas that `ship` has set, as a fraction of full sail."""
    topsails_fraction = ship.stats.topsails_share
    if ship.canvas <= TOPSAILS:
        return topsails_fraction * ship.canvas
    return topsails_fraction + (1.0 - topsails_fraction) * (ship.canvas - TOPSAILS)


@jit
def get_lost_canvas(ship: Ship) -> float:
    """Return the canvas that `ship` has lost with fallen masts, as a fraction of full sail."""
    return (
        ship.stats.fore_share * ship.rig.lost_fractions[FORE]
        + (1.0 - ship.stats.fore_share) * ship.rig.lost_fractions[MAIN]
    )


@jit
def get_sail_work_rate(ship: Ship) -> float:
    """Return the `work_rate` of `ship`, scaled by the fraction of its sail crew that is present."""
    sail_crew = ship.stations[SAIL]
    return ship.stats.work_rate * (sail_crew.present / sail_crew.needed if sail_crew.needed else 1.0)


@jit
def update_staysails(ship: Ship) -> None:
    """Move the staysails toward their ordered state. They are worked from the deck, so there is no delay."""
    ordered = 1.0 if ship.staysails_ordered else 0.0
    if ship.staysails != ordered:
        level_s = ship.stats.make_sail_s if ship.staysails_ordered else ship.stats.take_in_sail_s
        ship.staysails = move_toward(ship.staysails, ordered, get_sail_work_rate(ship) * STEP_S / level_s)


@jit
def update_canvas(ship: Ship) -> None:
    """Advance the topmen's climb and, once it is complete, move `ship.canvas` toward `ship.sail`."""
    stats = ship.stats
    if ship.canvas == ship.sail:
        ship.aloft = 0.0
        return
    work_s = get_sail_work_rate(ship) * STEP_S
    if ship.aloft < 1.0:
        ship.aloft = min(1.0, ship.aloft + work_s / stats.go_aloft_s)
    else:
        level_s = stats.make_sail_s if ship.sail > ship.canvas else stats.take_in_sail_s
        ship.canvas = move_toward(ship.canvas, float(ship.sail), work_s / level_s)
