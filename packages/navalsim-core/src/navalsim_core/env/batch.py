"""Multithreaded stepping of many battles of one set-up in shared arrays, without event history."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from navalsim_core.battle.setup.setup import Setup
from navalsim_core.battle.setup.spawn import create_initial_state
from navalsim_core.captain.blackboard import Blackboard, PlannerScratch
from navalsim_core.env.agent_state import ObservationBuffer, Standing
from navalsim_core.env.compiled.batch_step import ActionBatch, BatchArrays, ThreadScratch, step_batch
from navalsim_core.env.compiled.observation import write_observations
from navalsim_core.env.task import Task
from navalsim_core.env.top_down_renderer import Frame, render_top_down
from navalsim_core.sim.buffers import allocate_workspace, grow_balls
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs, copy_structs
from navalsim_core.sim.state import Ball, Gun, PackedCommand, Ship, World
from navalsim_core.sim.stats import GunStats

_OUTPUT_BUFFER_STEPS = 8  # `step_batch` drains the buffers and resumes whenever they fill


class _ThreadSlice(NamedTuple):
    """One thread's rows of the batch, as arguments for `step_batch` and `write_observations`."""

    step_args: tuple[BatchArrays, ActionBatch, ThreadScratch]
    observe_args: tuple[Any, ...]

    def run(self) -> bool:
        """Step and observe these rows. Return False if the ball buffer filled before the step ended."""
        finished = step_batch(*self.step_args)
        write_observations(*self.observe_args)
        return bool(finished)


class BattleBatch:
    def __init__(self, task: Task, battle_count: int, thread_count: int) -> None:
        self._task, self._thread_count = task, min(thread_count, battle_count)
        static_data, _, _, guns, _ = create_initial_state(task.setup, task.rules)
        self._gun_stats = static_data.gun_stats
        self._menus = task.layout.actions.pack_commands(task.agents)
        self._worlds = allocate_structs(World, battle_count)
        self._ships = allocate_structs(Ship, (battle_count, len(task.setup.ships)))
        self._guns = allocate_structs(Gun, (battle_count, len(guns)))
        self._balls = grow_balls(allocate_structs(Ball, (battle_count, 0)), 0, len(guns), self._gun_stats)
        self._blackboards = allocate_structs(Blackboard, self._ships.shape)
        self._allocate_scratch()

    def reset_battle(self, battle_index: int, setup: Setup) -> None:
        """Replace the battle at `battle_index` with the initial state of `setup`."""
        _, world, ships, guns, blackboards = create_initial_state(setup, self._task.rules)
        targets = *self.get_arrays(battle_index), self._blackboards[battle_index]
        for target, source in zip(targets, (world, ships, guns, blackboards), strict=True):
            target.view(np.uint8)[...] = source.view(np.uint8)  # much faster than a field copy

    def step(self, actions: ArrayLike, running: ArrayLike) -> Standing:
        """Apply `actions`, indexed by battle and agent, and advance the `running` battles by one decision."""
        self._actions[:], self._running[:], self._start_steps[:] = actions, running, self._worlds["step"]
        while True:
            self._observation_buffer.clear()
            first_slice, *other_slices = self._slices
            pool_results = self._get_pool().map(_ThreadSlice.run, other_slices) if other_slices else ()
            if all([first_slice.run(), *pool_results]):
                return self._observation_buffer.to_standing()
            ball_count = int(self._worlds["ball_count"].max())
            self._balls = grow_balls(self._balls, ball_count, self._guns.shape[1], self._gun_stats)
            self._partition_rows()

    def get_arrays(self, battle_index: int) -> tuple[StructArray, StructArray, StructArray]:
        """Return the world, ship and gun arrays of the battle at `battle_index`."""
        world = self._worlds[battle_index : battle_index + 1]
        return world, self._ships[battle_index], self._guns[battle_index]

    def render_frame(self, battle_index: int) -> Frame:
        world = self._worlds[battle_index]
        return render_top_down(
            world, self._ships[battle_index], self._balls[battle_index, : world["ball_count"]]
        )

    def close(self) -> None:
        self._get_pool().shutdown()

    def __getstate__(self) -> dict[str, Any]:
        omitted = "_pool", "_slices", "_observation_buffer"
        return {name: value for name, value in vars(self).items() if name not in omitted}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._worlds, self._ships = copy_structs(self._worlds, World), copy_structs(self._ships, Ship)
        self._guns, self._balls = copy_structs(self._guns, Gun), copy_structs(self._balls, Ball)
        self._blackboards = copy_structs(self._blackboards, Blackboard)
        self._gun_stats = copy_structs(self._gun_stats, GunStats)
        self._menus = copy_structs(self._menus, PackedCommand)
        self._allocate_scratch()

    def _allocate_scratch(self) -> None:
        """Allocate the buffers that `step` needs and that pickling omits."""
        battle_count, (agent_count, menu_count, _) = len(self._worlds), self._menus.shape
        self._actions = np.zeros((battle_count, agent_count, menu_count), np.int64)
        self._running, self._start_steps = np.zeros((2, battle_count), np.int64)
        self._observation_buffer = ObservationBuffer(battle_count, agent_count, self._task.layout.width)
        self._pool_pid: int | None = None
        self._partition_rows()

    def _get_pool(self) -> ThreadPoolExecutor:
        """Return this process's pool. An inherited pool would hang, because `fork` copies no threads."""
        if self._pool_pid != os.getpid():
            self._pool, self._pool_pid = ThreadPoolExecutor(self._thread_count, "navalsim"), os.getpid()
        return self._pool

    def _partition_rows(self) -> None:
        row_count, thread_count = len(self._worlds), self._thread_count
        boundaries = (row_count * index // thread_count for index in range(thread_count + 1))
        self._slices = [self._create_slice(slice(*bounds)) for bounds in pairwise(boundaries)]

    def _create_slice(self, rows: slice) -> _ThreadSlice:
        task, buffer = self._task, self._observation_buffer
        worlds, ships, guns = self._worlds[rows], self._ships[rows], self._guns[rows]
        arrays: Any = worlds.reshape(-1, 1), ships, guns, self._balls[rows], self._blackboards[rows]
        columns: Any = self._actions[rows], self._running[rows], self._start_steps[rows]
        action_batch = ActionBatch(*columns, task.decision_steps, task.limit_steps)  # type: ignore[call-arg]
        agents = np.array(task.agents, np.int64)
        outputs = buffer.observations[rows], buffer.reward_inputs[rows]
        return _ThreadSlice(
            (BatchArrays(*arrays), action_batch, self._create_thread_scratch()),
            (worlds, ships, guns, agents, buffer.extended, task.arrive_m, *outputs),
        )

    def _create_thread_scratch(self) -> ThreadScratch:
        ship_count, gun_count, ball_count = (rows.shape[1] for rows in (self._ships, self._guns, self._balls))
        workspace = allocate_workspace(
            ship_count, gun_count, self._gun_stats, ball_count, _OUTPUT_BUFFER_STEPS
        )
        commands = allocate_structs(PackedCommand, self._menus.size)
        buffers: Any = self._menus, workspace, allocate_structs(PlannerScratch, 1), commands
        return ThreadScratch(*buffers)
