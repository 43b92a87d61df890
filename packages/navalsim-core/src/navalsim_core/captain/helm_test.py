"""The captain reaches its enemy from any start, by tacking or wearing."""

import random

import pytest

from navalsim_core import SetSail
from navalsim_core.testing.battles import (
    CLASSES,
    SQUARE_RIGGERS,
    create_battle,
    get_ship,
    make_ship,
    run_until,
)
from navalsim_core.testing.captains import (
    get_bearing_deg,
    get_range_m,
    has_contact,
    has_tacked,
    iter_snapshots,
    make_npc_ship,
    make_target_ship,
    steer_toward,
    wrap_angle,
)


@pytest.mark.parametrize("ship_class", CLASSES)
def test_easy_captain_changes_tack_by_wearing(ship_class):
    battle = create_battle(
        make_npc_ship(ship_class, heading_deg=80, grade="easy"), make_target_ship(x_m=-3000)
    )
    samples = [snapshot.ships[0] for snapshot in iter_snapshots(battle, 240)]
    assert abs(wrap_angle(samples[-1].heading_deg - 270)) < 45
    assert min(abs(state.wind_angle_deg) for state in samples) >= samples[0].no_go_deg


@pytest.mark.parametrize("grade", ["normal", "hard"])
@pytest.mark.parametrize("ship_class", CLASSES)
def test_captain_tacks_toward_enemy_on_weather_quarter(ship_class, grade):
    battle = create_battle(
        make_npc_ship(ship_class, heading_deg=85, sail="full", grade=grade),
        make_target_ship(x_m=-500, y_m=500),
    )
    samples = [snapshot.ships[0] for snapshot in iter_snapshots(battle, 400, interval_s=1)]
    assert has_tacked(samples)
    assert any(state.wind_angle_deg > state.no_go_deg and state.speed_kn > 4 for state in samples)


@pytest.mark.parametrize("ship_class", SQUARE_RIGGERS)
def test_captain_backs_yards_to_get_out_of_irons(ship_class):
    battle = create_battle(make_npc_ship(ship_class, heading_deg=3, speed_kn=0), make_target_ship(x_m=3000))
    samples = [snapshot.ships[0] for snapshot in iter_snapshots(battle, 150)]
    assert any(state.fore.aback and not state.auto_trim for state in samples)
    assert samples[-1].auto_trim
    assert samples[-1].speed_kn > 4


@pytest.mark.parametrize("ship_class", CLASSES)
def test_captain_opens_fire_from_random_stationary_start(ship_class, sample):
    for seed in range(sample(2, 30)):
        uniform = random.Random(seed).uniform
        sail = ("none", "topsails", "full")[seed % 3]
        own_ship = make_npc_ship(ship_class, heading_deg=uniform(0, 360) * (seed % 2), speed_kn=0, sail=sail)
        enemy = make_target_ship(
            ship_class, x_m=uniform(-600, 600), y_m=uniform(-600, 0), heading_deg=uniform(0, 360)
        )
        battle = create_battle(own_ship, enemy, seed=seed)
        samples = [get_ship(battle)]
        while not samples[-1].tally.shots:
            assert battle.time_s < 600, f"seed {seed} has not opened fire"
            battle.run(seconds=4)
            samples.append(get_ship(battle))


@pytest.mark.parametrize("heading_deg", [90, 135, 180])
def test_captain_escapes_from_bow_contact_with_hull(heading_deg):
    east, north = {90: (1, 0), 135: (0.71, -0.71), 180: (0, -1)}[heading_deg]
    obstacle = make_target_ship(side="crown", x_m=31 * east, y_m=31 * north, heading_deg=heading_deg + 90)
    enemy = make_target_ship(x_m=900 * east, y_m=900 * north)
    battle = create_battle(make_npc_ship(heading_deg=heading_deg, speed_kn=0), obstacle, enemy)
    assert run_until(battle, lambda snapshot: get_range_m(*snapshot.ships[:2]) > 150, interval_s=5) < 300


@pytest.mark.parametrize("ship_class", CLASSES)
def test_captain_avoids_hull_in_its_path(ship_class):
    obstacle = make_target_ship("first-rate", "crown", y_m=-350)
    battle = create_battle(
        make_npc_ship(ship_class, heading_deg=180, sail="full"), obstacle, make_target_ship(y_m=-3000)
    )
    assert not any(map(has_contact, iter_snapshots(battle, 200, interval_s=100)))
    assert get_ship(battle).y_m < -500


@pytest.mark.parametrize("sail", ["topsails", "full"])
@pytest.mark.parametrize("ship_class", CLASSES)
def test_captain_engages_pursuer(ship_class, sail):
    chaser = make_ship(ship_class, "cabal", x_m=-250, y_m=250, heading_deg=135)
    battle = create_battle(make_npc_ship(ship_class, heading_deg=135), chaser)
    battle.command(1, SetSail(sail))
    for snapshot in iter_snapshots(battle, 180):
        if snapshot.ships[0].tally.hull_hits:
            return
        steer_toward(battle, 1, get_bearing_deg(snapshot.ships[1], snapshot.ships[0]))
    pytest.fail("it ran")
