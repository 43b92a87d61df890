import numpy as np
import pytest

from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.smoke_composite import SmokeCompositePass
from navalsim_view.render.gl import TEXTURE_UNITS
from navalsim_view.testing.pixels import create_loaded_duel, fire_broadside

pytestmark = pytest.mark.needs_gl


def test_skipping_empty_tiles_does_not_change_frame(frame_renderer, monkeypatch):
    def mark_all_tiles(composite):
        composite._target.clear(1)
        composite._tiles.use(TEXTURE_UNITS["tile_map"])

    battle = create_loaded_duel(range_m=400)
    fire_broadside(battle)
    battle.run(seconds=2)
    state, camera = InterpolatedState.from_snapshot(battle.snapshot()), Camera((-60, -150, 50), (60, 0, 0))
    culled = np.asarray(frame_renderer(state, camera))
    monkeypatch.setattr(SmokeCompositePass, "update_tiles", mark_all_tiles)
    assert np.array_equal(culled, frame_renderer(state, camera))
