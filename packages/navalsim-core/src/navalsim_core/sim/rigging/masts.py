"""Damage to masts and rigging, and the fall of spars too weak for the sail that is set."""

from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.crew.morale import reduce_morale
from navalsim_core.sim.crew.stations import count_fit_men, inflict_casualties
from navalsim_core.sim.enums import CHAIN, LOWER, MAST_DOWN, PORT, STARBOARD, TOPMAST
from navalsim_core.sim.geometry import get_battery_sign, to_world_frame
from navalsim_core.sim.rigging.wreck import update_wreck_clearing, update_wreck_effects
from navalsim_core.sim.runtime.deterministic_math import sin_cos, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.rng import sample_uniform
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.sails import get_canvas_fraction, get_lost_canvas
from navalsim_core.sim.state import Event, Mast, Ship, State, World
from navalsim_core.sim.stats import GunStats

# Tuning guesses.
_LOWER_RIGGING_WEIGHT = 0.5  # a lower mast is stepped on the keel, so depends less on its rigging
_LEEWARD_BIAS = 0.4  # added to the 0.5 probability of falling to leeward, in a beam wind


@jit
def get_spar_strength(mast: Mast, spar: int) -> float:
    """Return the fraction of strength that `spar` of `mast` has left after spar and rigging damage."""
    rigging_weight = _LOWER_RIGGING_WEIGHT if spar == LOWER else 1.0
    return 1.0 - mast.spars[spar].damage - mast.rigging_damage * rigging_weight


@jit
def has_strained_spar(ship: Ship) -> bool:
    """Return True if setting full sail would break a standing spar of `ship`."""
    for mast_index in range(ship.stats.mast_count if ship.rig.damaged else 0):
        mast = ship.rig.masts[mast_index]
        for spar in range(2):
            if mast.spars[spar].fell_step == 0 and get_spar_strength(mast, spar) <= ship.stats.mast_strain:
                return True
    return False


@jit
def find_nearest_mast(ship: Ship, along_m: float) -> int:
    table, nearest_index = ship.stats.mast_table, 0
    for mast_index in range(1, ship.stats.mast_count):
        if abs(table[mast_index].along_m - along_m) < abs(table[nearest_index].along_m - along_m):
            nearest_index = mast_index
    return nearest_index


@jit
def damage_rigging(ship: Ship, gun: GunStats, tear_count: int, mast_index: int) -> None:
    """Add rigging damage to a mast, scaled by `tear_count` and the ratio of ball to mast diameter."""
    size_ratio = gun.diameter_m / ship.stats.mast_table[mast_index].diameters_m[LOWER]
    ship.rig.masts[mast_index].rigging_damage += ship.stats.rigging_frailty * tear_count * size_ratio
    ship.rig.damaged = True


@jit
def damage_spar(ship: Ship, gun: GunStats, mast_index: int, spar: int) -> None:
    """Add damage to `spar`, scaled by a random depth and the diameter ratio. Chain shot does half as much."""
    size_ratio = gun.diameter_m / ship.stats.mast_table[mast_index].diameters_m[spar]
    depth = (0.5 + sample_uniform(ship.rig)) * (0.5 if gun.shot == CHAIN else 1.0)
    ship.rig.masts[mast_index].spars[spar].damage += ship.stats.mast_frailty * size_ratio * depth


@jit
def update_masts(state: State, events: Array[Event], ship: Ship) -> None:
    """Drop each spar of `ship` that is too weak for the sail set, and advance the clearing of wreck."""
    strain = ship.stats.mast_strain * get_canvas_fraction(ship)
    for mast_index in range(ship.stats.mast_count):
        mast = ship.rig.masts[mast_index]
        for spar in range(2):
            if mast.spars[spar].fell_step == 0 and get_spar_strength(mast, spar) <= strain:
                drop_spar(state.worlds[0], events, ship, mast_index, spar)
                update_wreck_effects(ship, state.guns, state.gun_stats)
    if ship.rig.trailing > 0.0 and update_wreck_clearing(state.worlds[0], ship):
        update_wreck_effects(ship, state.guns, state.gun_stats)


@jit
def drop_spar(world: World, events: Array[Event], ship: Ship, mast_index: int, spar: int) -> None:
    """Drop `spar` and any spar above it, usually to leeward, applying casualties and morale loss."""
    stats, rig = ship.stats, ship.rig
    mast, geometry = rig.masts[mast_index], stats.mast_table[mast_index]
    side = PORT if sample_uniform(rig) < 0.5 + _LEEWARD_BIAS * sin_cos(ship.apparent_deg)[0] else STARBOARD
    for upper_spar in range(spar, 2):
        if mast.spars[upper_spar].fell_step == 0:
            mast.spars[upper_spar].fell_step, mast.spars[upper_spar].side = world.step + 1, side
    mast.spars[spar].wreck = 1.0
    for neighbour in range(
        max(mast_index - 1, 0), min(mast_index + 2, stats.mast_count) if spar == LOWER else 0
    ):
        rig.masts[neighbour].rigging_damage += stats.stay_loss

    lost_before = get_lost_canvas(ship)
    update_lost_canvas(ship)
    lost_fraction = get_lost_canvas(ship) - lost_before
    casualties = inflict_casualties(
        rig, ship, int(stats.fall_casualties * lost_fraction * count_fit_men(ship) + sample_uniform(rig))
    )
    reduce_morale(world, ship, casualties, stats.mast_shock * lost_fraction)

    x_m, y_m = to_world_frame(ship, geometry.along_m, 0.0)
    event = append_event(world, events, MAST_DOWN, ship.index, ship.index, ship.x_m + x_m, ship.y_m + y_m)
    event.z_m = geometry.stump_m if spar == LOWER else geometry.heads_m[LOWER]
    event.mast, event.along_m, event.casualties = mast_index, geometry.along_m, casualties
    event.bearing_deg = wrap_360(ship.heading_deg + 90.0 * get_battery_sign(side))


@jit
def update_lost_canvas(ship: Ship) -> None:
    """Recompute `rig.lost_fractions` and `rig.lost_arm_m` of `ship` from its fallen spars."""
    stats, rig = ship.stats, ship.rig
    rig.lost_fractions[0] = rig.lost_fractions[1] = rig.lost_arm_m = 0.0
    for mast_index in range(stats.mast_count):
        spars, geometry = rig.masts[mast_index].spars, stats.mast_table[mast_index]
        lost_fraction = (
            1.0 if spars[LOWER].fell_step else geometry.topmast_fraction if spars[TOPMAST].fell_step else 0.0
        )
        for group in range(2):
            rig.lost_fractions[group] = min(
                1.0, rig.lost_fractions[group] + lost_fraction * geometry.group_fractions[group]
            )
        rig.lost_arm_m += lost_fraction * geometry.canvas * geometry.arm_m
