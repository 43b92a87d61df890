import numpy as np
import pytest
from attrs import evolve

from navalsim_core import Battle, GunOrder, Helm, Scene, Setup, load_rules
from navalsim_view.input.events import PointerDown, PointerUp
from navalsim_view.session.playback import Playback
from navalsim_view.storage.recorder import SAVE_INTERVAL_S
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import wait_until
from navalsim_view.ui.battle.replay import ReplayScreen
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX, MIN_UI_SIZE

SHIPS = "crown=frigate:player,brig&cabal=frigate&seed=4"


@pytest.fixture(scope="module")
def record():
    battle = Battle(Setup.from_link(f"navalsim://battle?{SHIPS}"))
    for command in (GunOrder("port", "fire-at-will"), Helm(1), Helm(0), GunOrder("starboard", "load")):
        battle.command(0, command)
        battle.run(seconds=25)
    return battle.record()


def start_replay(scene, **options):
    driver = GameDriver(**options)
    driver.game.start_replay(scene)
    wait_until(lambda: driver.advance_time() or driver.screen.title == "Replay", "the record to be read")
    return driver


def compute_digest_at(scene, time_s):
    battle = Battle.replay(scene)
    battle.run(seconds=time_s)
    return battle.digest()


def test_seek_in_either_direction_matches_linear_playback(record):
    playback = Playback(record)
    for time_s in (80.35, 15, 100, 0, 25.05, 49.95):
        assert playback.seek(time_s).battle.digest() == compute_digest_at(record, time_s)
    assert (playback.seek(-5).battle.time_s, playback.seek(1e6).battle.time_s) == (0, 100)


def test_replay_plays_pauses_skips_and_stops_at_end(record):
    driver = start_replay(record)
    driver.tap_keys("Space", "→", "→", "→", "←", "W", "A")
    driver.advance_time(2)
    assert "0:20 / 1:40" in driver.texts
    driver.tap_keys("Space", "4")
    driver.advance_time(20)
    assert driver.battle.digest() == record.pins[-1].digest
    assert "Play" in driver.texts
    driver.tap_keys("Space")
    assert driver.battle.time_s == 0


@pytest.mark.parametrize("duration_s", [0, 14.99, 15.02])
def test_replay_stops_for_any_duration(record, duration_s):
    driver = start_replay(Scene(setup=record.setup, duration_s=duration_s))
    driver.tap_keys("→", "→")
    driver.advance_time()
    assert (driver.battle.time_s, "Play" in driver.texts) == (round(duration_s), True)


def test_timeline_click_and_drag_seek(record):
    driver = start_replay(record)
    track = driver.game.build_draw_list().buttons["timeline",]
    driver.move_pointer(*track.centre)
    driver.game.handle_event(PointerDown())
    assert driver.battle.time_s == 50
    driver.move_pointer(track.x + track.width / 4, 0)
    driver.advance_time(1)
    assert driver.battle.time_s == 25
    driver.game.handle_event(PointerUp())
    driver.advance_time(1)
    assert driver.battle.time_s > 25


def test_any_ship_can_be_followed(record):
    driver = start_replay(record)
    driver.click_button("follow", 2)
    assert driver.ship.side == "cabal"
    driver.tap_keys("Tab", "Tab")
    assert driver.ship.name == "Brig 2"


@pytest.mark.parametrize("ship_index", [0, 2])
def test_take_command_records_new_battle_from_time_zero(record, tmp_path, ship_index):
    driver = start_replay(record, record=tmp_path / "new.json")
    driver.tap_keys("→", "→", "→", *["Tab"] * ship_index, "T", "W", "4")
    driver.advance_time(8)
    assert [ship.index for ship in driver.battle.snapshot().ships if ship.commander == "player"] == [
        ship_index
    ]
    assert (driver.ship.sail, driver.ship.helm) == ("full", 0)
    driver.tap_keys("Esc")
    new_record = Scene.load(tmp_path / "new.json")
    assert new_record.first_difference_s() is None
    assert new_record.commands[-1].at_s < 31 < new_record.duration_s
    assert compute_digest_at(new_record, 30) == compute_digest_at(record, 30)


