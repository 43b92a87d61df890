"""The jitted loop that steps a batch of battles."""

from typing import Any, NamedTuple

from navalsim_core.battle.engine.loop import run_with_captains
from navalsim_core.captain.blackboard import Blackboard, CaptainArrays, PlannerScratch
from navalsim_core.sim.buffers import Workspace, build_state, has_ball_capacity
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import (
    Ball,
    Gun,
    PackedCommand,
    Ship,
    World,
)


class BatchArrays(NamedTuple):
    """State arrays whose first axis is the battle index."""

    worlds: Array[Array[World]]
    ships: Array[Array[Ship]]
    guns: Array[Array[Gun]]
    balls: Array[Array[Ball]]
    blackboards: Array[Array[Blackboard]]


class ActionBatch(NamedTuple):
    """Actions indexed by battle, agent and menu, and the number of steps to run after applying them."""

    actions: Array[Array[Array[int]]]
    running: Array[int]  # 0 for a battle that must not advance
    start_steps: Array[int]
    step_count: int
    limit_step: int


class ThreadScratch(NamedTuple):
    """Buffers that one thread reuses for each of its battles."""

    menus: Array[Array[Array[PackedCommand]]]  # indexed by agent, menu and choice
    workspace: Workspace
    planner_scratch: Array[PlannerScratch]
    commands: Array[PackedCommand]


@entry_point
def step_batch(arrays: BatchArrays, batch: ActionBatch, scratch: ThreadScratch) -> bool:
    """Step each battle to its next decision, discarding output. Return False if a ball buffer is too small.

    It calls the same loop as `Battle`, so both give identical results.
    """
    for battle_index in range(len(arrays.worlds)):
        worlds, ships = arrays.worlds[battle_index], arrays.ships[battle_index]
        guns, balls = arrays.guns[battle_index], arrays.balls[battle_index]
        state = build_state(scratch.workspace, worlds, ships, guns, balls)
        world, start_step, actions = worlds[0], batch.start_steps[battle_index], batch.actions[battle_index]
        end_step = min(start_step + batch.step_count * batch.running[battle_index], batch.limit_step)
        while world.step < end_step:
            if not has_ball_capacity(state):
                return False
            count = 0
            if world.step == start_step:
                for agent_index in range(len(actions)):
                    count = select_commands(
                        scratch.menus[agent_index], actions[agent_index], scratch.commands, count
                    )
                for index in range(count):
                    scratch.commands[index].step = start_step
            run_with_captains(
                state,
                scratch.workspace.output,
                CaptainArrays(arrays.blackboards[battle_index], scratch.planner_scratch),
                scratch.commands[:count],
                end_step,
                False,
            )
            world.event_count = world.sample_count = world.command_count = 0
    return True


@jit
def select_commands(menus: Any, choices: Any, commands: Any, count: int) -> int:
    """Append the command that each of `choices` selects from `menus` to `commands[:count]`. 0 selects none.

    Return the new count. This is the only decoder of actions: compiled code calls it with packed commands,
    and `ActionCodec` with `Command` objects.
    """
    for menu_index in range(len(choices)):
        if choices[menu_index] != 0:
            commands[count] = menus[menu_index][choices[menu_index]]
            count += 1
    return count
