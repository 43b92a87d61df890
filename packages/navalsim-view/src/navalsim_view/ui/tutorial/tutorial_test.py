import shutil

import pytest

from navalsim_view.input.bindings import Action
from navalsim_view.lessons import lesson
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.lessons import CUSTOM_LESSON_TOML, LESSONS, LessonDriver, play_lesson, start_lesson
from navalsim_view.ui.battle import card
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX, MIN_UI_SIZE


@pytest.mark.parametrize("name", LESSONS)
def test_following_instructions_completes_lesson_at_any_reading_speed(name, sample):
    for reading_s in sample([4], [0.4, 2, 4, 8]):
        driver = start_lesson(name)
        list(play_lesson(driver, LessonDriver(name, reading_s)))
        assert driver.game.completed_lessons == {name}


@pytest.mark.parametrize("name", LESSONS)
def test_typical_mistake_shows_hint_and_lesson_completes(name):
    driver, lesson_driver = start_lesson(name), LessonDriver(name, make_mistake=True)
    list(play_lesson(driver, lesson_driver))
    assert lesson_driver.saw_hint
    assert driver.game.completed_lessons == {name}


@pytest.mark.parametrize("name", LESSONS)
def test_no_input_completes_no_step(name):
    assert {index for index, _ in play_lesson(start_lesson(name), None, timeout_s=120)} == {0}


@pytest.mark.parametrize("name", LESSONS)
def test_autoplay_reaches_end_without_marking_lesson_complete(name):
    driver = start_lesson(name)
    driver.tap_keys("P", "2")
    driver.wait_until(lambda: driver.screen.title.endswith("done"), 200)
    assert not driver.game.completed_lessons


def test_key_press_cancels_autoplay():
    driver = start_lesson("helm")
    driver.click_button(Action.SHOW_ME)
    driver.advance_time(5)
    assert driver.ship.helm == 1
    driver.tap_keys("F")
    driver.advance_time(30)
    assert (driver.ship.helm, driver.screen.progress.step_index) == (0, 0)


def test_waiting_step_pauses_time_and_restart_resets_progress():
    driver = start_lesson("guns")
    driver.advance_time(5)
    assert driver.battle.time_s == 0
    driver.click_button(Action.STARBOARD_GUNS)
    driver.wait_until(lambda: driver.screen.progress.step_index == 1, 40)
    driver.tap_keys("U")
    assert (driver.battle.time_s, driver.screen.progress.step_index) == (0, 0)


def test_step_acknowledges_key_press():
    driver = start_lesson("guns")
    assert "That is done. Now wait." not in driver.texts
    driver.tap_keys("L")
    driver.advance_time()
    assert "That is done. Now wait." in driver.texts


def test_skip_advances_through_all_lessons_to_duel():
    driver = GameDriver()
    driver.click_button("lessons")
    driver.tap_keys("Enter")
    for index, entry in enumerate(LESSONS.values(), start=1):
        assert driver.screen.title.startswith(entry.title)
        driver.tap_keys("N")
        if entry.next_battle:
            assert (driver.screen.title, driver.battle.setup) == ("Battle", entry.next_battle)
            driver.game.start_lessons(list(LESSONS.values())[index:])
    assert [entry.next_battle.ruleset for entry in LESSONS.values() if entry.next_battle] == [
        "launch",
        "extended",
    ]


def test_instruction_highlights_hud_part():
    driver = start_lesson("guns")
    (border,) = driver.find_quads(BOX, theme.CAUTION)
    assert driver.game.build_draw_list().buttons[Action.STARBOARD_GUNS,].centre == pytest.approx(
        (border.position.real, border.position.imag), abs=1
    )


def test_every_card_fits_above_ships():
    driver = start_lesson("helm", size=MIN_UI_SIZE)
    for step in (step for entry in LESSONS.values() for step in entry.steps):
        for instruction in (step.instruction, *(mistake.instruction for mistake in step.mistakes)):
            assert card.measure_card(driver.game.build_draw_list(), card.Card("", instruction))[1] < 98


def test_new_lesson_file_is_listed_and_invalid_file_is_reported(tmp_path, monkeypatch):
    shutil.copytree(lesson.LESSON_DIRECTORY, tmp_path, dirs_exist_ok=True)
    (tmp_path / "90-full.toml").write_text(CUSTOM_LESSON_TOML)
    (tmp_path / "100-faulty.toml").write_text(CUSTOM_LESSON_TOML.replace("speed_kn", "speed"))
    monkeypatch.setattr(lesson, "LESSON_DIRECTORY", tmp_path)
    driver = GameDriver()
    driver.game.open_lesson_list()
    assert f"{len(LESSONS) + 1}. Full sail" in driver.texts
    assert "100-faulty.toml: steps[1]: until:" in " ".join(driver.texts)
    driver.click_button("lesson", len(LESSONS))
    driver.tap_keys("W")
    driver.wait_until(lambda: "full" in driver.game.completed_lessons, 60)
    driver.tap_keys("N")
    assert driver.screen.title == "Lessons"
