"""Episodes that expose a full `Battle`, for inspection, forking, recording and user captains."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from navalsim_core.battle.battle import Battle
from navalsim_core.battle.commands import Signal
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.env.agent_state import (
    BoolArray,
    Observations,
    Standing,
    compute_standing,
    concatenate_standings,
)
from navalsim_core.env.batch import BattleBatch
from navalsim_core.env.task import Task
from navalsim_core.env.top_down_renderer import Frame, render_top_down
from navalsim_core.errors import NavalsimError
from navalsim_core.sim.enums import STEP_S
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.snapshot.columns import Floats, Ints

_STATE_PREFIX_SIZE = 4  # side, struck, x and y, before each ship's observation
_HALF_OFFSET_M = 500.0  # the offset from the ships' centroid that normalizes to 0.5

_AgentChoices = Sequence[Sequence[int]]


class _LoggedBattle:
    """A `Battle` behind the interface of a one-row `BattleBatch`. It logs each command that it applies."""

    def __init__(self, task: Task, setup: Setup) -> None:
        self._task, self.battle = task, Battle(setup, task.rules)

    def step(self, actions: Sequence[_AgentChoices], running: bool) -> Standing:
        self.apply(actions[0])
        task = self._task
        return compute_standing(*self.get_arrays(0), task.agents, task.layout.width, task.arrive_m)

    def apply(self, agent_choices: _AgentChoices) -> None:
        task, battle = self._task, self.battle
        for ship_index, choices in zip(task.agents, agent_choices, strict=True):
            for command in task.layout.actions.decode_choices(choices):
                # The simulation ignores a signal that is not the flagship's, but `command` would raise.
                if not isinstance(command, Signal) or not battle._get_command_error(ship_index, command):
                    battle.command(ship_index, command)
        battle.run(seconds=STEP_S * max(0, min(task.decision_steps, task.limit_steps - battle._engine.step)))

    def get_arrays(self, battle_index: int) -> tuple[StructArray, StructArray, StructArray]:
        engine = self.battle._engine
        return engine.world, engine.ships, engine.guns


class Episode:
    """One episode. It runs as a one-row `BattleBatch`, three times as fast, until `battle` is first read."""

    def __init__(self, task: Task, setup: Setup) -> None:
        self._task, self._setup = task, setup
        self._action_log: list[_AgentChoices] = []  # kept to re-simulate the episode as a `Battle`
        self._backend: BattleBatch | _LoggedBattle = BattleBatch(task, battle_count=1, thread_count=1)
        self._backend.reset_battle(0, setup)
        for ship_index, captain in task.captains.items():
            self.battle.appoint(ship_index, captain)
        self.standing = self._observe_ships(task.agents)

    @property
    def battle(self) -> Battle:
        if isinstance(self._backend, BattleBatch):
            backend = _LoggedBattle(self._task, self._setup)
            for agent_choices in self._action_log:
                backend.apply(agent_choices)
            self._backend, self._action_log = backend, []
        return self._backend.battle

    def step(self, actions: Mapping[int, ArrayLike]) -> tuple[Floats, BoolArray, BoolArray]:
        """Apply `actions` and return each agent's reward, terminated flag and truncated flag."""
        before = self.standing
        self.advance(actions)
        return self._task.evaluate_step(before, self.standing)

    def advance(self, actions: Mapping[int, ArrayLike]) -> None:
        """Apply `actions`, keyed by ship index, and run to the next decision. All are validated first."""
        codec = self._task.layout.actions
        agent_choices = [
            codec.parse_action(actions[ship_index]) if ship_index in actions else [0] * len(codec.menus)
            for ship_index in self._task.agents
        ]
        self.standing = self._backend.step([agent_choices], True)
        if isinstance(self._backend, BattleBatch):
            self._action_log.append(agent_choices)

    def get_global_state(self) -> Observations:
        _, ships, _ = self._backend.get_arrays(0)
        offsets = [ships[axis] - ships[axis].mean() for axis in ("x_m", "y_m")]
        positions = [offset / (abs(offset) + _HALF_OFFSET_M) for offset in offsets]
        observations = self._observe_ships(range(len(ships))).observation
        columns = ships["side"], ships["struck"], *positions, observations
        return np.column_stack(columns).astype(np.float32).ravel()

    def render_frame(self) -> Frame:
        engine = self.battle._engine
        return render_top_down(
            engine.world[0], engine.ships, engine.live_balls, engine.event_buffer.get_window().samples
        )

    def _observe_ships(self, ship_indices: Sequence[int]) -> Standing:
        task = self._task
        return compute_standing(*self._backend.get_arrays(0), ship_indices, task.layout.width, task.arrive_m)


class EpisodeBatch:
    """The `BattleBatch` interface over separate episodes, for user captains, which may read event history."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._episodes: dict[int, Episode] = {}

    def reset_battle(self, battle_index: int, setup: Setup) -> None:
        self._episodes[battle_index] = Episode(self._task, setup)

    def step(self, actions: Ints, running: BoolArray) -> Standing:
        for battle_index in np.flatnonzero(running).tolist():
            self._episodes[battle_index].advance(
                dict(zip(self._task.agents, actions[battle_index], strict=True))
            )
        return concatenate_standings([episode.standing for episode in self._episodes.values()])

    def render_frame(self, battle_index: int) -> Frame:
        return self._episodes[battle_index].render_frame()

    def close(self) -> None:
        self._episodes.clear()


def get_state_size(task: Task) -> int:
    return len(task.setup.ships) * (_STATE_PREFIX_SIZE + task.layout.width)


def require_episode(episode: Episode | None) -> Episode:
    if episode is None:
        raise NavalsimError("there is no battle yet; call reset() first")
    return episode
