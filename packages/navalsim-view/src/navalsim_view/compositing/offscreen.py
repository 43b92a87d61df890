"""Renders complete frames without a display, identical to the game's. All screenshots use this module."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import moderngl
from PIL import Image

from navalsim_core import EXTENDED_SIGNALS, NavalsimError, Rules, Setup
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import NO_OVERLAYS, FrameInput, Overlays, get_range_rings
from navalsim_view.camera.targeting import select_target
from navalsim_view.compositing.compositor import FrameCompositor
from navalsim_view.input.bindings import Action
from navalsim_view.input.settings import Settings
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.gl import ResourceOwner
from navalsim_view.render.quality import Quality
from navalsim_view.ui.battle import pause_panel
from navalsim_view.ui.builder.builder_panel import START, BuilderPanel
from navalsim_view.ui.controls.controls_panel import create_controls_panel
from navalsim_view.ui.draw.draw_list import DrawList, UiContext
from navalsim_view.ui.hud import hud
from navalsim_view.ui.hud.state import HudState
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets.buttons import BACK

SCREENS = ("hud", "signals", "pause", "controls", "builder")


class OffscreenRenderer(ResourceOwner):
    """Renders any number of images in one OpenGL context."""

    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__()
        self._ctx, self._quality = ctx, quality
        self._compositor = self.own(FrameCompositor(ctx, quality))
        self._ui = UiContext()

    @classmethod
    @contextmanager
    def open(cls, quality: Quality) -> Iterator[Self]:
        """Yield a renderer with its own headless context."""
        with gl.create_context() as ctx:
            yield cls(ctx, quality)

    def render(
        self,
        state: InterpolatedState,
        camera: Camera,
        size: tuple[int, int],
        screen: str | None = None,
        *,
        ship_index: int = 0,
        setup: Setup | None = None,
        rules: Rules | None = None,
        hud_state: HudState | None = None,
    ) -> Image.Image:
        """Render the 3D view with `screen` (one of `SCREENS`, or None) over it.

        The HUD shows `ship_index`, and the builder shows `setup`. Pass one `hud_state` for all frames of a
        video to keep label positions stable.
        """
        overlays, snapshot = NO_OVERLAYS, state.snapshot
        if screen not in (None, "builder"):
            overlays = Overlays(
                ship_index, select_target(snapshot, ship_index), get_range_rings(snapshot, ship_index)
            )
        frame = FrameInput(state, camera, overlays)

        def draw_screen(ui: DrawList) -> None:
            panel = pause_panel.PausePanel(
                {"Paused": pause_panel.create_battle_buttons()}, Settings(self._quality.name)
            )
            persistent_state = hud_state or HudState()
            if screen in ("hud", "signals", "pause"):
                model = _create_view_model(state, ship_index, screen)
                popups = {pause_panel.POPUP: panel.size} if screen == "pause" else None
                hud.draw_hud(ui, frame, model, persistent_state, popups)
            if screen == "pause":
                ui.focus = pause_panel.RESUME
                panel.draw(ui, persistent_state.popups.rects[pause_panel.POPUP])
            elif screen == "controls":
                ui.focus = BACK
                create_controls_panel(ui.bounds, snapshot.features).draw(ui, ui.bounds)
            elif screen == "builder" and setup and rules:
                ui.focus = START
                BuilderPanel(setup, rules.under(setup.ruleset)).draw(ui, ui.bounds)
            elif screen not in (None, "hud", "signals"):
                expected = f"one of {', '.join(SCREENS)}, and 'builder' requires setup and rules"
                raise NavalsimError(f"screen is {screen!r}; expected {expected}")

        self._ui.size = size
        return self.render_frame(frame, self._ui.build_draw_list(draw_screen))

    def render_frame(self, frame: FrameInput | None, draw_list: DrawList) -> Image.Image:
        """Render `frame` with `draw_list` over it, and return the image."""
        resources = ResourceOwner()
        try:
            target = resources.own(
                self._ctx.framebuffer(resources.own(self._ctx.renderbuffer(draw_list.size)))
            )
            self._compositor.draw(target, frame, draw_list)
            return gl.read_image(target)
        finally:
            resources.release()


def _create_view_model(state: InterpolatedState, ship_index: int, screen: str) -> HudViewModel:
    ship = state.snapshot.ships[ship_index]
    signal = state.snapshot.squadron(ship.side).signal
    cursor = EXTENDED_SIGNALS.index(signal or EXTENDED_SIGNALS[0]) if screen == "signals" else None
    return HudViewModel(
        ship_index,
        commanding=ship.active,
        signal_cursor=cursor,
        paused=screen == "pause",
        can_fast_forward=True,
        strike_notice=ship.struck,
        used_actions=frozenset([Action.SIGNALS] if screen == "signals" else []),
        clock_s=state.time_s,
    )
