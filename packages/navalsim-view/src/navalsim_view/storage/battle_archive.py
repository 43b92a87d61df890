"""A profile's saved battles. Each is a directory with a record, its previous version and a summary."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock

from attrs import evolve, frozen

from navalsim_core import NavalsimError, Scene, write_atomically
from navalsim_view.storage.versioned_file import VersionedFile

MAX_UNMARKED_COUNT = 100

_RECORD, _BACKUP, _SUMMARY, _MARK = "record.json", "record.backup.json", "summary.json", "marked"


@frozen
class BattleSummary:
    """What the list shows without opening the record, and what Continue needs besides it."""

    title: str = "Unknown battle"
    ruleset: str = ""
    result: str = ""
    duration_s: float = 0
    ship_index: int = 0
    """The player's ship, or the first ship for a spectator."""
    in_command: bool = False
    helm_latched: bool = False
    resumable: bool = False
    """False for a battle in a room."""


@frozen
class SavedBattle:
    directory: Path
    summary: BattleSummary
    saved_at: datetime
    size_bytes: int
    marked: bool

    @property
    def record_path(self) -> Path:
        """The record, or its backup if the game was killed between the two renames of a save."""
        path, backup_path = self.directory / _RECORD, self.directory / _BACKUP
        return backup_path if backup_path.exists() and not path.exists() else path


class BattleArchive:
    """One thread may `save` while another uses the other methods. Failures raise `NavalsimError`."""

    def __init__(self, directory: Path, on_notice: Callable[[str], object]) -> None:
        self.directory, self.on_notice = directory, on_notice
        self.battles: tuple[SavedBattle, ...] = ()
        """The most recently saved is first."""
        self._lock = Lock()
        self.refresh()

    def refresh(self) -> None:
        """Read the directory again, which another copy of the game may have changed."""
        self._reload({*self.directory.glob("*/"), *(battle.directory for battle in self.battles)})

    def get_last_resumable(self) -> SavedBattle | None:
        return next((battle for battle in self.battles if battle.summary.resumable), None)

    def allocate_directory(self) -> Path:
        """Return an unused path for `save`, which no other copy of the game will choose."""
        return self.directory / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"

    def save(self, directory: Path, record: Scene, summary: BattleSummary) -> None:
        """Replace the battle in `directory`, and prune the oldest unmarked ones beyond the limit."""
        text, path = record.to_json(), directory / _RECORD
        self._open_summary(directory).update(lambda _: summary)  # also creates `directory`
        with write_atomically(path) as temp_path:
            temp_path.write_text(text, "utf-8", newline="\n")
            with suppress(FileNotFoundError):
                path.replace(directory / _BACKUP)
        self._reload({directory})
        for battle in [battle for battle in self.battles if not battle.marked][MAX_UNMARKED_COUNT:]:
            self.discard_unmarked(battle)

    def load_record(self, battle: SavedBattle) -> Scene:
        """Return the record of `battle`, or its backup. A damaged battle is marked, so that it is kept."""
        try:
            return Scene.load(battle.record_path)
        except NavalsimError as error:
            with suppress(NavalsimError):
                self.set_marked(battle, marked=True)
            with suppress(NavalsimError):
                record = Scene.load(battle.directory / _BACKUP)
                self.on_notice(f"The previous save was loaded, and the damaged one is kept. {error}")
                return record
            raise

    def set_marked(self, battle: SavedBattle, *, marked: bool) -> None:
        with self._modify(battle):
            if marked:
                (battle.directory / _MARK).touch()
            else:
                (battle.directory / _MARK).unlink(missing_ok=True)

    def delete(self, battle: SavedBattle) -> None:
        with self._modify(battle), suppress(FileNotFoundError):
            shutil.rmtree(battle.directory)

    def discard_unmarked(self, battle: SavedBattle) -> None:
        """Delete `battle` unless it is marked on disk, where another copy of the game may have marked it."""
        with self._modify(battle):
            if not (battle.directory / _MARK).exists():
                shutil.rmtree(battle.directory, ignore_errors=True)

    @contextmanager
    def _modify(self, battle: SavedBattle) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise NavalsimError(f"{battle.directory}: cannot be changed: {error.strerror}") from None
        finally:
            self._reload({battle.directory})

    def _reload(self, directories: set[Path]) -> None:
        with self._lock:
            battles = [battle for battle in self.battles if battle.directory not in directories]
            battles += filter(None, map(self._read_battle, directories))
            self.battles = tuple(sorted(battles, key=lambda battle: battle.saved_at, reverse=True))

    def _read_battle(self, directory: Path) -> SavedBattle | None:
        """Return None if `directory` has no record."""
        files = {}
        for path in directory.glob("*"):
            with suppress(OSError):  # a temporary file can vanish
                files[path.name] = path.stat()
        if not (record_status := files.get(_RECORD) or files.get(_BACKUP)):
            return None
        saved_at = datetime.fromtimestamp(record_status.st_mtime, UTC).astimezone()
        size_bytes = sum(status.st_size for status in files.values())
        battle = SavedBattle(directory, BattleSummary(), saved_at, size_bytes, _MARK in files)
        with suppress(NavalsimError):
            return evolve(battle, summary=self._open_summary(directory).load() or battle.summary)
        return battle

    def _open_summary(self, directory: Path) -> VersionedFile[BattleSummary]:
        return VersionedFile(directory / _SUMMARY, BattleSummary, on_notice=self.on_notice)
