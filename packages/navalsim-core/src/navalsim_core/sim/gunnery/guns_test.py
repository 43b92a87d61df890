import numpy as np
import pytest

from navalsim_core import GunOrder, load_rules
from navalsim_core.testing.battles import create_battle, create_solo_battle, get_ship, make_ship, run_until


def create_target_battle(ship_class="frigate", **levers):
    """Return a battle with a frozen ship and a frozen enemy 100 m off its starboard beam."""
    return create_battle(
        make_ship(ship_class, frozen=True), make_ship("first-rate", "cabal", y_m=-100, frozen=True), **levers
    )


def load_starboard(battle):
    battle.command(0, GunOrder("starboard", "load"))
    return run_until(battle, lambda snapshot: snapshot.ships[0].starboard.load == 1, interval_s=0.25)


def test_guns_start_empty_and_stood_down():
    battle = create_target_battle()
    battle.run(seconds=60)
    assert not battle.snapshot().guns.load.any()
    assert get_ship(battle).port.status == get_ship(battle).starboard.status == "stood-down"


def test_manning_battery_is_slow_and_opening_fire_is_fast():
    battle = create_target_battle()
    battle.command(0, GunOrder("starboard", "load"))
    battle.run(seconds=2)
    assert get_ship(battle).starboard.status == "clearing"
    manning_s = 2 + run_until(battle, lambda snapshot: snapshot.ships[0].starboard.crew.coming == 0)
    assert manning_s == pytest.approx(battle.explain(0, "clear_for_action_s").effective, rel=0.1)

    load_starboard(battle)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    assert run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots) < 1 < 15 < manning_s


def test_load_order_loads_guns_without_firing():
    battle = create_target_battle()
    load_starboard(battle)
    battle.run(seconds=30)
    battery = get_ship(battle).starboard
    assert (battery.loaded, battery.bearing, battery.status, get_ship(battle).tally.shots) == (
        23,
        23,
        "ready",
        0,
    )


def test_stood_down_guns_stay_loaded_and_fire_before_crews_return():
    battle = create_target_battle()
    load_starboard(battle)
    battle.command(0, GunOrder("starboard", "stand-down"))
    battle.run(seconds=30)
    assert (get_ship(battle).starboard.loaded, get_ship(battle).starboard.crew.present) == (23, 0)
    assert get_ship(battle).tally.shots == 0

    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=1)
    assert get_ship(battle).tally.shots == 23
    assert get_ship(battle).starboard.crew.present < 0.1 * get_ship(battle).starboard.crew.needed


def test_stood_down_battery_does_not_reload():
    battle = create_solo_battle()
    battle.command(0, GunOrder("port", "load"))
    battle.run(seconds=15)
    half_loaded = battle.snapshot().guns.load
    battle.command(0, GunOrder("port", "stand-down"))
    battle.run(seconds=60)
    assert 0 < half_loaded.max() < 1
    assert np.array_equal(battle.snapshot().guns.load, half_loaded)


@pytest.mark.parametrize(
    ("first_order", "skipped_order", "last_order"),
    [("load", "fire-at-will", "stand-down"), ("fire-at-will", "stand-down", "load")],
)
def test_quickly_skipped_order_has_no_effect(first_order, skipped_order, last_order):
    battle = create_target_battle()
    load_starboard(battle)
    battle.command(0, GunOrder("starboard", first_order))
    battle.run(seconds=2)
    before = get_ship(battle)
    battle.command(0, GunOrder("starboard", skipped_order))
    battle.run(seconds=0.4)
    battle.command(0, GunOrder("starboard", last_order))
    battle.run(seconds=0.4)
    assert get_ship(battle).tally.shots == before.tally.shots
    assert get_ship(battle).starboard.crew.present == before.starboard.crew.needed


def test_full_crew_reload_time_matches_explain():
    battle = create_target_battle(casualties=0)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=115)
    gun_index = 23  # the foremost to starboard
    times_s = [
        event.time_s for event in battle.snapshot().events if event.kind == "shot" and event.gun == gun_index
    ]
    assert len(times_s) >= 3
    assert np.diff(times_s) == pytest.approx(battle.explain(0, "reload_s", gun=gun_index).effective, abs=0.25)


def test_long_guns_have_equal_base_reload_time():
    bases = {
        create_solo_battle(key).explain(0, "reload_s", gun=gun_index).base
        for key, particulars in load_rules().classes.items()
        for gun_index, gun in enumerate(particulars.guns)
        if gun.kind == "long"
    }
    assert len(bases) == 1


def test_reload_rate_is_proportional_to_crew_present():
    def measure_loading(*batteries):
        """Man `batteries`. Return the starboard crew count and its mean load gain over 5 s."""
        battle = create_battle(make_ship(), reload=1)
        for battery in batteries:
            battle.command(0, GunOrder(battery, "load"))
        battle.run(seconds=40)
        before = get_ship(battle).starboard.load
        battle.run(seconds=5)
        assert get_ship(battle).starboard.load == pytest.approx(battle.snapshot().guns.load[23:].mean())
        return get_ship(battle).starboard.crew.present, get_ship(battle).starboard.load - before

    (full_crew, full_gain), (partial_crew, gain) = (
        measure_loading("starboard"),
        measure_loading("port", "starboard"),
    )
    assert gain / full_gain == pytest.approx(partial_crew / full_crew)
    assert partial_crew < 0.9 * full_crew


@pytest.mark.parametrize(
    ("stat", "base_s", "lever"),
    [("reload_s", 150, "reload"), ("take_in_sail_s", 300, "sail_handling")],
)
def test_lever_scales_historical_base_time(stat, base_s, lever):
    explanation = create_battle(make_ship("seventy-four"), **{lever: 0.1}).explain(0, stat, gun=0)
    assert (explanation.base, explanation.effective) == pytest.approx((base_s, base_s / 10))
    assert "confidence" in explanation.citation
