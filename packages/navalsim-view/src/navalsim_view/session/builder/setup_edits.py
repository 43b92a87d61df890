"""The builder's edit operations. Each returns a new `Setup` that can be written as a link."""

import random
from collections.abc import Iterable
from typing import Any

from attrs import evolve

from navalsim_core import GRADES, MOST_OFFICERS, SIDES, Conditions, Rules, Setup, ShipSetup


def create_default_duel() -> Setup:
    return randomize_seed(
        Setup(ships=[ShipSetup("frigate", "crown", commander="player"), ShipSetup("frigate", "cabal")])
    )


def randomize_seed(setup: Setup) -> Setup:
    return evolve(setup, seed=random.getrandbits(32))


def add_ship(setup: Setup, side: str) -> Setup:
    """Append a copy of the last ship of `side`, as an npc."""
    last_ship = [ship for ship in setup.ships if ship.side == side][-1]
    new_ship = ShipSetup(last_ship.ship_class, side, grade=last_ship.grade, officers=last_ship.officers)
    return _replace_ships(setup, [*setup.ships, new_ship])


def remove_ship(setup: Setup, ship_index: int) -> Setup:
    """Remove `ship_index`. If it was the player's, the first remaining ship of its side becomes so."""
    removed_ship, ships = setup.ships[ship_index], [*setup.ships[:ship_index], *setup.ships[ship_index + 1 :]]
    successor_index = next(index for index, ship in enumerate(ships) if ship.side == removed_ship.side)
    setup = _replace_ships(setup, ships)
    return toggle_player(setup, successor_index) if removed_ship.commander == "player" else setup


def get_next_class(class_key: str, step: int, rules: Rules) -> str:
    """Return the class `step` positions after `class_key` in order of burthen, wrapping around."""
    class_keys = sorted(rules.classes, key=lambda class_key: rules.classes[class_key].burthen_tons)
    return class_keys[(class_keys.index(class_key) + step) % len(class_keys)]


def cycle_class(setup: Setup, ship_index: int, step: int, rules: Rules) -> Setup:
    """Change the class of `ship_index` by `step` positions in order of burthen."""
    class_key = get_next_class(setup.ships[ship_index].ship_class, step, rules.under(setup.ruleset))
    return _update_ship(setup, ship_index, ship_class=class_key)


def cycle_grade(setup: Setup, ship_index: int) -> Setup:
    """Change the captain of `ship_index` to the next grade, wrapping around."""
    grade_index = GRADES.index(setup.ships[ship_index].grade)
    return _update_ship(setup, ship_index, grade=GRADES[(grade_index + 1) % len(GRADES)])


def toggle_player(setup: Setup, ship_index: int) -> Setup:
    """Make `ship_index` the only player ship, or make it an npc if it is the player's."""
    return set_player(setup, None if setup.ships[ship_index].commander == "player" else ship_index)


def set_player(setup: Setup, ship_index: int | None) -> Setup:
    """Make `ship_index`, if given, the player's ship, and every other ship an npc."""
    commanders = ("player" if index == ship_index else "npc" for index in range(len(setup.ships)))
    return _replace_ships(
        setup,
        [evolve(ship, commander=commander) for ship, commander in zip(setup.ships, commanders, strict=True)],
    )


def change_ruleset(setup: Setup, ruleset: str, rules: Rules) -> Setup:
    """Convert `setup` to `ruleset`, dropping disabled features. A missing class maps to the nearest size."""
    old_classes, new_rules = rules.under(setup.ruleset).classes, rules.under(ruleset)

    def convert_ship(ship: ShipSetup) -> ShipSetup:
        class_key, tons = ship.ship_class, old_classes[ship.ship_class].burthen_tons
        if class_key not in new_rules.classes:
            class_key = min(new_rules.classes.values(), key=lambda new: abs(new.burthen_tons - tons)).key
        officers = [officer for officer in ship.officers if officer in new_rules.officers]
        return evolve(ship, ship_class=class_key, officers=officers)

    conditions = setup.conditions if new_rules.features.weather else Conditions()
    return evolve(setup, ships=map(convert_ship, setup.ships), ruleset=ruleset, conditions=conditions)


def randomize_conditions(setup: Setup) -> Setup:
    """Derive conditions from the seed. If `setup` already has those, use a new seed."""
    while setup.conditions == Conditions.drawn(setup.seed):
        setup = randomize_seed(setup)
    return evolve(setup, conditions=Conditions.drawn(setup.seed))


def toggle_officer(setup: Setup, ship_index: int, officer: str) -> Setup:
    """Remove `officer` from `ship_index` if present, or else add it if the ship is below the limit."""
    current = setup.ships[ship_index].officers
    officers = [name for name in current if name != officer] if officer in current else [*current, officer]
    return _update_ship(setup, ship_index, officers=officers[:MOST_OFFICERS])


def get_player_index(setup: Setup) -> int:
    """Return the index of the player's ship, or 0 if there is none."""
    return next((ship_index for ship_index, ship in enumerate(setup.ships) if ship.commander == "player"), 0)


def _update_ship(setup: Setup, ship_index: int, **changes: Any) -> Setup:
    ships = list(setup.ships)
    ships[ship_index] = evolve(ships[ship_index], **changes)
    return _replace_ships(setup, ships)


def _replace_ships(setup: Setup, ships: Iterable[ShipSetup]) -> Setup:
    return evolve(setup, ships=sorted(ships, key=lambda ship: SIDES.index(ship.side)))
