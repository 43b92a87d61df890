"""Stat modifiers that change during a battle. All other modifiers are applied once, at set-up."""

from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship


@jit
def compute_rig_multiplier(ship: Ship) -> float:
    """Return the drive multiplier for `ship.sail_holes`. Later holes cost less, as they overlap old ones."""
    stats = ship.stats
    return stats.sail_area_m2 / (stats.sail_area_m2 + ship.sail_holes * stats.holed_area_m2)


@jit
def compute_morale_multiplier(ship: Ship) -> float:
    """Return the work rate multiplier: 1 at full morale, falling linearly to `shaken_work_share` at 0."""
    return 1.0 - (1.0 - ship.stats.shaken_work_share) * (1.0 - ship.morale)


@jit
def apply_damage_modifiers(ship: Ship) -> None:
    """Recompute `drive` and `work_rate` from rig damage and morale."""
    ship.stats.drive = ship.stats.undamaged_drive * compute_rig_multiplier(ship)
    ship.stats.work_rate = ship.stats.undamaged_work_rate * compute_morale_multiplier(ship)
