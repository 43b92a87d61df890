from navalsim_view.input.bindings import (
    AIDS,
    BATTLE_KEYMAP,
    EXTENDED,
    FIGHTING,
    GROUPS,
    LESSON_KEYMAP,
    SAILING,
    VIEWING,
    Action,
)
from navalsim_view.testing.game_driver import GameDriver


def test_every_action_is_bound_and_battle_keys_are_unique():
    assert {action for group in GROUPS for action in group.keys.values()} == set(Action)
    assert len(BATTLE_KEYMAP) == sum(
        len(row.keys) for group in (SAILING, FIGHTING, EXTENDED, VIEWING, AIDS) for row in group.rows
    )


def test_lesson_keys_do_not_conflict_with_battle_keys():
    assert not LESSON_KEYMAP.keys() & BATTLE_KEYMAP.keys()


def test_controls_panel_lists_every_key():
    driver = GameDriver()
    driver.click_button("rules", "extended")
    driver.click_button("controls")
    expected_texts = {text for group in GROUPS for row in group.rows for text in (row.label, *row.keys)}
    assert expected_texts <= set(driver.texts)


def test_controls_panel_omits_extended_keys_under_launch_rules():
    driver = GameDriver()
    driver.click_button("controls")
    omitted_labels = {row.label for group in GROUPS for row in group.rows} - set(driver.texts)
    assert omitted_labels == {row.label for row in EXTENDED.rows}


def test_azerty_layout_changes_key_labels_but_not_positions():
    driver = GameDriver("crown=cutter:player&cabal=cutter")
    assert "ADWSQEZCF" in "".join(driver.texts)
    driver.game.display.key_labels = "QBCDEFGHIJKL,NOPARSTUVZXYW"
    assert "QDZSAEWCF" in "".join(driver.texts)
    driver.tap_keys("Esc")
    driver.click_button("controls")
    assert "Q←Helm to port" in "".join(driver.texts)
