"""Flagship selection, and the making and answering of squadron signals."""

import math

from navalsim_core.sim.allegiance import is_active_ally, is_active_enemy, is_ally, is_enemy, is_on_side
from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.enums import (
    ABREAST_STARBOARD,
    ANSWER,
    ENGAGE_AT_WILL,
    ENGAGE_TARGET,
    LINE_ASTERN,
    NO_SHIP,
    NO_SIGNAL,
    NPC,
    PLAYER,
    STEP_S,
)
from navalsim_core.sim.geometry import find_closest_points, get_distance
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Event, Ship, World

_M_PER_KM = 1000.0


@jit
def is_line_signal(signal: int) -> bool:
    return ABREAST_STARBOARD <= signal <= LINE_ASTERN


@jit
def is_in_line(ship: Ship) -> bool:
    """Return True if the signal that `ship` is obeying is one of the four line formations."""
    return is_line_signal(ship.orders.signal)


@jit
def is_free_to_engage(ship: Ship) -> bool:
    return ship.orders.signal in (NO_SIGNAL, ENGAGE_AT_WILL, ENGAGE_TARGET)


@jit
def clear_orders(ship: Ship) -> None:
    orders = ship.orders
    orders.signal, orders.slot, orders.answered, orders.target_number = NO_SIGNAL, 0, False, 0


@jit
def update_flagship(world: World, ships: Array[Ship], side: int) -> None:
    """Make the first player ship of `side`, else its first admiral, the flagship. A change clears signals."""
    flagship_index = NO_SHIP
    for ship in ships:
        if is_on_side(ship, side) and ship.commander == PLAYER:
            flagship_index = ship.index
            break
        if (
            is_on_side(ship, side)
            and ship.commander == NPC
            and ship.stats.admiral
            and flagship_index == NO_SHIP
        ):
            flagship_index = ship.index
    signal_state = world.signals[side]
    if flagship_index != signal_state.flagship:
        signal_state.flagship, signal_state.signal, signal_state.target_number = flagship_index, NO_SIGNAL, 0
        for ship in ships:
            if is_on_side(ship, side):
                clear_orders(ship)


@jit
def make_signal(world: World, ships: Array[Ship], flagship: Ship, signal: int) -> None:
    """Replace the side's current signal with `signal`, and assign formation slots, nearest ship first."""
    signal_state = world.signals[flagship.side]
    if signal_state.flagship != flagship.index:  # the flagship may have changed since the command
        return
    if signal == ENGAGE_TARGET and not flagship.stats.target_signal:
        return
    signal_state.signal, signal_state.signal_step = signal, world.step
    signal_state.target_number = find_signal_target(ships, flagship) + 1 if signal == ENGAGE_TARGET else 0
    for ship in ships:
        if is_ally(flagship, ship):
            orders = ship.orders
            orders.answered, orders.reading_s, orders.next_slot = False, 0.0, 1
            for other in ships:
                if is_active_ally(ship, other) and other.index != flagship.index:
                    orders.next_slot += has_earlier_slot(other, ship, flagship)


@jit
def find_signal_target(ships: Array[Ship], flagship: Ship) -> int:
    """Return `flagship.target` if it is an active enemy, else the nearest active enemy, else `NO_SHIP`."""
    nearest_index, nearest_m = NO_SHIP, math.inf
    for other in ships:
        if is_active_enemy(flagship, other):
            if other.index == flagship.target:
                return other.index
            if get_distance(flagship, other) < nearest_m:
                nearest_index, nearest_m = other.index, get_distance(flagship, other)
    return nearest_index


@jit
def has_earlier_slot(ship: Ship, other: Ship, flagship: Ship) -> bool:
    """Return True if `ship` precedes `other`: NPC ships first, then by distance to `flagship`, then by index.

    Non-NPC ships get the outer slots, in case a captain takes one over.
    """
    if (ship.commander == NPC) != (other.commander == NPC):
        return ship.commander == NPC
    ship_m, other_m = get_distance(ship, flagship), get_distance(other, flagship)
    return ship_m < other_m or (ship_m == other_m and ship.index < other.index)


@jit
def read_signal(world: World, ships: Array[Ship], ship: Ship, events: Array[Event]) -> None:
    """Advance the signal reading time of `ship`. After a delay that grows with distance, answer and obey."""
    signal_state, orders = world.signals[ship.side], ship.orders
    if (
        signal_state.signal == NO_SIGNAL
        or orders.answered
        or ship.commander != NPC
        or ship.index == signal_state.flagship
    ):
        return
    flagship = ships[signal_state.flagship]
    distance_m = get_distance(ship, flagship)
    if is_signal_blocked(ships, ship, flagship, distance_m):
        return
    orders.reading_s += STEP_S
    if orders.reading_s >= ship.stats.answer_s + ship.stats.answer_s_per_km * distance_m / _M_PER_KM:
        orders.answered, orders.signal, orders.slot = True, signal_state.signal, orders.next_slot
        orders.target_number = signal_state.target_number
        event = append_event(world, events, ANSWER, ship.index, flagship.index, ship.x_m, ship.y_m)
        event.range_m = distance_m


@jit
def is_signal_blocked(ships: Array[Ship], ship: Ship, flagship: Ship, distance_m: float) -> bool:
    """Return True if an enemy hull lies between `ship` and `flagship`. Friendly ships repeat signals."""
    if distance_m == 0.0:
        return False
    east, north = (flagship.x_m - ship.x_m) / distance_m, (flagship.y_m - ship.y_m) / distance_m
    for other in ships:
        if is_enemy(ship, other):
            dx, dy = other.x_m - 0.5 * (ship.x_m + flagship.x_m), other.y_m - 0.5 * (ship.y_m + flagship.y_m)
            _, _, gap_x, gap_y = find_closest_points(
                dx, dy, east, north, 0.5 * distance_m, other.bow_x, other.bow_y, 0.5 * other.stats.length_m
            )
            if hypot(gap_x, gap_y) < 0.5 * other.stats.beam_m:
                return True
    return False
