import math
from statistics import NormalDist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from navalsim_core.sim.runtime.deterministic_math import (
    cbrt,
    compute_bearing,
    compute_normal_cdf,
    sin_cos,
    wrap_180,
    wrap_360,
)

angles = st.floats(-2000, 2000)
components = st.floats(-1e4, 1e4).filter(lambda component: abs(component) > 1e-9)


@given(st.floats(-10, 10))
def test_normal_cdf_matches_statistics_module(z):
    assert compute_normal_cdf(z) == pytest.approx(NormalDist().cdf(z), abs=2.5e-4)


@given(angles)
def test_sin_cos_matches_math_module(angle_deg):
    assert sin_cos(angle_deg) == pytest.approx(
        (math.sin(math.radians(angle_deg)), math.cos(math.radians(angle_deg))), abs=1e-9
    )


def test_right_angles_are_exact():
    assert [sin_cos(angle_deg) for angle_deg in (0, 90, 180, -90)] == [(0, 1), (1, 0), (0, -1), (-1, 0)]


@given(components, components)
def test_bearing_matches_math_atan2(east, north):
    assert compute_bearing(east, north) == pytest.approx(math.degrees(math.atan2(east, north)), abs=1e-7)


@given(angles)
def test_angle_wrapping_preserves_direction(angle_deg):
    assert 0 <= wrap_360(angle_deg) < 360
    assert abs(wrap_180(angle_deg)) <= 180 + 1e-9
    assert sin_cos(wrap_360(angle_deg)) == pytest.approx(sin_cos(wrap_180(angle_deg)), abs=1e-9)


@given(st.floats(1e-12, 1e12))
def test_cbrt_matches_math_module(value):
    assert cbrt(value) == pytest.approx(math.cbrt(value))
