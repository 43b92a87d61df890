import numpy as np
import pytest

from navalsim_core import load_rules
from navalsim_view.render import gl
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship.gpu_resources import BattleResources
from navalsim_view.testing.posed_ships import create_posed_state, create_ship_file, create_solo_battle

pytestmark = pytest.mark.needs_gl


@pytest.mark.parametrize("rig", ["square", "cutter"])
@pytest.mark.parametrize(("masts", "length_ft", "mast_height_ft"), [(1, 20, 400), (3, 400, 20), (3, 20, 20)])
def test_extreme_dimensions_load_and_accept_hits_anywhere(rig, masts, length_ft, mast_height_ft):
    dimensions = {"masts": masts, "length_ft": length_ft, "mast_height_ft": mast_height_ft}
    rules = load_rules(
        {"ships": {"stranger": create_ship_file(rig=rig, decks={"upper": (6, 2)}, **dimensions)}}
    )
    hits = np.random.default_rng(0).uniform((-70, -9, -2), (70, 9, 130), (20, 3))
    snapshot = create_posed_state(
        create_solo_battle("stranger", rules=rules), hits=hits, rig_hits=hits, sail_holes=30
    ).snapshot
    with gl.create_context() as ctx:
        resources = BattleResources(ctx, Quality.from_name("low"), [snapshot.ships[0].particulars], None)
        resources.damage.update(snapshot)
        assert np.isfinite(np.frombuffer(resources.classes[0].clearance.read(), "f4")).all()
