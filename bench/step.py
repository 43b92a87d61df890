"""Step rate with captains and gunnery, and the cost of a snapshot and a fork.

Each battle runs from the standard start until a side has struck. Each result is the median of its rounds.
The last release's own script runs first, for the baseline.
"""

import functools
import os
import statistics
import subprocess
import sys
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from _release import extract_release_script, parse_metrics, print_comparison

from navalsim_core import SIDES, STEP_S, Battle, Setup, ShipSetup, warm_up

ROUND_COUNT = 5
MAX_DURATION_S = 1800


def create_battle(ship_class: str, ships_per_side: int, seed: int = 0, ruleset: str = "launch") -> Battle:
    ships = [ShipSetup(ship_class, side) for side in SIDES for _ in range(ships_per_side)]
    return Battle(Setup(ships, seed, ruleset=ruleset))


def measure_step_rate(
    ship_class: str, ships_per_side: int, battle_count: int, thread_count: int = 1, ruleset: str = "launch"
) -> float:
    def run_battle(battle: Battle) -> float:
        battle.run(MAX_DURATION_S, until_decided=True)
        return battle.time_s / STEP_S * 2 * ships_per_side

    def time_round() -> float:
        battles = [create_battle(ship_class, ships_per_side, seed, ruleset) for seed in range(battle_count)]
        with ThreadPoolExecutor(thread_count) as pool:
            start_s = time.perf_counter()
            return sum(pool.map(run_battle, battles)) / (time.perf_counter() - start_s)

    return statistics.median(time_round() for _ in range(ROUND_COUNT))


def measure_extended_cost(ship_class: str, ships_per_side: int, battle_count: int) -> float:
    """Return the Launch step rate over the Extended one. They alternate, so that speed drift affects both."""
    measure_rate = functools.partial(measure_step_rate, ship_class, ships_per_side, battle_count)
    return statistics.median(measure_rate() / measure_rate(ruleset="extended") for _ in range(ROUND_COUNT))


def measure_interpreted_rate() -> float:
    """Return the step rate of 45 s of a close frigate duel. A whole battle is too slow without the JIT."""
    battle = Battle(
        Setup(
            [ShipSetup("frigate", side, x_m=0, y_m=150 * side_index) for side_index, side in enumerate(SIDES)]
        )
    )
    start_s = time.perf_counter()
    battle.run(seconds=45)
    return 2 * battle.time_s / STEP_S / (time.perf_counter() - start_s)


def measure_hard_captain_frames() -> list[float]:
    """Return the stepping time in ms of each frame of a fleet action, at 8× and 60 frames per second.

    Each is the minimum over three identical runs, which excludes operating system pauses.
    """

    def time_frames() -> list[float]:
        battle = Battle(
            Setup([ShipSetup("seventy-four", side, grade="hard") for side in SIDES for _ in range(8)])
        )
        frames_ms = []
        while not battle.decided and battle.time_s < MAX_DURATION_S:
            start_s = time.perf_counter()
            battle.run(seconds=3 * STEP_S)
            frames_ms.append(1000 * (time.perf_counter() - start_s))
        return frames_ms

    return [*map(min, time_frames(), time_frames(), time_frames(), strict=True)]


def create_engaged_battle() -> Battle:
    battle = create_battle("seventy-four", 8)
    battle.run(seconds=540)
    return battle


def time_call_us(function: object) -> float:
    return 1e6 * statistics.median(timeit.repeat(function, number=200, repeat=ROUND_COUNT)) / 200


def main() -> None:
    with extract_release_script("step.py") as release_script:
        release_output = release_script.run()
    warm_up()
    frames_ms, battle = measure_hard_captain_frames(), create_engaged_battle()
    command = [sys.executable, __file__, "--interpreted"]
    interpreted_rate = float(subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}))

    def measure_millions(*arguments: Any) -> float:
        return measure_step_rate(*arguments) / 1e6

    # Each row has a metric's name, its pattern in the release's output, and its current value.
    rows = [
        ("Million ship-steps/s, duel", "Frigate duel +#", measure_millions("frigate", 1, 40)),
        ("  8 a side", "8 seventy-fours a side +#", measure_millions("seventy-four", 8, 8)),
        ("  64 a side", "64 seventy-fours a side +#", measure_millions("seventy-four", 64, 1)),
        ("  8 a side, two threads", "two threads: #", measure_millions("seventy-four", 8, 16, 2)),
        ("Ship-steps/s, duel, interpreted", "interpreted: #", interpreted_rate),
        (
            "Extended ÷ Launch cost, duel",
            "Extended costs #",
            measure_extended_cost("frigate", 1, battle_count=10),
        ),
        (
            "Extended ÷ Launch cost, 8 a side",
            "in a duel, and #",
            measure_extended_cost("seventy-four", 8, battle_count=1),
        ),
        ("16 hard captains at 8×, mean ms", "# ms a frame", statistics.mean(frames_ms)),
        ("16 hard captains at 8×, worst ms", "# at worst", max(frames_ms)),
        ("16 ships, fork µs", "fork #", time_call_us(battle.fork)),
        ("16 ships, snapshot µs", "snapshot #", time_call_us(battle.snapshot)),
        ("  with every ship read", "ship objects: #", time_call_us(lambda: battle.snapshot().ships)),
    ]
    baseline = parse_metrics(release_output, {name: pattern for name, pattern, _ in rows})
    print_comparison("Step", baseline, {name: value for name, _, value in rows})


if __name__ == "__main__":
    if "--interpreted" in sys.argv:
        print(measure_interpreted_rate())
    else:
        main()
