"""Noise loops for sea, wind, wash and shivering sails, each with its own gain. Numbers are tuning guesses."""

import math

import numpy as np
from numpy.random import Generator

from navalsim_view.audio import propagation
from navalsim_view.audio.messages import AmbienceLevels
from navalsim_view.audio.synthesis import (
    BLOCK_SIZE,
    SAMPLE_RATE,
    Wave,
    build_band_spectrum,
    create_ramp,
    generate_noise,
    get_frequencies,
    make_burst,
    make_tone,
    mix_into,
)

_LOOP_SAMPLES = 3 * 2**17
_SMOOTHING_FACTOR = BLOCK_SIZE / SAMPLE_RATE / 0.3
"""The fraction of the distance to a target gain that is covered in one block."""
_SHROUDS_HZ = (410, 560, 790, 1130)
_SHROUD_WIND_LEVELS = (1.0, 1.5, 2.2)
"""A rope's pitch is proportional to wind speed, so each of these wind levels has its own loop."""


class Ambience:
    def __init__(self) -> None:
        rng = np.random.default_rng(2)
        hz = np.tile(get_frequencies(_LOOP_SAMPLES), (2, 1))
        bubbling = np.exp(0.4 * generate_noise(rng, build_band_spectrum(hz, 12, 1)))
        loops = (
            generate_noise(rng, build_band_spectrum(hz, 500, 1.7)),
            generate_noise(rng, build_band_spectrum(hz, 230, 1.2)),
            *(
                generate_noise(
                    rng,
                    np.sum(
                        [build_band_spectrum(hz, centre_hz * wind_level, 0.05) for centre_hz in _SHROUDS_HZ],
                        0,
                    ),
                )
                for wind_level in _SHROUD_WIND_LEVELS
            ),
            generate_noise(rng, build_band_spectrum(hz, 85, 0.8))
            * np.exp(0.35 * generate_noise(rng, build_band_spectrum(hz, 5, 1))),
            generate_noise(rng, build_band_spectrum(hz, 2600, 1.3)) * bubbling,
            generate_noise(rng, build_band_spectrum(hz, 750, 0.7))
            * np.exp(0.8 * generate_noise(rng, build_band_spectrum(hz, 2.5, 0.8))),
            generate_noise(rng, build_band_spectrum(hz, 1700, 1.2)) * bubbling,
            np.array([_synthesize_flogging(rng), _synthesize_flogging(rng)]),
        )
        self._loops = np.array(loops, np.float32)
        self._gains = np.zeros((len(loops), 2, 1), np.float32)
        self._sample_index = 0

    def render_block(self, levels: AmbienceLevels) -> Wave:
        previous_gains = self._gains
        self._gains = previous_gains + _SMOOTHING_FACTOR * (
            _compute_gains(levels, self._sample_index / SAMPLE_RATE) - previous_gains
        )
        start, self._sample_index = self._sample_index % _LOOP_SAMPLES, self._sample_index + BLOCK_SIZE
        gains = create_ramp(previous_gains, self._gains)
        return np.asarray((gains * self._loops[..., start : start + BLOCK_SIZE]).sum(axis=0))


def _compute_gains(ambience: AmbienceLevels, time_s: float) -> Wave:
    """Return gains of shape (loops, 2, 1). The modulation periods differ, so the mix never repeats."""
    wind = ambience.wind * (1 + (0.1 if ambience.gusty else 0.3) * _compute_modulation(time_s / 7.7))
    loop_position = np.interp(wind, _SHROUD_WIND_LEVELS, range(len(_SHROUD_WIND_LEVELS)))
    swell = _compute_modulation(time_s / 6.1)
    levels = (
        0.016 * ambience.sea * (1 + 0.6 * swell),
        0.017 * wind,
        *(
            0.005 * wind * min(wind, 1.8) * math.sqrt(max(1 - abs(loop_position - loop_index), 0))
            for loop_index in range(len(_SHROUD_WIND_LEVELS))
        ),
        0.022 * max(wind - 1.3, 0),  # buffeting
        0.04 * max(ambience.sea - 1, 0) * max(swell, 0) ** 2,  # crests that break
        0.004 * min(12 * ambience.sea, 1) * max(1 - 1.6 * ambience.sea, 0),  # lapping, in a calm
        0.012 * ambience.wash * (1 + 0.6 * _compute_modulation(time_s / 4.3)),
        0.16 * ambience.shiver * (1 + 0.3 * _compute_modulation(time_s / 2.9)),
    )
    centre_gains, windward_gains = (
        propagation.compute_pan_gains(0),
        propagation.compute_pan_gains(ambience.wind_pan),
    )
    pan_gains = np.array(
        [
            centre_gains,
            *[windward_gains] * (3 + len(_SHROUD_WIND_LEVELS)),
            centre_gains,
            centre_gains,
            centre_gains,
        ]
    )
    return np.asarray(np.reshape(levels, (-1, 1, 1)) * pan_gains, np.float32)


def _compute_modulation(cycles: float) -> float:
    return 0.6 * math.sin(math.tau * cycles) + 0.4 * math.sin(math.tau * cycles * 0.382)


def _synthesize_flogging(rng: Generator) -> Wave:
    """Return a loop of heavy canvas flapping a few times a second, with an occasional crack."""
    wave, time_s = np.zeros(2 * _LOOP_SAMPLES, np.float32), 0.0
    attack = np.minimum(np.arange(SAMPLE_RATE, dtype=np.float32) / (0.012 * SAMPLE_RATE), 1)
    while (time_s := time_s + rng.uniform(0.09, 0.3)) < _LOOP_SAMPLES / SAMPLE_RATE:
        strength, flap = rng.uniform(0.3, 1), make_burst(rng, rng.uniform(220, 520), 0.045)
        mix_into(wave, flap * attack[: len(flap)], strength, time_s)
        mix_into(wave, make_tone(rng.uniform(70, 110), 0.03, pitch_drop=0.5), strength, time_s)
        mix_into(wave, make_burst(rng, 1600, 0.014), 0.7 * strength**4, time_s + 0.012)
    return wave[:_LOOP_SAMPLES] + wave[_LOOP_SAMPLES:]
