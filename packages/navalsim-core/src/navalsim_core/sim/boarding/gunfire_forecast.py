"""Predicts the casualties that a ship's guns inflict on an enemy lashed alongside, for the boarding odds."""

import math
from typing import NamedTuple

from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.enums import CHAIN, DOUBLE, FIRE_AT_WILL, LOAD, NPC, PORT, STARBOARD, STEP_S
from navalsim_core.sim.geometry import get_relative_position
from navalsim_core.sim.gunnery.guns import get_gun_stats_index
from navalsim_core.sim.gunnery.hits import can_penetrate, compute_expected_casualties
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Gun, Ship
from navalsim_core.sim.stats import GunStats

_PATH_FRACTION = 0.85  # mean path of a penetrating ball, relative to the beam; a tuning guess


class GunfireForecast(NamedTuple):
    """The guns that bear, as two groups that each fire together: those now loaded, and those now loading."""

    loaded_casualties: float  # expected each time that the group fires
    loading_casualties: float
    load: float  # the mean of the loading group
    load_per_s: float


@jit
def forecast_gunfire(
    guns: Array[Gun], gun_stats: Array[GunStats], ship: Ship, enemy: Ship
) -> GunfireForecast:
    """Return the fire of the battery of `ship` that faces `enemy`, once abreast and with boarders away."""
    battery_index = PORT if get_relative_position(ship, enemy)[1] < 0.0 else STARBOARD
    battery = ship.batteries[battery_index]
    # A captain orders fire only once its guns are loaded.
    if not (battery.order == FIRE_AT_WILL or (battery.order == LOAD and ship.commander == NPC)):
        return GunfireForecast(0.0, 0.0, 0.0, 0.0)
    loaded_casualties = loading_casualties = weighted_load = reload_s = 0.0
    for gun_index in range(battery.first_gun, battery.end_gun):
        gun, stats = guns[gun_index], gun_stats[get_gun_stats_index(guns, gun_index)]
        reach_m = 0.5 * (ship.stats.aim_share * enemy.stats.length_m + stats.arc_slope * enemy.stats.beam_m)
        is_blocked = gun.masked or (battery.ports_shut and stats.lower_deck)
        if is_blocked or gun.shot == CHAIN or abs(stats.along_m) > reach_m:
            continue
        casualties, reload_s = _predict_shot_casualties(enemy, stats), max(reload_s, gun.reload_s)
        if gun.load < 1.0:
            loading_casualties += casualties
            weighted_load += casualties * gun.load
        else:
            loaded_casualties += casualties
    load = weighted_load / loading_casualties if loading_casualties > 0.0 else 0.0
    load_per_s = ship.stats.work_rate * _predict_crew_fraction(ship) / reload_s if reload_s > 0.0 else 0.0
    return GunfireForecast(loaded_casualties, loading_casualties, load, load_per_s)


@jit
def predict_gun_casualties(gunfire: GunfireForecast, time_s: float) -> float:
    """Return the expected casualties from `gunfire` in the next `time_s`."""
    reloads = gunfire.load_per_s * time_s
    loaded_volleys, loading_volleys = math.floor(1.0 + reloads), math.floor(gunfire.load + reloads)
    return gunfire.loaded_casualties * loaded_volleys + gunfire.loading_casualties * loading_volleys


@jit
def _predict_shot_casualties(enemy: Ship, gun: GunStats) -> float:
    path_m = _PATH_FRACTION * enemy.stats.beam_m
    if not can_penetrate(enemy, gun, gun.muzzle_ms * STEP_S):
        path_m = min(path_m, enemy.stats.glance_path_m)
    return compute_expected_casualties(enemy, gun, path_m) * (2.0 if gun.shot == DOUBLE else 1.0)


@jit
def _predict_crew_fraction(ship: Ship) -> float:
    """Return the fraction of the manned batteries' crews that `ship` keeps while its boarders are away."""
    needed = 0
    for battery_index in range(2):
        needed += ship.stations[battery_index].needed if ship.batteries[battery_index].manned else 0
    return min(1.0, (1.0 - ship.stats.boarders_share) * count_fit_men(ship) / max(needed, 1))
