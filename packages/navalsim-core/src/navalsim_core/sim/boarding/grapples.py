"""Creating, maintaining and releasing the lashing between two ships."""

from navalsim_core.sim.allegiance import is_enemy
from navalsim_core.sim.boarding.lashing import apply_lashing_constraint, compute_hull_gap, get_haul_speed
from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.enums import CUT_FREE, GRAPPLE, NO_SHIP, STEP_S, STEPS_PER_S
from navalsim_core.sim.geometry import get_relative_velocity
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Event, Ship, World

MAX_BOARDING_GAP_M = 1.0
"""The widest gap that boarders can cross. A tuning guess."""

_HAUL_TIMEOUT_FACTOR = 1.4  # multiple of the time to haul in a full throw; a tuning guess


@jit
def can_grapple(ship: Ship, other: Ship) -> bool:
    """Return True if `other` is an enemy of `ship`, struck or not, that is neither lashed nor a prize."""
    return is_enemy(ship, other) and not other.boarding.lashed and not other.boarding.prize


@jit
def check_grapple_limits(ship: Ship, gap_m: float, relative_speed_ms: float) -> tuple[bool, bool]:
    """Return whether `gap_m` and `relative_speed_ms` are each below the limit of `ship` for grappling."""
    return gap_m < ship.stats.grapple_m, relative_speed_ms < ship.stats.grapple_ms


@jit
def throw_grapnels(world: World, ships: Array[Ship], events: Array[Event], ship: Ship) -> None:
    """Lash `ship` to the nearest enemy within `grapple_m` whose relative speed is below `grapple_ms`."""
    target_index, max_gap_m = NO_SHIP, ship.stats.grapple_m
    for other in ships:
        if can_grapple(ship, other):
            gap_m, speed_ms = compute_hull_gap(ship, other)[0], hypot(*get_relative_velocity(ship, other))
            gap_met, speed_met = check_grapple_limits(ship, gap_m, speed_ms)
            if gap_met and speed_met and gap_m < max_gap_m and not has_hull_between(ships, ship, other):
                target_index, max_gap_m = other.index, gap_m
    if target_index != NO_SHIP:
        other = ships[target_index]
        for lashed_ship, partner in ((ship, other), (other, ship)):
            lashed_ship.boarding.lashed, lashed_ship.boarding.partner = True, partner.index
            lashed_ship.boarding.lashed_step, lashed_ship.boarding.previous_gain = world.step + 1, 0.0
        append_pair_event(world, events, GRAPPLE, ship, other)


@jit
def has_hull_between(ships: Array[Ship], a: Ship, b: Ship) -> bool:
    """Return True if a third ship is nearer to both `a` and `b` than they are to each other."""
    gap_m = compute_hull_gap(a, b)[0]
    for other in ships:
        is_candidate = gap_m > MAX_BOARDING_GAP_M and other.index not in (a.index, b.index)
        if is_candidate and max(compute_hull_gap(other, a)[0], compute_hull_gap(other, b)[0]) < gap_m:
            return True
    return False


@jit
def get_lashed_s(world: World, ship: Ship) -> float:
    """Return the time since `ship` was last lashed."""
    return (world.step - ship.boarding.lashed_step) * STEP_S


@jit
def has_haul_timed_out(world: World, a: Ship, b: Ship) -> bool:
    """Return True if the gap between `a` and `b` is still too wide to board after the hauling timeout."""
    hauled_m = get_lashed_s(world, a) * get_haul_speed(a, b)
    throw_m = max(a.stats.grapple_m, b.stats.grapple_m)
    return hauled_m > _HAUL_TIMEOUT_FACTOR * throw_m and compute_hull_gap(a, b)[0] > MAX_BOARDING_GAP_M


@jit
def update_lashing(world: World, ships: Array[Ship], events: Array[Event], a: Ship, b: Ship) -> None:
    """Constrain `a` and `b` together, or cut them free if a hull comes between or hauling times out."""
    if has_hull_between(ships, a, b) or has_haul_timed_out(world, a, b):
        cut_free(world, events, a, b)
    else:
        apply_lashing_constraint(a, b)


@jit
def cut_free(world: World, events: Array[Event], ship: Ship, other: Ship) -> None:
    release_lashing(world, ship, other)
    append_pair_event(world, events, CUT_FREE, ship, other)


@jit
def release_lashing(world: World, a: Ship, b: Ship) -> None:
    for ship in (a, b):
        boarding = ship.boarding
        boarding.lashed, boarding.partner, boarding.gain, ship.boarders.needed = False, 0, 0.0, 0
        boarding.ready_step = world.step + int(ship.stats.regrapple_s * STEPS_PER_S)


@jit
def append_pair_event(world: World, events: Array[Event], kind: int, ship: Ship, other: Ship) -> Event:
    """Append and return an event of `kind` at the midpoint of `ship` and `other`."""
    x_m, y_m = 0.5 * (ship.x_m + other.x_m), 0.5 * (ship.y_m + other.y_m)
    event = append_event(world, events, kind, ship.index, other.index, x_m, y_m)
    event.z_m = min(ship.stats.side_height_m, other.stats.side_height_m)
    return event
