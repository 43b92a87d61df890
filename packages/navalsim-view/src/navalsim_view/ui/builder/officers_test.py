import pytest

from navalsim_core import MOST_OFFICERS, Modifier, Scene, Setup, load_rules
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.builder.stat_labels import format_change, get_stat_label

OFFICERS = load_rules().under("extended").officers
LINK = "navalsim://battle?crown=brig:player:gunner&cabal=brig:surgeon&seed=7&rules=extended"


def open_officers_screen(**options):
    driver = GameDriver(**options)
    driver.click_button("rules", "extended")
    driver.click_button("officers", 0)
    return driver


def open_builder_with_link():
    driver = GameDriver()
    driver.desktop.clipboard = LINK
    driver.click_button("paste")
    return driver


def test_officers_require_extended_rules():
    assert ("officers", 0) not in GameDriver().game.build_draw_list().buttons
    assert {officer.name for officer in OFFICERS.values()} <= set(open_officers_screen().texts)


def test_officers_are_limited_to_three_and_saved_in_link():
    driver, keys = open_officers_screen(), list(OFFICERS)
    for key in (*keys[: MOST_OFFICERS + 1], keys[0]):
        driver.click_button("officer", key)
    driver.tap_keys("Esc", "C")
    setup = Setup.from_link(driver.desktop.clipboard)
    assert (setup.ruleset, setup.ships[0].officers) == ("extended", tuple(keys[1:MOST_OFFICERS]))


def test_reverting_ruleset_restores_officers():
    driver = open_builder_with_link()
    driver.click_button("rules", "launch")
    assert driver.screen.setup.to_link() == "navalsim://battle?crown=brig:player&cabal=brig&seed=7"
    driver.click_button("rules", "extended")
    assert driver.screen.setup == Setup.from_link(LINK)


def test_ruleset_and_officers_persist_across_edit_restart_record_and_leave(tmp_path):
    driver = GameDriver(record=tmp_path / "fight.json")
    driver.desktop.clipboard = LINK
    for button in (("paste",), ("add", "cabal"), ("remove", 2), ("start",)):
        driver.click_button(*button)
    driver.tap_keys("Esc")
    driver.click_button("again")
    driver.advance_time(1)
    assert driver.battle.setup == Setup.from_link(LINK)
    driver.tap_keys("Esc")
    assert Scene.load(tmp_path / "fight.json").setup == Setup.from_link(LINK)
    driver.click_button("leave")
    driver.click_button("confirm")
    assert (driver.screen.setup.ships, driver.screen.setup.ruleset) == (
        Setup.from_link(LINK).ships,
        "extended",
    )


def test_custom_officers_appear_on_later_pages():
    officer_data = {
        "name": "Yeoman",
        "charge": "Keeps the powder",
        "add": {"reload_s": {"base": -5, "mark": "tuning guess"}},
    }
    driver = open_officers_screen(
        rules=load_rules({"officers": {f"yeoman-{suffix}": officer_data for suffix in "abcdefghij"}})
    )
    driver.click_button("more")
    driver.click_button("officer", "yeoman-a")
    assert {"Yeoman", "Keeps the powder", "Reload time", "\N{MINUS SIGN}5 s"} <= set(driver.texts)


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        (Modifier("brace_deg_s", multiply=1.3), ("Trimming speed", "+30%")),
        (Modifier("haul_ft_s", multiply=0.5), ("Haul rate", "\N{MINUS SIGN}50%")),
        (Modifier("prowess", add=1, multiply=2), ("Boarders’ strength", "+1, +100%")),
    ],
)
def test_modifier_is_formatted_as_name_and_change(modifier, expected):
    assert (get_stat_label(modifier.stat, load_rules()).name, format_change(modifier)) == expected


@pytest.mark.parametrize("keys", [["Tab"], ["↑", "↓", "←", "→"]])
def test_keyboard_reaches_every_card_and_officers_button(keys):
    for driver in (open_officers_screen(), open_builder_with_link()):
        assert driver.find_reachable_buttons(keys) == set(driver.game.build_draw_list().buttons)
