import numpy as np
import pytest
from attrs import astuple

from navalsim_core import SIDES, Battle, GunOrder, SetShot, Setup, ShipSetup
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.frame_input import Overlays
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.events import AGE, FLASH, KIND, LIFE, SMOKE, collect_effects
from navalsim_view.testing.grappling import run_until
from navalsim_view.testing.pixels import (
    SIZE,
    create_loaded_duel,
    create_overhead_camera,
    crop_around,
    fire_broadside,
    render_difference,
    to_greyscale,
)
from navalsim_view.testing.posed_ships import FakeSnapshot

pytestmark = pytest.mark.needs_gl


def render_firing_difference(render, battle, camera):
    """Return the per-pixel brightness of `battle` minus that of the same battle without gunfire."""
    control = create_loaded_duel(battle.setup.ships[1].x_m, battle.setup.ships[1].sail)
    return render_difference(render, battle, control, camera)


def test_smoke_drifts_downwind_grows_and_fades_away(frame_renderer):
    battle, camera = create_loaded_duel(range_m=400), create_overhead_camera(0, -50)
    assert battle.snapshot().wind.from_deg == 0
    fire_broadside(battle)
    frames = []
    for seconds in (1, 3, 16, 45):
        battle.run(seconds=seconds)
        frames.append(render_firing_difference(frame_renderer, battle, camera))
    fresh, young, old, gone = frames
    rows = [np.nonzero(frame > 15)[0] for frame in (fresh, young, old)]
    assert rows[0].mean() + 5 < rows[1].mean() < rows[2].mean() - 25
    assert len(rows[1]) > len(rows[0]) > 300
    assert old.max() < fresh.max()
    assert gone.max() < 15


def test_broadside_smoke_is_contiguous_and_longer_than_ship_after_30_s(frame_renderer):
    battle, camera = create_loaded_duel(range_m=400), create_overhead_camera(20, -80)
    fire_broadside(battle)
    battle.run(seconds=30)
    rows = np.flatnonzero((render_firing_difference(frame_renderer, battle, camera) > 50).sum(axis=1) > 15)
    assert len(rows) == np.ptp(rows) + 1 > 60  # a pixel is a metre


def test_fleet_smoke_lifetimes_are_shorter_and_constant():
    options = {"commander": "player", "heading_deg": 0, "speed_kn": 0, "sail": "none", "frozen": True}
    ships = [ShipSetup("frigate", side, x_m=200 * row, y_m=99 * slot, **options)
             for row, side in enumerate(SIDES) for slot in range(8)]  # fmt: skip
    battle = Battle(Setup(ships))
    for index in range(8):
        battle.command(index, GunOrder("starboard", "fire-at-will"))
    while battle.snapshot().ships[7].tally.shots < 15:
        battle.run(seconds=1)

    def run_and_collect_smoke(seconds):
        battle.run(seconds=seconds)
        rows = collect_effects(InterpolatedState.from_snapshot(battle.snapshot()), detail=0)
        return rows[(rows[:, KIND] == SMOKE) & (rows[:, AGE] > seconds)]

    young, old = run_and_collect_smoke(2), run_and_collect_smoke(20)
    assert 20 < len(old) < 0.7 * len(young)
    assert old[:, LIFE].tolist() == young[young[:, AGE] + 20 < young[:, LIFE], LIFE].tolist()


def test_target_is_visible_through_own_smoke(frame_renderer):
    battle, camera = create_loaded_duel(range_m=300), Camera((-70, -12, 12), (300, 0, 8), fov_deg=30)
    clear = InterpolatedState.from_snapshot(battle.snapshot())
    fire_broadside(battle)
    battle.run(seconds=8)
    smoky = InterpolatedState.from_snapshot(battle.snapshot())
    visible, hidden, faded = (
        crop_around(
            to_greyscale(frame_renderer(state, camera, overlays)), camera, (300, -12, 6), radius=12
        ).std()
        for state, overlays in ((clear, Overlays()), (smoky, Overlays()), (smoky, Overlays(target_index=1)))
    )
    assert hidden < 0.35 * visible < 0.55 * visible < faded


def test_muzzle_flash_appears_only_just_after_firing(frame_renderer):
    battle, camera = create_loaded_duel(), create_overhead_camera(10, 0, height_m=90)
    before = battle.snapshot()
    fire_broadside(battle)
    battle.step()

    def count_flash_pixels(state):
        red, _, blue = np.asarray(frame_renderer(state, camera), dtype=int).T
        return np.count_nonzero((red > 245) & (red - blue > 60))

    assert count_flash_pixels(InterpolatedState.from_snapshot(battle.snapshot())) > 100
    fired_s = battle.snapshot().events[0].time_s
    early = (fired_s - 0.01 - before.time_s) / (battle.time_s - before.time_s)
    assert count_flash_pixels(InterpolatedState(before, battle.snapshot(), early)) == 0
    battle.run(seconds=1)
    assert count_flash_pixels(InterpolatedState.from_snapshot(battle.snapshot())) == 0


