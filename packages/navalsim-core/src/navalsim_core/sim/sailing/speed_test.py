"""Steady-state speed, course keeping and progress to windward."""

import math

import numpy as np
import pytest

from navalsim_core import Helm, load_rules, polar_speed_kn
from navalsim_core.testing.battles import (
    CLASSES,
    SQUARE_RIGGERS,
    create_solo_battle,
    create_spaced_battle,
    get_ship,
    run_until,
)
from navalsim_core.units import KNOT_MS, POINT_DEG

parametrize_classes = pytest.mark.parametrize("ship_class", CLASSES)


def get_no_go_deg(ship_class):
    return load_rules().classes[ship_class].no_go_deg


def list_sailable_headings(ship_class):
    """Return both close-hauled headings of `ship_class`, and every multiple of 10° between them."""
    limit_deg = get_no_go_deg(ship_class)
    return [
        limit_deg,
        *(heading_deg for heading_deg in range(0, 360, 10) if limit_deg < heading_deg < 360 - limit_deg),
        360 - limit_deg,
    ]


def simulate_headings(ship_class, headings_deg, seconds=300, **options):
    battle = create_spaced_battle(
        ship_class, [{"heading_deg": heading_deg} for heading_deg in headings_deg], **options
    )
    battle.run(seconds=seconds)
    return battle.snapshot()


def get_speeds_kn(snapshot):
    return np.array([ship.speed_kn for ship in snapshot.ships])


def measure_windward_speed_kn(ship_class):
    """Return the mean upwind (northward) speed of `ship_class`, close-hauled under full sail."""
    battle = create_solo_battle(ship_class, heading_deg=get_no_go_deg(ship_class), sail="full")
    battle.run(seconds=300)
    return get_ship(battle).y_m / 300 / KNOT_MS


@parametrize_classes
def test_full_sail_speed_converges_to_polar_on_both_tacks(ship_class):
    speeds = get_speeds_kn(
        simulate_headings(ship_class, list_sailable_headings(ship_class), sail="full", speed_kn=5)
    )
    assert speeds == pytest.approx(polar_speed_kn(ship_class, list_sailable_headings(ship_class)), rel=0.005)
    assert speeds == pytest.approx(speeds[::-1], rel=1e-6)


@parametrize_classes
@pytest.mark.parametrize("sail", ["topsails", "full"])
def test_heading_holds_for_five_minutes_with_helm_amidships(ship_class, sail):
    ships = simulate_headings(ship_class, list_sailable_headings(ship_class), sail=sail, speed_kn=5).ships
    assert [ship.heading_deg for ship in ships] == pytest.approx(list_sailable_headings(ship_class), abs=2)


@parametrize_classes
@pytest.mark.parametrize("sail", ["topsails", "full"])
def test_ship_starts_at_steady_speed_and_leeway(ship_class, sail):
    first, later = (
        simulate_headings(ship_class, list_sailable_headings(ship_class), seconds, sail=sail)
        for seconds in (0, 60)
    )
    for before, after in zip(first.ships, later.ships, strict=True):
        assert before.speed_kn == pytest.approx(after.speed_kn, abs=0.01)
        assert before.leeway_deg == pytest.approx(after.leeway_deg, abs=0.01)


@parametrize_classes
def test_topsails_are_slower_than_full_sail(ship_class):
    speeds = get_speeds_kn(simulate_headings(ship_class, list_sailable_headings(ship_class), sail="topsails"))
    fractions = speeds / polar_speed_kn(ship_class, list_sailable_headings(ship_class))
    assert 0.6 < fractions.min() <= fractions.max() < 0.85


@parametrize_classes
def test_ship_without_sail_drifts_slowly_to_leeward(ship_class):
    tracks = simulate_headings(ship_class, range(0, 360, 10), 600, sail="none").tracks
    east_kn, north_kn = (
        np.diff(coordinates_m, axis=0) / 0.5 / KNOT_MS for coordinates_m in (tracks.x_m, tracks.y_m)
    )
    assert np.hypot(east_kn, north_kn).max() < 2
    assert north_kn.max() < -0.5


def test_square_riggers_point_at_6_to_7_points_with_frigate_worst():
    points = {
        ship_class: get_ship(create_solo_battle(ship_class)).no_go_deg / POINT_DEG for ship_class in CLASSES
    }
    assert all(6 <= points[ship_class] <= 7 for ship_class in SQUARE_RIGGERS)
    assert points["frigate"] == max(points.values()) > 6.5
    assert points["cutter"] < 6


@parametrize_classes
def test_pinched_ship_slows_and_pays_off_to_close_hauled(ship_class):
    limit_deg = get_no_go_deg(ship_class)
    close_hauled_kn = polar_speed_kn(ship_class, limit_deg)
    battle = create_solo_battle(ship_class, heading_deg=limit_deg - 12, sail="full", speed_kn=close_hauled_kn)
    run_until(battle, lambda snapshot: snapshot.ships[0].heading_deg >= limit_deg, interval_s=1)
    assert get_ship(battle).speed_kn < close_hauled_kn
    battle.run(seconds=120)
    assert get_ship(battle).heading_deg < limit_deg + 3


def test_close_hauled_frigate_has_one_point_of_leeway_and_no_windward_gain():
    battle = create_solo_battle("frigate", heading_deg=get_no_go_deg("frigate"), sail="full")
    battle.run(seconds=120)
    frigate = get_ship(battle)
    assert frigate.leeway_deg == pytest.approx(POINT_DEG, abs=1)
    course_deg = math.degrees(math.atan2(frigate.x_m, frigate.y_m))
    assert course_deg == pytest.approx(frigate.heading_deg + frigate.leeway_deg, abs=0.01)
    assert abs(measure_windward_speed_kn("frigate")) < 0.5


def test_cutter_is_faster_to_windward_than_square_riggers():
    assert measure_windward_speed_kn("cutter") > max(
        3, 1.5 * max(map(measure_windward_speed_kn, SQUARE_RIGGERS))
    )


def test_start_stop_and_turn_times_increase_with_ship_size():
    def measure_durations(ship_class):
        half_kn = polar_speed_kn(ship_class, 120) / 2
        starting = create_solo_battle(ship_class, heading_deg=120, sail="full", speed_kn=0)
        stopping = create_solo_battle(ship_class, heading_deg=120, sail="none", speed_kn=2 * half_kn)
        turning = create_solo_battle(ship_class, sail="full")
        turning.command(0, Helm(1))
        return (
            run_until(starting, lambda snapshot: snapshot.ships[0].speed_kn > half_kn, interval_s=0.5),
            run_until(stopping, lambda snapshot: snapshot.ships[0].speed_kn < half_kn, interval_s=0.5),
            run_until(turning, lambda snapshot: snapshot.ships[0].heading_deg > 180, interval_s=0.5),
        )

    assert (np.diff([measure_durations(name) for name in CLASSES], axis=0) > 0).all()
