"""Plays the game with only scripted gamepad states."""

import math
from types import SimpleNamespace

import glfw

from navalsim_core import Setup
from navalsim_view.app.gamepad_device import read_gamepad
from navalsim_view.input.events import GamepadState, KeyDown
from navalsim_view.lessons.autoplay import LessonAutoplayer
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.scripted_gamepad import ScriptedGamepad


def open_start_screen():
    driver = GameDriver()
    driver.game.open_start_screen()
    return driver, ScriptedGamepad(driver)


def follow_lesson(driver, gamepad):
    """Press the buttons that the lesson's cards name, until it is complete."""
    progress, reader = driver.screen.progress, LessonAutoplayer()
    while progress.step:
        assert driver.now_s < 900, driver.screen.title
        for event in reader.generate_events(*progress.instructions, driver.now_s, driver.game.bindings):
            assert event.key.startswith("Pad:")
            (gamepad.hold if isinstance(event, KeyDown) else gamepad.release)(event.key)
        driver.advance_time(0.25, 0.25)
    for key in reader.held_keys:
        gamepad.release(key)


def steer_for_broadside(driver, gamepad):
    ship, enemy = driver.screen.snapshot.ships
    east_m, north_m = enemy.x_m - ship.x_m, enemy.y_m - ship.y_m
    error_deg = (math.degrees(math.atan2(east_m, north_m)) - ship.heading_deg + 180) % 360 - 180
    if math.hypot(east_m, north_m) < 400:
        error_deg -= math.copysign(90, error_deg)
    for key, is_held in (("L←", error_deg < -15), ("L→", error_deg > 15)):
        (gamepad.hold if is_held else gamepad.release)(key)


def test_gamepad_alone_gets_from_start_screen_through_a_lesson_and_a_battle(monkeypatch):
    monkeypatch.setattr("random.getrandbits", lambda _: 7)
    driver, gamepad = open_start_screen()
    gamepad.tap("A")
    follow_lesson(driver, gamepad)
    assert driver.game.completed_lessons == {"helm"}
    gamepad.tap("Start")
    gamepad.choose("leave")
    gamepad.tap("B")
    gamepad.choose("builder")
    gamepad.choose("class", 0, 1)
    gamepad.choose("start")
    gamepad.tap("LT", "LT", "RT", "RT", "LB+→")
    while not driver.battle.decided:
        assert driver.battle.time_s < 3600
        steer_for_broadside(driver, gamepad)
        driver.advance_time(0.5, 0.25)
    assert (driver.screen.time_scale, driver.battle.winner) == (8, "crown")


def test_lesson_and_controls_name_the_last_device_used():
    driver, gamepad = open_start_screen()
    gamepad.tap("A")
    assert "LB+Back" in driver.texts
    assert "D" not in driver.texts
    gamepad.tap("Start")
    gamepad.choose("controls")
    assert {"LT", "Right stick"} <= set(driver.texts)
    driver.tap_keys("Esc", "Esc")
    assert {"D", "P"} <= set(driver.texts)
    assert "LB+Back" not in driver.texts


def test_virtual_keyboard_creates_a_profile():
    driver, gamepad = open_start_screen()
    gamepad.choose("profile")
    gamepad.tap("A")
    for character in "jox":
        gamepad.choose("character", character)
    gamepad.tap("X", "B", "A")
    assert driver.game.profile.name == "Jo"


def test_sticks_move_the_camera_and_buttons_work_the_signal_list():
    driver = GameDriver(Setup.from_link("navalsim://battle?crown=frigate:player,brig&cabal=cutter"))
    gamepad, controller = ScriptedGamepad(driver), driver.screen.camera_controller
    sail = driver.ship.sail
    gamepad.tap("R→", "LB+L↑", "Y", "↓", "A")
    assert controller.look.yaw_deg > 0
    assert controller.look.zoom < 1
    driver.advance_time(1)
    assert driver.screen.snapshot.squadron("crown").signal
    assert driver.ship.sail == sail


def test_glfw_state_of_first_mapped_joystick_is_converted(monkeypatch):
    buttons = [index in (glfw.GAMEPAD_BUTTON_A, glfw.GAMEPAD_BUTTON_DPAD_LEFT) for index in range(15)]
    states = {}
    monkeypatch.setattr(glfw, "get_gamepad_state", states.get)
    assert read_gamepad() is None
    states[glfw.JOYSTICK_3] = SimpleNamespace(buttons=buttons, axes=[0.5, -1, 0, 0.25, -1, 1])
    assert read_gamepad() == GamepadState(frozenset("A←"), 0.5 - 1j, 0.25j, 0, 1)
