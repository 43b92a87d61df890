"""Renders audio without a device, for videos and tests."""

from collections.abc import Iterable, Iterator

from navalsim_view.audio.event_collector import SoundEventCollector
from navalsim_view.audio.mixer import Mixer
from navalsim_view.audio.synthesis import BLOCK_SIZE, SAMPLE_RATE, Wave
from navalsim_view.camera.frame_input import FrameInput


def render_audio(frames: Iterable[FrameInput], fps: float, max_time_scale: float) -> Iterator[Wave]:
    """Yield stereo blocks for the duration of `frames` at `fps`, followed by a fade-out."""
    collector, mixer, sample_count = SoundEventCollector(max_time_scale), Mixer(), 0
    for frame_number, frame in enumerate(frames, 1):
        audio_frame = collector.collect_sounds(frame, 1 / fps)
        if not audio_frame.cut:  # sounds continue across a video cut, to avoid a dropout
            mixer.submit_frame(audio_frame)
        while sample_count + BLOCK_SIZE / 2 < frame_number * SAMPLE_RATE / fps:
            yield mixer.render_block()
            sample_count += BLOCK_SIZE
    yield from mixer.fade_out()
