import itertools
import secrets

import pytest

from navalsim_view.input.bindings import SHIPYARD, Action
from navalsim_view.input.key_bindings import ACTIONS_BY_NAME, Slot
from navalsim_view.input.keys import ABBREVIATIONS, KEY_NAMES
from navalsim_view.input.settings import QUALITY_NAMES, Settings
from navalsim_view.render.quality import QUALITIES
from navalsim_view.storage.profile import Profile
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.lessons import LESSONS
from navalsim_view.ui.draw import theme
from navalsim_view.ui.widgets.indicators import KEY_HEIGHT

HELM_PORT = ("key", "Sailing", Slot("A", Action.HELM_PORT))


def open_settings(**options):
    driver = GameDriver(**options)
    driver.game.open_start_screen()
    driver.click_button("settings")
    return driver


def rebind_helm(key):
    driver = open_settings()
    driver.click_button("keys")
    driver.click_button(*HELM_PORT)
    driver.tap_keys(key)
    return driver


def test_quality_names_are_those_of_the_presets():
    assert tuple(QUALITIES) == QUALITY_NAMES


def test_every_setting_survives_a_restart():
    driver = open_settings(profile=(name := secrets.token_hex(8)))
    for button in (
        ("quality", "high"),
        ("full_screen", True),
        ("ui_scale_percent", 150),
        ("volume",),
        ("shake", False),
        ("hints", False),
        ("keys",),
        HELM_PORT,
    ):
        driver.click_button(*button)
    driver.tap_keys("F5")
    driver.advance_time(1.1)
    expected = Settings(
        "high",
        50,
        shake=False,
        hints=False,
        full_screen=True,
        ui_scale_percent=150,
        keys={"helm-port": ("F5", "←")},
    )
    assert GameDriver(profile=name).game.settings == expected


def test_overrides_and_default_quality_are_not_saved():
    game = GameDriver(overrides={"volume": 5}).game
    assert (game.settings.volume, game.settings.quality) == (5, "low")
    game.settings.hints = False
    game.save_profile()
    assert Profile(game.profile.name).open_document("settings.json", Settings).value == Settings(hints=False)


def test_rebound_helm_steers_and_is_shown_on_hud():
    driver = rebind_helm("F5")
    driver.game.start_battle(driver.game.load_last_setup(), driver.game.rules)
    assert "F5" in driver.texts
    assert "A" not in driver.texts
    for key, expected_helm in (("A", 0), ("F5", -1)):
        driver.press_key(key)
        driver.advance_time(0.5)
        assert driver.ship.helm == expected_helm
        driver.release_key(key)


def test_every_key_name_fits_a_square_cap():
    ui = GameDriver().game.build_draw_list()
    for key in KEY_NAMES:
        assert ui.measure_text(ABBREVIATIONS.get(key, key), theme.ABBREVIATED_KEY) <= KEY_HEIGHT, key


def test_key_rebound_from_pause_menu_applies_to_that_battle():
    driver = GameDriver("crown=frigate:player&cabal=brig")
    driver.tap_keys("Esc")
    for button in (("controls",), ("settings",), ("keys",), HELM_PORT):
        driver.click_button(*button)
    driver.tap_keys("Num 4", *["Esc"] * 4)
    driver.press_key("Num 4")
    driver.advance_time(0.5)
    assert driver.ship.helm == -1
    assert "N4" in driver.texts


def test_conflict_is_named_until_reset():
    driver = rebind_helm("J")
    assert "Conflict: J is bound to “Helm port” and “Port guns”." in " ".join(driver.texts)
    driver.click_button("reset")
    assert driver.game.settings.keys == {}
    assert "Conflict" not in " ".join(driver.texts)


@pytest.mark.parametrize("key", ["Esc", "F11", "Enter"])
def test_prompt_captures_keys_that_have_actions(key):
    driver = rebind_helm(key)
    assert driver.game.bindings.get_key(Action.HELM_PORT) == key
    assert (driver.screen.name, driver.game.settings.full_screen) == ("Keys", False)


def test_full_screen_letter_is_typed_in_text_field():
    driver = GameDriver()
    driver.game.settings.keys = {"full-screen": ("F",)}
    driver.game.open_start_screen()
    driver.tap_keys("F")
    driver.click_button("profile")
    driver.tap_keys("F")
    assert driver.game.settings.full_screen


def test_lesson_shows_and_plays_rebound_keys():
    driver = GameDriver()
    driver.game.settings.keys = {"helm-port": ("Num 4",), "helm-starboard": ("Num 6",), "show-me": ("F1",)}
    driver.game.start_lessons([LESSONS["helm"]])
    assert {"Num 6", "F1"} <= set(driver.texts)
    assert not {"A", "D", "P"} & set(driver.texts)
    driver.tap_keys("F1")
    driver.wait_until(lambda: driver.screen.progress.step_index == 2, 200)


def test_hud_and_shipyard_show_no_default_key_after_all_are_rebound():
    driver = GameDriver("crown=frigate:player&cabal=brig&rules=extended")
    game = driver.game
    game.settings.keys = dict.fromkeys(ACTIONS_BY_NAME, ("F9",))
    default_keys = {*"ADQZCFJLKIVBGRMXOHPUTY", "Esc", "Tab", "Space"}  # N, E, S and W are also compass points
    assert not default_keys & set(driver.texts)
    game.open_start_screen()
    driver.click_button("shipyard")
    assert driver.texts.count("F9") == len(SHIPYARD.keys)


@pytest.mark.parametrize(("size", "percent"), list(itertools.product([(1280, 720), (3840, 2160)], [75, 200])))
def test_menus_fit_window_at_extreme_scales(size, percent):
    driver = GameDriver(size=size)
    default_scale = driver.game.build_draw_list().atlas.scale
    driver.game.settings.ui_scale_percent = percent
    for path in ([], ["settings"], ["settings", "keys"], ["profile"], ["lessons"], ["builder"], ["shipyard"]):
        driver.game.open_start_screen()
        for button in path:
            driver.click_button(button)
        ui = driver.game.build_draw_list()
        for rect in ui.buttons.values():
            assert ui.bounds.contains(rect.x, rect.y), path
            assert ui.bounds.contains(rect.right, rect.bottom), path
        assert not any(
            first.overlaps(second) for first, second in itertools.combinations(ui.buttons.values(), 2)
        )
        if path not in (["builder"], ["shipyard"]):
            assert ui.atlas.scale == pytest.approx(default_scale * percent / 100, rel=0.02), path
