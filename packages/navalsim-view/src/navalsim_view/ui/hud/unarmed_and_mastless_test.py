import pytest

from navalsim_core import Battle, Setup, ShipSetup, load_rules
from navalsim_view.input.bindings import EXTENDED, FIGHTING, SAILING
from navalsim_view.lessons.variables import VARIABLES, ConditionContext
from navalsim_view.testing.game_driver import GameDriver


def create_setup_and_rules(ruleset, changes):
    """Return a duel of two ships of the brig class with `changes`, and its rules."""
    hulk = load_rules(ruleset=ruleset).data()["ships"]["brig"] | changes
    ships = [ShipSetup("hulk", "crown", commander="player"), ShipSetup("hulk", "cabal")]
    return Setup(ships, ruleset=ruleset), load_rules({"ships": {"hulk": hulk}}, ruleset=ruleset)


@pytest.mark.parametrize("ruleset", ["launch", "extended"])
@pytest.mark.parametrize(("changes", "expected"), [({"decks": {}}, "No guns"), ({"masts": 0}, "No masts")])
def test_hud_names_missing_guns_or_masts_and_accepts_every_key(ruleset, changes, expected):
    setup, rules = create_setup_and_rules(ruleset, changes)
    driver = GameDriver(setup, rules=rules)
    driver.tap_keys(*SAILING.keys, *FIGHTING.keys, *EXTENDED.keys, "K", "B", "G")
    driver.advance_time(2)
    assert {"No guns", "No masts"} & set(driver.texts) == {expected}


def test_lesson_variables_of_ship_without_guns_or_masts_are_neutral():
    snapshot = Battle(*create_setup_and_rules("extended", {"decks": {}, "masts": 0})).snapshot()
    context = ConditionContext.from_snapshot(snapshot, 0, 1)
    values = {name: variable.getter(context) for name, variable in VARIABLES.items()}
    names = "port.guns", "port.load", "target.facing_load", "wreck", "strained", "dismasted"
    assert [values[name] for name in names] == [0, 0, 0, 0, False, False]
    assert not values["port.awaiting_better_shot"]
