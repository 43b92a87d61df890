import math

import pytest

from navalsim_core import Setup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ARC


def run_until_hit(y_m, heading_deg=90):
    own_ship = create_frozen_ship("frigate", "crown", 0, 0, "player", heading_deg)
    driver = GameDriver(Setup([own_ship, create_frozen_ship("frigate", "cabal", 0, y_m, "npc")]))
    driver.wait_until(lambda: driver.ship.casualties)
    return driver


@pytest.mark.parametrize(("heading_deg", "prefix"), [(90, "Broadside from"), (0, "Raked by")])
def test_incoming_broadside_logs_one_entry_with_simulated_counts(heading_deg, prefix):
    driver = run_until_hit(-100, heading_deg)
    driver.advance_time(3)
    (broadside,) = driver.battle.snapshot().broadsides(0)
    assert driver.texts.count(f"{prefix} Frigate 2:") == 1
    assert f"{broadside.hits} hits, {driver.ship.casualties} men lost" in driver.texts
    driver.wait_until(lambda: f"{prefix} Frigate 2:" not in driver.texts, 14)


@pytest.mark.parametrize(
    ("y_m", "heading_deg", "prefix"),
    [(-100, 90, "Broadside at"), (-100, 0, "Raked"), (-1500, 0, "Broadside at")],
)
def test_outgoing_broadside_is_logged_even_without_hits(y_m, heading_deg, prefix):
    enemy = create_frozen_ship(
        "cutter" if y_m < -1000 else "frigate", "cabal", 0, y_m, heading_deg=heading_deg
    )
    driver = GameDriver(Setup([create_frozen_ship("frigate", "crown", 0, 0, "player"), enemy]))
    driver.tap_keys("L", "L")
    driver.wait_until(lambda: driver.ship.tally.shots and not len(driver.battle.snapshot().balls))
    driver.advance_time(0.3)
    tally, victim = driver.ship.tally, driver.battle.snapshot().ships[1]
    hits = tally.hull_hits + tally.rig_hits
    assert f"{prefix} {victim.particulars.label} 2:" in driver.texts
    assert (f"{hits} hits, {victim.casualties} men down" if hits else "no hits") in driver.texts


@pytest.mark.parametrize(("y_m", "sign"), [(-100, 1), (100, -1)])
def test_hit_indicator_points_toward_shooter(y_m, sign):
    driver = run_until_hit(y_m)
    driver.advance_time(0.2)
    arcs = [quad for quad in driver.find_quads(ARC, theme.ENEMY) if quad.width > 200]
    assert arcs
    assert all(sign * math.sin(math.radians(quad.turn_deg)) > 0.7 for quad in arcs)
    driver.advance_time(3)
    assert not [quad for quad in driver.find_quads(ARC, theme.ENEMY) if quad.width > 200]
