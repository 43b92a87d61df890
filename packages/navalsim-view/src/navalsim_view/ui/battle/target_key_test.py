"""The key that chooses the player's target, and the signal that sends the squadron at it."""

from navalsim_core import SetTarget, Signal
from navalsim_view.testing.game_driver import GameDriver

LAUNCH = "crown=frigate:player,brig&cabal=frigate,brig,cutter"
EXTENDED = f"{LAUNCH}&rules=extended"


def list_enemies_by_range(driver):
    return sorted((2, 3, 4), key=driver.battle.snapshot().ranges_m(0).__getitem__)


def list_commands(driver):
    return [entry.command for entry in driver.battle.record().commands]


def test_key_cycles_enemies_nearest_first_and_camera_follows():
    driver = GameDriver(EXTENDED)
    assert "Target" in driver.texts
    for expected in list_enemies_by_range(driver):
        driver.tap_keys("T")
        driver.advance_time(0.2)
        assert driver.battle.snapshot().ships[0].target == expected
        assert driver.screen.camera_controller.target_index == expected
    driver.tap_keys("T")
    driver.advance_time(0.2)
    assert driver.battle.snapshot().ships[0].target is None


def test_signal_names_target_chosen_within_the_same_step():
    driver = GameDriver(EXTENDED)
    expected = list_enemies_by_range(driver)[1]
    driver.tap_keys("T", "T", "K", "↑", "Enter")
    driver.advance_time(0.2)
    assert driver.battle.snapshot().squadron("crown").target == expected
    assert any(text.startswith("Engage") and text.endswith(f" {expected + 1}") for text in driver.texts)


def test_signal_without_chosen_target_names_camera_target():
    driver = GameDriver(EXTENDED)
    expected = driver.screen.camera_controller.target_index
    driver.tap_keys("K", "↑", "Enter")
    driver.advance_time(0.2)
    assert list_commands(driver) == [SetTarget(expected), Signal("engage-target")]


def test_launch_has_no_target_key_and_six_signals():
    driver = GameDriver(LAUNCH)
    assert "Target" not in driver.texts
    driver.tap_keys("T", "K", "↑", "Enter")
    driver.advance_time(0.2)
    assert list_commands(driver) == [Signal("heave-to")]
