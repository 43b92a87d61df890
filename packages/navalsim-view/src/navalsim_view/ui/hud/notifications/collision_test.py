import pytest

from navalsim_core import Setup, ShipSetup
from navalsim_view.testing.game_driver import GameDriver


def start_encounter(x_m, y_m, heading_deg, **options):
    own_ship = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, heading_deg=90)
    other = ShipSetup("brig", "cabal", commander="none", x_m=x_m, y_m=y_m, heading_deg=heading_deg, **options)
    return GameDriver(Setup([own_ship, other]))


def find_warning(driver):
    return next((text for text in driver.texts if text.startswith("Collision coming")), None)


@pytest.mark.parametrize(("pose", "options"), [((500, 0, 270), {}), ((250, -20, 0), {"frozen": True})])
def test_warning_precedes_contact_by_about_15_s_and_contact_is_logged(pose, options):
    driver = start_encounter(*pose, **options)
    driver.wait_until(lambda: find_warning(driver), 90)
    warned_s = driver.battle.time_s
    assert find_warning(driver) == "Collision coming: Brig 2 ahead"
    driver.wait_until(lambda: "Collided with Brig 2" in driver.texts, 30)
    assert 12 < driver.battle.time_s - warned_s < 19
    assert not find_warning(driver)


@pytest.mark.parametrize("pose", [(500, 50, 270), (0, 45, 90)])
def test_near_miss_shows_no_warning(pose):
    driver = start_encounter(*pose)
    for _ in range(60):
        driver.advance_time(1)
        assert not find_warning(driver)


def test_warning_can_be_disabled():
    driver = start_encounter(150, 0, 270)
    assert find_warning(driver)
    driver.tap_keys("X")
    assert not find_warning(driver)
