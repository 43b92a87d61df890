import numpy as np
import pytest

from navalsim_view.audio.mixer import MAX_AMPLITUDE
from navalsim_view.audio.offline_mix import render_audio
from navalsim_view.audio.synthesis import SAMPLE_RATE
from navalsim_view.camera.camera import Camera
from navalsim_view.testing.audio import (
    FPS,
    compute_power_fraction_above,
    compute_rms,
    create_broadside_session,
    generate_frames,
    generate_gunshot_frames,
)


def render_mix(frames):
    return np.hstack(list(render_audio(frames, FPS, max_time_scale=8)))


def extract_first_second(wave):
    """Return the onset time of `wave`, and the second of samples that starts there."""
    start = np.argmax(np.abs(wave).max(axis=0) > np.abs(wave).max() / 10)
    return start / SAMPLE_RATE, wave[:, start : start + SAMPLE_RATE]


def test_distant_gun_is_delayed_attenuated_and_low_pass_filtered():
    (far_s, far), (near_s, near) = (
        extract_first_second(render_mix(generate_gunshot_frames(x_m, fired_s=0.5))) for x_m in (680, 100)
    )
    assert (far_s - 0.5, near_s - 0.5) == pytest.approx((2.0, 0.3), abs=0.03)
    assert compute_rms(far) < compute_rms(near) / 2
    assert compute_power_fraction_above(far, 1000) < compute_power_fraction_above(near, 1000) / 10


@pytest.mark.parametrize(("x_m", "facing_m", "louder_channel"), [(680, 1, 1), (-680, 1, 0), (680, -1, 0)])
def test_gun_is_panned_relative_to_camera(x_m, facing_m, louder_channel):
    wave = render_mix(generate_gunshot_frames(x_m, camera=Camera((0, 0, 10), (0, facing_m, 10))))
    assert compute_rms(wave[louder_channel]) > 2 * compute_rms(wave[1 - louder_channel])


@pytest.mark.parametrize("time_scale", [1, 8])
def test_sixteen_simultaneous_broadsides_do_not_clip(time_scale):
    wave = render_mix(
        generate_frames(create_broadside_session("first-rate", ships_per_side=8, range_m=60), 4, time_scale)
    )
    assert 0.8 < np.abs(wave).max() <= MAX_AMPLITUDE + 1e-6
    assert np.mean(np.abs(wave) > 0.99 * MAX_AMPLITUDE) < 1e-3, "peaks are turned down, and not cut flat"
    assert np.abs(wave[:, [0, -1]]).max() < 1e-4
