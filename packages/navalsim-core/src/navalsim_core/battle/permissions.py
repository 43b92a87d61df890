"""Command permission checks, shared by battles, scenes, user captains and environments."""

from collections.abc import Callable, Sequence

from navalsim_core.battle.commands import EXTENDED_ONLY, Command, SetCommander, SetTarget, Signal
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.rules.loading.overlays import LAUNCH
from navalsim_core.sim.enums import SIGNALS
from navalsim_core.snapshot.snapshot import Snapshot


def get_command_error(
    setup: Setup, commanders: Sequence[str], ship_index: int, command: Command
) -> str | None:
    """Return an error message if the external `command` is not allowed for `ship_index`, else None."""
    if isinstance(command, SetCommander):
        return None
    if commanders[ship_index] != "player":
        players = [index for index, commander in enumerate(commanders) if commander == "player"]
        hint = f"choose from {players}" if players else "mark it as a player"
        return (
            f"ship {ship_index}'s commander is {commanders[ship_index]}, and only player ships take "
            f'commands; {hint}, or first give it SetCommander("player")'
        )
    side = setup.ships[ship_index].side
    flagship_candidates = (
        index for index, ship in enumerate(setup.ships) if ship.side == side and commanders[index] == "player"
    )
    return _get_error(setup, ship_index, command, flagship_candidates.__next__)


def get_captain_command_error(snapshot: Snapshot, ship_index: int, command: Command) -> str | None:
    """Return an error message if a user captain may not give `command` to `ship_index`, else None."""
    if isinstance(command, SetCommander):
        return "a captain cannot hand over its ship"
    return _get_error(
        snapshot, ship_index, command, lambda: snapshot.squadron(snapshot.ships[ship_index].side).flagship
    )


def _get_error(
    battle: Setup | Snapshot, ship_index: int, command: Command, find_flagship: Callable[[], int | None]
) -> str | None:
    """Check the rules that apply to every commander."""
    if isinstance(command, EXTENDED_ONLY) and battle.ruleset == LAUNCH:
        return f'{type(command).__name__} is not in the launch rules; give the set-up ruleset="extended"'
    if isinstance(command, Signal) and command.name not in SIGNALS and battle.ruleset == LAUNCH:
        return f'the signal {command.name} is not in the launch rules; give the set-up ruleset="extended"'
    if isinstance(command, SetTarget) and (command.target or 0) >= len(battle.ships):
        return f"there is no ship {command.target} to target; choose from 0 to {len(battle.ships) - 1}"
    if isinstance(command, Signal) and (flagship_index := find_flagship()) != ship_index:
        flagship = "no ship" if flagship_index is None else f"ship {flagship_index}"
        return f"ship {ship_index} cannot signal; its side's flagship is {flagship}"
    return None
