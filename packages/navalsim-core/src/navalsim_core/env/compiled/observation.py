"""Computes each agent's observation and reward inputs, relative to its own ship."""

import math

from navalsim_core.env.compiled.extended_observation import observe_condition, observe_weather
from navalsim_core.env.compiled.structs import (
    NEIGHBOUR_SLOTS,
    BatteryObservation,
    ExtendedObservation,
    Observation,
    RewardInputs,
    ShipObservation,
)
from navalsim_core.sim import enums
from navalsim_core.sim.allegiance import is_active, is_active_enemy, is_on_side
from navalsim_core.sim.crew.morale import is_side_defeated
from navalsim_core.sim.geometry import get_distance, to_ship_frame
from navalsim_core.sim.gunnery.guns import to_gun_fraction
from navalsim_core.sim.runtime.deterministic_math import sin_cos
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Gun, Ship, Station, World
from navalsim_core.units import KNOT_MS

# Values that normalize to 1, except `_HALF_RANGE_M`, which maps to 0.5. They do not affect the simulation.
_SPEED_SCALE_MS = 15 * KNOT_MS
_LEEWAY_SCALE_MS = 5 * KNOT_MS
_TURN_SCALE_DEG_S = 20.0
_RIGHT_ANGLE_DEG = 90.0
_GUN_SCALE = 128.0
_HALF_RANGE_M = 500.0
_SIGNAL_COUNT = len(enums.SIGNALS)


@entry_point
def write_observations(
    worlds: Array[World],
    ships: Array[Array[Ship]],
    guns: Array[Array[Gun]],
    agents: Array[int],
    extended: bool,
    arrive_m: float,
    observations: Array[Array[Observation]],
    reward_inputs: Array[Array[RewardInputs]],
) -> None:
    """Fill `observations` and `reward_inputs` for `agents` in every battle. `observations` must be zeroed."""
    for battle_index in range(len(worlds)):
        world, fleet = worlds[battle_index], ships[battle_index]
        for agent_index in range(len(agents)):
            ship, out = fleet[agents[agent_index]], observations[battle_index][agent_index]
            observe_own_ship(world, ship, out)
            observe_battery(ship, enums.PORT, guns[battle_index], out.port)
            observe_battery(ship, enums.STARBOARD, guns[battle_index], out.starboard)
            observe_nearest(fleet, ship, True, out.enemy)
            observe_nearest(fleet, ship, False, out.other)
            if extended:
                observe_extended(world, fleet, guns[battle_index], ship, out.extended)
            write_reward_inputs(world, fleet, ship, arrive_m, reward_inputs[battle_index][agent_index])


@jit
def observe_own_ship(world: World, ship: Ship, out: Observation) -> None:
    stats, fore, main = ship.stats, ship.yards[enums.FORE], ship.yards[enums.MAIN]
    out.speed, out.leeway = ship.ahead_ms / _SPEED_SCALE_MS, ship.across_ms / _LEEWAY_SCALE_MS
    out.turn = ship.turn_deg_s / _TURN_SCALE_DEG_S
    out.wind_sin, out.wind_cos = sin_cos(ship.wind_deg)
    out.no_go = stats.no_go_deg / _RIGHT_ANGLE_DEG
    out.helm, out.rudder = ship.helm, ship.rudder_deg / stats.rudder_limit_deg
    out.sail, out.canvas = ship.sail / enums.FULL_SAIL, ship.canvas / enums.FULL_SAIL
    out.auto_trim = ship.auto_trim
    out.fore_angle, out.main_angle = fore.actual_deg / _RIGHT_ANGLE_DEG, main.actual_deg / _RIGHT_ANGLE_DEG
    out.fore_pressure, out.main_pressure = fore.pressure, main.pressure
    out.sail_crew = get_crew_fraction(ship.stations[enums.SAIL])
    out.drive, out.guns = stats.drive, count_ship_guns(ship) / _GUN_SCALE
    out.casualties, out.morale = ship.casualties / stats.complement, ship.morale
    signal_state = world.signals[ship.side]
    # The released scale has no value for `ENGAGE_TARGET`.
    signal = enums.ENGAGE_AT_WILL if signal_state.signal == enums.ENGAGE_TARGET else signal_state.signal
    out.flagship, out.signal = signal_state.flagship == ship.index, (signal + 1) / _SIGNAL_COUNT


@jit
def observe_battery(ship: Ship, battery_index: int, guns: Array[Gun], out: BatteryObservation) -> None:
    battery = ship.batteries[battery_index]
    out.manned, out.firing = battery.order != enums.STAND_DOWN, battery.order == enums.FIRE_AT_WILL
    out.crew = get_crew_fraction(ship.stations[battery_index])
    for gun_index in range(battery.first_gun, battery.end_gun):
        out.load += guns[gun_index].load
    out.load = to_gun_fraction(battery, out.load)
    out.loaded = to_gun_fraction(battery, battery.loaded_count)
    out.bearing = to_gun_fraction(battery, battery.bearing_count)
    out.fouled = battery.target_status == enums.FOULED


