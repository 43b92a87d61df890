"""Chase guns: broadside guns that shift to the bow or stern ports while an enemy lies near the keel line.

A shifted gun keeps its row in `State.guns` and counts toward its battery's `loaded_count`, but only this
module loads and fires it.
"""

from navalsim_core.sim import enums
from navalsim_core.sim.allegiance import is_active, is_active_enemy
from navalsim_core.sim.geometry import get_relative_position, to_ship_frame
from navalsim_core.sim.gunnery.firing import Aim, can_fire, launch_ball
from navalsim_core.sim.gunnery.guns import RAMMED_LOAD, get_gun_stats_index
from navalsim_core.sim.gunnery.shot_scoring import compute_sea_scatter
from navalsim_core.sim.gunnery.targeting import is_hull_near_line
from navalsim_core.sim.runtime.deterministic_math import compute_bearing, hypot, move_toward
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Event, Ship, State

CHASER_INTERVAL_STEPS = enums.STEPS_PER_S // 2
_INTERVAL_S = CHASER_INTERVAL_STEPS * enums.STEP_S
_STANDBY_DEG = 20.0  # guns stay shifted while the target is this far outside their arc; a tuning guess
_NO_BROADSIDE = -1


@jit
def has_chasers(ship: Ship) -> bool:
    return ship.stats.chase_ports[enums.BOW].gun_count + ship.stats.chase_ports[enums.STERN].gun_count > 0


@jit
def get_chaser_index(ship: Ship, end: int, port_index: int) -> int:
    """Return the index into `State.guns` of the gun that serves `port_index` at `end` of `ship`."""
    return ship.batteries[enums.PORT].first_gun + ship.stats.chase_ports[end].gun_offsets[port_index]


@compilation_unit
def update_chasers(state: State, events: Array[Event], ship: Ship) -> None:
    """Shift, load and fire the chase guns at both ends of `ship`. Call it every `CHASER_INTERVAL_STEPS`."""
    for end in range(2):
        chasers = ship.chasers[end]
        target_index, range_m = select_chase_target(state.ships, ship, end)
        if target_index == enums.NO_SHIP and chasers.shift == 0.0:
            continue
        shift_chasers(state, ship, end, 0.0 if target_index == enums.NO_SHIP else 1.0)
        if chasers.shift == 1.0:
            load_chasers(state, ship, end, range_m)
            fire_chasers(state, events, ship, end, state.ships[target_index])


@jit
def is_cleared_to_fire(ship: Ship) -> bool:
    if ship.chase_order == enums.WITH_BATTERIES:
        return can_fire(ship.batteries[enums.PORT]) or can_fire(ship.batteries[enums.STARBOARD])
    return ship.chase_order != enums.SECURE


@jit
def get_angle_off_keel(end: int, along_m: float, across_m: float) -> float:
    """Return the unsigned angle in degrees between (`along_m`, `across_m`) and the keel's line at `end`."""
    return abs(compute_bearing(across_m, along_m if end == enums.BOW else -along_m))


@jit
def select_chase_target(ships: Array[Ship], ship: Ship, end: int) -> tuple[int, float]:
    """Return the index and range of the nearest enemy in or near the arc at `end`, or `NO_SHIP`.

    Under `WITH_BATTERIES` the broadside has priority, so a nearer enemy on any other bearing gives `NO_SHIP`.
    """
    ports, target_index, nearest_m = ship.stats.chase_ports[end], enums.NO_SHIP, ship.stats.chaser_range_m
    if not (ports.gun_count and is_cleared_to_fire(ship) and is_active(ship)) or ship.boarding.lashed:
        return target_index, nearest_m
    for other in ships:
        along_m, across_m = get_relative_position(ship, other)
        range_m = hypot(along_m, across_m)
        if range_m >= nearest_m or not is_active_enemy(ship, other):
            continue
        if get_angle_off_keel(end, along_m - ports.along_m, across_m) <= ports.arc_deg + _STANDBY_DEG:
            target_index, nearest_m = other.index, range_m
        elif ship.chase_order == enums.WITH_BATTERIES:
            target_index, nearest_m = enums.NO_SHIP, range_m
    return target_index, nearest_m


@jit
def shift_chasers(state: State, ship: Ship, end: int, goal: float) -> None:
    """Move the guns of `end` toward `goal`, which is 0 for their broadside ports or 1 for the chase ports."""
    chasers = ship.chasers[end]
    max_change = _INTERVAL_S * ship.stats.work_rate / max(ship.stats.shift_chasers_s, enums.STEP_S)
    chasers.shift = move_toward(chasers.shift, goal, max_change)
    chasers.status = enums.SHIFTING_PORTS if chasers.shift > 0.0 else enums.IN_BROADSIDE
    chasers.load = chasers.crew_fraction = 0.0
    for port_index in range(ship.stats.chase_ports[end].gun_count):
        state.guns[get_chaser_index(ship, end, port_index)].shifted = chasers.shift > 0.0


