"""Step rate with guns firing and no captains, against the last release's own script in the same run.

Ships sail side by side under players' commands, and crews never break. The two scripts run alternately.
"""

import statistics
import sys
import time

import numpy as np
from _release import extract_release_script, locate_script, print_comparison
from _scenario import RULES, create_parallel_lines, open_fire

from navalsim_core import STEP_S, Battle

CASES = {"Frigate duel": ("frigate", 1, 40), "8 seventy-fours a side": ("seventy-four", 8, 4)}
DURATION_S = 300
ROUND_COUNT, RUN_COUNT = 3, 9


def measure_step_rate(ship_class: str, ships_per_side: int, battle_count: int) -> float:
    """Return ship-steps per CPU second over `battle_count` battles."""
    battles = [
        open_fire(Battle(create_parallel_lines([ship_class] * ships_per_side, seed), RULES))
        for seed in range(battle_count)
    ]
    start_s = time.process_time()
    for battle in battles:
        battle.run(DURATION_S)
    return battle_count * 2 * ships_per_side * DURATION_S / STEP_S / (time.process_time() - start_s)


def main() -> None:
    with extract_release_script("bare_step.py") as release_script:
        scripts = release_script, locate_script("bare_step.py")
        rates = [[script.run("--measure").split() for script in scripts] for _ in range(RUN_COUNT)]
    medians = np.median(np.array(rates, float), axis=0) / 1e6
    print_comparison("Million ship-steps a second", *(dict(zip(CASES, row, strict=True)) for row in medians))


if __name__ == "__main__":
    if "--measure" in sys.argv:
        for case in CASES.values():
            print(statistics.median(measure_step_rate(*case) for _ in range(ROUND_COUNT)))
    else:
        main()
