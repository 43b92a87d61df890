"""The log of a battle's applied and queued commands, which is the only part of it that grows over time."""

from bisect import bisect_right, insort
from operator import attrgetter

from attrs import Factory, define, evolve, field, frozen

from navalsim_core.battle.commands import Command, SetCommander, pack_command
from navalsim_core.battle.engine.engine import NO_COMMANDS, Engine
from navalsim_core.errors import NavalsimError
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs
from navalsim_core.sim.state import PackedCommand

_STEP_KEY = attrgetter("step")


@frozen
class LoggedCommand:
    """An external command, applied at the start of the transition from `step` to `step + 1`."""

    step: int
    ship: int
    command: Command


@frozen
class CaptainOutput:
    """The commands from a user captain at `step`, logged so that re-simulation need not call it."""

    step: int
    ship: int
    commands: tuple[Command, ...] | None  # None restores the built-in captain


@frozen
class LoggedReseed:
    """A replacement of the RNG streams, applied before the commands of `step`."""

    step: int
    seed: int


@frozen
class _ReplayStart:
    """The last state at which the captains' memory was current, and the log's position there."""

    engine: Engine
    applied_count: int
    applied_reseed_count: int


@define
class CommandLog:
    entries: list[LoggedCommand] = Factory(list)  # sorted by step, then by issue order
    applied_count: int = 0
    recorded: StructArray = NO_COMMANDS  # captain commands of a replay
    live_from_step: int = 0  # live captains replace `recorded` from here
    outputs: list[CaptainOutput] = Factory(list)  # sorted by step
    applied_output_count: int = 0
    is_complete: bool = True
    reseeds: list[LoggedReseed] = Factory(list)  # sorted by step
    applied_reseed_count: int = 0
    replay_start: _ReplayStart | None = None  # None while the captains' memory is current
    _handovers: dict[int, str] = field(factory=dict, init=False)
    _scanned_range: tuple[int, int] = field(default=(0, 0), init=False)  # entries scanned for handovers
    _recorded_buffer: StructArray = field(default=NO_COMMANDS, init=False)  # backs `recorded`; not forked

    def add(self, entry: LoggedCommand) -> None:
        self.live_from_step = min(self.live_from_step, entry.step)
        self.entries.insert(self._find_end_index(entry.step), entry)

    def add_output(self, output: CaptainOutput) -> None:
        self.live_from_step = min(self.live_from_step, output.step)
        self.outputs.append(output)

    def add_reseed(self, reseed: LoggedReseed) -> None:
        self.live_from_step = min(self.live_from_step, reseed.step)
        insort(self.reseeds, reseed, key=_STEP_KEY)

    def extend(self, entries: list[LoggedCommand], captain_commands: StructArray, end_step: int) -> None:
        """Queue the `entries` and `captain_commands` that a leading battle applied up to `end_step`."""
        old_count, new_count = len(self.recorded), len(self.recorded) + len(captain_commands)
        if new_count > old_count:
            if new_count > len(self._recorded_buffer):
                self._recorded_buffer = allocate_structs(PackedCommand, 2 * new_count)
                self._recorded_buffer[:old_count] = self.recorded
            self._recorded_buffer[old_count:new_count] = captain_commands
            self.recorded = self._recorded_buffer[:new_count]
        self.entries.extend(entries)
        self.live_from_step = end_step

    def get_due_entries(self, step: int) -> list[LoggedCommand]:
        return self.entries[self.applied_count : self._find_end_index(step)]

    def get_handovers(self, step: int) -> dict[int, str]:
        """Map ship index to commander for each `SetCommander` due at `step`, scanning each entry once."""
        start, end = self._scanned_range
        if start != self.applied_count:
            self._handovers, end = {}, self.applied_count
        self._scanned_range = self.applied_count, self._find_end_index(step)
        for entry in self.entries[end : self._scanned_range[1]]:
            if isinstance(entry.command, SetCommander):
                self._handovers[entry.ship] = entry.command.commander
        return self._handovers

    def get_entries_until(self, step: int) -> list[LoggedCommand]:
        return self.entries[: self._find_end_index(step)]

    def get_reseeds_until(self, step: int) -> list[LoggedReseed]:
        return self.reseeds[: bisect_right(self.reseeds, step, key=_STEP_KEY)]

    def drop_queued(self, step: int) -> None:
        self.reseeds = self.get_reseeds_until(step)
        self.live_from_step = min(self.live_from_step, step)
        del self.entries[self.applied_count :]
        self._handovers, self._scanned_range = {}, (self.applied_count, self.applied_count)

    def discard_applied(self) -> None:
        del self.entries[: self.applied_count]
        self.applied_count, self.is_complete, self._handovers, self._scanned_range = 0, False, {}, (0, 0)

    def run_engine(self, engine: Engine, end_step: int, *, until_decided: bool = False) -> None:
        """Run `engine` to `end_step`, pausing to apply each logged command at its step."""
        while (step := engine.step) < end_step and not (until_decided and engine.decided):
            due = [pack_command(step, entry.ship, entry.command) for entry in self.get_due_entries(step)]
            next_index = self.applied_count + len(due)
            has_next = next_index < len(self.entries)
            stop_step = min(self.entries[next_index].step, end_step) if has_next else end_step
            if step >= self.live_from_step:
                self.restore_captains(engine)
            elif not (self.replay_start or engine.always_run_captains):
                self.replay_start = _ReplayStart(engine.fork(), self.applied_count, self.applied_reseed_count)
            if self.applied_reseed_count < len(self.reseeds):
                stop_step = self._apply_reseeds(engine, stop_step)
            if self.applied_output_count < len(self.outputs):
                stop_step = self._apply_outputs(engine, stop_step)
            try:
                if step < self.live_from_step:
                    engine.run(due, self.recorded, min(stop_step, self.live_from_step), until_decided)
                else:
                    engine.run(due, None, stop_step, until_decided)
            finally:  # an interrupt during compilation leaves the commands unapplied
                if engine.step > step:
                    self.applied_count = next_index

    def restore_captains(self, engine: Engine) -> None:
        """Give the captains of `engine` the memory that they would have if they had run during its replay.

        A replay skips the captains, for speed. This re-simulates the skipped steps with them, so a record
        needs no copy of their memory, and a resumed battle equals one that was never interrupted.
        """
        if not (start := self.replay_start):
            return
        replica = start.engine.fork()
        replica.always_run_captains = True
        log = CommandLog(applied_count=start.applied_count, applied_reseed_count=start.applied_reseed_count)
        log.sync_from(self)
        log.run_engine(replica, engine.step)
        engine.blackboards[:], self.replay_start = replica.blackboards, None

    def sync_from(self, source: CommandLog) -> None:
        """Share the commands of `source`, to re-simulate them from this log's current position."""
        if not source.is_complete:
            raise NavalsimError(
                "lead(keep=False) discarded the command log; use a battle that followed this one"
            )
        self.entries, self.outputs, self.reseeds = source.entries, source.outputs, source.reseeds
        self.recorded, self.live_from_step = source.recorded, source.live_from_step

    def fork(self) -> CommandLog:
        return evolve(
            self, entries=self.entries.copy(), outputs=self.outputs.copy(), reseeds=self.reseeds.copy()
        )

    def _apply_reseeds(self, engine: Engine, stop_step: int) -> int:
        """Apply the due reseeds to `engine`. Return the next reseed's step, capped at `stop_step`."""
        for reseed in self.reseeds[self.applied_reseed_count :]:
            if reseed.step > engine.step:
                return min(reseed.step, stop_step)
            engine.reseed(reseed.seed)
            self.applied_reseed_count += 1
        return stop_step

    def _apply_outputs(self, engine: Engine, stop_step: int) -> int:
        """Pass the due captain outputs to `engine`. Return the next output's step, capped at `stop_step`."""
        while self.applied_output_count < len(self.outputs):
            output = self.outputs[self.applied_output_count]
            if output.step > engine.step:
                return min(output.step, stop_step)
            packed = [pack_command(output.step, output.ship, command) for command in output.commands or ()]
            engine.override_captain(output.ship, None if output.commands is None else packed)
            self.applied_output_count += 1
        return stop_step

    def _find_end_index(self, step: int) -> int:
        return bisect_right(self.entries, step, lo=self.applied_count, key=_STEP_KEY)
