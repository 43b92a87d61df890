"""Initializes world and ship state at step 0."""

import math

import numpy as np

from navalsim_core.sim.crew.signals import update_flagship
from navalsim_core.sim.crew.stations import count_sail_crew_needed
from navalsim_core.sim.enums import FURLED, NO_SHIP, NO_SIGNAL, PORT, SAIL, STARBOARD
from navalsim_core.sim.runtime.deterministic_math import sin_cos, wrap_180
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.rng import (
    BOARDING_STREAM,
    CHASER_STREAM,
    MAST_STREAM,
    RESOLVE_STREAM,
    WEATHER_STREAM,
    derive_rng_state,
    sample_uniform,
    to_unit_float,
)
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.forces import (
    compute_drag_rate,
    compute_wind_forces,
    precompute_force_constants,
    set_local_wind,
)
from navalsim_core.sim.sailing.motion import integrate_linear_velocity
from navalsim_core.sim.sailing.polar import get_polar_speed
from navalsim_core.sim.sailing.sails import order_sail
from navalsim_core.sim.sailing.trim import compute_best_trim, compute_sail_pressure, update_apparent_wind
from navalsim_core.sim.state import Ship, World
from navalsim_core.sim.weather.sea import compute_developed_sea
from navalsim_core.sim.weather.wind import compute_local_wind

_NEVER_STEP = -(1 << 40)
_SETTLE_ITERATIONS = 48


@jit
def snap_to_best_trim(ship: Ship) -> None:
    update_apparent_wind(ship)
    for group in range(2):
        yards = ship.yards[group]
        yards.ordered_deg = yards.angle_deg = yards.actual_deg = compute_best_trim(ship, group)
        yards.pressure = compute_sail_pressure(ship, group, yards.angle_deg)[0]


@jit
def solve_steady_state(ship: Ship) -> None:
    """Set `ship` to its steady speed and leeway by integrating the step's forces over long intervals."""
    ship.ahead_ms = get_polar_speed(ship.stats, abs(ship.wind_deg))
    interval_s = 1.0 / compute_drag_rate(ship.stats, ship.stats.top_speed_ms)
    for _ in range(_SETTLE_ITERATIONS):
        ahead, across, _moment = compute_wind_forces(ship)
        integrate_linear_velocity(ship, ahead, across, interval_s)
        snap_to_best_trim(ship)


@jit
def initialize_ship(world: World, ship: Ship, seed: np.uint64) -> None:
    """Initialize RNG streams, trim and sail crew. An `ahead_ms` of NaN selects the steady speed."""
    stats = ship.stats
    precompute_force_constants(stats)
    set_local_wind(ship, *compute_local_wind(world, ship.x_m, ship.y_m))
    ship.bow_x, ship.bow_y = sin_cos(ship.heading_deg)
    order_sail(ship, ship.sail)
    ship.canvas, ship.auto_trim, ship.morale = float(ship.sail), True, 1.0
    ship.contact_step, ship.target, ship.orders.signal = _NEVER_STEP, NO_SHIP, NO_SIGNAL
    ship.breaking_offset = stats.breaking_spread * (
        2.0 * to_unit_float(derive_rng_state(seed, RESOLVE_STREAM, ship.index)) - 1.0
    )
    if stats.mast_frailty + stats.carry_ms > 0.0:
        ship.rig.rng_state = derive_rng_state(seed, MAST_STREAM, ship.index)
    if stats.boarders_share + stats.cut_free_per_s > 0.0:
        ship.boarding.rng_state = derive_rng_state(seed, BOARDING_STREAM, ship.index)
    for end in range(2):
        if stats.chase_ports[end].gun_count:
            ship.chasers[end].rng_state = derive_rng_state(seed, CHASER_STREAM, 2 * ship.index + end)
    sample_uniform(world)  # saved records depend on this draw advancing the RNG
    ship.batteries[PORT].target = ship.batteries[STARBOARD].target = NO_SHIP

    use_steady_speed = math.isnan(ship.ahead_ms)
    if use_steady_speed:
        ship.ahead_ms = 0.0
    for group in range(2):  # on a run, a boom starts on the side away from the wind
        ship.yards[group].ordered_deg = wrap_180(world.wind_from_deg - ship.heading_deg)
    snap_to_best_trim(ship)
    if use_steady_speed and ship.sail != FURLED and abs(ship.wind_deg) >= stats.no_go_deg:
        solve_steady_state(ship)

    sail_crew = ship.stations[SAIL]
    sail_crew.present = sail_crew.needed = count_sail_crew_needed(ship)
    ship.off_station = stats.complement - sail_crew.present


@entry_point
def initialize_state(worlds: Array[World], ships: Array[Ship]) -> None:
    """Initialize the wind, the sea, every ship and the flagships."""
    world = worlds[0]
    seed = world.rng_state  # read once, because each ship advances it
    world.wind_x, world.wind_y = sin_cos(world.wind_from_deg)
    weather = world.weather
    weather.sea_m = compute_developed_sea(world.wind_ms, world.air.gravity_ms2)
    weather.affects_ships = weather.changing
    if weather.changing:
        weather.gust_seed = derive_rng_state(seed, WEATHER_STREAM, 0)
    for ship in ships:
        initialize_ship(world, ship, seed)
        if ship.stats.shadow_share + ship.stats.heel_deg + ship.stats.carry_ms > 0.0:
            weather.affects_ships = True
    for side in range(2):
        world.signals[side].flagship, world.signals[side].signal = NO_SHIP, NO_SIGNAL
        update_flagship(world, ships, side)
