"""Storage and serialization of the captain commands in a record."""

import functools
import json
from collections.abc import Sequence
from typing import Any, overload

import numpy as np

from navalsim_core.battle.commands import (
    CommandTuple,
    SetCommander,
    SetTarget,
    pack_command,
    read_command,
    unpack_command,
    write_command,
)
from navalsim_core.battle.engine.command_log import LoggedCommand
from navalsim_core.battle.engine.engine import NO_COMMANDS
from navalsim_core.battle.scene.entries import TimedCommand, validate_time
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.sim.enums import STEPS_PER_S, to_steps
from navalsim_core.sim.runtime.structs import StructArray, copy_structs, get_dtype
from navalsim_core.sim.state import PackedCommand
from navalsim_core.validation import (
    parse_int,
    parse_ship_index,
)

CommandRow = list[Any]
"""A serialized command: time, ship index, command name, then the command's fields in order."""


class CaptainCommands(Sequence[TimedCommand]):
    """The commands that a record's captains issued, including targets, as collected by `Battle.record`.

    A replay applies them instead of running captains, so a change to a captain cannot alter a saved battle.
    """

    def __init__(self, _table: StructArray = NO_COMMANDS, _until_step: int = 0, _basis: str = "") -> None:
        self._table, self._until_step = _table, _until_step
        self._basis = _basis  # hash of the set-up, rules and external commands that produced them

    @property
    def until_s(self) -> float:
        """The time at which the recorded commands end and live captains resume."""
        return self._until_step / STEPS_PER_S

    def __len__(self) -> int:
        return len(self._table)

    @overload
    def __getitem__(self, index: int) -> TimedCommand: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[TimedCommand, ...]: ...
    def __getitem__(self, index: int | slice) -> TimedCommand | tuple[TimedCommand, ...]:
        if isinstance(index, slice):
            return tuple(self[row] for row in range(len(self))[index])
        step, ship_index, *command = self._table[index].item()
        return TimedCommand(step / STEPS_PER_S, ship_index, unpack_command(*command))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CaptainCommands) and self._get_key() == other._get_key()

    def __hash__(self) -> int:
        return hash(self._get_key())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_commands, (self._table, self._until_step, self._basis)

    def __repr__(self) -> str:
        return f"<{len(self)} captains' commands, until {self.until_s:g} s>"

    def _get_key(self) -> tuple[bytes, int, str]:
        return self._table.tobytes(), self._until_step, self._basis


def _unpickle_commands(table: StructArray, until_step: int, basis: str) -> CaptainCommands:
    return CaptainCommands(copy_structs(table, PackedCommand), until_step, basis)


def format_json_rows(commands: CaptainCommands) -> list[str]:
    """Return one compact JSON array string per command."""
    return [
        f"[{step / STEPS_PER_S},{ship_index},{_format_json_fields(kind, part, value)}]"
        for step, ship_index, kind, part, value in commands._table.tolist()
    ]


@functools.lru_cache(maxsize=4096)
def _format_json_fields(kind: int, part: int, value: float) -> str:
    return json.dumps(_unpack_fields(kind, part, value), separators=(",", ":"))[1:-1]


@functools.lru_cache(maxsize=4096)
def _unpack_fields(kind: int, part: int, value: float) -> tuple[Any, ...]:
    return tuple(write_command(unpack_command(kind, part, value)))


def table_to_rows(table: StructArray) -> list[CommandRow]:
    return [
        [step / STEPS_PER_S, ship_index, *_unpack_fields(*command)]
        for step, ship_index, *command in table.tolist()
    ]


def rows_to_table(rows: Sequence[object], ship_count: int) -> StructArray:
    """Validate the time-sorted JSON `rows`, and return them as a `PackedCommand` array."""
    packed: list[CommandTuple] = []
    for index, row in enumerate(rows):
        try:
            packed.append(_pack_row(row, ship_count))
            if index and packed[-1][0] < packed[-2][0]:
                raise NavalsimError("is earlier than the row before; put them in order of time")
        except NavalsimError as error:
            raise NavalsimError(f"rows[{index}]: {error}") from None
    return np.array(packed, get_dtype(PackedCommand))


def parse_row(row: object, ship_count: int) -> LoggedCommand:
    """Validate one JSON `row` of a player's or captain's command, and return it as a `LoggedCommand`."""
    if not isinstance(row, list) or len(row) < 3:
        raise NavalsimError(
            'must be a time, a ship, a command and its fields, as in [1.5, 0, "helm", -1], '
            f"not {quote_value(row)}"
        )
    command = read_command(row[2:])
    if isinstance(command, SetTarget):
        parse_int(command.target or 0, "a target's index", 0, ship_count - 1)
    return LoggedCommand(to_steps(validate_time(row[0])), parse_ship_index(row[1], ship_count), command)


def _pack_row(row: object, ship_count: int) -> CommandTuple:
    entry = parse_row(row, ship_count)
    if isinstance(entry.command, SetCommander):
        raise NavalsimError("a captain cannot hand over its ship; move this to commands")
    return pack_command(entry.step, entry.ship, entry.command)
