import numpy as np
import pytest

from navalsim_core import GunOrder, SetSail
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_extended_battle,
    get_events,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)

HEEL_RULES = load_feature_rules(heel_deg=7, sill_drop_ft=1.5, wash_share=0.33)


def measure_blanketing(wind_kn=20, **position):
    """Return the wind fraction lost by a ship at `position`, with another at the origin in a north wind."""
    ships = make_ship(frozen=True, sail="full"), make_ship(frozen=True, **position)
    battle = create_extended_battle(
        load_feature_rules(shadow_share=0.6, shadow_heights=4), *ships, wind_kn=wind_kn
    )
    battle.run(seconds=1)
    assert get_ship(battle, 1).wind_kn == pytest.approx(wind_kn * (1 - get_ship(battle, 1).blanketed))
    return get_ship(battle, 1).blanketed


def test_wind_shadow_extends_to_leeward_and_lengthens_in_light_wind():
    assert measure_blanketing(y_m=-50) > measure_blanketing(y_m=-150) > 0 == measure_blanketing(y_m=-250)
    assert measure_blanketing(y_m=50) == measure_blanketing(y_m=-50, x_m=60) == 0
    assert measure_blanketing(5, y_m=-250) > 0


def fire_both_batteries(ship_class, wind_kn, sail="topsails"):
    enemies = [make_ship(side="cabal", y_m=y_m, frozen=True, modifiers=NEVER_STRIKES) for y_m in (200, -200)]
    battle = create_extended_battle(
        HEEL_RULES, make_ship(ship_class, frozen=True, sail=sail), *enemies, wind_kn=wind_kn
    )
    battle.run(seconds=30)
    for battery in ("port", "starboard"):
        battle.command(0, GunOrder(battery, "fire-at-will"))
    battle.run(seconds=90)
    return battle


def test_heel_and_sea_shut_only_lower_lee_ports():
    battle = fire_both_batteries("seventy-four", 32)
    own_ship, guns = get_ship(battle), battle.snapshot().guns
    assert (own_ship.heel_deg > 5, own_ship.port.ports_shut, own_ship.starboard.ports_shut) == (
        True,
        False,
        True,
    )
    expected_shut = [(gun.deck, gun.battery) == ("lower", "starboard") for gun in own_ship.particulars.guns]
    assert (
        guns.port_shut[guns.ship == 0].tolist()
        == np.isinf(guns.fired_at_s[guns.ship == 0]).tolist()
        == expected_shut
    )


@pytest.mark.parametrize(("ship_class", "wind_kn"), [("seventy-four", 12), ("frigate", 32), ("cutter", 32)])
def test_ports_stay_open_in_light_wind_or_without_lower_deck(ship_class, wind_kn):
    assert not fire_both_batteries(ship_class, wind_kn, "full").snapshot().guns.port_shut.any()


def measure_scatter_deg(ship_class, wind_kn, wind_from_deg=0, smoke_scatter=0):
    """Return the standard deviation of the bearing error of shots at a target to the north."""
    target = make_ship("first-rate", "cabal", y_m=300, frozen=True, modifiers=NEVER_STRIKES)
    rules = load_feature_rules(easy_sea=0.2, sea_scatter=2.5, aim_share=0.05, smoke_scatter=smoke_scatter)
    battle = create_extended_battle(
        rules, make_ship(ship_class, frozen=True), target, wind_kn=wind_kn, wind_from_deg=wind_from_deg
    )
    battle.command(0, GunOrder("port", "fire-at-will"))
    battle.run(seconds=120)
    errors_deg = [
        event.bearing_deg - np.degrees(np.arctan2(-event.x_m, 300 - event.y_m))
        for event in get_events(battle, "shot")
    ]
    return np.std((np.array(errors_deg) + 180) % 360 - 180)


@pytest.mark.parametrize(("wind_from_deg", "expected_ratio"), [(0, 2), (60, 1.5), (90, 1), (180, 1)])
def test_smoke_increases_scatter_only_when_firing_to_windward(wind_from_deg, expected_ratio):
    smoky, clear = (
        measure_scatter_deg("frigate", 10, wind_from_deg, smoke_scatter) for smoke_scatter in (1, 0)
    )
    assert smoky / clear == pytest.approx(expected_ratio, rel=0.15)


def test_heavy_sea_increases_scatter_more_for_small_ship():
    assert measure_scatter_deg("cutter", 10) == measure_scatter_deg("cutter", 5)
    small, large = (
        measure_scatter_deg(ship_class, 36) / measure_scatter_deg(ship_class, 10)
        for ship_class in ("cutter", "first-rate")
    )
    assert small > 1.5 * large > 1.5


def test_overpressed_topmast_breaks_unless_sail_is_shortened():
    battle = create_extended_battle(
        load_feature_rules(carry_kn=30, carry_away_s=50), make_ship(heading_deg=135), wind_kn=32
    )
    battle.run(seconds=100)
    assert (get_ship(battle).overpressed, get_ship(battle).carry_kn) == (0, pytest.approx(30))
    battle.command(0, SetSail("full"))
    run_until(battle, lambda snapshot: snapshot.ships[0].overpressed > 0.3, interval_s=1)
    (shortened := battle.fork()).command(0, SetSail("topsails"))
    shortened.run(seconds=200)
    assert (get_ship(shortened).canvas_standing, get_ship(shortened).overpressed) == (1, 0)
    assert run_until(battle, lambda snapshot: snapshot.ships[0].canvas_standing < 1, interval_s=1) > 20
    assert [mast.topmast.fell_to is not None for mast in get_ship(battle).masts] == [False, True, False]
