"""The mixer subprocess. `AudioOutput` starts it and writes pickled `AudioFrame` messages to its stdin.

It prints `READY` once a device is open. It exits at end of input or when the device stops, and
`AudioOutput` then restarts it.
"""

import pickle
import sys
import time
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress

from navalsim_view.audio.messages import AudioFrame
from navalsim_view.audio.mixer import Mixer
from navalsim_view.audio.synthesis import SAMPLE_RATE

READY = b"ready\n"

_FRAME_BYTES = 8
_PERIOD_MS, _PERIOD_COUNT = (96, 2) if sys.platform == "linux" else (32, 3)
"""With PulseAudio, miniaudio buffers only one period, whatever count is requested."""
_STALL_TIMEOUT_S, _STALL_BACKLOG = 5.0, 8  # tuning guesses
"""A disconnected device stops pulling samples but reports `running`. A timeout alone may be a suspend."""
_DRAIN_S = 0.2
"""Time for the mixer to fade out and for the device to play the fade."""


def stream_samples(mixer: Mixer, audio_frames: deque[AudioFrame]) -> Generator[bytes, int]:
    """Generator that receives a frame count and yields that many stereo frames, even with no new input."""
    buffer, frame_count = b"", (yield b"")
    while True:
        while audio_frames:
            mixer.submit_frame(audio_frames.popleft())
        byte_count = frame_count * _FRAME_BYTES
        while len(buffer) < byte_count:
            buffer += mixer.render_block().T.tobytes()
        frame_count = yield buffer[:byte_count]
        buffer = buffer[byte_count:]


def main(backends: Sequence[str]) -> None:
    """Play through the first working backend of `backends`, or of miniaudio's defaults if it is empty."""
    import miniaudio  # imported here so that the game process never loads it

    with miniaudio.PlaybackDevice(
        miniaudio.SampleFormat.FLOAT32,
        sample_rate=SAMPLE_RATE,
        buffersize_msec=_PERIOD_MS,
        callback_periods=_PERIOD_COUNT,
        backends=[miniaudio.Backend[name] for name in backends],
        app_name="navalsim",
    ) as device:
        if device.backend == "Null" and not backends:  # the fallback backend, which has no output
            return
        audio_frames: deque[AudioFrame] = deque(maxlen=256)
        samples = stream_samples(Mixer(), audio_frames)
        next(samples)
        device.start(samples)
        sys.stdout.buffer.write(READY)
        sys.stdout.flush()
        last_drained_s = time.monotonic()
        with suppress(EOFError):
            while device.running:
                audio_frame = pickle.load(sys.stdin.buffer)
                if not audio_frames:
                    last_drained_s = time.monotonic()
                elif (
                    len(audio_frames) >= _STALL_BACKLOG
                    and time.monotonic() > last_drained_s + _STALL_TIMEOUT_S
                ):
                    break
                audio_frames.append(audio_frame)
        audio_frames.append(AudioFrame())
        time.sleep(_DRAIN_S)


if __name__ == "__main__":
    main(sys.argv[1:])
