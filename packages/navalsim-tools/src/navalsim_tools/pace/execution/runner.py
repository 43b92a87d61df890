"""Simulation of one match from its spec to its result. This is the code that workers run."""

import functools
import json
import traceback
from collections.abc import Callable, Sequence

from attrs import asdict, evolve, frozen

from navalsim_core import (
    GRADES,
    SIDES,
    Battle,
    Modifier,
    NavalsimError,
    Rules,
    Setup,
    ShipSetup,
    load_captain,
    load_rules,
)
from navalsim_tools.cli_base import TracedError
from navalsim_tools.data_files import get_effective_value
from navalsim_tools.pace.captains import get_stat_values
from navalsim_tools.pace.execution.collector import MetricsCollector
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.levers import reset_time_scales
from navalsim_tools.pace.matches import historical_actions
from navalsim_tools.pace.matches.match_spec import MatchSpec, StatOverrides, parse_query
from navalsim_tools.pace.matches.scenarios import SCENARIOS


@frozen
class MatchOutput:
    battle: Battle
    collector: MetricsCollector
    result: MatchResult


class MatchRunner:
    """Simulates matches under one `Rules`."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._get_rules = functools.cache(self._build_scenario_rules)
        self._get_wind_deg = functools.cache(lambda setup: Battle(setup, rules).snapshot().wind.from_deg)
        self._captains = {grade: get_stat_values(rules, grade) for grade in GRADES}

    def _build_scenario_rules(self, scenario: str) -> Rules:
        rules = reset_time_scales(self._rules) if SCENARIOS[scenario].real_time else self._rules
        is_action = scenario in historical_actions.ACTIONS
        return historical_actions.add_action_classes(rules, scenario) if is_action else rules

    def create_battle(self, spec: MatchSpec) -> Battle:
        """Return the battle for `spec` at step 0."""
        return Battle(self._build_setup(spec), self._get_rules(spec.scenario))

    def run_match(self, spec: MatchSpec) -> MatchOutput:
        if spec.user_captains:
            return run_with_error_context(self._simulate_match, spec)
        return self._simulate_match(spec)

    def _simulate_match(self, spec: MatchSpec) -> MatchOutput:
        scenario = SCENARIOS[spec.scenario]
        if scenario.hand_set_rival and spec.rival is None:
            hand_set = tuple((stat, value["base"]) for stat, value in self._captains[spec.grade].items())
            spec = evolve(spec, rival=hand_set)
        battle = self.create_battle(spec)
        assign_captains(battle, spec)
        players = [index for index, ship in enumerate(battle.setup.ships) if ship.commander == "player"]
        bots = [scenario.bot(battle, index) for index in players] if scenario.bot else []

        collector = MetricsCollector(battle, scenario.poll_s)
        while not battle.decided and battle.time_s < scenario.limit_s:
            for bot in bots:
                bot.update(collector.snapshot)
            if any(bot.finished for bot in bots):
                break
            battle.run(scenario.poll_s, until_decided=True)
            collector.add_snapshot(battle.snapshot())
            if scenario.until_hit and any(ship.tally.hull_hits for ship in collector.snapshot.ships):
                break

        challenger = spec.challenger if scenario.has_challenger or spec.rival is not None else None
        if len(spec.user_captains) == 1:
            [(challenger, _)] = spec.user_captains
        burthens = {
            side: sum(self._rules.classes[ship.ship_class].burthen_tons for ship in spec.get_ships(side))
            for side in SIDES
        }
        result = MatchResult(
            scenario=spec.scenario,
            crown=spec.crown,
            cabal=spec.cabal,
            seed=spec.seed,
            challenger=battle.setup.ships[players[0]].side if len(players) == 1 else challenger,
            heavier=max(SIDES, key=burthens.__getitem__) if len(set(burthens.values())) > 1 else None,
            findings={name: float(value) for bot in bots for name, value in bot.findings.items()},
            digest=battle.digest(),
            **collector.compute_fields(),
        )
        return MatchOutput(battle, collector, result)

    def _build_setup(self, spec: MatchSpec) -> Setup:
        scenario, base = SCENARIOS[spec.scenario], parse_query(spec.query)
        overrides = asdict(scenario.get_conditions(spec.seed), filter=lambda _, value: value is not None)
        base = evolve(base, ruleset=self._rules.ruleset, conditions=evolve(base.conditions, **overrides))
        ships = scenario.ships(spec, self._get_wind_deg(base))
        ships = [self._configure_captain(_apply_modifiers(ship, spec), spec) for ship in ships]
        return evolve(base, ships=ships, seed=spec.seed)

    def _configure_captain(self, ship: ShipSetup, spec: MatchSpec) -> ShipSetup:
        """Return `ship` with its scenario's grade and stats, plus `spec`'s overrides for that grade."""
        is_challenger = ship.side == spec.challenger
        if grades := SCENARIOS[spec.scenario].grades:
            ship = evolve(ship, grade=grades[0 if is_challenger else 1])
        if captains := SCENARIOS[spec.scenario].captains:
            fixed = self._make_modifiers(captains[0 if is_challenger else 1], ship.grade)
            ship = evolve(ship, modifiers=ship.modifiers + fixed)
        if ship.grade != spec.grade:
            return ship
        overrides = spec.rival if is_challenger and spec.rival is not None else spec.captain
        return evolve(ship, modifiers=ship.modifiers + self._make_modifiers(overrides, spec.grade))

    def _make_modifiers(self, overrides: StatOverrides, grade: str) -> tuple[Modifier, ...]:
        deltas = {stat: value - get_effective_value(self._captains[grade][stat]) for stat, value in overrides}
        return tuple(Modifier(stat, add=delta, source="pace tool") for stat, delta in deltas.items() if delta)


def _apply_modifiers(ship: ShipSetup, spec: MatchSpec) -> ShipSetup:
    added = tuple(modifier for side, modifier in spec.modifiers if side == ship.side)
    return evolve(ship, modifiers=ship.modifiers + added)


@functools.lru_cache(maxsize=2)
def _get_runner(rules_json: str, ruleset: str) -> MatchRunner:
    return MatchRunner(load_rules(json.loads(rules_json), ruleset=ruleset))


def run_batch(rules_json: str, ruleset: str, specs: Sequence[MatchSpec]) -> list[MatchResult]:
    """Simulate `specs`. The rules are passed as JSON text so that a worker can use it as a cache key."""
    return [_get_runner(rules_json, ruleset).run_match(spec).result for spec in specs]


def assign_captains(battle: Battle, spec: MatchSpec) -> None:
    """Assign `spec.user_captains` in `battle`, reloading each file so that no state leaks between matches."""
    for side, captain_spec in spec.user_captains:
        captain = load_captain(captain_spec.location)
        for index, ship in enumerate(battle.setup.ships):
            if ship.side == side:
                battle.appoint(index, captain)


def run_with_error_context[T](run: Callable[[MatchSpec], T], spec: MatchSpec) -> T:
    """Return `run(spec)`, converting a captain's failure to a `TracedError` that identifies the match."""
    try:
        return run(spec)
    except NavalsimError as error:
        trace = traceback.format_exception(error.__cause__) if error.__cause__ else []
        message = str(error)
    except SystemExit:  # otherwise the command would exit silently
        trace, message = [], "a captain called sys.exit; have it return no commands, or raise"
    sides = ", ".join(
        f"{captain_spec.location} as the {side.title()}" for side, captain_spec in spec.user_captains
    )
    context = f"{spec.scenario} {spec.crown}:{spec.cabal}, seed {spec.seed}, with {sides}"
    # Raised outside `except`, so it does not chain a user's exception, which might fail to unpickle.
    raise TracedError(f"in {context}: {message}", "".join(trace))
