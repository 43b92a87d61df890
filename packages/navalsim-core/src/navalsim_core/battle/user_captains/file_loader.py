"""Loads a captain from `FILE.py:NAME`. This executes code, so no link, record or data file may reach it."""

import sys
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from attrs import frozen

from navalsim_core.battle.commands import Command
from navalsim_core.battle.user_captains.callback import Captain, check_captain, describe_user_error
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.files.converter import suggest_choice
from navalsim_core.files.reader import read_text
from navalsim_core.snapshot.snapshot import Snapshot
from navalsim_core.validation import parse_path

_MAX_BYTES = 100_000_000  # allows a policy's weights as literals


def load_captain(where: str) -> Captain:
    """Execute a Python file and return the captain that `where`, in the form `FILE.py:NAME`, names.

    Load only trusted files. Each call executes the file again, not as `__main__`, with its directory on
    `sys.path`. The captain pickles as its path and name, so another process loads its own copy.
    """
    file, _, name = where.rpartition(":") if isinstance(where, str) else ("", "", "")
    if not (file.lower().endswith(".py") and name.isidentifier()):
        raise NavalsimError(
            f"a captain is given as FILE.py:NAME, such as mine.py:captain, not {quote_value(where)}"
        )
    path = parse_path(file, "a captain's file").expanduser()
    namespace = vars(_execute_file(path))
    if name not in namespace:
        defined_names = [
            key
            for key, value in namespace.items()
            if getattr(value, "__module__", None) == namespace["__name__"]
        ]
        hint = suggest_choice(name, defined_names) if defined_names else f"add def {name}(snapshot, ship)"
        raise NavalsimError(f"{path}: has no {name}; {hint}")
    check_captain(namespace[name], f"{path}: {name}")
    return _FileCaptain(f"{path.absolute()}:{name}", namespace[name])


def _execute_file(path: Path) -> ModuleType:
    text, absolute_path = read_text(path, _MAX_BYTES), path.absolute()
    try:
        code = compile(text, absolute_path, "exec")
    except SyntaxError as error:
        raise NavalsimError(f"{path}: is not valid Python: {error}") from None
    name = f"navalsim_captain_{path.stem}"
    # Tracebacks read the source through the spec's loader. An explicit one accepts any file extension.
    spec = spec_from_file_location(name, absolute_path, loader=SourceFileLoader(name, str(absolute_path)))
    assert spec
    module = module_from_spec(spec)
    sys.modules[module.__name__] = module  # required by dataclasses and pickle
    if str(absolute_path.parent) not in sys.path:
        sys.path.append(str(absolute_path.parent))
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        raise NavalsimError(f"{path}: as it was loaded, it {describe_user_error(error)}") from error
    return module


@frozen(repr=False)
class _FileCaptain:
    spec: str
    captain: Captain

    def __call__(self, snapshot: Snapshot, ship_index: int, /) -> Iterable[Command] | None:
        return self.captain(snapshot, ship_index)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_captain, (self.spec,)

    def __repr__(self) -> str:
        return f"<Captain {self.spec}>"
