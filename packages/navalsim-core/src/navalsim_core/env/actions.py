"""Discrete actions: each integer of an action selects one command, or none, from a menu."""

from collections.abc import Mapping, Sequence
from operator import lt
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navalsim_core.battle.commands import (
    AutoTrim,
    Board,
    Brace,
    Command,
    GunOrder,
    Helm,
    SetSail,
    SetShot,
    SetStaysails,
    Signal,
    pack_command,
)
from navalsim_core.env.compiled.batch_step import select_commands
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.sim import enums
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs
from navalsim_core.sim.state import PackedCommand
from navalsim_core.snapshot.columns import Ints

Menus = Mapping[str, tuple[Command | None, ...]]

_HELM_POSITIONS = (-1, -0.5, 0, 0.5, 1)
_BRACE_ANGLES_DEG = (-90, -30, 0, 30, 90)  # the rig's limit clamps the outer two

MENUS: Menus = MappingProxyType(
    {
        "helm": (None, *map(Helm, _HELM_POSITIONS)),
        "sail": (None, *map(SetSail, enums.SAIL_LEVELS)),
        **{name: (None, *(GunOrder(name, order) for order in enums.GUN_ORDERS)) for name in enums.BATTERIES},
        **{
            group: (None, *(Brace(group, angle) for angle in _BRACE_ANGLES_DEG))
            for group in enums.YARD_GROUPS
        },
        "auto_trim": (None, AutoTrim(False), AutoTrim(True)),
        "signal": (None, *map(Signal, enums.SIGNALS)),
    }
)
"""Trained policies depend on the order of these menus and commands, so it must not change."""

EXTENDED_MENUS: Menus = MappingProxyType(
    {
        **MENUS,
        **{
            f"{name}_shot": (None, *(SetShot(name, shot) for shot in enums.SHOTS)) for name in enums.BATTERIES
        },
        "board": (None, Board(False), Board(True)),
        "staysails": (None, SetStaysails(False), SetStaysails(True)),
    }
)


class ActionCodec:
    """Validates actions and decodes them to the commands in `menus`."""

    def __init__(self, menus: Menus) -> None:
        self.menus = dict(menus)
        self._menu_list = list(menus.values())
        self.sizes = [len(menu) for menu in menus.values()]

    def validate(self, actions: ArrayLike, *batch_shape: int) -> Ints:
        """Return `actions` as int64 rows of `batch_shape`. The compiled loop has no bounds checks."""
        array = self._to_int_array(actions, (*batch_shape, len(self.menus)))
        if (out_of_range := (array < 0) | (array >= self.sizes)).any():
            menu_index = np.argwhere(out_of_range)[0, -1]
            name, max_choice = list(self.menus)[menu_index], self.sizes[menu_index] - 1
            raise NavalsimError(
                f"an action's {name} must be from 0 to {max_choice}, not {array[out_of_range][0]}"
            )
        return array.astype(np.int64, order="C")

    def parse_action(self, action: ArrayLike) -> list[int]:
        """Validate one `action` and return it as a list. Plain Python is faster than NumPy at this size."""
        choices: list[int] = self._to_int_array(action, (len(self.menus),)).tolist()
        if min(choices) < 0 or not all(map(lt, choices, self.sizes, strict=True)):
            self.validate(action)
        return choices

    def decode_choices(self, choices: Sequence[int]) -> list[Command]:
        commands: list[Any] = [None] * len(choices)
        return commands[: select_commands(self._menu_list, choices, commands, 0)]

    def pack_commands(self, ship_indices: Sequence[int]) -> StructArray:
        """Return every packed command for `ship_indices`, indexed by agent, menu and choice."""
        packed = allocate_structs(PackedCommand, (len(ship_indices), len(self.menus), max(self.sizes)))
        for agent_index, ship_index in enumerate(ship_indices):
            for menu_index, menu in enumerate(self.menus.values()):
                for choice, command in enumerate(menu):
                    if command:
                        packed[agent_index, menu_index, choice] = pack_command(0, ship_index, command)
        return packed

    def _to_int_array(self, actions: ArrayLike, shape: tuple[int, ...]) -> Ints:
        try:
            array = np.asarray(actions)
        except ValueError:
            array = np.empty(0)
        if array.shape != shape or array.dtype.kind not in "iu":
            menu_names = ", ".join(self.menus)
            raise NavalsimError(
                f"actions must be integers of shape {shape}, choosing {menu_names}; "
                f"not {quote_value(actions)}"
            )
        return array
