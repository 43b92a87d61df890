"""Captains as given on the command line: a grade of the built-in captain, or a user's FILE.py:NAME."""

import sys
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from navalsim_core import NavalsimError, load_captain


@frozen
class UserCaptainSpec:
    """The file and name of a user's captain. It comes only from the command line, and is never saved."""

    file: Path
    name: str

    @property
    def location(self) -> str:
        return f"{self.file}:{self.name}"


CaptainSpec = UserCaptainSpec | str
"""A user's captain, or the name of a built-in grade."""


def parse_captain(location: str) -> UserCaptainSpec:
    """Parse `location` as FILE.py:NAME, loading the captain once so that errors occur before any match."""
    load_captain(location)
    file, _, name = location.rpartition(":")
    path = Path(file).expanduser()
    return UserCaptainSpec(path.parent.resolve() / path.name, name)


def check_module_conflicts(captains: Sequence[CaptainSpec]) -> None:
    """Raise if two captains' directories hold a module of the same name, since Python imports only one."""
    directories = dict.fromkeys(file.parent for file in get_captain_files(*captains))
    for name in list(sys.modules):
        file_names = (f"{name}.py", f"{name}/__init__.py")
        candidates = (directory / file_name for directory in directories for file_name in file_names)
        if len(paths := list(filter(Path.is_file, candidates))) > 1:
            raise NavalsimError(f"{paths[0]} and {paths[1]} cannot both be imported as {name}; rename one")


def get_label(captain: CaptainSpec, captains: Sequence[CaptainSpec] = ()) -> str:
    """Return a label such as `mine:captain`, with enough parent directories to be unique among `captains`."""
    if isinstance(captain, str):
        return captain
    parts = _abbreviate_home(captain.file).parts
    user_captains = (other for other in captains if isinstance(other, UserCaptainSpec))
    files = [other.file for other in user_captains if other.name == captain.name]
    others = [_abbreviate_home(file).parts for file in files if file != captain.file]
    depth = next(n for n in range(1, len(parts) + 1) if all(other[-n:] != parts[-n:] for other in others))
    return f"{Path(*parts[-depth:]).as_posix().removesuffix('.py')}:{captain.name}"


def _abbreviate_home(path: Path) -> Path:
    """Replace the home directory with `~`, to keep the user's name out of labels."""
    home = Path.home().resolve()
    return "~" / path.relative_to(home) if path.is_relative_to(home) else path


def get_captain_files(*captains: CaptainSpec | None) -> list[Path]:
    return [captain.file for captain in captains if isinstance(captain, UserCaptainSpec)]
