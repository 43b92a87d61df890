import numpy as np
import pytest

from navalsim_core import Battle, Setup, ShipSetup
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import Overlays
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.quality import Quality
from navalsim_view.render.renderer import Renderer

pytestmark = pytest.mark.needs_gl

SIZE = (240, 240)
CAMERA = Camera((0, -140, 34), (0, 300, 12), 24)
OWN, AHEAD, ABEAM = range(3)


def create_state(own_x_m=0, enemy_y_m=300):
    """Return a state with the player under full sail, one enemy dead ahead and another far abeam."""
    poses = (("crown", own_x_m, 0, 0), ("cabal", 0, enemy_y_m, 90), ("cabal", 900, 0, 0))
    ships = [
        ShipSetup(
            "frigate", side, commander="player", x_m=x, y_m=y, heading_deg=deg, sail="full", frozen=True
        )
        for side, x, y, deg in poses
    ]
    return InterpolatedState.from_snapshot(Battle(Setup(ships=ships)).snapshot())


@pytest.fixture(scope="module", params=["low", "medium"])
def pixel_renderer(request):
    with gl.create_context() as ctx:
        renderer, target = Renderer(ctx, Quality.from_name(request.param)), ctx.simple_framebuffer(SIZE)

        def render_pixels(state, overlays):
            renderer.draw(target, state, CAMERA, overlays)
            return np.asarray(gl.read_image(target), float)

        yield render_pixels


def crop_around(pixels, point, half_size):
    x, y, _ = CAMERA.project(point, SIZE).round().astype(int)
    return pixels[y - half_size[1] : y + half_size[1], x - half_size[0] : x + half_size[0]]


def test_sails_fade_only_where_they_occlude_target(pixel_renderer):
    opaque = pixel_renderer(create_state(), Overlays())
    faded = pixel_renderer(create_state(), Overlays(OWN, AHEAD))
    clear = pixel_renderer(create_state(-500), Overlays())
    opaque_error, faded_error = (
        crop_around(abs(pixels - clear), (0, 300, 8), (20, 10)) for pixels in (opaque, faded)
    )
    assert 0 < np.median(faded_error) < 0.35 * np.median(opaque_error)
    assert not crop_around(faded - opaque, (0, 0, 8), (40, 8)).any()


def test_sails_stay_opaque_when_target_is_not_occluded(pixel_renderer):
    assert np.array_equal(
        pixel_renderer(create_state(), Overlays(OWN, ABEAM)), pixel_renderer(create_state(), Overlays())
    )


def test_target_sails_fade_where_they_occlude_own_ship(pixel_renderer):
    state, alone = create_state(enemy_y_m=-60), create_state(enemy_y_m=-500)
    opaque_error, faded_error = (
        crop_around(
            abs(pixel_renderer(state, overlays) - pixel_renderer(alone, Overlays())), (0, 0, 22), (30, 30)
        ).mean()
        for overlays in (Overlays(), Overlays(OWN, AHEAD))
    )
    assert faded_error < 0.6 * opaque_error


def test_fade_over_previous_target_ends_gradually(pixel_renderer):
    state = create_state()
    opaque, faded = pixel_renderer(state, Overlays()), pixel_renderer(state, Overlays(OWN, AHEAD))
    frames = [
        pixel_renderer(state, Overlays(OWN, ABEAM, previous_target_index=AHEAD, target_blend=blend))
        for blend in (0, 0.5, 1)
    ]
    assert np.array_equal(frames[0], faded)
    assert 0.3 < abs(frames[1] - opaque).sum() / abs(faded - opaque).sum() < 0.8
    assert np.array_equal(frames[2], opaque)
