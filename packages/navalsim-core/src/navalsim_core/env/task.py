"""Environment configuration shared by the adapters: options, initial states, rewards and termination."""

from collections.abc import Mapping, Sequence
from typing import Self, TypedDict, Unpack, cast

import numpy as np
from attrs import evolve, frozen

from navalsim_core.battle.battle import Battle
from navalsim_core.battle.setup.conditions import MAX_SEED
from navalsim_core.battle.setup.setup import Setup, ShipSetup
from navalsim_core.battle.user_captains.callback import Captain, check_captain
from navalsim_core.captain.stats import GRADES
from navalsim_core.env.agent_state import BoolArray, Reward, Standing, compute_arrival_reward, fighting_reward
from navalsim_core.env.spaces import SpaceLayout, check_version, get_layout
from navalsim_core.errors import NavalsimError, emit_warning, quote_value
from navalsim_core.rules.modifiers import Modifier
from navalsim_core.rules.rules import Rules, resolve_rules
from navalsim_core.sim.enums import STEP_S, STEPS_PER_S, to_steps
from navalsim_core.snapshot.columns import Floats
from navalsim_core.validation import parse_choice, parse_float, parse_int

_MAX_DURATION_S = 1e9
_MAX_DISTANCE_M = 1e6


class Options(TypedDict, total=False):
    """The keyword arguments of `gym_env`, `parallel_env` and `vector_env`."""

    rules: Rules | None
    """The result of `load_rules`. Defaults to the built-in rules."""
    ruleset: str | None
    """`launch`, or `extended`, which has larger spaces. Defaults to the set-up's rule set."""
    decision_s: float
    """Simulated seconds between actions, rounded to the nearest step. Defaults to 1."""
    time_limit_s: float
    """Simulated seconds after which an episode is truncated. Defaults to 900."""
    reward: Reward
    """A function of the `Standing` before and after an action. Defaults to `fighting_reward`."""
    scatter_m: float
    """The maximum random offset, in x and in y, of a ship with no explicit position. Defaults to 50."""
    scatter_deg: float
    """The maximum random rotation of a ship with no explicit heading. Defaults to 15."""
    opponent: Captain | str | Sequence[Captain | str | None] | None
    """A `Captain` or a grade, for every `npc` enemy of the first agent. `vector_env` also takes a list."""
    arrive_m: float
    """An agent also wins when an enemy is closer than this. Defaults to 0."""
    mark_m: float | None
    """Replaces the `npc` enemies with one moored mark, this far north of the origin. The default reward is
    then 1 per kilometre closed, plus 300 / `time_s` on arrival. By default None."""


class UnknownOptionError(NavalsimError, TypeError):
    """An unknown keyword argument. Frameworks probe for arguments by catching `TypeError`."""


_DEFAULTS = Options(
    rules=None,
    ruleset=None,
    decision_s=1,
    time_limit_s=900,
    scatter_m=50,
    scatter_deg=15,
    opponent=None,
    arrive_m=0,
    mark_m=None,
)


def check_option_names(function_name: str, options: Mapping[str, object]) -> None:
    """Reject unknown `options` in Python's own wording, which frameworks such as TorchRL match."""
    for name in options:
        if name not in Options.__annotations__:
            raise UnknownOptionError(
                f"{function_name}() got an unexpected keyword argument {name!r}; "
                f"the options are {', '.join(Options.__annotations__)}"
            )


