"""The Gymnasium adapter, for one player ship."""

from typing import Any, Unpack

import gymnasium
from gymnasium.envs.registration import EnvSpec
from numpy.typing import ArrayLike

from navalsim_core.battle.battle import Battle
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.env.adapters.base import EnvBase, make_metadata
from navalsim_core.env.agent_state import Observations
from navalsim_core.env.episode import Episode, require_episode
from navalsim_core.env.task import Options, Task, check_option_names, validate_seed
from navalsim_core.errors import NavalsimError

ENV_ID = "navalsim/Battle-v1"
ENTRY_POINT = "navalsim_core.env:gym_env"
VECTOR_ENTRY_POINT = "navalsim_core.env:vector_env"


def gym_env(
    setup_or_link: Setup | str,
    *,
    version: int = 1,
    render_mode: str | None = None,
    **options: Unpack[Options],
) -> BattleEnv:
    """Create a Gymnasium environment for `setup_or_link`, which must have exactly one `player` ship.

    >>> env = gym_env("navalsim://battle?crown=frigate:player&cabal=brig")
    >>> observation, info = env.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
    >>> env.battle.time_s
    1.0
    """
    check_option_names("gym_env", options)
    task = Task.from_options(setup_or_link, version, **options)
    if len(task.agents) > 1:
        raise NavalsimError(f"gym_env takes one player ship, not {len(task.agents)}; use parallel_env")
    env = BattleEnv(task, render_mode)
    spec_kwargs = {"setup_or_link": setup_or_link, "version": version, **options}
    render_kwargs = {"render_mode": env.render_mode} if env.render_mode else {}
    env.spec = EnvSpec(
        ENV_ID, ENTRY_POINT, kwargs=spec_kwargs | render_kwargs, vector_entry_point=VECTOR_ENTRY_POINT
    )
    return env


# `gymnasium.make` reads the entry point's `metadata` to offer the `human` and `rgb_array_list` modes.
gym_env.metadata = make_metadata()  # type: ignore[attr-defined]


class BattleEnv(EnvBase, gymnasium.Env[Observations, ArrayLike]):
    """The environment class that `gym_env` returns."""

    def __init__(self, task: Task, render_mode: str | None) -> None:
        super().__init__(task, render_mode)
        self._episode: Episode | None = None
        self._done = False
        self.observation_space = task.layout.create_observation_space()
        self.action_space = task.layout.create_action_space()

    @property
    def battle(self) -> Battle:
        """The current episode's `Battle`, for inspection, forking or recording."""
        return require_episode(self._episode).battle

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        self._task.check_reset_options(options)
        super().reset(seed=None if seed is None else validate_seed(seed))
        self._episode, self._done = Episode(self._task, self._task.sample_setup(self.np_random)), False
        return self._get_observation_and_info()

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        if self._done:
            raise NavalsimError("the episode is over; call reset()")
        reward, terminated, truncated = require_episode(self._episode).step({self._task.agents[0]: action})
        self._done = terminated.item() or truncated.item()
        observation, info = self._get_observation_and_info()
        return observation, reward.item(), terminated.item(), truncated.item(), info

    def render(self) -> Any:
        return require_episode(self._episode).render_frame() if self._check_render_mode() else None

    def _get_observation_and_info(self) -> tuple[Observations, dict[str, Any]]:
        standing = require_episode(self._episode).standing
        return standing.observation[0].copy(), {"won": standing.won.item()}
