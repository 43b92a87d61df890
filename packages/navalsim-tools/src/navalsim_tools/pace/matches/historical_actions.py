"""Nine single-ship actions of 1812 to 1814, for comparing simulated casualties with historical ones.

Each ship's crew, broadside and casualties are from ROOSEVELT, in the chapter given. The winner is the Crown.
"""

from typing import Any, NamedTuple

from attrs import evolve

from navalsim_core import SIDES, Modifier, Rules, ShipSetup, load_rules
from navalsim_tools.data_files import get_effective_value
from navalsim_tools.pace.matches import start_positions
from navalsim_tools.pace.matches.match_spec import MatchSpec


class Combatant(NamedTuple):
    broadside_lb: int
    crew: int
    casualties: int
    """Killed and wounded."""

    @property
    def casualty_fraction(self) -> float:
        return self.casualties / self.crew


class HistoricalAction(NamedTuple):
    date: str
    chapter: str
    ship_class: str
    """The closest built-in class, which supplies both ships' hull, rig and gun types."""
    crown: Combatant
    cabal: Combatant


ACTIONS = {
    f"action-{number}": HistoricalAction(date, chapter, ship_class, Combatant(*winner), Combatant(*loser))
    for number, (date, chapter, ship_class, winner, loser) in enumerate(
        [
            ("19 August 1812", "III", "frigate", (684, 456, 14), (556, 272, 79)),
            ("18 October 1812", "III", "brig", (250, 135, 10), (274, 110, 90)),
            ("25 October 1812", "III", "frigate", (786, 478, 12), (547, 301, 104)),
            ("29 December 1812", "III", "frigate", (654, 475, 34), (576, 426, 150)),
            ("1813", "V", "brig", (279, 135, 3), (210, 122, 38)),
            ("1 June 1813", "V", "frigate", (550, 330, 83), (542, 379, 146)),
            ("August 1813", "V", "brig", (280, 116, 7), (210, 104, 24)),
            ("1814", "VII", "brig", (315, 166, 2), (274, 128, 23)),
            ("28 June 1814", "VII", "brig", (315, 173, 26), (210, 118, 67)),
        ],
        start=1,
    )
}

WINNER_MULTIPLIERS = {"reload_s": 0.7, "dispersion_deg": 0.6, "range_error": 0.6}
"""Stat multipliers for each winner's crew, all tuning guesses. The loser's stats are unmodified."""


def spawn_combatants(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return ships at the standard start, using the classes that `add_action_classes` defines."""
    modifiers = tuple(
        Modifier(stat, multiply=factor, source="a crack crew") for stat, factor in WINNER_MULTIPLIERS.items()
    )
    return [
        evolve(ship, ship_class=f"{spec.scenario}-{ship.side}", modifiers=modifiers * (ship.side == "crown"))
        for ship in start_positions.spawn_lines(spec, wind_deg)
    ]


def add_action_classes(rules: Rules, name: str) -> Rules:
    """Return a copy of `rules` with a ship class for each side of the action `name`."""
    action, data = ACTIONS[name], rules.data()
    for side in SIDES:
        data["ships"][f"{name}-{side}"] = _make_variant(rules, action.ship_class, getattr(action, side))
    return load_rules(data, ruleset=rules.ruleset)


def _make_variant(rules: Rules, parent: str, ship: Combatant) -> dict[str, Any]:
    """Return class data that scales the guns of `parent` to `ship.broadside_lb`, with error diffusion."""
    decks = rules.data()["ships"][parent]["decks"]
    scale, remainder_lb = ship.broadside_lb / rules.classes[parent].broadside_lb, 0.0
    groups = [group for deck in decks.values() for group in deck["guns"]]
    for group in sorted(groups, key=lambda group: -group["pounds"]):
        remainder_lb += scale * group["pounds"] * get_effective_value(group["count"]) / 2
        pair_count = max(0, round(remainder_lb / group["pounds"]))
        remainder_lb -= pair_count * group["pounds"]
        group["count"] = _make_cited_value(2 * pair_count)
    for deck in decks.values():
        deck["guns"] = [group for group in deck["guns"] if group["count"]["base"]]
    stats = {"complement": _make_cited_value(ship.crew)}
    return {"format": 1, "extend": parent, "stats": stats, "decks": decks}


def _make_cited_value(number: int) -> dict[str, Any]:
    return {"base": number, "source": "ROOSEVELT", "confidence": "M"}
