"""The plan of a run: its scenarios, pairs and seeds, parsed from options and expanded to match specs."""

from collections.abc import Iterable

from attrs import frozen

from navalsim_core import SIDES, NavalsimError, Rules, Setup
from navalsim_tools.data_files import match_choice
from navalsim_tools.pace.matches.captain_specs import UserCaptainSpec
from navalsim_tools.pace.matches.historical_actions import ACTIONS
from navalsim_tools.pace.matches.lineups import LineupShip, format_lineup, normalize_lineup, parse_lineup
from navalsim_tools.pace.matches.match_spec import LAUNCH, MatchSpec, Pair, parse_query
from navalsim_tools.pace.matches.scenarios import (
    CHASES,
    CONTACT_SCENARIOS,
    DEFAULT_SCENARIOS,
    SCENARIOS,
    WEATHER_SCENARIOS,
)

_MAX_MATCHES = 1_000_000


def split_list(text: str) -> list[str]:
    """Split the comma-separated `text` into its non-blank items, raising an error if there are none."""
    if not (items := [item for item in text.split(",") if item.strip()]):
        raise NavalsimError("a list is empty; give comma-separated names")
    return items


def parse_scenarios(tokens: list[str], ruleset: str | None = None) -> list[str]:
    """Expand the scenario and group names in `tokens`. `all` omits those that `ruleset` cannot run."""
    available = [name for name, entry in SCENARIOS.items() if ruleset != LAUNCH or not entry.extended]
    groups: dict[str, Iterable[str]] = {
        "default": DEFAULT_SCENARIOS,
        "actions": ACTIONS,
        "contacts": list(CONTACT_SCENARIOS),
        "weathers": [name for name in WEATHER_SCENARIOS if name not in CHASES],
        "chases": CHASES,
        "all": available,
    }
    names = [match_choice(token, [*SCENARIOS, *groups], "scenario") for token in tokens]
    selected = {scenario for name in names for scenario in groups.get(name, [name])}
    return [scenario for scenario in SCENARIOS if scenario in selected]


def parse_pair(text: str, rules: Rules) -> Pair:
    if text.count(":") != 1:
        raise NavalsimError(f"{text.strip()[:60]!r} is not a pair; write CROWN:CABAL, such as frigate:brig")
    crown, cabal = (normalize_lineup(lineup, rules) for lineup in text.split(":"))
    return crown, cabal


def get_pair(setup: Setup) -> Pair:
    """Return the classes, grades and officers of `setup` as two lineups, ignoring its commanders and seed."""
    lineups: dict[str, list[LineupShip]] = {side: [] for side in SIDES}
    for ship in setup.ships:
        lineups[ship.side].append(LineupShip(ship.ship_class, ship.grade, ship.officers))
    return format_lineup(lineups["crown"]), format_lineup(lineups["cabal"])


def parse_pairs(tokens: Iterable[str], rules: Rules) -> list[Pair]:
    """Parse pairs such as `frigate:brig`. The token `mirrors` expands to each class against itself."""
    pairs = []
    for token in tokens:
        mirrors = token.strip().lower() == "mirrors"
        pairs += [(name, name) for name in rules.classes] if mirrors else [parse_pair(token, rules)]
    return list(dict.fromkeys(pairs))


def check_match_count(match_count: int) -> None:
    if match_count > _MAX_MATCHES:
        raise NavalsimError(
            f"that is {match_count:,} fights and the limit is {_MAX_MATCHES:,}; use fewer --seeds"
        )


@frozen
class RunPlan:
    scenarios: list[str]
    pairs: list[Pair] | None
    """None selects each scenario's default pairs."""
    seeds: int
    first_seed: int
    terms: str = ""
    """The link query string shared by every match, without ships and seed, such as `rules=extended`."""

    def __attrs_post_init__(self) -> None:
        parse_query(self.terms)  # validates the query string

    @property
    def ruleset(self) -> str:
        return parse_query(self.terms).ruleset

    def check_allows_user_captain(self) -> None:
        if disallowed := [name for name in self.scenarios if not SCENARIOS[name].allows_user_captain]:
            names = parse_scenarios(["all"], self.ruleset)
            allowed = ", ".join(name for name in names if SCENARIOS[name].allows_user_captain)
            raise NavalsimError(f"{disallowed[0]} has its own challenger; choose from {allowed}")

    def list_matches(self, rules: Rules, challenger: UserCaptainSpec | None = None) -> list[MatchSpec]:
        if challenger:
            self.check_allows_user_captain()
        extended = [name for name in self.scenarios if SCENARIOS[name].extended]
        if extended and self.ruleset == LAUNCH:
            raise NavalsimError(f"{extended[0]} needs the Extended rules; add --rules extended")
        matches = [
            (name, pair)
            for name in self.scenarios
            for pair in (self.pairs if self.pairs and name not in ACTIONS else SCENARIOS[name].pairs(rules))
        ]
        for name, pair in matches:
            if not SCENARIOS[name].squadrons and any(len(parse_lineup(side)) > 1 for side in pair):
                others = ", ".join(key for key, scenario in SCENARIOS.items() if scenario.squadrons)
                raise NavalsimError(
                    f"{name} takes one class a side, not {':'.join(pair)}; choose from {others}"
                )
        check_match_count(len(matches) * self.seeds)
        seeds = range(self.first_seed, self.first_seed + self.seeds)
        return [self.make_match(name, *pair, seed, challenger) for name, pair in matches for seed in seeds]

    def make_match(
        self, scenario: str, crown: str, cabal: str, seed: int, challenger: UserCaptainSpec | None
    ) -> MatchSpec:
        return MatchSpec(scenario, crown, cabal, seed, query=self.terms).with_challenger(challenger)
