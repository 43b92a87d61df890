import random

import pytest

from navalsim_core import load_rules
from navalsim_view.lessons import lesson
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.lessons import CUSTOM_LESSON_TOML, LESSONS, LessonDriver, play_lesson, start_lesson

COMMAND_KEYS = [
    "W",
    "W",
    "S",
    "A",
    "D",
    "AA",
    "DD",
    "Q",
    "E",
    "Z",
    "C",
    "F",
    "J",
    "L",
    "7",
    "9",
    "I",
    "V",
    "K",
]


def run_with_key_presses(name, presses):
    """Follow lesson `name`, and also tap each `(time_s, keys)` of `presses`. Stop at a restart."""
    driver, pending = start_lesson(name), sorted(presses)
    screen = driver.screen
    for _ in play_lesson(driver, LessonDriver(name), timeout_s=600):
        if driver.screen is not screen:
            break
        while pending and pending[0][0] <= driver.now_s:
            driver.tap_keys(*pending.pop(0)[1])
    return screen.progress


def generate_key_presses(name, seed):
    rng = random.Random(f"{name}-{seed}")
    return [(rng.randrange(150), rng.choice(COMMAND_KEYS)) for _ in range(rng.randint(1, 4))]


@pytest.mark.parametrize("name", LESSONS)
def test_lesson_finishes_or_advises_after_random_key_presses(name, sample):
    for seed in range(sample(2, 40)):
        presses = generate_key_presses(name, seed)
        progress = run_with_key_presses(name, presses)
        assert progress.step is None or progress.mistake, (presses, progress.step_index)


@pytest.mark.parametrize("time_s", [10, 25, 45, 60])
def test_masts_lesson_finishes_after_early_full_sail(time_s):
    assert run_with_key_presses("masts", [(time_s, "W")]).step is None


def test_step_timeout_keeps_instruction_and_advises_restart(tmp_path):
    (path := tmp_path / "blocked.toml").write_text(
        CUSTOM_LESSON_TOML.replace("speed_kn > 5", "speed_kn > 50")
    )
    driver = GameDriver()
    driver.game.start_lessons([lesson.load_lesson(path, load_rules())])
    driver.tap_keys("W")
    progress = driver.screen.progress
    driver.wait_until(lambda: progress.mistake, lesson.STEP_TIMEOUT_S + 5)
    assert driver.battle.time_s >= lesson.STEP_TIMEOUT_S
    assert "".join(progress.mistake.instruction.format_segments()) == "Wait. Stuck? U restarts."
