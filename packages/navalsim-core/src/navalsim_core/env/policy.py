"""Adapts a trained policy to the `Captain` protocol."""

from collections.abc import Callable

from attrs import frozen
from numpy.typing import ArrayLike

from navalsim_core.battle.commands import Command
from navalsim_core.battle.permissions import get_captain_command_error
from navalsim_core.battle.user_captains.callback import Captain
from navalsim_core.env.agent_state import Observations, compute_standing
from navalsim_core.env.spaces import SpaceLayout, check_version, get_layout
from navalsim_core.env.task import parse_duration_steps
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.snapshot.snapshot import Snapshot

Policy = Callable[[Observations], ArrayLike]


def as_captain(
    policy: Policy, version: int = 1, *, ruleset: str = "launch", decision_s: float = 1
) -> Captain:
    """Return a `Captain` that commands its ship with the actions from `policy(observation)`.

    Pass the `version`, `ruleset` and `decision_s` used in training. The captain works under either rule set.
    When called every second, the default, it calls `policy` only once per `decision_s`.

    >>> from navalsim_core import Battle, Setup
    >>> battle = Battle(Setup.from_link("navalsim://battle?crown=brig&cabal=brig"))
    >>> battle.appoint(0, as_captain(lambda observation: [5, 0, 0, 0, 0, 0, 0, 0]))
    >>> battle.run(seconds=1)
    >>> battle.snapshot().ships[0].helm
    1.0
    """
    if not callable(policy):
        raise NavalsimError(
            f"policy must be a function from an observation to an action, not {quote_value(policy)}"
        )
    check_version(version)
    return _PolicyCaptain(policy, get_layout(ruleset), parse_duration_steps(decision_s, "decision_s"))


@frozen(eq=False)
class _PolicyCaptain:
    """A stateless captain, timed by `snapshot.step`, so that ships, forks and battles can share it."""

    policy: Policy
    layout: SpaceLayout
    decision_steps: int

    def __call__(self, snapshot: Snapshot, ship_index: int, /) -> list[Command]:
        if snapshot.step % self.decision_steps >= STEPS_PER_S:
            return []
        ship_indices = [snapshot._validate_index(ship_index)]
        standing = compute_standing(
            snapshot._world, snapshot._ships, snapshot._guns, ship_indices, self.layout.width
        )
        codec = self.layout.actions
        choices = codec.parse_action(self.policy(standing.observation[0].copy()))
        return [
            command
            for command in codec.decode_choices(choices)
            if not get_captain_command_error(snapshot, ship_index, command)
        ]
