"""The game's interface to the mixer subprocess.

A mixer thread would need the GIL, which a slow OpenGL call or a seek holds long enough to cause an
underrun. A subprocess also keeps ALSA's diagnostics out of the player's terminal.
"""

import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread

from navalsim_view.audio import mixer_process
from navalsim_view.audio.event_collector import SoundEventCollector
from navalsim_view.audio.messages import AudioFrame
from navalsim_view.camera.frame_input import FrameInput

NO_DEVICE_MESSAGE = "No sound device could be opened, so the game is silent until one can."

_CLOSE_TIMEOUT_S = 1.0
_MIN_RETRY_DELAY_S, _MAX_RETRY_DELAY_S = 0.5, 8.0  # tuning guesses


class AudioOutput:
    """Plays the sound of each frame. It opens a device only when there is audible output."""

    def __init__(self, max_time_scale: float, backends: Sequence[str] = ()) -> None:
        self.playing = False
        """True while a device is open."""
        self._collector = SoundEventCollector(max_time_scale)
        self._last_frame = AudioFrame()
        self._queue: SimpleQueue[AudioFrame | None] = SimpleQueue()
        self._backends = backends
        self._writer_thread = Thread()
        self._retry_at_s, self._retry_delay_s = 0.0, _MIN_RETRY_DELAY_S
        self._warned = False

    def play(self, frame: FrameInput | None, real_s: float, volume: float) -> None:
        """Call once per frame, with `frame` None in a menu. It never blocks. `volume` is from 0 to 1."""
        if not self.playing:
            if (
                frame
                and volume
                and not self._writer_thread.is_alive()
                and time.monotonic() >= self._retry_at_s
            ):
                self._queue, self._last_frame = SimpleQueue(), AudioFrame()
                self._writer_thread = Thread(target=self._run_mixer_process, daemon=True)
                self._writer_thread.start()
            return
        audio_frame = self._collector.collect_sounds(frame, real_s, volume) if frame else AudioFrame()
        if not volume:  # discard muted sounds, so that they do not play later
            audio_frame = AudioFrame(cut=True)
        if audio_frame.cues or audio_frame != self._last_frame:
            self._queue.put(audio_frame)
        self._last_frame = audio_frame

    def close(self) -> None:
        self._queue.put(None)
        if self.playing:
            self._writer_thread.join(_CLOSE_TIMEOUT_S)

    def _run_mixer_process(self) -> None:
        """Run one mixer process until it exits, then schedule the next with exponential backoff.

        It exits when an output sleeps, changes or is lost, and a new one opens the current default output.
        """
        command, opened_at_s = [sys.executable, "-P", "-m", mixer_process.__name__, *self._backends], None
        with suppress(OSError), Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as process:
            assert process.stdin
            assert process.stdout
            if mixer_process.READY in process.stdout:
                self.playing, opened_at_s = True, time.monotonic()
                while audio_frame := self._queue.get():
                    pickle.dump(audio_frame, process.stdin)
                    process.stdin.flush()
        if opened_at_s is None and not self._warned:
            print(NO_DEVICE_MESSAGE, file=sys.stderr, flush=True)
        self._warned = opened_at_s is None
        if opened_at_s is not None and time.monotonic() - opened_at_s > _MAX_RETRY_DELAY_S:
            self._retry_delay_s = _MIN_RETRY_DELAY_S
        self._retry_at_s = time.monotonic() + self._retry_delay_s
        self._retry_delay_s = min(2 * self._retry_delay_s, _MAX_RETRY_DELAY_S)
        self.playing = False
