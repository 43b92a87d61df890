"""Shot hole decals in a texture with one tile per sail.

The two channels are proximity to a hole's centre, and to a tear that opens as rig wear increases.
"""

import functools

import numpy as np

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.sails import GAFF
from navalsim_view.render.ship.damage.decals import Decal, Hit, Texels, get_texel_span, pack_texels
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import Mesh, cross, stack_xyz

TILE, TILES = 128, 4
"""Texels per tile and tiles per texture, along each axis. Must match the shader."""
SIZE = TILE * TILES
RADIUS_M = 1.6
"""The radius at which a hole's channel falls to 0, for a frigate. The inner third is transparent."""
SLANT = 0.7
"""The projected fraction of a sail's width for a ball that would meet the untrimmed sail edge-on."""


class SailDecalMap:
    """Maps rig hits to decals on one class's sails.

    A hit records neither the ship's heading nor its trim. So a ball that entered over the bow or stern is
    assumed to travel parallel to the keel, and any other perpendicular to it.
    """

    def __init__(self, hull: HullSurface, sails: Mesh) -> None:
        self._hull, self._radius_m = hull, RADIUS_M * np.cbrt(hull.length_m / 45)
        corners = sails.vertices[sails.triangles]
        self._points, self._uv = corners["position"].astype(float), corners["surface"][..., :2]
        self._centre_uv = self._uv.mean(axis=1)
        self._sail_indices = corners["extent"][:, 0, 2].astype(int)
        self._is_square = corners["surface"][..., 3] < GAFF
        self._abaft_pivot_m = corners["joint"][..., 1] - self._points[..., 1]
        self._is_fighting_sail = corners["joint"][:, 0, 3] < 1
        edges = (values[:, 1:] - values[:, :1] for values in (self._uv, self._points))
        self._sizes_m = np.linalg.norm(np.linalg.solve(*edges), axis=-1)
        """The metres per unit of u and v in each triangle."""
        self._projections = {
            (raked, sign): self._project_triangles(sign, raked=raked)
            for raked in (False, True)
            for sign in (-1, 1)
        }
        self.base_texels = _generate_tears()

    def create_decals(self, hits: list[Hit]) -> list[list[Decal]]:
        return [[self._create_hole(hit, *crossing) for crossing in self._find_crossings(hit)] for hit in hits]

    def synthesize_hit(self, index: int) -> Hit:
        """Return a deterministic substitute for hit `index`, which is too old to be in `Snapshot.marks`."""
        along = self._hull.length_m * (0.9 * (0.755 * index % 1) - 0.45)
        up = self._hull.length_m * (0.2 + 0.5 * (0.57 * index % 1))
        return Hit(index, along, (-1) ** index * self._hull.beam_m, up, penetrated=False)

    def _find_crossings(self, hit: Hit) -> list[tuple[int, Floats]]:
        """Return the (triangle, uv) at which `hit` crosses each sail.

        The hitbox differs from the rendered rig. So that every hit is visible, one that misses all the
        fighting sails is assigned to the nearest, with a random offset that grows with the miss distance.
        """
        if not len(self._points):
            return []
        raked = abs(hit.across_m) < 0.6 * self._hull.beam_m
        centres, edges = self._projections[raked, -1 if hit.across_m < 0 else 1]
        ray = hit.across_m if raked else hit.along_m, hit.z_m
        areas = (edges @ (*ray, 1)).reshape(3, -1).T
        crossed = np.flatnonzero((areas[:, 0] * areas[:, 1] > 0) & (areas[:, 0] * areas[:, 2] > 0))
        found = [(i, areas[i] @ self._uv[i] / areas[i].sum()) for i in crossed.tolist()]
        if self._is_fighting_sail[crossed].any():
            return found
        miss_m = np.where(self._is_fighting_sail, np.hypot(*(centres - ray).T), np.inf)
        nearest = miss_m.argmin()
        centre_uv = self._centre_uv
        random_uv = hit.create_rng().uniform((0.08, 0.25), 0.9)
        uv = centre_uv[nearest] + (random_uv - centre_uv[nearest]) * min(miss_m[nearest] / 8, 1)
        distances = np.where(
            self._sail_indices == self._sail_indices[nearest], np.hypot(*(centre_uv - uv).T), np.inf
        )
        return [*found, (int(distances.argmin()), uv)]

    def _project_triangles(self, sign: int, *, raked: bool) -> tuple[Floats, Floats]:
        """Return each triangle's centre and edge equations, projected along the ball's direction.

        An edge's dot product with (lateral, z, 1) is twice the signed area that it forms with that point.
        """
        x, y, z = np.moveaxis(self._points, -1, 0)
        slant = sign * SLANT
        lateral = np.where(self._is_square, x, slant * self._abaft_pivot_m) if raked else y + slant * x
        corners = stack_xyz(lateral, z, 1).swapaxes(0, 1)
        return corners.mean(axis=0)[:, :2], cross(corners[[1, 2, 0]], corners[[2, 0, 1]]).reshape(-1, 3)

    def _create_hole(self, hit: Hit, triangle: int, uv: Floats) -> Decal:
        rng = hit.create_rng()
        radius = rng.uniform(0.75, 1.25) * self._radius_m * TILE / np.maximum(self._sizes_m[triangle], 1)
        top, left = (TILE * i for i in divmod(int(self._sail_indices[triangle]), TILES))
        columns, across = get_texel_span(left + TILE * uv[0], 1.3 * radius[0], left, left + TILE)
        rows, down = get_texel_span(top + TILE * uv[1], 2 * radius[1], top, top + TILE)
        across, down = across / radius[0], down[:, None] / radius[1]

        jitter = np.interp(
            np.arctan2(across, down), rng.uniform(0, 7, 18), rng.uniform(0.55, 1.3, 18), period=2 * np.pi
        )
        hole = 1 - np.hypot(across, down) / jitter
        # Extend the hole into a tear along a seam.
        tear = 0.92 - np.hypot(
            2.2 * (across - rng.uniform(-0.2, 0.2) * (1 + down)), (down - 0.3) / rng.uniform(0.8, 1.8)
        )
        return Decal(rows, columns, pack_texels(np.maximum(hole, tear), 0))


@functools.cache
def _generate_tears() -> Texels:
    """Return texels with tears along the seams from each sail's foot, and notches in its leeches."""
    rng, coordinates = np.random.default_rng(0), (np.arange(TILE) + 0.5) / TILE
    u, v = coordinates, coordinates[:, None]

    def generate_noise(amplitude: float, point_count: int) -> Floats:
        return np.interp(v, np.linspace(0, 1, point_count), rng.uniform(-amplitude, amplitude, point_count))

    def generate_tile() -> Floats:
        tears = np.zeros((TILE, TILE))
        for seam, length, width, strength in rng.uniform((0.1, 0.3, 0.08, 0.75), (0.9, 1.5, 0.22, 1), (5, 4)):
            split = 1 - np.abs(u - seam + generate_noise(0.014, 22)) / width - (1 - v) / length
            tears = np.maximum(tears, strength * split)
        for leech in (0, 1):
            across = np.abs(u - leech + generate_noise(0.04, 30))
            notch = 1 - across / 0.3 - np.abs(v - rng.uniform(0.3, 0.8)) / 0.5
            tears = np.maximum(tears, rng.uniform(0.7, 0.95) * notch)
        return tears

    return pack_texels(0, np.block([[generate_tile() for _ in range(TILES)] for _ in range(TILES)]))
