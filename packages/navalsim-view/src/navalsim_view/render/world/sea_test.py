import moderngl
import numpy as np
import pytest

from navalsim_core import Battle, Setup
from navalsim_view.camera.camera import FAR_M, Camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.frame_uniforms import FrameUniforms, get_near_plane_m
from navalsim_view.render.quality import Quality
from navalsim_view.render.world.sea import Sea

pytestmark = pytest.mark.needs_gl


def create_empty_state(seconds):
    battle = Battle(Setup(ships=[]))
    battle.run(seconds=seconds)
    return InterpolatedState.from_snapshot(battle.snapshot())


def render_depths(ctx, state, camera, size, quality):
    depth = ctx.depth_texture(size)
    target = ctx.framebuffer(depth_attachment=depth)
    target.use()
    target.clear()
    ctx.enable_only(moderngl.DEPTH_TEST)
    uniforms = FrameUniforms(ctx, shadow_texels=1)
    uniforms.update(state, camera, size)
    uniforms.bind_camera_view()
    Sea(ctx, Quality.from_name(quality)).draw(state, camera)
    return np.frombuffer(depth.read(), "f4")


# The `low` mesh is too coarse for the three shortest waves, whose amplitudes sum to 0.4 m.
@pytest.mark.parametrize(("quality", "tolerance_m"), [("low", 0.4), ("high", 0.05)])
def test_rendered_surface_matches_swell_height(quality, tolerance_m):
    state = create_empty_state(3600)
    camera = Camera((9000, -4000, 50), (9080, -3960, 0), fov_deg=15)
    size = (96, 64)
    with gl.create_context() as ctx:
        depths = render_depths(ctx, state, camera, size, quality)

    y, x = (np.indices(size[::-1]).reshape(2, -1) + 0.5) / np.array(size[::-1])[:, None]
    world = np.linalg.solve(
        camera.get_view_projection(size), 2 * np.array([x, y, depths, np.ones_like(x)]) - 1
    )
    rendered = (world[:3] / world[3]).T
    expected = state.swell.get_height_m(rendered[:, :2], state.time_s)
    assert np.corrcoef(rendered[:, 2], expected)[0, 1] > 0.9
    assert np.abs(rendered[:, 2] - expected).max() < tolerance_m


def test_telescope_view_has_distant_swell_and_precise_depth():
    state, camera, size = create_empty_state(60), Camera((0, 0, 12), (600, 300, 0), fov_deg=2), (96, 256)
    with gl.create_context() as ctx:
        depths = render_depths(ctx, state, camera, size, "low").reshape(size[::-1])[96:160]
    near_m = get_near_plane_m(camera)
    distance_m = near_m / (1 - depths.astype(float) * (1 - near_m / FAR_M))
    assert (distance_m.max() ** 2 / near_m) / 2**24 < 0.005  # depth resolution in metres

    across, up = np.indices(size[::-1])[::-1, 96:160] + 0.5 - np.array(size)[:, None, None] / 2
    rays = np.stack([across, up, np.full_like(up, camera.get_focal_length_px(size))], axis=-1) @ camera.axes
    rendered = (camera.position + rays * distance_m[..., None] / camera.get_focal_length_px(size)).reshape(
        -1, 3
    )
    assert np.corrcoef(rendered[:, 2], state.swell.get_height_m(rendered[:, :2], state.time_s))[0, 1] > 0.6


def test_the_horizon_is_level_and_does_not_shimmer():
    camera, size = Camera((0, 0, 50), (0, 1000, 50)), (320, 180)
    with OffscreenRenderer.open(Quality.from_name("low")) as renderer:
        images = [renderer.render(create_empty_state(time_s), camera, size) for time_s in (9, 9.05)]
    first, second = (np.asarray(image.convert("L"), dtype=int) for image in images)
    assert np.all(first[89] > first[90] + 8)
    assert np.abs(first - second)[85:100].max() <= 4
    assert np.abs(first - second)[150:].max() > 4
