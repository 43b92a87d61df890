"""The reverberation of gunfire over water. Every number is a tuning guess."""

import numpy as np

from navalsim_view.audio.synthesis import (
    BLOCK_SIZE,
    SAMPLE_RATE,
    Wave,
    build_band_spectrum,
    generate_noise,
    get_decay,
    get_frequencies,
    get_sample_times,
)

_PARTITION_SAMPLES = 6 * BLOCK_SIZE
"""The convolution's partition size, which is also its latency."""
_PARTITION_COUNT = 54
_BIN_COUNT = _PARTITION_SAMPLES * 3 // 8
"""FFT bins up to 6 kHz. The impulse response has no energy above that."""
_BANDS = ((110, 1.15, 1.0), (320, 0.85, 1.0), (860, 0.5, 0.8), (1700, 0.25, 0.45))
"""Centre frequency, decay time in seconds and gain of each band. Higher bands decay faster."""
_MODULATION_HZ = 3.5
_GAIN = 0.0063


class ConvolutionReverb:
    """Partitioned FFT convolution, with a separate impulse response for each channel."""

    def __init__(self) -> None:
        partitions = _build_impulse_response().reshape(2, _PARTITION_COUNT, _PARTITION_SAMPLES).swapaxes(0, 1)
        self._response_spectra = np.fft.rfft(partitions, 2 * _PARTITION_SAMPLES)[..., :_BIN_COUNT].copy()
        self._input_spectra = np.zeros_like(self._response_spectra)
        """Spectra of the most recent input partitions, newest first."""
        self._input, self._output = (
            np.zeros((2, 2 * _PARTITION_SAMPLES), np.float32),
            np.zeros((2, _PARTITION_SAMPLES), np.float32),
        )
        self._offset = 0

    def process_block(self, block: Wave) -> Wave:
        """Consume `block`, and return the reverberation of the earlier blocks."""
        start, self._offset = self._offset, (self._offset + BLOCK_SIZE) % _PARTITION_SAMPLES
        self._input[:, _PARTITION_SAMPLES + start : _PARTITION_SAMPLES + start + BLOCK_SIZE] = block
        output = self._output[:, start : start + BLOCK_SIZE]
        if self._offset == 0:
            self._input_spectra[1:] = self._input_spectra[:-1]
            self._input_spectra[0] = np.fft.rfft(self._input)[:, :_BIN_COUNT]
            spectrum = (self._input_spectra * self._response_spectra).sum(axis=0)
            self._output = np.fft.irfft(spectrum, 2 * _PARTITION_SAMPLES)[:, _PARTITION_SAMPLES:].astype(
                np.float32
            )
            self._input[:, :_PARTITION_SAMPLES] = self._input[:, _PARTITION_SAMPLES:]
        return output

    def reset(self) -> None:
        self._input_spectra[:] = self._input[:] = self._output[:] = 0


def _build_impulse_response() -> Wave:
    rng, sample_count = np.random.default_rng(1), _PARTITION_COUNT * _PARTITION_SAMPLES
    hz, time_s = np.tile(get_frequencies(sample_count), (2, 1)), get_sample_times(sample_count)
    response = np.zeros((2, sample_count), np.float32)
    for centre_hz, decay_s, gain in _BANDS:
        # A higher band is wider, and needs more power to be as strong at each frequency.
        band = generate_noise(rng, build_band_spectrum(hz, centre_hz, 0.8)) * np.float32(
            np.sqrt(centre_hz / SAMPLE_RATE)
        )
        response += gain * band * get_decay(sample_count, decay_s)
    modulation = np.exp(0.45 * generate_noise(rng, build_band_spectrum(hz[0], _MODULATION_HZ + 1, 0.6)))
    fade_window = np.minimum(time_s / 0.03, 1) * np.minimum(time_s[::-1] / 1.5, 1)
    return np.asarray(_GAIN * response * modulation * fade_window, np.float32)
