"""The specification of one match, and the setup that all matches of a plan share.

The shared setup is a link query string without ships or seed, such as `rules=extended`. Core parses it, so a
new link field of `Setup` needs no change here.
"""

import functools

from attrs import evolve, frozen

from navalsim_core import RULESETS, SIDES, Modifier, Setup, ShipSetup
from navalsim_tools.pace.captains import DEFAULT_GRADE
from navalsim_tools.pace.matches.captain_specs import UserCaptainSpec
from navalsim_tools.pace.matches.lineups import LineupShip, parse_lineup

Pair = tuple[str, str]
"""The Crown's and the Cabal's lineup strings. In a duel, each is a class name."""

StatOverrides = tuple[tuple[str, float], ...]
"""(stat, value) overrides of a captain's stats."""

FIRST_TUNING_SEED = 1_000_000
"""`run` uses only lower seeds, so that no report uses a seed that tuning has trained on."""


def get_turn_direction(seed: int) -> int:
    """Return a bot's turn direction for `seed`: 1 (starboard) or -1. Four seeds cover both, on both sides."""
    return 1 if seed // 2 % 2 else -1


@frozen
class MatchSpec:
    """The inputs of one match. Together with the rules, they fully determine its result."""

    scenario: str
    crown: str
    cabal: str
    seed: int
    captain: StatOverrides = ()
    """Stat overrides for the captain under test."""
    rival: StatOverrides | None = None
    """Stat overrides for the challenger's side, replacing `captain`."""
    grade: str = DEFAULT_GRADE
    """The grade of the captain under test, and the default for captains whose scenario sets none."""
    modifiers: tuple[tuple[str, Modifier], ...] = ()
    """(side, modifier) pairs. Each modifier applies to every ship of its side."""
    user_captains: tuple[tuple[str, UserCaptainSpec], ...] = ()
    """(side, captain) pairs. Each user captain commands every ship of its side."""
    query: str = ""
    """The rest of the setup, as a link query string. The runner's rules override its rule set."""

    @property
    def challenger(self) -> str:
        """The side of the bot or rival captain. It alternates with `seed`, to cancel any side advantage."""
        return SIDES[self.seed % 2]

    def with_challenger(self, captain: UserCaptainSpec | None) -> MatchSpec:
        return evolve(self, user_captains=((self.challenger, captain),)) if captain else self

    def get_ships(self, side: str) -> list[LineupShip]:
        return parse_lineup(self.crown if side == "crown" else self.cabal)


LAUNCH = RULESETS[0]

_PLACEHOLDER_SHIPS = [ShipSetup("frigate", side) for side in SIDES]
_BASE_LINK = Setup(_PLACEHOLDER_SHIPS).to_link()


def format_query(setup: Setup) -> str:
    parts = evolve(setup, ships=_PLACEHOLDER_SHIPS, seed=0).to_link().split("&")
    return "&".join(part for part in parts if part not in _BASE_LINK.split("&"))


def format_ruleset_query(ruleset: str) -> str:
    return format_query(Setup([], ruleset=ruleset))


def make_link(query: str) -> str:
    return f"{_BASE_LINK}&{query}"


@functools.cache
def parse_query(query: str) -> Setup:
    return evolve(Setup.from_link(make_link(query)), ships=())
