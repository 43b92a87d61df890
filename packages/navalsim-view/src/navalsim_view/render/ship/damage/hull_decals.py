"""Shot and soot decals in an unwrapped texture of the hull's two sides.

The port side occupies the lower half. The channels are proximity to a hole's centre, exposed wood, grime
that appears with hull wear, and darkening around a hit.
"""

import numpy as np

from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.render.ship.damage.decals import Decal, Hit, Texels, get_texel_span, pack_texels
from navalsim_view.render.ship.geometry.hull_surface import HullSurface

WIDTH, HEIGHT = 512, 256
SPANS = np.array([1.15, 2 * 1.25])
"""The texture's extent, in units of length plus beam and of taffrail height. Must match the shader."""
HOLE_M = 0.24
"""The radius of a hole in a frigate. It scales with the square root of hull length."""
MAX_SPLIT_M = 1.2
"""The maximum length of a split along the grain."""


class HullDecalMap:
    """Maps hull hits to decals for one class."""

    def __init__(self, hull: HullSurface) -> None:
        self._hull = hull
        self._texel_m = SPANS * (hull.length_m + hull.beam_m, hull.taffrail_m) / (WIDTH, HEIGHT)
        self.base_texels: Texels = np.tile(pack_texels(0, 0, self._generate_grime(), 0), (2, 1, 1))

    def create_decals(self, hits: list[Hit]) -> list[list[Decal]]:
        _, along_m, across_m, z_m, _ = np.array(hits, float).T
        coordinates = self._to_texels(project_onto_hull(self._hull, along_m, across_m, z_m))
        return [
            [self._create_decal(hit, *coordinate)]
            for hit, coordinate in zip(hits, coordinates.tolist(), strict=True)
        ]

    def _to_texels(self, points: Floats) -> Floats:
        """Return the (column, row) of `points` in the port half of the texture."""
        metres = np.column_stack([unwrap_points(self._hull, points), points[:, 2]])
        return np.asarray(metres / self._texel_m + (WIDTH / 2, 0))

    def _create_decal(self, hit: Hit, column: float, row: float) -> Decal:
        rng, first_row = hit.create_rng(), HEIGHT // 2 * (hit.across_m >= 0)
        radius_m = HOLE_M * np.sqrt(self._hull.length_m / 45) * rng.uniform(0.8, 1.3)
        columns, along = get_texel_span(column, (MAX_SPLIT_M + 0.3) / self._texel_m[0], 0, WIDTH)
        rows, up = get_texel_span(
            row + first_row, 3 * radius_m / self._texel_m[1], first_row, first_row + HEIGHT // 2
        )
        along, up = along * self._texel_m[0], up[:, None] * self._texel_m[1] / radius_m

        # Each row of grain has its own split length, forward and aft of the hole.
        broken, split, brightness = rng.random((3, len(up), 2))[..., (along > 0).astype(int)]
        hole = 1 - 0.5 * np.hypot(along / (radius_m * (0.8 + 1.1 * broken**2)), up)
        split_m = radius_m + MAX_SPLIT_M * split**2 * np.exp(-0.4 * up**2)
        exposed = (
            (1.3 - np.abs(along) / split_m) * (0.3 + 0.7 * brightness) * (np.abs(up) < 1.1 + 0.5 * brightness)
        )
        darkening = 1.25 - np.hypot(along / MAX_SPLIT_M, up / 2.4)
        # A non-penetrating hit leaves only a dent.
        return Decal(
            rows, columns, pack_texels(hole * (1 if hit.penetrated else 0.45), exposed, 0, darkening)
        )

    def _generate_grime(self) -> Floats:
        """Return the grime channel: soot above each gun port, and vertical dirt streaks."""
        rng = np.random.default_rng(0)
        streaks = np.interp(np.arange(WIDTH), np.linspace(0, WIDTH, 150), rng.random(150))
        patches = np.interp(np.arange(WIDTH), np.linspace(0, WIDTH, 24), rng.random(24))
        grime = np.tile(0.15 + 0.55 * patches * (0.4 + 0.6 * streaks), (HEIGHT // 2, 1))
        guns = [(port.gun.along_m, port.gun.height_m) for port in self._hull.decks.ports if port.outward > 0]
        for column, row in self._to_texels(self._hull.find_point(*np.reshape(guns, (-1, 2)).T)).tolist():
            columns, along = get_texel_span(column, 1.8 / self._texel_m[0], 0, WIDTH)
            rows, up = get_texel_span(row + 0.5 / self._texel_m[1], 1.6 / self._texel_m[1], 0, HEIGHT // 2)
            distance = np.hypot(along * self._texel_m[0] / 1.8, up[:, None] * self._texel_m[1] / 1.6)
            grime[rows, columns] += rng.uniform(0.25, 0.7) * (1 - smoothstep(distance, 0.3, 1))
        return grime


def project_onto_hull(hull: HullSurface, along_m: Floats, across_m: Floats, z_m: Floats) -> Floats:
    """Project hit positions from the hitbox onto the rendered hull's side or stern."""
    height = np.clip(z_m - hull.get_sheer_m(along_m), 0.3, hull.decks.get_rail_m(along_m) - 0.25)
    side = hull.find_point(np.minimum(along_m, 0.485 * hull.length_m), height)
    from_astern = along_m + hull.length_m / 2 < np.maximum(hull.beam_m / 2 - np.abs(across_m), 0).clip(
        max=0.5
    )
    if not from_astern.any():
        return side
    stern = hull.get_stern_point(0.92 * np.clip(2 * across_m / hull.beam_m, -1, 1), height)
    return np.where(from_astern[:, None], stern, side)


def unwrap_points(hull: HullSurface, points: Floats) -> Floats:
    """Return the distance of `points` around the hull from amidships, continuing across the bow and stern."""
    x, y = np.abs(points[:, 0]), points[:, 1]
    return np.asarray(y + (2 * y / hull.length_m) ** 3 * (hull.beam_m / 2 - x))
