"""The Gymnasium vector adapter, which steps many battles per call on a thread pool."""

from collections.abc import Sequence
from typing import Any, Unpack

import numba
import numpy as np
from attrs import evolve
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from navalsim_core.battle.setup.setup import Setup
from navalsim_core.env.adapters.base import EnvBase, make_metadata
from navalsim_core.env.agent_state import BoolArray, Observations, Standing, concatenate_standings
from navalsim_core.env.batch import BattleBatch
from navalsim_core.env.episode import EpisodeBatch
from navalsim_core.env.task import Options, Task, check_option_names, validate_seed
from navalsim_core.errors import NavalsimError
from navalsim_core.snapshot.columns import Floats, Ints
from navalsim_core.validation import parse_choice, parse_int

_MAX_BATTLES = 65_536
_MAX_THREADS = 1024
_MAX_EPISODE_STEPS = 2**63 - 1
_AUTORESET_MODES = {
    "next-step": AutoresetMode.NEXT_STEP,
    "same-step": AutoresetMode.SAME_STEP,
    "disabled": AutoresetMode.DISABLED,
}


def vector_env(
    setup_or_link: Setup | str | Sequence[Setup | str],
    num_envs: int,
    *,
    version: int = 1,
    threads: int | None = None,
    autoreset_mode: AutoresetMode | str = "next-step",
    max_episode_steps: int | None = None,
    render_mode: str | None = None,
    **options: Unpack[Options],
) -> VectorBattleEnv:
    """Create a Gymnasium vector environment with `num_envs` rows, one per agent.

    A battle's agents occupy consecutive rows, so `num_envs` must be a multiple of its player ship count.
    `threads` defaults to the core count, and never changes a result. A list of set-ups or of opponents is
    assigned to battles cyclically. `autoreset_mode` is `next-step`, `same-step` or `disabled`. An episode is
    truncated after `max_episode_steps` steps, unless that is None or -1.

    >>> env = vector_env("navalsim://battle?crown=frigate:player&cabal=brig", 8)
    >>> observations, infos = env.reset(seed=1)
    >>> observations, rewards, terminated, truncated, infos = env.step(env.action_space.sample())
    >>> observations.shape
    (8, 114)
    >>> env.close()
    """
    check_option_names("vector_env", options)
    tasks = [
        Task.from_options(setup, version, **options | Options(opponent=opponent))
        for setup, opponent in _broadcast_pairs(setup_or_link, options.get("opponent"))
    ]
    if max_episode_steps is not None and max_episode_steps != -1:
        step_count = parse_int(max_episode_steps, "max_episode_steps", 1, _MAX_EPISODE_STEPS)
        tasks = [
            evolve(task, limit_steps=min(task.limit_steps, step_count * task.decision_steps))
            for task in tasks
        ]
    agent_count, *other_counts = sorted({len(task.agents) for task in tasks})
    if other_counts:
        raise NavalsimError(
            f"a batch's set-ups need as many player ships each, not {agent_count} and {other_counts[0]}"
        )
    if len({task.setup.ruleset for task in tasks}) > 1:
        raise NavalsimError(
            "a batch's set-ups need one rule set, since each has its own spaces; give ruleset"
        )
    row_count = parse_int(num_envs, "num_envs", 1, _MAX_BATTLES * agent_count)
    battle_count, remainder = divmod(row_count, agent_count)
    if remainder:
        raise NavalsimError(f"num_envs must be a multiple of the {agent_count} player ships, not {num_envs}")
    if battle_count < len(tasks):
        raise NavalsimError(
            f"num_envs must be at least {len(tasks) * agent_count}, to run each set-up and opponent"
        )
    if threads is None:
        threads = numba.config.NUMBA_NUM_THREADS  # the cores that this process may use
    threads = parse_int(threads, "threads", 1, _MAX_THREADS)
    mode = parse_choice(getattr(autoreset_mode, "value", autoreset_mode), _AUTORESET_MODES, "autoreset_mode")
    return VectorBattleEnv(tasks, battle_count, threads, _AUTORESET_MODES[mode], render_mode)


