"""Re-simulation, which yields a battle's history and checkpoints so that a live battle need keep neither."""

import numpy as np

from navalsim_core.battle.engine.command_log import CommandLog
from navalsim_core.battle.engine.engine import Engine, slice_from_step
from navalsim_core.battle.scene.checkpoints import create_checkpoint
from navalsim_core.battle.scene.entries import Pin
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.rules.rules import Rules
from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.sim.runtime.structs import StructArray, get_dtype
from navalsim_core.sim.state import PackedCommand
from navalsim_core.snapshot.event_buffer import UnboundedEventBuffer
from navalsim_core.snapshot.history import History

_CHECKPOINT_INTERVAL_STEPS = 10 * STEPS_PER_S


class Resimulator:
    """A second engine that replays the commands of `source`. Each call simulates only the new steps.

    One instance serves either `build_history` or `collect_record`, since each must see every step.
    """

    def __init__(self, setup: Setup, rules: Rules, source: CommandLog) -> None:
        self._engine, self._log, self.source = Engine.from_setup(setup, rules), CommandLog(), source
        self._checkpoints: list[Pin] = []

    @property
    def step(self) -> int:
        return self._engine.step

    def run_to(self, end_step: int) -> Engine:
        self._log.sync_from(self.source)
        self._log.run_engine(self._engine, end_step)
        return self._engine

    def build_history(self, end_step: int) -> History:
        """Return every event and track sample from time 0 to `end_step`."""
        buffer = self._engine.event_buffer
        if not isinstance(buffer, UnboundedEventBuffer):
            buffer = self._engine.event_buffer = UnboundedEventBuffer.from_ships(self._engine.ships)
        self.run_to(end_step)
        return History(*buffer.get_events_and_samples())

    def collect_record(self, end_step: int) -> tuple[list[Pin], StructArray]:
        """Return the checkpoints at every 10 s and at `end_step`, and all captain commands before it."""
        captured = self._engine.captured_commands = self._engine.captured_commands or []
        while (step := len(self._checkpoints) * _CHECKPOINT_INTERVAL_STEPS) < end_step:
            self._checkpoints.append(create_checkpoint(self.run_to(step)))
        last_checkpoint = create_checkpoint(self.run_to(end_step))
        captured[:] = [_concatenate_commands(captured)]
        recorded = self.source.recorded
        unused = slice_from_step(recorded, min(end_step, self.source.live_from_step))
        commands = _concatenate_commands([recorded[: len(recorded) - len(unused)], *captured])
        return [*self._checkpoints, last_checkpoint], commands


def _concatenate_commands(tables: list[StructArray]) -> StructArray:
    return np.frombuffer(bytearray(b"".join(table.tobytes() for table in tables)), get_dtype(PackedCommand))
