"""Renders `AudioFrame` messages to stereo blocks. It has no clock, so live and offline mixes are identical.

Every number is a tuning guess.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from navalsim_view.audio import propagation
from navalsim_view.audio.ambience import Ambience
from navalsim_view.audio.messages import AudioFrame, Cue, Voice
from navalsim_view.audio.reverb import ConvolutionReverb
from navalsim_view.audio.sound_effects import synthesize_cue
from navalsim_view.audio.synthesis import BLOCK_SIZE, SAMPLE_RATE, Wave, create_ramp

MAX_AMPLITUDE = 0.85
"""The limiter's ceiling. It leaves headroom for a resampler or an encoder to overshoot."""
FADE_S = 0.06

_BUFFER_SAMPLES = 3 * 2**16
"""More than twice the length of the longest sound."""
_MAX_CUES_PER_BLOCK = 4
"""Only this many of the nearest cues start in a block, to avoid a buffer underrun."""
_MASKING_RATIO = 1 / 8
"""Skip a cue below this fraction of its voice's recent power, or its square times the total power."""
_POWER_DECAY = 1 - BLOCK_SIZE / SAMPLE_RATE / 0.25
"""The factor applied to each voice's recent power after a block."""
_FADE_PER_BLOCK = BLOCK_SIZE / SAMPLE_RATE / FADE_S
_LIMITER_RELEASE = 10 ** (14 / 20 * BLOCK_SIZE / SAMPLE_RATE)
"""Gain factor per block, equal to 14 dB per second."""
_REVERB_SENDS = {"long": 1.0, "carronade": 0.9, "pierced": 0.3, "glanced": 0.3, "contact": 0.3, "mast": 0.3}
"""Reverb send level by voice."""


class Mixer:
    def __init__(self) -> None:
        self._ambience, self._reverb = Ambience(), ConvolutionReverb()
        self._frame = AudioFrame()
        self._scheduled_cues: defaultdict[int, list[tuple[int, Cue]]] = defaultdict(list)
        """Maps a block index to its cues, each with a start offset in samples."""
        self._block_index = 0
        self._voice_powers: defaultdict[Voice, float] = defaultdict(float)
        """Recent power by voice."""
        self._buffer = np.zeros((4, _BUFFER_SAMPLES), np.float32)
        """Pre-rendered samples. Rows are dry left, dry right, reverb send left and reverb send right."""
        self._read_index = 0
        self._lookahead_block = np.zeros((2, BLOCK_SIZE), np.float32)
        self._limiter_gain, self._volume, self._cutting = 1.0, 0.0, False

    def submit_frame(self, frame: AudioFrame) -> None:
        self._frame = frame
        if frame.cut:
            self._scheduled_cues.clear()
            self._cutting = True
        for cue in frame.cues:
            # the limiter adds one block
            block_offset, start = divmod(max(round(cue.delay_s * SAMPLE_RATE) - BLOCK_SIZE, 0), BLOCK_SIZE)
            self._scheduled_cues[self._block_index + block_offset].append((start, cue))

    def render_block(self) -> Wave:
        """Return the next block, shape (2, BLOCK). At zero volume, playback holds its position."""
        if self._cutting and self._volume == 0:
            self._buffer[:] = self._lookahead_block[:] = 0
            self._reverb.reset()
            self._voice_powers.clear()
            self._limiter_gain, self._cutting = 1.0, False
        previous_volume, target_volume = self._volume, 0.0 if self._cutting else self._frame.volume
        self._volume = min(
            max(target_volume, previous_volume - _FADE_PER_BLOCK), previous_volume + _FADE_PER_BLOCK
        )
        if previous_volume == self._volume == 0:
            return np.zeros((2, BLOCK_SIZE), np.float32)
        if not self._cutting:
            self._start_sounds()
        channels = self._read_buffer()
        mixed = (
            channels[:2]
            + self._reverb.process_block(channels[2:])
            + self._ambience.render_block(self._frame.ambience)
        )
        # Squared, a setting of one half sounds about half as loud.
        return self._apply_limiter(mixed) * create_ramp(previous_volume, self._volume) ** 2

    def fade_out(self) -> Iterator[Wave]:
        self.submit_frame(AudioFrame())
        while self._volume:
            yield self.render_block()

    def _start_sounds(self) -> None:
        due = sorted(self._scheduled_cues.pop(self._block_index, ()), key=lambda entry: entry[1].distance_m)
        self._block_index += 1
        for voice in self._voice_powers:
            self._voice_powers[voice] *= _POWER_DECAY
        for start, cue in due[:_MAX_CUES_PER_BLOCK]:
            gain = propagation.compute_distance_gain(cue.distance_m)
            if gain**2 < max(
                _MASKING_RATIO * self._voice_powers[cue.voice],
                _MASKING_RATIO**2 * sum(self._voice_powers.values()),
            ):
                continue
            self._voice_powers[cue.voice] += gain**2
            wave = propagation.apply_propagation(synthesize_cue(cue), cue.distance_m)
            region = self._buffer[:, self._read_index + start :][:, : len(wave)]
            region[:2] += propagation.compute_pan_gains(cue.pan) * wave
            if send_level := _REVERB_SENDS.get(cue.voice):  # distant sources get more reverb
                region[2:] += send_level * gain**-0.4 * propagation.compute_pan_gains(0.6 * cue.pan) * wave

    def _read_buffer(self) -> Wave:
        """Return the next block, soft-clipped so random peaks do not make the limiter duck a broadside."""
        channels = np.tanh(self._buffer[:, self._read_index : self._read_index + BLOCK_SIZE])
        self._read_index += BLOCK_SIZE
        if self._read_index == _BUFFER_SAMPLES // 2:
            self._buffer[:, : self._read_index] = self._buffer[:, self._read_index :]
            self._buffer[:, self._read_index :], self._read_index = 0, 0
        return np.asarray(channels)

    def _apply_limiter(self, next_block: Wave) -> Wave:
        """Return the previous block, with a gain ramp that limits its peaks and those of `next_block`."""
        block, self._lookahead_block = self._lookahead_block, next_block
        peak = max(float(np.abs(block).max()), float(np.abs(next_block).max()), MAX_AMPLITUDE)
        previous_gain, self._limiter_gain = (
            self._limiter_gain,
            min(MAX_AMPLITUDE / peak, self._limiter_gain * _LIMITER_RELEASE),
        )
        return block * create_ramp(previous_gain, self._limiter_gain)
