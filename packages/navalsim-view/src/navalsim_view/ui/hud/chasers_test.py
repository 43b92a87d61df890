"""The chase guns' key, their HUD row and their drawn positions."""

import numpy as np
import pytest

from navalsim_core import Setup, load_rules
from navalsim_view.input.bindings import Action
from navalsim_view.render.ship.chasers import pack_chase_mounts
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship


def start_chase(ruleset):
    ships = [
        create_frozen_ship("frigate", "crown", 0, 0, "player"),
        create_frozen_ship("frigate", "cabal", 300, 0),
    ]
    return GameDriver(Setup(ships, ruleset=ruleset))


def test_key_or_click_cycles_the_chase_order():
    driver = start_chase("extended")
    assert {"With Batteries", "Bow: in broadside", "Stern: in broadside"} <= set(driver.texts)
    driver.tap_keys("8")
    driver.advance_time(1)
    assert {"At the Rig", "Bow: shifting", "Stern: in broadside"} <= set(driver.texts)
    driver.click_button(Action.CHASE_GUNS)
    driver.wait_until(lambda: driver.ship.bow_chasers.shift == 1, 30)
    assert {"At the Hull", "Bow: engaging"} <= set(driver.texts)


def test_launch_battle_has_no_chase_row_and_ignores_the_key():
    driver = start_chase("launch")
    driver.tap_keys("8")
    driver.advance_time(1)
    assert "Chasers" not in driver.texts
    assert driver.ship.chase_order == "with-batteries"


def test_drawn_chase_ports_are_where_the_balls_start():
    for ship_class in load_rules(ruleset="extended").classes.values():
        mounts = pack_chase_mounts(HullSurface.from_class(ship_class), ship_class)
        for port, mount in zip(ship_class.chase_ports, mounts, strict=True):
            muzzle = port.across_m, port.along_m, ship_class.guns[port.gun].height_m
            assert mount["port"][:3] == pytest.approx(muzzle, abs=0.06 * ship_class.length_m)
            assert mount["facing"][1] == np.sign(port.along_m)
