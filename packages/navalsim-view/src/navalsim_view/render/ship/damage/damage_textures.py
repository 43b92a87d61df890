"""Per-ship hull and sail damage textures, updated from `Snapshot.marks`."""

from itertools import chain

import moderngl
import numpy as np

from navalsim_core import EVENT_KINDS, EventColumns, Snapshot
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner
from navalsim_view.render.ship.damage.decals import Decal, Hit, apply_decals
from navalsim_view.render.ship.damage.hull_decals import HullDecalMap
from navalsim_view.render.ship.damage.sail_decals import SailDecalMap

HULL_HIT_EVENT, RIG_HIT_EVENT = EVENT_KINDS.index("hull-hit"), EVENT_KINDS.index("rig-hit")


class DamageTextures(ResourceOwner):
    """Updates a ship's texture layers only when its hits have changed."""

    def __init__(self, ctx: moderngl.Context, hulls: list[HullDecalMap], rigs: list[SailDecalMap]) -> None:
        super().__init__()
        self._rigs = rigs
        self._hull_layers = self.own(_DecalLayers(ctx, hulls))
        self._sail_layers = self.own(_DecalLayers(ctx, rigs))
        self._signatures = np.zeros((2, len(rigs)))
        self._cache_key: tuple[bytes, bytes, list[int]] | None = None

    def update(self, snapshot: Snapshot) -> None:
        marks, count = snapshot.marks, len(self._rigs)
        holes = [ship.sail_holes for ship in snapshot.ships]
        # Event IDs alone would not distinguish two battles between the same ships.
        if (key := (marks.kind.tobytes(), marks.along_m.tobytes(), holes)) == self._cache_key:
            return
        self._cache_key = key
        slots, weights = marks.other + count * (marks.kind == RIG_HIT_EVENT), marks.time_s + marks.along_m
        signatures = np.bincount(slots, weights, 2 * count).astype(float).reshape(2, count)
        signatures[1] += holes
        for in_rig, ship in np.argwhere(signatures != self._signatures).tolist():
            if in_rig:
                hits = _get_hits(marks, RIG_HIT_EVENT, ship)
                expired = map(self._rigs[ship].synthesize_hit, range(holes[ship] - len(hits)))
                self._sail_layers.update_layer(ship, [*expired, *hits])
            else:
                self._hull_layers.update_layer(ship, _get_hits(marks, HULL_HIT_EVENT, ship))
        self._signatures = signatures

    def bind_textures(self) -> None:
        self._hull_layers.texture.use(TEXTURE_UNITS["hull_decal_map"])
        self._sail_layers.texture.use(TEXTURE_UNITS["sail_decal_map"])


class _DecalLayers(ResourceOwner):
    """A texture array with one layer per ship. Decals are cached by hit, so updates are incremental."""

    def __init__(self, ctx: moderngl.Context, maps: list[HullDecalMap] | list[SailDecalMap]) -> None:
        super().__init__()
        self._maps = maps
        self._decals: list[dict[Hit, list[Decal]]] = [{} for _ in maps]
        self._images = [decal_map.base_texels.copy() for decal_map in maps]
        bases = np.array([decal_map.base_texels for decal_map in maps])
        layer_count, height, width, channels = bases.shape
        self.texture = self.own(ctx.texture_array((width, height, layer_count), channels, bases))

    def update_layer(self, index: int, hits: list[Hit]) -> None:
        decal_map, cached = self._maps[index], self._decals[index]
        new_hits = [hit for hit in hits if hit not in cached]
        if new_hits:
            cached.update(zip(new_hits, decal_map.create_decals(new_hits), strict=True))
        if len(cached) > len(hits):  # hits were removed by a seek, or expired from `marks`
            self._decals[index] = {hit: cached[hit] for hit in hits}
            self._images[index], new_hits = decal_map.base_texels.copy(), hits
        image = self._images[index]
        apply_decals(image, chain.from_iterable(cached[hit] for hit in new_hits))
        self.texture.write(image, (0, 0, index, image.shape[1], image.shape[0], 1))


def _get_hits(marks: EventColumns, kind: int, index: int) -> list[Hit]:
    rows = np.flatnonzero((marks.kind == kind) & (marks.other == index))
    return list(map(Hit, *(getattr(marks, name)[rows].tolist() for name in Hit._fields), strict=True))
