"""Tests of each widget, driven through a settings menu that uses them all."""

from types import SimpleNamespace

import pytest

from navalsim_view.input.bindings import Action
from navalsim_view.input.events import BACKSPACE, Paste, PointerDown, PointerUp, Wheel
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.widgets.buttons import BACK, Button, Stepper, Tabs
from navalsim_view.ui.widgets.inputs import Slider, TextField
from navalsim_view.ui.widgets.labels import Label, create_caption
from navalsim_view.ui.widgets.layout import Column, Row, Spacer
from navalsim_view.ui.widgets.panels import Dialog, Panel
from navalsim_view.ui.widgets.scrolling import ListView, ScrollView

TABS = {"sound": "Sound", "keys": "Keys", "display": "Display"}


class SampleMenu(Menu):
    name = "Sample"

    def __init__(self, game):
        super().__init__(game, game.screen)
        self.state = SimpleNamespace(
            tab="sound", scale=100, count=0, text="", selected=None, confirming=False
        )
        self.items, self.log = (
            [f"Replay {index}" for index in range(30)],
            [f"Line {index}" for index in range(20)],
        )

    def create_setter(self, name):
        return lambda value: setattr(self.state, name, value)

    def send_text(self):
        self.log.append(self.state.text)
        self.state.text = ""

    def build_widgets(self, ui):
        state, setter = self.state, self.create_setter
        if state.confirming:
            cancel = Button(("cancel",), "Cancel", lambda: setter("confirming")(False))
            return Dialog(
                "Delete", "Delete every replay?", [cancel, Button(("ok",), "Delete", self.items.clear)]
            )
        slider = Slider(("scale",), state.scale, range(75, 201, 25), setter("scale"))
        stepper = Stepper(("count",), Label(str(state.count)), setter("count"), width=120)
        items = ListView(("items",), [Label(item) for item in self.items], state.selected, setter("selected"))
        log = ScrollView(("log",), [Label(line) for line in self.log], follow_end=True)
        delete = Button(("delete",), "Delete", lambda: setter("confirming")(True), enabled=bool(self.items))
        content = [
            Tabs(("tab",), TABS, state.tab, setter("tab")),
            Row([create_caption("Scale", 80), slider, stepper], gap=12),
            Row([items, log], gap=12, height=200),
            TextField(("chat",), state.text, setter("text"), 200, self.send_text),
            Row([delete, Spacer(), self.create_back_button()]),
        ]
        return Panel(Column(content, gap=12), self.name, width=720)


@pytest.fixture
def driver():
    driver = GameDriver()
    driver.game.show_screen(SampleMenu(driver.game))
    return driver


def get_rect(driver, *button):
    return driver.game.build_draw_list().buttons[button]


def turn_wheel(driver, rect, clicks):
    driver.move_pointer(*rect.centre)
    driver.game.handle_event(Wheel(clicks))


def get_visible_items(driver):
    return [int(text.split()[1]) for text in driver.texts if text.startswith("Replay ")]


@pytest.mark.parametrize("keys", [["Tab"], "↑↓←→"])
def test_keys_reach_every_widget(driver, keys):
    del driver.screen.items[3:], driver.screen.log[3:]
    assert driver.find_reachable_buttons(keys) == set(driver.game.build_draw_list().buttons)


def test_click_presses_button_and_leaves_focus(driver):
    driver.click_button("count", -1)
    assert (driver.screen.state.count, driver.screen.focus) == (-1, BACK)


@pytest.mark.parametrize("action", [Action.BACK, Action.CHOOSE])
def test_action_without_key_returns_to_parent(driver, action):
    parent = driver.screen.parent
    driver.screen.handle_action(action)
    assert driver.screen is parent


def test_tabs_respond_to_keys_click_and_wheel(driver):
    state, driver.screen.focus = driver.screen.state, ("tab", "sound")
    driver.tap_keys("→", "Enter")
    assert state.tab == "keys"
    driver.click_button("tab", "sound")
    assert state.tab == "sound"
    for clicks, expected in ((-0.5, "sound"), (-0.5, "keys"), (-9, "display"), (1, "keys")):
        turn_wheel(driver, get_rect(driver, "tab", "keys"), clicks)
        assert state.tab == expected


