"""Synthesizes each sound effect from its cue's seed. Uncited numbers are tuning guesses."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from navalsim_view.audio import crew_sounds
from navalsim_view.audio.messages import Cue, Voice
from navalsim_view.audio.synthesis import (
    EXTRA_LONG,
    LONG,
    MEDIUM,
    SAMPLE_RATE,
    SHORT,
    Wave,
    get_decay,
    get_sample_times,
    get_swell,
    make_burst,
    make_crackle,
    make_tone,
    mix_into,
    sample_noise,
)

APPROACH_S = 0.1
"""Time from the start of a passing ball's sound to its closest approach."""

_CHARGE_FRACTIONS = {"long": 10 / 32, "carronade": 1 / 12}
"""Powder weight divided by shot weight, as in guns.json."""
_REFERENCE_POUNDS = 18
_ON_DECK_M = 40


def synthesize_cue(cue: Cue) -> Wave:
    """Return the source waveform of `cue`. It has no fades; `apply_propagation` adds them."""
    return _SYNTHESIZERS[cue.voice](np.random.default_rng(cue.seed), cue)


def _synthesize_gun(rng: Generator, cue: Cue) -> Wave:
    """Return a gun's report. Its wavelengths and durations scale with the cube root of the charge."""
    charge = cue.pounds * _CHARGE_FRACTIONS[cue.voice] / (_REFERENCE_POUNDS * _CHARGE_FRACTIONS["long"])
    size = _sample_size_scale(rng, charge)
    wave = np.zeros(MEDIUM * 3 // 2 if size > 1 else MEDIUM, np.float32)
    mix_into(wave, _synthesize_blast(0.0022 * size), 2.4)
    mix_into(wave, make_tone(62 / size, 0.085 * size, pitch_drop=1.4), 0.9)
    mix_into(wave, make_burst(rng, 130 / size, 0.13 * size), 0.36)
    mix_into(wave, make_burst(rng, 380 / size, 0.085 * size), 0.46)
    mix_into(wave, make_burst(rng, 1100 / size, 0.04 * size), 0.7 if cue.voice == "carronade" else 0.4)
    mix_into(wave, make_burst(rng, 3600 / size, 0.012), 0.4)
    mix_into(wave, make_burst(rng, 2200 / size, 0.09), 0.035)
    # Saturation adds harmonics, so that small speakers can reproduce the low tones.
    np.tanh(1.5 * wave, out=wave)
    if cue.distance_m < _ON_DECK_M:  # the breeching rope stops the recoil
        mix_into(wave, make_tone(rng.uniform(150, 210), 0.02), 0.14, rng.uniform(0.26, 0.34) * size)
    wave *= 0.85 * _sample_size_scale(rng, cue.pounds / _REFERENCE_POUNDS) ** 0.7
    return wave


def _synthesize_blast(positive_s: float) -> Wave:
    """Return a Friedlander wave whose positive phase lasts `positive_s`."""
    return (1 - get_sample_times(2048) / np.float32(positive_s)) * get_decay(2048, positive_s)


def _synthesize_passing_ball(rng: Generator, cue: Cue) -> Wave:
    """Return modulated noise of falling pitch, with an N-wave of length `cue.crack_s`."""
    pitch = 1 / _sample_size_scale(rng, cue.pounds / _REFERENCE_POUNDS)
    wave = np.zeros(MEDIUM, np.float32)
    for centre_hz, peak_s, start_s, gain in (
        (2800, 0.06, 0, 0.09),
        (1400, 0.05, 0.06, 0.13),
        (600, 0.08, 0.09, 0.1),
    ):
        mix_into(
            wave, sample_noise(rng, MEDIUM, centre_hz * pitch) * get_swell(MEDIUM, peak_s), gain, start_s
        )
    cycles = np.float32(rng.uniform(55, 90) * 0.4) * (1 - get_decay(MEDIUM, 0.4))
    wave *= 1 + 0.6 * np.sin(np.float32(math.tau) * cycles)
    mix_into(wave, np.linspace(1, -1, round(cue.crack_s * SAMPLE_RATE), dtype=np.float32), 0.4, APPROACH_S)
    return wave


def _synthesize_splash(rng: Generator, cue: Cue) -> Wave:
    """Return a splash: the impact, the cavity's collapse and falling drops."""
    size = _sample_size_scale(rng, cue.pounds / _REFERENCE_POUNDS)
    wave = sample_noise(rng, LONG, 2000 / size) * get_swell(LONG, 0.13 * size) * np.float32(0.075)
    mix_into(wave, make_burst(rng, 1000 / size, 0.025), 0.2)
    mix_into(wave, make_tone(210 / size, 0.045, pitch_drop=-0.55), 0.2, 0.015)
    drops = make_crackle(rng, LONG, rng.triangular(0.2, 0.5, 0.95, 30), 0.012)
    mix_into(wave, sample_noise(rng, LONG, 3200) * drops, 0.035)
    return wave * np.float32(size)


def _synthesize_hull_hit(rng: Generator, cue: Cue) -> Wave:
    """Return hull resonances, with breaking planks and splinters if `cue.voice` is "pierced"."""
    size = _sample_size_scale(rng, cue.pounds / _REFERENCE_POUNDS)
    wave = np.zeros(MEDIUM * 3 // 2, np.float32)
    for hz, decay_s, gain in ((72, 0.09, 0.6), (165, 0.05, 0.55), (340, 0.032, 0.5), (690, 0.018, 0.4)):
        mix_into(wave, make_tone(hz * rng.uniform(0.8, 1.25) / size, decay_s, pitch_drop=0.2), gain)
    mix_into(wave, make_burst(rng, 1500, 0.012), 0.55)
    mix_into(wave, make_burst(rng, 320, 0.05), 0.25)
    if cue.voice == "pierced":
        for centre_hz, count, spread_s, decay_s, gain in (
            (1100, 12, 0.07, 0.012, 0.4),
            (3000, 26, 0.1, 0.004, 0.4),
        ):
            snaps = make_crackle(rng, MEDIUM, rng.exponential(spread_s, count), decay_s)
            mix_into(wave, sample_noise(rng, MEDIUM, centre_hz) * snaps, gain)
        for _ in range(5):
            mix_into(
                wave,
                make_tone(rng.uniform(500, 1500), 0.008),
                rng.uniform(0.03, 0.1),
                rng.uniform(0.25, 0.65),
            )
    np.tanh(1.3 * wave, out=wave)
    wave *= 0.95 * size**0.7
    return wave


def _synthesize_sail_hit(rng: Generator, _: Cue) -> Wave:
    """Return a drum-like impact and the sound of tearing cloth."""
    threads = make_crackle(rng, SHORT, rng.triangular(0, 0.02, rng.uniform(0.12, 0.22), 28), 0.002)
    wave = sample_noise(rng, SHORT, rng.uniform(1800, 3400)) * threads * np.float32(0.2)
    mix_into(wave, make_burst(rng, 450, 0.018), 0.2)
    mix_into(wave, make_tone(rng.uniform(130, 190), 0.025, pitch_drop=0.6), 0.22)
    return wave


def _synthesize_collision(rng: Generator, _: Cue) -> Wave:
    """Return a low-pitched impact, followed by stick-slip friction between hulls."""
    wave = sample_noise(rng, EXTRA_LONG, 220) * get_swell(EXTRA_LONG, 0.5) * np.float32(0.11)
    mix_into(wave, make_tone(48, 0.22, pitch_drop=0.5), 0.55)
    mix_into(wave, make_burst(rng, 200, 0.12), 0.3)
    for start_s in (0.1, 0.7, 1.3):
        _add_groan(rng, wave, rng.uniform(260, 520), start_s)
    mix_into(
        wave,
        sample_noise(rng, EXTRA_LONG, 1400) * make_crackle(rng, EXTRA_LONG, rng.exponential(0.5, 30), 0.008),
        0.2,
    )
    return np.tanh(wave)


def _add_groan(rng: Generator, output: Wave, hz: float, start_s: float) -> None:
    """Add stick-slip pulses of pitch `hz`, at an increasing rate, to `output` at `start_s`."""
    slip = make_tone(hz, 0.006)
    slips_s = np.cumsum(1 / np.linspace(rng.uniform(25, 45), rng.uniform(50, 90), 44))
    for slip_s, gain in zip(slips_s, np.hanning(len(slips_s)), strict=True):
        mix_into(output, slip, 0.4 * gain * rng.uniform(0.6, 1), start_s + slip_s)


def _synthesize_chain_shot(rng: Generator, _: Cue) -> Wave:
    """Return noise that pulses twice per rotation of the chain, at a decreasing rate."""
    wave = sample_noise(rng, LONG, 1400) * get_swell(LONG, 0.12) * np.float32(0.13)
    mix_into(wave, sample_noise(rng, LONG, 500) * get_swell(LONG, 0.26), 0.17)
    beats = np.float32(rng.uniform(26, 34) * 1.5) * (1 - get_decay(LONG, 1.5))
    wave *= np.sin(np.float32(math.pi) * beats) ** 4
    return wave


def _synthesize_mast_fall(rng: Generator, _: Cue) -> Wave:
    """Return a mast's fall: cracks, tearing fibres, parting rigging and rushing canvas."""
    wave = np.zeros(EXTRA_LONG, np.float32)
    for start_s, gain in ((0, 1), (rng.uniform(0.12, 0.2), 0.6), (rng.uniform(0.9, 1.1), 0.7)):
        mix_into(wave, make_burst(rng, 1900, 0.016), 0.9 * gain, start_s)
        mix_into(wave, make_burst(rng, 500, 0.05), 0.45 * gain, start_s)
        mix_into(wave, make_tone(rng.uniform(85, 120), 0.07, pitch_drop=0.5), 0.5 * gain, start_s)
    for start_s, hz in ((0.15, 420), (0.5, 290), (1.0, 200)):
        _add_groan(rng, wave, hz * rng.uniform(0.85, 1.15), start_s)
    fibres = make_crackle(rng, EXTRA_LONG, rng.triangular(0, 0.9, 1.7, 50), 0.005)
    mix_into(wave, sample_noise(rng, EXTRA_LONG, 2400) * fibres, 0.22)
    for start_s in rng.uniform(0.6, 1.7, 4).tolist():
        mix_into(wave, make_tone(rng.uniform(140, 260), 0.04, pitch_drop=-0.5), 0.2, start_s)
    mix_into(wave, sample_noise(rng, EXTRA_LONG, 600) * get_swell(EXTRA_LONG, 0.7), 0.09, 1.2)
    np.tanh(1.2 * wave, out=wave)
    return wave


def _synthesize_creak(rng: Generator, _: Cue) -> Wave:
    """Return two groans of a strained topmast, with a few snapping fibres."""
    wave, hz = np.zeros(LONG * 3 // 2, np.float32), rng.uniform(380, 620)
    _add_groan(rng, wave, hz, 0.02)
    _add_groan(rng, wave, 0.7 * hz, rng.uniform(0.25, 0.4))
    mix_into(
        wave, sample_noise(rng, LONG, 2400) * make_crackle(rng, LONG, rng.uniform(0.1, 0.8, 5), 0.004), 0.15
    )
    return wave


def _synthesize_wreck_splash(rng: Generator, _: Cue) -> Wave:
    """Return a spar's impact on the rail and the sea, followed by falling spray."""
    wave = sample_noise(rng, EXTRA_LONG, 1400) * get_swell(EXTRA_LONG, 0.35) * np.float32(0.2)
    mix_into(wave, make_tone(rng.uniform(55, 70), 0.14, pitch_drop=0.4), 0.5)
    mix_into(wave, make_burst(rng, 700, 0.06), 0.4, 0.05)
    mix_into(wave, make_burst(rng, 180, 0.25), 0.3, 0.08)
    drops = make_crackle(rng, EXTRA_LONG, rng.triangular(0.5, 1.0, 2.1, 70), 0.012)
    mix_into(wave, sample_noise(rng, EXTRA_LONG, 3200) * drops, 0.06)
    return np.tanh(wave)


def _sample_size_scale(rng: Generator, weight_ratio: float) -> float:
    """Return the cube root of `weight_ratio`, clamped to fit the buffers, with random variation."""
    return min(max(math.cbrt(weight_ratio), 0.4), 1.6) * rng.uniform(0.93, 1.07)


_SYNTHESIZERS: dict[Voice, Callable[[Generator, Cue], Wave]] = {
    "long": _synthesize_gun,
    "carronade": _synthesize_gun,
    "passing": _synthesize_passing_ball,
    "splash": _synthesize_splash,
    "pierced": _synthesize_hull_hit,
    "glanced": _synthesize_hull_hit,
    "canvas": _synthesize_sail_hit,
    "contact": _synthesize_collision,
    "chain": _synthesize_chain_shot,
    "mast": _synthesize_mast_fall,
    "wreck": _synthesize_wreck_splash,
    "creak": _synthesize_creak,
    "axes": crew_sounds.synthesize_axes,
    "grapnels": crew_sounds.synthesize_grapnels,
    "melee": crew_sounds.synthesize_melee,
    "cheer": crew_sounds.synthesize_cheer,
}
