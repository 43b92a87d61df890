import pytest

from navalsim_core import Helm
from navalsim_view.input.bindings import Action
from navalsim_view.input.key_bindings import Slot
from navalsim_view.storage.battle_archive import BattleArchive
from navalsim_view.storage.profile import Profile
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import wait_until

pytestmark = [pytest.mark.needs_window, pytest.mark.long]

TURNING_LESSON_TOML = """format = 1
title = "Turn"

[scene]
ships = [{ ship_class = "cutter", side = "crown", commander = "player" }]

[[steps]]
say = "Hold {hold helm-port}."
until = "rudder_deg < -5"
"""


def test_profile_keys_lesson_and_battle_survive_kills(xvfb, monkeypatch):
    (driver := GameDriver()).game.open_start_screen()
    monkeypatch.setenv("NAVALSIM_HOME", str(xvfb.home_directory))
    xvfb.launch()
    xvfb.wait_for_title("Naval Gaming")
    xvfb.click_button(driver, "profile")
    xvfb.wait_for_title("Profiles")
    xvfb.send_keys(*"anne", "Return")
    xvfb.wait_for_title("Naval Gaming")
    driver.tap_keys("Esc")
    helm_port = ("key", "Sailing", Slot("A", Action.HELM_PORT))
    for button, title in ((("settings",), "Settings"), (("keys",), "Keys"), (helm_port, "Press a key")):
        xvfb.click_button(driver, *button)
        xvfb.wait_for_title(title)
    xvfb.send_keys("comma")
    wait_until((Profile("anne").directory / "settings.json").exists, "the key to be saved")

    (xvfb.directory / "turn.toml").write_text(TURNING_LESSON_TOML)
    xvfb.launch("tutorial", "turn.toml")  # each launch kills the previous process
    xvfb.wait_for_title("Turn: step 1 of 1")
    xvfb.run_xdotool("keydown", "comma")
    wait_until(lambda: Profile("anne").progress.completed_lessons == ["turn"], "the lesson to be saved")
    xvfb.run_xdotool("keyup", "comma")

    def has_saved_helm_command():
        archive = BattleArchive(Profile("anne").directory / "battles", print)
        archive.refresh()
        records = [archive.load_record(saved) for saved in archive.battles]
        return any(
            entry.command == Helm(-1)
            for record in records
            for entry in record.commands
            if len(record.setup.ships) == 2
        )

    xvfb.launch("navalsim://battle?crown=cutter:player&cabal=cutter")
    xvfb.wait_for_title("Battle")
    xvfb.run_xdotool("keydown", "comma")
    wait_until(has_saved_helm_command, "the battle to be saved", interval_s=1)
    xvfb.run_xdotool("keyup", "comma")

    xvfb.launch()
    xvfb.wait_for_title("Naval Gaming")
    xvfb.send_keys("Return")
    xvfb.wait_for_title("Paused")
