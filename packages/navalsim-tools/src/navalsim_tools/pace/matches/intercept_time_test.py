import math

import numpy as np
import pytest

from navalsim_core import Battle, Setup, ShipSetup, load_rules, units
from navalsim_tools.pace.matches import intercept_time
from navalsim_tools.pace.matches.intercept_time import sample_polar_ms

BEARINGS = np.radians(np.arange(360))
CIRCULAR_POLAR_MS = 5 * np.c_[np.sin(BEARINGS), np.cos(BEARINGS)]
FLAGSHIP_MS = np.array([0, 3.0])


@pytest.mark.parametrize(
    ("offset_m", "expected_s"), [((0, 600), 600 / 2), ((600, 0), 600 / 4), ((0, -600), 600 / 3), ((0, 0), 0)]
)
def test_min_time_uses_relative_speed_ahead_and_stopping_astern(offset_m, expected_s):
    actual_s = intercept_time.compute_min_time_s(np.array(offset_m), FLAGSHIP_MS, CIRCULAR_POLAR_MS)
    assert actual_s == pytest.approx(expected_s, rel=1e-3)


def test_min_time_to_windward_combines_both_tacks():
    polar = np.array([[-3.0, 4], [3, 4]])
    assert intercept_time.compute_min_time_s(np.array([0, 600]), FLAGSHIP_MS, polar) == pytest.approx(600)


def test_min_time_ahead_is_infinite_for_ship_slower_than_flagship():
    assert (
        intercept_time.compute_min_time_s(np.array([0, 600]), FLAGSHIP_MS, CIRCULAR_POLAR_MS / 2) == math.inf
    )


@pytest.mark.parametrize("tack", [1, -1])
def test_polar_matches_simulated_velocity_with_leeway(tack):
    rules = load_rules()
    wind_deg = Battle(Setup([])).snapshot().wind.from_deg
    heading_deg = wind_deg + tack * (rules.classes["brig"].no_go_deg + 1e-6)
    ship = ShipSetup("brig", "crown", commander="player", x_m=0, y_m=0, heading_deg=heading_deg, sail="full")
    battle = Battle(Setup([ship]))
    battle.run(2)
    final = battle.snapshot().ships[0]
    errors_ms = intercept_time.sample_polar_ms(rules, "brig", wind_deg) - np.array([final.x_m, final.y_m]) / 2
    assert abs(final.leeway_deg) > 3
    assert np.hypot(*errors_ms.T).min() < 0.05


def test_polar_is_sampled_under_extended_rules():
    rules = load_rules(ruleset="extended")
    speeds_kn = np.hypot(*sample_polar_ms(rules, "brigantine", 0).T) / units.KNOT_MS
    assert speeds_kn.max() == pytest.approx(rules.classes["brigantine"].best_speed_kn, rel=0.1)
