"""Tests that locate figures by comparing renders with and without crew."""

import math

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import Station
from navalsim_view.camera.camera import Camera
from navalsim_view.render.ship.crew.crew_renderer import FADE_SIZES
from navalsim_view.render.ship.crew.sailor_mesh import HEIGHT_M
from navalsim_view.render.ship.model.masts import get_mast_positions_m
from navalsim_view.testing.pixels import SIZE
from navalsim_view.testing.posed_ships import create_posed_state, create_solo_battle

pytestmark = pytest.mark.needs_gl

FULL_STATION, EMPTY_STATION = Station(110, 0, 110, False, 0.0), Station(0, 0, 0, False, 0.0)
ABEAM = Camera((600, 0, 22), (0, 0, 22), 5.5)


@pytest.fixture(scope="module")
def frigate():
    return create_solo_battle("frigate")


def find_crew_pixels(render, battle, camera, **changes):
    """Return the row and column indices of the pixels that the sail crew covers."""
    images = (
        render(create_posed_state(battle, time_s=0, sail_crew=crew, **changes), camera)
        for crew in (FULL_STATION, EMPTY_STATION)
    )
    return np.nonzero(np.abs(np.subtract(*images, dtype=int)).max(axis=-1) > 20)


def test_sail_crew_climbs_from_deck_to_yards(frame_renderer, frigate):
    def measure_height_m(aloft):
        rows, _ = find_crew_pixels(frame_renderer, frigate, ABEAM, canvas=0, sail="topsails", aloft=aloft)
        return 22 + (SIZE[1] / 2 - rows.min()) * 600 / ABEAM.get_focal_length_px(SIZE)

    on_deck, climbing, on_yards = map(measure_height_m, (0, 0.4, 1))
    assert on_deck < 8 < climbing < on_yards - 3
    assert on_yards > 30


@pytest.mark.parametrize("angle_deg", [-40, 40])
def test_figures_rotate_with_yard(frame_renderer, frigate, angle_deg):
    main_m = get_mast_positions_m(frigate.snapshot().ships[0].particulars)[1]
    camera, pose = Camera((0, main_m - 0.01, 600), (0, main_m, 0), 3), {"main": (angle_deg, 0), "canvas": 0}
    on_deck, aloft = (
        find_crew_pixels(frame_renderer, frigate, camera, sail="topsails", aloft=fraction, **pose)
        for fraction in (0, 1)
    )
    x_m, y_m = (np.array(aloft[::-1]) - SIZE[0] / 2) * [[1], [-1]] * 600 / camera.get_focal_length_px(SIZE)
    outboard = (np.abs(x_m) > 6) & (np.abs(y_m) < 10)
    assert np.ptp(aloft[1]) > 1.2 * np.ptp(on_deck[1])
    assert np.degrees(np.median(np.arctan(y_m / x_m)[outboard])) == pytest.approx(angle_deg, abs=8)


def test_figures_shrink_then_are_culled_with_distance(frame_renderer, frigate):
    def count_pixels(size):
        fov_deg = 2 * math.degrees(math.atan(HEIGHT_M / size / 2 / 600))
        return len(
            find_crew_pixels(frame_renderer, frigate, Camera((0, -1, 600), (0, 0, 0), fov_deg), canvas=0)[0]
        )

    min_size, full_size = FADE_SIZES[0]
    counts = [
        count_pixels(size)
        for size in (full_size, (full_size + min_size) / 2, 1.03 * min_size, 0.99 * min_size)
    ]
    assert counts[0] > 2 * counts[1] > 0
    assert counts[2] <= 1
    assert counts[3] == 0


def test_gunners_are_drawn_on_manned_side(frame_renderer):
    brig, camera = create_solo_battle("brig"), Camera((0, -0.01, 600), (0, 0, 0), 3.5)
    battery = evolve(brig.snapshot().ships[0].port, crew=Station(60, 0, 60, False, 0.0))
    empty = frame_renderer(create_posed_state(brig, time_s=0, canvas=0), camera)
    for side, sign in (("port", -1), ("starboard", 1)):
        manned = frame_renderer(create_posed_state(brig, time_s=0, canvas=0, **{side: battery}), camera)
        _, columns = np.nonzero(np.abs(np.subtract(manned, empty, dtype=int)).max(axis=-1) > 20)
        assert sign * (np.median(columns) - SIZE[0] / 2) > 15
