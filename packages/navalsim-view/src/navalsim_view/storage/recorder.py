"""`--record FILE`: saves each battle to a file of its own, and never replaces another file."""

import itertools
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from attrs import define

from navalsim_core import NavalsimError, Scene, write_atomically

SAVE_INTERVAL_S = 10.0
"""Real time between saves, which bounds what a crash can lose."""


class Recordable(Protocol):
    def record(self) -> Scene: ...


def validate_record_path(path: Path, data_files: Iterable[Path]) -> None:
    """Raise before any battle starts if `path` is unusable, or is one of `data_files`."""
    if path.suffix.lower() == ".toml":
        raise NavalsimError(f"{path}: a record is saved as JSON; end its name with .json")
    if not path.parent.is_dir():
        raise NavalsimError(f"{path}: there is no directory {path.parent}; create it first")
    if path.exists() and not path.is_file():
        raise NavalsimError(f"{path}: is a directory or a device; name a file")
    if path.resolve() in map(Path.resolve, data_files):
        raise NavalsimError(f"{path}: a record beside this file would be loaded by --data; use another path")
    _reserve_path(path).unlink()


def _reserve_path(base_path: Path) -> Path:
    """Create the first unused file of `NAME.json`, `NAME-2.json`, ... It is atomic between processes."""
    path, numbers = base_path, itertools.count(2)
    try:
        while True:
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                return path
            path = base_path.with_stem(f"{base_path.stem}-{next(numbers)}")
    except OSError as error:
        raise NavalsimError(f"{path}: cannot be written: {error.strerror}; check its directory") from None


def export_record(source_path: Path) -> Path:
    """Copy the record at `source_path` to a new file in the working directory, and return its path."""
    path = _reserve_path(_get_export_path())
    try:
        with write_atomically(path) as temp_path:
            shutil.copyfile(source_path, temp_path)
    except NavalsimError:
        with suppress(OSError):
            path.unlink()
        raise
    return path


def _get_export_path() -> Path:
    return Path(time.strftime("navalsim-%Y-%m-%d-%H%M.json")).absolute()


def _read_file_version(path: Path) -> tuple[int, int] | None:
    """Return the modification time and size of `path`, or None if it is missing."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


@define(eq=False)
class _Recording:
    session: Recordable
    base_path: Path
    path: Path | None = None
    file_version: tuple[int, int] | None = None

    def save(self) -> None:
        """Rewrite `path`, or use a new file if another program has changed it since the last save."""
        scene = self.session.record()
        if self.path and _read_file_version(self.path) == self.file_version:
            scene.save(self.path)
        else:
            path = _reserve_path(self.base_path)
            try:
                scene.save(path)
            except NavalsimError:
                with suppress(OSError):
                    path.unlink()
                raise
            self.path = path
        self.file_version = _read_file_version(self.path)


class Recorder:
    def __init__(self, path: Path | None) -> None:
        self.error = ""
        """The last save's error message, or "". The battle continues, and the next save retries."""
        self._base_path = path
        self._recordings: list[_Recording] = []
        """Earlier battles whose last save failed, then the current battle."""
        self._since_save_s = 0.0

    @property
    def current_path(self) -> Path | None:
        """The current battle's file, once it has been saved."""
        return self._recordings[-1].path if self._recordings else None

    def start_recording(self, session: Recordable) -> None:
        """Finish the previous battle's file, and save `session` now so that a write error shows early."""
        if self._base_path:
            self._recordings.append(_Recording(session, self._base_path))
            self.save()

    def advance(self, real_s: float) -> None:
        self._since_save_s += real_s
        if self._since_save_s >= SAVE_INTERVAL_S:
            self.save()

    def save_copy(self, session: Recordable) -> str:
        """Save `session` to a new file in the working directory, and return a status message."""
        recording = _Recording(session, _get_export_path())
        try:
            recording.save()
        except NavalsimError as error:
            return f"Not saved: {error}"
        return f"Saved as {recording.path}"

    def save(self) -> None:
        self._since_save_s, self.error = 0.0, ""
        for recording in self._recordings.copy():
            previous_path = recording.path
            try:
                recording.save()
            except NavalsimError as error:
                self.error = str(error)
                continue
            if recording.path not in (previous_path, self._base_path):
                print(f"navalsim: recording to {recording.path}", file=sys.stderr, flush=True)
            if recording is not self._recordings[-1]:
                self._recordings.remove(recording)
