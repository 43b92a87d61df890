import pytest

from navalsim_core import Battle, Helm, NavalsimError, Setup, ShipSetup, load_rules
from navalsim_core.testing.battles import (
    create_extended_battle,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)

RULES = load_feature_rules()


def test_brigantine_combines_square_fore_and_gaff_main():
    brig, brigantine, cutter = (
        get_ship(create_extended_battle(RULES, make_ship(ship_class)))
        for ship_class in ("brig", "brigantine", "cutter")
    )
    assert brig.no_go_deg > brigantine.no_go_deg > cutter.no_go_deg
    assert [ship.particulars.fore_and_aft_groups for ship in (brig, brigantine, cutter)] == [
        (),
        ("main",),
        ("fore", "main"),
    ]
    assert [len(ship.particulars.fore_and_aft_groups) for ship in (brig, brigantine, cutter)] == [0, 1, 2]
    assert brigantine.fore.angle_deg == pytest.approx(brig.fore.angle_deg, abs=2)
    assert brigantine.main.angle_deg == pytest.approx(cutter.main.angle_deg, abs=2)


@pytest.mark.parametrize("helm", [-1, 1], ids=["tack", "wear"])
def test_brigantine_tacks_and_wears_on_helm_alone(helm):
    battle = create_extended_battle(RULES, make_ship("brigantine", heading_deg=64, sail="full"))
    battle.command(0, Helm(helm))
    run_until(
        battle, lambda snapshot: 62 < snapshot.ships[0].wind_angle_deg < 90, timeout_s=90, interval_s=0.5
    )
    assert get_ship(battle).speed_kn > 0


def test_schooner_can_be_defined_by_data_overlay():
    data = RULES.data()
    schooner = {
        "rigs": {"schooner": data["rigs"]["brigantine"] | {"fore_and_aft": [" Fore", "MAIN"]}},
        "polars": {"schooner": data["polars"]["cutter"]},
        "ships": {"schooner": {"extend": "brigantine", "rig": "schooner"}},
    }
    ships = [ShipSetup("schooner", side) for side in ("crown", "cabal")]
    battle = Battle(Setup(ships, ruleset="extended"), load_rules({"extended": schooner}))
    battle.run(until_decided=True)
    assert (battle.decided, get_ship(battle).particulars.fore_and_aft_groups) == (True, ("fore", "main"))
    with pytest.raises(NavalsimError, match="fore_and_aft: unknown sail group 'mizzen'"):
        load_rules({"rigs": {"square": {"fore_and_aft": ["mizzen"]}}})


def test_launch_rules_reject_brigantine_and_suggest_extended():
    with pytest.raises(NavalsimError, match="have no brigantine; add &rules=extended"):
        Setup.from_link("navalsim://battle?crown=brigantine&cabal=brig")
