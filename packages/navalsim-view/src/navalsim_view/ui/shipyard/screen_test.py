from threading import Event

import pytest

from navalsim_view.input.events import FocusLost, PointerDown, PointerUp, Wheel
from navalsim_view.session.background_task import BackgroundTask
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.shipyard import create_brig_variant, get_source_text, open_shipyard


def get_camera(driver):
    return driver.screen.get_frame_input().camera


def test_ship_row_opens_page_and_esc_returns_to_unchanged_builder():
    driver = GameDriver()
    driver.click_button("class", 1, -1)
    builder, setup = driver.screen, driver.screen.setup
    driver.click_button("shipyard", 1)
    assert driver.screen.title == "Shipyard: Brig"
    driver.tap_keys("Enter", "Esc")
    assert driver.screen is builder
    assert builder.setup == setup
    driver.click_button("shipyard")
    assert driver.screen.title == "Shipyard: Frigate"


def test_every_class_has_page():
    ships = {f"snow-{number}": create_brig_variant(name=f"the Snow {number}") for number in range(20)}
    driver, visited = open_shipyard("cutter", data={"ships": ships}), []
    for _ in driver.game.rules.classes:
        driver.tap_keys("Enter")
        visited += driver.screen.classes
        assert driver.game.rules.classes[visited[-1]].label in driver.texts
    assert sorted(visited) == sorted(driver.game.rules.classes)


def test_keyboard_compares_two_distinct_classes():
    driver = open_shipyard("brig")
    driver.tap_keys("→", "Enter")
    assert driver.screen.classes == ["brig", "frigate"]
    assert [ship.ship_class for ship in driver.screen.get_frame_input().state.snapshot.ships] == [
        "brig",
        "frigate",
    ]
    assert {"262 lb", "494 lb"} <= set(driver.texts)
    driver.tap_keys("←", "Enter")
    assert driver.screen.classes == ["brig", "cutter"]
    driver.tap_keys("→", "→", "Enter")
    assert driver.screen.classes == ["brig"]


@pytest.mark.parametrize("keys", [["Tab"], ["↑", "↓", "←", "→"]])
def test_tab_and_arrows_reach_every_row_and_button(keys):
    driver = open_shipyard("frigate", "brig")
    assert driver.find_reachable_buttons(keys) == set(driver.game.build_draw_list().buttons)


def test_source_follows_latest_of_pointer_and_focus():
    driver = open_shipyard("cutter")
    assert get_source_text(driver, "figure", "Draught") == "The game’s own guess."
    driver.tap_keys("↓")
    assert "Confidence medium." in " ".join(driver.texts)
    assert get_source_text(driver, "figure", "Draught") == "The game’s own guess."


def test_preview_advances_while_page_is_open():
    driver = open_shipyard("frigate")
    before = driver.screen.get_frame_input().state
    driver.advance_time(2)
    assert driver.screen.animating
    assert driver.screen.get_frame_input().state.x_m[0] - before.x_m[0] > 8


def test_held_keys_rotate_and_zoom_until_focus_is_lost():
    driver = open_shipyard("frigate")
    initial = get_camera(driver)
    driver.hold_key("A", 1)
    driver.hold_key("W", 1)
    assert get_camera(driver).facing_deg != pytest.approx(initial.facing_deg, abs=60)
    assert get_camera(driver).fov_deg < initial.fov_deg / 2
    driver.hold_key("D", 1)
    driver.hold_key("S", 1)
    driver.press_key("A")
    driver.game.handle_event(FocusLost())
    driver.advance_time(1)
    assert get_camera(driver).facing_deg == pytest.approx(initial.facing_deg, abs=5)
    assert get_camera(driver).fov_deg == pytest.approx(initial.fov_deg)


def test_drag_rotates_and_wheel_zooms_within_limits():
    driver = open_shipyard("frigate")
    initial = get_camera(driver)
    driver.move_pointer(600, 300)
    driver.game.handle_event(PointerDown())
    driver.move_pointer(800, 5000)
    driver.game.handle_event(PointerUp())
    rotated = get_camera(driver)
    assert (rotated.facing_deg - initial.facing_deg) % 360 == pytest.approx(80, abs=2)
    driver.move_pointer(600, 300)
    assert get_camera(driver) == rotated
    driver.game.handle_event(Wheel(1e6))
    assert initial.fov_deg / 6 < get_camera(driver).fov_deg < initial.fov_deg / 4


def test_particulars_show_before_warm_up_and_performance_after():
    driver, compiled = GameDriver(), Event()
    driver.game.warm_up_task = BackgroundTask(lambda progress: compiled.wait())
    driver.click_button("shipyard")
    driver.click_button("compare")
    driver.hold_key("A", 0.2)
    assert driver.screen.get_frame_input() is None
    assert {"150.2 ft", "168 ft", "Preparing the simulation"} <= set(driver.texts)
    compiled.set()
    driver.game.warm_up_task.future.result()
    driver.advance_time()
    assert len(driver.screen.get_frame_input().state.snapshot.ships) == 2
    assert {"Greatest range", "Expected to hit"} <= set(driver.texts)
    assert "Preparing the simulation" not in driver.texts


@pytest.mark.parametrize("overrides", [{"decks": {}}, {"masts": 0}])
def test_class_without_guns_or_masts_has_page(overrides):
    driver = open_shipyard("trader", data={"ships": {"trader": create_brig_variant(**overrides)}})
    driver.wait_until(lambda: "Greatest range" in driver.texts)
    assert ("Reload, slowest gun" in driver.texts) == ("decks" not in overrides)
