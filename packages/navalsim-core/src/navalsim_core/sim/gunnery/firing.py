"""Per-battery target checks, aiming and firing."""

from typing import NamedTuple

from navalsim_core.sim.allegiance import is_active
from navalsim_core.sim.buffers import append_ball, append_event
from navalsim_core.sim.enums import (
    BEARS,
    CHAIN,
    DOUBLE,
    FIRE_AT_WILL,
    NO_SHIP,
    NOT_BEARING,
    POOR_SHOT,
    SHOT,
    STAND_DOWN,
    STEPS_PER_S,
)
from navalsim_core.sim.geometry import get_battery_sign, to_world_frame
from navalsim_core.sim.gunnery.ballistics import get_level_elevation
from navalsim_core.sim.gunnery.guns import get_gun_stats_index
from navalsim_core.sim.gunnery.shot_scoring import compute_dispersion, select_best_target
from navalsim_core.sim.gunnery.targeting import collect_candidates, select_nearest_target
from navalsim_core.sim.runtime.deterministic_math import compute_bearing, hypot, sin_cos, wrap_360
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.rng import HasRngState, sample_normal
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Battery, Event, Gun, Ship, State, World

# Targeting is the costliest part of a step. No ship moves more than one gun spacing between checks.
_FIRING_INTERVAL_STEPS = STEPS_PER_S // 5
_HOLDING_INTERVAL_STEPS = STEPS_PER_S // 2
_BROADSIDE_TIMEOUT_STEPS = 6 * STEPS_PER_S  # a tuning guess that affects only events


class Aim(NamedTuple):
    """A gun's muzzle in its ship's frame, and the point that it is laid on."""

    muzzle_along_m: float
    muzzle_across_m: float
    bearing_deg: float  # clockwise from the bow
    range_m: float
    height_m: float  # above the water
    dispersion_deg: float
    broadside_id: int


@jit
def can_fire(battery: Battery) -> bool:
    return battery.order == FIRE_AT_WILL and battery.order_delay_steps == 0


@jit
def is_targeting_due(world: World, battery: Battery) -> bool:
    """Return True if `battery` checks targets this step. All ships share these steps, so order is neutral."""
    if battery.fire_forced:
        return True
    if can_fire(battery):
        return world.step % _FIRING_INTERVAL_STEPS == 0
    return world.step % _HOLDING_INTERVAL_STEPS == 0


@jit
def update_battery_fire(state: State, events: Array[Event], ship: Ship, battery_index: int) -> None:
    """Select a target for each loaded gun of the battery, and fire those that bear if its order allows."""
    ships, candidates, battery = state.ships, state.candidates, ship.batteries[battery_index]
    battery.target_status, battery.target = NOT_BEARING, NO_SHIP
    battery.bearing_count = battery.holding_count = 0
    is_forced = battery.fire_forced and battery.manned and battery.order != STAND_DOWN
    battery.fire_forced = False
    if not (battery.loaded_count and is_active(ship)):
        return
    candidate_count = collect_candidates(ship, battery_index, ships, candidates)
    if candidate_count == 0:
        return
    for gun_index in range(battery.first_gun, battery.end_gun):
        gun = state.guns[gun_index]
        is_port_shut = battery.ports_shut and state.gun_stats[gun_index].lower_deck
        if gun.load < 1.0 or gun.masked or gun.shifted or is_port_shut:
            continue
        stats_index = get_gun_stats_index(state.guns, gun_index)
        stats = state.gun_stats[stats_index]
        if ship.stats.least_chance > 0.0:
            status, target, along_m, out_m = select_best_target(
                state.worlds[0], ship, stats, ships, candidates, candidate_count, is_forced
            )
        else:
            status, target, along_m, out_m = select_nearest_target(ship, stats, candidates, candidate_count)
        if status == BEARS:
            ship.unanswered_step = 0
        if status == BEARS and (is_forced or can_fire(battery)):
            assign_broadside(state.worlds[0], battery, gun)
            gun.load, gun.fired_step = 0.0, state.worlds[0].step + 1
            battery.loaded_count -= 1
            for _ in range(2 if gun.shot == DOUBLE else 1):
                fire_ball(state, events, ship, stats_index, ships[target], along_m, out_m)
            continue
        battery.holding_count += status == POOR_SHOT
        battery.target_status = max(battery.target_status, status)
        if status == BEARS:
            battery.bearing_count += 1
            battery.target = target


