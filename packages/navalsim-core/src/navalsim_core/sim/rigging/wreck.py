"""Wreck: a fallen spar that hangs overboard, adding drag and masking guns until it is cut away."""

from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.enums import LOWER, STEP_S
from navalsim_core.sim.geometry import get_battery_sign
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Gun, Ship, World
from navalsim_core.sim.stats import GunStats

_TOPMAST_WRECK_SCALE = 0.4  # drag, length and clearing time relative to a whole mast; a tuning guess


@jit
def get_wreck_scale(spar_index: int) -> float:
    return 1.0 if spar_index == LOWER else _TOPMAST_WRECK_SCALE


@jit
def update_wreck_clearing(world: World, ship: Ship) -> bool:
    """Advance the clearing of all wreck by fit men who are not boarders. Return True if any was cut away."""
    stats, any_cleared = ship.stats, False
    crew_fraction = (count_fit_men(ship) - ship.boarders.present) / stats.complement
    for mast_index in range(stats.mast_count):
        for spar_index in range(2):
            spar_state = ship.rig.masts[mast_index].spars[spar_index]
            if spar_state.wreck > 0.0:
                duration_s = max(stats.clear_wreck_s * get_wreck_scale(spar_index), STEP_S)
                spar_state.wreck = max(
                    0.0, spar_state.wreck - stats.work_rate * crew_fraction * STEP_S / duration_s
                )
                if spar_state.wreck == 0.0:
                    spar_state.cleared_step, any_cleared = world.step + 1, True
    return any_cleared


@jit
def update_wreck_effects(ship: Ship, guns: Array[Gun], gun_stats: Array[GunStats]) -> None:
    """Recompute `rig.trailing`, `rig.trailing_signed` and the masked guns of `ship`."""
    stats, rig = ship.stats, ship.rig
    rig.trailing = rig.trailing_signed = 0.0
    for battery_index in range(2):
        battery = ship.batteries[battery_index]
        battery.masked_count = 0
        for gun_index in range(battery.first_gun, battery.end_gun):
            guns[gun_index].masked = False
        for mast_index in range(stats.mast_count):
            geometry = stats.mast_table[mast_index]
            for spar_index in range(2):
                spar_state = rig.masts[mast_index].spars[spar_index]
                if spar_state.wreck == 0.0 or spar_state.side != battery_index:
                    continue
                size = get_wreck_scale(spar_index) * geometry.canvas
                rig.trailing += size
                rig.trailing_signed += size * get_battery_sign(battery_index)
                half_m = 0.5 * get_wreck_scale(spar_index) * stats.wreck_span * stats.length_m
                for gun_index in range(battery.first_gun, battery.end_gun):
                    if (
                        abs(gun_stats[gun_index].along_m - geometry.along_m) < half_m
                        and not guns[gun_index].masked
                    ):
                        guns[gun_index].masked = True
                        battery.masked_count += 1
