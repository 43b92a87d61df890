"""Draws all the ships of a battle, batched by class."""

import moderngl

from navalsim_core import Features
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import NO_OVERLAYS, Overlays
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner, load_program, write_uniform
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship import guns, occlusion_fade
from navalsim_view.render.ship.batches import DrawBatch, ShipFrameData
from navalsim_view.render.ship.buffers import InstancedMesh, create_texture_array
from navalsim_view.render.ship.builders import sails
from navalsim_view.render.ship.chasers import shift_chase_guns
from navalsim_view.render.ship.crew.crew_renderer import BoarderRenderer, CrewRenderer
from navalsim_view.render.ship.flags import ensigns
from navalsim_view.render.ship.flags.flag_renderer import FlagRenderer
from navalsim_view.render.ship.gpu_resources import BattleResources
from navalsim_view.render.ship.poses import POSE

GL_CLIP_DISTANCE0 = 0x3000


class RigPrograms(ResourceOwner):
    """The shader programs for rigs. Dismasted ships use `wrecked` variants, so intact ones render faster."""

    def __init__(self, ctx: moderngl.Context, quality: Quality, *, wrecked: bool) -> None:
        super().__init__()

        def load_shader(name: str, vertex: str | None = None, *, faded: bool = False) -> moderngl.Program:
            defines = {"DETAIL": quality.detail, "FADED": faded} | ({"WRECKED": 1} if wrecked else {})
            return self.own(load_program(ctx, __package__, name, vertex=vertex, **defines))

        self.solid = load_shader("solid_colour", "solid")
        self.rope = load_shader("rope")
        self.flag = load_shader("flag")
        self.sail, self.faded_sail = load_shader("sail"), load_shader("sail", faded=True)
        self.faded_depth = load_shader("occlusion_fade_depth", "sail", faded=True)
        self.solid_shadow, self.sail_shadow = load_shader("shadow", "solid"), load_shader("shadow", "sail")


