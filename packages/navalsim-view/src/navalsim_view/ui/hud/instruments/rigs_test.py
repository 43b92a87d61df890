"""Keyboard control of rigs with mixed sail groups, or with fore-and-aft sails on two masts."""

import pytest

from navalsim_core import Conditions, Setup, ShipSetup, load_rules
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX


def start_brigantine(heading_deg, rules=None):
    """Start a brigantine under full sail on `heading_deg`, in a north wind."""
    ship = ShipSetup("brigantine", "crown", commander="player", heading_deg=heading_deg, sail="full")
    return GameDriver(Setup([ship], ruleset="extended", conditions=Conditions(weather="steady")), rules=rules)


def get_spar_angles_deg(driver):
    """Return the clockwise angle on the compass of each spar whose sail is drawing, from the bow aft."""
    spars = driver.find_quads(BOX, theme.BRASS)
    spars = spars[abs(spars.position - complex(96, 624)) < 50]
    return spars.turn_deg[spars.position.imag.argsort()]


@pytest.mark.parametrize(
    ("fore_and_aft", "fore_label"), [(["main"], "Fore"), (True, "Jib")], ids=["brigantine", "schooner"]
)
def test_trim_keys_rotate_all_compass_spars_in_same_direction(fore_and_aft, fore_label):
    driver = start_brigantine(
        120, load_rules({"extended": {"rigs": {"brigantine": {"fore_and_aft": fore_and_aft}}}})
    )
    driver.advance_time(5)
    trimmed_deg = get_spar_angles_deg(driver)
    assert len(trimmed_deg) == 2 + (fore_label == "Jib")
    assert fore_label in driver.texts
    driver.press_key("Q")
    driver.hold_key("Z", 0.5)
    driver.release_key("Q")
    driver.advance_time(0.2)
    assert (get_spar_angles_deg(driver) < trimmed_deg - 2).all()
    driver.tap_keys("F")
    driver.advance_time(20)
    assert get_spar_angles_deg(driver) == pytest.approx(trimmed_deg, abs=1)


@pytest.mark.parametrize("key", ["A", "D"], ids=["tack", "wear"])
def test_brigantine_tacks_and_wears_with_helm_keys(key):
    driver = start_brigantine(68)
    driver.tap_keys(key, key)
    driver.wait_until(lambda: driver.ship.wind_angle_deg > 0, 120)
    assert (driver.ship.wind_angle_deg < 90) == (key == "A")
    driver.wait_until(lambda: 62 < driver.ship.wind_angle_deg < 90, 120)
    driver.tap_keys(key)
    driver.advance_time(30)
    ship = driver.ship
    assert ship.wind_angle_deg > ship.no_go_deg
    assert min(ship.fore.pressure, ship.main.pressure, ship.speed_kn - 4) > 0
