"""Plays lessons in tests, by following the instructions or by first making a typical mistake."""

from navalsim_core import load_rules
from navalsim_view.input.events import KeyDown, KeyUp
from navalsim_view.lessons import lesson
from navalsim_view.lessons.autoplay import LessonAutoplayer
from navalsim_view.testing.game_driver import GameDriver

LESSONS = {name: lesson.load_lesson(path, load_rules()) for name, path in lesson.list_lesson_files().items()}
TYPICAL_MISTAKES = {
    "helm": (0, "hold A"),
    "sail": (1, "S"),
    "tacking": (3, "hold Z"),
    "guns": (0, "J"),
    "rake": (0, "J J"),
    "squadron": (0, "K Enter"),
    "shot": (2, "7"),
    "masts": (0, "L L"),
    "boarding": (0, "I I"),
    "weather": (0, "S"),
}
"""By lesson name, a step index and the wrong keys to press at that step."""


class LessonDriver:
    """Presses the keys named by the current instruction. If `make_mistake`, it presses wrong keys first."""

    def __init__(self, name, reading_s=2.0, make_mistake=False):
        self.saw_hint = False
        self._lesson, self._autoplayer = LESSONS[name], LessonAutoplayer(reading_s)
        self._mistake_step, keys = TYPICAL_MISTAKES[name] if make_mistake else (None, "")
        self._hold_keys, self._wrong_keys = keys.startswith("hold "), keys.removeprefix("hold ").split()
        self._mistake_made = False

    def generate_events(self, step_index, mistake_index, now_s):
        """Yield the key events for `step_index` at `now_s`. `mistake_index` is the hint shown, or None."""
        step = self._lesson.steps[step_index]
        if step_index == self._mistake_step and not self.saw_hint:
            if not self._mistake_made:
                self._mistake_made = True
                for key in self._wrong_keys:
                    yield KeyDown(key, now_s, now_s)
                    yield from [KeyUp(key)] * (not self._hold_keys)
            if mistake_index is None:
                return
            self.saw_hint = True
            yield from map(KeyUp, self._wrong_keys)
        yield from self._autoplayer.generate_events(
            step.instruction,
            None if mistake_index is None else step.mistakes[mistake_index].instruction,
            now_s,
        )


def start_lesson(name, **options):
    driver = GameDriver(**options)
    driver.game.start_lessons([LESSONS[name]])
    return driver


def play_lesson(driver, lesson_driver, timeout_s=420):
    """Yield (step index, mistake index) each frame, until the lesson is complete or `timeout_s` passes."""
    progress = driver.screen.progress
    while progress.step and driver.now_s < timeout_s:
        mistake_index = progress.step.mistakes.index(progress.mistake) if progress.mistake else None
        for event in (
            lesson_driver.generate_events(progress.step_index, mistake_index, driver.now_s)
            if lesson_driver
            else ()
        ):
            driver.game.handle_event(event)
        yield progress.step_index, mistake_index
        driver.advance_time(0.2, 0.2)


CUSTOM_LESSON_TOML = """format = 1
title = "Full sail"

[scene]
ships = [{ ship_class = "brig", side = "crown", commander = "player" }]

[[steps]]
say = "Press {tap more-sail}, and steer with {helm-port}."
point = "sail"
until = "sail = full"
mistakes = [{ when = "sail = none", say = "Press {tap more-sail x2} twice." }]

[[steps]]
say = "Wait."
until = "speed_kn > 5"
"""
