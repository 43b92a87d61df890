import numpy as np
import pytest

from navalsim_core import Battle, Setup
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.testing.pixels import to_greyscale

pytestmark = pytest.mark.needs_gl


def render_cloud_bands(render, east, times_s):
    """Yield the brightness of the cloud band at each of `times_s`, looking across a north wind."""
    battle, camera = Battle(Setup(ships=[])), Camera((0, 0, 30), (east, 0, 30))
    for time_s in times_s:
        battle.run(seconds=time_s - battle.time_s)
        yield to_greyscale(render(InterpolatedState.from_snapshot(battle.snapshot()), camera))[130:195]


@pytest.mark.parametrize(("east", "expected_sign"), [(1, 1), (-1, -1)])
def test_clouds_move_downwind(frame_renderer, east, expected_sign):
    before, after = render_cloud_bands(frame_renderer, east, (1, 21))
    shifts = np.arange(-30, 31)
    errors = [np.abs(np.roll(before, shift, axis=1) - after)[:, 30:-30].mean() for shift in shifts]
    assert shifts[np.argmin(errors)] * expected_sign >= 4


def test_clouds_do_not_pop_when_field_wraps(frame_renderer):
    # In five minutes a whole row of the field wraps around.
    frames = np.array(list(render_cloud_bands(frame_renderer, 1, np.arange(3300, 3600, 2)))).reshape(
        -1, 5, 13, 10, 40
    )
    patches = frames.mean(axis=(2, 4))
    assert np.ptp(patches, axis=0).max() > 30
    assert np.abs(np.diff(patches, axis=0)).max() < 5
