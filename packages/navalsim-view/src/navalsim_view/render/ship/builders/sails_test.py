import math

import numpy as np
import pytest

from navalsim_view.camera.camera import Camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.render.light import get_sun_direction
from navalsim_view.render.quality import Quality
from navalsim_view.testing.posed_ships import create_posed_state, create_solo_battle


@pytest.mark.needs_gl
def test_sail_is_bright_in_sunlight_and_redder_when_backlit():
    sun_deg = math.degrees(math.atan2(*get_sun_direction(None)[:2]))
    with OffscreenRenderer.open(Quality.from_name("low")) as renderer:

        def measure_colour(sun_off_bow_deg):
            """Return the median colour of the mainsail, viewed from starboard."""
            state = create_posed_state(
                create_solo_battle("cutter", heading_deg=sun_deg - sun_off_bow_deg),
                main=(0, 0.01),
                canvas=1,
                time_s=0,
            )
            position, target = (state.matrices[0] @ (x, -4, 9, 1) for x in (30, 0))
            image = renderer.render(state, Camera(position[:3], target[:3], 10), (64, 64))
            return np.median(np.reshape(image, (-1, 3)), axis=0)

        sunlit, edge_on, backlit = measure_colour(90), measure_colour(180), measure_colour(-90)
    assert min(sunlit.sum(), backlit.sum()) > 1.15 * edge_on.sum()
    assert backlit[0] - backlit[2] > sunlit[0] - sunlit[2] + 5
