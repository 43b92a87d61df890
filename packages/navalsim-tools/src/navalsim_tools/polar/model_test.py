import math

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import NavalsimError, load_rules
from navalsim_core.units import FOOT_M, KNOT_MS, POINT_DEG, YARD_M
from navalsim_tools.polar.model import solve_equilibrium
from navalsim_tools.polar.tables import parse_inputs

DATA = load_rules().data()
SQUARE, CUTTER = (parse_inputs(rig, DATA["polars"][rig]) for rig in ("square", "cutter"))


def test_downwind_speed_matches_polynomial_root():
    """A flat sail has only drag, so air × (wind − u)² = water × u² × (1 + (u / wave speed)⁴)."""
    rig, u = SQUARE, np.polynomial.Polynomial([0, 1])
    air = rig.air_kg_m3 * rig.sail_area_sq_yd * YARD_M**2 * (rig.flat_drag * (1 - rig.masking) + rig.windage)
    water = rig.water_kg_m3 * rig.beam_ft * rig.draught_ft * FOOT_M**2 * rig.hull_drag
    roots = (air * (rig.wind_kn - u) ** 2 - water * u**2 * (1 + (u / rig.wave_speed_kn) ** 4)).roots()
    (speed_kn,) = [root.real for root in roots if root.imag == 0 and root.real > 0]
    running = solve_equilibrium(rig, 180)
    assert running.speed_kn == pytest.approx(speed_kn, abs=1e-4 / KNOT_MS)
    assert (running.spar_deg, running.leeway_deg) == pytest.approx((90, 0), abs=0.01)


def test_square_rig_matches_historical_frigate_speeds():
    """LEDA gives 10 knots close-hauled and 13 large, and FALCONER nearly a point of leeway."""
    close_hauled = solve_equilibrium(SQUARE, 6 * POINT_DEG)
    assert close_hauled.speed_kn == pytest.approx(10, abs=0.5)
    assert 0.8 < close_hauled.leeway_deg / POINT_DEG <= 1
    assert close_hauled.spar_deg == pytest.approx(SQUARE.least_spar_deg)
    assert solve_equilibrium(SQUARE, 135).speed_kn == pytest.approx(13, abs=0.5)
    assert solve_equilibrium(SQUARE, 180).speed_kn < solve_equilibrium(SQUARE, 135).speed_kn


def test_cutter_outpoints_square_rig():
    def compute_vmg_kn(inputs):
        state = solve_equilibrium(inputs, inputs.closest_deg)
        return state.speed_kn * math.cos(math.radians(inputs.closest_deg + state.leeway_deg))

    assert compute_vmg_kn(CUTTER) > 1.4 * compute_vmg_kn(SQUARE)


@pytest.mark.parametrize(
    "overrides", [{"least_spar_deg": 35}, {"windage": 0.2}, {"keel_lift": 0.12}, {"hull_drag": 0.03}], ids=str
)
def test_each_loss_term_reduces_close_hauled_speed(overrides):
    assert (
        solve_equilibrium(evolve(SQUARE, **overrides), 70).speed_kn
        < 0.97 * solve_equilibrium(SQUARE, 70).speed_kn
    )


def test_speed_is_zero_near_head_to_wind():
    assert solve_equilibrium(SQUARE, 25).speed_kn == solve_equilibrium(CUTTER, 20).speed_kn == 0


def test_inputs_without_equilibrium_raise_error():
    inputs = evolve(SQUARE, sail_area_sq_yd=30_000, least_spar_deg=0, aspect_ratio=10, windage=0, wind_kn=60)
    with pytest.raises(NavalsimError, match="finds no balance 120° off a 60 kn wind"):
        solve_equilibrium(evolve(inputs, hull_drag=0.001, wave_speed_kn=60, keel_lift=10), 120)


def test_inputs_match_world_and_rig_stats():
    def get_base(document, name):
        return document["stats"][name]["base"]

    assert SQUARE.wind_kn == CUTTER.wind_kn == get_base(DATA["world"], "wind_kn")
    assert SQUARE.least_spar_deg == 90 - get_base(DATA["rigs"]["square"], "main_limit_deg")
    assert CUTTER.most_spar_deg == get_base(DATA["rigs"]["cutter"], "main_limit_deg")
