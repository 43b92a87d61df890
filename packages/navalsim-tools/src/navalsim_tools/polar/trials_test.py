import pytest

from navalsim_core import load_rules, polar_speed_kn
from navalsim_tools.polar import trials

RULES = load_rules()


@pytest.mark.parametrize("ship_class", RULES.classes)
@pytest.mark.parametrize(("manoeuvre", "crossing_deg"), [(trials.run_tack, 0), (trials.run_wear, 180)])
def test_documented_commands_put_every_class_on_other_tack(ship_class, manoeuvre, crossing_deg):
    trial = manoeuvre(RULES, ship_class)
    assert trial.completed
    assert trial.log[0].wind_angle_deg > 0 > trial.log[-1].wind_angle_deg
    assert min(abs(abs(ship.wind_angle_deg) - crossing_deg) for ship in trial.log) < 4


def test_trials_are_independent_of_wind_direction():
    westerly = load_rules({"world": {"stats": {"wind_from_deg": {"base": 250, "mark": "tuning guess"}}}})
    assert trials.run_tack(westerly, "brig").duration_s == trials.run_tack(RULES, "brig").duration_s
    for ship in trials.sample_steady_states(westerly, "brig", "full"):
        assert ship.speed_kn == pytest.approx(polar_speed_kn("brig", ship.wind_angle_deg), abs=0.01)