def test_ball_is_drawn_at_snapshot_position(frame_renderer):
    battle = create_loaded_duel(range_m=400)
    fire_broadside(battle)
    battle.run(seconds=0.3)
    balls = battle.snapshot().balls
    ball = np.array([balls.x_m[0], balls.y_m[0], balls.z_m[0]])
    camera = Camera(ball - np.array([0, 40, 0]), ball)
    assert crop_around(render_firing_difference(frame_renderer, battle, camera), camera, ball).min() < -40


def fire_until_event(battle, kind):
    fire_broadside(battle)
    for _ in range(200):
        if events := [event for event in battle.snapshot().events if event.kind == kind]:
            return events[0]
        battle.step()
    pytest.fail(f"the broadside made no {kind}")


def test_splash_appears_then_disappears(frame_renderer):
    battle = create_loaded_duel(range_m=900)
    splash = fire_until_event(battle, "splash")
    column = (splash.x_m, splash.y_m, 4)
    camera = Camera((splash.x_m, splash.y_m - 50, 25), column)
    battle.run(seconds=1)
    assert crop_around(render_firing_difference(frame_renderer, battle, camera), camera, column).mean() > 50
    battle.run(seconds=12)
    assert crop_around(render_firing_difference(frame_renderer, battle, camera), camera, column).mean() < 5


def test_hull_hit_emits_splinters_outboard(frame_renderer):
    battle = create_loaded_duel(range_m=100)
    fire_until_event(battle, "hull-hit")
    battle.run(seconds=0.7)
    camera = create_overhead_camera(90, 0, height_m=60)
    outboard_x = round(camera.project((87, 0, 5), SIZE)[0])
    red, _, blue = np.asarray(
        frame_renderer(InterpolatedState.from_snapshot(battle.snapshot()), camera), dtype=int
    ).T[:, :outboard_x]
    assert np.count_nonzero(red - blue > 20) > 10


@pytest.mark.parametrize(("kind", "min_pixels"), [("hull-hit", 60), ("rig-hit", 15)])
def test_hit_is_visible_at_chase_camera_distance(frame_renderer, kind, min_pixels):
    battle = create_loaded_duel(range_m=100, sail="full")
    hit = fire_until_event(battle, kind)
    battle.run(seconds=0.5)
    position = hit.x_m, hit.y_m, hit.z_m
    camera = Camera((-50, -200, 60), position)
    assert (
        np.count_nonzero(
            crop_around(np.abs(render_firing_difference(frame_renderer, battle, camera)), camera, position, 9)
            > 25
        )
        > min_pixels
    )


def test_smoke_at_camera_does_not_obscure_frame(frame_renderer):
    battle = create_loaded_duel(range_m=400)
    fire_broadside(battle)
    for _ in range(10):
        battle.run(seconds=3)
        camera = create_chase_camera(
            InterpolatedState.from_snapshot(battle.snapshot()),
            0,
            FreeLookOffset().apply_drag(-50, -500).apply_zoom(5),
        )
        assert np.mean(render_firing_difference(frame_renderer, battle, camera) > 60) < 0.2


def create_firing_state(shot):
    """Return the state just after a frigate fires `shot` at another 100 m to starboard."""
    ships = [
        ShipSetup("frigate", side, commander="player", x_m=x_m, y_m=0, heading_deg=0, frozen=True)
        for side, x_m in zip(SIDES, (0, 100), strict=True)
    ]
    battle = Battle(Setup(ships=ships, ruleset="extended"))
    battle.command(0, SetShot("starboard", shot))
    battle.command(0, GunOrder("starboard", "load"))
    battle.run(seconds=400)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    run_until(battle, lambda own, _: own.tally.shots, interval_s=0.05)
    battle.run(seconds=0.15)
    return InterpolatedState.from_snapshot(battle.snapshot())


def test_double_shot_has_one_flash_and_one_smoke_effect_per_gun():
    state = create_firing_state("double")
    kinds, gun_count = collect_effects(state, 0)[:, KIND], len(set(state.snapshot.event_columns.gun))
    assert state.snapshot.ships[0].tally.shots == 2 * gun_count > 0
    assert (kinds == SMOKE).sum() == (kinds == FLASH).sum() == gun_count


def test_chain_is_wider_in_flight_than_round_shot(frame_renderer):
    def count_ball_pixels(state):
        balls = state.snapshot.balls
        centre = np.array([balls.x_m.mean(), 0, balls.z_m.mean()])
        camera = Camera(centre + np.array([12, -45, -2]), centre)
        no_balls = type(balls)(*(column[:0] for column in astuple(balls)))
        baseline = InterpolatedState.from_snapshot(FakeSnapshot(state.snapshot, balls=no_balls))
        return (
            to_greyscale(frame_renderer(baseline, camera)) - to_greyscale(frame_renderer(state, camera)) > 30
        ).sum()

    assert (
        count_ball_pixels(create_firing_state("chain"))
        > 1.5 * count_ball_pixels(create_firing_state("round"))
        > 0
    )
