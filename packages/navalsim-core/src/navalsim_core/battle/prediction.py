"""Client-side prediction: which commands a battle supports, and their effect before the next step."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from attrs import evolve

from navalsim_core.battle.commands import (
    Board,
    ChaseOrder,
    Command,
    FireNow,
    SetShot,
    SetStaysails,
    pack_command,
)
from navalsim_core.rules.loading.overlays import LAUNCH
from navalsim_core.sim.commands import apply_command
from navalsim_core.sim.enums import EXTENDED_SIGNALS, SIGNALS
from navalsim_core.sim.runtime.structs import copy_structs, get_dtype
from navalsim_core.sim.state import PackedCommand
from navalsim_core.snapshot.snapshot import Snapshot

_FEATURE_BY_COMMAND: dict[type, str] = {
    SetShot: "special_shot",
    Board: "boarding",
    SetStaysails: "staysails",
    ChaseOrder: "chase_guns",
    FireNow: "held_fire",
}


def is_command_enabled(snapshot: Snapshot, command_type: type[Command]) -> bool:
    """Return False if the battle of `snapshot` rejects `command_type`, or lacks the feature that it needs."""
    feature = _FEATURE_BY_COMMAND.get(command_type)
    return feature is None or (snapshot.ruleset != LAUNCH and getattr(snapshot.features, feature))


def list_signals(snapshot: Snapshot) -> tuple[str, ...]:
    """Return the signals that the battle of `snapshot` accepts: `SIGNALS` or `EXTENDED_SIGNALS`."""
    return EXTENDED_SIGNALS if snapshot.ruleset != LAUNCH and snapshot.features.target_signal else SIGNALS


def apply_commands(snapshot: Snapshot, ship: int, commands: Iterable[Command]) -> Snapshot:
    """Return `snapshot` with `commands` applied to the ship at index `ship`, at the same step.

    It uses the simulation's own command code, and checks no permissions. The battle is not changed.
    """
    ship = snapshot._validate_index(ship)
    if not (rows := [pack_command(snapshot.step, ship, command) for command in commands]):
        return snapshot
    world, ships = copy_structs(snapshot._world), copy_structs(snapshot._ships)
    arrays = world, ships, np.array(rows, get_dtype(PackedCommand))
    world_records, ship_records, command_records = (cast(Any, array.view(np.recarray)) for array in arrays)
    for command in command_records:
        apply_command(world_records[0], ship_records, command)
    return evolve(snapshot, world=world, ships=ships)
