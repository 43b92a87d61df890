"""Sampling and rendering of a scene's frames with the game's own simulation and renderer."""

import math
from collections.abc import Generator, Iterable, Iterator

from attrs import evolve
from PIL import Image

from navalsim_core import STEP_S, Battle, Scene, load_rules
from navalsim_tools.studio.cameras import ChaseCameraCache, compute_view
from navalsim_tools.studio.render_settings import RenderSettings
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import Quality
from navalsim_view.ui.builder.builder_panel import create_backdrop_camera
from navalsim_view.ui.hud.state import HudState


def sample_states(scene: Scene, times_s: Iterable[float]) -> Iterator[tuple[float, InterpolatedState]]:
    """Yield each of the ascending `times_s` with its state, interpolated between steps as in the game."""
    battle = Battle.replay(scene, check_pins=False)  # the command line reports a missed pin
    before = after = battle.snapshot()
    for time_s in times_s:
        steps = round(time_s / STEP_S, 6)  # so that 0.15 s is exactly 3 steps
        if (step_count := math.ceil(steps) - after.step) > 0:
            battle.run(seconds=(step_count - 1) * STEP_S)
            before = battle.snapshot() if step_count > 1 else after
            battle.step()
            after = battle.snapshot()
        yield time_s, InterpolatedState(before, after, 1 - (after.step - steps))


def render_frames(scene: Scene, times_s: Iterable[float], settings: RenderSettings) -> Generator[Image.Image]:
    """Lazily yield a rendered image of `scene` for each of the ascending `times_s`."""
    quality, scale = Quality.from_name(settings.quality), settings.supersample
    quality = evolve(quality, max_pixels=quality.max_pixels and quality.max_pixels * scale**2)
    size, rules = (settings.size[0] * scale, settings.size[1] * scale), scene.rules or load_rules()
    cache, hud_state = ChaseCameraCache(), HudState()
    with OffscreenRenderer.open(quality) as capture:
        for time_s, state in sample_states(scene, times_s):
            camera, ship, hud = compute_view(scene, state, time_s, cache)
            screen = settings.screen or ("hud" if hud else None)
            if screen == "builder":
                camera = create_backdrop_camera(state, ship)
            yield capture.render(
                state,
                camera,
                size,
                screen,
                ship_index=ship,
                setup=scene.setup,
                rules=rules,
                hud_state=hud_state,
            ).reduce(scale)
