"""Collects the sounds that reach the listener between consecutive frames."""

import heapq
import math
from collections import deque

from navalsim_core import STEP_S, Snapshot
from navalsim_view.audio import sources
from navalsim_view.audio.listener_pose import ListenerPose
from navalsim_view.audio.messages import AmbienceLevels, AudioFrame, Cue
from navalsim_view.audio.sources import Source
from navalsim_view.audio.synthesis import BLOCK_SIZE, SAMPLE_RATE
from navalsim_view.camera.frame_input import FrameInput

_MAX_TRAVEL_S = 12
"""Sound travels 4 km in this time. More distant sources are dropped."""
_TELEPORT_DISTANCE_M = 30
"""A listener that moves this far in one frame has changed ship, or the video has cut."""
_AMBIENCE_INTERVAL_S = 0.2
"""Ambience changes slowly, and an unchanged `AudioFrame` need not be sent."""


class SoundEventCollector:
    def __init__(self, max_time_scale: float) -> None:
        """Time that runs backward, or faster than `max_time_scale`, is treated as a seek."""
        self._max_time_scale = max_time_scale
        self._time_s = self._read_until_s = -math.inf
        self._pose: ListenerPose | None = None
        self._pending: list[Source] = []
        """Min-heap of sounds that have not yet arrived, by arrival time."""
        self._near_miss_ids: deque[int] = deque(maxlen=64)
        self._ambience, self._ambience_age_s = AmbienceLevels(), 0.0

    def collect_sounds(self, frame: FrameInput, real_s: float, volume: float = 1.0) -> AudioFrame:
        """Return the audio for `frame`, `real_s` after the last one. It is silent while paused."""
        snapshot, time_s, pose = frame.state.snapshot, frame.state.time_s, ListenerPose.from_frame(frame)
        elapsed_s, self._time_s = time_s - self._time_s, time_s
        is_seek = not 0 <= elapsed_s <= self._max_time_scale * real_s + STEP_S
        moved_m = pose.compute_distance_m(self._pose.position) if self._pose else math.inf
        if is_seek or moved_m > _TELEPORT_DISTANCE_M:
            self._reset_sources(snapshot, pose)
        elif snapshot.time_s > self._read_until_s:
            self._queue_new_sources(snapshot, pose)
        self._pose = pose
        if is_seek or elapsed_s == 0 or real_s == 0:
            return AudioFrame(cut=is_seek)
        self._ambience_age_s += real_s
        if self._ambience_age_s > _AMBIENCE_INTERVAL_S:
            self._ambience, self._ambience_age_s = pose.compute_ambience(snapshot), 0.0
        return AudioFrame(volume, self._ambience, self._pop_due_cues(pose, elapsed_s, elapsed_s / real_s))

    def _reset_sources(self, snapshot: Snapshot, pose: ListenerPose) -> None:
        """Keep only the sounds that have not yet reached `pose`."""
        recent = sources.find_event_sources(snapshot, self._time_s - _MAX_TRAVEL_S, pose)
        self._pending = sorted(source for source in recent if source.arrival_s > self._time_s)
        self._near_miss_ids.clear()
        self._read_until_s, self._ambience_age_s = snapshot.time_s, math.inf

    def _queue_new_sources(self, snapshot: Snapshot, pose: ListenerPose) -> None:
        for source in sources.find_event_sources(snapshot, self._read_until_s, pose):
            if source.arrival_s < snapshot.time_s + _MAX_TRAVEL_S:
                heapq.heappush(self._pending, source)
        for source in sources.find_ship_sources(snapshot, self._read_until_s, pose):
            heapq.heappush(self._pending, source)
        for source in sources.find_near_misses(snapshot, self._read_until_s, pose):
            if source.cue.seed not in self._near_miss_ids:
                self._near_miss_ids.append(source.cue.seed)
                heapq.heappush(self._pending, source)
        self._read_until_s = snapshot.time_s

    def _pop_due_cues(self, pose: ListenerPose, frame_s: float, time_scale: float) -> tuple[Cue, ...]:
        """Return the cues that arrive within the next `frame_s`, plus the mixer's one-block lookahead."""
        cues, until_s = [], self._time_s + frame_s + time_scale * BLOCK_SIZE / SAMPLE_RATE
        while self._pending and self._pending[0].arrival_s < until_s:
            arrival_s, cue, position = heapq.heappop(self._pending)
            delay_s = cue.delay_s + max(arrival_s - self._time_s, 0) / time_scale
            cues.append(cue._replace(pan=pose.compute_pan(position), delay_s=delay_s))
        return tuple(cues)