@jit
def load_chasers(state: State, ship: Ship, end: int, range_m: float) -> None:
    """Advance the loading of each gun at `end`, with the shot for a target at `range_m`.

    A gun is worked by its battery's crews or by men off station, whichever gives it more.
    """
    stats, ports, chasers = ship.stats, ship.stats.chase_ports[end], ship.chasers[end]
    use_chain = stats.special_shot and ship.chase_order != enums.AT_HULL and range_m < stats.chaser_chain_m
    shot, spare_count = enums.CHAIN if use_chain else enums.ROUND, ship.off_station
    for port_index in range(ports.gun_count):
        gun_index = get_chaser_index(ship, end, port_index)
        gun, mount = state.guns[gun_index], state.gun_stats[gun_index]
        battery, station = ship.batteries[mount.battery], ship.stations[mount.battery]
        battery.loaded_count -= gun.load >= 1.0
        falls_short = state.gun_stats[get_gun_stats_index(state.guns, gun_index)].max_range_m < range_m
        if gun.shot != shot and falls_short:
            gun.load = 0.0  # the crew draws the shot
        if gun.load < RAMMED_LOAD:
            gun.shot = shot
            gun.reload_s = state.gun_stats[get_gun_stats_index(state.guns, gun_index)].reload_s
        crew_fraction = max(station.present / station.needed, min(spare_count, mount.crew) / mount.crew)
        spare_count = max(0, spare_count - mount.crew)
        work_s = _INTERVAL_S * stats.work_rate * crew_fraction
        gun.load = min(1.0, gun.load + work_s / (gun.reload_s * ports.reload))
        battery.loaded_count += gun.load >= 1.0
        chasers.load += gun.load / ports.gun_count
        chasers.crew_fraction += crew_fraction / ports.gun_count


@jit
def fire_chasers(state: State, events: Array[Event], ship: Ship, end: int, target: Ship) -> None:
    """Fire the first loaded gun at `end` that bears on `target`, and set `status`."""
    world, ports, chasers = state.worlds[0], ship.stats.chase_ports[end], ship.chasers[end]
    along_m, across_m = get_relative_position(ship, target)
    along_m -= ports.along_m
    range_m = hypot(along_m, across_m)
    chasers.status = get_chase_status(state.ships, ship, end, along_m, across_m)
    for port_index in range(ports.gun_count if chasers.status == enums.ENGAGING else 0):
        gun_index = get_chaser_index(ship, end, port_index)
        gun, stats_index = state.guns[gun_index], get_gun_stats_index(state.guns, gun_index)
        stats = state.gun_stats[stats_index]
        if gun.load < 1.0 or gun.masked or range_m > stats.max_range_m:
            continue
        at_hull = ship.chase_order == enums.AT_HULL and gun.shot != enums.CHAIN
        aim = Aim(
            ports.along_m,
            ports.across_m[port_index],
            compute_bearing(across_m - ports.across_m[port_index], along_m),
            range_m,
            ship.stats.aim_height_share * target.stats.side_height_m
            if at_hull or not target.stats.mast_count
            else ship.stats.chain_height_share * target.stats.mast_height_m,
            stats.dispersion_deg * ports.scatter * (1.0 + compute_sea_scatter(world, ship)),
            _NO_BROADSIDE,
        )
        gun.load, gun.fired_step = 0.0, world.step + 1
        ship.batteries[stats.battery].loaded_count -= 1
        for _ in range(2 if gun.shot == enums.DOUBLE else 1):
            launch_ball(state, events, chasers, ship, stats_index, target, aim)
        return


@jit
def get_chase_status(ships: Array[Ship], ship: Ship, end: int, along_m: float, across_m: float) -> int:
    """Return the status of the guns at `end` for a target at (`along_m`, `across_m`) from their ports."""
    ports, range_m = ship.stats.chase_ports[end], hypot(along_m, across_m)
    if range_m == 0.0 or get_angle_off_keel(end, along_m, across_m) > ports.arc_deg:
        return enums.OUTSIDE_ARC
    for other in ships:
        if other.index == ship.index or is_active_enemy(ship, other):
            continue
        hull_along_m, hull_across_m = get_relative_position(ship, other)
        if is_hull_near_line(
            ship,
            (hull_along_m - ports.along_m, hull_across_m),
            to_ship_frame(ship, other.bow_x, other.bow_y),
            (0.5 * other.stats.length_m, 0.5 * other.stats.beam_m),
            (along_m / range_m, across_m / range_m),
            range_m,
        ):
            return enums.RANGE_FOULED
    return enums.ENGAGING
