import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from navalsim_core import STEP_S, Battle, Conditions, Helm, Setup, ShipSetup, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.collision import clamp_height
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.camera.targeting import select_target
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.testing.grappling import create_boarding_battle, run_until

SIZE = (1280, 720)


def create_solo_battle(ship_class, heading_deg=90):
    ship = ShipSetup(
        ship_class, "crown", commander="player", x_m=0, y_m=0, heading_deg=heading_deg, speed_kn=7
    )
    return Battle(Setup(ships=[ship]))


def measure_lag_deg(state):
    east, north, _ = create_chase_camera(state, 0, FreeLookOffset()).axes[2]
    return (state.heading_deg[0] - math.degrees(math.atan2(east, north)) + 180) % 360 - 180


def measure_turn_lags(steps_per_frame, heading_deg=90, helm=1.0):
    battle = create_solo_battle("frigate", heading_deg)
    battle.command(0, Helm(helm))
    lags = []
    for _ in range(320 // steps_per_frame):
        before = battle.snapshot()
        battle.run(seconds=steps_per_frame * STEP_S)
        lags.append(measure_lag_deg(InterpolatedState(before, battle.snapshot(), 1.0)))
    return lags


def test_turn_lag_is_equal_at_1x_and_8x():
    slow, fast = measure_turn_lags(1), measure_turn_lags(8)
    assert slow[-1] > 1
    assert fast == pytest.approx(slow[7::8])


def test_lag_is_continuous_when_heading_wraps_past_north():
    lags = measure_turn_lags(1, heading_deg=3, helm=-1.0)
    assert min(lags) < -0.5
    assert np.abs(np.diff(lags)).max() < 0.2


def test_camera_starts_directly_astern():
    assert measure_lag_deg(
        InterpolatedState.from_snapshot(create_solo_battle("brig").snapshot())
    ) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("ship_class", load_rules().classes)
@pytest.mark.parametrize("size", [SIZE, (1024, 600)])
def test_own_rig_and_enemy_100_m_abeam_are_in_frame(ship_class, size):
    state = InterpolatedState.from_snapshot(create_solo_battle(ship_class).snapshot())
    length, beam, _, mast = state.sizes_m[0]
    own = [(0, 0, mast), (-length / 2, 0, 0), (length / 2, 0, 0)]
    enemy = [(x, sign * (100 + beam / 2), z) for sign in (-1, 1) for x, _, z in own]
    x, y, depth = create_chase_camera(state, 0, FreeLookOffset()).project(own + enemy, size).T
    assert np.all((depth > 0) & (x > 0) & (x < size[0]) & (y > 0) & (y < size[1]))


def create_encounter(ship_class, *others):
    """Return a state with `ship_class` heading east at the origin, and a frigate per (side, x, y)."""
    ships = [(ship_class, "crown", 0, 0), *(("frigate", *other) for other in others)]
    options = {"commander": "none", "heading_deg": 90, "frozen": True}
    setup = Setup([ShipSetup(name, side, x_m=x, y_m=y, **options) for name, side, x, y in ships])
    return InterpolatedState.from_snapshot(Battle(setup).snapshot())


@pytest.mark.parametrize("ship_class", ["cutter", "frigate", "first-rate"])
@pytest.mark.parametrize("size", [SIZE, (1024, 600), (1024, 768), (900, 1200)])
def test_both_ships_are_in_frame_at_combat_range(ship_class, size):
    for y_m in (50, -100, 300, -300, 500):
        state = create_encounter(ship_class, ("cabal", 0, y_m))
        points = [
            (along * length, y, up * mast)
            for y, (length, _, _, mast) in zip((0, y_m), state.sizes_m, strict=True)
            for along, up in ((-0.5, 0), (0.5, 0), (0, 1))
        ]
        x, y, depth = (
            create_chase_camera(state, 0, FreeLookOffset(), size[0] / size[1]).project(points, size).T
        )
        assert np.all((depth > 0) & (x > 0) & (x < size[0]) & (y > 0) & (y < size[1]))


@pytest.mark.parametrize("other", [("crown", 0, 150), ("cabal", 1000, 0), ("cabal", -1500, 100)])
def test_camera_stays_astern_for_ally_or_enemy_ahead_or_far_astern(other):
    assert measure_lag_deg(create_encounter("frigate", other)) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("range_m", [70, 150, 280])
@pytest.mark.parametrize("bearing_deg", range(0, 360, 20))
def test_near_enemy_is_in_frame_at_any_bearing(range_m, bearing_deg):
    position = range_m * math.cos(math.radians(bearing_deg)), range_m * math.sin(math.radians(bearing_deg))
    x, y, depth = create_chase_camera(
        create_encounter("frigate", ("cabal", *position)), 0, FreeLookOffset()
    ).project((*position, 0), SIZE)
    assert depth > 0
    assert 100 < x < SIZE[0] - 100
    assert y < 0.8 * SIZE[1]


def test_camera_rises_over_ship_astern_and_keeps_horizon_in_frame():
    state = create_encounter("frigate", ("crown", -120, 0))
    length, _, _, mast = state.sizes_m[1]
    fore_truck, stern, horizon = (-120 + 0.35 * length, 0, 0.9 * mast), (-length / 2, 0, 0), (1e6, 0, 0)
    truck_y, stern_y, horizon_y = create_chase_camera(state, 0, FreeLookOffset()).project(
        [fore_truck, stern, horizon], SIZE
    )[:, 1]
    assert 0 < horizon_y < stern_y < truck_y


def test_horizon_is_near_top_of_frame():
    camera = create_chase_camera(
        InterpolatedState.from_snapshot(create_solo_battle("frigate").snapshot()), 0, FreeLookOffset()
    )
    assert 0.1 < camera.project((1e6, 0, 0), SIZE)[1] / SIZE[1] < 0.3


@pytest.fixture(scope="module")
def crowded_state():
    """A cutter closely surrounded by first-rates."""
    positions = [
        position for position in itertools.product((-75, 0, 75), range(-72, 73, 24)) if position != (0, 0)
    ]
    ships = [ShipSetup("cutter", "crown", commander="player", x_m=0, y_m=0, heading_deg=90)]
    ships += [
        ShipSetup("first-rate", "cabal", commander="none", x_m=x, y_m=y, heading_deg=90) for x, y in positions
    ]
    return InterpolatedState.from_snapshot(Battle(Setup(ships=ships)).snapshot())


@given(dx=st.floats(-2000, 2000), dy=st.floats(-2000, 100), clicks=st.integers(0, 30))
def test_camera_is_never_under_water_or_inside_hull(crowded_state, dx, dy, clicks):
    position = create_chase_camera(
        crowded_state, 0, FreeLookOffset().apply_drag(dx, dy).apply_zoom(clicks)
    ).position
    assert position[2] > crowded_state.swell.get_height_m(np.array(position[:2]), crowded_state.time_s) + 1
    local = (np.linalg.inv(crowded_state.matrices) @ (*position, 1))[:, :3]
    length, beam, side_height, _ = crowded_state.sizes_m.T
    assert not np.any(
        np.all(np.abs(local) < np.column_stack([0.6 * beam, 0.6 * length, 1.6 * side_height]), axis=1)
    )


@pytest.mark.parametrize("wind_kn", [1, 40, 60])
def test_camera_stays_above_wave_crests(wind_kn):
    conditions = Conditions(wind_kn=wind_kn, wind_from_deg=20)
    state = InterpolatedState.from_snapshot(Battle(Setup([], conditions=conditions)).snapshot())
    water_m = state.swell.get_height_m(np.random.default_rng(1).uniform(0, 9000, (20_000, 2)), state.time_s)
    assert clamp_height(state, (0, 0, 0))[2] > water_m.max() + 2


def test_camera_height_is_continuous_over_hull():
    state = InterpolatedState.from_snapshot(create_solo_battle("first-rate").snapshot())
    heights = [clamp_height(state, (0, y, 0))[2] for y in np.arange(-100, 0, 0.25)]
    assert heights[-1] > heights[0] + state.sizes_m[0, 2]
    assert np.diff(heights).max() < 0.3


def test_recentring_is_frame_rate_independent_and_keeps_zoom():
    dragged = FreeLookOffset().apply_zoom(3).apply_drag(300, 40)
    stepped = dragged
    for _ in range(30):
        stepped = stepped.recentre(1 / 60)
    assert 0 < stepped.yaw_deg < dragged.yaw_deg / 2
    assert stepped.yaw_deg == pytest.approx(dragged.recentre(0.5).yaw_deg)
    assert dragged.recentre(5) == FreeLookOffset().apply_zoom(3)


def test_zoom_changes_distance_within_limits():
    state = InterpolatedState.from_snapshot(create_solo_battle("frigate").snapshot())
    cameras = [
        create_chase_camera(state, 0, FreeLookOffset().apply_zoom(clicks))
        for clicks in (500, 50, 1, 0, -1, -50, -500)
    ]
    closest, close, nearer, default, farther, far, farthest = (
        math.dist(c.position, c.target) for c in cameras
    )
    assert closest == close < nearer < default < farther < far == farthest


def test_project_matches_view_projection_matrix():
    camera, point = Camera((5, -80, 30), (0, 0, 10), fov_deg=45), (20, 15, 3)
    x, y, _, w = camera.get_view_projection(SIZE) @ (*point, 1)
    assert camera.project(point, SIZE) == pytest.approx([640 * (1 + x / w), 360 * (1 - y / w), w])


def test_camera_moves_in_and_shows_both_decks_during_boarding():
    battle = create_boarding_battle(
        extra_ships=[ShipSetup("brig", "cabal", commander="player", x_m=-200, y_m=0)]
    )
    apart, lashed = (
        InterpolatedState.from_snapshot(battle.snapshot()),
        run_until(battle, lambda own, _: own.grappled_to),
    )
    assert select_target(lashed.snapshot, 0, previous=2) == 1
    far, near = (create_chase_camera(state, 0, FreeLookOffset()) for state in (apart, lashed))
    assert math.hypot(*near.position[:2]) < 0.8 * math.hypot(*far.position[:2])
    for model in lashed.matrices[:2]:
        for point in ((0, -23, 5, 1), (0, 23, 5, 1)):
            x, y, _ = near.project((model @ point)[:3], (1600, 900))
            assert 0 < x < 1600
            assert 200 < y < 650  # clear of the instruments
