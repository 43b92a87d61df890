"""The jitted main loop, which alternates captain updates with simulation steps."""

from navalsim_core.captain.blackboard import Blackboard, CaptainArrays
from navalsim_core.captain.captain import update_captains
from navalsim_core.sim.buffers import MAX_COMMANDS_PER_STEP, get_next_row
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import OutputBuffers, PackedCommand, State, World
from navalsim_core.sim.step import can_step, run_steps


@entry_point
def run_with_captains(
    state: State,
    output: OutputBuffers,
    captains: CaptainArrays,
    external: Array[PackedCommand],
    end_step: int,
    until_decided: bool,
) -> None:
    """Step with live captains until `end_step`, or until an output buffer is full.

    All `external` commands apply at the current step. Captain commands are appended to `output`.
    """
    world, blackboards = state.worlds[0], captains.blackboards
    while can_step(state, output, end_step, until_decided):
        start_index = world.command_count
        if start_index + MAX_COMMANDS_PER_STEP * len(blackboards) > len(output.commands):
            return
        wake_step = update_captains(state, captains)
        for ship_index in range(len(blackboards)):
            drain_outbox(world, output.commands, ship_index, blackboards[ship_index])
        if len(external):  # a SetCommander may activate a captain
            wake_step = world.step + 1
        captain_commands = output.commands[start_index : world.command_count]
        run_steps(state, output, external, captain_commands, min(wake_step, end_step), until_decided)
        external = external[:0]


@entry_point
def replay_with_captains(
    state: State,
    output: OutputBuffers,
    captains: CaptainArrays,
    external: Array[PackedCommand],
    recorded: Array[PackedCommand],
    end_step: int,
) -> None:
    """Like `run_with_captains`, but apply `recorded` and discard the captains' own commands.

    The captains see the same states at the same steps as in the recorded battle, which rebuilds their memory.
    """
    world = state.worlds[0]
    while can_step(state, output, end_step, False):
        wake_step = update_captains(state, captains)
        for blackboard in captains.blackboards:
            blackboard.outbox_count = 0
        if len(external):
            wake_step = world.step + 1
        while len(recorded) and recorded[0].step < world.step:
            recorded = recorded[1:]
        run_steps(state, output, external, recorded, min(wake_step, end_step), False)
        external = external[:0]


@jit
def drain_outbox(
    world: World, commands: Array[PackedCommand], ship_index: int, blackboard: Blackboard
) -> None:
    for index in range(blackboard.outbox_count):
        source, target = blackboard.outbox[index], get_next_row(commands, world.command_count)
        target.step, target.ship, target.kind, target.part_index, target.value = (
            world.step,
            ship_index,
            source.kind,
            source.part_index,
            source.value,
        )
        world.command_count += 1
    blackboard.outbox_count = 0
