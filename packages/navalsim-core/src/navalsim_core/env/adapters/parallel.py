"""The PettingZoo adapter, with one agent for each player ship."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from navalsim_core.battle.battle import Battle
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.env.adapters.base import EnvBase
from navalsim_core.env.agent_state import Observations
from navalsim_core.env.episode import Episode, get_state_size, require_episode
from navalsim_core.env.task import Options, Task, check_option_names, validate_seed
from navalsim_core.env.top_down_renderer import Frame
from navalsim_core.errors import NavalsimError, quote_value

try:
    from pettingzoo import ParallelEnv
except ModuleNotFoundError:
    ParallelEnv = object

Infos = dict[str, dict[str, Any]]


def parallel_env(
    setup_or_link: Setup | str,
    *,
    version: int = 1,
    render_mode: str | None = None,
    **options: Unpack[Options],
) -> ParallelBattleEnv:
    """Create a PettingZoo parallel environment whose agents are the `player` ships, named by side and index.

    It requires PettingZoo, which has no release for Python 3.15.

    >>> env = parallel_env("navalsim://battle?crown=frigate:player&cabal=brig")
    >>> observations, infos = env.reset(seed=1)
    >>> env.agents
    ['crown_0']
    """
    if ParallelEnv is object:
        raise NavalsimError(
            "parallel_env requires PettingZoo, which has no release for Python 3.15; "
            "pip install pettingzoo on Python 3.14, or use vector_env"
        )
    check_option_names("parallel_env", options)
    return ParallelBattleEnv(Task.from_options(setup_or_link, version, **options), render_mode)


class ParallelBattleEnv(EnvBase, ParallelEnv):  # type: ignore[misc]
    """The environment class that `parallel_env` returns."""

    def __init__(self, task: Task, render_mode: str | None) -> None:
        super().__init__(task, render_mode, name="navalsim_v1")
        self._rng: np.random.Generator | None = None
        self._episode: Episode | None = None
        self._ship_indices = {
            f"{task.setup.ships[ship_index].side}_{ship_index}": ship_index for ship_index in task.agents
        }
        self.possible_agents = list(self._ship_indices)
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: task.layout.create_observation_space() for agent in self._ship_indices
        }
        self.action_spaces = {agent: task.layout.create_action_space() for agent in self._ship_indices}
        self.state_space = spaces.Box(-1, 1, (get_state_size(task),), np.float32)

    @property
    def battle(self) -> Battle:
        """The current episode's `Battle`, for inspection, forking or recording."""
        return require_episode(self._episode).battle

    def observation_space(self, agent: str) -> spaces.Space[Observations]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observations], Infos]:
        self._task.check_reset_options(options)
        if seed is not None:
            self._rng = np.random.default_rng(validate_seed(seed))
        self._rng = self._rng or np.random.default_rng()  # not in __init__, so that copies differ
        self._episode = Episode(self._task, self._task.sample_setup(self._rng))
        self.agents = self.possible_agents.copy()
        return self._get_observations_and_infos()

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Observations], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        episode = require_episode(self._episode)
        if not isinstance(actions, Mapping) or actions.keys() - self._ship_indices.keys():
            raise NavalsimError(f"actions must be a dict by agent, {self.agents}, not {quote_value(actions)}")
        if not self.agents:
            return {}, {}, {}, {}, {}
        results = episode.step(
            {self._ship_indices[agent]: actions[agent] for agent in self.agents if agent in actions}
        )
        rewards, terminated, truncated = (self._key_by_agent(column.tolist()) for column in results)
        observations, infos = self._get_observations_and_infos()
        self.agents = [agent for agent in self.agents if not (terminated[agent] or truncated[agent])]
        return observations, rewards, terminated, truncated, infos

    def state(self) -> Observations:
        """Return the global state: each ship's side, struck flag, position and observation, concatenated."""
        return require_episode(self._episode).get_global_state()

    def render(self) -> Frame | None:
        return require_episode(self._episode).render_frame() if self._check_render_mode() else None

    def _get_observations_and_infos(self) -> tuple[dict[str, Observations], Infos]:
        standing = require_episode(self._episode).standing
        infos = [{"won": won} for won in standing.won.tolist()]
        return self._key_by_agent([row.copy() for row in standing.observation]), self._key_by_agent(infos)

    def _key_by_agent(self, rows: list[Any]) -> dict[str, Any]:
        return {
            agent: row for agent, row in zip(self._ship_indices, rows, strict=True) if agent in self.agents
        }
