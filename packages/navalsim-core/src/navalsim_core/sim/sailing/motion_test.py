"""Tacking, wearing and getting out of irons, driven by the commands that a player would give."""

import functools
import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from navalsim_core import (
    SAIL_LEVELS,
    AutoTrim,
    Battle,
    Brace,
    Helm,
    SetSail,
    Setup,
    load_rules,
    polar_speed_kn,
)
from navalsim_core.sim.stats.declaration import get_stats
from navalsim_core.sim.stats.handling import HandlingStats
from navalsim_core.testing.battles import (
    CLASSES,
    SQUARE_RIGGERS,
    command_all,
    create_battle,
    create_solo_battle,
    create_spaced_battle,
    get_ship,
    make_ship,
    mark_guess,
    run_until,
)
from navalsim_core.units import POINT_DEG

parametrize_classes = pytest.mark.parametrize("ship_class", CLASSES)
parametrize_square_riggers = pytest.mark.parametrize("ship_class", SQUARE_RIGGERS)
parametrize_sail_levels = pytest.mark.parametrize("sail", ["topsails", "full"])

HAUL_MAIN, RESUME_AUTO_TRIM = Brace("main", -90), AutoTrim(True)


def get_no_go_deg(ship_class):
    return load_rules().classes[ship_class].no_go_deg


def create_close_hauled_battle(ship_class, helm, **options):
    """Return a solo battle close-hauled on the starboard tack, where `helm` 1 tacks and -1 wears."""
    battle = create_solo_battle(ship_class, heading_deg=360 - get_no_go_deg(ship_class), **options)
    battle.command(0, Helm(helm))
    return battle


def run_until_wind_angle(battle, angle_deg):
    """Run `battle` until the wind angle falls to `angle_deg` in a starboard turn, and return the time."""
    run_until(
        battle, lambda snapshot: snapshot.ships[0].wind_angle_deg <= angle_deg, timeout_s=180, interval_s=0.5
    )
    return battle.time_s


def run_until_under_way(battle):
    def is_under_way(snapshot):
        own_ship = snapshot.ships[0]
        return own_ship.wind_angle_deg <= -own_ship.no_go_deg and own_ship.speed_kn >= 2

    run_until(battle, is_under_way, timeout_s=180, interval_s=0.5)
    return battle.time_s


@functools.cache
def run_historical_tack(ship_class, sail):
    """Tack with historical bracing. Return the times of the main haul, fore release and completion."""
    battle = create_close_hauled_battle(ship_class, 1, sail=sail)
    hauled_s = run_until_wind_angle(battle, 2 * POINT_DEG)
    battle.command(0, HAUL_MAIN)
    run_until_wind_angle(battle, 0)
    assert get_ship(battle).fore.aback
    let_go_s = run_until_wind_angle(battle, -4 * POINT_DEG)
    battle.command(0, RESUME_AUTO_TRIM)
    return hauled_s, let_go_s, run_until_under_way(battle)


@parametrize_square_riggers
@parametrize_sail_levels
def test_period_tack_takes_40_to_180_s_and_beats_helm_alone(ship_class, sail):
    *_, period_s = run_historical_tack(ship_class, sail)
    assert 40 <= period_s <= 180
    assert period_s <= 0.9 * run_until_under_way(create_close_hauled_battle(ship_class, 1, sail=sail))


@parametrize_square_riggers
@parametrize_sail_levels
def test_period_tack_tolerates_5_s_timing_errors(ship_class, sail):
    hauled_s, let_go_s, _ = run_historical_tack(ship_class, sail)
    for offsets_s in itertools.product((-5, 5), repeat=3):
        battle = create_close_hauled_battle(ship_class, 0, sail=sail)
        times_s = np.array([0, hauled_s, let_go_s]) + 5 + offsets_s
        for time_s, command in sorted(zip(times_s, (Helm(1), HAUL_MAIN, RESUME_AUTO_TRIM), strict=True)):
            battle.run(seconds=time_s - battle.time_s)
            battle.command(0, command)
        assert run_until_under_way(battle) <= 180, offsets_s


@parametrize_classes
def test_helm_alone_tacks_at_full_speed_but_not_at_quarter_speed(ship_class):
    fast = create_close_hauled_battle(ship_class, 1, sail="full")
    slow = create_close_hauled_battle(ship_class, 1, sail="full", speed_kn=get_ship(fast).speed_kn / 4)
    assert run_until_under_way(fast) <= 180
    for _ in range(180):
        slow.run(seconds=1)
        assert get_ship(slow).wind_angle_deg > 0


@functools.cache
def measure_wear(ship_class):
    """Wear from close-hauled to close-hauled. Return the duration and the track width in ship lengths."""
    battle = create_close_hauled_battle(ship_class, -1, sail="full")
    seconds = run_until(
        battle, lambda snapshot: snapshot.ships[0].heading_deg <= snapshot.ships[0].no_go_deg, interval_s=0.5
    )
    return seconds, np.ptp(battle.snapshot().tracks.y_m) / get_ship(battle).length_m


def test_brig_wears_tightest_in_about_four_lengths():
    widths = {ship_class: measure_wear(ship_class)[1] for ship_class in SQUARE_RIGGERS}
    assert 3.5 <= widths["brig"] == min(widths.values()) <= 4.5


def test_wear_time_increases_with_ship_size():
    seconds = [
        measure_wear(ship_class)[0]
        for ship_class in ("cutter", "brig", "frigate", "seventy-four", "first-rate")
    ]
    assert (np.diff(seconds) > 5).all()


