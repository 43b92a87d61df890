"""Damage decals, and their blending into a ship's damage texture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalsim_view.interpolation.numeric import Floats

Texels = NDArray[np.uint8]


class Hit(NamedTuple):
    """A row of `Snapshot.marks`."""

    id: int
    along_m: float
    across_m: float
    z_m: float
    penetrated: bool

    def create_rng(self) -> np.random.Generator:
        """Return a generator seeded by `id`, so that the decal is reproducible."""
        return np.random.default_rng(self.id)


class Decal(NamedTuple):
    rows: slice
    columns: slice
    texels: Texels


def get_texel_span(centre: float, radius: float, start: int, stop: int) -> tuple[slice, Floats]:
    """Return the slice of [`start`, `stop`) within `radius` of `centre`, and each texel's signed offset."""
    first, last = (min(max(round(end), start), stop) for end in (centre - radius - 1, centre + radius + 1))
    return slice(first, last), np.arange(first, last) + 0.5 - centre


def pack_texels(*channels: Floats | float) -> Texels:
    """Stack `channels`, each from 0 to 1, into uint8 texels."""
    values = np.empty((*np.broadcast(*channels).shape, len(channels)))
    for i, value in enumerate(channels):
        values[..., i] = value
    return np.asarray(255 * values.clip(0, 1), np.uint8)


def apply_decals(image: Texels, decals: Iterable[Decal]) -> None:
    for decal in decals:
        region = image[decal.rows, decal.columns]
        np.maximum(region, decal.texels, out=region)
