import pytest
from attrs import evolve

from navalsim_core import RULESETS, GunOrder, Modifier, Setup, ShipSetup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship

PLAYER_SHIP = create_frozen_ship("frigate", "crown", 0, 0, "player")


def collect_hints(driver, seconds):
    """Run for `seconds`, and return the text of each hint shown, in order."""
    texts = [None]
    for _ in range(seconds * 5):
        driver.advance_time(0.2, 0.2)
        card = driver.screen.get_card()
        if (text := card and "".join(card.instruction.format_segments())) != texts[-1]:
            texts.append(text)
    return [text for text in texts if text]


@pytest.mark.parametrize(
    ("ships", "keys", "expected_text"),
    [
        ([PLAYER_SHIP, create_frozen_ship("brig", "cabal", 800, 0)], "", "Your guns are empty"),
        ([ShipSetup("frigate", "crown", commander="player", heading_deg=0, speed_kn=0)], "", "in irons"),
        (
            [PLAYER_SHIP, create_frozen_ship("brig", "cabal", 0, -150)],
            "L",
            "starboard guns bear, but at Load they hold their fire. Press L",
        ),
        (
            [PLAYER_SHIP, create_frozen_ship("brig", "cabal", 0, 150)],
            "J",
            "port guns bear, but at Load they hold their fire. Press J",
        ),
        ([PLAYER_SHIP, create_frozen_ship("brig", "cabal", 0, 200)], "L", "The enemy is to port"),
        ([PLAYER_SHIP, create_frozen_ship("brig", "cabal", 0, -200)], "J", "The enemy is to starboard"),
        ([PLAYER_SHIP, create_frozen_ship("brig", "cabal", -150, 0, "npc", 0)], "L", "about to be raked"),
    ],
)
def test_hint_is_shown_once_when_condition_is_true(ships, keys, expected_text):
    driver = GameDriver(Setup(ships))
    driver.tap_keys(*keys, "3")
    (hint,) = collect_hints(driver, 45)
    assert expected_text in hint
    driver.screen.restart()
    driver.tap_keys(*keys, "3")
    assert collect_hints(driver, 45) == []


def test_rake_hint_precedes_enemy_shot():
    driver = GameDriver(Setup([PLAYER_SHIP, create_frozen_ship("brig", "cabal", -150, 0, "npc", 0)]))
    driver.tap_keys("L")
    driver.wait_until(lambda: "Hint" in driver.texts)
    assert not driver.battle.snapshot().ships[1].tally.shots


def test_hint_hides_after_condition_becomes_false():
    driver = GameDriver(Setup([PLAYER_SHIP, create_frozen_ship("brig", "cabal", 800, 0)]))
    driver.wait_until(lambda: "Hint" in driver.texts)
    driver.tap_keys("L")
    driver.wait_until(lambda: "Hint" not in driver.texts, 5)


@pytest.mark.parametrize(
    "disable_hints",
    [
        lambda driver: driver.tap_keys("H"),
        lambda driver: (driver.tap_keys("Esc"), driver.click_button("hints"), driver.tap_keys("Esc")),
    ],
)
def test_hints_setting_disables_all_hints(disable_hints):
    driver = GameDriver(Setup([PLAYER_SHIP, create_frozen_ship("brig", "cabal", 0, -150)]))
    disable_hints(driver)
    assert collect_hints(driver, 10) == []
    driver.tap_keys("J")
    assert collect_hints(driver, 10) == []


def test_prize_hint_requires_extended_rules():
    weak_enemy = evolve(
        create_frozen_ship("brig", "cabal", 0, -80), modifiers=[Modifier("breaking_loss", multiply=0.02)]
    )
    for ruleset in RULESETS:
        driver = GameDriver(Setup([PLAYER_SHIP, weak_enemy], ruleset=ruleset))
        driver.tap_keys("L", "L", "3")
        assert any("make a prize" in text for text in collect_hints(driver, 45)) == (ruleset == "extended")


def test_rake_hint_leaves_time_to_turn_and_hides_with_its_cause():
    enemy = ShipSetup("frigate", "cabal", commander="player", x_m=-75, y_m=480, heading_deg=180, speed_kn=6)
    driver = GameDriver(Setup([PLAYER_SHIP, enemy]))
    driver.game.shown_hints.update({"guns-empty", "wrong-side"})
    driver.battle.command(1, GunOrder("port", "fire-at-will"))
    driver.tap_keys("4")
    driver.wait_until(driver.screen.get_card)
    assert "about to be raked" in " ".join(driver.texts)
    warned_at_s = driver.battle.time_s
    driver.wait_until(lambda: driver.battle.snapshot().ships[1].tally.shots)
    fired_at_s = driver.battle.time_s
    assert fired_at_s - warned_at_s > 10
    driver.wait_until(lambda: not driver.screen.get_card())
    assert driver.battle.time_s - fired_at_s < 5
