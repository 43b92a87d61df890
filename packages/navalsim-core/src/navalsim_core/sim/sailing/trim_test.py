import numpy as np
import pytest

from navalsim_core import AutoTrim, Brace, Helm, polar_speed_kn
from navalsim_core.testing.battles import (
    CLASSES,
    SQUARE_RIGGERS,
    command_all,
    create_solo_battle,
    create_spaced_battle,
    get_ship,
    run_until,
)

parametrize_classes = pytest.mark.parametrize("ship_class", CLASSES)
parametrize_square_riggers = pytest.mark.parametrize("ship_class", SQUARE_RIGGERS)


def hold_course(battle, heading_deg, seconds):
    for _ in range(seconds // 2):
        for ship in battle.snapshot().ships:
            error_deg = heading_deg - ship.heading_deg - 2 * ship.turn_deg_s
            battle.command(ship.index, Helm(max(-1, min(1, error_deg / 15))))
        battle.run(seconds=2)


@parametrize_classes
@pytest.mark.parametrize("heading_deg", [280, 270, 225, 185])
def test_no_fixed_trim_beats_auto_trim(ship_class, heading_deg, sample):
    angles = range(0, 81, sample(10, 2))
    battle = create_spaced_battle(ship_class, [{}] * len(angles), heading_deg=heading_deg, sail="full")
    for index, angle in enumerate(angles):
        battle.command(index, Brace("fore", angle))
        battle.command(index, Brace("main", angle))
    hold_course(battle, heading_deg, 150)
    ships = [ship for ship in battle.snapshot().ships if abs(ship.heading_deg - heading_deg) < 5]
    best_ratio = max(ship.speed_kn / polar_speed_kn(ship_class, ship.heading_deg) for ship in ships)
    assert 0.95 < best_ratio < 1.02


@parametrize_square_riggers
def test_30_deg_trim_error_reduces_speed_on_beam_reach(ship_class):
    battle = create_solo_battle(ship_class, heading_deg=270, sail="full")
    trimmed = get_ship(battle)
    command_all(
        battle, Brace("fore", trimmed.fore.angle_deg - 30), Brace("main", trimmed.main.angle_deg - 30)
    )
    hold_course(battle, 270, 200)
    assert get_ship(battle).speed_kn < 0.9 * trimmed.speed_kn


@parametrize_classes
@pytest.mark.parametrize(("group", "other"), [("fore", "main"), ("main", "fore")])
def test_brace_disables_auto_trim_and_leaves_other_group_unchanged(ship_class, group, other):
    battle = create_solo_battle(ship_class)
    before = get_ship(battle)
    battle.command(0, Brace(group, 10))
    battle.run(seconds=12)
    assert not get_ship(battle).auto_trim
    assert getattr(get_ship(battle), group).angle_deg == 10
    assert getattr(get_ship(battle), other).ordered_deg == getattr(before, other).ordered_deg
    battle.command(0, AutoTrim(True))
    battle.run(seconds=12)
    assert get_ship(battle).auto_trim
    assert getattr(get_ship(battle), group).angle_deg < 0


@parametrize_square_riggers
def test_yards_braced_for_opposite_tack_are_aback_and_stop_ship(ship_class):
    battle = create_solo_battle(ship_class, heading_deg=270, sail="full")
    command_all(battle, Brace("fore", -45), Brace("main", -45))
    run_until(battle, lambda snapshot: snapshot.ships[0].speed_kn < 0, timeout_s=150, interval_s=1)
    assert get_ship(battle).fore.aback
    assert get_ship(battle).main.aback


@parametrize_classes
@pytest.mark.parametrize("to_starboard", [1, -1])
def test_split_yards_turn_stationary_ship_head_to_wind(ship_class, to_starboard):
    battle = create_solo_battle(ship_class, heading_deg=0, speed_kn=0)
    command_all(battle, Brace("fore", 50 * to_starboard), Brace("main", -50 * to_starboard))
    run_until(
        battle, lambda snapshot: abs(snapshot.ships[0].wind_angle_deg) > 20, timeout_s=45, interval_s=0.5
    )
    assert get_ship(battle).wind_angle_deg * to_starboard < 0


@parametrize_classes
@pytest.mark.parametrize("tack", [1, -1])
@pytest.mark.parametrize(("pressed", "eased", "bears_away"), [("fore", "main", 1), ("main", "fore", -1)])
def test_split_yards_turn_stationary_ship_with_wind_abeam(ship_class, tack, pressed, eased, bears_away):
    battle = create_solo_battle(ship_class, heading_deg=180 + 90 * tack, speed_kn=0)
    # Square yards shiver in a beam wind, and so does a sheet let fly.
    pressed_deg, eased_deg = (0, 90) if ship_class == "cutter" else (50, 0)
    command_all(battle, Brace(pressed, pressed_deg * tack), Brace(eased, eased_deg * tack))
    run_until(
        battle,
        lambda snapshot: abs(snapshot.ships[0].wind_angle_deg - 90 * tack) > 20,
        timeout_s=45,
        interval_s=0.5,
    )
    assert (abs(get_ship(battle).wind_angle_deg) - 90) * bears_away > 0


@parametrize_classes
def test_brace_angle_is_clamped_to_limit(ship_class):
    battle = create_solo_battle(ship_class, heading_deg=181, frozen=True)
    command_all(battle, Brace("fore", 90), Brace("main", -90))
    battle.run(seconds=15)
    ship = get_ship(battle)
    assert (ship.fore.angle_deg, ship.main.angle_deg) == (ship.fore.limit_deg, -ship.main.limit_deg)


def test_cutter_jib_limit_is_less_than_boom_limit():
    running = get_ship(create_solo_battle("cutter", heading_deg=185))
    assert running.fore.angle_deg == running.fore.limit_deg < 60 < running.main.angle_deg


def test_sail_flogs_when_sheet_is_eased_past_wind():
    battle = create_solo_battle("cutter", heading_deg=300, frozen=True)
    battle.command(0, Brace("main", 80))
    battle.run(seconds=5)
    assert get_ship(battle).main.angle_deg == pytest.approx(60)
    assert get_ship(battle).main.pressure == 0


@pytest.mark.parametrize("release", [Brace("main", 25), AutoTrim(True)])
def test_boom_hauled_to_windward_stays_backed_until_released(release):
    battle = create_solo_battle("cutter", heading_deg=300, frozen=True)
    battle.command(0, Brace("main", -30))
    battle.run(seconds=60)
    assert get_ship(battle).main.aback
    assert get_ship(battle).main.angle_deg == -30
    battle.command(0, release)
    battle.run(seconds=5)
    assert get_ship(battle).main.pressure > 0


def test_backed_cutter_makes_less_sternway_than_brig():
    def measure_max_sternway_kn(ship_class):
        trims = [(fore, main) for fore in range(-50, 51, 25) for main in range(-80, 1, 20)]
        battle = create_spaced_battle(ship_class, [{}] * len(trims), heading_deg=350, speed_kn=0, sail="full")
        for index, (fore, main) in enumerate(trims):
            battle.command(index, Brace("fore", fore))
            battle.command(index, Brace("main", main))
        battle.run(seconds=120)
        return -battle.snapshot().tracks.speed_kn.min()

    assert 0.3 < measure_max_sternway_kn("cutter") < min(1.5, 0.7 * measure_max_sternway_kn("brig"))


@pytest.mark.parametrize("heading_deg", [178, 180, 182])
def test_cutter_does_not_gybe_on_dead_run(heading_deg):
    battle = create_solo_battle("cutter", heading_deg=heading_deg, sail="full", speed_kn=0)
    angles = []
    for _ in range(120):
        battle.run(seconds=1)
        angles.append(get_ship(battle).main.angle_deg)
    assert np.ptp(angles) == 0


def test_cutter_gybes_when_wind_crosses_stern():
    battle = create_solo_battle("cutter", heading_deg=170, sail="full")
    assert get_ship(battle).main.angle_deg < -70
    hold_course(battle, 200, 30)
    assert get_ship(battle).main.angle_deg > 70