@parametrize_square_riggers
@parametrize_sail_levels
@pytest.mark.parametrize("speed_kn", [0, 8])
def test_square_rigger_head_to_wind_gathers_sternway(ship_class, sail, speed_kn):
    battle = create_solo_battle(ship_class, heading_deg=0, speed_kn=speed_kn, sail=sail)
    run_until(battle, lambda snapshot: snapshot.ships[0].speed_kn < -0.3, timeout_s=240, interval_s=1)
    assert get_ship(battle).in_irons
    assert get_ship(battle).fore.aback
    assert get_ship(battle).main.aback


@parametrize_square_riggers
def test_squared_yards_head_to_wind_reverse_ship_from_full_speed(ship_class):
    battle = create_solo_battle(
        ship_class, heading_deg=0, speed_kn=polar_speed_kn(ship_class, 90), sail="full"
    )
    command_all(battle, Brace("fore", 0), Brace("main", 0))
    run_until(battle, lambda snapshot: snapshot.ships[0].speed_kn < -1, timeout_s=120, interval_s=1)


def run_from_rest(ship_class, interval_deg, sail, helm):
    """Yield (initial headings, tracks) for batches of ships started at rest, `interval_deg` apart."""
    for headings in np.array_split(np.arange(0, 360, interval_deg), math.ceil(360 / interval_deg / 64)):
        battle = create_spaced_battle(
            ship_class,
            [{"heading_deg": heading_deg} for heading_deg in headings.tolist()],
            speed_kn=0,
            sail=sail,
        )
        command_all(battle, Helm(helm))
        battle.run(seconds=120 if ship_class in ("seventy-four", "first-rate") else 90)
        yield headings, battle.snapshot().tracks


@parametrize_classes
@parametrize_sail_levels
def test_ship_gets_under_way_from_rest_without_commands(ship_class, sail):
    for headings, tracks in run_from_rest(ship_class, 1, sail, helm=0):
        outside_no_go = abs(tracks.heading_deg[-1] - 180) <= 180 - get_no_go_deg(ship_class)
        assert headings[~(outside_no_go & (tracks.speed_kn[-1] >= 2))].tolist() == []


@parametrize_classes
@parametrize_sail_levels
@pytest.mark.parametrize("helm", [-1, 1])
def test_ship_gathers_headway_from_rest_with_helm_held(ship_class, sail, helm, sample):
    for headings, tracks in run_from_rest(ship_class, sample(6, 1), sail, helm):
        assert headings[tracks.speed_kn.max(axis=0) < 1].tolist() == []


@parametrize_classes
@parametrize_sail_levels
def test_backing_fore_yards_shortens_time_in_irons(ship_class, sail):
    baseline, backed = (
        create_solo_battle(ship_class, heading_deg=0.1, speed_kn=0, sail=sail) for _ in range(2)
    )
    backed.command(0, Brace("fore", 35 if ship_class == "cutter" else 90))
    run_until_wind_angle(backed, -4 * POINT_DEG)
    backed.command(0, RESUME_AUTO_TRIM)
    assert run_until_under_way(backed) <= 0.9 * run_until_under_way(baseline)


def sample_command(rng):
    return rng.choice(
        [
            Helm(rng.choice([-1, 0, 1, rng.uniform(-1, 1)])),
            SetSail(rng.choices(SAIL_LEVELS, weights=[1, 1, 4])[0]),
            Brace(rng.choice(["fore", "main"]), rng.uniform(-90, 90)),
            AutoTrim(True),
            AutoTrim(rng.random() < 0.8),
        ]
    )


def test_random_commands_keep_state_finite_and_speed_bounded(sample):
    for seed in range(sample(2, 20)):
        rng = random.Random(seed)
        battle = create_battle(
            *(make_ship(ship_class, x_m=80 * index) for index, ship_class in enumerate(CLASSES))
        )
        best_kn = np.array([ship.particulars.best_speed_kn for ship in battle.snapshot().ships])
        for _ in range(30):
            for _ in range(120):
                battle.command(rng.randrange(len(CLASSES)), sample_command(rng))
                battle.run(seconds=1)
            tracks = battle.snapshot().tracks
            assert np.isfinite([tracks.x_m, tracks.y_m, tracks.heading_deg]).all()
            assert (abs(tracks.speed_kn) <= 1.1 * best_kn).all()


STAT_LIMITS = {name: (stat.low, stat.high) for name, stat in get_stats(HandlingStats).items()}
STAT_LIMITS |= {"length_ft": (20, 400), "beam_ft": (5, 100), "burthen_tons": (5, 20_000)}


@given(
    st.sampled_from(["cutter", "frigate"]),
    st.fixed_dictionaries({name: st.sampled_from(limits) for name, limits in STAT_LIMITS.items()}),
    st.sampled_from([1, 60]),
    st.integers(0, 1000),
)
def test_extreme_stats_never_produce_nan(ship_class, stats, wind_kn, seed):
    overlay = {
        "world": {"stats": {"wind_kn": mark_guess(wind_kn)}},
        "ships": {ship_class: {"stats": {name: mark_guess(value) for name, value in stats.items()}}},
    }
    ships = [make_ship(ship_class, x_m=x_m, sail="full") for x_m in (0, 30)]
    battle, rng = Battle(Setup(ships), load_rules(overlay)), random.Random(seed)
    for _ in range(24):
        battle.command(0, sample_command(rng))
        battle.run(seconds=5)
    tracks = battle.snapshot().tracks
    assert np.isfinite([tracks.x_m, tracks.y_m, tracks.heading_deg, tracks.speed_kn]).all()