class ShipRenderer(ResourceOwner):
    """Each draw method uses the view in the currently bound `Frame` uniform block."""

    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__()
        self._ctx, self._quality = ctx, quality

        def load_shader(name: str, vertex: str | None = None) -> moderngl.Program:
            return self.own(load_program(ctx, __package__, name, vertex=vertex, DETAIL=quality.detail))

        self._planking, self._gun = load_shader("planking", "solid"), load_shader("solid_colour", "gun")
        self._rigs = [self.own(RigPrograms(ctx, quality, wrecked=False))]
        self._boarders: BoarderRenderer | None = None
        layers = sails.generate_layers()
        self._sail_textures = self.own(
            create_texture_array(ctx, sails.SIZE, len(layers), layers.tobytes(), quality)
        )
        self._guns = self.own(InstancedMesh(ctx, guns.build_mesh(), POSE, guns.MOUNT, guns.LOADING))
        self._flags = self.own(FlagRenderer(ctx, quality, load_shader("hoist")))
        self._crews = self.own(
            CrewRenderer(ctx, quality, load_shader("sailor"), load_shader("shadow", "sailor"))
        )
        self._frame: ShipFrameData | None = None
        self._batches: list[DrawBatch] = []

    def draw_shadows(self, state: InterpolatedState, camera: Camera) -> None:
        if not (frame := self._prepare_frame(state, camera)):
            return
        casters = frame.find_shadow_casters()
        batches = frame.build_batches(casters, use_near_lod=self._quality.detail > 0)
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for batch in batches:
            batch.draw_solids(self._get_programs(batch).solid_shadow, planking=True)
        if self._quality.detail > 0:
            self._crews.draw_shadows(state, frame.poses, frame.get_crews(casters))
        self._ctx.enable_only(moderngl.DEPTH_TEST)
        for batch in batches:
            batch.draw_sails(self._get_programs(batch).sail_shadow)

    def draw_reflections(self, state: InterpolatedState, camera: Camera) -> None:
        if frame := self._prepare_frame(state, camera):
            self._write_fade_uniforms(state, camera, NO_OVERLAYS)
            visible = frame.find_visible(self._ctx.fbo.viewport[2:])
            self._draw_hulls_and_sails(frame.build_batches(visible, use_near_lod=False))

    def draw(self, state: InterpolatedState, camera: Camera, overlays: Overlays = NO_OVERLAYS) -> None:
        """Draw the opaque parts: everything except rigging and faded sails."""
        self._batches = []
        if not (frame := self._prepare_frame(state, camera)):
            return
        visible = frame.find_visible(self._ctx.fbo.viewport[2:])
        faded_index = self._write_fade_uniforms(state, camera, overlays)
        self._batches = frame.build_batches(visible, use_near_lod=True, faded_index=faded_index)
        self._draw_hulls_and_sails(self._batches)
        if visible:
            self._draw_flags(frame, visible)
        if near := [index for index in visible if frame.lod_weights[index]]:
            self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            mounts, gun_indices, owners = frame.resources.guns.select(near)
            mounts = shift_chase_guns(state, frame.resources.chase_mounts, mounts, owners)
            self._gun["blend"] = state.blend
            loading = guns.pack_loading(state, gun_indices)
            self._guns.draw(self._gun, frame.poses.take(owners), mounts, loading)
            self._crews.draw(state, frame.poses, frame.get_crews(near))
            if self._boarders:
                self._boarders.draw(state, frame.poses, frame.get_crews(near))

    def draw_rigging(self) -> None:
        """Blend the ropes and faded sails of the last `draw` call over the scene and smoke."""
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._ctx.fbo.depth_mask = False
        for batch in sorted(self._batches, key=lambda batch: batch.faded):
            if batch.faded:
                self._draw_faded_sails(batch)
            batch.draw_ropes(self._get_programs(batch).rope)
        self._ctx.fbo.depth_mask = True

    def release(self) -> None:
        if self._frame:
            self._frame.resources.release()
        super().release()

    def _load_feature_programs(self, features: Features) -> None:
        """Compile the wreck and boarder shaders, each for the first battle whose `features` need it."""
        ctx, quality = self._ctx, self._quality
        if features.falling_masts and len(self._rigs) == 1:
            self._rigs.append(self.own(RigPrograms(ctx, quality, wrecked=True)))
        if features.boarding and not self._boarders:
            program = self.own(load_program(ctx, __package__, "sailor", DETAIL=quality.detail, BOARDERS=1))
            self._boarders = self.own(BoarderRenderer(ctx, quality, program))

    def _get_programs(self, batch: DrawBatch) -> RigPrograms:
        return self._rigs[batch.wreck is not None]

    def _draw_flags(self, frame: ShipFrameData, visible: list[int]) -> None:
        state, resources, ships = frame.state, frame.resources, frame.state.snapshot.ships
        unbatched = [index for index in visible if index in frame.wrecks or ships[index].prize_of]
        if batched := [index for index in visible if index not in unbatched]:
            self._flags.draw_ensigns(
                self._rigs[0].flag, state, frame.poses, resources.ensigns.select(batched)
            )
        for index in unbatched:
            program, ship_class = self._rigs[index in frame.wrecks].flag, resources.classes[index]
            if index in frame.wrecks:
                frame.wrecks[index].write_uniforms(program)
            instances = ensigns.pack_ship_flags(state, index, ship_class.halyards, ship_class.jury_halyard)
            self._flags.draw_ship_flags(program, frame.poses[index : index + 1], *instances)
        self._flags.draw_signals(state, frame.poses, resources.signal_halyards, resources.heads)

    def _write_fade_uniforms(self, state: InterpolatedState, camera: Camera, overlays: Overlays) -> int:
        """Write the occlusion fade uniforms. Return the index of the faded ship, or -1."""
        index, regions = occlusion_fade.compute_fade(state, camera, overlays) or (-1, [])
        for rig in self._rigs:
            rig.sail["faded_ship_index"] = index
            for program in (rig.sail, rig.faded_sail, rig.faded_depth) if regions else ():
                program["faded_ship_index"] = index
                write_uniform(program, "fade_regions", regions)
        return index

    def _draw_faded_sails(self, batch: DrawBatch) -> None:
        """Draw the sails of `batch` after a depth pre-pass, so that only the nearest one is blended."""
        target, programs = self._ctx.fbo, self._get_programs(batch)
        self._ctx.enable_direct(GL_CLIP_DISTANCE0)
        for program, depth in ((programs.faded_depth, True), (programs.faded_sail, False)):
            target.depth_mask, target.color_mask = depth, (not depth,) * 4
            target.use()  # moderngl applies `color_mask` only on `use`
            batch.draw_sails(program)
        self._ctx.disable_direct(GL_CLIP_DISTANCE0)

    def _draw_hulls_and_sails(self, batches: list[DrawBatch]) -> None:
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for batch in batches:
            batch.draw_planking(self._planking)
        for batch in batches:
            batch.draw_solids(self._get_programs(batch).solid, planking=False)
        self._ctx.enable_only(moderngl.DEPTH_TEST)
        self._sail_textures.use(TEXTURE_UNITS["sail_detail_map"])
        for batch in batches:
            batch.draw_sails(self._get_programs(batch).sail)

    def _prepare_frame(self, state: InterpolatedState, camera: Camera) -> ShipFrameData | None:
        """Return the cached frame data for `state` and `camera`, or None if there are no ships."""
        if not state.snapshot.ships:
            return None
        self._load_feature_programs(state.snapshot.features)
        frame = self._frame
        if frame is None or frame.state is not state or frame.camera != camera:
            resources = self._get_resources(state)
            resources.damage.update(state.snapshot)
            frame = self._frame = ShipFrameData.create(state, camera, resources, self._quality.detail)
        frame.resources.damage.bind_textures()
        return frame

    def _get_resources(self, state: InterpolatedState) -> BattleResources:
        particulars = [ship.particulars for ship in state.snapshot.ships]
        resources = self._frame.resources if self._frame else None
        if resources is None or resources.particulars != particulars:
            return BattleResources(self._ctx, self._quality, particulars, resources)
        # so that the next comparison succeeds quickly, by identity
        resources.particulars = particulars
        return resources
