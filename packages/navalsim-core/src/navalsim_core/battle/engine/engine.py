"""`Engine`, which owns a battle's state arrays and calls the jitted loop on them."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, Self, cast

import numpy as np
from attrs import define, evolve, field

from navalsim_core.battle.commands import CommandTuple
from navalsim_core.battle.engine.digest import compute_digest
from navalsim_core.battle.engine.loop import replay_with_captains, run_with_captains
from navalsim_core.battle.engine.reseeding import reseed_streams
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.battle.setup.spawn import create_initial_state
from navalsim_core.captain.blackboard import Blackboard, CaptainArrays, PlannerScratch
from navalsim_core.rules.rules import Rules
from navalsim_core.sim.buffers import allocate_workspace, build_state, get_max_salvo_size, grow_balls
from navalsim_core.sim.enums import SIDES
from navalsim_core.sim.initial_state import initialize_state
from navalsim_core.sim.runtime.jit import load_entry_points
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs, copy_structs, get_dtype
from navalsim_core.sim.state import Ball, Gun, OutputBuffers, PackedCommand, Ship, State, World
from navalsim_core.sim.stats import GunStats
from navalsim_core.sim.step import run_steps
from navalsim_core.snapshot.event_buffer import MAX_SAMPLES, EventBuffer, EventWindow
from navalsim_core.snapshot.static_data import StaticBattleData

NO_COMMANDS = allocate_structs(PackedCommand, 0)


@define(eq=False)
class Engine:
    static_data: StaticBattleData
    world: StructArray
    ships: StructArray
    guns: StructArray
    balls: StructArray
    blackboards: StructArray
    event_buffer: EventBuffer
    captured_commands: list[StructArray] | None = field(default=None, init=False)
    """If set to a list, each batch of commands from live captains is appended to it."""
    always_run_captains: bool = field(default=False, init=False)
    """If true, captains update their memory even while recorded commands replace theirs."""
    _jit_arguments: tuple[State, OutputBuffers, CaptainArrays] | None = field(default=None, init=False)

    @classmethod
    def from_setup(cls, setup: Setup, rules: Rules) -> Self:
        # together, to compile them in parallel
        load_entry_points([initialize_state, run_with_captains, replay_with_captains])
        static_data, world, ships, guns, blackboards = create_initial_state(setup, rules)
        balls, event_buffer = allocate_structs(Ball, 0), EventBuffer.from_ships(ships)
        return cls(static_data, world, ships, guns, balls, blackboards, event_buffer)

    @property
    def step(self) -> int:
        return int(self.world["step"][0])

    @property
    def decided(self) -> bool:
        return bool(self.world["decided"][0])

    @property
    def winner(self) -> str | None:
        end_steps: dict[str, float] = {}  # the step at which each side's last ship struck
        for side, struck, step in self.ships[["side", "struck", "struck_step"]].tolist():
            end_steps[SIDES[side]] = max(end_steps.get(SIDES[side], 0), step if struck else math.inf)
        return max(end_steps, key=end_steps.__getitem__) if len({*end_steps.values()}) > 1 else None

    @property
    def live_balls(self) -> StructArray:
        return self.balls[: self.world["ball_count"][0]]

    @property
    def _mutable_arrays(self) -> tuple[StructArray, ...]:
        return self.world, self.ships, self.guns, self.live_balls, self.blackboards

    def compute_digest(self) -> str:
        tables = self.world, self.ships, self.guns, self.live_balls, self.static_data.gun_stats
        return compute_digest(dict(zip((World, Ship, Gun, Ball, GunStats), tables, strict=True)))

    def fork(self) -> Engine:
        world, ships, guns, balls, blackboards = map(copy_structs, self._mutable_arrays)
        event_buffer = EventBuffer(self.event_buffer.get_window())
        return Engine(self.static_data, world, ships, guns, balls, blackboards, event_buffer)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_engine, (self.static_data, self._mutable_arrays, self.event_buffer.get_window())

    def run(
        self,
        external: Sequence[CommandTuple],
        recorded: StructArray | None,
        end_step: int,
        until_decided: bool,
    ) -> None:
        """Apply `external` commands, then step to `end_step`, with `recorded` or live captains."""
        due = np.array(external, get_dtype(PackedCommand)) if external else NO_COMMANDS
        world = self.world[0]
        while True:
            state, output, captains = self._ensure_capacity(int(world["ball_count"]))
            try:
                if recorded is None:
                    run_with_captains(state, output, captains, due, end_step, until_decided)
                elif self.always_run_captains:
                    remaining = slice_from_step(recorded, self.step)
                    replay_with_captains(state, output, captains, due, remaining, end_step)
                else:
                    run_steps(
                        state, output, due, slice_from_step(recorded, self.step), end_step, until_decided
                    )
            finally:  # KeyboardInterrupt is raised just after the compiled code returns
                self._drain_output(*cast(tuple[StructArray, StructArray, StructArray], output))
            if world["step"] >= end_step or (until_decided and world["decided"]):
                return
            due = NO_COMMANDS

    def reseed(self, seed: int) -> None:
        """Mix `seed` into every RNG stream of the simulation and the captains."""
        reseed_streams(self.world, seed, skip_zero=False)
        reseed_streams(self.ships, seed, skip_zero=True)
        reseed_streams(self.blackboards, seed, skip_zero=False)

    def override_captain(self, ship_index: int, commands: Sequence[CommandTuple] | None) -> None:
        """Issue `commands` at the next step instead of the built-in captain. None restores it."""
        blackboard, outgoing = self.blackboards[ship_index], commands or ()
        blackboard["user_controlled"] = commands is not None
        blackboard["initialized"], blackboard["outbox_count"] = False, len(outgoing)
        for index, command in enumerate(outgoing):
            blackboard["outbox"][index] = command

    def _drain_output(self, events: StructArray, samples: StructArray, commands: StructArray) -> None:
        world = self.world[0]
        events, samples = events[: world["event_count"]], samples[: world["sample_count"]]
        commands = commands[: world["command_count"]]
        world["event_count"] = world["sample_count"] = world["command_count"] = 0
        if len(events):
            self.event_buffer.add_events(events)
        if len(samples):
            self.event_buffer.add_samples(samples.reshape(-1, len(self.ships)))
        if self.captured_commands is not None:
            self.captured_commands.append(copy_structs(commands))

    def _ensure_capacity(self, ball_count: int) -> tuple[State, OutputBuffers, CaptainArrays]:
        """Return the jitted loop's arguments, reallocating the buffers if one more step might not fit."""
        gun_count, gun_stats = len(self.guns), self.static_data.gun_stats
        required_count = ball_count + get_max_salvo_size(gun_count, len(gun_stats))
        if self._jit_arguments is None or required_count > len(self.balls):
            self.balls = grow_balls(self.balls, ball_count, gun_count, gun_stats)
            workspace = allocate_workspace(
                len(self.ships), gun_count, gun_stats, len(self.balls), MAX_SAMPLES
            )
            tables: Any = self.world, self.ships, self.guns, self.balls
            captain_arrays: Any = self.blackboards, allocate_structs(PlannerScratch, 1)
            state = build_state(workspace, *tables)
            self._jit_arguments = state, workspace.output, CaptainArrays(*captain_arrays)
        return self._jit_arguments


def slice_from_step(commands: StructArray, step: int) -> StructArray:
    """Return the rows of the step-sorted `commands` at or after `step`."""
    return commands[bisect_left(commands["step"], step) :]


def _unpickle_engine(
    static_data: StaticBattleData, tables: Sequence[StructArray], window: EventWindow
) -> Engine:
    static_data = evolve(static_data, gun_stats=copy_structs(static_data.gun_stats, GunStats))
    world, ships, guns, balls, blackboards = map(
        copy_structs, tables, (World, Ship, Gun, Ball, Blackboard), strict=True
    )
    return Engine(static_data, world, ships, guns, balls, blackboards, EventBuffer(window))
