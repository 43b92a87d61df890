import pytest

from navalsim_view.input.bindings import Action
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.lessons import start_lesson

SQUADRON = "crown=frigate:player,brig&cabal=frigate&seed=2"


@pytest.mark.parametrize("pause_key", ["Space", "Esc"])
def test_orders_while_paused_are_listed_and_apply_on_resume(pause_key):
    driver = GameDriver(SQUADRON)
    screen, battle = driver.screen, driver.battle
    digest = battle.digest()
    driver.tap_keys(pause_key, "L", "L", "W", "D")
    driver.advance_time(2)
    assert battle.digest() == digest
    expected = {"Starboard guns: Fire at Will", "Sail: Full sail", "Helm: hard to starboard"}
    assert expected | {"Fire at Will", "Hull hits"} <= set(driver.texts)
    driver.tap_keys(pause_key)
    driver.advance_time(1)
    assert (screen.ship.starboard.order, screen.ship.sail, screen.ship.helm) == ("fire-at-will", "full", 1)
    assert not expected & set(driver.texts)


def test_clicks_and_signals_while_paused_are_pending():
    driver = GameDriver(SQUADRON)
    driver.click_button(Action.PLAY)
    driver.click_button(Action.PORT_GUNS)
    driver.tap_keys("K", "↓", "↓", "Enter")
    assert {"Paused", "Port guns: Load", "Signal: Line ahead"} <= set(driver.texts)
    driver.click_button(Action.PLAY)
    driver.advance_time()
    assert driver.battle.snapshot().squadron("crown").signal == "line-ahead"


def test_second_helm_tap_while_paused_cancels_first():
    driver = GameDriver(SQUADRON)
    driver.tap_keys("Space", "A", "D", "Space")
    driver.advance_time(1)
    assert driver.ship.helm == 0


def test_helm_key_held_through_resume_is_released_normally():
    driver = GameDriver(SQUADRON)
    driver.tap_keys("Space")
    driver.press_key("A")
    driver.tap_keys("Space")
    driver.advance_time(1)
    assert driver.ship.helm == -1
    driver.release_key("A")
    driver.advance_time()
    assert driver.ship.helm == 0


@pytest.mark.parametrize(("keys", "auto_trim"), [("FE", False), ("EF", True)])
def test_last_trim_order_while_paused_wins(keys, auto_trim):
    driver = GameDriver(SQUADRON)
    driver.tap_keys("Space", *keys, "Space")
    driver.advance_time(1)
    assert driver.ship.auto_trim == auto_trim
    assert auto_trim or driver.ship.fore.ordered_deg == -driver.ship.fore.limit_deg


def test_leave_asks_first_and_defaults_to_staying():
    driver = GameDriver(SQUADRON)
    battle_screen = driver.screen
    for cancel_key in ("Enter", "Esc"):
        driver.tap_keys("Esc")
        driver.click_button("leave")
        assert "Leave this battle?" in driver.texts
        driver.tap_keys(cancel_key, "Esc")
        assert driver.screen is battle_screen


def test_leaving_lesson_opens_lesson_list():
    driver = start_lesson("helm")
    driver.tap_keys("Esc")
    driver.click_button("leave")
    driver.click_button("confirm")
    assert driver.screen.title == "Lessons"


def test_menu_resumes_battle_that_was_paused_by_key():
    driver = GameDriver(SQUADRON)
    driver.tap_keys("Space", "Esc", "Enter")
    driver.advance_time(1)
    assert driver.battle.time_s > 0.9


def test_target_chosen_while_paused_is_listed_by_name():
    driver = GameDriver(f"{SQUADRON}&rules=extended")
    driver.tap_keys("Space", "T")
    assert "Target: Frigate 3" in driver.texts


def test_hint_is_hidden_in_menu_and_telescope():
    driver = GameDriver(SQUADRON)
    driver.wait_until(lambda: "Hint" in driver.texts)
    for key in ("G", "Esc"):
        driver.press_key(key)
        assert "Hint" not in driver.texts
        driver.release_key(key)
