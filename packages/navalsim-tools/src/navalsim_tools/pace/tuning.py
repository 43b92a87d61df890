"""Tuning of the captain's stats by self-play, with CMA-ES.

A candidate plays a pool of opponents: the hand-set captain, earlier means of the search, bots, and itself.
Its loss combines not winning with penalties for behaviour that makes a match dull to play.
"""

import hashlib
import json
import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import cma
import numpy as np
from attrs import Factory, frozen

from navalsim_core import Migration, NavalsimError, Rules, drop_retired_stats, write_atomically
from navalsim_tools import json_files
from navalsim_tools.data_files import DataDirectories, find_topmost_file, get_effective_value
from navalsim_tools.outputs import make_directory
from navalsim_tools.pace import captains, migrations
from navalsim_tools.pace.execution.executors import WorkerPool
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.matches.match_spec import FIRST_TUNING_SEED, MatchSpec, StatOverrides
from navalsim_tools.pace.matches.scenarios import SCENARIOS

SKILLED_SCENARIOS = ("skilled", "skilled-topsails")
_INITIAL_SIGMA = 0.15  # as a fraction of each stat's range
_BOUND_MARGIN = 1e-3  # keeps a rounded value within its range
_MIN_STATS = 2
_POOL_INTERVAL = 3  # generations between additions to the pool


@frozen
class Objective:
    """Penalty weights for one match, relative to 1 for not winning it. The defaults are tuning guesses."""

    undecided: float = 1
    touch: float = 0.4
    failed_tack: float = 0.3
    share_in_irons: float = 5
    share_parallel: float = 2
    """Per unit fraction of the action, above `parallel_allowed`, with headings within 30°."""
    parallel_allowed: float = 0.35
    minute_of_lull: float = 0.4
    lull_allowed_s: float = 100
    minute_of_fight: float = 0.15
    """Per minute beyond `fight_allowed_s`, because staying at long range wins but is dull."""
    fight_allowed_s: float = 480
    beating_skill: float = 0.3
    """The penalty for beating a skilled bot, since a skilled player should have a fair chance.

    It does not apply to the `hard` grade, which is scored on winning in those scenarios too.
    """

    def compute_loss(self, result: MatchResult, grade: str) -> float:
        won = result.challenger is None or result.struck == result.challenger
        should_lose = result.scenario in SKILLED_SCENARIOS and grade != "hard"
        outcome_cost = self.beating_skill * won if should_lose else float(not won)
        handling_cost = (
            self.touch * (result.ally_touches + result.enemy_touches + result.wreck_touches)
            + self.failed_tack * ((result.tacks_begun or 0) - (result.tacks_made or 0))
            + self.share_in_irons * result.in_irons_s / result.captained_s
            + self.minute_of_lull * max(0, result.max_lull_s - self.lull_allowed_s) / 60
        )
        duration_cost = self.minute_of_fight * max(0, result.duration_s - self.fight_allowed_s) / 60
        parallel_cost = self.share_parallel * max(0, _get_parallel_fraction(result) - self.parallel_allowed)
        # Cap each cost, so that one outlier cannot dominate a generation.
        capped = sum(min(1, cost) for cost in (handling_cost, duration_cost, parallel_cost))
        return outcome_cost + self.undecided * (result.struck is None) + capped


def _get_parallel_fraction(result: MatchResult) -> float:
    """Return the fraction of the action spent sailing parallel; 0 against a bot, which sets the course."""
    if not result.parallel_s or SCENARIOS[result.scenario].bot:
        return 0
    return result.parallel_s / (result.duration_s - (result.first_shot_s or 0))


@frozen
class TuningFile:
    MIGRATIONS: ClassVar[Sequence[Migration]] = migrations.TUNING

    stats: list[str]
    """The stats to tune if `--stats` is not given."""
    objective: Objective = Factory(Objective)
    note: str = ""


def load_tuning(data: DataDirectories) -> TuningFile:
    return json_files.read_file(find_topmost_file(data, "pace/tuning.json"), TuningFile)


def load_default_stats(rules: Rules, data: DataDirectories, grade: str) -> list[str]:
    """Return the tuning file's stats, or the built-in file's if retirement leaves fewer than `_MIN_STATS`."""
    names = load_tuning(data).stats
    stats = captains.parse_stat_names(drop_retired_stats(names, "pace/tuning.json"), rules, grade)
    if len(stats) < _MIN_STATS <= len(set(names)):
        return captains.parse_stat_names(load_tuning(()).stats, rules, grade)
    return stats


@frozen
class SearchConfig:
    """The settings that, together with the rules, fully determine a search."""

    stats: list[str]
    objective: Objective
    population: int
    fights: int
    seed: Any  # an int of any size; the decoder limits an `int` field to 63 bits
    grade: str = captains.DEFAULT_GRADE

    def __attrs_post_init__(self) -> None:
        if len(self.stats) < _MIN_STATS:
            raise NavalsimError(
                "CMA-ES needs two or more stats; for one, try values with `run` and `compare`"
            )


@frozen
class Checkpoint:
    """Saved search state. The search is deterministic, so replaying `losses` restores it."""

    MIGRATIONS: ClassVar[Sequence[Migration]] = migrations.CHECKPOINT

    search: SearchConfig
    rules_digest: str
    losses: list[list[float]] = Factory(list)


