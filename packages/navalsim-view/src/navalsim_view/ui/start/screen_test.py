import pytest

from navalsim_view.session import backdrop
from navalsim_view.testing.game_driver import GameDriver


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NAVALSIM_HOME", str(tmp_path))
    return tmp_path


def open_start_screen(profile="Anne"):
    driver = GameDriver(profile=profile)
    driver.tap_keys("Esc")
    assert driver.screen.name == "Naval Gaming"
    return driver


@pytest.mark.parametrize(
    ("button", "name"),
    [
        ("builder", "Battle Builder"),
        ("lessons", "Lessons"),
        ("shipyard", "Shipyard"),
        ("settings", "Settings"),
        ("profile", "Profiles"),
    ],
)
def test_entry_opens_its_screen_and_escape_returns(button, name):
    driver = open_start_screen()
    driver.click_button(button)
    assert driver.screen.name == name
    driver.tap_keys("Esc")
    assert driver.screen.name == "Naval Gaming"


def test_arrow_keys_reach_every_entry():
    driver = open_start_screen()
    assert driver.find_reachable_buttons("↑↓←→") == set(driver.game.build_draw_list().buttons)
    driver.click_button("quit")
    assert driver.desktop.closed


def test_new_player_is_led_to_first_lesson_until_one_is_completed():
    driver = open_start_screen()
    driver.tap_keys("Enter")
    name = driver.screen.progress.lesson.name
    driver.game.open_lesson_list()
    assert driver.screen.lessons[0].name == name
    driver.game.completed_lessons.add(name)
    driver.advance_time(1.1)
    restarted = open_start_screen()
    assert restarted.game.completed_lessons == {name}
    assert "Learn to Sail" not in restarted.texts


def test_last_setup_is_restored_with_new_seed():
    driver = GameDriver(profile="Anne")
    driver.click_button("rules", "extended")
    driver.click_button("add", "cabal")
    driver.advance_time(1.1)
    saved, restored = driver.screen.setup, GameDriver(profile="Anne").screen.setup
    assert (restored.ships, restored.ruleset) == (saved.ships, "extended")
    assert restored.seed != saved.seed


def test_last_setup_with_unknown_class_falls_back_to_duel():
    game = GameDriver().game
    game.profile.progress.last_link = "navalsim://battle?crown=galleon&cabal=brig"
    assert [ship.ship_class for ship in game.load_last_setup().ships] == ["frigate", "frigate"]


def test_switching_profile_swaps_settings_and_progress():
    driver = open_start_screen()
    driver.game.settings.volume = 15
    driver.game.shown_hints.add("irons")
    driver.click_button("profile")
    driver.tap_keys("Enter")
    assert "Type a name first." in driver.texts
    driver.type_text("Mary")
    driver.tap_keys("Enter")
    assert "Profile: Mary" in driver.texts
    assert (driver.game.settings.volume, driver.game.shown_hints) == (80, set())
    driver.click_button("profile")
    driver.click_button("profile", 0)
    assert (driver.game.settings.volume, driver.game.shown_hints) == (15, {"irons"})


def test_damaged_settings_are_named_on_screen_and_in_terminal(home, capsys):
    (directory := home / "profiles" / "Anne").mkdir(parents=True)
    (directory / "settings.json").write_text('{"format": 1, "volume": 300}')
    driver = open_start_screen()
    driver.advance_time()
    for text in (" ".join(driver.texts), capsys.readouterr().err):
        assert "settings.damaged-1.json" in text
        assert "volume is 300; expected 0 to 100" in text


def test_game_plays_with_nowhere_to_write_and_says_so(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("NAVALSIM_HOME", str(home / "file" / "home"))
    driver = GameDriver()
    driver.click_button("add", "cabal")
    driver.advance_time(1.5)
    assert "not being saved" in " ".join(driver.texts)
    driver.click_button("start")
    driver.advance_time(1)
    assert driver.battle.snapshot().time_s >= 1


def test_backdrop_fires_and_restarts():
    driver = open_start_screen()
    driver.advance_time()
    start_s = driver.screen.get_frame_input().state.time_s
    driver.screen._session.battle.run(seconds=backdrop.DURATION_S - start_s)
    driver.advance_time(0.1)
    snapshot = driver.screen.get_frame_input().state.snapshot
    assert snapshot.guns.fired_at_s.max() > start_s
    assert all(ship.active for ship in snapshot.ships)
    driver.advance_time(0.1)
    assert driver.screen.get_frame_input().state.time_s == start_s
