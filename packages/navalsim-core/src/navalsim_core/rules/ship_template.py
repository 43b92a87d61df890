"""The per-ship data that stays constant during a battle: stats, guns and range tables."""

from collections.abc import Callable, Mapping

import numpy as np
from attrs import frozen

from navalsim_core.rules import stat_packing
from navalsim_core.rules.loading.catalogue import Catalogue
from navalsim_core.rules.ship_class import ShipClass
from navalsim_core.sim.enums import BATTERIES, CHAIN, DOUBLE, STEPS_PER_S
from navalsim_core.sim.gunnery.ballistics import trace_trajectory
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs, copy_structs
from navalsim_core.sim.state import Ball
from navalsim_core.sim.stats import GunStats
from navalsim_core.sim.stats.gun import RANGE_POINTS

# a vertical shot in a vacuum, with every stat at its limit
_MAX_FLIGHT_STEPS = 300 * STEPS_PER_S
_MIN_RANGE_INCREMENT_M = 0.001
_MAX_DRAG_PER_M, _BISECTION_STEPS = 0.03, 14


@frozen(eq=False)
class ShipTemplate:
    particulars: ShipClass
    stats: StructArray
    guns: StructArray
    """The guns' stats with round shot."""
    special_guns: tuple[StructArray, StructArray]
    """The guns' stats with chain shot and with double shot. Both equal `guns` if the ship carries neither."""


def build_ship_template(
    catalogue: Catalogue, ship_class: str, modifiers: stat_packing.Modifiers
) -> ShipTemplate:
    stats = stat_packing.pack_ship_stats(catalogue, ship_class, modifiers)
    particulars = stat_packing.build_ship_class(catalogue, ship_class, stats)
    air = stat_packing.extract_air_properties(stat_packing.pack_world_stats(catalogue))
    calibres = {
        calibre: _fill_range_table(
            air, stat_packing.pack_gun_stats(catalogue, ship_class, *calibre, modifiers)
        )
        for calibre in dict.fromkeys((mount.pounds, mount.kind) for mount in particulars.guns)
    }
    guns = _build_gun_table(particulars, calibres)
    if not stats["special_shot"][0]:
        return ShipTemplate(particulars, stats, guns, (guns, guns))
    chain, double = (
        _build_gun_table(
            particulars, {calibre: build_gun(air, gun, stats[0]) for calibre, gun in calibres.items()}
        )
        for build_gun in (_build_chain_gun, _build_double_gun)
    )
    return ShipTemplate(particulars, stats, guns, (chain, double))


def _build_gun_table(
    particulars: ShipClass, calibres: Mapping[tuple[float, str], StructArray]
) -> StructArray:
    guns = allocate_structs(GunStats, particulars.gun_count)
    for gun_index, mount in enumerate(particulars.guns):
        guns[gun_index] = calibres[mount.pounds, mount.kind][0]
    guns["battery"] = [BATTERIES.index(mount.battery) for mount in particulars.guns]
    guns["lower_deck"] = [mount.deck == "lower" for mount in particulars.guns]
    guns["along_m"] = [mount.along_m for mount in particulars.guns]
    guns["height_m"] = [mount.height_m for mount in particulars.guns]
    return guns


def _build_chain_gun(air: StructArray, round_shot: StructArray, ship: StructArray) -> StructArray:
    """Return `round_shot` with the drag that reduces its maximum range to the ship's `chain_range_share`."""
    gun = copy_structs(round_shot)
    gun["shot"], gun["spread_m"] = CHAIN, ship["chain_spread_m"]
    gun["dispersion_deg"] *= ship["chain_scatter"]
    target_range_m: float = ship["chain_range_share"] * gun["max_range_m"][0]

    def falls_short(drag_per_m: float) -> bool:
        gun["drag_per_m"] = drag_per_m  # the gun keeps the last value tried, which saved digests depend on
        return compute_range_m(air, gun, float(gun["max_elevation_deg"][0])) < target_range_m

    find_threshold(falls_short, 0.0, _MAX_DRAG_PER_M, _BISECTION_STEPS)
    return _fill_range_table(air, gun)


def _build_double_gun(air: StructArray, round_shot: StructArray, ship: StructArray) -> StructArray:
    gun = copy_structs(round_shot)
    gun["shot"] = DOUBLE
    gun["muzzle_ms"] *= ship["double_speed_share"]
    gun["dispersion_deg"] *= ship["double_scatter"]
    gun["range_error"] *= ship["double_range_error"]
    gun["reload_s"] *= ship["double_reload"]
    return _fill_range_table(air, gun)


def trace_flight(air: StructArray, gun: StructArray, elevation_deg: float, height_m: float) -> StructArray:
    """Return the ball's state at each step until it reaches the water, using the simulation's integrator."""
    path = allocate_structs(Ball, _MAX_FLIGHT_STEPS)
    return path[: trace_trajectory(air, gun, path, elevation_deg, height_m)]


def compute_range_m(air: StructArray, gun: StructArray, elevation_deg: float, height_m: float = 0.0) -> float:
    return float(trace_flight(air, gun, elevation_deg, height_m)["x_m"][-1])


def find_threshold(predicate: Callable[[float], bool], low: float, high: float, step_count: int) -> float:
    """Bisect [`low`, `high`] `step_count` times. Return the least value found that passes `predicate`."""
    for _ in range(step_count):
        middle = 0.5 * (low + high)
        low, high = (low, middle) if predicate(middle) else (middle, high)
    return high


def _fill_range_table(air: StructArray, gun: StructArray) -> StructArray:
    """Fill in the range of `gun` at each sampled elevation, and its `max_range_m`. Return `gun`."""
    ranges_m, max_elevation_deg = gun["ranges_m"][0], float(gun["max_elevation_deg"][0])
    for sample_index in range(1, RANGE_POINTS):
        range_m = compute_range_m(air, gun, max_elevation_deg * sample_index / (RANGE_POINTS - 1))
        ranges_m[sample_index] = np.maximum(range_m, ranges_m[sample_index - 1] + _MIN_RANGE_INCREMENT_M)
    gun["max_range_m"] = ranges_m[-1]
    return gun
