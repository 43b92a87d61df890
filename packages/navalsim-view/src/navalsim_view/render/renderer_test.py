import gc

import moderngl
import numpy as np
import pytest

from navalsim_core import SIDES, Battle, Setup, ShipSetup
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.camera.zoom_views import create_orbit_camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.quality import Quality
from navalsim_view.render.renderer import Renderer
from navalsim_view.testing.pixels import create_loaded_duel, fire_broadside

pytestmark = pytest.mark.needs_gl

LOW, SIZE = Quality.from_name("low"), (192, 108)


def create_broadside_scene():
    battle = create_loaded_duel(range_m=90)
    fire_broadside(battle)
    battle.run(seconds=1)
    state = InterpolatedState.from_snapshot(battle.snapshot())
    return state, create_chase_camera(state, 0, FreeLookOffset())


def render_image(state, camera, quality):
    with OffscreenRenderer.open(quality) as renderer:
        return renderer.render(state, camera, SIZE)


def test_rendering_never_changes_the_digest():
    rendered = create_loaded_duel()
    fire_broadside(rendered)
    control = rendered.fork()
    with OffscreenRenderer.open(LOW) as renderer:
        for _ in range(20):
            before = rendered.snapshot()
            rendered.step()
            state = InterpolatedState(before, rendered.snapshot(), 0.5)
            renderer.render(state, create_chase_camera(state, 0, FreeLookOffset()), SIZE)
    control.run(seconds=1)
    assert rendered.digest() == control.digest()


def test_frame_is_independent_of_earlier_frames():
    state, camera = create_broadside_scene()
    expected = render_image(state, camera, LOW)
    other = InterpolatedState.from_snapshot(
        Battle(Setup.from_link("navalsim://battle?crown=cutter,brig&cabal=first-rate")).snapshot()
    )
    with gl.create_context() as ctx:
        renderer, target = Renderer(ctx, LOW), ctx.simple_framebuffer(SIZE)
        renderer.draw(
            ctx.simple_framebuffer((77, 131)), other, create_chase_camera(other, 2, FreeLookOffset())
        )
        renderer.draw(target, other, create_chase_camera(other, 0, FreeLookOffset()))
        renderer.draw(target, state, camera)
        assert ctx.error == "GL_NO_ERROR"
        assert gl.read_image(target) == expected


def test_new_battles_and_resizing_leak_no_gl_objects():
    with gl.create_context() as ctx:
        targets = [ctx.simple_framebuffer(size) for size in (SIZE, (64, 64), SIZE)]
        ctx.gc_mode = "context_gc"  # collects unreleased objects in `ctx.objects`
        renderer = Renderer(ctx, LOW)
        for target, enemy in zip(targets, ("brig", "cutter,cutter", "cutter"), strict=True):
            link = f"navalsim://battle?crown=cutter&cabal={enemy}"
            state = InterpolatedState.from_snapshot(Battle(Setup.from_link(link)).snapshot())
            renderer.draw(target, state, create_chase_camera(state, 0, FreeLookOffset()))
        renderer.release()
        del renderer
        gc.collect()
        assert {type(dropped) for dropped in ctx.objects} == {moderngl.InvalidObject}


def test_last_ship_of_largest_battle_is_drawn():
    ships = [ShipSetup("cutter", side) for side in SIDES for _ in range(64)]
    state = InterpolatedState.from_snapshot(Battle(Setup(ships=ships)).snapshot())
    image = render_image(state, create_orbit_camera(state, 127, 90, 50, 10), LOW)
    red, _, blue = np.asarray(image, dtype=int)[20:70, 70:120].T
    assert np.mean(red > blue) > 0.1


@pytest.mark.parametrize("name", ["medium", "high"])
def test_every_quality_shows_the_same_scene(name):
    state, camera = create_broadside_scene()
    low, better = (
        np.asarray(render_image(state, camera, quality).reduce(6), dtype=int)
        for quality in (LOW, Quality.from_name(name))
    )
    assert low.std() > 30
    assert 0 < np.abs(low - better).mean() < 6
