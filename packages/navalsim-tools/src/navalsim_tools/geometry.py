"""Compass arithmetic, and the placement of ships for sampling a polar."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

from numpy.typing import NDArray

from navalsim_core import ShipSetup

_SPACING_M = 1000  # far enough apart that no ship affects another


def wrap_180[T: (float, NDArray[Any])](angle_deg: T) -> T:
    """Wrap `angle_deg` to [-180, 180)."""
    wrapped_deg: T = (angle_deg + 180) % 360 - 180
    return wrapped_deg


def to_east_north(length: float, bearing_deg: float) -> tuple[float, float]:
    """Return the components of a vector of `length` on the compass bearing `bearing_deg`."""
    bearing = math.radians(bearing_deg)
    return length * math.sin(bearing), length * math.cos(bearing)


def spawn_row(
    ship_class: str, side: str, headings_deg: Iterable[float], sail: str, row: int = 0
) -> list[ShipSetup]:
    """Return a player's ship for each of `headings_deg`, west to east. Each starts at its steady speed."""
    make_ship = partial(ShipSetup, ship_class, side, commander="player", y_m=_SPACING_M * row, sail=sail)
    return [make_ship(x_m=_SPACING_M * index, heading_deg=deg) for index, deg in enumerate(headings_deg)]
