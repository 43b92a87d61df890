"""The mapping from video frames to battle time, after a scene's skips and speed changes."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, Self

from attrs import frozen

from navalsim_core import Scene

_EPSILON_S = 1e-6
"""A frame this close to a span's end belongs to the next span, so that no frame shows skipped time."""


class _Span(NamedTuple):
    from_s: float
    to_s: float
    speed: float


@frozen
class EditList:
    """The spans of battle time that a video shows, in order, each with its playback speed."""

    _spans: list[_Span]

    @classmethod
    def from_scene(cls, scene: Scene, from_s: float, to_s: float) -> Self:
        spans = (
            _Span(max(span.from_s, from_s), min(span.to_s, to_s), span.speed) for span in _iter_spans(scene)
        )
        return cls([span for span in spans if span.from_s < span.to_s])

    @property
    def length_s(self) -> float:
        return self._get_starts_s()[-1]

    @property
    def max_speed(self) -> float:
        return max(span.speed for span in self._spans)

    def count_frames(self, fps: float) -> int:
        return round(self.length_s * fps)

    def iter_times_s(self, fps: float) -> Iterator[float]:
        """Yield the battle time of each frame at `fps`."""
        starts_s = self._get_starts_s()
        for frame in range(self.count_frames(fps)):
            index = bisect_right(starts_s, frame / fps + _EPSILON_S) - 1
            span = self._spans[index]
            yield span.from_s + max(frame / fps - starts_s[index], 0) * span.speed

    def to_video_time_s(self, time_s: float) -> float | None:
        """Return the video time that shows the battle time `time_s`, or None if it is skipped."""
        for span, start_s in zip(self._spans, self._get_starts_s(), strict=False):
            if span.from_s <= time_s <= span.to_s:
                return start_s + (time_s - span.from_s) / span.speed
        return None

    def _get_starts_s(self) -> list[float]:
        """Return the video time at which each span starts, followed by the video's length."""
        return list(accumulate(((span.to_s - span.from_s) / span.speed for span in self._spans), initial=0.0))


def _iter_spans(scene: Scene) -> Iterator[_Span]:
    time_s = 0.0
    for stretch in scene.stretches:
        yield _Span(time_s, stretch.from_s, 1.0)
        if stretch.speed:
            yield _Span(stretch.from_s, stretch.to_s, stretch.speed)
        time_s = stretch.to_s
    yield _Span(time_s, scene.duration_s, 1.0)
