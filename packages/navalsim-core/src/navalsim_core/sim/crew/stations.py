"""Crew allocation to stations, movement between them, and casualties."""

import math

from navalsim_core.sim.enums import FURLED, PORT, SAIL, STARBOARD, STEP_S, TOPSAILS
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.rng import HasRngState, sample_uniform
from navalsim_core.sim.state import Ship, Station


@jit
def count_fit_men(ship: Ship) -> int:
    """Return the number of men of `ship` who are neither casualties nor away in prizes."""
    return ship.stats.complement - ship.casualties - ship.boarding.men_away


@jit
def count_sail_crew_needed(ship: Ship) -> int:
    """Return the sail crew that `ship` needs for the higher of its current and ordered sail levels."""
    level = max(ship.canvas, float(ship.sail))
    stats = ship.stats
    fraction = (
        0.0 if level == FURLED else stats.topsails_hands if level <= TOPSAILS else stats.full_sail_hands
    )
    if is_using_staysails(ship):
        fraction = min(1.0, fraction + stats.staysails_hands)
    return math.ceil(fraction * stats.complement)


@jit
def is_using_staysails(ship: Ship) -> bool:
    return ship.staysails_ordered or ship.staysails > 0.0


@jit
def allocate_crew(ship: Ship) -> tuple[int, int, int, int]:
    """Return the crew counts for (port, starboard, sails, boarders).

    Boarders have priority. Guns take men off station first, then sail crew, except for a reserve of
    `kept_hands`, so that every sail order eventually completes.
    """
    boarders = min(ship.boarders.needed, count_fit_men(ship) - 1)
    available, sail_need = count_fit_men(ship) - boarders, ship.stations[SAIL].needed
    port = ship.stations[PORT].needed if ship.batteries[PORT].manned else 0
    starboard = ship.stations[STARBOARD].needed if ship.batteries[STARBOARD].manned else 0
    reserved = math.ceil(ship.stats.kept_hands * sail_need * available / ship.stats.complement)
    if port + starboard > available - reserved:
        gunners, requested = available - reserved, port + starboard
        port, starboard = gunners * port // requested, gunners * starboard // requested
    return port, starboard, min(sail_need, available - port - starboard), boarders


@jit
def get_demand_key(ship: Ship) -> int:
    """Pack the inputs of `allocate_crew` into a non-zero integer, to detect when they change."""
    level = math.ceil(max(ship.canvas, float(ship.sail)))
    return (
        1
        + level
        + 4 * ship.batteries[PORT].manned
        + 8 * ship.batteries[STARBOARD].manned
        + 16 * is_using_staysails(ship)
        + 32 * (ship.casualties + ship.boarding.men_away)
        + (ship.boarders.needed << 32)
    )


@jit
def update_stations(ship: Ship) -> None:
    """Move the crew of `ship` toward the counts from `allocate_crew`. Do nothing if they are already met."""
    demand_key = get_demand_key(ship)
    if demand_key == ship.demand_key:
        return
    ship.demand_key = demand_key
    ship.stations[SAIL].needed = count_sail_crew_needed(ship)
    allocation = allocate_crew(ship)
    for station_index in range(3):
        manning_s = ship.stats.muster_s if station_index == SAIL else ship.stats.clear_for_action_s
        update_station(ship, ship.stations[station_index], allocation[station_index], manning_s)
    update_station(ship, ship.boarders, allocation[3], ship.stats.call_boarders_s)


@jit
def update_station(ship: Ship, station: Station, target_count: int, manning_s: float) -> None:
    ship.off_station += station.present + station.in_transit - target_count
    station.present = min(station.present, target_count)
    station.in_transit = target_count - station.present
    if station.in_transit:
        ship.demand_key = 0
    advance_arrivals(station, manning_s)


@jit
def advance_arrivals(station: Station, manning_s: float) -> None:
    """Move men of `station` from `in_transit` to `present`, at a rate that decreases as it fills.

    An empty station fills in `manning_s`, and a shortfall of one quarter in half that time.
    """
    if station.in_transit == 0:
        station.arrival_progress = 0.0
        return
    station.arrival_progress += 2.0 * math.sqrt(station.in_transit * station.needed) * STEP_S / manning_s
    arrivals = min(int(station.arrival_progress), station.in_transit)
    station.arrival_progress -= arrivals
    station.in_transit -= arrivals
    station.present += arrivals


@jit
def inflict_casualties(rng: HasRngState, ship: Ship, requested: int) -> int:
    """Inflict up to `requested` casualties, always leaving one man to furl sails, and return the count."""
    casualties = min(requested, count_fit_men(ship) - 1)
    for _ in range(casualties):
        remove_random_man(rng, ship)
    return casualties


@jit
def remove_random_man(rng: HasRngState, ship: Ship) -> None:
    """Make one uniformly chosen fit man of `ship` a casualty, so stations lose men in proportion to size."""
    man_index = int(sample_uniform(rng) * count_fit_men(ship))
    ship.casualties += 1
    for station_index in range(4):
        station = ship.stations[station_index] if station_index < 3 else ship.boarders
        if man_index < station.present:
            station.present -= 1
            return
        if man_index < station.present + station.in_transit:
            station.in_transit -= 1
            return
        man_index -= station.present + station.in_transit
    ship.off_station -= 1
