"""The simulation step, and the entry point that runs it in a loop.

Each stage completes for all ships before the next starts, so ship order gives no advantage.
"""

from navalsim_core.sim.boarding.grapples import update_lashing
from navalsim_core.sim.boarding.melee import update_boarding
from navalsim_core.sim.boarding.prizes import steer_prize
from navalsim_core.sim.buffers import append_track_sample, has_capacity
from navalsim_core.sim.commands import accepts_captain_commands, apply_command
from navalsim_core.sim.crew.morale import is_side_defeated, should_strike, strike_colours, update_morale
from navalsim_core.sim.crew.signals import read_signal, update_flagship
from navalsim_core.sim.crew.stations import update_stations
from navalsim_core.sim.damage_modifiers import apply_damage_modifiers
from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.sim.gunnery.chasers import CHASER_INTERVAL_STEPS, has_chasers, update_chasers
from navalsim_core.sim.gunnery.firing import is_targeting_due, update_battery_fire
from navalsim_core.sim.gunnery.guns import update_order_delay, update_reload
from navalsim_core.sim.gunnery.hits import update_balls
from navalsim_core.sim.rigging.masts import update_masts
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.collision import resolve_collisions
from navalsim_core.sim.sailing.motion import integrate_position, integrate_velocity, update_rudder
from navalsim_core.sim.sailing.sails import update_canvas, update_staysails
from navalsim_core.sim.sailing.trim import update_apparent_wind, update_yards
from navalsim_core.sim.state import Event, OutputBuffers, PackedCommand, State
from navalsim_core.sim.weather.sea import update_sea_height
from navalsim_core.sim.weather.ship_effects import (
    WEATHER_INTERVAL_S,
    WEATHER_INTERVAL_STEPS,
    apply_weather,
    update_heel,
)
from navalsim_core.sim.weather.wind import update_wind

STEPS_PER_TRACK_SAMPLE = STEPS_PER_S // 2


@jit
def run_step(state: State, events: Array[Event]) -> None:
    """Advance `state` by `STEP_S`, appending to `events`."""
    world, ships = state.worlds[0], state.ships
    for ship in ships:
        update_stations(ship)
        update_rudder(ship)
        update_canvas(ship)
        update_staysails(ship)
        update_yards(ship)
    for ship in ships:  # separate short loops let the CPU pipeline work across ships
        integrate_velocity(ship)
    for ship in ships:
        if ship.boarding.lashed and ship.index < ship.boarding.partner:
            update_lashing(world, ships, events, ship, ships[ship.boarding.partner])
    for ship in ships:
        integrate_position(ship)
    update_wind(world)
    if world.weather.affects_ships and world.step % WEATHER_INTERVAL_STEPS == 0:
        update_sea_height(world, WEATHER_INTERVAL_S)
        for ship in ships:
            apply_weather(world, ships, ship)
    for ship in ships:
        update_apparent_wind(ship)
        if ship.stats.heel_deg > 0.0:
            update_heel(ship)
    resolve_collisions(world, ships, events)

    for ship in ships:
        for battery_index in range(2):
            update_order_delay(ship.batteries[battery_index])
            update_reload(ship, battery_index, state.guns, state.gun_stats)
            if is_targeting_due(world, ship.batteries[battery_index]):
                update_battery_fire(state, events, ship, battery_index)
        if world.step % CHASER_INTERVAL_STEPS == 0 and has_chasers(ship):
            update_chasers(state, events, ship)
    update_balls(world, ships, state.gun_stats, state.balls, events)
    if world.step % STEPS_PER_S == 0:
        update_boarding(world, ships, events)
        for ship in ships:
            if ship.boarding.prize:
                steer_prize(world, ships, ship)

    for ship in ships:
        if ship.rig.damaged:
            update_masts(state, events, ship)
        update_morale(world, ships, ship)
    for ship in ships:
        if should_strike(ship):
            strike_colours(world, events, ship)
            update_flagship(world, ships, ship.side)
            world.decided = world.decided or is_side_defeated(ships, ship.side)
        apply_damage_modifiers(ship)

    for ship in ships:
        read_signal(world, ships, ship, events)
    world.step += 1


@jit
def can_step(state: State, output: OutputBuffers, last_step: int, until_decided: bool) -> bool:
    world = state.worlds[0]
    return world.step < last_step and not (until_decided and world.decided) and has_capacity(state, output)


@entry_point
def run_steps(
    state: State,
    output: OutputBuffers,
    external_commands: Array[PackedCommand],
    captain_commands: Array[PackedCommand],
    last_step: int,
    until_decided: bool,
) -> None:
    """Step until `last_step`, until `output` is full or, with `until_decided`, until the battle is decided.

    Both command arrays must be sorted by step, with no step in the past. `external_commands` apply first.
    """
    world, ships = state.worlds[0], state.ships
    external_index = captain_index = 0
    while can_step(state, output, last_step, until_decided):
        while (
            external_index < len(external_commands) and external_commands[external_index].step == world.step
        ):
            apply_command(world, ships, external_commands[external_index])
            external_index += 1
        while captain_index < len(captain_commands) and captain_commands[captain_index].step == world.step:
            if accepts_captain_commands(world, ships[captain_commands[captain_index].ship]):
                apply_command(world, ships, captain_commands[captain_index])
            captain_index += 1
        run_step(state, output.events)
        if world.step % STEPS_PER_TRACK_SAMPLE == 0:
            for ship in ships:
                append_track_sample(world, output.track_samples, ship)
