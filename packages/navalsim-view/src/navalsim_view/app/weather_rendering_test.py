"""Rendering at every wind speed and hour."""

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import STEP_S, Battle, Conditions, GunOrder, Setup, ShipSetup
from navalsim_view.camera.camera import Camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.events import AGE
from navalsim_view.render.effects.spindrift import create_spindrift
from navalsim_view.render.quality import Quality
from navalsim_view.session.local import LocalSession
from navalsim_view.session.playback import Playback
from navalsim_view.testing.pixels import (
    SIZE,
    create_loaded_duel,
    create_overhead_camera,
    crop_around,
    fire_broadside,
    to_greyscale,
)
from navalsim_view.testing.posed_ships import FakeSnapshot
from navalsim_view.testing.wind import create_wind

pytestmark = pytest.mark.needs_gl

DURATION_S, FAR_M, THUMBNAIL_SIZE = 1200, 20_000, (160, 90)
FAR_CAMERA = Camera((FAR_M - 90, FAR_M - 110, 25), (FAR_M, FAR_M, 12))
ORIGIN_CAMERA = Camera((0, 0, 25), (100, -100, 12))


@pytest.fixture(scope="module")
def frame_renderer():
    with OffscreenRenderer.open(Quality.from_name("low")) as renderer:
        yield lambda state, camera, size=SIZE: renderer.render(state, camera, size)


@pytest.fixture
def thumbnail_renderer(frame_renderer):
    return lambda state, camera: to_greyscale(frame_renderer(state, camera, THUMBNAIL_SIZE))


def create_distant_battle(**conditions):
    ship = ShipSetup(
        "frigate",
        "crown",
        commander="player",
        x_m=FAR_M,
        y_m=FAR_M,
        heading_deg=120,
        sail="topsails",
        frozen=True,
    )
    return Battle(Setup([ship], seed=4, ruleset="extended", conditions=Conditions(**conditions)))


def create_rising_wind_battle():
    """Return a battle whose wind rises from a fresh breeze to a near gale, with the guns firing."""
    battle = create_distant_battle(wind_kn=19, wind_from_deg=5, hour=17, weather="rising")
    for order in ("load", "fire-at-will"):
        battle.command(0, GunOrder("starboard", order))
    return battle


def create_steady_state(wind_kn, hour=None):
    return InterpolatedState.from_snapshot(
        create_distant_battle(wind_kn=wind_kn, hour=hour, weather="steady").snapshot()
    )


def average_blocks(image):
    return image.reshape(9, 10, 16, 10).mean(axis=(1, 3))


def test_frames_are_continuous_in_rising_veering_wind(thumbnail_renderer, sample):
    """A step's end and the next step's start are the same time, rendered from different snapshots."""
    battle = create_rising_wind_battle()
    initial_wind = battle.snapshot().wind
    for time_s in np.linspace(0, DURATION_S, sample(12, 1200) + 1)[1:]:
        battle.run(seconds=time_s - battle.time_s)
        before = battle.snapshot()
        battle.step()
        after = battle.snapshot()
        for camera in (FAR_CAMERA, ORIGIN_CAMERA):
            step_end, step_start, next_frame = (
                thumbnail_renderer(state, camera)
                for state in (
                    InterpolatedState.from_snapshot(before),
                    InterpolatedState(before, after, 0),
                    InterpolatedState(before, after, 1 / 60 / STEP_S),
                )
            )
            assert np.abs(step_start - step_end).mean() < 0.5, time_s
            assert np.abs(average_blocks(next_frame - step_end)).max() < 8, time_s
    assert after.wind.speed_kn > initial_wind.speed_kn + 10
    assert after.wind.sea_m > initial_wind.sea_m + 1.5
    assert after.wind.from_deg > initial_wind.from_deg + 10


@pytest.mark.parametrize(
    "wind",
    [
        *(create_wind(from_deg, 37, 5.5) for from_deg in (0, 7.5, 9, 18, 22.5, 27, 36)),
        *(create_wind(from_deg, 20, 2) for from_deg in (18, 22.5, 27)),
        *(create_wind(0, wind_kn, 2.2) for wind_kn in (21, 25, 26)),
    ],
    ids=repr,
)
def test_frames_are_continuous_across_wind_thresholds(thumbnail_renderer, wind):
    snapshot = create_distant_battle(weather="steady").snapshot()

    def render_perturbed(delta):
        perturbed_wind = create_wind((wind.from_deg + delta) % 360, wind.speed_kn + delta, wind.sea_m + delta)
        return thumbnail_renderer(
            InterpolatedState.from_snapshot(FakeSnapshot(snapshot, wind=perturbed_wind)), FAR_CAMERA
        )

    assert np.abs(render_perturbed(0.002) - render_perturbed(-0.002)).mean() < 0.5


