"""Tests of `JitterBuffer` with a simulated clock."""

import random
from itertools import pairwise

import pytest

from navalsim_core import STEP_S
from navalsim_room.client.jitter_buffer import JitterBuffer

FRAME_S = 1 / 60


def simulate_playback(get_latency_s, get_battle_time_s=lambda clock_s: clock_s, seconds=60):
    """Return the buffer, and (local time, display time) for each frame.

    `get_latency_s` takes the send time.
    """
    buffer, frames, tick, arrival_s = JitterBuffer(), [], 0, get_latency_s(0)
    for frame in range(round(seconds / FRAME_S)):
        while arrival_s <= (now := frame * FRAME_S):
            buffer.add_sample(arrival_s, tick * STEP_S, get_battle_time_s(tick * STEP_S))
            tick += 1
            arrival_s = max(arrival_s, tick * STEP_S + get_latency_s(tick * STEP_S))
        if (time_s := buffer.get_display_time_s(now)) is not None:
            frames.append((now, time_s))
    return buffer, frames


def compute_speeds(frames):
    return [(after - before) / FRAME_S for (_, before), (_, after) in pairwise(frames)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("time_scale", [1, 8])
def test_50_ms_jitter_causes_no_stall_and_little_delay(seed, time_scale):
    rng = random.Random(seed)
    buffer, frames = simulate_playback(lambda _: rng.uniform(0.1, 0.2), lambda clock_s: time_scale * clock_s)
    settled = frames[15:]
    assert all(abs(speed / time_scale - 1) < 0.11 for speed in compute_speeds(settled))
    assert buffer.stalled_at < 0
    assert max(now - time_s / time_scale for now, time_s in settled[120:]) < 0.2 + STEP_S + 0.02


def test_playback_follows_pause_and_time_scale():
    _, frames = simulate_playback(
        lambda _: 0.15, lambda clock_s: min(clock_s, 10) + 4 * max(0, clock_s - 20), 30
    )
    assert {round(speed, 2) for speed in compute_speeds(frames[400:570])} == {1}
    assert {time_s for now, time_s in frames if 10.5 < now < 20} == {10}
    assert {round(speed, 2) for speed in compute_speeds(frames[-500:])} == {4}


def test_playback_is_monotonic_and_recovers_after_stall():
    buffer, frames = simulate_playback(lambda clock_s: 2 if clock_s == 10 else 0.02, seconds=25)
    assert 10 < buffer.stalled_at < 12.1
    assert min(compute_speeds(frames)) >= 0
    assert frames[-1][0] - frames[-1][1] < 0.1
