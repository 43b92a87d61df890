"""Lockstep replication: a battle's applied commands as plain data that a remote copy can replay."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from navalsim_core.battle.commands import write_command
from navalsim_core.battle.engine.command_log import CommandLog, LoggedCommand
from navalsim_core.battle.engine.engine import Engine, slice_from_step
from navalsim_core.battle.scene.captain_commands import parse_row, rows_to_table, table_to_rows
from navalsim_core.battle.scene.entries import validate_time
from navalsim_core.battle.scene.serialization import prefix_errors
from navalsim_core.errors import NavalsimError
from navalsim_core.sim.enums import STEPS_PER_S, to_steps
from navalsim_core.sim.runtime.structs import StructArray


@frozen
class Dispatch:
    """All commands applied up to `until_s`. `Battle.lead` returns one, and `Battle.follow` consumes it.

    Rows are sorted by time. Each is a list of a time, a ship index and the output of `write_command`.
    """

    until_s: float
    commands: Sequence[list[Any]] = ()
    """Rows for the commands issued through `Battle.command`."""
    captain_commands: Sequence[list[Any]] = ()


def create_dispatch(
    end_step: int, entries: Sequence[LoggedCommand], captain_tables: Sequence[StructArray]
) -> Dispatch:
    return Dispatch(
        end_step / STEPS_PER_S,
        [[entry.step / STEPS_PER_S, entry.ship, *write_command(entry.command)] for entry in entries],
        [row for table in captain_tables for row in table_to_rows(table)],
    )


def queue_dispatch(dispatch: Dispatch, log: CommandLog, engine: Engine) -> None:
    """Append `dispatch` to `log`. All of it is validated first, so an error leaves `log` unchanged."""
    start_step, ship_count = log.live_from_step, len(engine.ships)
    has_local_commands = log.entries and log.entries[-1].step >= start_step
    if engine.step > start_step or has_local_commands or len(slice_from_step(log.recorded, start_step)):
        raise NavalsimError("this battle has diverged from the leader, so it cannot follow; create a new one")
    if not all(isinstance(rows, Sequence) for rows in (dispatch.commands, dispatch.captain_commands)):
        raise NavalsimError("a dispatch's commands and captain_commands must each be a list of rows")
    end_step = to_steps(validate_time(dispatch.until_s))
    with prefix_errors("commands"):
        entries = [parse_row(row, ship_count) for row in dispatch.commands]
    with prefix_errors("captain_commands"):
        table = rows_to_table(dispatch.captain_commands, ship_count)
    for steps in ([entry.step for entry in entries], table["step"].tolist()):
        bounded = [start_step - 1, end_step - 1] if not steps else [start_step, *steps, end_step - 1]
        if bounded != sorted(bounded):
            raise NavalsimError(
                f"a dispatch must run in order from {start_step / STEPS_PER_S:g} s, where the last ended, "
                f"to its own end at {dispatch.until_s:g} s"
            )
    log.extend(entries, table, end_step)
