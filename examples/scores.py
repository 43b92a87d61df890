"""Score captains on the six named tasks, beside random actions and the three grades.

    python examples/scores.py [FIGHTS] [FILE.py:NAME]...

Each takes the agent's ship, from the same starts. It prints the share won and the mean return, as Markdown.
"""

import sys

import gymnasium
import numpy as np
from attrs import evolve

from navalsim_core import GRADES, SetCommander, Setup, load_captain
from navalsim_core.env import TASKS

FIRST_SEED = 1_000_000  # training starts from seeds near 0


def make(task, grade):
    """The task, with a grade for the captain that may take over the agent's ship."""
    setup = Setup.from_link(gymnasium.spec(task).kwargs["setup_or_link"])
    own, *others = setup.ships
    return gymnasium.make(task, setup_or_link=evolve(setup, ships=[evolve(own, grade=grade), *others]))


def fight(env, seed, entrant):
    """Whether `random`, a grade or a captain won one episode, and its return."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    if entrant != "random":
        env.unwrapped.battle.command(0, SetCommander("npc"))
    if callable(entrant):
        env.unwrapped.battle.appoint(0, entrant)
    nothing, total, over = np.zeros(env.action_space.shape, int), 0.0, False
    while not over:
        action = env.action_space.sample() if entrant == "random" else nothing
        _, reward, terminated, truncated, info = env.step(action)
        total, over = total + reward, terminated or truncated
    return info["won"], total


def score(task, entrant, fights):
    env = make(task, entrant if entrant in GRADES else "normal")
    won, total = np.mean([fight(env, FIRST_SEED + row, entrant) for row in range(fights)], axis=0)
    return f"{won:.1%}; {total:+.2f}"


if __name__ == "__main__":
    fights = int(sys.argv[1]) if sys.argv[1:] else 200
    entrants = {it: it for it in ("random", *GRADES)} | {it: load_captain(it) for it in sys.argv[2:]}
    print("| Task |", " | ".join(entrants), "|")
    print("|---" * (1 + len(entrants)) + "|")
    for task in TASKS:
        print(f"| {task} |", " | ".join(score(task, it, fights) for it in entrants.values()), "|", flush=True)
