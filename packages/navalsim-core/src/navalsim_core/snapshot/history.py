"""A complete battle as an event table and a track table, each a dict of columns."""

from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core.sim.enums import EVENT_KINDS, SHOT, SHOTS, STEPS_PER_S
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.sim.step import STEPS_PER_TRACK_SAMPLE
from navalsim_core.snapshot.columns import Floats
from navalsim_core.units import KNOT_MS


@frozen(eq=False, repr=False)
class History:
    """A battle's events and tracks from time 0, as dicts that pandas and Polars accept as data frames.

    `Battle.history` returns one. Its columns are writable copies, which later steps do not change.
    """

    _events: StructArray
    _samples: StructArray

    @cached_property
    def events(self) -> dict[str, NDArray[Any]]:
        """One row per event, oldest first, with the fields of `Event`. None is stored as -1 or "".

        `aimed_m` and `flown_m` replace `range_m`. A shot and its impact share `shot` and both ranges.
        The ranges are NaN in other rows, and `flown_m` is NaN for a ball still in flight.
        """
        events = self._events
        is_shot = events["kind"] == SHOT
        is_impact = (events["shot"] >= 0) & ~is_shot
        columns = {name: events[name].copy() for name in events.dtype.names or () if name != "range_m"}
        return columns | {
            "kind": np.array(EVENT_KINDS)[events["kind"]],
            "shot_kind": np.array([*SHOTS, ""])[events["shot_kind"]],
            "penetrated": events["penetrated"].astype(bool),
            "raking": events["raking"].astype(bool),
            "aimed_m": _broadcast_ranges(events, is_shot),
            "flown_m": _broadcast_ranges(events, is_impact),
        }

    @cached_property
    def tracks(self) -> dict[str, NDArray[Any]]:
        """One row per ship every 0.5 s: `time_s`, `ship`, `x_m`, `y_m`, `heading_deg` and `speed_kn`."""
        sample_count, ship_count = self._samples.shape
        return {
            "time_s": np.repeat(np.arange(sample_count) * STEPS_PER_TRACK_SAMPLE / STEPS_PER_S, ship_count),
            "ship": np.tile(np.arange(ship_count), sample_count),
            **{name: self._samples[name].flatten() for name in ("x_m", "y_m", "heading_deg")},
            "speed_kn": self._samples["ahead_ms"].flatten() / KNOT_MS,
        }

    def __repr__(self) -> str:
        return f"<History of {len(self._events)} events and {self._samples.size} fixes>"


def _broadcast_ranges(events: StructArray, source_mask: StructArray) -> Floats:
    """For each event, return `range_m` of the `source_mask` row with the same ball, or NaN."""
    ball_ids = events["shot"]
    ranges_m = np.full(len(events) + 1, np.nan)  # indexed by ball ID; the last element serves ID -1
    ranges_m[ball_ids[source_mask]] = events["range_m"][source_mask]
    return ranges_m.take(ball_ids)
