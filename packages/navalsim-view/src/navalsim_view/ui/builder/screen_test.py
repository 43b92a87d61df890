from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navalsim_core import RULESETS, SIDES, Setup, load_rules
from navalsim_view.input.bindings import MENU_KEYMAP
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import MASK

LINK = "navalsim://battle?crown=brig,cutter&cabal=seventy-four:player&seed=7"


def get_ships_query(driver):
    return driver.screen.setup.to_link().partition("?")[2].partition("&seed")[0]


def paste_text(driver, text):
    driver.desktop.clipboard = text
    driver.click_button("paste")


def test_default_setup_is_duel_that_starts_with_one_click(capsys):
    driver = GameDriver()
    link = driver.screen.setup.to_link()
    assert get_ships_query(driver) == "crown=frigate:player&cabal=frigate"
    driver.click_button("start")
    driver.advance_time(1)
    assert driver.ship.commander == "player"
    assert driver.ship.speed_kn > 0
    assert capsys.readouterr().out == f'"{link}"\n'


def test_left_arrow_from_start_focuses_lessons():
    driver = GameDriver()
    driver.game.open_lesson_list = Mock()
    driver.tap_keys("←", "Enter")
    driver.game.open_lesson_list.assert_called_once_with()


def test_side_has_one_to_eight_ships():
    driver = GameDriver()
    assert not any(button[0] == "remove" for button in driver.game.build_draw_list().buttons)
    for _ in range(7):
        driver.click_button("add", "cabal")
    buttons = driver.game.build_draw_list().buttons
    assert ("add", "cabal") not in buttons
    assert ("remove", 8) in buttons


def test_every_class_is_selectable_and_icon_is_to_scale():
    driver, classes, widths = GameDriver(), load_rules().classes, {}
    for _ in classes:
        driver.click_button("class", 1, 1)
        _, deck = driver.find_quads(MASK, theme.DECK)
        widths[driver.screen.setup.ships[1].ship_class] = deck.width
    assert sorted(widths, key=widths.get) == sorted(classes, key=lambda key: classes[key].length_m)


def test_commander_toggle_moves_or_clears_player():
    driver = GameDriver()
    driver.click_button("commander", 1)
    assert get_ships_query(driver) == "crown=frigate&cabal=frigate:player"
    driver.click_button("commander", 1)
    assert get_ships_query(driver) == "crown=frigate&cabal=frigate"
    assert "Watch battle" in driver.texts


def test_removing_player_ship_reassigns_player_on_same_side():
    driver = GameDriver()
    driver.click_button("add", "crown")
    driver.click_button("class", 1, -1)
    driver.click_button("remove", 0)
    assert get_ships_query(driver) == "crown=brig:player&cabal=frigate"


def test_click_cycles_grade_and_updates_link():
    driver, links = GameDriver(), []
    assert ("grade", 0) not in driver.game.build_draw_list().buttons
    for expected in ("Hard", "Easy", "Normal"):
        driver.click_button("grade", 1)
        assert expected in driver.texts
        links.append(get_ships_query(driver).partition("&")[2])
    assert links == ["cabal=frigate:hard", "cabal=frigate:easy", "cabal=frigate"]


def test_keyboard_selects_grade():
    driver = GameDriver()
    driver.screen.focus = ("commander", 1)
    driver.tap_keys("→", "Enter", "C")
    assert "cabal=frigate:hard&" in driver.desktop.clipboard


def test_pasted_grades_persist_across_edits():
    driver = GameDriver()
    paste_text(driver, "navalsim://battle?crown=brig:player:easy&cabal=brig:hard")
    assert {"Easy", "Hard"} & set(driver.texts) == {"Hard"}
    for button in (("commander", 0), ("class", 1, 1), ("add", "cabal")):
        driver.click_button(*button)
    assert get_ships_query(driver) == "crown=brig:easy&cabal=frigate:hard,frigate:hard"


def test_side_totals_match_setup_tally():
    driver = GameDriver()
    paste_text(driver, LINK)
    tally = Setup.from_link(LINK).tally("crown")
    assert f"2 ships  ·  {tally.guns} guns  ·  {tally.broadside_lb:,.0f} lb broadside" in driver.texts


def test_setup_is_editable_by_keyboard_only():
    driver = GameDriver()
    driver.tap_keys("↑", "↑", "Enter", "↑", "→", "Enter", "→", "→", "Space", "C")
    assert driver.desktop.clipboard.startswith(
        "navalsim://battle?crown=frigate&cabal=frigate,brig:player&seed="
    )


@pytest.mark.parametrize("keys", [["Tab"], ["↑", "↓", "←", "→"]])
def test_tab_and_arrows_reach_every_button(keys):
    driver = GameDriver()
    paste_text(driver, LINK)
    assert driver.find_reachable_buttons(keys) == set(driver.game.build_draw_list().buttons)


@settings(max_examples=10)
@given(st.lists(st.sampled_from(list(MENU_KEYMAP)) | st.integers(0, 99), min_size=40, max_size=40))
def test_setup_round_trips_through_link_after_any_input(inputs):
    driver = GameDriver()
    builder, driver.game.host_room = driver.screen, lambda _: None  # Host would start a server
    for key_or_index in inputs:
        buttons = list(driver.game.build_draw_list().buttons)
        driver.tap_keys(key_or_index) if isinstance(key_or_index, str) else driver.click_button(
            *buttons[key_or_index % len(buttons)]
        )
        driver.game.show_screen(builder)
        assert builder.focus in driver.game.build_draw_list().buttons
        assert Setup.from_link(builder.setup.to_link()) == builder.setup


@pytest.mark.parametrize(
    "text", [LINK.upper(), f"  {LINK}\r\n", f'"{LINK}"', f"<{LINK}>", LINK.replace(",", "%2C"), f"{LINK}."]
)
def test_paste_accepts_link_formatting_variants(text):
    driver = GameDriver()
    paste_text(driver, text)
    assert driver.screen.setup == Setup.from_link(LINK)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LINK.replace("brig", "sloop"), "sloop"),
        (LINK.replace("brig,cutter", ""), "crown side is empty"),
        (LINK.replace("brig", ",".join(["brig"] * 8)), "9 ships"),
        (LINK.replace("brig", "brig:player"), "2 ships as Player"),
        (LINK.partition("&")[0], "quotes"),
        (" \n", "clipboard holds no text"),
        ("\N{SAILBOAT}\x00 " * 1000, "not a battle link"),
        ("\N{SAILBOAT}\x00 " * 5000, "keep to the limit"),
    ],
    ids=range(8),
)
def test_paste_rejects_invalid_link_and_keeps_setup(text, expected):
    driver = GameDriver()
    initial = driver.screen.setup
    paste_text(driver, text)
    assert expected in " ".join(driver.texts)
    assert driver.screen.setup == initial


@pytest.mark.parametrize("ruleset", RULESETS)
def test_max_ship_count_fits_min_window_size(ruleset):
    driver = GameDriver(size=(1024, 600))
    driver.click_button("rules", ruleset)
    for side in SIDES * 7:
        driver.click_button("add", side)
    surface = driver.game.build_draw_list()
    for rect in surface.buttons.values():
        assert surface.bounds.contains(rect.x, rect.y)
        assert surface.bounds.contains(rect.right, rect.bottom)
        assert sum(map(rect.overlaps, surface.buttons.values())) == 1
