"""Command classes, and their conversion to JSON rows and packed structs.

To add a command, declare it here and apply it in `sim/commands.py`. Packing and schemas are derived.
"""

import re
from typing import Any, cast, get_args

from attrs import astuple, field, fields, frozen

from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.sim import enums
from navalsim_core.sim.commands import COMMAND_KINDS
from navalsim_core.validation import (
    create_bool_field,
    create_choice_field,
    create_float_field,
    parse_choice,
    parse_int,
)

MAX_SHIP_INDEX = 2 * enums.MAX_SHIPS_PER_SIDE - 1


def _validate_target(value: int | None) -> int | None:
    return None if value is None else parse_int(value, "a target's index", 0, MAX_SHIP_INDEX)


@frozen
class Helm:
    """Set the helm to `position`, from -1 (hard to port) to 1 (hard to starboard). The rudder follows it."""

    position: float = create_float_field(-1, 1, metadata={"minimum": -1, "maximum": 1})


@frozen
class SetSail:
    """Set the sail `level` to `none`, `topsails` or `full`. The canvas changes once the topmen are aloft."""

    level: str = create_choice_field(enums.SAIL_LEVELS, "sail level")


@frozen
class Brace:
    """Turn the `fore` or `main` yard `group` to `angle_deg`, and disable auto-trim.

    0 is square (amidships for a boom), and positive suits wind from starboard. The rig's limit clamps it.
    """

    group: str = create_choice_field(enums.YARD_GROUPS, "yard group")
    angle_deg: float = create_float_field()


@frozen
class AutoTrim:
    """Enable or disable automatic trimming of both yard groups to the wind."""

    on: bool = create_bool_field()


@frozen
class GunOrder:
    """Set the `order` of the `port` or `starboard` `battery` to `stand-down`, `load` or `fire-at-will`."""

    battery: str = create_choice_field(enums.BATTERIES, "battery")
    order: str = create_choice_field(enums.GUN_ORDERS, "gun order")


@frozen
class Signal:
    """Send the signal `name`, one of `SIGNALS`, to the squadron. Only a side's flagship may.

    The Extended rules add `engage-target`, which sends the squadron at the flagship's target (`SetTarget`) at
    the time of the signal, or else at the enemy nearest to the flagship.
    """

    name: str = create_choice_field(enums.EXTENDED_SIGNALS, "signal")


@frozen
class SetCommander:
    """Set the ship's `commander` to `player`, `npc` or `none`."""

    commander: str = create_choice_field(enums.COMMANDERS, "commander")


@frozen
class SetTarget:
    """Set the ship's `target` to a ship index or None, for the camera and `engage-target`. Guns ignore it."""

    target: int | None = field(converter=_validate_target)


@frozen
class SetShot:
    """Set the `shot` type of `battery` to `round`, `chain` or `double`. Extended rules only.

    A gun that is more than half loaded keeps its current shot until it fires.
    """

    battery: str = create_choice_field(enums.BATTERIES, "battery")
    shot: str = create_choice_field(enums.SHOTS, "shot")


@frozen
class Board:
    """If `on`, grapple and board an enemy when possible; else recall and cut free. Extended rules only."""

    on: bool = create_bool_field()


@frozen
class SetStaysails:
    """Set the staysails if `on`, else furl them. They need crew, and suit upwind. Extended rules only."""

    on: bool = create_bool_field()


@frozen
class ChaseOrder:
    """Set the chase guns' `order` to `with-batteries`, `at-rig`, `at-hull` or `secure`. Extended rules only.

    Under `with-batteries`, the default, they fire at the rig while either battery is at `fire-at-will`.
    """

    order: str = create_choice_field(enums.CHASE_ORDERS, "chase order")


@frozen
class FireNow:
    """Fire each loaded gun of `battery` that has an enemy in its arc, however poor or distant the shot.

    It does nothing if the battery is stood down, and no gun fires through a friend. Extended rules only.
    """

    battery: str = create_choice_field(enums.BATTERIES, "battery")


Command = (
    Helm
    | SetSail
    | Brace
    | AutoTrim
    | GunOrder
    | Signal
    | SetCommander
    | SetTarget
    | SetShot
    | Board
    | SetStaysails
    | ChaseOrder
    | FireNow
)
"""Any command."""

EXTENDED_ONLY = (SetShot, Board, SetStaysails, ChaseOrder, FireNow)

COMMAND_TYPES: dict[str, type[Any]] = {
    re.sub(r"\B(?=[A-Z])", "-", cls.__name__).lower(): cls for cls in get_args(Command)
}
"""Command classes, keyed by their serialized name."""

COMMAND_NAMES = {cls: name for name, cls in COMMAND_TYPES.items()}


def write_command(command: Command) -> list[Any]:
    """Return `command` as a JSON-compatible list: its serialized name, then its fields in order.

    >>> write_command(GunOrder("port", "load"))
    ['gun-order', 'port', 'load']
    """
    return [COMMAND_NAMES[type(command)], *astuple(command)]


def read_command(row: object) -> Command:
    """Return the command for `row`, in the format of `write_command`, or raise `NavalsimError`."""
    if isinstance(row, list) and row:
        cls = COMMAND_TYPES[parse_choice(row[0], COMMAND_TYPES, "command")]
        if len(row) == 1 + len(fields(cls)):
            return cast(Command, cls(*row[1:]))
    raise NavalsimError(
        f'a command must be a name and its fields, as in ["helm", -1], not {quote_value(row)}'
    )


CommandTuple = tuple[int, int, int, int, float]
"""The fields of a `PackedCommand`."""


def pack_command(step: int, ship_index: int, command: Command) -> CommandTuple:
    """Return the `PackedCommand` fields for `command`: its last field as `value`, and any other as `part`."""
    *part, value = (
        _encode_field(attribute, getattr(command, attribute.name)) for attribute in fields(type(command))
    )
    return step, ship_index, COMMAND_KINDS.index(COMMAND_NAMES[type(command)]), part[0] if part else 0, value


def unpack_command(kind: int, part: int, value: float) -> Command:
    attributes = fields(cls := COMMAND_TYPES[COMMAND_KINDS[kind]])
    return cast(Command, cls(*map(_decode_field, attributes, (part, value)[-len(attributes) :], strict=True)))


def _encode_field(attribute: Any, value: Any) -> Any:
    if choices := attribute.metadata.get("choices"):
        return choices.index(value)
    return enums.NO_SHIP if value is None else value


def _decode_field(attribute: Any, code: float) -> Any:
    if choices := attribute.metadata.get("choices"):
        return choices[int(code)]
    return code if attribute.type is float else None if code == enums.NO_SHIP else int(code)
