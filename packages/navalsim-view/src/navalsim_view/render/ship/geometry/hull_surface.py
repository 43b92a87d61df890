"""A hull as one smooth parametric surface, derived from a class's length, beam, draught and decks.

Its parameters are `section`, from -1 at the stern to 1 at the stem, and `height` above the waterline
amidships. The sheer raises both ends. A lookup table of the top edge serves per-frame positioning.
"""

from functools import lru_cache

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from navalsim_core import ShipClass
from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.render.ship.geometry.decks import Decks
from navalsim_view.render.ship.geometry.mesh import stack_xyz

TRANSOM = 0.68
"""The breadth of the stern, as a fraction of the beam."""
SHOULDER = 0.42
"""The section at which the bluffest bow starts to narrow."""


def compute_outline(particulars: ShipClass) -> Floats:
    """Return the hull's top-down outline as (x, y) points, clockwise from the stem and not closed."""
    section = np.sin(np.linspace(np.pi / 2, -np.pi / 2, 33))
    bluffness = _compute_bluffness(particulars.length_m, particulars.beam_m)
    x = particulars.beam_m / 2 * _compute_breadth(section, bluffness, 1.0, TRANSOM)
    y = particulars.length_m / 2 * section
    return np.concatenate([np.column_stack([x, y]), np.column_stack([-x, y])[:0:-1]])


def _compute_bluffness(length_m: float, beam_m: float) -> float:
    """Return bow bluntness from 0 to 1. It is lower for short hulls, and lowest for narrow ones."""
    by_size = np.interp(length_m, [18.0, 50.0], [0.3, 1.0])
    return float(by_size * np.interp(length_m / beam_m, [4.1, 4.5], [1.0, 0.2]))


def _compute_breadth(
    section: Floats, bluffness: float, fullness: Floats | float, transom: Floats | float
) -> Floats:
    """Return the breadth at `section` relative to the maximum. `fullness` is 0 at the keel, 1 on deck."""
    bluff = bluffness * fullness
    fore = np.clip((section - SHOULDER * bluff) / (1 - SHOULDER * bluff), 0.0, 1.0)
    aft = np.clip(-section, 0.0, 1.0)
    entry = (1 - fore ** (2.1 + 0.5 * bluff)) ** (0.85 - 0.3 * bluff)
    run = 1 - (1 - transom) * aft ** (2.4 + 4 * fullness * (TRANSOM - transom))
    return np.asarray(entry * run)


