import numpy as np
import pytest

from navalsim_core import Battle, Helm, Setup, ShipSetup
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.light import get_sun_direction
from navalsim_view.testing.pixels import create_overhead_camera, crop_around, render_difference

pytestmark = pytest.mark.needs_gl


def create_battle(**options):
    return Battle(Setup(ships=[ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, **options)]))


def render_ship_difference(render, battle, camera):
    return render_difference(render, battle, Battle(Setup(ships=[])), camera)


@pytest.mark.parametrize("position", [(-45, 0, 0), (21, -6, 0)], ids=["wake", "bow wave"])
def test_foam_increases_with_speed(frame_renderer, position):
    camera = create_overhead_camera(-10, 0, height_m=150)
    frames = [
        render_ship_difference(
            frame_renderer, create_battle(heading_deg=90, speed_kn=speed_kn, sail="none"), camera
        )
        for speed_kn in (0, 4, 9)
    ]
    stopped, slow, fast = (crop_around(frame, camera, position, radius=6).mean() for frame in frames)
    assert stopped + 2 < slow < fast - 5


def test_wake_follows_curved_track(frame_renderer):
    battle = create_battle(heading_deg=90, speed_kn=9, sail="full")
    battle.command(0, Helm(1.0))
    battle.run(seconds=15)
    before = InterpolatedState.from_snapshot(battle.snapshot())
    battle.run(seconds=25)
    after = InterpolatedState.from_snapshot(battle.snapshot())

    track_point = before.matrices[0] @ (0, -18, 0, 1)
    dead_astern = after.matrices[0] @ (0, -np.linalg.norm(track_point - after.matrices[0, :, 3]), 0, 1)
    camera = create_overhead_camera(*track_point[:2], height_m=300)
    difference = render_ship_difference(frame_renderer, battle, camera)
    on_track, astern = (
        crop_around(difference, camera, point[:3], radius=4).mean() for point in (track_point, dead_astern)
    )
    assert on_track > astern + 5


def test_sails_cast_a_shadow_on_the_sea_away_from_the_sun(frame_renderer):
    camera = create_overhead_camera(0, 0, height_m=200)
    difference = render_ship_difference(
        frame_renderer, create_battle(heading_deg=90, speed_kn=0, sail="full"), camera
    )
    east, north, up = get_sun_direction(None)
    topsails = np.array([east, north, 0]) * 25 / up
    assert crop_around(difference, camera, -topsails, radius=15).mean() < -3
    assert crop_around(difference, camera, topsails, radius=15).mean() == 0
