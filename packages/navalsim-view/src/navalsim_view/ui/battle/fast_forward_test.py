import pytest
from attrs import evolve

from navalsim_core import Conditions, Setup, ShipSetup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.testing.lessons import start_lesson
from navalsim_view.ui.battle import fast_forward

DUEL = "crown=frigate:player&cabal=frigate&seed=2"
PLAYER_SHIP = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, heading_deg=90, speed_kn=7)


def skip_time(driver):
    """Press the key, wait until the fast-forward stops, and return its message."""
    driver.tap_keys("5")
    driver.wait_until(lambda: not driver.screen.fast_forward)
    (message,) = (text for text in driver.texts if "Skipped" in text)
    return message


def test_duel_stops_before_and_at_effective_range_and_resets_time_scale():
    driver = GameDriver(DUEL)
    driver.tap_keys("4")
    assert skip_time(driver).startswith("Frigate 2 is nearing range. Skipped 0:")
    assert driver.screen.time_scale == 1
    assert skip_time(driver).startswith("Frigate 2 is in range.")
    snapshot = driver.battle.snapshot()
    assert snapshot.ranges_m(0)[1] == pytest.approx(snapshot.reach(0).worthwhile_m, abs=10)


def test_result_is_independent_of_frame_budget_and_equals_normal_play(monkeypatch):
    fast, slow, played = (GameDriver(DUEL) for _ in range(3))
    for driver in (fast, slow, played):
        driver.tap_keys("L", "W")
    skip_time(fast)
    monkeypatch.setattr(fast_forward, "_FRAME_BUDGET_S", 0)
    skip_time(slow)
    played.advance_time()
    played.battle.run(seconds=fast.battle.time_s - played.battle.time_s)
    assert fast.battle.digest() == slow.battle.digest() == played.battle.digest()


@pytest.mark.parametrize(
    ("setup", "keys", "expected"),
    [
        (
            Setup([PLAYER_SHIP, create_frozen_ship("brig", "crown", 170, -18)]),
            "",
            "Collision coming with Brig 2",
        ),
        (Setup([PLAYER_SHIP]), "AA", "You are in the no-go zone"),
        (Setup([PLAYER_SHIP]), "", "Nothing has happened. Skipped 10:00."),
        (
            Setup([evolve(PLAYER_SHIP, frozen=True), create_frozen_ship("brig", "cabal", 0, -150)]),
            "L",
            "starboard guns bear",
        ),
        (
            Setup([evolve(PLAYER_SHIP, frozen=True), create_frozen_ship("brig", "cabal", 0, -150, "npc")]),
            "",
            "Brig 2 is firing at you",
        ),
        (
            Setup(
                [evolve(PLAYER_SHIP, sail="full")],
                ruleset="extended",
                conditions=Conditions(weather="rising", wind_kn=28),
            ),
            "",
            "Shorten sail soon",
        ),
        ("crown=frigate:player&cabal=brig,brig", "", "The Cabal signals: Line"),
    ],
)
def test_alert_stops_fast_forward_and_is_named(setup, keys, expected):
    driver = GameDriver(setup)
    driver.tap_keys(*keys)
    assert expected in skip_time(driver)


@pytest.mark.parametrize("key", ["5", "W", "Esc", "Space"])
def test_each_frame_returns_and_key_stops_fast_forward(key, monkeypatch):
    monkeypatch.setattr(fast_forward, "_FRAME_BUDGET_S", 0)
    driver = GameDriver(DUEL)
    screen = driver.screen
    driver.tap_keys("5")
    driver.advance_time(0.3)
    assert driver.battle.time_s == pytest.approx(3, abs=0.1)
    driver.tap_keys(key)
    assert screen.fast_forward is None


def test_lesson_refuses_fast_forward():
    driver = start_lesson("helm")
    driver.tap_keys("5")
    driver.advance_time()
    assert "Time cannot be skipped in a lesson." in driver.texts
    assert driver.battle.time_s < 1
