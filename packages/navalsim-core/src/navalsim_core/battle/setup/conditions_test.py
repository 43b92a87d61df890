import numpy as np
import pytest

from navalsim_core import STARTS, Battle, Conditions, NavalsimError, Scene, Setup, ShipSetup

LINK = "navalsim://battle?crown=frigate:player&cabal=frigate&seed=7&rules=extended"
CONDITIONS_QUERY = "&wind=12&from=225&range=800&hour=6.5&weather=shifting&start=crown-windward"


def start_battle(ships_per_side=1, **conditions):
    ships = [ShipSetup("frigate", side) for side in ("crown", "cabal") for _ in range(ships_per_side)]
    return Battle(Setup(ships, ruleset="extended", conditions=Conditions(weather="steady", **conditions)))


def test_link_conditions_ignore_case_and_spaces():
    setup = Setup.from_link(LINK + CONDITIONS_QUERY)
    assert setup.conditions == Conditions(
        wind_kn=12, wind_from_deg=225, range_yd=800, hour=6.5, weather="shifting", start="crown-windward"
    )
    assert setup.to_link() == LINK + CONDITIONS_QUERY
    assert Setup.from_link(LINK + CONDITIONS_QUERY.upper().replace("=", "= ").replace("N-W", "N W")) == setup


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (LINK.replace("&rules=extended", "&wind=12"), "no choice of wind; add &rules=extended"),
        (f"{LINK}&wind=fresh", "wind must be a plain number"),
        (f"{LINK}&hour=6,5", "hour must be a plain number"),
        (f"{LINK}&wind=99", "wind_kn must be a finite number from 1 to 60"),
        (f"{LINK}&weather=foul", "choose from steady, shifting, rising"),
    ],
)
def test_invalid_link_conditions_are_rejected(link, message):
    with pytest.raises(NavalsimError, match=message):
        Setup.from_link(link)


def test_launch_conditions_are_allowed_in_setup_but_not_link():
    setup = Setup(
        [ShipSetup("brig", side) for side in ("crown", "cabal")], conditions=Conditions(hour=7, wind_kn=9)
    )
    assert (Battle(setup).snapshot().hour, Battle(setup).snapshot().wind.speed_kn) == (7, pytest.approx(9))
    with pytest.raises(NavalsimError, match="offer no choice of wind"):
        setup.to_link()


@pytest.mark.parametrize("name", STARTS)
def test_start_rotates_with_wind_without_irons_or_overlap(name):
    north, rotated = (start_battle(8, start=name, wind_from_deg=from_deg).snapshot() for from_deg in (0, 250))
    for ship, rotated_ship in zip(north.ships, rotated.ships, strict=True):
        assert rotated_ship.wind_angle_deg == pytest.approx(ship.wind_angle_deg)
        assert abs(rotated_ship.wind_angle_deg) > rotated_ship.no_go_deg
        assert rotated.ranges_m(ship.index) == pytest.approx(north.ranges_m(ship.index))
        assert np.sort(north.ranges_m(ship.index))[1] > 2 * ship.length_m


def test_start_geometry_matches_name():
    for name, sign in (("crown-windward", 1), ("cabal-windward", -1)):
        crown, cabal = start_battle(start=name, range_yd=1000).snapshot().ships
        assert sign * (crown.y_m - cabal.y_m) == pytest.approx(914.4)
    assert {state.y_m for state in start_battle(3, start="lines").snapshot().ships} == {0}


def test_chased_captain_flees_until_caught():
    chase = start_battle(start="chase")
    chase.run(seconds=200)
    assert chase.snapshot().ranges_m(0)[1] > 350
    assert [state.sail for state in chase.snapshot().ships] == ["full", "full"]
    caught = start_battle(start="chase", range_yd=150)
    caught.run(seconds=1800, until_decided=True)
    assert caught.decided


def test_hour_does_not_affect_digest():
    dawn, dusk = start_battle(hour=6), start_battle(hour=18)
    for battle in (dawn, dusk):
        battle.run(seconds=200)
    assert dawn.digest() == dusk.digest()


def test_drawn_conditions_are_seeded_and_round_trip_through_link():
    drawn = [Conditions.drawn(seed) for seed in range(40)]
    assert drawn[3] == Conditions.drawn(3)
    assert len(set(drawn)) > 35
    for conditions in drawn:
        setup = Setup(Setup.from_link(LINK).ships, ruleset="extended", conditions=conditions)
        assert Setup.from_link(setup.to_link()) == setup


def test_record_preserves_conditions(tmp_path):
    battle = Battle(Setup.from_link(LINK + CONDITIONS_QUERY.replace("shifting", "rising")))
    battle.run(seconds=300)
    battle.record().save(tmp_path / "record.json")
    scene = Scene.load(tmp_path / "record.json")
    assert (scene.setup, scene.first_difference_s()) == (battle.setup, None)
