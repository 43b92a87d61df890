"""Plays the lessons in real windows at normal speed, reading the current step from the window title."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from navalsim_view.input.events import KeyDown
from navalsim_view.testing.lessons import LESSONS, LessonDriver
from navalsim_view.testing.xvfb import XvfbGameProcess, wait_until

pytestmark = [pytest.mark.long, pytest.mark.needs_window]

WINDOW_SIZE = (280, 160)
X11_KEY_NAMES = {"↓": "Down", "↑": "Up", "Enter": "Return"}


def play_lesson(directory, name, lesson_driver, timeout_s):
    """Play lesson `name` until it ends or `timeout_s` passes, and return the last window title."""
    with closing(XvfbGameProcess(directory)) as xvfb:
        xvfb.launch("tutorial", name, "--mute", size=WINDOW_SIZE)
        wait_until(lambda: "step 1" in xvfb.get_title(), "the lesson", timeout_s=600)
        deadline_s = time.monotonic() + timeout_s
        while (match := re.search(r"step (\d+) of \d+(?:, advice (\d+))?", title := xvfb.get_title())) and (
            (now_s := time.monotonic()) < deadline_s
        ):
            step_index, hint_index = (group and int(group) - 1 for group in match.groups())
            arguments = [
                argument
                for event in (
                    lesson_driver.generate_events(step_index, hint_index, now_s) if lesson_driver else ()
                )
                for argument in (
                    "keydown" if isinstance(event, KeyDown) else "keyup",
                    X11_KEY_NAMES.get(event.key, event.key.lower()),
                )
            ]
            if arguments:
                xvfb.run_xdotool(*arguments)
            time.sleep(0.25)
        return title


def test_lessons_finish_with_instructed_keys_and_not_without_input(tmp_path):
    drivers = {
        (name, mistaken): LessonDriver(name, make_mistake=mistaken)
        for name in LESSONS
        for mistaken in (False, True)
    }
    with ThreadPoolExecutor(3 * len(LESSONS)) as pool:
        idle_futures = [pool.submit(play_lesson, tmp_path, name, None, 240) for name in LESSONS]
        driven_futures = {
            key: pool.submit(play_lesson, tmp_path, key[0], driver, 900) for key, driver in drivers.items()
        }
    assert {key: future.result() for key, future in driven_futures.items()} == {
        key: f"{LESSONS[key[0]].title}: done" for key in driven_futures
    }
    assert all(driver.saw_hint for (_, mistaken), driver in drivers.items() if mistaken)
    assert all("step 1 of" in future.result() for future in idle_futures)
