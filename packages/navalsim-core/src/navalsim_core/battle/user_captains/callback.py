"""The `Captain` protocol, and the validation of a user captain and its output."""

import inspect
import traceback
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Protocol

from attrs import frozen

from navalsim_core.battle.commands import Command
from navalsim_core.battle.permissions import get_captain_command_error
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.sim.buffers import MAX_COMMANDS_PER_STEP
from navalsim_core.snapshot.snapshot import Snapshot

_INTERNAL_FILES = {__file__, str(Path(__file__).with_name("file_loader.py"))}


class Captain(Protocol):
    """A callable `captain(snapshot, ship)`, where `ship` is the index of its ship in `snapshot.ships`.

    It returns or yields up to 16 commands, or returns None. `SetCommander` is not allowed, and `Signal` only
    from a flagship. It may be random or stateful.
    """

    def __call__(self, snapshot: Snapshot, ship: int, /) -> Iterable[Command] | None: ...


class CaptainError(NavalsimError):
    """A user captain raised an exception, which is the `__cause__`, or returned invalid commands.

    None of those commands are applied. The battle stops at that step, and can be recorded or resumed.
    """

    ship: int
    time_s: float

    def __init__(self, ship: int, time_s: float, fault: str) -> None:
        super().__init__(ship, time_s, fault)
        self.ship, self.time_s, self._detail = ship, time_s, fault

    def __str__(self) -> str:
        return f"ship {self.ship}'s captain, at {self.time_s:g} s, {self._detail}"


@frozen
class CaptainRegistration:
    captain: Captain
    interval_steps: int
    next_step: int


def check_captain(captain: object, label: str) -> None:
    """Raise `NavalsimError`, naming `label`, unless `captain` is callable as `captain(snapshot, ship)`."""
    if not callable(captain):
        raise NavalsimError(f"{label} must be a function of (snapshot, ship), not {quote_value(captain)}")
    if inspect.isclass(captain):
        raise NavalsimError(f"{label} is a class; give an instance of it")
    try:
        inspect.signature(captain).bind(None, 0)
    except TypeError as error:
        raise NavalsimError(f"{label} must take (snapshot, ship): {error}") from None
    except ValueError:  # an extension function may have no introspectable signature
        return


def call_captain(captain: Captain, snapshot: Snapshot, ship_index: int) -> tuple[Command, ...]:
    """Call `captain` and return its validated commands. Raise `CaptainError` on any failure."""
    try:
        result = captain(snapshot, ship_index)
        commands = tuple(islice(result, MAX_COMMANDS_PER_STEP + 1)) if isinstance(result, Iterable) else ()
    except Exception as error:
        raise CaptainError(ship_index, snapshot.time_s, describe_user_error(error)) from error
    if detail := _get_output_error(result, commands, snapshot, ship_index):
        raise CaptainError(ship_index, snapshot.time_s, detail)
    return commands


def _get_output_error(
    result: object, commands: tuple[object, ...], snapshot: Snapshot, ship_index: int
) -> str | None:
    if result is not None and (isinstance(result, str) or not isinstance(result, Iterable)):
        return f"returned {quote_value(result)}; return a list of commands, or yield them"
    for command in commands:
        if not isinstance(command, Command):
            return f"gave {quote_value(command)}, which is not a command such as Helm(0)"
        if error := get_captain_command_error(snapshot, ship_index, command):
            return f"gave {command}, but {error}"
    if len(commands) > MAX_COMMANDS_PER_STEP:
        return f"gave over {MAX_COMMANDS_PER_STEP} commands at once; give only the last of each kind"
    return None


def describe_user_error(error: BaseException) -> str:
    """Strip internal frames from the traceback of `error`, and return its summary and location."""
    while error.__traceback__ and error.__traceback__.tb_frame.f_code.co_filename in _INTERNAL_FILES:
        error.__traceback__ = error.__traceback__.tb_next
    message = " ".join(f"raised {type(error).__name__}: {error}".split()).removesuffix(":")
    frames = traceback.extract_tb(error.__traceback__)
    user_frames = [frame for frame in frames if frame.filename == frames[0].filename]
    if not user_frames:
        return message
    return f"{message} ({Path(user_frames[-1].filename).name}, line {user_frames[-1].lineno})"
