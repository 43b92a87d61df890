import numpy as np
import pytest

from navalsim_core import load_rules
from navalsim_view.render.ship.builders.sails import NEAR_CELLS, REEFED
from navalsim_view.render.ship.damage.decals import Hit
from navalsim_view.render.ship.damage.sail_decals import TILE, TILES, SailDecalMap
from navalsim_view.render.ship.model.model import Model

CLASSES = load_rules().under("extended").classes


def find_hole_vertices(model, hits):
    """Return, for each of `hits`, the sail vertex nearest to each hole that it makes."""
    cloth = model.near.sail.vertices.reshape(-1, (NEAR_CELLS + 1) ** 2)

    def find_vertex(decal):
        row, column = np.unravel_index(decal.texels[..., 0].argmax(), decal.texels.shape[:2])
        tile, offset = np.divmod((decal.columns.start + column, decal.rows.start + row), TILE)
        sail = cloth[tile[0] + TILES * tile[1]]
        return sail[np.hypot(*(sail["surface"][:, :2] - offset / TILE).T).argmin()]

    return [
        [find_vertex(decal) for decal in decals]
        for decals in SailDecalMap(model.hull, model.far.sail).create_decals(hits)
    ]


def test_raking_hit_makes_hole_in_each_topsail():
    (holes,) = find_hole_vertices(
        Model.from_class(CLASSES["frigate"]), [Hit(1, -20, 3, 24, penetrated=False)]
    )
    x, y, z = np.transpose([vertex["position"] for vertex in holes if vertex["surface"][3] == REEFED])
    assert (np.diff(np.sort(y)) > 8).sum() == 2
    assert np.abs([x - 3, z - 24]).max() < 1.5


@pytest.mark.parametrize("particulars", CLASSES.values(), ids=CLASSES)
def test_every_hit_makes_hole_in_a_fighting_sail(particulars):
    extent = np.array([particulars.length_m / 2, particulars.beam_m, particulars.mast_height_m])
    positions = np.random.default_rng(0).uniform((-1, -1, 0.1), 1, (40, 3)) * extent
    hits = [Hit(i, *position, penetrated=False) for i, position in enumerate(positions)]
    assert all(
        any(vertex["joint"][3] < 1 for vertex in holes)
        for holes in find_hole_vertices(Model.from_class(particulars), hits)
    )
