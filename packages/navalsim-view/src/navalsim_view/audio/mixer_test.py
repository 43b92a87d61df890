import numpy as np
import pytest
from scipy.signal import fftconvolve

from navalsim_view.audio import reverb
from navalsim_view.audio.messages import AmbienceLevels, AudioFrame, Cue
from navalsim_view.audio.mixer import Mixer
from navalsim_view.audio.sound_effects import synthesize_cue
from navalsim_view.audio.synthesis import BLOCK_SIZE, SAMPLE_RATE
from navalsim_view.testing.audio import compute_rms

FAR_GUN = Cue("long", 1, 32, distance_m=1500)
"""A cue with no high frequencies, so that a click is detectable."""


def render_after_frame(mixer, frame, seconds):
    mixer.submit_frame(frame)
    return np.hstack([mixer.render_block() for _ in range(round(seconds * SAMPLE_RATE / BLOCK_SIZE))])


def measure_max_curvature(wave):
    return np.abs(np.diff(wave, 2)).max()


@pytest.fixture
def mixer():
    mixer = Mixer()
    render_after_frame(mixer, AudioFrame(1), 0.1)
    return mixer


@pytest.mark.parametrize(("cut", "should_resume"), [(False, True), (True, False)])
def test_pause_preserves_sound_and_seek_discards_it_without_click(mixer, cut, should_resume):
    before = render_after_frame(mixer, AudioFrame(1, cues=(FAR_GUN, FAR_GUN._replace(delay_s=0.5))), 0.15)
    stopped, resumed = (
        render_after_frame(mixer, AudioFrame(cut=cut), 8),
        render_after_frame(mixer, AudioFrame(1), 1),
    )
    assert not stopped[:, SAMPLE_RATE // 10 :].any()
    assert (compute_rms(resumed) > compute_rms(before) / 4) if should_resume else not resumed.any()
    assert measure_max_curvature(np.hstack([before, stopped, resumed])) < np.abs(before).max() / 200


def test_gun_reverb_decays_to_silence_over_seconds(mixer):
    seconds = np.array_split(render_after_frame(mixer, AudioFrame(1, cues=(FAR_GUN,)), 8), 8, axis=1)
    levels = [compute_rms(second) for second in seconds]
    assert levels == sorted(levels, reverse=True)
    assert levels[2] > levels[0] / 20
    assert levels[-1] < 1e-6


def test_reverb_matches_scipy_convolution():
    gun = np.tile(synthesize_cue(FAR_GUN), (2, 1))
    blocks, convolver = (
        np.split(np.pad(gun, ((0, 0), (0, gun.shape[1]))), gun.shape[1] // 256, 1),
        reverb.ConvolutionReverb(),
    )
    actual = np.hstack([convolver.process_block(block) for block in blocks])[:, reverb._PARTITION_SAMPLES :]
    expected = fftconvolve(gun, reverb._build_impulse_response(), axes=1)[:, : actual.shape[1]]
    assert compute_rms(actual - expected) < compute_rms(expected) / 100


def test_half_volume_attenuates_by_12_db(mixer):
    full = render_after_frame(mixer, AudioFrame(1, cues=(FAR_GUN,)), 0.08)
    render_after_frame(mixer, AudioFrame(0.5, cut=True), 0.2)
    half = render_after_frame(mixer, AudioFrame(0.5, cues=(FAR_GUN,)), 0.08)
    assert compute_rms(half) == pytest.approx(compute_rms(full) / 4, rel=0.05)


@pytest.mark.parametrize("level_name", ["sea", "wind", "wash", "shiver"])
def test_ambience_is_audible_and_quieter_than_gun(mixer, level_name):
    ambience = render_after_frame(mixer, AudioFrame(1, AmbienceLevels(**{level_name: 1})), 3)
    gun = render_after_frame(mixer, AudioFrame(1, cues=(Cue("long", 1, 18, 10),)), 0.3)
    assert compute_rms(gun) / 50 < compute_rms(ambience) < compute_rms(gun) / 5


def test_ambience_increases_with_wind_and_stays_quieter_than_gun(mixer):
    mixes = [
        render_after_frame(mixer, AudioFrame(1, AmbienceLevels(sea=sea, wind=wind)), 8)
        for sea, wind in ((0.15, 0.15), (1, 1), (1.6, 2))
    ]
    calm, breeze, gale = map(compute_rms, mixes)
    gun = render_after_frame(mixer, AudioFrame(1, cues=(Cue("long", 1, 18, 10),)), 0.3)
    assert 0 < 3 * calm < breeze < gale / 1.8 < compute_rms(gun) / 4
