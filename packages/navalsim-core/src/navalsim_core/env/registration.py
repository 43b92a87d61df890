"""Registers the built-in tasks with Gymnasium."""

from typing import Any

import gymnasium

from navalsim_core.captain.stats import GRADES
from navalsim_core.env.adapters.single import ENTRY_POINT, ENV_ID, VECTOR_ENTRY_POINT

# Values must be JSON types, because `EnvSpec.to_json` serializes them.
_TASK_KWARGS: dict[str, dict[str, Any]] = {
    "Windward": {
        "setup_or_link": "navalsim://battle?crown=cutter:player&cabal=cutter",
        "mark_m": 700,
        "arrive_m": 200,
    },
    **{
        f"Duel-{grade.title()}": {
            "setup_or_link": f"navalsim://battle?crown=frigate:player&cabal=frigate:{grade}"
        }
        for grade in GRADES
    },
    "OneAgainstTwo": {"setup_or_link": "navalsim://battle?crown=frigate:player&cabal=brig,brig"},
    "Squadron": {
        "setup_or_link": "navalsim://battle?crown=frigate:player,frigate,frigate&cabal=frigate,frigate,frigate",
        "time_limit_s": 1800,
    },
}

TASKS = tuple(f"navalsim/{name}-v1" for name in _TASK_KWARGS)


def register_tasks() -> None:
    """Register every ID. None has `max_episode_steps`, which would override `time_limit_s`."""
    gymnasium.register(ENV_ID, ENTRY_POINT, vector_entry_point=VECTOR_ENTRY_POINT)
    for env_id, kwargs in zip(TASKS, _TASK_KWARGS.values(), strict=True):
        options = {"version": 1, **kwargs}
        gymnasium.register(env_id, ENTRY_POINT, vector_entry_point=VECTOR_ENTRY_POINT, kwargs=options)