vector_env.metadata = make_metadata()  # type: ignore[attr-defined]


def _broadcast_pairs(*arguments: Any) -> list[tuple[Any, ...]]:
    """Zip set-ups with opponents, repeating either if it is a single value."""
    setups, opponents = ([*value] if isinstance(value, list | tuple) else [value] for value in arguments)
    pair_count = max(len(setups), len(opponents))
    if not {len(setups), len(opponents)} <= {1, pair_count} - {0}:
        raise NavalsimError(
            f"give one set-up or opponent, or as many of each; not {len(setups)} and {len(opponents)}"
        )
    return [(setups[index % len(setups)], opponents[index % len(opponents)]) for index in range(pair_count)]


class VectorBattleEnv(EnvBase, VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """The environment class that `vector_env` returns.

    All rows of a battle end together, when its last agent is done. An agent that strikes earlier gets zero
    reward from then on, and its `infos["acted"]` is False.
    """

    def __init__(
        self,
        tasks: Sequence[Task],
        battle_count: int,
        thread_count: int,
        mode: AutoresetMode,
        render_mode: str | None,
    ) -> None:
        super().__init__(tasks[0], render_mode, autoreset_mode=mode)
        layout, agent_count = self._task.layout, len(self._task.agents)
        self.num_envs = battle_count * agent_count
        self.single_observation_space = layout.create_observation_space()
        self.single_action_space = layout.create_action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._tasks, self._autoreset_mode = tasks, mode
        self._task_slices = [slice(offset, None, len(tasks)) for offset in range(len(tasks))]
        rows = [
            np.arange(self.num_envs).reshape(battle_count, agent_count)[task_slice]
            for task_slice in self._task_slices
        ]
        self._row_order = np.concatenate(rows).ravel().argsort()
        self._batches = [
            EpisodeBatch(task) if task.captains else BattleBatch(task, len(task_rows), thread_count)
            for task, task_rows in zip(tasks, rows, strict=True)
        ]
        self._rngs: dict[int, np.random.Generator] = {}
        self._active = np.zeros((battle_count, agent_count), bool)
        self._standing: Standing | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Restart every battle, or those whose rows `options["reset_mask"]` selects.

        An integer `seed` gives battle `n` the seed plus `n`. A list gives each its own, or None.
        """
        options = dict(options or {})
        restarting = self._parse_reset_mask(options.pop("reset_mask", None))
        self._task.check_reset_options(options)
        if seed is not None:
            self._seed_battles(seed, restarting)
        standing = self._restart_battles(restarting)
        infos = _build_infos(standing, np.zeros(self.num_envs, bool))
        row_mask = np.repeat(restarting, len(self._task.agents))
        return standing.observation.copy(), {key: column & row_mask for key, column in infos.items()}

    def step(self, actions: ArrayLike) -> tuple[Observations, Floats, BoolArray, BoolArray, dict[str, Any]]:
        before, shape = self._require_standing(), self._active.shape
        choices = self._task.layout.actions.validate(actions, self.num_envs).reshape(*shape, -1)
        running = np.asarray(self._active.any(axis=1))
        if self._autoreset_mode is AutoresetMode.DISABLED and not running.all():
            raise NavalsimError(
                f"battle {running.argmin()} is over and autoreset_mode is disabled; "
                'call reset(options={"reset_mask": terminated | truncated})'
            )
        choices[~self._active] = 0
        acted = self._active.flatten()
        after = self._advance_battles(choices, running, restarting=~running)
        rewards, terminated, truncated = self._task.evaluate_step(before, after)
        self._active &= ~(terminated | truncated).reshape(shape) | ~acted.reshape(shape)
        done = np.repeat(~self._active.any(axis=1), shape[1])
        rewards, terminated, truncated = np.where(acted, rewards, 0), terminated & done, truncated & done
        infos = _build_infos(after, acted)
        if self._autoreset_mode is AutoresetMode.SAME_STEP and done.any():
            infos |= _build_final_infos(after, acted, done) | {"won": infos["won"] & ~done}
            after = self._restart_battles(done[:: shape[1]])
        return after.observation.copy(), rewards, terminated, truncated, infos

    def render(self) -> Any:
        """Return one RGB frame per row."""
        if not self._check_render_mode():
            return None
        self._require_standing()
        locations = (divmod(battle_index, len(self._batches)) for battle_index in range(len(self._active)))
        frames = (self._batches[batch_index].render_frame(slot) for slot, batch_index in locations)
        return tuple(frame.copy() for frame in frames for _ in self._task.agents)

    def close_extras(self, **kwargs: Any) -> None:
        for batch in self._batches:
            batch.close()

    def _require_standing(self) -> Standing:
        if self._standing is None:
            raise NavalsimError("there are no battles yet; call reset() first")
        return self._standing

    def _parse_reset_mask(self, reset_mask: ArrayLike | None) -> BoolArray:
        """Convert a mask of rows to a mask of battles. None selects every battle."""
        if reset_mask is None:
            return np.ones(len(self._active), bool)
        self._require_standing()
        mask = np.asarray(reset_mask)
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise NavalsimError(f"reset_mask must be a boolean array of shape ({self.num_envs},)")
        mask = mask.reshape(self._active.shape)
        if (mask != mask[:, :1]).any():
            raise NavalsimError(f"reset_mask must select all {mask.shape[1]} rows of a battle, or none")
        return mask[:, 0]

    def _seed_battles(self, seed: Any, restarting: BoolArray) -> None:
        battle_count = len(self._active)
        seeds = [value if value is None else validate_seed(value) for value in np.ravel(seed).tolist()]
        if np.ndim(seed) == 0:
            seeds = [validate_seed(seed) + battle_index for battle_index in range(battle_count)]
            super().reset(seed=seeds[0])
        if len(seeds) != battle_count:
            raise NavalsimError(f"give one seed, or one for each of {battle_count} battles, not {len(seeds)}")
        for battle_index, battle_seed in enumerate(seeds):
            if battle_seed is not None and restarting[battle_index]:
                self._rngs[battle_index] = np.random.default_rng(battle_seed)

    def _restart_battles(self, restarting: BoolArray) -> Standing:
        """Restart the battles that `restarting` selects, and step none."""
        no_actions = np.zeros((*self._active.shape, len(self.action_menus)), np.int64)
        return self._advance_battles(no_actions, np.zeros(len(self._active), bool), restarting)

    def _advance_battles(self, actions: Ints, running: BoolArray, restarting: BoolArray) -> Standing:
        """Restart the battles that `restarting` selects, and step those that `running` selects."""
        if self.closed:
            raise NavalsimError("the environment is closed; make another")
        for battle_index in np.flatnonzero(restarting).tolist():
            slot, batch_index = divmod(battle_index, len(self._batches))
            task = self._tasks[batch_index]
            if battle_index not in self._rngs:
                self._rngs[battle_index] = np.random.default_rng()
            self._batches[batch_index].reset_battle(slot, task.sample_setup(self._rngs[battle_index]))
            self._active[battle_index] = True
        standings = [
            batch.step(actions[task_slice], running[task_slice])
            for batch, task_slice in zip(self._batches, self._task_slices, strict=True)
        ]
        self._standing = concatenate_standings(standings, self._row_order)
        return self._standing


def _build_infos(standing: Standing, acted: BoolArray) -> dict[str, Any]:
    """Return the info dict, with the `_key` mask that Gymnasium requires for each key."""
    all_rows = np.ones_like(acted)
    return {"acted": acted, "_acted": all_rows, "won": standing.won & acted, "_won": all_rows.copy()}


def _build_final_infos(standing: Standing, acted: BoolArray, done: BoolArray) -> dict[str, Any]:
    """Return the `final_obs` and `final_info` entries for the `done` rows under same-step autoreset."""
    observations = np.full(len(done), None, object)
    for row in np.flatnonzero(done):
        observations[row] = standing.observation[row].copy()
    infos = {key: column & done for key, column in _build_infos(standing, acted).items()}
    return {"final_obs": observations, "_final_obs": done, "final_info": infos, "_final_info": done.copy()}
