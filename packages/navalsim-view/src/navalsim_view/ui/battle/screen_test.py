from concurrent.futures import Future

from navalsim_core import Setup, ShipSetup
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.input.bindings import Action
from navalsim_view.input.events import FocusLost, PointerDown, PointerUp, Wheel
from navalsim_view.testing.game_driver import GameDriver

SQUADRON = "crown=frigate:player,brig,cutter&cabal=frigate&seed=2"
STRIKE_NOTICE = (
    "We are sorry, captain, but the crew is exhausted and cannot continue. We must strike our colors."
)


def get_active_signal(driver):
    return driver.battle.snapshot().squadron("crown").signal


def test_station_bar_click_matches_key_command():
    by_key, by_click = GameDriver(SQUADRON), GameDriver(SQUADRON)
    by_key.tap_keys("J", "L", "L")
    for action in (Action.PORT_GUNS, Action.STARBOARD_GUNS, Action.STARBOARD_GUNS):
        by_click.click_button(action)
    for driver in (by_key, by_click):
        driver.advance_time(2)
    assert by_click.ship.starboard.order == "fire-at-will"
    assert by_click.battle.digest() == by_key.battle.digest()


def test_signal_list_captures_only_arrow_keys():
    driver = GameDriver(SQUADRON)
    driver.tap_keys("K", "↓", "↓", "↓", "↑", "J")
    driver.hold_key("←", 1)
    assert driver.battle.time_s > 0.9
    assert (driver.ship.sail, driver.ship.helm, driver.ship.port.order) == ("topsails", 0, "load")
    driver.tap_keys("W")
    driver.press_key("Q")
    driver.hold_key("D", 0.2)
    assert (driver.ship.sail, driver.ship.helm, driver.ship.auto_trim) == ("full", 1, False)
    driver.tap_keys("Enter")
    driver.advance_time()
    assert get_active_signal(driver) == "line-ahead"
    assert "Heave to" not in driver.texts


def test_arrow_key_is_released_while_signal_list_is_open():
    driver = GameDriver(SQUADRON)
    driver.press_key("←")
    driver.tap_keys("K")
    driver.advance_time()
    driver.release_key("←")
    driver.advance_time()
    assert driver.ship.helm == 0


def test_clicked_signal_becomes_active_and_lists_answers():
    driver = GameDriver(SQUADRON)
    driver.click_button(Action.SIGNALS)
    driver.click_button("signal", 5)
    driver.advance_time()
    assert get_active_signal(driver) == "heave-to"
    assert {"Heave to", "Brig 2", "Cutter 3"} <= set(driver.texts)
    driver.wait_until(lambda: "All answered" in driver.texts)
    assert driver.battle.snapshot().squadron("crown").answered == (1, 2)
    driver.tap_keys("K")
    assert "flying" in driver.texts


def test_esc_closes_signal_list_before_pausing():
    driver = GameDriver(SQUADRON)
    driver.tap_keys("K", "Esc")
    assert driver.screen.title == "Battle"
    driver.tap_keys("Esc")
    assert driver.screen.title == "Paused"


def test_menus_pause_battle_and_set_time_scale():
    driver = GameDriver(SQUADRON)
    driver.advance_time(1)
    battle, paused_at_s = driver.battle, driver.screen.session.state.time_s
    driver.tap_keys("Esc")
    driver.click_button("time", 4)
    driver.advance_time(5)
    driver.click_button("controls")
    driver.advance_time(5)
    driver.tap_keys("Esc", "Enter")
    driver.advance_time(1)
    assert driver.battle is battle
    assert round(driver.screen.session.state.time_s - paused_at_s, 6) == 4


def test_losing_focus_pauses():
    driver = GameDriver(SQUADRON)
    battle = driver.battle
    for _ in range(2):
        driver.game.handle_event(FocusLost())
        driver.advance_time(1)
    assert (driver.screen.title, battle.time_s) == ("Paused", 0)
    driver.tap_keys("Enter")
    assert driver.screen.title == "Battle"


def test_battle_starts_paused_if_focus_was_lost_while_loading():
    driver = GameDriver()
    driver.game.warm_up_task.future = compiled = Future()
    driver.tap_keys("Enter")
    driver.game.handle_event(FocusLost())
    compiled.set_result(None)
    driver.advance_time()
    assert driver.screen.title == "Paused"


