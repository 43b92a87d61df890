from navalsim_core import Setup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX


def find_scoreboard_quads(driver, colour):
    quads = driver.find_quads(BOX, colour)
    return quads[(abs(quads.position.real - 352) < 68) & (quads.position.imag < 56)]


def test_each_ship_has_coloured_bar_that_becomes_cross_when_struck():
    ships = [("frigate", "crown", 0, 0, "npc"), ("brig", "crown", 900, 0), ("frigate", "cabal", 0, 100)]
    driver = GameDriver(Setup([create_frozen_ship(*args) for args in ships]))
    colours = theme.IVORY, theme.FRIEND, theme.ENEMY
    assert [len(find_scoreboard_quads(driver, colour)) for colour in colours] == [1, 1, 1]
    driver.tap_keys("4")
    driver.wait_until(lambda: driver.battle.decided)
    assert sorted(round(angle_deg) for angle_deg in find_scoreboard_quads(driver, theme.ENEMY).turn_deg) == [
        -45,
        45,
    ]
