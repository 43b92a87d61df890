import numpy as np
import pytest

from navalsim_core import Setup, ShipSetup
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ARC, BOX, MASK
from navalsim_view.ui.hud.instruments.compass import RADIUS

CENTRE = complex(theme.MARGIN + RADIUS, 720 - theme.MARGIN - RADIUS)


def start_brig(heading_deg):
    """Start a brig on `heading_deg`, in a north wind."""
    return GameDriver(Setup([ShipSetup("brig", "crown", commander="player", heading_deg=heading_deg)]))


def find_compass_quads(driver, kind, colour, min_radius=0, max_radius=RADIUS):
    quads = driver.find_quads(kind, colour)
    radii = abs(quads.position - CENTRE)
    return quads[(min_radius <= radii) & (radii < max_radius)]


def get_bearings_deg(quads):
    return np.degrees(np.angle(1j * (quads.position - CENTRE))) % 360


@pytest.mark.parametrize("heading_deg", [100, 205])
def test_card_letters_wind_and_no_go_sector_rotate_with_heading(heading_deg):
    driver, north_deg = start_brig(heading_deg), 360 - heading_deg
    points = find_compass_quads(driver, BOX, theme.scale_alpha(theme.IVORY, 0.75), 70)
    letter_n = find_compass_quads(driver, MASK, theme.BRASS, 55, 75)
    wind_arrow = find_compass_quads(driver, MASK, theme.IVORY, 35, 55)
    sector = find_compass_quads(driver, ARC, theme.scale_alpha(theme.GREY, 0.2))
    assert np.sort(get_bearings_deg(points)) == pytest.approx(
        north_deg % 11.25 + 11.25 * np.arange(32), abs=0.1
    )
    assert get_bearings_deg(letter_n) == pytest.approx([north_deg], abs=2)
    assert get_bearings_deg(wind_arrow) == pytest.approx([north_deg], abs=2)
    assert sector.turn_deg % 360 == pytest.approx([north_deg])

    limits = get_bearings_deg(find_compass_quads(driver, BOX, theme.scale_alpha(theme.IVORY, 0.7)))
    no_go_deg = driver.ship.no_go_deg
    assert np.sort((limits - north_deg + 180) % 360 - 180) == pytest.approx([-no_go_deg, no_go_deg], abs=0.1)


def test_compass_yard_angles_match_ship():
    driver = start_brig(180)
    driver.press_key("Q")
    driver.hold_key("C", 1)
    yards = find_compass_quads(driver, BOX, theme.BRASS)
    anticlockwise_deg = [driver.ship.fore.angle_deg, driver.ship.main.angle_deg]
    assert anticlockwise_deg[0] > 5 > -5 > anticlockwise_deg[1]
    assert -yards.turn_deg[np.argsort(yards.position.imag)] == pytest.approx(anticlockwise_deg)
