import cmath
import math

import pytest

from navalsim_core import Setup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ARC, MASK
from navalsim_view.ui.hud.instruments.compass import RADIUS

MAP_CENTRE = complex(1280, 720) - (theme.MARGIN + RADIUS) * (1 + 1j)


def find_map_quads(driver, kind, colour):
    quads = driver.find_quads(kind, colour)
    return quads[abs(quads.position - MAP_CENTRE) < RADIUS + 4]


def get_bearing_deg(quad):
    return math.degrees(cmath.phase((quad.position - MAP_CENTRE) * 1j))


def test_ships_headings_and_wind_are_relative_to_bow():
    other_ships = (
        create_frozen_ship("brig", "cabal", 0, -400, heading_deg=180),
        create_frozen_ship("brig", "crown", 200, 0, heading_deg=45),
    )
    driver = GameDriver(Setup([create_frozen_ship("frigate", "crown", 0, 0, "player"), *other_ships]))
    (enemy,), (friend,) = (
        find_map_quads(driver, MASK, theme.ENEMY),
        find_map_quads(driver, MASK, theme.FRIEND),
    )
    wind = max(find_map_quads(driver, MASK, theme.IVORY), key=lambda quad: abs(quad.position - MAP_CENTRE))
    assert [get_bearing_deg(quad) for quad in (enemy, friend, wind)] == pytest.approx([90, 0, -90], abs=3)
    assert (enemy.turn_deg, friend.turn_deg) == pytest.approx((90, -45))
    assert abs(enemy.position - MAP_CENTRE) == pytest.approx(2 * abs(friend.position - MAP_CENTRE), abs=4)
    driver.tap_keys("M")
    assert not len(find_map_quads(driver, MASK, theme.ENEMY))


def test_formation_slots_appear_after_signal_is_answered():
    driver = GameDriver("crown=frigate:player,brig,brig&cabal=brig")
    assert not len(find_map_quads(driver, ARC, theme.FRIEND))
    driver.tap_keys("K", "↓", "↓", "↓", "Enter")
    driver.advance_time(20)
    assert [
        abs(get_bearing_deg(quad)) for quad in find_map_quads(driver, ARC, theme.FRIEND)
    ] == pytest.approx([180, 180], abs=5)
