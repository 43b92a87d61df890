import numpy as np
import pytest

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import NO_OVERLAYS, Overlays, RangeRings
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.testing.pixels import create_loaded_duel, create_overhead_camera, crop_around

pytestmark = pytest.mark.needs_gl

SIDE_M = 6


def render_ring_difference(render, camera, readiness=(1, 1), range_m=900):
    state = InterpolatedState.from_snapshot(create_loaded_duel(range_m).snapshot())
    overlays = Overlays(ship_index=0, rings=RangeRings(((100, 200), (100, 200)), 20, readiness))
    with_rings, baseline = (
        np.asarray(render(state, camera, option), dtype=int) for option in (overlays, NO_OVERLAYS)
    )
    return with_rings - baseline


def test_rings_are_full_circles_and_arcs_are_only_abeam(frame_renderer):
    camera = create_overhead_camera(0, 0, height_m=500)
    difference = render_ring_difference(frame_renderer, camera).sum(axis=2)

    def get_peak(x_m, y_m):
        return crop_around(difference, camera, (x_m, y_m, 0)).max()

    assert min(get_peak(sign * (SIDE_M + range_m), 0) for sign in (-1, 1) for range_m in (100, 200)) > 120
    assert difference[:200, 200].max() > 40
    assert get_peak(-75, 0) > get_peak(-150, 0) > 0
    assert get_peak(-150, 55) > 0 == get_peak(-150, 85) == get_peak(-230, 0) == get_peak(0, 160)


def test_loaded_battery_arc_is_brighter_and_redder(frame_renderer):
    camera = create_overhead_camera(0, 0, height_m=500)
    difference = render_ring_difference(frame_renderer, camera, readiness=(0, 1))
    port, starboard = (crop_around(difference, camera, (x_m, 0, 0), 8).mean(axis=(0, 1)) for x_m in (-80, 80))
    assert 0 < 2 * port.sum() < starboard.sum()
    assert starboard[0] / starboard[2] > 1.5 * port[0] / port[2]


def test_hull_occludes_rings(frame_renderer):
    camera = Camera((60, 0, 25), (100, 0, 3))
    open_sea, occluded = (
        render_ring_difference(frame_renderer, camera, range_m=range_m) for range_m in (900, 100)
    )
    assert crop_around(open_sea, camera, (100, 0, 3)).min() > 0
    assert not crop_around(occluded, camera, (100, 0, 3)).any()
