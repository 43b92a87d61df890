"""Sweep a lever: how does the time to reload change the length of a duel?

A battle releases the GIL while it runs, so plain threads use every core.
"""

import statistics
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from navalsim_core import Battle, Setup, load_rules


def minutes(rules, seed):
    battle = Battle(Setup.from_link(f"navalsim://battle?crown=frigate&cabal=frigate&seed={seed}"), rules)
    battle.run(until_decided=True)
    return battle.time_s / 60


with ThreadPoolExecutor() as pool:
    for scale in (0.05, 0.1, 0.2, 0.4):
        lever = {"base": scale, "mark": "tuning guess"}
        rules = load_rules({"levers": {"time_scales": {"reload": lever}}})
        median = statistics.median(pool.map(partial(minutes, rules), range(12)))
        print(f"reload at {scale:4.0%} of its historical time: a duel takes {median:4.1f} minutes")
