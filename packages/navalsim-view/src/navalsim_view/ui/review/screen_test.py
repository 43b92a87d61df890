import threading

import pytest

from navalsim_core import Battle, Setup
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import wait_until
from navalsim_view.ui.draw.draw_list import MIN_UI_SIZE

IDLE_DUEL = "crown=brig:player&cabal=brig&seed=2"


def wait_for_review(driver):
    wait_until(lambda: driver.advance_time() or driver.screen.task.complete, "the review", timeout_s=600)
    driver.advance_time()
    return driver.screen.task.review


@pytest.fixture(scope="module")
def reviewed():
    """A lost battle's screen, and its complete review, opened from the notice of the result."""
    driver = GameDriver(IDLE_DUEL, size=MIN_UI_SIZE)
    battle_screen = driver.screen
    driver.battle.run(until_decided=True)
    driver.advance_time(1)
    driver.click_button("review")
    wait_for_review(driver)
    return driver, battle_screen, driver.screen


@pytest.fixture
def driver(reviewed):
    driver, _, review_screen = reviewed
    driver.game.show_screen(review_screen)
    return driver


def test_review_shows_result_losses_and_turning_points(driver):
    review, text = driver.screen.task.review, " ".join(driver.texts)
    ship = review.snapshot.ships[0]
    assert "You lost after" in text
    assert f"{ship.casualties} of {ship.complement}" in driver.texts
    assert review.turning_points[0].text in text


def test_watch_plays_from_turning_point_and_leave_returns_to_review(driver):
    review_screen = driver.screen
    driver.click_button("watch", 0)
    assert (driver.screen.title, driver.battle.time_s) == (
        "Replay",
        review_screen.task.review.turning_points[0].time_s,
    )
    for button in ("leave", "review"):
        driver.tap_keys("Esc")
        driver.click_button(button)
        assert driver.screen is review_screen
        driver.click_button("watch", 0)


def test_take_command_starts_a_live_battle_at_turning_point(driver):
    point = driver.screen.task.review.turning_points[0]
    driver.click_button("command", 0)
    driver.hold_key("D", 1)
    assert (driver.screen.title, driver.ship.helm) == ("Battle", 1)
    assert driver.battle.time_s == pytest.approx(point.time_s + 1, abs=0.2)


def test_graph_selects_a_time_and_a_struck_ship_cannot_be_commanded(driver):
    end_s = driver.screen.task.review.snapshot.time_s
    driver.click_button("graph")
    driver.screen.focus = ("graph",)
    driver.tap_keys(*["→"] * int(end_s / 20 + 1))
    assert ("command", "selected") not in driver.game.build_draw_list().buttons
    driver.click_button("watch", "selected")
    assert driver.battle.time_s == end_s


def test_back_returns_to_the_battle_or_to_its_pause_menu(driver, reviewed):
    driver.tap_keys("Esc")
    assert driver.screen is reviewed[1]
    driver.tap_keys("Esc")
    driver.click_button("review")
    assert driver.screen.title == "Review"
    driver.tap_keys("Esc")
    assert driver.screen.title == "Paused"


def test_screen_stays_responsive_while_record_loads_and_rollouts_stop_when_it_is_left():
    driver, release = GameDriver(), threading.Event()
    battle = Battle(Setup.from_link(f"navalsim://battle?{IDLE_DUEL}"))
    battle.run(120)
    driver.game.open_review(lambda: release.wait() and battle.record(), driver.screen, 0)
    driver.advance_time(1)
    task = driver.screen.task
    assert "Reading the battle…" in driver.texts
    driver.tap_keys("Esc")
    release.set()
    wait_until(lambda: task.review and task._task.future.done(), "the thread to stop")
    assert task.review.progress == 0
