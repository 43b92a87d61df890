"""Morale loss and recovery, and striking."""

from navalsim_core.sim.allegiance import is_active, is_active_enemy, is_on_side
from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.enums import FURLED, NO_COMMANDER, NO_SHIP, STAND_DOWN, STEP_S, STEPS_PER_S, STRIKE
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.sails import get_lost_canvas
from navalsim_core.sim.state import Event, Ship, World

# Tuning guesses.
_BROADSIDE_WINDOW_STEPS = 20 * STEPS_PER_S  # hits this close together are one broadside
_CRIPPLED_CANVAS_LOSS = 0.5


@jit
def compute_morale_loss(ship: Ship, casualties: int) -> float:
    """Return the morale that `casualties` cost `ship`. Losses equal to its breaking point cost 1."""
    return casualties / (ship.stats.breaking_loss * (1.0 + ship.breaking_offset) * ship.stats.complement)


@jit
def reduce_morale(world: World, ship: Ship, casualties: int, extra_loss: float) -> None:
    """Reduce the morale of `ship` for `casualties`, plus `extra_loss`, and restart its recovery delay."""
    ship.last_hit_step = world.step
    ship.morale = max(0.0, ship.morale - compute_morale_loss(ship, casualties) - extra_loss)


@jit
def apply_hit_shock(world: World, ship: Ship, casualties: int, raking: bool) -> None:
    """Reduce morale for a hull hit: more if `raking`, or if `ship` could not answer an earlier broadside."""
    stats = ship.stats
    extra_fraction = stats.rake_shock if raking else 0.0
    if ship.unanswered_step == 0 and stats.unanswered_shock > 0.0:
        ship.unanswered_step = world.step + 1
    if world.step - ship.unanswered_step > _BROADSIDE_WINDOW_STEPS:
        extra_fraction += stats.unanswered_shock
    reduce_morale(world, ship, casualties, extra_fraction * compute_morale_loss(ship, casualties))


@jit
def has_active_enemy(ships: Array[Ship], ship: Ship) -> bool:
    for other in ships:  # noqa: SIM110, for compiled code has no generators
        if is_active_enemy(ship, other):
            return True
    return False


@jit
def is_crippled(ship: Ship) -> bool:
    return get_lost_canvas(ship) >= _CRIPPLED_CANVAS_LOSS


@jit
def update_morale(world: World, ships: Array[Ship], ship: Ship) -> None:
    """Drain the morale of a crippled `ship` while enemies remain; else restore some after `lull_s`."""
    stats = ship.stats
    if is_crippled(ship) and has_active_enemy(ships, ship):
        ship.morale = max(0.0, ship.morale - stats.despair_per_s * STEP_S)
    elif (world.step - ship.last_hit_step) * STEP_S > stats.lull_s and ship.morale > 0.0:
        max_morale = 1.0 - (1.0 - stats.recoverable_share) * compute_morale_loss(ship, ship.casualties)
        ship.morale = max(ship.morale, min(max_morale, ship.morale + stats.recovery_per_s * STEP_S))


@jit
def should_strike(ship: Ship) -> bool:
    """Return True if `ship` is active, and has zero morale or one fit man."""
    return is_active(ship) and (ship.morale == 0.0 or count_fit_men(ship) == 1)


@jit
def strike_colours(world: World, events: Array[Event], ship: Ship) -> None:
    """Mark `ship` as struck: clear its commander, stand down its guns and furl its sails. It keeps `side`."""
    ship.struck, ship.struck_step, ship.morale = True, world.step + 1, 0.0
    ship.commander, ship.target = NO_COMMANDER, NO_SHIP
    ship.helm, ship.sail, ship.staysails_ordered, ship.boarding.ordered = 0.0, FURLED, False, False
    for battery_index in range(2):
        ship.batteries[battery_index].order = STAND_DOWN
    append_event(world, events, STRIKE, ship.index, NO_SHIP, ship.x_m, ship.y_m)


@jit
def is_side_defeated(ships: Array[Ship], side: int) -> bool:
    """Return True if `side` has at least one ship and none of them is active."""
    has_ships = False
    for ship in ships:
        if is_on_side(ship, side):
            if is_active(ship):
                return False
            has_ships = True
    return has_ships
