"""Buffers of recent events, hits and track samples. No rule reads them, and the digest excludes them."""

from bisect import bisect_left
from typing import Self

import numpy as np
from attrs import define, frozen

from navalsim_core.sim.enums import HULL_HIT, RIG_HIT, STEPS_PER_S
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs
from navalsim_core.sim.state import Event, TrackSample
from navalsim_core.sim.step import STEPS_PER_TRACK_SAMPLE

WINDOW_S = 120
MAX_HITS = 1024
MAX_SAMPLES = WINDOW_S * STEPS_PER_S // STEPS_PER_TRACK_SAMPLE + 1


@define(eq=False)
class _AppendOnlyArray:
    """A growable array that never overwrites a row, so that slices held by snapshots stay valid."""

    _buffer: StructArray
    _end: int

    def get_rows(self) -> StructArray:
        return self._buffer[: self._end]

    def extend(self, rows: StructArray, keep_count: int) -> None:
        """Append `rows`. On overflow, reallocate and retain only the last `keep_count` existing rows."""
        if self._end + len(rows) > len(self._buffer):
            kept = self._buffer[max(0, self._end - keep_count) : self._end]
            self._buffer = np.empty((2 * (len(kept) + len(rows)), *kept.shape[1:]), kept.dtype)
            self._end = 0
            self.extend(kept, keep_count)
        self._buffer[self._end : self._end + len(rows)].view(np.uint8)[...] = rows.view(np.uint8)
        self._end += len(rows)


@frozen(eq=False)
class EventWindow:
    """An immutable view of an `EventBuffer` at one step."""

    events: StructArray
    hits: StructArray
    samples: StructArray

    def get_events_since(self, time_s: float) -> StructArray:
        return self.events[bisect_left(self.events["time_s"], time_s) :]


class EventBuffer:
    """Retains only the rows that a snapshot exposes, so its memory use is bounded."""

    def __init__(self, window: EventWindow) -> None:
        """Continue from `window`. Its arrays are treated as full, so they are never written to."""
        self._events = _AppendOnlyArray(window.events, len(window.events))
        self._hits = _AppendOnlyArray(window.hits, len(window.hits))
        self._samples = _AppendOnlyArray(window.samples, len(window.samples))

    @classmethod
    def from_ships(cls, ships: StructArray) -> Self:
        samples = allocate_structs(TrackSample, (1, len(ships)))
        for name in samples.dtype.names or ():
            samples[name] = ships[name]
        return cls(EventWindow(allocate_structs(Event, 0), allocate_structs(Event, 0), samples))

    def add_events(self, events: StructArray) -> None:
        times_s = self._events.get_rows()["time_s"]
        self._events.extend(events, len(times_s) - bisect_left(times_s, events["time_s"][-1] - WINDOW_S))
        is_hit = (events["kind"] == HULL_HIT) | (events["kind"] == RIG_HIT)
        if is_hit.any():
            # masking bytes is much faster than masking structs
            as_bytes = events.view(np.uint8).reshape(len(events), -1)
            self._hits.extend(as_bytes[is_hit].ravel().view(events.dtype), MAX_HITS)

    def add_samples(self, samples: StructArray) -> None:
        self._samples.extend(samples, MAX_SAMPLES)

    def get_window(self) -> EventWindow:
        return EventWindow(
            self._events.get_rows(),
            self._hits.get_rows()[-MAX_HITS:],
            self._samples.get_rows()[-MAX_SAMPLES:],
        )


class UnboundedEventBuffer(EventBuffer):
    """Retains every event and track sample."""

    def add_events(self, events: StructArray) -> None:
        self._events.extend(events, len(self._events.get_rows()))

    def add_samples(self, samples: StructArray) -> None:
        self._samples.extend(samples, len(self._samples.get_rows()))

    def get_events_and_samples(self) -> tuple[StructArray, StructArray]:
        return self._events.get_rows(), self._samples.get_rows()
