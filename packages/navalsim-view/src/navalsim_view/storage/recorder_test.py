from concurrent.futures import ThreadPoolExecutor

import pytest

from navalsim_core import Scene
from navalsim_view.storage import recorder
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.multiplayer import MultiplayerHarness

DUEL = "crown=frigate:player&cabal=frigate"


@pytest.fixture
def record_path(tmp_path):
    return tmp_path / "fight.json"


def read_durations(directory):
    return {path.name: round(Scene.load(path).duration_s) for path in directory.iterdir()}


def play_and_pause(driver, duration_s):
    driver.advance_time(duration_s)
    driver.tap_keys("Esc")


def test_each_battle_gets_own_file(record_path, capsys):
    driver = GameDriver(DUEL, record=record_path)
    play_and_pause(driver, 5)
    driver.click_button("again")
    play_and_pause(driver, 3)
    assert read_durations(record_path.parent) == {"fight.json": 5, "fight-2.json": 3}
    assert "Recording to fight-2.json" in driver.texts
    assert capsys.readouterr().err == f"navalsim: recording to {record_path.with_stem('fight-2')}\n"


@pytest.mark.parametrize("name", ["fight.json", "captain.py", "notes"])
def test_existing_file_is_never_replaced(tmp_path, name):
    (path := tmp_path / name).write_text("original")
    path.chmod(0o444)
    recorder.validate_record_path(path, [])
    play_and_pause(GameDriver(DUEL, record=path), 2)
    assert path.read_text() == "original"
    assert Scene.load(path.with_stem(f"{path.stem}-2")).duration_s == pytest.approx(2, abs=0.2)


def test_file_changed_during_battle_is_not_replaced(record_path):
    driver = GameDriver(DUEL, record=record_path)
    record_path.write_text("original")
    play_and_pause(driver, 2)
    assert (record_path.read_text(), driver.game.recorder.current_path.name) == ("original", "fight-2.json")


def test_concurrent_games_use_separate_files(record_path):
    first, second = GameDriver(DUEL, record=record_path), GameDriver(DUEL, record=record_path)
    play_and_pause(second, 2)
    play_and_pause(first, 4)
    assert read_durations(record_path.parent) == {"fight.json": 4, "fight-2.json": 2}
    with ThreadPoolExecutor(8) as executor:
        assert len(set(executor.map(recorder._reserve_path, [record_path] * 40))) == 40


def test_unsaved_battle_is_retried_after_next_starts(tmp_path):
    directory = tmp_path / "missing"
    driver = GameDriver(DUEL, record=directory / "fight.json")
    play_and_pause(driver, 4)
    driver.click_button("again")
    directory.mkdir()
    play_and_pause(driver, 2)
    assert read_durations(directory) == {"fight.json": 4, "fight-2.json": 2}


def test_room_rematch_completes_previous_file(record_path):
    harness = MultiplayerHarness()
    try:
        host = harness.host_room(DUEL, record=record_path)
        harness.start_battle(host)
        first_session = host.screen.session
        harness.wait_until(lambda: first_session.battle.time_s > 1)
        host.screen.restart()
        harness.wait_for_text(host, "Start battle")
        harness.start_battle(host)
        assert Scene.load(record_path) == first_session.record()
        assert host.game.recorder.current_path.name == "fight-2.json"
    finally:
        harness.close()
