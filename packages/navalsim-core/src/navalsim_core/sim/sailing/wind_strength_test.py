"""The effects of wind speed and staysails on ship speed."""

from pathlib import Path

import numpy as np
import pytest

from navalsim_core import (
    Battle,
    Conditions,
    Helm,
    NavalsimError,
    SetSail,
    SetStaysails,
    Setup,
    load_rules,
    polar_speed_kn,
)
from navalsim_core.testing.battles import (
    create_extended_battle,
    create_solo_battle,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)

CLASSES = list(load_rules(ruleset="extended").classes)
RELEASED_DATA_DIRECTORY = Path(__file__).parents[6] / "checks" / "released" / "0.1" / "data"
STAYSAIL_RULES = load_feature_rules(staysails_share=0.18, staysails_hands=0.06)


@pytest.mark.parametrize("ship_class", CLASSES)
def test_speed_increases_with_wind_stays_below_it_and_saturates(ship_class):
    winds, angles = np.arange(1, 41), np.arange(80, 181, 10)
    speeds = np.array([polar_speed_kn(ship_class, angles, wind_kn=wind_kn) for wind_kn in winds])
    assert (np.diff(speeds[:20], axis=0) > 0).all()
    assert (speeds.max(axis=1) < winds).all()
    assert (abs(speeds[39] - speeds[29]) < 0.3 * (speeds[19] - speeds[9])).all()
    assert speeds[19].tolist() == polar_speed_kn(ship_class, angles).tolist()


@pytest.mark.parametrize("ship_class", CLASSES)
@pytest.mark.parametrize("wind_kn", [5, 12, 20, 30])
def test_auto_trim_speed_converges_to_polar(ship_class, wind_kn):
    angles = (80, 110, 145, 180)
    ships = [
        make_ship(ship_class, x_m=1e4 * own_ship, heading_deg=own_ship, sail="full", speed_kn=1)
        for own_ship in angles
    ]
    battle = create_extended_battle(None, *ships, wind_kn=wind_kn, weather="steady")
    battle.run(seconds=900)
    for angle in battle.snapshot().ships:
        assert angle.speed_kn == pytest.approx(
            polar_speed_kn(ship_class, angle.wind_angle_deg, battle.rules, wind_kn=wind_kn), rel=0.03
        )


def test_light_wind_reduces_speed_and_turn_rate_in_launch_rules():
    def measure_speed_and_turn(wind_kn):
        battle = Battle(Setup([make_ship(heading_deg=120)], conditions=Conditions(wind_kn=wind_kn)))
        battle.command(0, Helm(1))
        battle.run(seconds=10)
        return np.array([get_ship(battle).speed_kn, get_ship(battle).turn_deg_s])

    assert (measure_speed_and_turn(5) < 0.45 * measure_speed_and_turn(20)).all()


@pytest.mark.filterwarnings("ignore:.*is retired")
@pytest.mark.parametrize("ship_class", ["sloop", "lugger"])
def test_class_from_released_data_slows_in_light_wind(ship_class):
    light, fresh = (
        polar_speed_kn(ship_class, 120, load_rules(RELEASED_DATA_DIRECTORY), wind_kn=wind_kn)
        for wind_kn in (5, 20)
    )
    assert 0 < light < min(5, 0.5 * fresh)


def measure_staysail_gain(ship_class, heading_deg):
    battle = create_extended_battle(
        STAYSAIL_RULES,
        *(make_ship(ship_class, x_m=x, heading_deg=heading_deg, sail="full") for x in (0, 1e4)),
    )
    battle.command(1, SetStaysails(True))
    battle.run(seconds=300)
    return get_ship(battle, 1).speed_kn / get_ship(battle).speed_kn - 1


@pytest.mark.parametrize("ship_class", CLASSES)
def test_staysails_add_speed_close_hauled_but_not_running(ship_class):
    assert 0.05 < measure_staysail_gain(ship_class, STAYSAIL_RULES.classes[ship_class].no_go_deg + 2) < 0.15
    assert abs(measure_staysail_gain(ship_class, 175)) < 0.02


def test_staysails_need_crew_and_time_and_drive_furled_ship():
    battle = create_extended_battle(STAYSAIL_RULES, make_ship())
    base_crew = get_ship(battle).sail_crew.needed
    battle.command(0, SetStaysails(True))
    assert run_until(battle, lambda snapshot: snapshot.ships[0].staysails == 1, interval_s=1) > 10
    assert get_ship(battle).sail_crew.needed == base_crew + 20
    battle.command(0, SetSail("none"))
    battle.run(seconds=200)
    assert get_ship(battle).speed_kn > 2
    battle.command(0, SetStaysails(False))
    battle.run(seconds=30)
    assert (get_ship(battle).staysails, get_ship(battle).sail_crew.needed) == (0, 0)
    with pytest.raises(NavalsimError, match="SetStaysails is not in the launch rules"):
        create_solo_battle().command(0, SetStaysails(True))
