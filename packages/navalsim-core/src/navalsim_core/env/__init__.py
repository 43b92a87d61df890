"""Reinforcement learning environments for Gymnasium (single and vector) and PettingZoo.

Requires core's `env` extra. Importing this package registers `navalsim/Battle-v1` and `TASKS` with Gymnasium.
"""

try:
    import gymnasium  # noqa: F401
except ModuleNotFoundError as error:
    error.add_note("navalsim_core.env needs Gymnasium: pip install gymnasium")
    raise

from navalsim_core.env.adapters.parallel import parallel_env
from navalsim_core.env.adapters.single import gym_env
from navalsim_core.env.adapters.vector import vector_env
from navalsim_core.env.agent_state import Standing, fighting_reward
from navalsim_core.env.policy import as_captain
from navalsim_core.env.registration import TASKS, register_tasks
from navalsim_core.env.task import Options

__all__ = [
    "TASKS",
    "Options",
    "Standing",
    "as_captain",
    "fighting_reward",
    "gym_env",
    "parallel_env",
    "vector_env",
]

register_tasks()