def test_quality_setting_persists_after_restart():
    driver = GameDriver(SQUADRON)
    driver.tap_keys("Esc")
    driver.click_button("quality", "medium")
    driver.click_button("again")
    assert driver.game.settings.quality == "medium"


def test_restart_keeps_setup_and_leave_changes_seed():
    driver = GameDriver(SQUADRON)
    setup, initial_digest = driver.battle.setup, driver.battle.digest()
    driver.tap_keys("A", "A", "4")
    driver.advance_time(2)
    driver.tap_keys("Esc")
    driver.click_button("again")
    assert driver.battle.digest() == initial_digest
    driver.advance_time(1)
    assert driver.ship.helm == 0
    driver.tap_keys("Esc")
    driver.click_button("copy")
    driver.click_button("leave")
    driver.click_button("confirm")
    assert driver.screen.setup.ships == setup.ships
    assert driver.screen.setup.seed != setup.seed
    driver.click_button("paste")
    assert driver.screen.setup == setup


def test_releasing_drag_resets_rotation_and_keeps_zoom():
    driver = GameDriver(SQUADRON)
    driver.move_pointer(600, 300)
    driver.game.handle_event(PointerDown())
    driver.move_pointer(800, 300)
    driver.game.handle_event(Wheel(2))
    driver.advance_time(5)
    assert driver.screen.camera_controller.look == FreeLookOffset().apply_drag(200, 0).apply_zoom(2)
    driver.game.handle_event(PointerUp())
    driver.advance_time(5)
    assert driver.screen.camera_controller.look == FreeLookOffset().apply_zoom(2)


def test_tab_cycles_ships_when_spectating():
    driver = GameDriver("crown=brig&cabal=cutter")
    driver.tap_keys("W", "J", "K", "Enter", "Tab")
    driver.advance_time(1)
    assert driver.ship.name == "Cutter 1"
    driver.tap_keys("Tab")
    assert driver.ship.name == "Brig 1"


def test_tab_skips_struck_ship():
    options = {"x_m": 0, "heading_deg": 90, "frozen": True}
    ships = [("first-rate", "crown", 0), ("cutter", "cabal", 40), ("brig", "cabal", 5000)]
    driver = GameDriver(
        Setup([ShipSetup(ship_class, side, y_m=y_m, **options) for ship_class, side, y_m in ships])
    )
    driver.tap_keys("4")
    driver.wait_until(lambda: driver.battle.snapshot().ships[1].struck)
    driver.tap_keys("Tab")
    assert driver.ship.name == "Brig 2"


def start_losing_battle():
    options = {"x_m": 0, "heading_deg": 90, "frozen": True}
    own_ship = ShipSetup("cutter", "crown", commander="player", y_m=0, **options)
    return GameDriver(Setup([own_ship, ShipSetup("first-rate", "cabal", y_m=40, **options)]))


def test_striking_shows_notice_and_battle_continues():
    driver = start_losing_battle()
    driver.tap_keys("Tab", "4", "K")
    assert driver.ship.index == 0
    driver.wait_until(lambda: driver.ship.struck)
    assert STRIKE_NOTICE in " ".join(driver.texts)
    assert "Heave to" not in driver.texts

    struck_at_s = driver.battle.time_s
    driver.tap_keys("A", "K", "Tab")
    driver.advance_time(1)
    assert driver.battle.time_s > struck_at_s + 7
    assert driver.ship.index == 1


def test_after_striking_camera_moves_and_restart_resets_tally():
    def read_tally():
        return [driver.texts[driver.texts.index(title) + 1] for title in ("Misses", "Hull hits", "Rig hits")]

    driver = start_losing_battle()
    driver.tap_keys("J", "J", "4")
    driver.wait_until(lambda: driver.ship.struck)
    expected = driver.ship.tally
    assert (
        read_tally() == [str(expected.misses), str(expected.hull_hits), str(expected.rig_hits)] != ["0"] * 3
    )

    driver.move_pointer(600, 400)
    driver.game.handle_event(PointerDown())
    driver.move_pointer(800, 400)
    assert driver.screen.camera_controller.look == FreeLookOffset().apply_drag(200, 0)
    driver.game.handle_event(PointerUp())

    driver.tap_keys("Esc")
    assert {"Fight again", "Leave"} <= set(driver.texts)
    driver.click_button("again")
    assert (read_tally(), driver.ship.struck) == (["0"] * 3, False)