class Tuner:
    """A CMA-ES search that saves its checkpoint and its best captain so far in `directory`."""

    def __init__(self, rules: Rules, config: SearchConfig, directory: Path) -> None:
        self._rules, self._config, self._directory = rules, config, directory
        self._captain = captains.get_stat_values(rules, config.grade)
        self._checkpoint_path = directory / "pace" / "checkpoint.json"
        self._checkpoint = self._load_checkpoint()
        make_directory(self._checkpoint_path.parent)
        self._pool = [tuple((stat, float(value["base"])) for stat, value in self._captain.items())]

        self._low = np.array([rules.stats[stat].low for stat in config.stats])
        self._span = np.array([rules.stats[stat].high for stat in config.stats]) - self._low
        current = np.array([get_effective_value(self._captain[stat]) for stat in config.stats])
        start = ((current - self._low) / self._span).clip(_BOUND_MARGIN, 1 - _BOUND_MARGIN)
        normal = np.random.default_rng(config.seed).standard_normal
        options = {
            "bounds": [_BOUND_MARGIN, 1 - _BOUND_MARGIN],
            "popsize": config.population,
            "randn": lambda *shape: normal(shape),
            "seed": math.nan,  # do not reseed NumPy's global RNG
            "verbose": -9,
        }
        self._strategy = cma.CMAEvolutionStrategy(start, _INITIAL_SIGMA, options)
        for losses in self._checkpoint.losses:
            self._update_strategy(self._strategy.ask(), losses)

    @property
    def generation_count(self) -> int:
        return len(self._checkpoint.losses)

    @property
    def best(self) -> StatOverrides:
        """The search distribution's mean. Matches are noisy, so the best candidate is unreliable."""
        return self._decode_point(self._strategy.result.xfavorite)

    def run_generation(
        self, workers: WorkerPool, on_progress: Callable[[int], object], today: str
    ) -> list[float]:
        """Evaluate one generation on `workers`, save the checkpoint, and return each candidate's loss."""
        candidates = self._strategy.ask()
        specs = [spec for point in candidates for spec in self._build_matches(self._decode_point(point))]
        results = workers.run_matches(self._rules, specs, on_progress)
        objective, grade = self._config.objective, self._config.grade
        match_losses = np.array([objective.compute_loss(result, grade) for result in results])
        losses: list[float] = match_losses.reshape(len(candidates), -1).mean(axis=1).round(6).tolist()
        self._update_strategy(candidates, losses)
        self._checkpoint.losses.append(losses)
        self._save_progress(today)
        return losses

    def _update_strategy(self, candidates: Sequence[Any], losses: list[float]) -> None:
        self._strategy.tell(candidates, losses)
        if self._strategy.countiter % _POOL_INTERVAL == 0:
            self._pool.append(self.best)

    def _decode_point(self, point: Any) -> StatOverrides:
        values = self._low + point * self._span
        return tuple(
            (stat, float(f"{value:.4g}")) for stat, value in zip(self._config.stats, values, strict=True)
        )

    def _build_matches(self, captain: StatOverrides) -> list[MatchSpec]:
        """Return the matches for `captain`. A generation's candidates share opponents and seeds."""
        rng = random.Random(f"{self._config.seed} {self.generation_count}")
        classes, hand_set = list(self._rules.classes), self._pool[0]
        specs = []
        for index in range(self._config.fights):
            ship_class, random_class = classes[(index + index // 10) % len(classes)], rng.choice(classes)
            scenario, enemy_class, rival = (
                ("standard", ship_class, hand_set),
                ("standard", ship_class, rng.choice(self._pool)),
                (rng.choice(("standard", "weather-gage", "close")), random_class, None),
                ("standard", ship_class, hand_set),
                (rng.choice(("holds-course", "circles", "lies-still", "weaver")), ship_class, None),
                ("standard", ship_class, hand_set),
                (rng.choice(("awkward", "weather-gage", "close")), ship_class, rng.choice(self._pool)),
                (rng.choice(("standard", "weather-gage")), ship_class, None),
                ("standard", ship_class, hand_set),
                (rng.choice(SKILLED_SCENARIOS), ship_class, None),
            )[index % 10]
            seed = rng.randrange(FIRST_TUNING_SEED, 2**32)
            specs.append(
                MatchSpec(scenario, ship_class, enemy_class, seed, captain, rival, self._config.grade)
            )
        return sorted(specs, key=lambda spec: spec.scenario)

    def _load_checkpoint(self) -> Checkpoint:
        digest = hashlib.sha256(json.dumps(self._rules.data(), sort_keys=True).encode()).hexdigest()
        if not self._checkpoint_path.exists():
            if (self._directory / "captain.json").exists():
                raise NavalsimError(f"{self._directory}: already holds a captain.json; change --output")
            return Checkpoint(self._config, digest)
        saved = json_files.read_file(self._checkpoint_path, Checkpoint)
        if (saved.search, saved.rules_digest) != (self._config, digest):
            raise NavalsimError(
                f"{self._checkpoint_path}: began with other rules or options; repeat them or change --output"
            )
        return saved

    def _save_progress(self, today: str) -> None:
        reason = "Tuned by self-play with `navalsim-pace tune`."
        tuned = {
            stat: self._captain[stat] | {"game": value, "why": reason, "when": today}
            for stat, value in self.best
        }
        document = captains.update_captain_data(self._rules, self._config.grade, tuned)
        with (
            write_atomically(self._directory / "captain.json") as captain_path,
            write_atomically(self._checkpoint_path) as checkpoint_path,
        ):
            captain_path.write_bytes(
                json_files.format_json(document, depth=3, is_inline=lambda item: "base" in item).encode()
            )
            checkpoint_path.write_bytes(json_files.serialize_file(self._checkpoint).encode())
