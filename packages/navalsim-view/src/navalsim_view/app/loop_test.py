"""End-to-end tests under Xvfb, which observe the window title, the record, stdout and the pixels."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import ANY, MagicMock, Mock

import numpy as np
import pytest

from navalsim_core import AutoTrim, Battle, Brace, GunOrder, Helm, Scene, Setup, Signal, load_rules
from navalsim_view.app import loop
from navalsim_view.input.bindings import Action
from navalsim_view.input.settings import Settings
from navalsim_view.storage.battle_archive import BattleArchive
from navalsim_view.storage.profile import Profile
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import SMALL_WINDOW, wait_until

pytestmark = pytest.mark.needs_window

DUEL = "navalsim://battle?crown=cutter:player&cabal=cutter"


def wait_for_record(xvfb, predicate, description, file_name="fight.json"):
    """Pause (which saves) and resume until the saved record satisfies `predicate`, and return it."""

    def poll_record():
        title = xvfb.get_title()
        xvfb.send_keys("Escape")
        xvfb.wait_for_title("Paused")
        record = Scene.load(xvfb.directory / file_name)
        xvfb.send_keys("Escape")
        xvfb.wait_for_title(title)
        return predicate(record) and record

    return wait_until(poll_record, description, interval_s=0.4)


def wait_for_last_command(xvfb, last_command):
    record = wait_for_record(
        xvfb, lambda record: record.commands and record.commands[-1].command == last_command, last_command
    )
    return [entry.command for entry in record.commands]


def replay_to_end(record):
    battle = Battle.replay(record)
    battle.run(seconds=record.duration_s)
    return battle


def test_full_session_from_builder_to_rematch(xvfb):
    headless_driver, temp_directory = GameDriver(), str(xvfb.directory)
    cache = xvfb.env.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    xvfb.launch("--record", "fight.json", HOME=temp_directory, TMPDIR=temp_directory, XDG_CACHE_HOME=cache)
    xvfb.open_builder()
    for button in (
        ("add", "crown"),
        ("add", "crown"),
        ("add", "cabal"),
        ("class", 4, -1),
        ("commander", 3),
        ("copy",),
    ):
        xvfb.click_button(headless_driver, *button)
    link = wait_until(xvfb.read_clipboard, "the link")
    assert link.startswith("navalsim://battle?crown=frigate,frigate,frigate&cabal=frigate:player,brig&seed=")
    xvfb.click_button(headless_driver, "start")
    xvfb.wait_for_title("Battle")

    xvfb.run_xdotool("keydown", "a")
    time.sleep(2)  # X11 auto-repeats the key during this hold
    xvfb.run_xdotool("keyup", "a")
    assert wait_for_last_command(xvfb, Helm(0)) == [Helm(-1), Helm(0)]
    xvfb.send_keys("d", "d")
    wait_for_last_command(xvfb, Helm(1))
    xvfb.send_keys("Caps_Lock", "shift+q", "Caps_Lock")
    wait_for_record(
        xvfb,
        lambda record: sum(isinstance(entry.command, Brace) for entry in record.commands) == 2,
        "the fore yards belayed",
    )
    xvfb.send_keys("f", "j")
    xvfb.click_button(headless_driver, Action.STARBOARD_GUNS)
    xvfb.send_keys("k", "Down", "Down", "Return")
    commands = wait_for_last_command(xvfb, Signal("line-ahead"))
    assert [command for command in commands if isinstance(command, Helm)][-1] == Helm(1)
    brace_start, brace_stop, *others, _ = (command for command in commands if not isinstance(command, Helm))
    assert (brace_start, brace_stop.group) == (Brace("fore", headless_driver.ship.fore.limit_deg), "fore")
    assert others == [AutoTrim(True), GunOrder("port", "load"), GunOrder("starboard", "load")]

    xvfb.send_keys("Escape")
    headless_driver.tap_keys("Esc")
    xvfb.wait_for_title("Paused")
    paused_at_s = Scene.load(xvfb.directory / "fight.json").duration_s
    xvfb.click_button(headless_driver, "time", 8)
    xvfb.resize_window(700, 400)
    xvfb.click_button(headless_driver, "resume")
    xvfb.wait_for_title("Battle at 8x")
    wait_for_record(xvfb, lambda record: record.duration_s > paused_at_s, "the battle to go on")

    # By keys, because the menu's position now depends on where the target is.
    xvfb.send_keys("Escape", *["Right"] * 3, "Return")
    xvfb.wait_for_title("Battle")
    wait_for_record(xvfb, lambda record: not record.commands, "a fresh start", "fight-2.json")
    assert Scene.load(xvfb.directory / "fight.json").duration_s > paused_at_s
    xvfb.send_keys("Escape", *["Right"] * 5, "Return", "Right", "Return")
    xvfb.wait_for_title("Battle Builder")
    xvfb.send_keys("ctrl+v", "Return")
    xvfb.wait_for_title("Battle")
    xvfb.send_keys("Escape", *["Right"] * 5, "Return", "Right", "Return")
    xvfb.wait_for_title("Battle Builder")
    headless_driver.game.open_start_screen()
    xvfb.send_keys("Escape")
    xvfb.wait_for_title("Naval Gaming")
    xvfb.click_button(headless_driver, "quit")

    assert xvfb.process.communicate(timeout=120)[0].split() == [f'"{link}"'] * 3
    assert xvfb.process.returncode == 0
    assert {path.name for path in xvfb.directory.iterdir()} == {"fight.json", "fight-2.json", "fight-3.json"}
    assert (xvfb.home_directory / "profiles" / "Captain" / "progress.json").is_file()


def test_keys_control_ship_and_record_replays_after_data_change(xvfb):
    def write_data(reload):
        world = {"start_range_yd": {"base": 500, "mark": "tuning guess"}}
        levers = {
            name: {"base": reload, "mark": "tuning guess"}
            for name in ("reload", "crew_movement", "sail_handling")
        }
        (data_directory / "world.json").write_text(json.dumps({"format": 1, "stats": world}))
        (data_directory / "levers.json").write_text(json.dumps({"format": 1, "time_scales": levers}))

    def has_turned_and_fired(record):
        ship = replay_to_end(record).snapshot().ships[0]
        return ship.tally.shots and ship.canvas > 1 and abs(ship.heading_deg - 90) > 20

    (data_directory := xvfb.directory / "data").mkdir()
    write_data(0.01)
    xvfb.launch(
        "navalsim://battle?crown=cutter:player&cabal=frigate", "--record", "fight.json", "--data", "data"
    )
    xvfb.wait_for_title("Battle")
    xvfb.send_keys("w", "j", "j", "l", "l", "d", "d", "4")
    xvfb.wait_for_title("Battle at 8x")
    record = wait_for_record(xvfb, has_turned_and_fired, "a turn, more sail and a shot")
    played_digest = record.pins[-1].digest
    xvfb.stop_process()

    write_data(0.02)
    record.save(copy_path := xvfb.directory / "kept.json")
    assert replay_to_end(Scene.load(copy_path)).digest() == played_digest
    assert replay_to_end(Scene.load(copy_path, load_rules(data_directory))).digest() != played_digest


def test_camera_orbits_on_drag_returns_and_zooms(xvfb):
    def capture_sea():
        return xvfb.capture_screenshot()[40:220, :160]  # a region without labels

    def differs_from(image):
        return np.abs(capture_sea() - image).mean() > 3

    # A finished replay is static, so only the camera can change the image.
    duel = Setup.from_link("navalsim://battle?crown=frigate:player&cabal=brig")
    Battle(duel).record().save(xvfb.directory / "still.json")
    xvfb.launch("replay", "still.json")
    xvfb.wait_for_title("Replay")
    xvfb.run_xdotool("mousemove", 100, 150)
    for title in ("Paused", "Replay"):  # a new title comes with a new frame, drawn at the new size
        xvfb.send_keys("Escape")
        xvfb.wait_for_title(title)
    initial_image = capture_sea()

    xvfb.run_xdotool("mousedown", 1, "mousemove", SMALL_WINDOW[0] - 200, 180)
    wait_until(lambda: differs_from(initial_image), "the view to turn")
    xvfb.run_xdotool("mouseup", 1)
    wait_until(lambda: (capture_sea() == initial_image).all(), "the view to swing back")
    xvfb.run_xdotool("click", "--repeat", 6, "--delay", 0, 4)
    wait_until(lambda: differs_from(initial_image), "the view to zoom")
    assert [path.name for path in xvfb.directory.iterdir()] == ["still.json"]


def test_shipyard_responds_to_keyboard_and_mouse(xvfb):
    def capture_viewport():
        return xvfb.capture_screenshot()[
            40:130, 215:405
        ]  # above the horizon, where only the ship and clouds are

    def assert_input_changes_viewport(*arguments):
        before = capture_viewport()
        xvfb.run_xdotool(*arguments)
        wait_until(
            lambda: np.abs(capture_viewport() - before).mean() > 15,
            f"the plate to answer {arguments}",
            timeout_s=30,
        )

    headless_driver = GameDriver()
    xvfb.launch()
    xvfb.open_builder()
    xvfb.click_button(headless_driver, "shipyard")
    xvfb.wait_for_title("Shipyard: Frigate")
    xvfb.send_keys("Right", "Return")
    xvfb.wait_for_title("Shipyard: Frigate and Seventy-four")
    wait_until(
        lambda: capture_viewport()[..., 2].mean() > capture_viewport()[..., 0].mean() + 15, "a blue sky"
    )
    assert_input_changes_viewport("mousemove", 300, 150, "click", "--repeat", 6, "--delay", 0, 4)
    assert_input_changes_viewport("mousedown", 1, "mousemove", 400, 150, "mouseup", 1)
    assert_input_changes_viewport("keydown", "s")
    xvfb.send_keys("s", "Escape")
    xvfb.wait_for_title("Battle Builder")


def test_window_fits_at_150_percent_and_both_keys_toggle_full_screen(xvfb):
    xvfb.run_command(
        "xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 144"
    )
    xvfb.launch(size=None)
    assert xvfb.get_geometry() == (0, 0, 1280, 720)
    xvfb.resize_window(*SMALL_WINDOW)
    for key in ("F11", "alt+Return"):
        for expected in ((0, 0, 1280, 720), (0, 0, *SMALL_WINDOW)):
            xvfb.focus_window()
            xvfb.send_keys(key)
            wait_until(
                lambda geometry=expected: xvfb.get_geometry() == geometry, f"{key} to change the window"
            )
    assert xvfb.get_title() == "Naval Gaming"


@pytest.mark.parametrize(("layout", "expected_labels"), [("fr", "QZAW"), ("de", "AWQY"), ("ru", "AWQZ")])
def test_key_labels_follow_keyboard_layout(xvfb, layout, expected_labels):
    xvfb.run_command("setxkbmap", layout)
    script = """if True:
        from navalsim_view.app.window import Window
        window = Window()
        window.present("Keys - navalsim")
        while not window.poll_events(timeout_s=1):
            pass
        print(*(window.key_labels[ord(key) - ord("A")] for key in "AWQZ"), sep="")
    """
    with subprocess.Popen([sys.executable, "-c", script], env=xvfb.env, stdout=subprocess.PIPE) as process:
        wait_until(lambda: xvfb.run_xdotool("search", "--name", "Keys - navalsim"), "a window")
        xvfb.run_xdotool("search", "--name", "Keys - navalsim", "windowfocus", "--sync", "%1")
        xvfb.send_keys("Tab")
        assert process.communicate(timeout=60)[0].decode().strip() == expected_labels


def test_focus_loss_pauses_and_quality_change_redraws(xvfb):
    headless_driver = GameDriver(DUEL.partition("?")[2])
    headless_driver.tap_keys("Esc")
    xvfb.launch(DUEL)
    xvfb.wait_for_title("Battle")
    xvfb.run_xdotool("search", "--maxdepth", 0, "--name", "", "windowfocus", "%1")  # the root window
    xvfb.wait_for_title("Paused")
    xvfb.focus_window()
    low_quality_image = xvfb.capture_screenshot()[110:250]
    xvfb.click_button(headless_driver, "quality", "medium")
    wait_until(lambda: (xvfb.capture_screenshot()[110:250] != low_quality_image).mean() > 0.3, "a finer sea")


@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_termination_signal_saves_record_before_exit(xvfb, signal_name):
    xvfb.launch(DUEL, "--record", "fight.json")
    xvfb.wait_for_title("Battle")
    xvfb.send_keys("w", "4")
    xvfb.wait_for_title("Battle at 8x")
    previous_bytes = (xvfb.directory / "fight.json").read_bytes()
    xvfb.process.send_signal(signal.Signals[signal_name])
    assert xvfb.process.wait(timeout=120) == 128 + signal.Signals[signal_name]
    assert Scene.load(xvfb.directory / "fight.json").commands
    assert (xvfb.directory / "fight.json").read_bytes() != previous_bytes


def test_each_frame_advances_by_elapsed_time(monkeypatch):
    window, game = Mock(closing=False, size=(0, 0)), Mock(settings=Settings("low"))
    frame_times_s, received_signals = [], []

    def poll_next_frame(timeout_s):
        frame_times_s.append(len(frame_times_s) / 144 + 1 / 144)
        received_signals.extend([0] * (len(frame_times_s) == 9))
        return []

    def get_time_s():
        return frame_times_s[-1] if frame_times_s else 0

    window.poll_events, game.screen.animating = poll_next_frame, True
    monkeypatch.setattr(loop, "time", Mock(perf_counter=get_time_s))
    monkeypatch.setattr(loop, "FrameCompositor", Mock())
    loop._run_loop(window, game, Mock(), received_signals)
    assert [call.args[0] for call in game.advance.mock_calls] == pytest.approx([1 / 144] * 9)


@pytest.mark.parametrize(
    ("moving", "muted", "volume"), [(True, False, 0.4), (True, True, 0), (False, False, 0.4)]
)
def test_audio_output_gets_volume_and_no_frame_in_menu(monkeypatch, moving, muted, volume):
    game, audio_output, received_signals = (
        MagicMock(settings=Settings("low", volume=40, muted=muted)),
        Mock(),
        [],
    )
    window = Mock(closing=False, size=(0, 0), poll_events=lambda timeout_s: received_signals.append(0) or [])
    game.screen.animating = moving
    monkeypatch.setattr(loop, "FrameCompositor", Mock())
    loop._run_loop(window, game, audio_output, received_signals)
    audio_output.play.assert_called_once_with(game.screen.get_frame_input() if moving else None, ANY, volume)


@pytest.mark.long
def test_cold_start_shows_progress_and_accepts_input(xvfb):
    xvfb.launch(NUMBA_CACHE_DIR=str(xvfb.directory / "cache"))
    xvfb.open_builder()
    xvfb.send_keys(*["Left"] * 4, "Return")
    xvfb.wait_for_title("Controls")
    xvfb.send_keys("Escape", *["Right"] * 4, "Return")
    xvfb.wait_for_title("Preparing the simulation")
    initial_image = xvfb.capture_screenshot()
    wait_until(lambda: (xvfb.capture_screenshot() != initial_image).any(), "the bar to move")
    xvfb.wait_for_title("Battle", timeout_s=600)


@pytest.mark.long
def test_quit_during_cold_start_exits_cleanly(xvfb):
    xvfb.launch(NUMBA_CACHE_DIR=str(xvfb.directory / "cache"))
    xvfb.send_keys(*["Down"] * 12, "Right", "Return")
    assert xvfb.process.wait(timeout=120) == 0


def test_continue_after_a_kill_resumes_exactly(xvfb, monkeypatch, sample):
    monkeypatch.setenv("NAVALSIM_HOME", home := str(xvfb.directory / "home"))
    link, archive = (
        f"{DUEL},brig&rules=extended&seed=5",
        BattleArchive(Profile().directory / "battles", print),
    )

    def wait_for_save(min_duration_s):
        def poll_archive():
            archive.refresh()
            records = [archive.load_record(saved) for saved in archive.battles[:1]]
            return next((record for record in records if record.duration_s >= min_duration_s), None)

        return wait_until(poll_archive, f"a save at {min_duration_s} s", timeout_s=600, interval_s=1)

    xvfb.launch(link, NAVALSIM_HOME=home)
    xvfb.wait_for_title("Battle")
    xvfb.send_keys("j", "j", "4")
    wait_for_save(40)
    xvfb.stop_process()  # SIGKILL
    saved = wait_for_save(40)

    xvfb.launch(NAVALSIM_HOME=home)
    xvfb.wait_for_title("Naval Gaming")
    xvfb.send_keys("Return")
    xvfb.wait_for_title("Paused")
    assert wait_for_save(0).duration_s == saved.duration_s
    xvfb.send_keys("Escape", "4")
    resumed = wait_for_save(saved.duration_s + sample(20, 300))

    uninterrupted = Battle(Setup.from_link(link))
    for entry in saved.commands:
        uninterrupted.run(entry.at_s - uninterrupted.time_s)
        uninterrupted.command(entry.ship, entry.command)
    uninterrupted.run(resumed.duration_s - uninterrupted.time_s)
    assert len(saved.commands) == 2
    assert uninterrupted.digest() == resumed.pins[-1].digest
