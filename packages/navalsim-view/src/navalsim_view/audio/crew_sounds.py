"""Synthesis of crew sounds: axes, grapnels, melee and cheering. Every number is a tuning guess."""

from functools import cache

import numpy as np
from numpy.random import Generator

from navalsim_view.audio.messages import Cue
from navalsim_view.audio.synthesis import (
    EXTRA_LONG,
    LONG,
    MEDIUM,
    SAMPLE_RATE,
    Wave,
    build_band_spectrum,
    get_frequencies,
    get_sample_times,
    get_swell,
    make_burst,
    make_crackle,
    make_tone,
    mix_into,
    sample_noise,
)

_OVERLAPPING_SAMPLES = LONG * 3 // 2
"""Length of a sound that is triggered each second and must overlap the next one."""
_VOWEL_FORMANTS = ((750, 1.0), (1250, 0.7), (2700, 0.3))
"""Frequency and gain of each formant of a shouted "ah"."""
_BAR_MODES = ((1.0, 1.0), (2.76, 0.6), (5.4, 0.3))
"""Frequency ratio and gain of each vibration mode of a struck bar."""


def synthesize_axes(rng: Generator, _: Cue) -> Wave:
    """Return one second of chopping: three strokes, each at a different pitch."""
    wave = np.zeros(_OVERLAPPING_SAMPLES, np.float32)
    for stroke in range(3):
        start_s, gain = (stroke + rng.uniform(0, 0.6)) / 3, rng.uniform(0.12, 0.24)
        mix_into(wave, make_burst(rng, 2000, 0.006), gain, start_s)
        mix_into(wave, make_tone(rng.uniform(380, 700), 0.018, pitch_drop=0.15), gain, start_s)
        mix_into(wave, make_tone(rng.uniform(150, 200), 0.03), 0.6 * gain, start_s)
    return wave


def synthesize_grapnels(rng: Generator, _: Cue) -> Wave:
    """Return four grapnels: each is a line running out, a metallic impact and a scrape."""
    wave = np.zeros(_OVERLAPPING_SAMPLES, np.float32)
    for start_s in (0, *rng.uniform(0.1, 0.6, 3).tolist()):
        mix_into(wave, sample_noise(rng, MEDIUM, 2400) * get_swell(MEDIUM, 0.09), 0.04, start_s)
        _add_metallic_ring(wave, rng.uniform(600, 1000), 0.04, 0.25, start_s + 0.3)
        mix_into(wave, make_tone(rng.uniform(140, 220), 0.03), 0.3, start_s + 0.3)
        scrapes = make_crackle(rng, MEDIUM, rng.uniform(0, 0.25, 14), 0.005)
        mix_into(wave, sample_noise(rng, MEDIUM, 1300) * scrapes, 0.1, start_s + 0.38)
    return wave


def synthesize_melee(rng: Generator, _: Cue) -> Wave:
    """Return one second of shouts, blades, footsteps and pistols."""
    wave = np.zeros(_OVERLAPPING_SAMPLES, np.float32)
    for start_s in (0, *rng.uniform(0, 1, 8).tolist()):
        mix_into(
            wave,
            _synthesize_voice_source(rng, round(rng.uniform(0.25, 0.5) * SAMPLE_RATE), rng.uniform(150, 330)),
            1,
            start_s,
        )
    wave = _apply_formants(wave) * np.float32(0.075)
    for start_s in rng.uniform(0, 1, 5).tolist():
        _add_metallic_ring(wave, rng.uniform(1300, 2300), 0.035, rng.uniform(0.05, 0.16), start_s)
        mix_into(wave, make_burst(rng, 4000, 0.004), 0.1, start_s)
    for start_s in rng.uniform(0, 1, 6).tolist():
        mix_into(wave, make_tone(rng.uniform(90, 170), 0.02), 0.1, start_s)
    for start_s in rng.uniform(0, 1, rng.integers(3)).tolist():
        mix_into(wave, make_burst(rng, 1100, 0.018), 0.25, start_s)
    return wave


def synthesize_cheer(rng: Generator, _: Cue) -> Wave:
    """Return twelve voices shouting a short and a long syllable, each with a random delay."""
    wave = np.zeros(EXTRA_LONG, np.float32)
    for hz in rng.uniform(150, 260, 12).tolist():
        delay_s = rng.uniform(0, 0.14)
        mix_into(wave, _synthesize_voice_source(rng, round(0.28 * SAMPLE_RATE), hz), 0.6, delay_s)
        mix_into(
            wave,
            _synthesize_voice_source(rng, round(rng.uniform(1.2, 1.9) * SAMPLE_RATE), 1.25 * hz),
            1,
            0.32 + delay_s,
        )
    mix_into(wave, sample_noise(rng, EXTRA_LONG, 1400) * get_swell(EXTRA_LONG, 0.55), 0.5, 0.25)
    return _apply_formants(wave) * np.float32(0.14)


def _synthesize_voice_source(rng: Generator, sample_count: int, hz: float) -> Wave:
    """Return a sawtooth wave near `hz` whose pitch rises and falls, with vibrato."""
    fraction = get_sample_times(EXTRA_LONG)[:sample_count] * np.float32(SAMPLE_RATE / sample_count)
    bend = fraction * fraction * (0.25 - 0.22 * fraction)
    vibrato = np.sin(fraction * np.float32(rng.uniform(25, 45) * sample_count / SAMPLE_RATE))
    cycles = (fraction + bend) * np.float32(hz * sample_count / SAMPLE_RATE) + np.float32(0.12) * vibrato
    return np.asarray(
        (cycles - np.floor(cycles) - 0.5) * np.minimum(14 * fraction, 1) * (1 - fraction * fraction)
    )


def _apply_formants(source: Wave) -> Wave:
    """Filter `source` with the vowel formants, and normalize it to unit power."""
    wave = np.fft.irfft(np.fft.rfft(source, norm="ortho") * _build_formant_filter(len(source)), norm="ortho")
    return np.asarray(wave / wave.std(), np.float32)


@cache
def _build_formant_filter(sample_count: int) -> Wave:
    bands = [
        gain * build_band_spectrum(get_frequencies(sample_count), hz, 0.25) for hz, gain in _VOWEL_FORMANTS
    ]
    return np.asarray(
        np.sum(bands, axis=0) + 0.06 * build_band_spectrum(get_frequencies(sample_count), 300, 1), np.float32
    )


def _add_metallic_ring(output: Wave, hz: float, decay_s: float, gain: float, start_s: float) -> None:
    for ratio, strength in _BAR_MODES:
        mix_into(output, make_tone(hz * ratio, decay_s * strength), gain * strength, start_s)
