"""Observation and action spaces of environment version 1. Any change to them requires a new version."""

from typing import Any

import numpy as np
from attrs import frozen
from gymnasium import spaces

from navalsim_core.env.actions import EXTENDED_MENUS, MENUS, ActionCodec
from navalsim_core.env.agent_state import LAUNCH_WIDTH, OBSERVATION_NAMES
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules.rules import parse_ruleset

VERSION = 1


@frozen(eq=False)
class SpaceLayout:
    """The observation width and action menus of one rule set."""

    width: int  # the number of leading `Observation` elements exposed
    actions: ActionCodec

    @property
    def names(self) -> tuple[str, ...]:
        return OBSERVATION_NAMES[: self.width]

    def create_observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (self.width,), np.float32)

    def create_action_space(self) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete(self.actions.sizes)


_LAYOUTS = {
    "launch": SpaceLayout(LAUNCH_WIDTH, ActionCodec(MENUS)),
    "extended": SpaceLayout(len(OBSERVATION_NAMES), ActionCodec(EXTENDED_MENUS)),
}


def get_layout(ruleset: str) -> SpaceLayout:
    return _LAYOUTS[parse_ruleset(ruleset)]


def check_version(version: object) -> None:
    if version == 0:
        raise NavalsimError(
            "environment version 0 was removed; pass version=1, which has the same spaces and a new reward"
        )
    if version != VERSION:
        raise NavalsimError(
            f"unknown version {quote_value(version)} of the environment; pass version={VERSION}"
        )
