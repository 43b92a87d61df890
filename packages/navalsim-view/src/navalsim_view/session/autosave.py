"""Saves the current battle to a `BattleArchive` on a worker thread, and resumes a saved one."""

import math
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from attrs import define

from navalsim_core import SIDES, Battle, NavalsimError, Scene, Snapshot
from navalsim_view.session.base import Session
from navalsim_view.session.local import LocalSession
from navalsim_view.storage.battle_archive import BattleArchive, BattleSummary, SavedBattle

SAVE_INTERVAL_S = 5.0
"""Battle time between saves, which bounds what a crash can lose."""
_MIN_REAL_INTERVAL_S = 0.5
_MAX_NAMED_CLASSES = 2


@define
class PlayerState:
    """The part of a battle screen's state that is saved with the battle."""

    ship_index: int
    in_command: bool
    helm_latched: bool = False


@define(eq=False)
class _Target:
    session: Session
    get_player_state: Callable[[], PlayerState]
    archive: BattleArchive
    directory: Path
    saved_time_s: float = -math.inf
    superseded: SavedBattle | None = None
    """The save that `session` was resumed from, until a newer one has been written."""


class Autosaver:
    """The calling thread only copies the command log. Re-simulation and file writes run on the worker."""

    def __init__(self, archive: BattleArchive) -> None:
        self.archive, self.enabled = archive, True
        self._executor = ThreadPoolExecutor(1, "autosave")
        self._pending: Future[None] = Future()
        self._pending.set_result(None)
        self._target: _Target | None = None
        self._resumed: tuple[Session, SavedBattle] | None = None
        self._last_save_clock_s = -math.inf
        self._is_failing = False

    def start_saving(self, session: Session, get_player_state: Callable[[], PlayerState]) -> None:
        """Finish the previous battle's save, and keep `session` from now on."""
        self.save()
        if self.enabled:
            self._target = _Target(session, get_player_state, self.archive, self.archive.allocate_directory())
            if self._resumed and self._resumed[0] is session:
                self._target.superseded = self._resumed[1]
            self.save()
        self._resumed = None

    def poll(self) -> None:
        """Start a save if one is due and the worker is idle."""
        if (
            (target := self._target)
            and target.session.battle.time_s >= target.saved_time_s + SAVE_INTERVAL_S
            and self._pending.done()
            and time.monotonic() >= self._last_save_clock_s + _MIN_REAL_INTERVAL_S
        ):
            self._pending.result()  # raises what the worker did not expect
            self.save()

    def save(self) -> None:
        """Queue a save if the battle has advanced since the last one, or if that failed."""
        if not (target := self._target):
            return
        battle = target.session.battle
        if battle.time_s != target.saved_time_s or self._is_failing:
            target.saved_time_s, self._last_save_clock_s = battle.time_s, time.monotonic()
            try:
                build_record = battle.defer_record()
            except NavalsimError as error:  # the battle is longer than a record can be
                self._report_failure(error)
                return
            summary = _summarize_battle(target.session, target.get_player_state())
            self._pending = self._executor.submit(self._write_battle, target, build_record, summary)

    def wait_until_saved(self) -> None:
        self._pending.result()

    def load_record(self, saved: SavedBattle) -> Scene:
        """Return the record of `saved`, after any queued save. It blocks, so call it on another thread."""
        self.wait_until_saved()
        return self.archive.load_record(saved)

    def resume_last(self) -> tuple[LocalSession, PlayerState]:
        """Load the last resumable battle at its end. It blocks, so call it on another thread.

        The session is saved to a new directory, so two copies of the game cannot overwrite each other.
        """
        self.wait_until_saved()
        self.archive.refresh()
        if not (saved := self.archive.get_last_resumable()):
            raise NavalsimError("there is no battle to continue")
        record = self.archive.load_record(saved)
        battle = Battle.replay(record, check_pins=False)
        battle.run(seconds=record.duration_s)
        battle.drop_queued()
        session, summary = LocalSession(battle), saved.summary
        if all(map(battle.meets, record.pins[-1:])):
            self._resumed = session, saved
        else:
            self.archive.on_notice(f"This battle differs from the one that release {record.release} saved.")
        ship_index = min(summary.ship_index, len(record.setup.ships) - 1)
        return session, PlayerState(ship_index, summary.in_command, summary.helm_latched)

    def _write_battle(
        self, target: _Target, build_record: Callable[[], Scene], summary: BattleSummary
    ) -> None:
        try:
            target.archive.save(target.directory, build_record(), summary)
            if target.superseded:
                target.archive.discard_unmarked(target.superseded)
        except NavalsimError as error:
            self._report_failure(error)
        else:
            target.superseded, self._is_failing = None, False

    def _report_failure(self, error: NavalsimError) -> None:
        if not self._is_failing:
            self.archive.on_notice(f"This battle is not being saved. {error}")
        self._is_failing = True


def describe_forces(snapshot: Snapshot, side: str) -> str:
    """Return a title such as "Frigate against 2 Brigs", with the ships of `side` first."""
    descriptions = []
    for listed_side in sorted(SIDES, key=side.__ne__):
        counts = Counter(ship.particulars.label for ship in snapshot.ships if ship.side == listed_side)
        names = [label if count == 1 else f"{count} {label}s" for label, count in counts.items()]
        descriptions.append(
            " and ".join(names) if len(names) <= _MAX_NAMED_CLASSES else f"{counts.total()} ships"
        )
    return " against ".join(filter(None, descriptions))


def _summarize_battle(session: Session, player: PlayerState) -> BattleSummary:
    battle, snapshot = session.battle, session.state.snapshot
    side = snapshot.ships[player.ship_index].side
    if not battle.winner:
        result = "Drawn" if battle.decided else "Undecided"
    elif player.in_command:
        result = "Won" if battle.winner == side else "Lost"
    else:
        result = f"{battle.winner.capitalize()} won"
    return BattleSummary(
        describe_forces(snapshot, side),
        battle.setup.ruleset,
        result,
        battle.time_s,
        player.ship_index,
        player.in_command,
        player.helm_latched,
        resumable=isinstance(session, LocalSession),
    )