@frozen
class HullSurface:
    """The outer surface of one class's hull."""

    length_m: float
    beam_m: float
    draught_m: float
    decks: Decks

    @classmethod
    def from_class(cls, particulars: ShipClass) -> HullSurface:
        return cls(
            particulars.length_m, particulars.beam_m, particulars.draught_m, Decks.from_class(particulars)
        )

    @property
    def tuck_m(self) -> float:
        """The height at which the transom reaches full width and the counter begins."""
        return 0.6 * self.decks.batteries_m[0]

    @property
    def knuckle_m(self) -> float:
        """The height at which the counter ends and the upper stern begins."""
        return self.decks.batteries_m[min(1, len(self.decks.batteries_m) - 1)] - 0.45

    @property
    def taffrail_m(self) -> float:
        return float(self.decks.get_rail_m(-self.length_m))

    def get_sheer_m(self, y: ArrayLike) -> Floats:
        return np.asarray((0.25 + 0.007 * self.length_m) * (2 * np.asarray(y) / self.length_m) ** 2)

    def get_point(self, section: ArrayLike, height: ArrayLike) -> Floats:
        """Return points on the starboard side at `section` and `height`."""
        section, height = np.broadcast_arrays(np.asarray(section, float), np.asarray(height, float))
        widest = 0.06 * self.beam_m
        depth = np.clip((widest - height) / (widest + self.draught_m), 0.0, 1.0)
        bilge = (1 - depth**2.8) ** 0.45
        tumblehome = np.maximum(1 - 0.55 * (np.maximum(height - widest, 0) / self.beam_m) ** 1.5, 0.6)
        fullness = smoothstep(height, -self.draught_m, self.decks.waist_m)
        transom = TRANSOM * np.sqrt(smoothstep(height, -0.25 * self.tuck_m, self.tuck_m))
        plan = _compute_breadth(section, _compute_bluffness(self.length_m, self.beam_m), fullness, transom)
        x = self.beam_m / 2 * bilge * tumblehome * plan

        stem = 0.06 * np.maximum(height, 0) - 0.08 * self.length_m * depth**2 - 0.01 * self.length_m
        counter = 0.032 * self.length_m * smoothstep(height, self.tuck_m - 0.2, self.knuckle_m + 0.2)
        stern = 0.025 * self.length_m - counter - 0.2 * np.maximum(height - self.knuckle_m, 0)
        y = (
            section * self.length_m / 2
            + stem * smoothstep(section, 0.5, 1.2)
            + stern * smoothstep(-section, 0.6, 1.0)
        )
        return np.stack([x, y, height + self.get_sheer_m(y)], axis=-1)

    def find_section(self, y: ArrayLike, height: ArrayLike) -> Floats:
        """Return the section that is `y` forward of amidships at `height`, clamped to [-1, 1]."""
        y = np.asarray(y, float)
        section = 2 * y / self.length_m
        for _ in range(4):  # the rake is small, so this converges quickly
            error_m = y - self.get_point(section, height)[..., 1]
            section = np.clip(section + 1.7 * error_m / self.length_m, -1, 1)
        return np.asarray(section)

    def find_point(self, y: ArrayLike, height: ArrayLike) -> Floats:
        """Return points on the starboard side at `height`, `y` forward of amidships."""
        return self.get_point(self.find_section(y, height), height)

    def get_normal(self, section: ArrayLike, height: ArrayLike) -> Floats:
        """Return outward unit normals of the starboard side at `section` and `height`."""
        section, height = np.asarray(section, float), np.asarray(height, float)
        forward = self.get_point(np.minimum(section + 0.01, 1), height) - self.get_point(
            section - 0.01, height
        )
        upward = self.get_point(section, height + 0.05) - self.get_point(section, height - 0.05)
        normal = np.cross(forward, upward)
        return np.asarray(normal / np.linalg.norm(normal, axis=-1, keepdims=True))

    def get_stern_point(self, across: ArrayLike, height: ArrayLike) -> Floats:
        """Return points on the curved stern at `height`. `across` runs from -1 (port) to 1 (starboard)."""
        across, height = np.broadcast_arrays(np.asarray(across, float), np.asarray(height, float))
        points = self.get_point(-1.0, height)
        bulge_m = 0.1 * points[..., 0] * (1 - across**2)
        points[..., 0] *= across
        points[..., 1] -= bulge_m
        points[..., 2] += bulge_m * (0.45 + 0.9 * smoothstep(height, self.taffrail_m - 1.5, self.taffrail_m))
        return points

    def get_deck_point(self, x: float, y: float, above_m: float = 0.0) -> Floats:
        """Return the point `above_m` over the topmost deck at (`x`, `y`)."""
        return np.array([x, y, self.decks.get_floor_m(y) + float(self.get_sheer_m(y)) + above_m])


SAMPLE_COUNT = 25
"""Samples from stern to stem. Must match wreck.glsl."""


@frozen(eq=False)
class Gunwale:
    along_m: Floats
    half_width_m: Floats
    rail_m: Floats
    deck_m: Floats
    """Deck height; in the waist, the height of the gangways and their beams."""

    def get_rail_points(self, y: ArrayLike, side: ArrayLike) -> Floats:
        """Return points on the rail at `y`. `side` is 1 for starboard and -1 for port."""
        return self._interpolate(y, side, self.rail_m)

    def get_deck_points(self, y: ArrayLike, across: ArrayLike) -> Floats:
        """Return points on the upper deck at `y`. `across` runs from -1 (port) to 1 (starboard)."""
        return self._interpolate(y, across, self.deck_m)

    def _interpolate(self, y: ArrayLike, across: ArrayLike, heights_m: Floats) -> Floats:
        y = np.asarray(y, float)
        return stack_xyz(
            np.interp(y, self.along_m, self.half_width_m) * across, y, np.interp(y, self.along_m, heights_m)
        )


@lru_cache(maxsize=32)
def build_gunwale(particulars: ShipClass) -> Gunwale:
    hull = HullSurface.from_class(particulars)
    y = np.linspace(-0.5, 0.5, SAMPLE_COUNT) * hull.length_m
    rail = hull.find_point(y, hull.decks.get_rail_m(y))
    floors_m = [max(hull.decks.get_floor_m(along_m), hull.decks.quarterdeck_m) for along_m in y]
    return Gunwale(y, rail[:, 0], rail[:, 2], floors_m + hull.get_sheer_m(y))