@jit
def observe_nearest(ships: Array[Ship], ship: Ship, enemies: bool, out: Array[ShipObservation]) -> None:
    """Fill `out` with the nearest active enemies if `enemies` is True, else with the nearest other ships."""
    other_index = enums.NO_SHIP
    for slot in range(NEIGHBOUR_SLOTS):
        other_index = find_next_nearest(ships, ship, enemies, other_index)
        if other_index == enums.NO_SHIP:
            return
        observe_other_ship(ship, ships[other_index], get_distance(ship, ships[other_index]), out[slot])


@jit
def observe_extended(
    world: World, ships: Array[Ship], guns: Array[Gun], ship: Ship, out: ExtendedObservation
) -> None:
    observe_condition(world, ship, guns, out.own)
    observe_weather(world, ship, out.weather)
    other_index = enums.NO_SHIP
    for slot in range(NEIGHBOUR_SLOTS):
        other_index = find_next_nearest(ships, ship, True, other_index)
        if other_index == enums.NO_SHIP:
            return
        observe_condition(world, ships[other_index], guns, out.enemy[slot])


@jit
def find_next_nearest(ships: Array[Ship], ship: Ship, enemies: bool, previous: int) -> int:
    """Return the index of the next ship after `previous` by distance, then index. NO_SHIP starts and ends."""
    previous_m = -1.0 if previous == enums.NO_SHIP else get_distance(ship, ships[previous])
    nearest_m, nearest_index = math.inf, enums.NO_SHIP
    for other in ships:
        if other.index != ship.index and enemies == is_active_enemy(ship, other):
            distance_m = get_distance(ship, other)
            if distance_m < nearest_m and (
                distance_m > previous_m or (distance_m == previous_m and other.index > previous)
            ):
                nearest_m, nearest_index = distance_m, other.index
    return nearest_index


@jit
def observe_other_ship(ship: Ship, other: Ship, distance_m: float, out: ShipObservation) -> None:
    out.present, out.range = 1.0, distance_m / (distance_m + _HALF_RANGE_M)
    if distance_m > 0.0:
        east, north = (other.x_m - ship.x_m) / distance_m, (other.y_m - ship.y_m) / distance_m
        out.bearing_cos, out.bearing_sin = to_ship_frame(ship, east, north)
        out.aspect_cos, out.aspect_sin = to_ship_frame(other, -east, -north)
    out.heading_cos, out.heading_sin = to_ship_frame(ship, other.bow_x, other.bow_y)
    out.speed, out.canvas = other.ahead_ms / _SPEED_SCALE_MS, other.canvas / enums.FULL_SAIL
    facing_battery = other.batteries[enums.STARBOARD if out.aspect_sin > 0.0 else enums.PORT]
    out.loaded = to_gun_fraction(facing_battery, facing_battery.loaded_count)
    out.guns, out.morale = count_ship_guns(other) / _GUN_SCALE, other.morale


@jit
def write_reward_inputs(
    world: World, ships: Array[Ship], ship: Ship, arrive_m: float, out: RewardInputs
) -> None:
    out.time_s = world.step / enums.STEPS_PER_S
    enemy = find_next_nearest(ships, ship, True, enums.NO_SHIP)
    out.struck, out.range_m = ship.struck, 0.0 if enemy == enums.NO_SHIP else get_distance(ship, ships[enemy])
    arrived = enemy != enums.NO_SHIP and out.range_m < arrive_m
    out.won = is_active(ship) and (arrived or is_side_defeated(ships, 1 - ship.side))
    out.morale, out.casualties = ship.morale, ship.casualties
    out.shots, out.hull_hits, out.rig_hits = (
        ship.shot_counts.shots,
        ship.shot_counts.hull_hits,
        ship.shot_counts.rig_hits,
    )
    out.side_strength, out.enemy_strength = (
        compute_side_strength(ships, ship.side),
        compute_side_strength(ships, 1 - ship.side),
    )


@jit
def compute_side_strength(ships: Array[Ship], side: int) -> float:
    """Return the mean of (1 + morale) / 2 over the ships of `side`, counting an inactive ship as 0."""
    total, ship_count = 0.0, 0
    for ship in ships:
        if is_on_side(ship, side):
            total += 0.5 + 0.5 * ship.morale if is_active(ship) else 0.0
            ship_count += 1
    return total / max(ship_count, 1)


@jit
def get_crew_fraction(station: Station) -> float:
    return station.present / station.needed if station.needed else 1.0


@jit
def count_ship_guns(ship: Ship) -> int:
    return ship.batteries[enums.STARBOARD].end_gun - ship.batteries[enums.PORT].first_gun
