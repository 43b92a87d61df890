from collections import Counter

import numpy as np
import pytest

from navalsim_core import Battle, Conditions, Setup, ShipSetup
from navalsim_view.audio.event_collector import SoundEventCollector
from navalsim_view.audio.listener_pose import ListenerPose
from navalsim_view.audio.messages import AudioFrame
from navalsim_view.audio.sources import compute_crack_duration_s
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import FrameInput, Overlays
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.testing.audio import (
    FPS,
    NORTH_FACING_CAMERA,
    create_broadside_session,
    create_collision_session,
    generate_frames,
    generate_gunshot_frames,
    get_frame_input,
)
from navalsim_view.testing.posed_ships import create_posed_state, create_solo_battle

GUN_VOICES = ("long", "carronade")


def collect_cues(frames, fps=FPS):
    """Return the cues of `frames`, each with `delay_s` measured from the first frame."""
    collector = SoundEventCollector(max_time_scale=8)
    return [
        cue._replace(delay_s=frame_index / fps + cue.delay_s)
        for frame_index, frame in enumerate(frames)
        for cue in collector.collect_sounds(frame, 1 / fps).cues
    ]


@pytest.mark.parametrize(("time_scale", "fps"), [(1, 144), (1, 5), (8, 60), (8, 5)])
def test_each_event_has_one_cue_at_any_time_scale_or_frame_rate(time_scale, fps):
    session = create_broadside_session()
    cues = collect_cues(
        [get_frame_input(session), *generate_frames(session, 8 / time_scale, time_scale, fps)], fps
    )
    events = session.state.snapshot.events
    assert sorted(cue.seed for cue in cues if cue.voice != "passing") == [event.id for event in events]
    assert {*GUN_VOICES, "pierced", "canvas", "splash"} <= {cue.voice for cue in cues}


def test_own_broadside_is_staggered_bow_to_stern_and_panned():
    session = create_broadside_session()
    cues = {cue.seed: cue for cue in collect_cues(generate_frames(session, 4))}
    shots = [event for event in session.state.snapshot.events if event.kind == "shot" and event.ship == 0]
    mounts = [session.state.snapshot.ships[0].particulars.guns[shot.gun] for shot in shots]
    shot_cues = [cues[shot.id] for shot in shots]
    assert [(cue.voice, cue.pounds) for cue in shot_cues] == [(mount.kind, mount.pounds) for mount in mounts]
    delays_s = [cue.delay_s for cue in shot_cues]
    assert 0.5 < np.ptp(delays_s) < 1.2
    assert np.corrcoef(delays_s, [mount.along_m for mount in mounts])[0, 1] < -0.95
    assert all(cue.pan > 0 for cue in shot_cues)


def test_near_miss_cue_is_emitted_once_and_only_for_enemy_balls():
    session = create_broadside_session()
    frames = list(generate_frames(session, 4))
    balls = [frame.state.snapshot.balls for frame in frames]
    enemy_ball_ids = {ball_id for columns in balls for ball_id in columns.id[columns.ship == 1]}
    cue_counts = Counter(cue.seed for cue in collect_cues(frames) if cue.voice == "passing")
    assert (set(cue_counts.values()), set(cue_counts) <= enemy_ball_ids) == ({1}, True)
    assert len(cue_counts) > len(enemy_ball_ids) / 2


def test_only_supersonic_ball_has_shock_wave():
    assert compute_crack_duration_s(1.3 * 340, diameter_m=0.155, miss_m=10) == pytest.approx(
        0.0035, abs=0.0001
    )
    assert compute_crack_duration_s(270, diameter_m=0.155, miss_m=10) == 0


def test_seek_emits_no_skipped_cues():
    frames, collector = (
        list(generate_frames(create_broadside_session(), 12)),
        SoundEventCollector(max_time_scale=8),
    )
    assert collect_cues(frames)
    reordered_frames = [*frames[:2], *frames[-20:], *frames[:2]]
    audio_frames = [collector.collect_sounds(frame, 1 / FPS) for frame in reordered_frames]
    assert [index for index, audio_frame in enumerate(audio_frames) if audio_frame.cut] == [0, 2, 22]
    assert not any(audio_frame.cues for audio_frame in audio_frames)


def test_sound_in_transit_arrives_on_time_after_seek():
    [cue] = collect_cues(list(generate_gunshot_frames(680, fired_s=0.5))[30:])
    assert cue.delay_s == pytest.approx(2.5 - 30 / FPS, abs=0.001)


def test_pause_delays_sound_in_transit():
    frames, collector = list(generate_gunshot_frames(680, fired_s=0.5)), SoundEventCollector(max_time_scale=8)
    [cue] = collect_cues([*frames[:30], *[frames[29]] * 100, *frames[30:]])
    assert cue.delay_s == pytest.approx(2.5 + 100 / FPS, abs=0.001)
    assert [collector.collect_sounds(frames[29], 1 / FPS) for _ in range(2)][-1] == AudioFrame()


def test_listener_is_at_camera_without_followed_ship():
    [cue] = collect_cues(
        frame._replace(overlays=Overlays())
        for frame in generate_gunshot_frames(680, camera=Camera((340, 0, 0), (340, 1, 0)))
    )
    assert cue.distance_m == 340


def test_collision_emits_contact_cue():
    session = create_collision_session()
    assert [cue.voice for cue in collect_cues([get_frame_input(session), *generate_frames(session, 1)])] == [
        "contact"
    ]


def collect_ambience(pressure, **ship_fields):
    collector = SoundEventCollector(max_time_scale=8)
    for time_s in (60, 60.05):
        state = create_posed_state(
            create_solo_battle("frigate"),
            fore=(0, pressure),
            main=(0, pressure),
            time_s=time_s,
            **ship_fields,
        )
        audio_frame = collector.collect_sounds(FrameInput(state, NORTH_FACING_CAMERA, Overlays(0)), 0.05)
    return audio_frame.ambience


def test_ambience_levels_follow_ship_state():
    sailing = {"apparent_wind_kn": 20, "apparent_wind_deg": 60, "speed_kn": 9, "canvas": 2}
    drawing = collect_ambience(0.6, **sailing)
    assert (drawing.wind, drawing.wash, drawing.shiver, drawing.wind_pan > 0) == (1, 1, 0, True)
    assert collect_ambience(0, **sailing).shiver == 1
    stopped = collect_ambience(0, **sailing | {"canvas": 0, "speed_kn": 0})
    assert (stopped.wash, stopped.shiver) == (0, 0)


@pytest.mark.parametrize("ship_index", [0, None])
def test_wind_level_correlates_with_gusts_at_listener(ship_index):
    ship = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, heading_deg=90, frozen=True)
    battle = Battle(Setup([ship], conditions=Conditions(wind_kn=30, weather="shifting")))
    wind_levels, wind_speeds_kn = [], []
    for _ in range(60):
        battle.run(seconds=2)
        snapshot = battle.snapshot()
        pose = ListenerPose.from_frame(
            FrameInput(InterpolatedState.from_snapshot(snapshot), NORTH_FACING_CAMERA, Overlays(ship_index))
        )
        wind_levels.append(pose.compute_ambience(snapshot).wind)
        wind_speeds_kn.append(snapshot.wind_at(*pose.position[:2])[1])
    assert np.ptp(wind_levels) > 0.3
    assert np.corrcoef(wind_levels, wind_speeds_kn)[0, 1] > 0.95
