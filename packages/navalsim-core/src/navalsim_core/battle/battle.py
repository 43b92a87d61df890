"""`Battle`, the public interface for commanding, stepping and inspecting a simulation."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self, get_args

from attrs import evolve

from navalsim_core.battle.commands import Command
from navalsim_core.battle.engine.command_log import CaptainOutput, CommandLog, LoggedCommand, LoggedReseed
from navalsim_core.battle.engine.engine import Engine
from navalsim_core.battle.lockstep import Dispatch, create_dispatch, queue_dispatch
from navalsim_core.battle.permissions import get_command_error
from navalsim_core.battle.scene.captain_commands import CaptainCommands
from navalsim_core.battle.scene.checkpoints import hash_battle_inputs, matches_checkpoint
from navalsim_core.battle.scene.entries import MAX_DURATION_S, Pin, Reseed, TimedCommand
from navalsim_core.battle.scene.resimulator import Resimulator
from navalsim_core.battle.scene.scene import Scene
from navalsim_core.battle.setup.conditions import MAX_SEED
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.battle.setup.spawn import prune_rules
from navalsim_core.battle.stat_breakdown import explain_stat
from navalsim_core.battle.user_captains.callback import (
    Captain,
    CaptainRegistration,
    call_captain,
    check_captain,
)
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules.modifiers import Explanation
from navalsim_core.rules.rules import Rules, resolve_rules
from navalsim_core.sim.enums import COMMANDERS, NPC, STEP_S, STEPS_PER_S, to_steps
from navalsim_core.sim.runtime.structs import copy_structs
from navalsim_core.snapshot.history import History
from navalsim_core.snapshot.snapshot import Snapshot
from navalsim_core.validation import parse_bool, parse_float, parse_int, parse_ship_index
from navalsim_core.version import SIM, VERSION

_MAX_RUN_S = 1e9
_DEFAULT_TIMEOUT_S = 4 * 3600


class Battle:
    """A deterministic battle: equal set-up, rules and commands give bit-identical results on any machine.

    It advances in fixed steps of `STEP_S`, and can keep running after a side has struck. Separate battles can
    run on separate threads, but one instance is not thread-safe.
    """

    def __init__(self, setup: Setup, rules: Rules | None = None) -> None:
        if not isinstance(setup, Setup):
            raise NavalsimError(
                f"a Battle needs a Setup, such as Setup.from_link(...), not {quote_value(setup)}"
            )
        self._setup = setup
        self._rules = resolve_rules(rules).under(setup.ruleset)
        self._engine = Engine.from_setup(setup, self._rules)
        self._log = CommandLog()
        self._user_captains: dict[int, CaptainRegistration] = {}
        self._resimulators: dict[Callable[..., Any], Resimulator] = {}

    @classmethod
    def replay(cls, scene: Scene, *, check_pins: bool = True) -> Self:
        """Return the battle of `scene` at time 0, with its commands queued. Forks keep the queue.

        A record's captain commands are replayed. Live captains resume at its end, on `drop_queued`, or on
        any `command` or `appoint`, with the memory that they had: within a release, a resumed battle equals
        one that was never interrupted.

        With `check_pins`, a scene from another release that diverges in this one emits a `NavalsimWarning`,
        which names the time of the first checkpoint that differs and the release that replays it exactly.
        """
        if not isinstance(scene, Scene):
            raise NavalsimError(f"a replay needs a Scene, such as Scene.load(path), not {quote_value(scene)}")
        if parse_bool(check_pins, "check_pins"):
            scene._warn_if_divergent()
        battle = cls(scene.setup, scene.rules)
        battle._log = scene._create_command_log()
        return battle

    @property
    def setup(self) -> Setup:
        """The `Setup` that this battle started from."""
        return self._setup

    @property
    def rules(self) -> Rules:
        """The `Rules` that this battle runs under."""
        return self._rules

    @property
    def time_s(self) -> float:
        """Simulated seconds since the start."""
        return self._engine.step / STEPS_PER_S

    @property
    def decided(self) -> bool:
        """True once all ships of one side have struck."""
        return self._engine.decided

    @property
    def winner(self) -> str | None:
        """`crown` or `cabal` once the other side has struck. None before then, or for a tie."""
        return self._engine.winner

    def command(self, ship: int, command: Command) -> None:
        """Queue `command` for the ship at index `ship` in `setup.ships`. It applies at the next step.

        Only `player` ships accept commands other than `SetCommander`. A struck ship ignores all commands.
        """
        ship = parse_ship_index(ship, len(self._setup.ships))
        if not isinstance(command, Command):
            type_names = ", ".join(cls.__name__ for cls in get_args(Command))
            raise NavalsimError(f"unknown command {quote_value(command)}; choose from {type_names}")
        if self._engine.ships["struck"][ship]:
            return
        if error := self._get_command_error(ship, command):
            raise NavalsimError(error)
        self._log.add(LoggedCommand(self._engine.step, ship, command))

    def appoint(self, ship: int, captain: Captain | None, every_s: float = 1.0) -> None:
        """Replace the built-in captain of the `npc` ship at index `ship` with `captain`. None restores it.

        `captain` is called at the next step and then every `every_s`, while the commander is `npc`. Its
        commands are recorded, so a replay does not need its code. Forks share the same `captain` object.
        """
        ship, step = parse_ship_index(ship, len(self._setup.ships)), self._engine.step
        interval_steps = to_steps(parse_float(every_s, "every_s", STEP_S, _MAX_RUN_S))
        if captain is None:
            if self._user_captains.pop(ship, None):
                self._log.add_output(CaptainOutput(step, ship, None))
            return
        check_captain(captain, "a captain")
        if self._engine.ships["struck"][ship]:
            return
        if (commander := self._get_commanders()[ship]) != "npc":
            raise NavalsimError(
                f"ship {ship}'s commander is {commander}, and only npc ships take a captain; "
                'choose another, or first give it SetCommander("npc")'
            )
        # captain commands are ignored in the handover step
        handover_pending = ship in self._log.get_handovers(step)
        self._user_captains[ship] = CaptainRegistration(captain, interval_steps, step + handover_pending)
        self._log.add_output(CaptainOutput(step, ship, ()))

    def step(self) -> None:
        """Advance by one step of `STEP_S`."""
        self._run_to_step(self._engine.step + 1, until_decided=False)

    def run(self, seconds: float | None = None, *, until_decided: bool = False) -> None:
        """Advance by `seconds`, rounded to the nearest step.

        With `until_decided`, stop early once a side has struck; `seconds` then defaults to 4 hours.
        Ctrl-C stops it between steps, and the battle can be resumed.
        """
        until_decided = parse_bool(until_decided, "until_decided")
        if seconds is None:
            if not until_decided:
                raise NavalsimError("a battle never ends by itself; pass seconds, or until_decided=True")
            seconds = _DEFAULT_TIMEOUT_S
        step_count = to_steps(parse_float(seconds, "seconds", 0, _MAX_RUN_S))
        self._run_to_step(self._engine.step + step_count, until_decided=until_decided)

    def lead(self, seconds: float, *, keep: bool = True) -> Dispatch:
        """Advance by `seconds`, and return a `Dispatch` of every command applied, including the captains'.

        `keep=False` discards those commands, which bounds memory but disables `record` and `history`.
        """
        engine, log, keep = self._engine, self._log, parse_bool(keep, "keep")
        if engine.step < log.live_from_step:
            raise NavalsimError("a battle that is replaying cannot lead; call drop_queued first")
        if log.applied_reseed_count < len(log.reseeds):
            raise NavalsimError("a dispatch cannot hold a reseed; step this fork, and follow from its record")
        start_index = log.applied_count
        captured = engine.captured_commands = []
        try:
            self.run(seconds)
        finally:
            engine.captured_commands = None
        entries = log.entries[start_index : log.applied_count]
        if entries and not keep:
            log.discard_applied()
        return create_dispatch(engine.step, entries, captured)

    def follow(self, dispatch: Dispatch) -> None:
        """Queue the next `dispatch` from a battle with the same set-up and rules, to run in lockstep with it.

        This battle's captains are disabled until `dispatch.until_s`. They resume after that time, or on
        `drop_queued`, `command` or `appoint`, after which `follow` raises.
        """
        if not isinstance(dispatch, Dispatch):
            raise NavalsimError(
                f"follow needs a Dispatch, from another battle's lead, not {quote_value(dispatch)}"
            )
        queue_dispatch(dispatch, self._log, self._engine)

    def snapshot(self) -> Snapshot:
        """Return an immutable copy of the current state."""
        engine = self._engine
        tables = engine.world, engine.ships, engine.guns, engine.live_balls
        world, ships, guns, balls = map(copy_structs, tables)
        return Snapshot(engine.static_data, world, ships, guns, balls, engine.event_buffer.get_window())

    def history(self) -> History:
        """Return every event and track sample since time 0, re-simulating only the new steps."""
        return self._resimulate(Resimulator.build_history, self._log, self._engine.step)

    def digest(self) -> str:
        """Return the hex SHA-256 of the state and effective stats, excluding the captains' internal state."""
        return self._engine.compute_digest()

    def meets(self, pin: Pin) -> bool:
        """Return True if the current state matches the checkpoint `pin` from a scene."""
        if not isinstance(pin, Pin):
            raise NavalsimError(f"pin must be one of a scene's pins, not {quote_value(pin)}")
        return matches_checkpoint(self._engine, pin)

    def fork(self, *, seed: int | None = None) -> Self:
        """Return an independent copy, which gives identical results for identical commands.

        With `seed`, the copy has new random streams from its next step, and its captains are live. The wind
        and the crews' breaking points stay. The reseed is logged, so `record` and `history` remain exact.
        """
        if seed is not None:
            seed = parse_int(seed, "seed", 0, MAX_SEED)
            self._log.restore_captains(self._engine)  # once, instead of in each copy
        clone = object.__new__(type(self))
        vars(clone).update(self.__getstate__())
        clone._engine, clone._log = self._engine.fork(), self._log.fork()
        clone._user_captains = self._user_captains.copy()
        if seed is not None:
            clone._log.add_reseed(LoggedReseed(self._engine.step, seed))
        return clone

    def record(self) -> Scene:
        """Return the battle so far as a `Scene` that replays exactly, even if data files or captains change.

        It re-simulates the steps since the last call, to collect checkpoints and captain commands.
        It holds only the data that this battle reads, without the notes in a user's files.
        """
        return self.defer_record()()

    def defer_record(self) -> Callable[[], Scene]:
        """Return, at once, a function that builds the `record` of this step.

        The function does the slow work, and can run on another thread while this battle advances.
        """
        parse_float(self.time_s, "a record's length in seconds", 0, MAX_DURATION_S)
        return partial(self._build_record, self._log.fork(), self._engine.step)

    def drop_queued(self) -> None:
        """Discard all commands not yet applied, so that the caller can take over a replay from this step."""
        self._log.restore_captains(self._engine)  # now, so that the next step is as quick as any other
        self._log.drop_queued(self._engine.step)

    def explain(self, ship: int, stat: str, *, gun: int | None = None) -> Explanation:
        """Return the base value, citation, modifiers and effective value of `stat` for `ship`.

        For a gun stat, `gun` is the index in the ship's `particulars.guns`.
        """
        ship = parse_ship_index(ship, len(self._setup.ships))
        return explain_stat(
            self._rules, self._setup.ships[ship], self._engine.ships[ship : ship + 1], stat, gun
        )

    def _build_record(self, log: CommandLog, step: int) -> Scene:
        setup, rules = self._setup, self._rules
        pins, captain_table = self._resimulate(Resimulator.collect_record, log, step)
        entries, reseeds = log.get_entries_until(step), log.get_reseeds_until(step)
        basis = hash_battle_inputs(setup, rules, entries, reseeds)
        return Scene(
            setup=setup,
            duration_s=step / STEPS_PER_S,
            commands=[TimedCommand(entry.step / STEPS_PER_S, entry.ship, entry.command) for entry in entries],
            reseeds=[Reseed(entry.step / STEPS_PER_S, entry.seed) for entry in reseeds],
            captain_commands=CaptainCommands(captain_table, step, basis),
            rules=prune_rules(setup, rules),
            sim=SIM,
            release=VERSION,
            pins=pins,
        )

    def _resimulate[T](self, method: Callable[[Resimulator, int], T], log: CommandLog, step: int) -> T:
        """Call `method` for `step` of `log`, on the re-simulator that is cached for it."""
        # Removed while it runs, so that no interrupt leaves it partly advanced, and no other thread uses it.
        resimulator = self._resimulators.pop(method, None)
        if resimulator is None or resimulator.step > step:
            resimulator = Resimulator(self._setup, self._rules, log)
        resimulator.source = log
        result = method(resimulator, step)
        self._resimulators[method] = resimulator
        return result

    def _run_to_step(self, end_step: int, *, until_decided: bool) -> None:
        """Advance to `end_step`, pausing whenever a user captain is due."""
        engine = self._engine
        while self._user_captains and engine.step < end_step and not (until_decided and engine.decided):
            self._call_due_captains()
            due_steps = [registration.next_step for registration in self._user_captains.values()]
            self._log.run_engine(engine, min([end_step, *due_steps]), until_decided=until_decided)
        self._log.run_engine(engine, end_step, until_decided=until_decided)

    def _call_due_captains(self) -> None:
        """Call each due user captain with one shared snapshot. A retry resumes at the one that failed."""
        step, snapshot = self._engine.step, None
        for ship_index, registration in sorted(self._user_captains.items()):
            if registration.next_step <= step:
                if self._engine.ships["commander"][ship_index] == NPC:
                    snapshot = snapshot or self.snapshot()
                    commands = call_captain(registration.captain, snapshot, ship_index)
                    self._log.add_output(CaptainOutput(step, ship_index, commands))
                next_step = step + registration.interval_steps
                self._user_captains[ship_index] = evolve(registration, next_step=next_step)

    def _get_command_error(self, ship_index: int, command: Command) -> str | None:
        return get_command_error(self._setup, self._get_commanders(), ship_index, command)

    def _get_commanders(self) -> list[str]:
        """Return each ship's commander as it will be after the commands due at this step."""
        commanders = [COMMANDERS[code] for code in self._engine.ships["commander"].tolist()]
        for ship_index, commander in self._log.get_handovers(self._engine.step).items():
            commanders[ship_index] = commander
        return commanders

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_resimulators": {}}

    def __copy__(self) -> Self:
        return self.fork()

    def __repr__(self) -> str:
        return f"<Battle of {len(self._setup.ships)} ships at {self.time_s:g} s, seed {self._setup.seed}>"
