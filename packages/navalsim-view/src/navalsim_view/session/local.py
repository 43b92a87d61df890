"""A local battle that advances in real time."""

import math
from collections.abc import Mapping

from navalsim_core import STEP_S, Battle, Captain, Rules, Scene, Setup
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.session.base import CommandSource

MAX_FRAME_S = 0.2
"""Longer frames are clamped to this, so a stall slows the battle instead of skipping time."""


class LocalSession:
    """Runs a fixed-timestep loop, and keeps the two snapshots that the current frame interpolates."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.state = InterpolatedState.from_snapshot(battle.snapshot())
        self._step_accumulator = 1.0

    @classmethod
    def start(cls, setup: Setup, rules: Rules, captains: Mapping[int, Captain] | None = None) -> LocalSession:
        """Create a session. `captains` maps ship indices to captains, and applies only to npc ships."""
        battle = Battle(setup, rules=rules)
        for index, ship in enumerate(setup.ships):
            if captains and index in captains and ship.commander == "npc":
                battle.appoint(index, captains[index])
        return cls(battle)

    @property
    def setup(self) -> Setup:
        return self.battle.setup

    @property
    def rules(self) -> Rules:
        return self.battle.rules

    def record(self) -> Scene:
        return self.battle.record()

    def advance(
        self,
        real_s: float,
        time_scale: int,
        get_commands: CommandSource = lambda _: (),
        until_s: float = math.inf,
    ) -> None:
        """Advance by `real_s`. `get_commands` is called only if a step is due, never with stale state."""
        before, after = self.state.before, self.state.after
        self._step_accumulator += min(real_s, MAX_FRAME_S) * time_scale / STEP_S
        step_count = round(min(math.floor(self._step_accumulator), (until_s - after.time_s) / STEP_S))
        self._step_accumulator = min(self._step_accumulator - step_count, 1.0)
        if step_count:
            for ship_index, command in get_commands(after):
                self.battle.command(ship_index, command)
            before = after
            if step_count > 1:
                self.battle.run(seconds=(step_count - 1) * STEP_S)
                before = self.battle.snapshot()
            self.battle.step()
            after = self.battle.snapshot()
        self.state = InterpolatedState(before, after, self._step_accumulator)