def test_seek_renders_same_frame_as_playback(thumbnail_renderer):
    session = LocalSession(create_rising_wind_battle())
    session.battle.run(seconds=DURATION_S - 4)
    while session.state.time_s < DURATION_S:
        session.advance(0.2, 2, until_s=DURATION_S)
        expected_image = thumbnail_renderer(session.state, FAR_CAMERA)
    playback = Playback(session.battle.record())
    thumbnail_renderer(create_steady_state(5, hour=7), ORIGIN_CAMERA)
    thumbnail_renderer(playback.seek(100).state, FAR_CAMERA)
    assert np.array_equal(thumbnail_renderer(playback.seek(DURATION_S).state, FAR_CAMERA), expected_image)


@pytest.mark.parametrize("wind_kn", [6, 14, 22])
def test_water_darkening_correlates_with_gusts(frame_renderer, wind_kn):
    battle = Battle(Setup([], seed=2, conditions=Conditions(wind_kn=wind_kn, weather="shifting")))
    battle.run(seconds=300)
    snapshot, camera = battle.snapshot(), Camera((FAR_M, 0, 250), (FAR_M, 700, 0))
    gustless_snapshot = FakeSnapshot(snapshot, wind=evolve(snapshot.wind, gust_share=0))
    gusty_image, gustless_image = (
        to_greyscale(frame_renderer(InterpolatedState.from_snapshot(source), camera))
        for source in (snapshot, gustless_snapshot)
    )
    x_m, y_m = (
        grid.ravel() for grid in np.meshgrid(FAR_M + np.linspace(-200, 200, 12), np.linspace(500, 1200, 20))
    )
    darkening = [
        crop_around(1 - gusty_image / gustless_image, camera, (x, y, 0)).mean()
        for x, y in zip(x_m, y_m, strict=True)
    ]
    assert np.corrcoef(darkening, snapshot.wind_at(x_m, y_m)[1])[0, 1] > 0.85
    assert np.ptp(darkening) > 0.2


def test_stronger_wind_adds_foam_and_darkens_sky(frame_renderer):
    states = [create_steady_state(wind_kn) for wind_kn in (5, 20, 30, 40)]
    foam = [
        (to_greyscale(frame_renderer(state, create_overhead_camera(0, 0, 200))) > 130).mean()
        for state in states
    ]
    assert 0 == foam[0] < foam[1] < foam[2] < foam[3]
    sky_brightness = [
        to_greyscale(frame_renderer(state, ORIGIN_CAMERA))[: SIZE[1] // 3].mean() for state in states
    ]
    assert sky_brightness[1] > sky_brightness[2] + 10 > sky_brightness[3] + 20


def test_sun_rises_in_east_and_sets_in_west(frame_renderer):
    def measure_sky_brightness(hour, east):
        return to_greyscale(frame_renderer(create_steady_state(12, hour), Camera((0, 0, 30), (east, 0, 30))))[
            :200
        ].mean()

    assert measure_sky_brightness(6, 1) > measure_sky_brightness(6, -1) + 20
    assert measure_sky_brightness(18, -1) > measure_sky_brightness(18, 1) + 20


@pytest.mark.parametrize("wind_kn", [5, 40])
def test_ship_is_visible_at_midnight(frame_renderer, wind_kn):
    state = create_steady_state(wind_kn, hour=0)
    ship_image, empty_image = (
        to_greyscale(frame_renderer(variant, FAR_CAMERA))
        for variant in (state, InterpolatedState.from_snapshot(FakeSnapshot(state.snapshot, ships=())))
    )
    assert (
        30
        < empty_image.mean()
        < 0.7 * to_greyscale(frame_renderer(create_steady_state(wind_kn, hour=12), FAR_CAMERA)).mean()
    )
    assert (np.abs(ship_image - empty_image) > 12).sum() > 1000


def test_smoke_follows_accumulated_drift_not_current_wind(frame_renderer):
    battle = create_loaded_duel(range_m=400)
    fire_broadside(battle)
    battle.run(seconds=20)
    snapshot, camera = battle.snapshot(), create_overhead_camera(0, 0)

    def measure_smoke_position_m(**changes):
        """Return the smoke's median position, east and north. One pixel is one metre."""
        image = to_greyscale(
            frame_renderer(InterpolatedState.from_snapshot(FakeSnapshot(snapshot, **changes)), camera)
        )
        rows, columns = np.nonzero(image > 150)
        return np.array([np.median(columns), -np.median(rows)])

    def compute_eastward_drift(times_s):
        return 10 * np.asarray(times_s), 0 * np.asarray(times_s)

    assert measure_smoke_position_m(wind=evolve(snapshot.wind, from_deg=270)) == pytest.approx(
        measure_smoke_position_m(), abs=4
    )
    assert measure_smoke_position_m(
        drift_m=compute_eastward_drift
    ) - measure_smoke_position_m() == pytest.approx([60, 60], abs=15)


def test_spray_spawns_only_from_crests_in_gale():
    assert not create_spindrift(create_steady_state(26), FAR_CAMERA, 0)[:, 9].any()
    gale = create_steady_state(40)
    rows = create_spindrift(gale, ORIGIN_CAMERA, 0)
    crests = rows[rows[:, 0] < FAR_M / 2]
    assert len(crests) > 20
    assert gale.swell.get_height_m(crests[:, :2], gale.time_s - crests[:, AGE]).min() > 1
