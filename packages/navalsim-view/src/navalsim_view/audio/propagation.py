"""Sound propagation: distance attenuation, air absorption and stereo panning."""

import math
from functools import cache

import numpy as np

from navalsim_view.audio.synthesis import Wave, get_frequencies

SOUND_SPEED_MS = 340.0

_OCTAVES_HZ = (0, 63, 125, 250, 500, 1000, 2000, 4000, 8000, 16_000)
_ABSORPTION_DB_KM = (0, 0.09, 0.34, 1.1, 2.4, 4.2, 8.3, 24, 84, 290)
"""By ISO 9613-1 at 15 °C and 80% humidity. The last is a tuning guess, as are all the numbers below."""
_ABSORPTION_SCALE = 4
"""Real absorption is inaudible at combat ranges, so it is exaggerated."""
_REFERENCE_DISTANCE_M = 100
_ATTENUATION_EXPONENT = 0.85
"""The physical exponent, 1, would make a distant broadside quieter than the wind."""
_HIGH_PASS_HZ = 28
_PADDING_SAMPLES = 192
"""Leading silence, because a zero-phase filter rings before a transient as well as after it."""
_STEREO_WIDTH = 0.8


def compute_distance_gain(distance_m: float) -> float:
    return math.pow(1 + distance_m / _REFERENCE_DISTANCE_M, -_ATTENUATION_EXPONENT)


def apply_propagation(wave: Wave, distance_m: float) -> Wave:
    """Return `wave` attenuated and low-pass filtered for `distance_m`, with a fade at each end."""
    padded = np.zeros_like(wave)
    padded[_PADDING_SAMPLES:] = wave[:-_PADDING_SAMPLES]
    fade_window, high_pass, loss_per_m = _build_filters(len(wave))
    spectrum = np.fft.rfft(padded * fade_window, norm="ortho")  # the default norm works in double precision
    spectrum *= high_pass * np.exp(np.maximum(loss_per_m * np.float32(-distance_m), -30))
    return np.asarray(
        np.fft.irfft(spectrum, norm="ortho") * fade_window * np.float32(compute_distance_gain(distance_m)),
        np.float32,
    )


def compute_pan_gains(pan: float) -> Wave:
    """Return constant-power left and right gains, shape (2, 1). Both are non-zero for any `pan`."""
    angle = (1 + _STEREO_WIDTH * pan) * math.pi / 4
    return np.array([[math.cos(angle)], [math.sin(angle)]], np.float32)


@cache
def _build_filters(sample_count: int) -> tuple[Wave, Wave, Wave]:
    """Return the fade window, high-pass response and absorption (nepers per metre) for `sample_count`."""
    fade_window = np.sin(
        np.interp(
            np.arange(sample_count),
            (0, _PADDING_SAMPLES, 0.75 * sample_count, sample_count - 1),
            (0, 1, 1, 0),
        )
        * np.pi
        / 2
    )
    hz = get_frequencies(sample_count)
    loss = np.interp(hz, _OCTAVES_HZ, _ABSORPTION_DB_KM) * _ABSORPTION_SCALE * math.log(10) / 20 / 1000
    return (fade_window**2).astype(np.float32), hz**2 / (hz**2 + _HIGH_PASS_HZ**2), loss.astype(np.float32)
