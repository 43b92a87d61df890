import math

import pytest

from navalsim_core import Battle, CameraKey, Scene, Setup, ShipSetup
from navalsim_tools.studio.cameras import compute_view
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.interpolation.state import InterpolatedState

SETUP = Setup(
    [
        ShipSetup("brig", "crown", x_m=0, y_m=0, heading_deg=90),
        ShipSetup("frigate", "cabal", commander="player", x_m=500, y_m=200, heading_deg=180),
    ]
)


@pytest.fixture(scope="module")
def state():
    return InterpolatedState.from_snapshot(Battle(SETUP).snapshot())


@pytest.fixture
def view_at(state):
    def get_view(time_s, *keys):
        scene = Scene(setup=SETUP, duration_s=100, camera=[CameraKey(**key) for key in keys])
        return compute_view(scene, state, time_s)

    return get_view


def test_default_view_chases_player_ship(view_at, state):
    assert view_at(5) == (create_chase_camera(state, 1, FreeLookOffset()), 1, False)


def test_bearing_is_clockwise_from_bow_of_followed_ship(view_at):
    abeam = {"at_s": 0, "follow": 0, "bearing_deg": 90, "distance_m": 100, "height_m": 20}
    camera = view_at(0, abeam).camera
    assert (*camera.position, *camera.target[:2]) == pytest.approx((0, -100, 20, 0, 0))
    over_the_shoulder = view_at(0, {**abeam, "look_at": 1, "aim_height_m": 3}).camera
    assert (over_the_shoulder.position, over_the_shoulder.target) == (camera.position, (500, 200, 3))


@pytest.mark.parametrize(
    ("arrive", "expected_x_m"),
    [
        ("steady", [100, 100, 125, 150, 200, 200]),
        ("ease", [100, 100, 115.625, 150, 200, 200]),
        ("cut", [100, 100, 100, 100, 200, 200]),
    ],
)
def test_arrive_mode_selects_interpolation_between_keys(view_at, arrive, expected_x_m):
    first = {"at_s": 10, "look_at": 1, "x_m": 100, "y_m": -300}
    second = {**first, "at_s": 50, "x_m": 200, "arrive": arrive}
    assert [
        view_at(time_s, first, second).camera.position[0] for time_s in (0, 10, 20, 30, 50, 90)
    ] == expected_x_m


def test_camera_orbits_ship_by_shorter_arc(view_at):
    keys = [
        {"at_s": at_s, "follow": 0, "bearing_deg": bearing_deg, "distance_m": 80}
        for at_s, bearing_deg in ((0, 280), (10, 80))
    ]
    assert all(
        math.hypot(*view_at(time_s, *keys).camera.position[:2]) == pytest.approx(80) for time_s in range(11)
    )
    assert view_at(5, *keys).camera.position[:2] == pytest.approx((80, 0), abs=1e-9)


def test_camera_inside_hull_is_raised_above_deck(view_at, state):
    position = view_at(0, {"at_s": 0, "follow": 1, "distance_m": 1, "height_m": 0}).camera.position
    assert position[2] > state.sizes_m[1, 2]
