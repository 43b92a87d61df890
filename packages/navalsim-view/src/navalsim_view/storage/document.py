"""A mutable value that is backed by a `VersionedFile`, and saves only what has changed."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import attrs

from navalsim_core import NavalsimError
from navalsim_view.storage.versioned_file import VersionedFile


class Document[T: attrs.AttrsInstance]:
    """Edit `value` in place, and call `save`. Every field of `kind` must have a default.

    Changes are merged into the file field by field, so two copies of the game keep each other's.
    """

    def __init__(self, path: Path, kind: type[T], on_notice: Callable[[str], object]) -> None:
        self._file, self._kind = VersionedFile(path, kind, on_notice=on_notice), kind
        try:
            self.value = self._file.load() or kind()
        except NavalsimError as error:
            self.value = kind()
            on_notice(f"Not loaded: {error}")
        self._baseline = deepcopy(self.value)

    def override(self, **fields: object) -> None:
        """Set `fields` of `value` for this run only. A later edit to one of them is saved."""
        for name, value in fields.items():
            setattr(self.value, name, value)
            setattr(self._baseline, name, value)

    def save(self) -> None:
        """Write the changes since the last successful save, if any. Raises `NavalsimError`."""
        if self.value != self._baseline:
            self._file.update(self._apply_changes)
            self._baseline = deepcopy(self.value)

    def _apply_changes(self, stored: T | None) -> T:
        versions = self._baseline, self.value, stored or self._kind()
        return self._kind(**_merge_values(*(attrs.asdict(version, recurse=False) for version in versions)))


def _merge_values(base: Any, ours: Any, theirs: Any) -> Any:
    """Return the three-way merge of `ours` and `theirs`. Lists merge as sets, and `ours` wins a conflict."""
    if ours == base:
        return theirs
    match base, ours, theirs:
        case dict(), dict(), dict():
            merged = {
                key: _merge_values(*(side.get(key) for side in (base, ours, theirs))) for key in ours | theirs
            }
            return {key: value for key, value in merged.items() if value is not None}
        case list(), list(), list():
            return sorted(({*theirs} | {*ours} - {*base}) - ({*base} - {*ours}))
    return ours
