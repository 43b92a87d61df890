"""Set-ups and action builders for the environment tests."""

import sys

import numpy as np
import pytest

from navalsim_core import Modifier, Setup
from navalsim_core.env.actions import EXTENDED_MENUS, MENUS
from navalsim_core.env.adapters.parallel import ParallelBattleEnv
from navalsim_core.env.task import Task
from navalsim_core.testing.battles import make_ship

needs_pettingzoo = pytest.mark.skipif(sys.version_info >= (3, 15), reason="PettingZoo excludes Python 3.15")

DUEL = "navalsim://battle?crown=frigate:player&cabal=frigate"

MELEE = Setup(
    [
        make_ship("frigate", "crown"),
        make_ship("brig", "crown", y_m=-200),
        make_ship("cutter", "crown", commander="npc", x_m=-200),
        make_ship("frigate", "cabal", y_m=120),
        make_ship("brig", "cabal", commander="npc", x_m=200, y_m=120),
    ]
)

LOW_MORALE = [Modifier("breaking_loss", multiply=0.2)]


def make_parallel_env(setup, render_mode=None, **options):
    """Build what `parallel_env` returns, whether or not PettingZoo is installed."""
    return ParallelBattleEnv(Task.from_options(setup, 1, **options), render_mode)


def create_alongside_setup(*others, **enemy_overrides):
    """Return a set-up with a frozen frigate, a frozen enemy brig 60 m to port, and `others`."""
    return Setup(
        [make_ship(frozen=True), make_ship("brig", "cabal", y_m=60, frozen=True, **enemy_overrides), *others]
    )


def encode_action(menus=MENUS, /, **commands):
    """Return the action for `commands`, keyed by menu name: `encode_action(helm=Helm(1))`."""
    return np.array([menu.index(commands.get(name)) for name, menu in menus.items()])


def encode_extended_action(**commands):
    return encode_action(EXTENDED_MENUS, **commands)


def label_observation(env, observation):
    return dict(zip(env.observation_names, observation.tolist(), strict=True))


def compute_return(env, action, seed=0):
    """Repeat `action` until the episode ends, and return the total reward. `seed=None` skips the reset."""
    if seed is not None:
        env.reset(seed=seed)
    total, done = 0.0, False
    while not done:
        _, reward, terminated, truncated, _ = env.step(action)
        total, done = total + reward, terminated or truncated
    return total
