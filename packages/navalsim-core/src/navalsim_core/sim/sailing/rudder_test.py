import numpy as np
import pytest

from navalsim_core import Battle, Helm, Modifier, Setup, ShipSetup
from navalsim_core.testing.battles import (
    CLASSES,
    command_all,
    create_solo_battle,
    create_spaced_battle,
    get_ship,
    load_fixed_rules,
    run_until,
)

parametrize_classes = pytest.mark.parametrize("ship_class", CLASSES)

NO_WINDAGE = tuple(Modifier(stat, multiply=0) for stat in ("windage", "beam_windage", "fall_off"))
"""Modifiers that remove all wind forces from a ship with no sail set."""


def measure_turn_rates(ship_class, speeds_kn, seconds):
    """Return the turn rate after `seconds` of full starboard helm, for each initial speed in `speeds_kn`."""
    battle = create_spaced_battle(
        ship_class, [{"speed_kn": speed_kn} for speed_kn in speeds_kn], sail="none", modifiers=NO_WINDAGE
    )
    command_all(battle, Helm(1))
    battle.run(seconds=seconds)
    return np.array([ship.turn_deg_s for ship in battle.snapshot().ships])


@parametrize_classes
def test_rudder_travel_time_is_equal_in_both_directions(ship_class):
    battle = create_solo_battle(ship_class)
    battle.command(0, Helm(-1))
    travel_s = run_until(
        battle, lambda snapshot: snapshot.ships[0].rudder_deg == -snapshot.ships[0].rudder_limit_deg
    )
    battle.command(0, Helm(0))
    assert run_until(battle, lambda snapshot: snapshot.ships[0].rudder_deg == 0) == pytest.approx(travel_s)
    assert 0.5 < travel_s < 2


def test_frigate_responds_to_helm_in_2_s_and_bears_away_in_40_s():
    battle = create_solo_battle("frigate", sail="full")
    battle.command(0, Helm(1))
    battle.run(seconds=2)
    assert get_ship(battle).heading_deg > 92
    assert get_ship(battle).turn_deg_s > 2
    run_until(battle, lambda snapshot: snapshot.ships[0].heading_deg >= 180, timeout_s=38, interval_s=0.5)


@parametrize_classes
@pytest.mark.parametrize("helm", [-1, 1])
def test_3_s_of_helm_from_default_start_stays_outside_no_go_zone(ship_class, helm):
    ships = [ShipSetup(ship_class, side, commander="player") for side in ("crown", "cabal")]
    battle = Battle(Setup(ships), load_fixed_rules())
    command_all(battle, Helm(helm))
    battle.run(seconds=3)
    command_all(battle, Helm(0))
    for _ in range(60):
        battle.run(seconds=1)
        for ship in battle.snapshot().ships:
            assert abs(ship.wind_angle_deg) > ship.no_go_deg
            assert not ship.in_irons


@parametrize_classes
def test_rudder_has_no_effect_at_zero_speed(ship_class):
    assert measure_turn_rates(ship_class, [0], seconds=60) == [0]


@parametrize_classes
def test_rudder_effect_reverses_astern_and_is_smooth_at_zero_speed(ship_class):
    speeds_kn = np.arange(-30, 31) / 10
    rates = measure_turn_rates(ship_class, speeds_kn, seconds=2)
    assert (np.sign(rates) == np.sign(speeds_kn)).all()
    assert (np.diff(rates) > 0).all()
    assert abs(rates[abs(speeds_kn) < 0.15]).max() < 0.005 * rates.max()


@parametrize_classes
def test_rudder_force_is_proportional_to_speed_squared(ship_class):
    slow, fast = measure_turn_rates(ship_class, [3, 6], seconds=0.05)
    assert fast / slow == pytest.approx(4, rel=0.02)
