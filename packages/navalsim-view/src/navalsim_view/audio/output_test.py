import os
import sys
from collections import deque
from unittest.mock import MagicMock, Mock

import numpy as np
import psutil
import pytest

from navalsim_view.audio import mixer_process
from navalsim_view.audio.messages import AmbienceLevels, AudioFrame, Cue
from navalsim_view.audio.mixer import Mixer
from navalsim_view.audio.output import NO_DEVICE_MESSAGE, AudioOutput
from navalsim_view.audio.synthesis import SAMPLE_RATE
from navalsim_view.testing.audio import FPS, create_broadside_session, generate_frames, get_frame_input
from navalsim_view.testing.xvfb import wait_until


def find_mixer_processes():
    return [
        process
        for process in psutil.Process().children()
        if process.status() != "zombie" and mixer_process.__name__ in process.cmdline()
    ]


@pytest.fixture
def session():
    return create_broadside_session()


@pytest.fixture
def audio_output(session):
    speaker = AudioOutput(max_time_scale=8, backends=["NULL"])
    speaker.play(get_frame_input(session), 0, volume=1)
    wait_until(lambda: speaker.playing, "the Null device")
    yield speaker
    speaker.close()


def test_stream_is_continuous_for_any_request_size():
    audio_frame = AudioFrame(1, AmbienceLevels(sea=1), (Cue("long", 1, 32, delay_s=0.2),))
    stream, mixer = mixer_process.stream_samples(Mixer(), deque([audio_frame])), Mixer()
    next(stream)
    sample_bytes = b"".join(stream.send(frame_count) for frame_count in (1, 441, 960, 4096, 10) * 4)
    mixer.submit_frame(audio_frame)
    samples = np.frombuffer(sample_bytes, np.float32).reshape(-1, 2).T
    assert samples.shape[1] > 0.4 * SAMPLE_RATE
    assert np.array_equal(
        samples, np.hstack([mixer.render_block() for _ in range(50)])[:, : samples.shape[1]]
    )
    assert samples[:, SAMPLE_RATE // 20 :].all()


def test_mixer_runs_in_subprocess_that_exits_on_close(session, audio_output, capfd):
    for frame in generate_frames(session, 3):
        audio_output.play(frame, 1 / FPS, volume=1)
    assert (len(find_mixer_processes()), audio_output.playing) == (1, True)
    audio_output.close()
    wait_until(lambda: not audio_output.playing, "the mixer to end")
    assert (find_mixer_processes(), capfd.readouterr().err) == ([], "")


def wait_for_new_mixer(session, audio_output, old_mixer):
    frames = generate_frames(session, 600)

    def is_restarted():
        audio_output.play(next(frames), 1 / FPS, volume=1)
        return not old_mixer.is_running() and audio_output.playing and find_mixer_processes()

    return wait_until(is_restarted, "a new mixer process")


def test_mixer_restarts_after_crash(session, audio_output, capfd):
    [mixer] = find_mixer_processes()
    mixer.kill()
    assert len(wait_for_new_mixer(session, audio_output, mixer)) == 1
    assert capfd.readouterr().err == ""


STOP_NOTIFICATION_HOOK = """
import miniaudio
start = miniaudio.PlaybackDevice.start
miniaudio.PlaybackDevice.start = lambda self, *args: (start(self, *args), self._stop_callback(None))
"""


def test_mixer_restarts_after_stop_notification(session, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(STOP_NOTIFICATION_HOOK)
    audio_output = AudioOutput(max_time_scale=8, backends=["NULL"])
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        audio_output.play(get_frame_input(session), 0, volume=1)
        [mixer] = wait_until(find_mixer_processes, "the first mixer process")
    assert len(wait_for_new_mixer(session, audio_output, mixer)) == 1
    audio_output.close()


def test_missing_device_is_retried_and_reported_once(session, capfd):
    backends = ["WEBAUDIO"]
    audio_output, frame = AudioOutput(max_time_scale=8, backends=backends), get_frame_input(session)
    for _ in range(2):
        wait_until(
            lambda: audio_output.play(frame, 0, volume=1) or audio_output._writer_thread.is_alive(),
            "an attempt",
        )
        audio_output._writer_thread.join()
    backends[0] = "NULL"
    wait_until(lambda: audio_output.play(frame, 0, volume=1) or audio_output.playing, "the Null device")
    audio_output.close()
    assert capfd.readouterr().err.splitlines() == [NO_DEVICE_MESSAGE]


@pytest.mark.parametrize(
    ("frame_interval_s", "pull_interval", "should_continue"),
    [(0.1, 30, True), (0.1, 100, False), (3600, 3, True)],
)
def test_mixer_process_exits_when_device_stalls(
    monkeypatch, frame_interval_s, pull_interval, should_continue
):
    miniaudio, pending_frames = MagicMock(), [AudioFrame()] * 200
    mock_device = miniaudio.PlaybackDevice.return_value.__enter__.return_value

    def load_next_frame(_):
        if not pending_frames:
            raise EOFError
        if len(pending_frames) % pull_interval == 0:
            mock_device.start.call_args.args[0].send(1)
        return pending_frames.pop()

    monkeypatch.setitem(sys.modules, "miniaudio", miniaudio)
    monkeypatch.setattr(mixer_process, "pickle", Mock(load=load_next_frame))
    monkeypatch.setattr(
        mixer_process, "time", Mock(monotonic=lambda: -frame_interval_s * len(pending_frames))
    )
    mixer_process.main([])
    assert (not pending_frames) == should_continue


def test_device_is_not_opened_while_muted_or_in_menu(session):
    audio_output = AudioOutput(max_time_scale=8, backends=["NULL"])
    audio_output.play(get_frame_input(session), 0.1, volume=0)
    audio_output.play(None, 0.1, volume=1)
    assert not audio_output._writer_thread.is_alive()


def test_menu_pauses_sound_and_mute_discards_it(session, audio_output, monkeypatch):
    sent_frames = []
    with monkeypatch.context() as patch:
        patch.setattr(audio_output, "_queue", type("FakeQueue", (), {"put": sent_frames.append}))
        for frame in generate_frames(session, 0.1):
            audio_output.play(frame, 1 / FPS, volume=0.8)
        for _ in range(3):
            audio_output.play(None, 0.1, volume=0.8)
        for frame in generate_frames(session, 3):
            audio_output.play(frame, 1 / FPS, volume=0)
    assert (sent_frames[1].volume, sent_frames[2:]) == (0.8, [AudioFrame(), AudioFrame(cut=True)])
