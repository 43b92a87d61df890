import pytest

from navalsim_core import GunOrder, SetSail
from navalsim_core.testing.battles import (
    CLASSES,
    NEVER_STRIKES,
    create_battle,
    create_solo_battle,
    get_ship,
    make_ship,
    run_until,
)


def man_batteries(battle, *batteries, ship_index=0):
    for battery in batteries:
        battle.command(ship_index, GunOrder(battery, "load"))
    battle.run(seconds=40)


def test_battery_crew_is_sum_of_gun_crews():
    assert get_ship(create_solo_battle("seventy-four")).port.crew.needed == 14 * 13 + 14 * 9 + 9 * 6


def test_sail_crew_needed_increases_with_sail_level():
    none, topsails, full = (
        get_ship(create_solo_battle(sail=sail)).sail_crew.needed for sail in ("none", "topsails", "full")
    )
    assert 0 == none < topsails < full


def test_guns_take_men_off_station_before_sail_crew():
    battle = create_solo_battle(sail="full")
    start = get_ship(battle)
    man_batteries(battle, "port")
    assert get_ship(battle).sail_crew == start.sail_crew
    assert get_ship(battle).off_station == start.off_station - start.port.crew.needed
    man_batteries(battle, "starboard")
    assert get_ship(battle).off_station == 0
    assert get_ship(battle).sail_crew.starved


def test_station_arrival_progress_increases_every_step():
    battle, progress = create_solo_battle("cutter"), []
    battle.command(0, GunOrder("port", "load"))
    battle.run(seconds=1)
    while (crew := get_ship(battle).port.crew).coming:
        progress.append(crew.present + crew.arrival)
        battle.step()
    assert len(progress) > 2 * crew.present
    assert progress == sorted(set(progress))


def test_manning_both_batteries_splits_gun_crew_equally():
    battle = create_solo_battle()
    man_batteries(battle, "port", "starboard")
    assert get_ship(battle).port.crew == get_ship(battle).starboard.crew
    assert get_ship(battle).port.crew.starved


def test_stand_down_returns_men_to_sails():
    battle = create_solo_battle(sail="full")
    man_batteries(battle, "port", "starboard")
    battle.command(0, GunOrder("port", "stand-down"))
    battle.run(seconds=30)
    assert get_ship(battle).sail_crew.present == get_ship(battle).sail_crew.needed


@pytest.mark.parametrize("ship_class", CLASSES)
def test_furling_frees_men_for_undermanned_batteries(ship_class):
    battle = create_solo_battle(ship_class, sail="full")
    man_batteries(battle, "port", "starboard")
    before = get_ship(battle)
    assert before.sail_crew.starved or before.port.crew.starved

    battle.command(0, SetSail("none"))
    run_until(battle, lambda snapshot: snapshot.ships[0].canvas == 0, interval_s=1)
    battle.run(seconds=30)
    after = get_ship(battle)
    assert after.sail_crew.present == 0
    assert after.port.crew.present == min(after.complement // 2, after.port.crew.needed)
    assert after.starboard.crew.present == after.port.crew.present > before.port.crew.present


def create_damaged_battle(casualties, seed=0):
    """Return a battle with a frigate, both batteries manned, that has taken one first rate's broadside."""
    enemy = make_ship("first-rate", "cabal", y_m=-60, frozen=True)
    battle = create_battle(
        make_ship(frozen=True, modifiers=NEVER_STRIKES), enemy, casualties=casualties, seed=seed
    )
    man_batteries(battle, "port", "starboard")
    man_batteries(battle, "port", ship_index=1)
    battle.command(1, GunOrder("port", "fire-at-will"))
    battle.run(seconds=2)
    battle.command(1, GunOrder("port", "stand-down"))
    return battle


def test_casualties_slow_reloading():
    def measure_reload_s(battle):
        battle.command(0, GunOrder("starboard", "fire-at-will"))
        battle.run(seconds=1)
        battle.command(0, GunOrder("starboard", "load"))
        return run_until(battle, lambda snapshot: snapshot.ships[0].starboard.load == 1, interval_s=0.5)

    assert measure_reload_s(create_damaged_battle(4)) > 1.3 * measure_reload_s(create_damaged_battle(0))


@pytest.mark.parametrize("loss_fraction", [0.1, 0.3])
def test_casualties_slow_sail_handling(loss_fraction):
    def measure_make_sail_s(battle):
        battle.command(0, SetSail("full"))
        return run_until(battle, lambda snapshot: snapshot.ships[0].canvas == 2, interval_s=0.25)

    battle = create_damaged_battle(10 * loss_fraction)
    assert get_ship(battle).casualties / get_ship(battle).complement == pytest.approx(loss_fraction, abs=0.05)
    assert measure_make_sail_s(battle) > (1 + loss_fraction / 2) * measure_make_sail_s(
        create_damaged_battle(0)
    )


def test_casualties_are_proportional_to_station_size_and_replaced_slowly(sample):
    gun_casualties = total_casualties = 0
    for seed in range(sample(20, 200)):
        enemy = make_ship("first-rate", "cabal", y_m=-60, frozen=True)
        battle = create_battle(make_ship(frozen=True, sail="none"), enemy, seed=seed)
        man_batteries(battle, "port")
        man_batteries(battle, "port", ship_index=1)
        battle.command(1, GunOrder("port", "fire-at-will"))
        run_until(battle, lambda snapshot: snapshot.ships[0].casualties)
        crew = get_ship(battle).port.crew
        gun_casualties += crew.needed - crew.present
        total_casualties += get_ship(battle).casualties
    assert gun_casualties / total_casualties == pytest.approx(
        crew.needed / get_ship(battle).complement, abs=0.07
    )
    assert 2 < run_until(battle, lambda snapshot: snapshot.ships[0].port.crew.present == crew.needed) < 20
