"""Renders the 3D view. A frame depends only on its `FrameInput`, never on earlier frames."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import NO_OVERLAYS, Overlays
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.effect_renderer import EffectRenderer
from navalsim_view.render.effects.smoke_composite import SmokeCompositePass
from navalsim_view.render.frame_uniforms import FrameUniforms
from navalsim_view.render.gl import SCRATCH_UNIT, TEXTURE_UNITS, ResourceOwner
from navalsim_view.render.noise_textures import NoiseTextures
from navalsim_view.render.quad_batch import FullScreenPass
from navalsim_view.render.quality import Quality
from navalsim_view.render.render_targets import RenderTargets
from navalsim_view.render.ship.ship_renderer import ShipRenderer
from navalsim_view.render.world.range_rings import RangeRingRenderer
from navalsim_view.render.world.sea import Sea
from navalsim_view.render.world.sky.sky import Sky
from navalsim_view.render.world.wakes import WakeRenderer


class Renderer(ResourceOwner):
    """Runs the render passes for any battle state and viewport size."""

    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__()
        self._ctx, self._quality = ctx, quality
        ctx.default_texture_unit = SCRATCH_UNIT
        self._uniforms = self.own(FrameUniforms(ctx, quality.shadow_texels))
        self._noise = self.own(NoiseTextures(ctx, quality.detail))
        self._sky = self.own(Sky(ctx, quality.detail))
        self._sea = self.own(Sea(ctx, quality))
        self._wakes = self.own(WakeRenderer(ctx, quality.detail))
        self._rings = self.own(RangeRingRenderer(ctx, quality.detail))
        self._ships = self.own(ShipRenderer(ctx, quality))
        self._effects = self.own(EffectRenderer(ctx, quality))
        self._shadow_map = self.own(ctx.depth_texture((quality.shadow_texels, quality.shadow_texels)))
        self._shadow_map.repeat_x = self._shadow_map.repeat_y = False
        self._shadows = self.own(ctx.framebuffer(depth_attachment=self._shadow_map))
        self._smoke_composite = self.own(SmokeCompositePass(ctx))
        self._post_process = self.own(FullScreenPass(ctx, __package__, "post_process"))
        self._targets = RenderTargets(ctx, quality, (1, 1))

    def draw(
        self,
        target: moderngl.Framebuffer,
        state: InterpolatedState,
        camera: Camera,
        overlays: Overlays = NO_OVERLAYS,
    ) -> None:
        """Fill the viewport of `target`, and leave it bound with depth testing, culling and blending off."""
        if self._targets.target_size != (size := target.viewport[2:]):
            self._targets.release()
            self._targets = RenderTargets(self._ctx, self._quality, size)
        self._uniforms.update(state, camera, self._targets.size)
        self._targets.bind_textures()
        self._noise.bind_textures()
        events, clouds = (
            source.collect_instances(state, camera, size[0] / size[1])
            for source in (self._effects, self._sky)
        )

        self._draw_shadows(state, camera)
        self._ctx.enable_only(moderngl.NOTHING)
        if not self._sky.is_baked_for(hour := state.snapshot.hour):
            self._uniforms.bind_clear_sky(hour)
            self._sky.bake(hour)
        self._sky.bind_textures()
        self._draw_reflections(state, camera, events, clouds)
        self._uniforms.bind_camera_view()
        self._draw_wake_map(state, events)
        self._draw_world(state, camera, overlays, clouds)
        self._draw_ships(state, camera, overlays)
        self._draw_transparent(state, events, overlays.target_index)

        self._ctx.enable_only(moderngl.NOTHING)
        self._ctx.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        target.use()
        self._post_process.draw()

    def release(self) -> None:
        self._targets.release()
        super().release()

    def _draw_shadows(self, state: InterpolatedState, camera: Camera) -> None:
        self._uniforms.bind_sun_view()
        self._begin_pass(self._shadows, moderngl.DEPTH_TEST)
        self._ships.draw_shadows(state, camera)
        self._shadow_map.use(TEXTURE_UNITS["shadow_map"])

    def _draw_reflections(
        self, state: InterpolatedState, camera: Camera, events: Floats, clouds: Floats
    ) -> None:
        if self._targets.reflection:
            self._uniforms.bind_reflection_view()
            self._begin_pass(self._targets.reflection, moderngl.DEPTH_TEST)
            with self._blend_onto(self._targets.reflection, depth_test=False):
                self._sky.draw_clouds(clouds)
            self._ships.draw_reflections(state, camera)
            with self._blend_onto(self._targets.reflection):
                self._effects.draw_reflections(events)

    def _draw_wake_map(self, state: InterpolatedState, events: Floats) -> None:
        self._begin_pass(self._targets.wakes, moderngl.BLEND)
        self._ctx.blend_equation = moderngl.MAX, moderngl.MAX
        self._wakes.draw(state)
        self._effects.draw_wake_map(events)
        self._ctx.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD

    def _draw_world(
        self, state: InterpolatedState, camera: Camera, overlays: Overlays, clouds: Floats
    ) -> None:
        self._begin_pass(self._targets.scene, moderngl.NOTHING)
        self._sky.draw_backdrop()
        with self._blend_onto(self._targets.scene, depth_test=False):
            self._sky.draw_overcast(state)
            self._sky.draw_clouds(clouds)
        self._ctx.enable_only(moderngl.DEPTH_TEST)
        self._ctx.depth_func = "<="
        self._sea.draw(state, camera)
        with self._blend_onto(self._targets.scene, depth_test=False):
            self._rings.draw(state, overlays)

    def _draw_ships(self, state: InterpolatedState, camera: Camera, overlays: Overlays) -> None:
        self._ships.draw(state, camera, overlays)
        self._targets.resolve()

    def _draw_transparent(self, state: InterpolatedState, events: Floats, target_index: int | None) -> None:
        self._targets.smoke.clear()
        with self._blend_onto(self._targets.smoke):
            self._effects.draw_particles(state, events, target_index)
        if len(events):
            self._smoke_composite.update_tiles()
            with self._blend_onto(self._targets.resolved, depth_test=False):
                self._smoke_composite.draw()
        with self._blend_onto(self._targets.resolved):
            self._effects.draw_streaks(state, events)
            self._ships.draw_rigging()

    def _begin_pass(self, framebuffer: moderngl.Framebuffer, flags: int) -> None:
        framebuffer.use()
        framebuffer.clear()
        self._ctx.enable_only(flags)

    @contextmanager
    def _blend_onto(self, framebuffer: moderngl.Framebuffer, depth_test: bool = True) -> Iterator[None]:
        """Bind `framebuffer` with premultiplied-alpha blending and depth writes disabled."""
        framebuffer.use()
        framebuffer.depth_mask = False
        self._ctx.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST * depth_test)
        self._ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        yield
        framebuffer.depth_mask = True
