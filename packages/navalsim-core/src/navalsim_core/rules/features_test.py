import pytest
from attrs import astuple

from navalsim_core import Battle, Features, Modifier, Setup, ShipSetup, load_rules


def test_launch_rules_enable_no_feature_and_extended_rules_enable_all():
    assert load_rules().features == Features()
    assert all(astuple(load_rules(ruleset="extended").features))


@pytest.mark.parametrize(
    ("stat", "value", "feature"),
    [
        ("special_shot", 1, "special_shot"),
        ("grapple_ft", 60, "boarding"),
        ("staysails_share", 0.2, "staysails"),
        ("mast_frailty", 1, "falling_masts"),
        ("carry_kn", 30, "falling_masts"),
        ("heel_deg", 5, "heel"),
        ("least_chance", 0.1, "held_fire"),
    ],
)
def test_modifier_on_one_ship_enables_only_its_feature(stat, value, feature):
    ships = [ShipSetup("brig", "crown"), ShipSetup("brig", "cabal", modifiers=[Modifier(stat, add=value)])]
    assert Battle(Setup(ships)).snapshot().features == Features(**{feature: True})
