"""Target selection by hit probability. A gun holds fire when the best probability is too low."""

from navalsim_core.sim.enums import BEARS, FOULED, NO_SHIP, NOT_BEARING, OUT_OF_RANGE, POOR_SHOT
from navalsim_core.sim.geometry import get_battery_sign, get_distance, get_relative_velocity
from navalsim_core.sim.gunnery.hit_probability import estimate_hit_probability
from navalsim_core.sim.gunnery.targeting import find_aim_point, is_fouled
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Ship, TargetCandidate, World
from navalsim_core.sim.stats import GunStats

_FAST_CLOSING_FRACTION = 0.4  # of the range, per reload; a tuning guess


@jit
def select_best_target(
    world: World,
    ship: Ship,
    gun: GunStats,
    ships: Array[Ship],
    candidates: Array[TargetCandidate],
    candidate_count: int,
    is_forced: bool,
) -> tuple[int, int, float, float]:
    """Like `select_nearest_target`, but maximize hit probability. A low one gives `POOR_SHOT`.

    If `is_forced`, any probability and range are accepted, so that a gun can always be emptied.
    """
    status, best_probability, target, best_along_m, best_out_m = NOT_BEARING, 0.0, NO_SHIP, 0.0, 0.0
    dispersion_deg = compute_dispersion(world, ship, gun)
    for row in range(candidate_count):
        enemy = candidates[row]
        in_arc, along_m, out_m = find_aim_point(gun, enemy, ship.stats.aim_share)
        if not (enemy.hostile and in_arc):
            continue
        range_m = hypot(along_m, out_m)
        if range_m > gun.max_range_m and (target != NO_SHIP or not is_forced):
            status = max(status, OUT_OF_RANGE)
            break
        probability = estimate_hit_probability(
            gun, dispersion_deg, ships[enemy.ship], enemy, along_m / range_m, out_m / range_m, range_m
        )
        if probability <= best_probability:
            continue
        if is_fouled(ship, gun, along_m / range_m, out_m / range_m, range_m, candidates, candidate_count):
            status = FOULED
        else:
            best_probability, target, best_along_m, best_out_m = probability, enemy.ship, along_m, out_m
    if target == NO_SHIP:
        return status, NO_SHIP, 0.0, 0.0
    should_fire = best_probability >= ship.stats.least_chance and (
        best_probability >= ship.stats.good_chance or not is_closing_fast(ship, ships[target], gun.reload_s)
    )
    return BEARS if is_forced or should_fire else POOR_SHOT, target, best_along_m, best_out_m


@jit
def compute_dispersion(world: World, ship: Ship, gun: GunStats) -> float:
    """Return the dispersion of `gun` in degrees, increased by a high sea and by firing to windward."""
    stats = ship.stats
    smoke_exposure = max(
        0.0, get_battery_sign(gun.battery) * (ship.local_wind.x * ship.bow_y - ship.local_wind.y * ship.bow_x)
    )
    return gun.dispersion_deg * (
        1.0 + compute_sea_scatter(world, ship) + stats.smoke_scatter * smoke_exposure
    )


@jit
def compute_sea_scatter(world: World, ship: Ship) -> float:
    """Return the fraction by which the sea increases the dispersion of the guns of `ship`."""
    return ship.stats.sea_scatter * max(0.0, world.weather.sea_m / ship.stats.beam_m - ship.stats.easy_sea)


@jit
def is_closing_fast(ship: Ship, enemy: Ship, reload_s: float) -> bool:
    """Return True if the range to `enemy` will shrink by over `_FAST_CLOSING_FRACTION` within `reload_s`."""
    east_ms, north_ms = get_relative_velocity(enemy, ship)
    dx, dy, range_m = enemy.x_m - ship.x_m, enemy.y_m - ship.y_m, get_distance(ship, enemy)
    closing = dx * east_ms + dy * north_ms
    return closing * reload_s > _FAST_CLOSING_FRACTION * range_m * range_m
