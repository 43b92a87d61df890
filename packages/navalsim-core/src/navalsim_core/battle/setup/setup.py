"""`Setup` and `ShipSetup`: the ships, seed, rule set and conditions that a battle starts from."""

from collections.abc import Iterable
from typing import Self

from attrs import field, fields, frozen

from navalsim_core.battle.setup.conditions import MAX_SEED, Conditions
from navalsim_core.battle.setup.link import LinkShip, ParsedLink, format_link, parse_link
from navalsim_core.captain.stats import DEFAULT_GRADE, GRADES
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules.loading.overlays import LAUNCH
from navalsim_core.rules.modifiers import Modifier
from navalsim_core.rules.officers import MOST_OFFICERS
from navalsim_core.rules.rules import Rules, parse_ruleset, resolve_rules
from navalsim_core.rules.ship_class import LineTally
from navalsim_core.sim.enums import COMMANDERS, MAX_SHIPS_PER_SIDE, SAIL_LEVELS, SIDES
from navalsim_core.validation import (
    create_bool_field,
    create_choice_field,
    create_float_field,
    create_int_field,
    parse_choice,
    parse_int,
    parse_items,
    to_kebab_case,
)

MAX_SHIPS = len(SIDES) * MAX_SHIPS_PER_SIDE
"""The maximum number of ships in a battle."""

MAX_COORDINATE_M = 1e7
_MAX_SPEED_KN = 40


def _normalize_class_name(name: str) -> str:
    """Normalize `name` only. `Battle` checks that the class exists, since that depends on the rules."""
    return to_kebab_case(name) if isinstance(name, str) else resolve_rules(None)._parse_class_key(name)


def parse_side(name: str) -> str:
    return parse_choice(name, SIDES, "side")


def _validate_officers(names: Iterable[str]) -> tuple[str, ...]:
    """Normalize `names`, and check their count and uniqueness. `Battle` checks them against the rules."""
    if isinstance(names, str):
        raise NavalsimError(f"officers must be a list, such as [{quote_value(names)}]")
    officers = tuple(map(to_kebab_case, parse_items(names, str, "officers")))
    if len(officers) > MOST_OFFICERS:
        raise NavalsimError(f"a ship has {len(officers)} officers; the maximum is {MOST_OFFICERS}")
    for name in officers:
        if officers.count(name) > 1:
            raise NavalsimError(f"a ship has the officer {quote_value(name)} twice; keep one")
    return officers


def _parse_modifiers(values: Iterable[Modifier]) -> tuple[Modifier, ...]:
    return parse_items(values, Modifier, "modifiers")


@frozen(repr=False)
class ShipSetup:
    """One ship's initial state. A field left as None takes its value from the starting formation.

    By default the lines run north to south, with the Crown heading east and the Cabal west, each at the speed
    that its `sail` gives. A `frozen` ship keeps its position and heading, but is otherwise simulated.
    """

    ship_class: str = field(converter=_normalize_class_name)
    side: str = field(converter=parse_side)
    commander: str = create_choice_field(COMMANDERS, "commander", default="npc", kw_only=True)
    x_m: float | None = create_float_field(-MAX_COORDINATE_M, MAX_COORDINATE_M, default=None, kw_only=True)
    y_m: float | None = create_float_field(-MAX_COORDINATE_M, MAX_COORDINATE_M, default=None, kw_only=True)
    heading_deg: float | None = create_float_field(-36_000, 36_000, default=None, kw_only=True)
    speed_kn: float | None = create_float_field(-_MAX_SPEED_KN, _MAX_SPEED_KN, default=None, kw_only=True)
    sail: str = create_choice_field(SAIL_LEVELS, "sail level", default="topsails", kw_only=True)
    frozen: bool = create_bool_field(default=False, kw_only=True)
    modifiers: tuple[Modifier, ...] = field(default=(), converter=_parse_modifiers, kw_only=True)
    grade: str = create_choice_field(GRADES, "grade", default=DEFAULT_GRADE, kw_only=True)
    """The skill of its built-in captain: `easy`, `normal` or `hard`. It does not change the ship's stats."""
    officers: tuple[str, ...] = field(default=(), converter=_validate_officers, kw_only=True)
    """Up to three keys of `Rules.officers`. Extended rules only."""

    def __repr__(self) -> str:
        options = "".join(
            f", {attribute.name}={value!r}"
            for attribute in fields(ShipSetup)
            if attribute.kw_only and (value := getattr(self, attribute.name)) != attribute.default
        )
        return f"ShipSetup({self.ship_class!r}, {self.side!r}{options})"


def _validate_ships(values: Iterable[ShipSetup]) -> tuple[ShipSetup, ...]:
    ships = parse_items(values, ShipSetup, "ships")
    for side in SIDES:
        parse_int(
            sum(ship.side == side for ship in ships), f"the count of {side} ships", 0, MAX_SHIPS_PER_SIDE
        )
    return ships


def _validate_conditions(conditions: Conditions | None) -> Conditions:
    if conditions is not None and not isinstance(conditions, Conditions):
        raise NavalsimError(
            f"conditions must be a Conditions, such as Conditions(wind_kn=12), not {quote_value(conditions)}"
        )
    return conditions or Conditions()


@frozen
class Setup:
    """A battle's `ships`, up to 64 per side, and the `seed` for all its random numbers.

    >>> Setup([ShipSetup("frigate", "crown", commander="player"), ShipSetup("brig", "cabal")], 7).to_link()
    'navalsim://battle?crown=frigate:player&cabal=brig&seed=7'
    """

    ships: tuple[ShipSetup, ...] = field(converter=_validate_ships)
    seed: int = create_int_field(0, MAX_SEED, default=0)
    ruleset: str = field(default=LAUNCH, converter=parse_ruleset, kw_only=True)
    """`launch` or `extended`."""
    conditions: Conditions = field(default=Conditions(), converter=_validate_conditions, kw_only=True)

    @classmethod
    def from_link(cls, link: str, rules: Rules | None = None) -> Self:
        """Parse `link`, which may be in any letter case, percent-encoded, or inside a sentence or markup."""
        parsed = parse_link(link, resolve_rules(rules))
        ships = [ShipSetup(**entry._asdict()) for entry in parsed.ships]
        return cls(ships, parsed.seed, ruleset=parsed.ruleset, conditions=parsed.conditions)

    def to_link(self) -> str:
        """Return a link that parses to this set-up. Raise `NavalsimError` if a link cannot represent it."""
        entries = [LinkShip(*(getattr(ship, name) for name in LinkShip._fields)) for ship in self.ships]
        link = format_link(ParsedLink(entries, self.seed, self.ruleset, self.conditions))
        if link is None or self.ships != tuple(ShipSetup(**entry._asdict()) for entry in entries):
            raise NavalsimError(
                "a link holds only classes, grades, officers and one player, with the crown's ships first; "
                "save any other set-up as a scene"
            )
        if self.ruleset == LAUNCH and any(ship.officers for ship in self.ships):
            raise NavalsimError('the launch rules have no officers; give the set-up ruleset="extended"')
        return link

    def tally(self, side: str, rules: Rules | None = None) -> LineTally:
        """Return the ship count, gun count and broadside weight of `side`, which is `crown` or `cabal`."""
        side, rules = parse_side(side), resolve_rules(rules).under(self.ruleset)
        classes = [
            rules.classes[rules._parse_class_key(ship.ship_class)] for ship in self.ships if ship.side == side
        ]
        return LineTally(
            len(classes),
            sum(ship_class.gun_count for ship_class in classes),
            sum(ship_class.broadside_lb for ship_class in classes),
        )
