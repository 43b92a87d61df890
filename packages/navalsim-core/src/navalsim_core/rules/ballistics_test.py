import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from navalsim_core import NavalsimError, elevation_for, load_rules, trajectory
from navalsim_core.testing.battles import create_solo_battle, mark_guess
from navalsim_core.units import FOOT_M, INCH_M, POUND_KG, YARD_M


def get_game_value(value):
    return value.get("game", value["base"])


def compute_scipy_range_m(pounds, kind, elevation_deg):
    """Return the range from the same equations and data, integrated independently by SciPy."""
    data = load_rules().data()
    world = {name: get_game_value(value) for name, value in data["world"]["stats"].items()}
    machs, coefficients = zip(
        *((point["mach"], get_game_value(point["coefficient"])) for point in data["world"]["drag"]),
        strict=True,
    )
    muzzle_ms = (
        get_game_value(data["guns"]["kinds"][kind]["calibres"][str(pounds)]["muzzle_speed_ft_s"]) * FOOT_M
    )
    mass_kg = pounds * POUND_KG
    area_m2 = math.pi * (3 * mass_kg / (4 * math.pi * world["iron_kg_m3"])) ** (2 / 3)

    def compute_derivative(_, state):
        speed_ms = math.hypot(*state[2:])
        coefficient = np.interp(speed_ms / world["sound_ms"], machs, coefficients)
        rate = 0.5 * world["air_kg_m3"] * coefficient * area_m2 * speed_ms / mass_kg
        return [*state[2:], -rate * state[2], -rate * state[3] - world["gravity_ms2"]]

    def get_height_m(_, state):
        return state[1]

    get_height_m.terminal = True
    angle = math.radians(elevation_deg)
    start = [0, 8 * FOOT_M, muzzle_ms * math.cos(angle), muzzle_ms * math.sin(angle)]
    return solve_ivp(compute_derivative, (0, 60), start, events=get_height_m, rtol=1e-9, atol=1e-9).y_events[
        0
    ][0][0]


@pytest.mark.parametrize(
    ("pounds", "kind"), [(32, "long"), (4, "long"), (68, "carronade"), (12, "carronade")]
)
@pytest.mark.parametrize("elevation_deg", [0, 1, 5, 10])
def test_flight_agrees_with_scipy(pounds, kind, elevation_deg):
    range_m = trajectory(pounds, elevation_deg, kind=kind).range_m
    assert range_m == pytest.approx(compute_scipy_range_m(pounds, kind, elevation_deg), rel=0.005)


def test_range_in_vacuum_matches_parabola():
    vacuum = load_rules({"world": {"stats": {"air_kg_m3": mark_guess(0), "gravity_ms2": mark_guess(9.81)}}})
    path = trajectory(24, 15, height_m=0, rules=vacuum)
    assert path.range_m == pytest.approx((1600 * FOOT_M) ** 2 * math.sin(math.radians(30)) / 9.81, rel=1e-5)


@pytest.mark.parametrize(("elevation_deg", "yards"), [(1, 760), (2, 1150), (3, 1440), (4, 1710), (5, 1930)])
def test_long_32_pounder_matches_1866_range_table(elevation_deg, yards):
    assert trajectory(32, elevation_deg).range_m / YARD_M == pytest.approx(yards, rel=0.1)


def test_ranges_match_three_cited_values():
    """Point-blank is the first graze of a ball fired level from 8 ft above the water."""
    assert create_solo_battle("first-rate").snapshot().guns.max_range_m.max() / YARD_M == pytest.approx(
        2000, rel=0.15
    )
    assert trajectory(68, 5, kind="carronade").range_m / YARD_M == pytest.approx(1280, rel=0.15)
    assert trajectory(24, 0, kind="carronade").range_m / YARD_M == pytest.approx(218, rel=0.15)


def test_32_pound_ball_diameter_equals_bore_minus_windage():
    assert trajectory(32, 0).diameter_m / INCH_M == pytest.approx(6.41 - 0.233, rel=0.01)


@pytest.mark.parametrize("range_m", [20, 300, 1500])
def test_elevation_for_inverts_trajectory(range_m):
    assert trajectory(18, elevation_for(18, range_m)).range_m == pytest.approx(range_m, abs=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: elevation_for(32, 1500, kind="carronade"), "exceeds this gun's maximum range"),
        (lambda: trajectory(31, 1), "31.*choose from 32, 24"),
        (lambda: trajectory(32, math.nan), "elevation_deg must be a finite number"),
        (lambda: trajectory(32, 1, kind="mortar"), "mortar.*long, carronade"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(NavalsimError, match=message):
        call()