@jit
def assign_broadside(world: World, battery: Battery, gun: Gun) -> None:
    """Start a new broadside if the current one has timed out or `gun` has already fired in it."""
    step = world.step + 1
    timed_out = battery.first_step == 0 or step - battery.last_step > _BROADSIDE_TIMEOUT_STEPS
    if timed_out or gun.fired_step >= battery.first_step:
        battery.broadside_id, battery.first_step = world.next_ball_id, step
    battery.last_step = step


@jit
def fire_ball(
    state: State,
    events: Array[Event],
    ship: Ship,
    stats_index: int,
    target: Ship,
    along_m: float,
    out_m: float,
) -> None:
    """Fire one ball from a broadside port at (`along_m`, `out_m`) from the muzzle."""
    world, gun = state.worlds[0], state.gun_stats[stats_index]
    sign, height_m = get_battery_sign(gun.battery), ship.stats.aim_height_share * target.stats.side_height_m
    if gun.shot == CHAIN:
        height_m = ship.stats.chain_height_share * target.stats.mast_height_m
    aim = Aim(
        gun.along_m,
        0.5 * sign * ship.stats.beam_m,
        compute_bearing(sign * out_m, along_m),
        hypot(along_m, out_m),
        height_m,
        compute_dispersion(world, ship, gun),
        ship.batteries[gun.battery].broadside_id,
    )
    launch_ball(state, events, world, ship, stats_index, target, aim)


@jit
def launch_ball(
    state: State, events: Array[Event], rng: HasRngState, ship: Ship, stats_index: int, target: Ship, aim: Aim
) -> None:
    """Add one ball and its `SHOT` event, with errors in aim and range drawn from `rng`, and no lead."""
    world, gun, range_m = state.worlds[0], state.gun_stats[stats_index], aim.range_m
    estimated_m = range_m * (1.0 + gun.range_error * sample_normal(rng))
    elevation_deg = min(
        get_level_elevation(gun, estimated_m) + compute_bearing(aim.height_m - gun.height_m, range_m),
        gun.max_elevation_deg,
    )
    bearing_deg = wrap_360(ship.heading_deg + aim.bearing_deg + aim.dispersion_deg * sample_normal(rng))
    sin, cos = sin_cos(elevation_deg + aim.dispersion_deg * sample_normal(rng))
    east, north = sin_cos(bearing_deg)
    x_m, y_m = to_world_frame(ship, aim.muzzle_along_m, aim.muzzle_across_m)

    ball = append_ball(world, state.balls)
    ball.ship, ball.stats_index, ball.target = ship.index, stats_index, target.index
    ball.x_m, ball.y_m, ball.z_m = ship.x_m + x_m, ship.y_m + y_m, gun.height_m
    ball.east_ms, ball.north_ms = gun.muzzle_ms * cos * east, gun.muzzle_ms * cos * north
    ball.up_ms = gun.muzzle_ms * sin
    ball.flown_m = ball.clearance_m = 0.0
    ball.broadside_id = aim.broadside_id
    ship.shot_counts.shots += 1

    event = append_event(world, events, SHOT, ship.index, target.index, ball.x_m, ball.y_m)
    event.z_m, event.gun, event.range_m, event.bearing_deg = ball.z_m, gun.gun_index, range_m, bearing_deg
    event.shot, event.broadside, event.shot_kind = ball.id, ball.broadside_id, gun.shot
