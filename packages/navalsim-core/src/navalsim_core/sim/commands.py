"""Applies commands to ships. This is the only way for players, scripts and captains to change a ship."""

from navalsim_core.sim import enums
from navalsim_core.sim.allegiance import is_active
from navalsim_core.sim.crew.signals import clear_orders, make_signal, update_flagship
from navalsim_core.sim.gunnery.chasers import has_chasers
from navalsim_core.sim.gunnery.guns import set_gun_order
from navalsim_core.sim.runtime.deterministic_math import clamp
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.sails import has_staysails, order_sail
from navalsim_core.sim.sailing.trim import get_brace_limit
from navalsim_core.sim.state import PackedCommand, Ship, World

COMMAND_KINDS = (
    *("helm", "set-sail", "brace", "auto-trim", "gun-order", "signal", "set-commander", "set-target"),
    *("set-shot", "board", "set-staysails", "chase-order", "fire-now"),
)
HELM, SET_SAIL, BRACE, AUTO_TRIM, GUN_ORDER, SIGNAL, SET_COMMANDER, SET_TARGET = range(8)
SET_SHOT, BOARD, SET_STAYSAILS, CHASE_ORDER, FIRE_NOW = range(8, len(COMMAND_KINDS))


@jit
def apply_command(world: World, ships: Array[Ship], command: PackedCommand) -> None:
    """Apply `command` to the ship that it names, unless that ship is inactive."""
    ship, kind, value = ships[command.ship], command.kind, command.value
    if not is_active(ship):
        return
    if kind == HELM:
        ship.helm = clamp(value, -1.0, 1.0)
    elif kind == SET_SAIL:
        order_sail(ship, int(value))
    elif kind == BRACE:
        limit_deg = get_brace_limit(ship, command.part_index)
        ship.yards[command.part_index].ordered_deg = clamp(value, -limit_deg, limit_deg)
        ship.auto_trim = False
    elif kind == AUTO_TRIM:
        ship.auto_trim = value != 0.0
    elif kind == GUN_ORDER:
        set_gun_order(ship, ship.batteries[command.part_index], int(value))
    elif kind == SIGNAL:
        make_signal(world, ships, ship, int(value))
    elif kind == SET_COMMANDER:
        set_commander(world, ships, ship, int(value))
    elif kind == SET_TARGET:
        ship.target = int(value)
    elif kind == SET_SHOT:
        ship.batteries[command.part_index].shot = int(value) if ship.stats.special_shot else enums.ROUND
    elif kind == BOARD:
        ship.boarding.ordered = value != 0.0 and ship.stats.grapple_m > 0.0
    elif kind == SET_STAYSAILS:
        ship.staysails_ordered = value != 0.0 and has_staysails(ship)
    elif kind == CHASE_ORDER:
        ship.chase_order = int(value) if has_chasers(ship) else enums.WITH_BATTERIES
    elif kind == FIRE_NOW:
        ship.batteries[int(value)].fire_forced = ship.stats.least_chance > 0.0
    else:
        raise ValueError("command.kind is not an index into COMMAND_KINDS")


@jit
def set_commander(world: World, ships: Array[Ship], ship: Ship, commander: int) -> None:
    if commander != ship.commander:
        ship.commander, ship.handover_step, ship.target = commander, world.step + 1, enums.NO_SHIP
        clear_orders(ship)
        update_flagship(world, ships, ship.side)


@jit
def accepts_captain_commands(world: World, ship: Ship) -> bool:
    """Return True if `ship` is an NPC whose commander did not change in the current step."""
    return ship.commander == enums.NPC and ship.handover_step <= world.step
