from typing import get_args

import numpy as np
import pytest

from navalsim_view.audio import propagation
from navalsim_view.audio.messages import Cue, Voice
from navalsim_view.audio.sound_effects import synthesize_cue
from navalsim_view.audio.synthesis import SAMPLE_RATE
from navalsim_view.testing.audio import compute_centroid_hz, compute_power_fraction_above, compute_rms


def render_voice(voice, pounds=18, seed=0, distance_m=20):
    return propagation.apply_propagation(
        synthesize_cue(Cue(voice, seed, pounds, distance_m, crack_s=0.004)), distance_m
    )


def test_heavier_gun_has_lower_pitch_and_higher_level():
    heavy, light = (
        [render_voice("long", pounds, seed)[: SAMPLE_RATE // 2] for seed in range(20)] for pounds in (32, 6)
    )
    assert max(map(compute_centroid_hz, heavy)) < min(map(compute_centroid_hz, light))
    assert min(map(compute_rms, heavy)) > max(map(compute_rms, light))


def test_carronade_has_higher_pitch_than_long_gun():
    carronade_pitches, long_gun_pitches = (
        [compute_centroid_hz(render_voice(voice, 32, seed)) for seed in range(20)]
        for voice in ("carronade", "long")
    )
    assert np.mean(carronade_pitches) > 1.3 * np.mean(long_gun_pitches)


@pytest.mark.parametrize("voice", ["long", "carronade", "pierced"])
def test_heavy_sound_has_power_above_250_hz(voice):
    assert compute_power_fraction_above(render_voice(voice, 32), 250) > 0.15


@pytest.mark.parametrize("voice", get_args(Voice))
def test_sound_is_deterministic_and_varies_by_seed(voice):
    first, repeated, second = (render_voice(voice, seed=seed)[: SAMPLE_RATE // 4] for seed in (1, 1, 2))
    assert np.array_equal(first, repeated)
    assert np.corrcoef(first, second)[0, 1] < 0.9


@pytest.mark.parametrize("voice", get_args(Voice))
@pytest.mark.parametrize(("pounds", "distance_m"), [(0.1, 0), (18, 100), (1000, 4000)])
def test_no_sound_starts_or_ends_with_a_click(voice, pounds, distance_m):
    wave = np.abs(render_voice(voice, pounds, distance_m=distance_m))
    assert max(wave[:8].max(), wave[-SAMPLE_RATE // 1000 :].max()) < wave.max() / 1000
