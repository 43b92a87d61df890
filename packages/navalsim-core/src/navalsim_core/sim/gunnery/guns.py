"""Gun orders and reloading."""

from navalsim_core.sim.enums import PORT, STAND_DOWN, STARBOARD, STEP_S, to_steps
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Battery, Gun, Ship
from navalsim_core.sim.stats import GunStats

RAMMED_LOAD = 0.5
"""Load progress after which a gun's shot type can no longer change. A tuning guess."""


@jit
def count_guns(battery: Battery) -> int:
    return battery.end_gun - battery.first_gun


@jit
def has_guns(ship: Ship) -> bool:
    return count_guns(ship.batteries[PORT]) + count_guns(ship.batteries[STARBOARD]) > 0


@jit
def to_gun_fraction(battery: Battery, total: float) -> float:
    """Return `total` divided by the gun count of `battery`. With no guns, `total` is 0, and so is this."""
    return total / max(1, count_guns(battery))


@jit
def set_gun_order(ship: Ship, battery: Battery, order: int) -> None:
    """Set the `order` of `battery`. Firing stops at once; other effects start after `pass_order_s`.

    The delay lets a player cycle through the middle order without firing a gun or moving any men.
    A battery with no guns stays stood down.
    """
    if order != battery.order and count_guns(battery):
        battery.order = order
        battery.order_delay_steps = to_steps(ship.stats.pass_order_s)


@jit
def update_order_delay(battery: Battery) -> None:
    if battery.order_delay_steps > 0:
        battery.order_delay_steps -= 1
    if battery.order_delay_steps == 0:
        battery.manned = battery.order != STAND_DOWN


@jit
def get_gun_stats_index(guns: Array[Gun], gun_index: int) -> int:
    """Return the index into `State.gun_stats` for `gun_index` with its current shot type."""
    return gun_index + guns[gun_index].shot * len(guns)


@jit
def update_reload(ship: Ship, battery_index: int, guns: Array[Gun], gun_stats: Array[GunStats]) -> None:
    """Advance the load of each gun in the battery by one step, scaled by the fraction of its crew present."""
    battery, crew = ship.batteries[battery_index], ship.stations[battery_index]
    if battery.order == STAND_DOWN or battery.loaded_count == count_guns(battery):
        return
    for gun_index in range(battery.first_gun, battery.end_gun if ship.stats.special_shot else 0):
        if (
            guns[gun_index].shot != battery.shot
            and guns[gun_index].load < RAMMED_LOAD
            and not guns[gun_index].shifted
        ):
            guns[gun_index].shot = battery.shot
            guns[gun_index].reload_s = gun_stats[get_gun_stats_index(guns, gun_index)].reload_s
    work_s = STEP_S * ship.stats.work_rate * crew.present / crew.needed
    loaded_count = 0
    for gun in guns[battery.first_gun : battery.end_gun]:
        load = gun.load if gun.shifted else gun.load + work_s / gun.reload_s
        gun.load = load if load < 1.0 else 1.0
        loaded_count += load >= 1.0
    battery.loaded_count = loaded_count
