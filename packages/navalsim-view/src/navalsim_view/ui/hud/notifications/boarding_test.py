import pytest

from navalsim_core import Board, Modifier, Setup, ShipSetup
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.hud.notifications import collision
from navalsim_view.ui.widgets import strings


def start_alongside(enemy_class, *, enemy_prowess=1):
    def create_ship(ship_class, side, y_m, prowess):
        modifiers = [Modifier("cut_free_per_s", multiply=0), Modifier("prowess", multiply=prowess)]
        options = {"x_m": 0, "y_m": y_m, "heading_deg": 90, "speed_kn": 0, "sail": "none"}
        return ShipSetup(ship_class, side, commander="player", modifiers=modifiers, **options)

    ships = [create_ship("frigate", "crown", 0, 1), create_ship(enemy_class, "cabal", -22, enemy_prowess)]
    return GameDriver(Setup(ships, ruleset="extended"))


def get_expected_texts(driver):
    snapshot = driver.battle.snapshot()
    return {
        f"{snapshot.compute_boarding_odds(0, 1):.0%}",
        *(f"{ship.fit_count} men" for ship in snapshot.ships),
        *(strings.format_morale(ship.morale) for ship in snapshot.ships),
    }


@pytest.mark.parametrize(
    ("attacker_index", "expected"),
    [(0, {"Boarding Frigate 2", "to win"}), (1, {"Boarded by Frigate 2", "to repel them"})],
)
def test_panel_shows_crews_and_odds_before_and_during_melee(attacker_index, expected):
    driver = start_alongside("frigate")
    assert {"if we board", *get_expected_texts(driver)} <= set(driver.texts)
    driver.battle.command(attacker_index, Board(True))
    driver.wait_until(lambda: driver.ship.casualties)
    assert expected | get_expected_texts(driver) <= set(driver.texts)


def test_lost_ground_at_good_odds_is_not_shown_as_losing():
    driver = start_alongside("frigate", enemy_prowess=0.3)
    driver.tap_keys("I")
    driver.wait_until(lambda: driver.ship.boarding.gain)
    driver.battle._engine.ships["boarding"]["gain"] = -0.15, 0.15
    driver.advance_time(0.5)
    assert driver.ship.boarding.gain < 0 < driver.battle.snapshot().compute_boarding_odds(0, 1) - 0.7
    assert "Boarding Frigate 2" in driver.texts
    assert not any("against your boarders" in text for text in driver.texts)


def test_lashed_batteries_do_not_show_not_bearing():
    driver = start_alongside("frigate")
    driver.tap_keys("J", "4")
    driver.wait_until(lambda: "Not bearing" in driver.texts)
    driver.tap_keys("I")
    driver.wait_until(lambda: driver.ship.grappled_to == 1)
    assert "not-bearing" in (battery.status for battery in driver.ship.batteries)
    assert "Not bearing" not in driver.texts


def test_boarding_target_and_own_prize_raise_no_collision_warning():
    driver = start_alongside("cutter")

    def is_exempt():
        candidate = driver.screen.hud_state.grapple_candidate
        return 1 in collision.find_exempt_ships(driver.battle.snapshot(), driver.ship, candidate)

    assert not is_exempt()
    driver.tap_keys("I")
    while driver.battle.time_s < 100:
        driver.advance_time(2, 0.2)
        assert not any(text.startswith("Collision coming") for text in driver.texts)
        assert is_exempt()
    assert driver.battle.snapshot().ships[1].prize_of == "crown"