@frozen(eq=False)
class Task:
    layout: SpaceLayout
    setup: Setup
    rules: Rules
    agents: tuple[int, ...]  # indices of the player ships
    decision_steps: int
    limit_steps: int
    reward: Reward
    start_poses: Floats  # x, y and heading of each ship before scatter
    pose_scatter: Floats
    arrive_m: float
    captains: Mapping[int, Captain]  # keyed by ship index

    @classmethod
    def from_options(cls, setup_or_link: Setup | str, version: int, **overrides: Unpack[Options]) -> Self:
        check_version(version)
        default_reward = fighting_reward if overrides.get("mark_m") is None else compute_arrival_reward
        options = _DEFAULTS | Options(reward=default_reward) | overrides
        if not callable(options["reward"]):
            raise NavalsimError(
                f"reward must be a function of two Standings, not {quote_value(options['reward'])}"
            )
        rules = resolve_rules(options["rules"])
        setup = setup_or_link if isinstance(setup_or_link, Setup) else Setup.from_link(setup_or_link, rules)
        if options["ruleset"] is not None:
            setup = evolve(setup, ruleset=options["ruleset"])
        if not any(ship.commander == "player" for ship in setup.ships):
            raise NavalsimError("the agents are the player ships, and there are none; mark one as player")
        if options["mark_m"] is not None:
            setup = _place_mark(setup, parse_float(options["mark_m"], "mark_m", 0, _MAX_DISTANCE_M))
        agents = tuple(index for index, ship in enumerate(setup.ships) if ship.commander == "player")
        scatter_m = parse_float(options["scatter_m"], "scatter_m", 0, _MAX_DISTANCE_M)
        scatter_deg = parse_float(options["scatter_deg"], "scatter_deg", 0, 180)
        setup, captains = _assign_opponent(setup, setup.ships[agents[0]].side, options["opponent"])
        return cls(
            get_layout(setup.ruleset),
            setup,
            rules,
            agents,
            parse_duration_steps(options["decision_s"], "decision_s"),
            parse_duration_steps(options["time_limit_s"], "time_limit_s"),
            options["reward"],
            np.array(
                [(ship.x_m, ship.y_m, ship.heading_deg) for ship in Battle(setup, rules).snapshot().ships]
            ),
            np.array([scatter_m, scatter_m, scatter_deg]),
            parse_float(options["arrive_m"], "arrive_m", 0, _MAX_DISTANCE_M),
            captains,
        )

    def check_reset_options(self, options: Mapping[str, object] | None) -> None:
        """Warn if `options` is non-empty. An error would fail PettingZoo's API test, which passes one."""
        if options:
            emit_warning(
                f"reset takes no options, so {quote_value(options)} did nothing; make the env with them"
            )

    def sample_setup(self, rng: np.random.Generator) -> Setup:
        """Return the set-up with a new seed, and random scatter on each position or heading that is None."""
        poses = self.start_poses + self.pose_scatter * rng.uniform(-1, 1, self.start_poses.shape)
        ships = []
        for ship, pose in zip(self.setup.ships, poses.tolist(), strict=True):
            sampled = zip(("x_m", "y_m", "heading_deg"), pose, strict=True)
            ships.append(
                evolve(ship, **{name: value for name, value in sampled if getattr(ship, name) is None})
            )
        return evolve(self.setup, ships=ships, seed=int(rng.integers(MAX_SEED)))

    def evaluate_step(self, before: Standing, after: Standing) -> tuple[Floats, BoolArray, BoolArray]:
        """Return the reward, terminated and truncated arrays for the transition from `before` to `after`."""
        rewards = np.array(self.reward(before, after), float, ndmin=1)
        if rewards.shape != after.time_s.shape:
            raise NavalsimError(f"the reward must give a number for each row, not shape {rewards.shape}")
        if np.count_nonzero(np.isfinite(rewards)) < len(rewards):
            raise NavalsimError("the reward gave None, NaN or infinity; have it return finite numbers")
        terminated = after.struck | after.won
        return rewards, terminated, ~terminated & (after.time_s >= self.limit_steps / STEPS_PER_S)


def _place_mark(setup: Setup, distance_m: float) -> Setup:
    """Replace the `npc` enemies, if any, with a cutter due north of the agents that never moves or strikes.

    The mark is a ship so that agents, captains and the game all observe it.
    """
    side = next(ship.side for ship in setup.ships if ship.commander == "player")
    enemies = [ship for ship in setup.ships if ship.side != side and ship.commander == "npc"]
    if not enemies:
        return setup
    mark = ShipSetup(
        "cutter",
        enemies[0].side,
        commander="none",
        x_m=0,
        y_m=distance_m,
        heading_deg=0,
        sail="none",
        frozen=True,
        modifiers=[Modifier("breaking_loss", multiply=10)],
    )
    ships = [evolve(ship, x_m=ship.x_m or 0) for ship in setup.ships if ship not in enemies]
    return evolve(setup, ships=[*ships, mark])


def _assign_opponent(setup: Setup, side: str, opponent: object) -> tuple[Setup, dict[int, Captain]]:
    """Apply `opponent` to the `npc` enemies of `side`. Return the set-up, and captains by ship index."""
    if opponent is None:
        return setup, {}
    enemy_indices = [
        index for index, ship in enumerate(setup.ships) if ship.side != side and ship.commander == "npc"
    ]
    if not enemy_indices:
        raise NavalsimError(
            f"an opponent takes the npc ships against the {side}, and there are none; add one"
        )
    if isinstance(opponent, str):
        grade = parse_choice(opponent, GRADES, "opponent", ', or give load_captain("FILE.py:NAME")')
        ships = [
            evolve(ship, grade=grade) if index in enemy_indices else ship
            for index, ship in enumerate(setup.ships)
        ]
        return evolve(setup, ships=ships), {}
    check_captain(opponent, "opponent")
    return setup, dict.fromkeys(enemy_indices, cast(Captain, opponent))


def validate_seed(seed: int) -> int:
    return parse_int(seed, "seed", 0, MAX_SEED)


def parse_duration_steps(seconds: float, name: str) -> int:
    return to_steps(parse_float(seconds, name, STEP_S, _MAX_DURATION_S))
