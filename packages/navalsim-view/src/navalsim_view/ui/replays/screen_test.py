"""Autosave, Continue and the Replays screen, across restarts of the game."""

import secrets
import threading

import pytest

from navalsim_core import Battle, Scene, Setup
from navalsim_view.session import autosave
from navalsim_view.storage import battle_archive
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import wait_until

SHIPS = "crown=frigate:player,brig&cabal=frigate&seed=4&rules=extended"


@pytest.fixture
def profile():
    return secrets.token_hex(8)


def play_battle(profile, seconds=20, query=SHIPS):
    driver = GameDriver(query, profile=profile)
    driver.advance_time(seconds)
    pause_and_save(driver)
    return driver


def pause_and_save(driver):
    driver.tap_keys("Esc")
    driver.game.autosaver.wait_until_saved()


def restart_game(profile, entry):
    driver = GameDriver(profile=profile)
    driver.game.open_start_screen()
    driver.click_button(entry)
    wait_for_loading(driver)
    return driver


def wait_for_loading(driver):
    wait_until(lambda: driver.game.advance(0) or driver.screen.title != "Reading the battle", "loading")


def get_saved(driver):
    return driver.game.autosaver.archive.battles


def test_continue_after_restart_equals_uninterrupted_battle_and_replaces_its_save(profile):
    first = GameDriver(SHIPS, profile=profile)
    first.tap_keys("J", "J", "D", "D")
    first.advance_time(40)
    pause_and_save(first)
    second = restart_game(profile, "continue")
    assert second.screen.title == "Paused"
    for driver in (first, second):
        driver.tap_keys("Esc")
        driver.advance_time(1)
        assert driver.ship.helm == 1
        driver.battle.run(300 - driver.battle.time_s)
    assert second.battle.digest() == first.battle.digest()
    pause_and_save(second)
    assert [saved.summary.duration_s for saved in get_saved(second)] == [300]


def test_battle_is_saved_every_five_seconds_without_a_pause(profile, monkeypatch):
    monkeypatch.setattr(autosave, "_MIN_REAL_INTERVAL_S", 0)
    driver = GameDriver(SHIPS, profile=profile)
    for _ in range(120):
        driver.game.autosaver.wait_until_saved()
        assert driver.battle.time_s - get_saved(driver)[0].summary.duration_s <= autosave.SAVE_INTERVAL_S
        driver.advance_time()


def test_frames_continue_while_a_save_is_blocked(profile, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(battle_archive.BattleArchive, "save", lambda *_: release.wait(60))
    driver = GameDriver(SHIPS, profile=profile)
    driver.advance_time(12)
    driver.tap_keys("Esc")
    assert not driver.game.autosaver._pending.done()
    release.set()


def test_unwritable_directory_is_reported_once_and_play_continues(profile):
    driver = GameDriver(profile=profile)
    archive, notices = driver.game.autosaver.archive, []
    archive.on_notice = notices.append
    archive.directory.parent.mkdir(parents=True, exist_ok=True)
    archive.directory.touch()
    driver.game.start_battle(Setup.from_link(f"navalsim://battle?{SHIPS}"), driver.game.rules)
    driver.advance_time(6)
    pause_and_save(driver)
    assert [notice.split(".")[0] for notice in notices] == ["This battle is not being saved"]


def test_damaged_record_falls_back_to_backup_and_is_kept(profile):
    [saved] = get_saved(play_battle(profile))
    saved.record_path.write_text("{")
    driver = restart_game(profile, "continue")
    driver.game.autosaver.wait_until_saved()
    assert driver.screen.title == "Paused"
    assert saved.record_path.read_text() == "{"
    assert [entry.marked for entry in get_saved(driver)] == [False, True]


def test_kill_between_the_renames_of_a_save_leaves_a_battle_to_continue(profile):
    [saved] = get_saved(play_battle(profile))
    saved.record_path.replace(saved.directory / "record.backup.json")
    assert restart_game(profile, "continue").screen.parent.snapshot.time_s == saved.summary.duration_s


def test_unreadable_battle_returns_to_start_screen_with_a_notice(profile):
    [saved] = get_saved(play_battle(profile))
    for path in saved.directory.glob("record*"):
        path.write_text("{")
    driver = restart_game(profile, "continue")
    driver.advance_time()
    assert ("continue",) in driver.game.build_draw_list().buttons
    assert "The battle cannot be opened." in " ".join(driver.texts)


def test_lesson_is_not_saved(profile):
    driver = GameDriver(profile=profile)
    driver.game.start_first_lesson()
    pause_and_save(driver)
    assert get_saved(driver) == ()


def test_pruning_removes_oldest_battles_but_never_a_marked_one(profile, monkeypatch):
    monkeypatch.setattr(battle_archive, "MAX_UNMARKED_COUNT", 2)
    other_copy = play_battle(profile, 1)
    driver = restart_game(profile, "replays")
    driver.click_button("mark")
    for seconds in (2, 3, 4):
        other_copy.game.start_battle(Setup.from_link(f"navalsim://battle?{SHIPS}"), driver.game.rules)
        other_copy.advance_time(seconds)
        pause_and_save(other_copy)
    saved = get_saved(restart_game(profile, "replays"))
    assert [(round(entry.summary.duration_s), entry.marked) for entry in saved] == [
        (4, False),
        (3, False),
        (1, True),
    ]


def test_replays_lists_watches_reviews_exports_and_deletes(profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play_battle(profile, 2, "crown=cutter:player&cabal=brig,brig")
    digest = play_battle(profile).screen.parent.session.battle.digest()
    driver = restart_game(profile, "replays")
    assert {"Frigate and Brig against Frigate", "Cutter against 2 Brigs", "0:20"} <= set(driver.texts)
    assert any(text.startswith("2 battles, ") and "last 100" in text for text in driver.texts)

    driver.click_button("export")
    driver.click_button("export")
    record, _ = map(Scene.load, tmp_path.iterdir())
    replay = Battle.replay(record)
    replay.run(record.duration_s)
    assert replay.digest() == digest

    driver.click_button("watch")
    wait_for_loading(driver)
    assert driver.screen.title == "Replay"
    driver.tap_keys("Esc")
    driver.click_button("leave")
    driver.click_button("review")
    assert driver.screen.title == "Review"
    driver.tap_keys("Esc")

    driver.click_button("battles", 1)
    driver.click_button("delete")
    driver.tap_keys("Enter")
    assert len(get_saved(driver)) == 2
    driver.click_button("delete")
    driver.click_button("confirm")
    assert [saved.summary.title for saved in get_saved(driver)] == ["Frigate and Brig against Frigate"]
