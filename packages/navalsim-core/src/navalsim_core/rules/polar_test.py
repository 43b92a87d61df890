import numpy as np
import pytest

from navalsim_core import NavalsimError, load_rules, polar_speed_kn
from navalsim_core.testing.battles import CLASSES, mark_guess


@pytest.mark.parametrize("ship_class", CLASSES)
def test_polar_scales_rig_table_by_best_speed_and_no_go_angle(ship_class):
    rules = load_rules()
    particulars = rules.classes[ship_class]
    fractions = np.array(rules.data()["polars"][particulars.rig]["speed_shares"])
    angles = np.linspace(particulars.no_go_deg, 180, len(fractions))
    assert polar_speed_kn(ship_class, angles) == pytest.approx(particulars.best_speed_kn * fractions)
    assert fractions.max() == 1
    assert polar_speed_kn(ship_class, particulars.no_go_deg - 0.01) == 0


def test_equivalent_angles_give_equal_speeds():
    speeds = polar_speed_kn("brig", [[100, -100], [260, 460]])
    assert speeds.tolist() == [[polar_speed_kn(" Brig ", 100)] * 2] * 2


def test_polar_uses_given_rules():
    rules = load_rules({"ships": {"frigate": {"stats": {"best_speed_kn": mark_guess(6.5)}}}})
    assert polar_speed_kn("frigate", 140, rules) == pytest.approx(polar_speed_kn("frigate", 140) / 2)


@pytest.mark.parametrize("angles", [float("nan"), [90, float("inf")], "abeam", None, [[1], [2, 3]]])
def test_non_numeric_angle_is_rejected(angles):
    with pytest.raises(NavalsimError, match="angles_deg must be finite numbers"):
        polar_speed_kn("brig", angles)
