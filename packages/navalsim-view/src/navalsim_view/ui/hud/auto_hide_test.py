import pytest

from navalsim_core import Conditions, Setup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX
from navalsim_view.ui.hud.layout import compute_layout

PANEL_TEXTS = {"masts": "Mizzen", "weather": "Staysails", "orders": "No boarding", "toggles": "Telescope"}


def get_visible_panels(driver):
    texts = driver.texts
    return {name for name, text in PANEL_TEXTS.items() if text in texts}


def advance_drawing(driver, seconds):
    for _ in range(seconds):
        driver.advance_time(1, 0.2)
        driver.game.build_draw_list()


@pytest.fixture
def driver():
    """A quiet Extended battle after its opening, whose player has used both zoom views."""
    ships = [
        create_frozen_ship("frigate", "crown", 0, 0, "player"),
        create_frozen_ship("brig", "cabal", 3000, 0),
    ]
    driver = GameDriver(Setup(ships, ruleset="extended", conditions=Conditions(weather="steady")))
    assert get_visible_panels(driver) == {"weather", "orders", "toggles"}
    driver.tap_keys("B", "G")
    advance_drawing(driver, 24)
    return driver


def test_quiet_battle_shows_clock_and_no_optional_panel_until_paused(driver):
    assert not get_visible_panels(driver)
    assert "0:24" in driver.texts
    driver.tap_keys("Space")
    assert get_visible_panels(driver) == set(PANEL_TEXTS)


@pytest.mark.parametrize(
    ("key", "panel"), [("7", "orders"), ("J", "orders"), ("V", "weather"), ("R", "toggles")]
)
def test_order_shows_only_its_panel(driver, key, panel):
    driver.tap_keys(key)
    driver.advance_time()
    assert get_visible_panels(driver) == {panel}


def test_hover_shows_panel_which_then_fades_out(driver):
    driver.move_pointer(*compute_layout(driver.game.build_draw_list().bounds).weather.centre)
    assert get_visible_panels(driver) == {"weather"}
    driver.move_pointer(640, 300)
    driver.advance_time(6.5)
    assert 0.5 in driver.game.build_draw_list().build_instances()[:, -1].round(2)
    driver.advance_time(1)
    assert not get_visible_panels(driver)


def test_key_help_fades_once_used_and_stays_faded_in_next_battle(driver):
    def count_bright_key_caps():
        return len(driver.find_quads(BOX, theme.scale_alpha(theme.BRASS, 0.7)))

    initial_count = count_bright_key_caps()
    driver.tap_keys("F")
    assert count_bright_key_caps() == initial_count - 1
    driver.tap_keys("1")
    advance_drawing(driver, 8)
    assert {"Menu", "Time", "Skip"} & set(driver.texts) == {"Menu", "Skip"}
    driver.screen.restart()
    assert "Time" not in driver.texts
