"""Column-oriented tables of read-only NumPy arrays, for guns, balls, events and tracks."""

import numpy as np
from attrs import fields_dict, frozen
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@frozen(eq=False, repr=False)
class _Columns:
    def __len__(self) -> int:
        return len(getattr(self, next(iter(fields_dict(type(self))))))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} rows of {', '.join(fields_dict(type(self)))}>"


@frozen(eq=False, repr=False)
class Guns(_Columns):
    """One row per gun, ordered by ship and then as in that ship's `particulars.guns`."""

    ship: Ints
    battery: Ints
    """0 for port, 1 for starboard."""
    load: Floats
    """Loading progress, from 0 (empty) to 1 (ready)."""
    fired_at_s: Floats
    """The time of its last shot, or -inf if it has not fired."""
    pounds: Floats
    max_range_m: Floats
    """The maximum range with round shot."""
    shot_kind: Ints
    """The index in `SHOTS` of the shot that is loaded or being loaded."""
    masked: Ints
    """1 if wreckage prevents it from firing, else 0."""
    port_shut: Ints
    """1 if its gunport is shut against the sea, else 0."""
    shifted: Ints
    """1 if it is away from its broadside port as a chase gun, else 0."""


@frozen(eq=False, repr=False)
class Balls(_Columns):
    """One row per ball in flight."""

    id: Ints
    ship: Ints
    """The index of the firing ship."""
    x_m: Floats
    y_m: Floats
    z_m: Floats
    east_ms: Floats
    north_ms: Floats
    up_ms: Floats
    diameter_m: Floats
    shot_kind: Ints
    """An index into `SHOTS`."""


@frozen(eq=False, repr=False)
class EventColumns(_Columns):
    """One row per event, oldest first, with the fields of `Event`.

    `kind` indexes `EVENT_KINDS`, and `shot_kind` indexes `SHOTS`. None is stored as -1, and a bool as 0 or 1.
    """

    id: Ints
    kind: Ints
    time_s: Floats
    x_m: Floats
    y_m: Floats
    z_m: Floats
    ship: Ints
    other: Ints
    gun: Ints
    range_m: Floats
    casualties: Ints
    penetrated: Ints
    bearing_deg: Floats
    along_m: Floats
    across_m: Floats
    shot: Ints
    broadside: Ints
    raking: Ints
    shot_kind: Ints
    mast: Ints


@frozen(eq=False, repr=False)
class Tracks(_Columns):
    """Ship positions sampled every 0.5 s, oldest first, with one row per sample and one column per ship."""

    time_s: Floats
    x_m: Floats
    y_m: Floats
    heading_deg: Floats
    speed_kn: Floats
