"""The speed of the review and of autosave. With `accuracy [DUELS]`, the review's accuracy instead."""

import random
import statistics
import sys
import time

import numpy as np

from navalsim_core import RULESETS, Battle, Scene, SetCommander, Setup, iter_reviews, warm_up
from navalsim_core.review.rollouts import Moment

FIRST_SEED = 70_000
ROLLOUT_COUNT = 32
ROUND_COUNT = 3
TIMEOUT_S = 3600
CLASSES = ("cutter", "brig", "frigate", "seventy-four", "first-rate")
LINE = "first-rate,seventy-four,seventy-four,seventy-four,frigate,frigate,brig,cutter"

type Sample = tuple[float, float, float, float]
"""The estimate, the Crown's morale, the Cabal's morale, and the outcome."""


def start_battle(ships: str, ruleset: str, seed: int) -> Battle:
    return Battle(
        Setup.from_link(f"navalsim://battle?crown={ships}&cabal={ships}&rules={ruleset}&seed={seed}")
    )


def record_battle(ships: str, ruleset: str, seed: int) -> Scene:
    battle = start_battle(ships, ruleset, seed)
    battle.run(seconds=TIMEOUT_S, until_decided=True)
    return battle.record()


def time_review(record: Scene, *, coarse: bool) -> tuple[float, float]:
    """Return the wall and CPU seconds until the graph is complete or, if `coarse`, spans the battle."""
    start_s, start_cpu_s = time.perf_counter(), time.process_time()
    for review in iter_reviews(record):
        gaps_s = np.diff(review.time_s)
        if coarse and len(gaps_s) and review.time_s[0] == 0 and gaps_s.max() <= record.duration_s / 4:
            break
    return time.perf_counter() - start_s, time.process_time() - start_cpu_s


def measure_speed() -> None:
    for ruleset in RULESETS:
        for label, ships, count in (("a duel, whole", "frigate", 3), ("8 against 8, coarse", LINE, 1)):
            records = [record_battle(ships, ruleset, FIRST_SEED + index) for index in range(count)]
            wall_s, cpu_s = zip(
                *(time_review(record, coarse=ships == LINE) for record in records), strict=True
            )
            print(
                f"{ruleset}, {label}: {statistics.median(wall_s):.1f} s, "
                f"and {statistics.median(cpu_s):.1f} s of CPU time (at most {max(cpu_s):.1f})"
            )


def measure_autosave() -> None:
    """Print the CPU time of one save, after 30 minutes of 8 against 8 with a command each second."""
    battle = start_battle(LINE, "extended", FIRST_SEED)
    for second in range(1800):
        if second == 1795:
            battle.record()
        battle.command(0, SetCommander("npc"))
        battle.run(seconds=1)
    start_s = time.process_time()
    build_record = battle.defer_record()
    deferred_s = time.process_time()
    build_record().to_json()
    frame_ms, worker_ms = 1000 * (deferred_s - start_s), 1000 * (time.process_time() - deferred_s)
    print(f"an autosave: {frame_ms:.2f} ms in the frame, and {worker_ms:.0f} ms on the worker thread")


def sample_moment(duel_index: int, round_index: int) -> Sample:
    """Estimate an even duel at a random time. Each round takes another of its equal parts."""
    ship_class, ruleset = CLASSES[duel_index % len(CLASSES)], RULESETS[duel_index % len(RULESETS)]
    battle = start_battle(ship_class, ruleset, FIRST_SEED + duel_index)
    finished = battle.fork()
    finished.run(seconds=TIMEOUT_S, until_decided=True)
    part = (duel_index + round_index) % ROUND_COUNT + random.Random(f"{duel_index} {round_index}").random()
    battle.run(seconds=finished.time_s * part / ROUND_COUNT)
    moment = Moment.from_battle(battle)
    estimate = statistics.mean(moment.run_rollout("crown", seed) for seed in range(ROLLOUT_COUNT))
    crown, cabal = moment.snapshot.ships
    return estimate, crown.morale, cabal.morale, float(finished.winner == "crown") if finished.winner else 0.5


def measure_accuracy(duel_count: int) -> None:
    samples: list[Sample] = []
    for round_index in range(ROUND_COUNT):
        samples += [sample_moment(duel_index, round_index) for duel_index in range(duel_count)]
        print(f"{duel_count} duels, {len(samples)} moments")
        print_accuracy(samples)


def print_accuracy(samples: list[Sample]) -> None:
    estimates, crown_morale, cabal_morale, outcomes = np.array(samples).T
    # The baseline's slope is fitted to these same outcomes, which favours it.
    slopes = np.linspace(0, 20, 201)[:, None]
    baselines = 1 / (1 + np.exp(slopes * (cabal_morale - crown_morale)))
    print(f"Brier score: {np.mean((estimates - outcomes) ** 2):.3f}")
    print(f"from morale alone: {np.mean((baselines - outcomes) ** 2, axis=1).min():.3f}")
    for fifth in range(5):
        mask = np.minimum(estimates * 5, 4).astype(int) == fifth
        print(
            f"{20 * fifth} to {20 * fifth + 20}%: {mask.sum()} moments, "
            f"estimated {estimates[mask].mean():.1%}, won {outcomes[mask].mean():.1%}"
        )


if __name__ == "__main__":
    warm_up()
    match sys.argv[1:]:
        case ["accuracy", *count]:
            measure_accuracy(int(count[0]) if count else 200)
        case _:
            measure_speed()
            measure_autosave()
