import pytest
from attrs import asdict

from navalsim_core import Conditions, Setup
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.builder.conditions import CHOICES

LINK = "navalsim://battle?crown=brigantine:player&cabal=frigate&seed=7&rules=extended&wind=13&hour=6.5"


def open_builder_with_link(link=LINK):
    driver = GameDriver()
    driver.desktop.clipboard = link
    driver.click_button("paste")
    return driver


def list_available_classes(driver):
    classes = set()
    for _ in range(8):
        driver.click_button("class", 0, 1)
        classes.add(driver.screen.setup.ships[0].ship_class)
    return classes


def test_conditions_and_brigantine_require_extended_rules():
    driver = GameDriver()
    assert ("conditions",) not in driver.game.build_draw_list().buttons
    launch_classes = list_available_classes(driver)
    driver.click_button("rules", "extended")
    assert "Wind 20 kn from N  ·  Shifting  ·  Abreast" in driver.texts
    assert list_available_classes(driver) - launch_classes == {"brigantine"}


@pytest.mark.parametrize("name", CHOICES)
def test_every_choice_is_selectable_and_round_trips_through_link(name):
    driver = open_builder_with_link(LINK.partition("&wind")[0])
    builder, selected = driver.screen, set()
    driver.click_button("conditions")
    for _ in CHOICES[name]:
        driver.click_button("condition", name, 1)
        assert Setup.from_link(builder.setup.to_link()) == builder.setup
        selected.add(asdict(builder.setup.conditions)[name])
    assert selected == set(CHOICES[name])


@pytest.mark.parametrize(("step", "wind_kn", "hour"), [(1, 16, 7), (-1, 12, 6)])
def test_value_between_choices_steps_to_adjacent_choice(step, wind_kn, hour):
    driver = open_builder_with_link()
    driver.click_button("conditions")
    assert {"13 kn", "6:30"} <= set(driver.texts)
    for name in ("wind_kn", "hour"):
        driver.click_button("condition", name, step)
    driver.tap_keys("Esc")
    assert driver.screen.setup.conditions == Conditions(wind_kn=wind_kn, hour=hour)


def test_randomize_uses_current_seed_then_new_seed():
    driver = open_builder_with_link()
    builder = driver.screen
    driver.click_button("conditions")
    driver.click_button("draw")
    assert builder.setup.conditions == Conditions.drawn(7)
    driver.click_button("draw")
    assert Conditions.drawn(7) != builder.setup.conditions == Conditions.drawn(builder.setup.seed)
    assert (
        driver.screen.get_frame_input().state.snapshot.wind.from_deg == builder.setup.conditions.wind_from_deg
    )
    driver.click_button("usual")
    assert builder.setup.conditions == Conditions()


def test_arrows_reach_every_button():
    driver = open_builder_with_link()
    assert ("conditions",) in driver.find_reachable_buttons("↑↓←→")
    driver.click_button("conditions")
    assert driver.find_reachable_buttons("↑↓←→") == set(driver.game.build_draw_list().buttons)


def test_conditions_persist_across_edit_restart_and_leave():
    driver, expected = open_builder_with_link(), Setup.from_link(LINK).conditions
    driver.click_button("add", "cabal")
    driver.click_button("start")
    for button in ("again", "leave"):
        assert driver.battle.setup.conditions == expected
        driver.tap_keys("Esc")
        driver.click_button(button)
    driver.click_button("confirm")
    assert driver.screen.setup.conditions == expected


def test_reverting_ruleset_restores_brigantine_and_conditions():
    driver = open_builder_with_link()
    driver.click_button("rules", "launch")
    assert driver.screen.setup.to_link() == "navalsim://battle?crown=brig:player&cabal=frigate&seed=7"
    assert driver.screen.message.text == "Only under the Extended rules: the Brigantine, conditions."
    driver.click_button("rules", "extended")
    assert driver.screen.setup == Setup.from_link(LINK)


def test_shipyard_uses_selected_ruleset():
    driver = open_builder_with_link()
    driver.click_button("shipyard")
    driver.click_button("compare")
    assert {"Brigantine", "Most wind for full sail", "5 and 10 kn"} <= set(driver.texts)
    snapshot = driver.screen.get_frame_input().state.snapshot
    assert (snapshot.ruleset, snapshot.wind.gust_share) == ("extended", 0)
    performance = driver.screen.summaries[0].performance
    best_kn = [
        max(speed_kn for _, speed_kn in curve)
        for curve in (*performance.light_polars.values(), performance.polar)
    ]
    assert best_kn[0] < best_kn[1] < best_kn[2]
