"""A JSON file with a format number, which survives a kill, a full disk and a second copy of the game."""

import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs
from filelock import FileLock, Timeout

from navalsim_core import Migration, NavalsimError, read_document, read_json, write_atomically

_LOCK_TIMEOUT_S = 1.0
"""Far longer than a save takes, and short enough that a suspended copy cannot hang this one."""


class VersionedFile[T: attrs.AttrsInstance]:
    """Stores one instance of the attrs class `kind` at `path`, with a backup at `NAME.backup.json`.

    A damaged file is renamed to `NAME.damaged-N.json`, and `on_notice` receives a message that names it. One
    that is unreadable, or has a newer format, is left unchanged, and every method raises `NavalsimError`.
    """

    def __init__(
        self,
        path: Path,
        kind: type[T],
        migrations: Sequence[Migration] = (),
        on_notice: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.path, self.backup_path = path, path.with_suffix(".backup.json")
        self._kind, self._migrations, self._on_notice = kind, migrations, on_notice
        self._format = len(migrations) + 1

    def load(self) -> T | None:
        """Return the content of the file, or else of its backup, or None if neither is usable."""
        with suppress(NavalsimError):  # without the lock, so that a read-only directory still loads
            return read_document(self.path, self._kind, self._migrations)
        with _convert_errors(self.path):
            if not (self.path.exists() or self.backup_path.exists()):
                return None
        with self._lock():
            return self._recover()

    def update(self, transform: Callable[[T | None], T]) -> None:
        """Replace the content with `transform(content)`. No other process writes in between."""
        with self._lock():
            self._write(transform(self._recover()), self.path, self.backup_path)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        with _convert_errors(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), _LOCK_TIMEOUT_S):
                yield

    def _recover(self) -> T | None:
        content = self._read_or_set_aside(self.path)
        if content is None and (content := self._read_or_set_aside(self.backup_path)) is not None:
            with suppress(NavalsimError):  # on a full disk, the backup is still the content
                self._write(content, self.path)
        return content

    def _read_or_set_aside(self, path: Path) -> T | None:
        if not path.exists():
            return None
        path.open("rb").close()  # raises for an unreadable file, which is not evidence of damage
        try:
            return read_document(path, self._kind, self._migrations)
        except NavalsimError as error:
            if self._has_newer_format(path):
                raise
            candidates = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
            new_path = path.rename(next(candidate for candidate in candidates if not candidate.exists()))
            reason = str(error).removeprefix(f"{path}: ")
            self._on_notice(f"{path.name} was damaged, and is kept as {new_path} ({reason}).")
            return None

    def _has_newer_format(self, path: Path) -> bool:
        with suppress(NavalsimError):
            match read_json(path):
                case {"format": int(file_format)}:
                    return file_format > self._format
        return False

    def _write(self, content: T, *paths: Path) -> None:
        data = {"format": self._format, **attrs.asdict(content)}
        text = json.dumps(data, ensure_ascii=False, indent=2) + "\n"
        for path in paths:
            with write_atomically(path) as temp_path:
                temp_path.write_text(text, "utf-8")


@contextmanager
def _convert_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise NavalsimError(f"{path}: is locked by another copy of the game") from None
    except OSError as error:
        raise NavalsimError(f"{path}: cannot be used: {error.strerror}") from None
