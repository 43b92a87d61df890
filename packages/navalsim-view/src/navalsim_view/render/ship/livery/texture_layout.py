"""The ship colour palette and the layout of the hull texture atlas."""

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.geometry.hull_surface import HullSurface

Colour = tuple[float, float, float]

UNPAINTED = (1.0, 1.0, 1.0)
BLACK = (0.13, 0.13, 0.14)
SHADE = (0.07, 0.055, 0.05)
OCHRE = (0.72, 0.54, 0.26)
GILT = (0.76, 0.58, 0.27)
RED = (0.46, 0.18, 0.13)
WHITE = (0.86, 0.84, 0.78)
OAK = (0.42, 0.29, 0.18)
TAR = (0.26, 0.19, 0.14)
SPAR = (0.58, 0.43, 0.26)
DECK = (0.62, 0.54, 0.43)
CANVAS = (0.74, 0.70, 0.62)
GLASS = (0.24, 0.33, 0.40)
STRAKES = {"crown": OCHRE, "cabal": (0.80, 0.79, 0.76)}
"""Gun deck stripe colours by side, which distinguish allies from enemies."""

SIZE = 1024
WINDOW_FRACTION = 0.86
"""The fraction of the stern's breadth that windows cover."""


@frozen
class TextureRegion:
    """A rectangle of the atlas, in pixels."""

    left: int
    top: int
    width: int
    height: int

    def get_uv(self, right: ArrayLike, up: ArrayLike) -> Floats:
        """Convert fractions `right` and `up` of this region to atlas UVs, with a margin against bleeding."""
        x = self.left + 6 + (self.width - 12) * np.clip(right, 0, 1)
        y = self.top + 6 + (self.height - 12) * (1 - np.clip(up, 0, 1))
        return np.stack(np.broadcast_arrays(x / SIZE, y / SIZE), axis=-1)


# Damage decals apply only to the top half of the atlas: see planking.frag.glsl.
OUTSIDE = TextureRegion(0, 0, 1024, 256)
STERN = TextureRegion(0, 256, 512, 256)
INSIDE = TextureRegion(0, 512, 1024, 192)
PLANKS = TextureRegion(0, 704, 1024, 256)
HAMMOCKS = TextureRegion(0, 960, 768, 64)
GRATING = TextureRegion(768, 960, 128, 64)
BLANK = TextureRegion(896, 960, 128, 64)
PLAIN = BLANK.get_uv(0.5, 0.5)

_SECTIONS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 41))


def compute_arc_fraction(hull: HullSurface, section: ArrayLike) -> Floats:
    """Return the normalized arc length from the stern to `section`, which avoids UV stretch at the bow."""
    steps = np.diff(hull.get_point(_SECTIONS, hull.decks.waist_m)[:, :2], axis=0)
    arc_length = np.concatenate([[0], np.hypot(*steps.T).cumsum()])
    return np.asarray(np.interp(np.asarray(section, float), _SECTIONS, arc_length / arc_length[-1]))


def get_side_uv(hull: HullSurface, region: TextureRegion, section: ArrayLike, height: ArrayLike) -> Floats:
    return region.get_uv(compute_arc_fraction(hull, section), np.asarray(height) / hull.taffrail_m)


def get_stern_uv(hull: HullSurface, across: ArrayLike, height: ArrayLike) -> Floats:
    return STERN.get_uv(0.5 + 0.5 * np.asarray(across), np.asarray(height) / hull.taffrail_m)


def get_deck_uv(hull: HullSurface, points: Floats) -> Floats:
    return PLANKS.get_uv(0.5 + points[..., 1] / (1.2 * hull.length_m), 0.5 + points[..., 0] / hull.beam_m)


def get_strake_height_m(hull: HullSurface) -> float:
    """Return the height of the coloured stripe along each tier of gun ports."""
    return 0.8 * hull.decks.bulwark_m * (0.85 if hull.decks.flush else 1.0)


def get_window_rows(hull: HullSurface) -> list[tuple[float, float]]:
    """Return the (bottom, top) heights of each row of stern windows, lowest first."""
    decks = hull.decks
    if decks.flush:
        return [(hull.knuckle_m + 0.3, hull.knuckle_m + 0.3 + 0.3 * decks.bulwark_m)]
    cabins = list(decks.batteries_m[1:] or decks.batteries_m)
    if decks.has_poop:
        cabins.append(decks.quarterdeck_m + 0.7)
    return [(height - 0.05, height + 0.95) for height in cabins]


def count_windows(hull: HullSurface) -> int:
    return max(5, 2 * round(hull.beam_m / 3.7) + 1)
