"""Encoding of browser-compatible MP4 files: H.264 video with optional AAC audio."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

from navalsim_view.audio.synthesis import SAMPLE_RATE, Wave

_BT709 = 1
"""The ITU-T H.273 code of BT.709, for colour primaries, transfer function and matrix."""
_RATE_FACTOR = 20
_BUFFER_S = 2
_CONTAINER_FRACTION = 0.04
_AUDIO_BITRATE = 128_000
_AUDIO_OVERHEAD = 1.1
"""Allows for the audio encoder exceeding its target bitrate, and for its packet index."""


def compute_max_bitrate(megabytes: float, length_s: float, has_audio: bool = False) -> int:
    """Return the video bitrate that fits `length_s` in `megabytes`, allowing for an initially full buffer."""
    audio_bits = has_audio * _AUDIO_OVERHEAD * _AUDIO_BITRATE * length_s
    return int((8e6 * megabytes * (1 - _CONTAINER_FRACTION) - audio_bits) / (length_s + _BUFFER_S))


def encode_video(
    path: Path,
    images: Iterable[Image.Image],
    size: tuple[int, int],
    fps: int,
    max_bitrate: int | None,
    audio: Iterable[Wave] | None = None,
) -> None:
    """Encode `images` and `audio` to `path` as they are produced, in constant memory."""
    options = {"crf": str(_RATE_FACTOR)}
    if max_bitrate:
        options |= {"maxrate": str(max_bitrate), "bufsize": str(max_bitrate * _BUFFER_S)}
    with av.open(path, "w", format="mp4", options={"movflags": "+faststart"}) as video:
        stream = video.add_stream("libx264", rate=fps, options=options)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "yuv420p"
        # Without colour tags, each video player guesses the colour space and the colours shift.
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        track = None if audio is None else _AudioTrack(video, iter(audio))
        for count, image in enumerate(images, 1):
            frame = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24").reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            video.mux(stream.encode(frame))
            if track:
                track.write_until(count / fps)
        video.mux(stream.encode())
        if track:
            track.finish()


class _AudioTrack:
    """An audio stream interleaved with the video frames, so that browsers can play it progressively."""

    def __init__(self, video: OutputContainer, blocks: Iterator[Wave]) -> None:
        self._video, self._blocks, self._sample_count = video, blocks, 0
        self._stream = video.add_stream("aac", rate=SAMPLE_RATE, layout="stereo", bit_rate=_AUDIO_BITRATE)

    def write_until(self, time_s: float) -> None:
        while self._sample_count < time_s * SAMPLE_RATE and (block := next(self._blocks, None)) is not None:
            frame = av.AudioFrame.from_ndarray(block, "fltp", "stereo")
            frame.sample_rate, frame.pts = SAMPLE_RATE, self._sample_count
            self._video.mux(self._stream.encode(frame))
            self._sample_count += frame.samples

    def finish(self) -> None:
        self.write_until(math.inf)
        self._video.mux(self._stream.encode())
