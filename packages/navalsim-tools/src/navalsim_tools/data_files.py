"""Look-up of data files, values and names, matching core's private behaviour."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from navalsim_core import NavalsimError, data_folder

DataDirectories = Sequence[Path]
"""The directories given with `--data`, in overlay order."""

_PACE_FILES = ("targets.json", "tuning.json", "log.json")


def find_file(directory: Path, name: str) -> Path | None:
    """Return the file `name`, such as `polars/square.json`, in `directory`, ignoring case; None if absent."""
    name_parts = name.split("/")
    matches = (
        path
        for path in directory.glob("*/*")
        if [part.strip().lower() for part in path.parts[-2:]] == name_parts
    )
    return min(matches, default=None)


def get_data_path(directory: Path, name: str) -> Path:
    """Return the existing file `name` in `directory`, ignoring case, or else `directory / name`."""
    return find_file(directory, name) or directory / name


def find_topmost_file(data: DataDirectories, name: str) -> Path:
    """Return the file `name` from the last directory in `data` that has it, or else the built-in file."""
    paths = (find_file(directory, name) for directory in reversed(data))
    return next(filter(None, paths), data_folder() / name)


def list_data_files(data: DataDirectories) -> list[Path]:
    """Return every JSON file that is read from `data` or the built-in data directory."""
    paths = (
        path
        for directory in (data_folder(), *data)
        for pattern in ("*", "*/*")
        for path in directory.glob(pattern)
    )
    return [
        path
        for path in paths
        if path.suffix.lower() == ".json"
        and (path.parent.name.lower() != "pace" or path.parent in data or path.name.lower() in _PACE_FILES)
    ]


def get_effective_value(value: Mapping[str, Any]) -> float:
    """Return the `game` field of a data file's `value` if it is set, or else its `base`."""
    return float(value["base"] if value.get("game") is None else value["game"])


def match_choice(text: str, choices: Collection[str], noun: str) -> str:
    """Return the item of `choices` that matches `text`, ignoring case and separators, or raise an error."""
    by_normalized = {_normalize_name(choice): choice for choice in choices}
    if choice := by_normalized.get(_normalize_name(text)):
        return choice
    suggestions = get_close_matches(text.strip().lower(), choices, n=1)
    hint = f"did you mean {suggestions[0]}?" if suggestions else f"choose from {', '.join(choices)}"
    raise NavalsimError(f"unknown {noun} {text.strip()[:60]!r}; {hint}")


def _normalize_name(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
