"""Agent decisions per second in the learning environments, including resets, and the cost of a snapshot.

Frigates take random actions, one decision per second. Each result is the median of several rounds, which
together span more than one episode.
"""

import statistics
import time
from collections.abc import Callable

from step import create_engaged_battle, time_call_us

from navalsim_core import SIDES, Setup, ShipSetup
from navalsim_core.env import gym_env, vector_env

VERSUS_CAPTAIN = "navalsim://battle?crown=frigate:player&cabal=frigate"
SELF_PLAY = Setup([ShipSetup("frigate", side, commander="player") for side in SIDES])
BATCH_SIZE = 512
ROUND_COUNT = 5


def measure_step_rate(step: Callable[[object], object], actions: list[object]) -> float:
    def time_round() -> float:
        start_s = time.perf_counter()
        for action in actions:
            step(action)
        return len(actions) / (time.perf_counter() - start_s)

    return statistics.median(time_round() for _ in range(ROUND_COUNT))


def measure_vector_rate(setup: Setup | str, thread_count: int) -> float:
    env = vector_env(setup, BATCH_SIZE, threads=thread_count)
    env.reset(seed=0)
    env.action_space.seed(0)
    rate = BATCH_SIZE * measure_step_rate(env.step, [env.action_space.sample() for _ in range(200)])
    env.close()
    return rate


def measure_single_rate(*, read_battle: bool) -> float:
    """Return one environment's step rate. With `read_battle`, it also keeps its commands and events."""
    env = gym_env(VERSUS_CAPTAIN)
    env.reset(seed=0)
    env.action_space.seed(0)

    def step_env(action: object) -> None:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
        if read_battle:
            _ = env.battle

    return measure_step_rate(step_env, [env.action_space.sample() for _ in range(2000)])


if __name__ == "__main__":
    print("Decisions a second")
    print(
        f"One environment: {measure_single_rate(read_battle=False):,.0f}; with its battle read, "
        f"{measure_single_rate(read_battle=True):,.0f}"
    )
    for name, setup in {"against the captain": VERSUS_CAPTAIN, "in self-play": SELF_PLAY}.items():
        one, two = measure_vector_rate(setup, thread_count=1), measure_vector_rate(setup, thread_count=2)
        print(f"{BATCH_SIZE} agents {name}: {one:,.0f} on one thread, {two:,.0f} on two")
    battle = create_engaged_battle()
    print(f"A snapshot with all 16 ships read: {time_call_us(lambda: battle.snapshot().ships):.0f} µs")
