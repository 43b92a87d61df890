"""Synthesis primitives: filtered noise, damped tones and envelopes."""

import math
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SAMPLE_RATE = 32_000
"""In Hz. The sounds have little energy above 12 kHz, and CPU cost is proportional to the rate."""
BLOCK_SIZE = 512
"""Samples per mixer block."""

SHORT, MEDIUM, LONG, EXTRA_LONG = 8192, 16_384, 32_768, 81_920
"""Lengths in samples, with only small prime factors, for a fast FFT."""

Wave = NDArray[np.float32]

_RAMP = np.linspace(0, 1, BLOCK_SIZE, endpoint=False, dtype=np.float32)
_NOISE_SAMPLES = 2**17
_MIN_BAND_HZ = 31.25
_BAND_COUNT = 17
"""The noise bands are half an octave apart, up to 8 kHz."""


@cache
def get_sample_times(sample_count: int) -> Wave:
    """Return the time of each sample, in seconds."""
    return (np.arange(sample_count) / SAMPLE_RATE).astype(np.float32)


@cache
def get_frequencies(sample_count: int) -> Wave:
    return np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE).astype(np.float32)


def build_band_spectrum(hz: Wave, centre_hz: float, octaves: float) -> Wave:
    """Return a spectrum whose power per octave is a Gaussian around `centre_hz`, of width `octaves`."""
    gaussian = np.exp(-0.5 * (np.log2((hz + 1) / centre_hz) / octaves) ** 2)
    return np.asarray(gaussian * np.sqrt(centre_hz / (hz + 1)), np.float32)


def generate_noise(rng: Generator, spectrum: Wave) -> Wave:
    """Return seamlessly looping noise of unit power, with the amplitude `spectrum`."""
    real, imaginary = rng.standard_normal((2, *spectrum.shape), np.float32)
    wave = np.fft.irfft(spectrum * (real + 1j * imaginary))
    return np.asarray(wave / wave.std(), np.float32)


@cache
def _get_noise_bands() -> list[Wave]:
    rng, hz = np.random.default_rng(0), get_frequencies(_NOISE_SAMPLES)
    return [
        generate_noise(rng, build_band_spectrum(hz, _MIN_BAND_HZ * 2 ** (band_index / 2), 0.8))
        for band_index in range(_BAND_COUNT)
    ]


def sample_noise(rng: Generator, sample_count: int, centre_hz: float) -> Wave:
    """Return a random slice of cached noise, about two octaves wide around `centre_hz`."""
    band_index = min(max(round(2 * math.log2(centre_hz / _MIN_BAND_HZ)), 0), _BAND_COUNT - 1)
    start = rng.integers(_NOISE_SAMPLES - sample_count + 1)
    return _get_noise_bands()[band_index][start : start + sample_count]


def get_decay(sample_count: int, decay_s: float) -> Wave:
    """Return an envelope that decays exponentially from 1, with time constant `decay_s`."""
    return _build_decay(sample_count, _quantize_time(decay_s))


@cache
def _build_decay(sample_count: int, decay_s: float) -> Wave:
    # The floor keeps clear of subnormal numbers, which are many times slower.
    return np.asarray(np.exp(np.maximum(get_sample_times(sample_count) / -decay_s, -30)))


def get_swell(sample_count: int, peak_s: float) -> Wave:
    """Return an envelope that rises from 0 to 1 at `peak_s`, and then decays more slowly."""
    return _build_swell(sample_count, _quantize_time(peak_s))


@cache
def _build_swell(sample_count: int, peak_s: float) -> Wave:
    return (
        get_sample_times(sample_count) * np.float32(math.e / peak_s) * get_decay(sample_count, peak_s)
    ) ** 2


def make_burst(rng: Generator, centre_hz: float, decay_s: float) -> Wave:
    """Return a noise burst around `centre_hz`, with an instant attack, truncated at -60 dB."""
    sample_count = _count_decay_samples(decay_s)
    return sample_noise(rng, sample_count, centre_hz) * get_decay(sample_count, decay_s)


def make_tone(hz: float, decay_s: float, pitch_drop: float = 0.0) -> Wave:
    """Return a damped sine at `hz`, whose pitch starts higher by the fraction `pitch_drop`."""
    sample_count = _count_decay_samples(decay_s)
    envelope = get_decay(sample_count, decay_s)
    cycles = np.float32(hz) * (
        get_sample_times(sample_count) + np.float32(pitch_drop * decay_s / 2) * (1 - envelope * envelope)
    )
    return np.sin(np.float32(math.tau) * cycles) * envelope


def make_crackle(rng: Generator, sample_count: int, times_s: NDArray[np.float64], decay_s: float) -> Wave:
    """Return an envelope with a decaying impulse of random strength at each of `times_s`."""
    envelope, snap = np.zeros(sample_count, np.float32), get_decay(_count_decay_samples(decay_s), decay_s)
    for time_s, strength in zip(times_s.tolist(), rng.random(len(times_s)).tolist(), strict=True):
        mix_into(envelope, snap, 0.15 + strength**3, time_s)
    return envelope


def mix_into(output: Wave, wave: Wave, gain: float, start_s: float = 0.0) -> None:
    """Add `wave` times `gain` to `output` at `start_s`, truncating what does not fit."""
    region = output[round(start_s * SAMPLE_RATE) :][: len(wave)]
    region += np.float32(gain) * wave[: len(region)]


def _count_decay_samples(decay_s: float) -> int:
    return round(7 * _quantize_time(decay_s) * SAMPLE_RATE)


def _quantize_time(decay_s: float) -> float:
    """Round `decay_s` to six steps per doubling, which bounds the size of the envelope caches."""
    return math.exp2(round(6 * math.log2(decay_s)) / 6)


def create_ramp(start: float | Wave, end: float | Wave) -> Wave:
    """Return gains that go linearly from `start` toward `end` over one block."""
    return np.asarray(start + (end - start) * _RAMP)