def test_slider_responds_to_keys_and_wheel_within_its_range(driver):
    state, driver.screen.focus = driver.screen.state, ("scale",)
    driver.tap_keys("←", "←", "←", "→", "→")
    assert (state.scale, driver.screen.focus) == (125, ("scale",))
    turn_wheel(driver, get_rect(driver, "scale"), 2)
    assert state.scale == 175


def test_slider_follows_drag_until_release(driver):
    rect = get_rect(driver, "scale")
    driver.move_pointer(rect.x + 1, rect.centre[1])
    driver.game.handle_event(PointerDown())
    assert driver.screen.state.scale == 75
    driver.move_pointer(5000, 0)
    driver.game.handle_event(PointerUp())
    driver.move_pointer(*rect.centre)
    assert driver.screen.state.scale == 200


def test_arrows_visit_every_list_row_and_then_leave_the_list(driver):
    driver.screen.focus = ("items", 0)
    for key, indices in (("↓", range(1, 30)), ("↑", range(28, -1, -1))):
        for index in indices:
            driver.tap_keys(key, "Enter")
            assert driver.screen.state.selected == index
            assert index in get_visible_items(driver)
    driver.tap_keys("↑")
    assert driver.screen.focus == ("scale",)


def test_wheel_scrolls_list_and_keeps_focus_visible(driver):
    driver.screen.focus, rect = ("items", 0), get_rect(driver, "items", 1)
    turn_wheel(driver, rect, -3)
    assert (get_visible_items(driver), driver.screen.focus) == ([3, 4, 5, 6, 7], ("items", 3))
    turn_wheel(driver, rect, -1000)
    driver.click_button("items", 29)
    assert (get_visible_items(driver), driver.screen.state.selected) == ([25, 26, 27, 28, 29], 29)
    del driver.screen.items[2:]
    assert get_visible_items(driver) == [0, 1]


def test_dragging_scroll_bar_reaches_both_ends(driver):
    driver.move_pointer(*get_rect(driver, "items").centre)
    driver.game.handle_event(PointerDown())
    for y, expected in ((5000, 25), (0, 0)):
        driver.move_pointer(0, y)
        assert get_visible_items(driver)[0] == expected


def test_log_follows_its_end_unless_scrolled_up(driver):
    driver.screen.log.append("First")
    assert "First" in driver.texts
    driver.screen.focus = ("log",)
    driver.tap_keys("↑")
    driver.screen.log.append("Second")
    assert not {"First", "Second"} & set(driver.texts)
    driver.tap_keys("↓", "↓")
    driver.screen.log.append("Third")
    assert "Third" in driver.texts


def test_text_field_takes_typing_and_paste_only_while_focused(driver):
    driver.type_text("ignored")
    driver.click_button("chat")
    driver.type_text(f"Wearx{BACKSPACE}\x00 ")
    driver.tap_keys("Space")
    driver.desktop.clipboard = "ship\r\nnow"
    driver.game.handle_event(Paste())
    driver.tap_keys("Enter")
    assert driver.screen.log[20:] == ["Wear ship now"]


def test_text_field_limits_length_and_shows_the_end(driver):
    driver.screen.focus = ("chat",)
    driver.screen.on_text_input("W" * 197 + "endless")
    assert len(driver.screen.state.text) == 200
    assert any(text.startswith("…W") and text.endswith("Wend") for text in driver.texts)


def test_dialog_is_modal_and_disabled_button_takes_no_input(driver):
    driver.click_button("delete")
    assert list(driver.game.build_draw_list().buttons) == [("cancel",), ("ok",)]
    driver.click_button("ok")
    driver.click_button("cancel")
    assert "Delete" in driver.texts
    assert ("delete",) not in driver.game.build_draw_list().buttons


def test_enter_presses_nothing_if_focused_widget_was_removed(driver):
    driver.screen.focus = ("items", 2)
    driver.screen.items.clear()
    driver.tap_keys("Enter")
    assert (driver.screen.name, driver.screen.focus) == ("Sample", BACK)