def test_replay_with_changed_rules_reports_divergence(record):
    rules = load_rules({"world": {"stats": {"wind_kn": {"base": 11, "mark": "tuning guess"}}}})
    assert not any("differs" in text for text in start_replay(record).texts)
    assert any("differs" in text for text in start_replay(evolve(record, rules=rules)).texts)


def test_divergence_message_names_original_release(record):
    rules = load_rules({"world": {"stats": {"wind_kn": {"base": 11, "mark": "tuning guess"}}}})
    old_record = evolve(record, release="0.0.7")
    assert "0.0.7" not in " ".join(start_replay(old_record).texts)
    assert "Release 0.0.7 replays it exactly." in " ".join(
        start_replay(evolve(old_record, rules=rules)).texts
    )


def test_record_is_saved_every_ten_seconds(tmp_path):
    driver = GameDriver(SHIPS, record=tmp_path / "fight.json")
    for save_count in (1, 2):
        driver.advance_time(SAVE_INTERVAL_S, frame_s=0.125)
        assert Scene.load(tmp_path / "fight.json").duration_s == pytest.approx(
            SAVE_INTERVAL_S * save_count, abs=0.2
        )


def test_save_failure_is_reported_and_battle_continues(tmp_path):
    driver = GameDriver(SHIPS, record=tmp_path / "gone" / "fight.json")
    assert "fight.json" in "".join(driver.texts)
    (tmp_path / "gone").mkdir()
    driver.advance_time(SAVE_INTERVAL_S + 1)
    assert "fight.json" not in "".join(driver.texts)
    assert Scene.load(tmp_path / "gone" / "fight.json").duration_s > SAVE_INTERVAL_S - 1


def test_top_panels_do_not_overlap_at_min_window_size():
    driver = GameDriver("crown=frigate:player&cabal=brig")
    driver.game.display.size = MIN_UI_SIZE
    driver.game.show_screen(ReplayScreen(driver.game, Playback(driver.battle.record())))
    panels = np.sort(driver.find_quads(BOX, theme.PANEL), order="position")
    panels = panels[panels.position.imag < 60]
    assert len(panels) == 8
    is_wrapped = (panels.position.imag > 50) & (panels.position.real > MIN_UI_SIZE[0] / 2)
    assert is_wrapped.sum() == 2
    panels = panels[~is_wrapped]
    assert np.all(np.diff(panels.position.real) > (panels.width[1:] + panels.width[:-1]) / 2)


def test_timeline_marks_rakes_falling_masts_and_strikes():
    battle = Battle(Setup.from_link("navalsim://battle?crown=frigate,brig&cabal=frigate,brig&rules=extended"))
    battle.run(until_decided=True)
    driver, events = start_replay(battle.record()), battle.history().events
    marks = driver.screen.build_view_model().playback.marks
    for kind in ("mast-down", "strike"):
        assert [time_s for time_s, mark in marks if mark == kind] == events["time_s"][
            events["kind"] == kind
        ].tolist()
    rake_times_s = {time_s for time_s, kind in marks if kind == "rake"}
    assert set() < rake_times_s < set(events["time_s"][events["raking"]])
    track = driver.game.build_draw_list().buttons["timeline",]
    driver.move_pointer(track.right - 0.01, track.centre[1])
    assert any(text.startswith("Ship strikes, ") for text in driver.texts)


def test_fast_forward_seeks_to_just_before_next_mark_and_then_to_end():
    battle = Battle(Setup.from_link("navalsim://battle?crown=frigate&cabal=cutter"))
    battle.run(until_decided=True)
    driver = start_replay(battle.record())
    marks = driver.screen.build_view_model().playback.marks
    driver.tap_keys("5")
    assert driver.battle.time_s == pytest.approx(min(marks)[0] - 5, abs=0.1)
    driver.tap_keys(*"5" * len(marks))
    assert {"The Crown has won", "Review"} <= set(driver.texts)
