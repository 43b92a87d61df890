"""Per-frame culling, LOD selection and batching of ships.

Plain loops are used because, for so few ships, NumPy's call overhead outweighs its speed.
"""

import math
from typing import NamedTuple

import moderngl

from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.numeric import ease_in_out
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.gl import TEXTURE_UNITS
from navalsim_view.render.ship.crew.crew_renderer import VisibleCrew
from navalsim_view.render.ship.geometry.mesh import Vertices
from navalsim_view.render.ship.gpu_resources import BattleResources, ClassResources, LodMeshes
from navalsim_view.render.ship.poses import pack_poses, pack_staysail_poses
from navalsim_view.render.ship.wreck import MAX_DRIFT_M, Wreck

LOD_FADE_M = ((82.0, 115.0), (190.0, 280.0), (320.0, 470.0))
"""By detail level, the range of view half-height at a ship's distance over which its details fade out."""
STAYSAIL_DROP = 0.4
"""The fall progress of a supporting spar at which a staysail is fully lowered."""


class DrawBatch(NamedTuple):
    """Ships that share instanced draw calls."""

    resources: ClassResources
    lod: LodMeshes
    poses: Vertices
    faded: bool
    """True if this ship's sails have an occlusion fade."""
    min_canvas: float
    max_canvas: float
    wreck: Wreck | None
    """Set for a ship that has lost a spar, which is always alone in its batch."""
    staysails: Vertices | None
    """The poses of the ships with staysails hoisted, or None."""

    def draw_planking(self, program: moderngl.Program) -> None:
        self.resources.livery.use(TEXTURE_UNITS["livery_map"])
        program["hull_m"] = self.resources.hull_m
        self.lod.solid.draw(program, self.poses, end=self.lod.meshes.planking_count)

    def draw_solids(self, program: moderngl.Program, *, planking: bool) -> None:
        meshes = self.lod.meshes
        first = 0 if planking else meshes.planking_count
        if self.wreck:
            self.wreck.write_uniforms(program)
            self.resources.breakage.draw(program, self.poses)
        end = meshes.count_solid_triangles(self.min_canvas)
        self.lod.solid.draw(program, self.poses, first=first, end=end)

    def draw_sails(self, program: moderngl.Program) -> None:
        self.resources.clearance.use(TEXTURE_UNITS["clearance_map"])
        if self.wreck:
            self.wreck.write_uniforms(program)
        self.lod.sail.draw(program, self.poses, end=self.lod.meshes.count_sail_triangles(self.max_canvas))
        if self.staysails is not None:
            self._draw_staysails(program, self.staysails)

    def _draw_staysails(self, program: moderngl.Program, rows: Vertices) -> None:
        self.resources.staysail_clearance.use(TEXTURE_UNITS["clearance_map"])
        if not self.wreck:
            self.lod.staysail.draw(program, rows)
            return
        stride = len(self.lod.meshes.staysail.triangles) // len(self.resources.stays)
        for i, pieces in enumerate(self.resources.stays):
            if hoisted := 1 - ease_in_out(self.wreck.states[pieces, 0].max() / STAYSAIL_DROP):
                row = rows.copy()
                row["state"][:, 0] *= hoisted
                self.lod.staysail.draw(program, row, first=i * stride, end=(i + 1) * stride)

    def draw_ropes(self, program: moderngl.Program) -> None:
        program["length_m"] = self.resources.hull_m[0]
        if self.wreck:
            self.wreck.write_uniforms(program)
        self.lod.rope.draw(program, self.poses)


class ShipFrameData(NamedTuple):
    """Data that all passes of one frame share. Each list has one entry per ship."""

    state: InterpolatedState
    camera: Camera
    resources: BattleResources
    detail: int
    poses: Vertices
    positions: list[list[float]]
    ranges_m: list[float]
    lod_weights: list[float]
    """From 0 (no near-range details) to 1 (all)."""
    canvas: list[float]
    staysails: list[float]
    wrecks: dict[int, Wreck]

    @classmethod
    def create(
        cls, state: InterpolatedState, camera: Camera, resources: BattleResources, detail: int
    ) -> ShipFrameData:
        positions = state.matrices[:, :3, 3].tolist()
        ranges_m = [math.dist(position, camera.position) for position in positions]
        half_height = math.tan(math.radians(camera.fov_deg) / 2)
        near_m, far_m = (limit_m / half_height for limit_m in LOD_FADE_M[detail])
        weights = [ease_in_out((far_m - range_m) / (far_m - near_m)) for range_m in ranges_m]
        poses, levels = pack_poses(state, weights), (state.canvas.tolist(), state.staysails.tolist())
        wrecks = {index: Wreck.from_state(state, index) for index in state.spar_falls}
        return cls(state, camera, resources, detail, poses, positions, ranges_m, weights, *levels, wrecks)

    def find_shadow_casters(self) -> list[int]:
        """Return the indices of ships whose shadows may fall near the camera's target."""
        x, y, _ = target = self.camera.target
        radius_m = 2.0 * max(math.dist(self.camera.position, target), 70.0)
        return [
            index
            for index, (ship_x, ship_y, _) in enumerate(self.positions)
            if math.hypot(ship_x - x, ship_y - y) < radius_m + self.resources.particulars[index].mast_height_m
        ]

    def find_visible(self, size: tuple[int, int]) -> list[int]:
        half_fov = math.atan(math.tan(math.radians(self.camera.fov_deg) / 2) * size[0] / size[1])
        cos = math.cos(half_fov)
        sin = math.sin(half_fov)
        (camera_x, camera_y, camera_z) = self.camera.position
        (right_x, right_y, _), _, (ahead_x, ahead_y, ahead_z) = self.camera.axes.tolist()
        visible = []
        for index, (x, y, z) in enumerate(self.positions):
            x, y, z = x - camera_x, y - camera_y, z - camera_z
            outside_m = abs(x * right_x + y * right_y) * cos - (x * ahead_x + y * ahead_y + z * ahead_z) * sin
            if outside_m < self.resources.classes[index].radius_m + MAX_DRIFT_M * (index in self.wrecks):
                visible.append(index)
        return visible

    def get_crews(self, indices: list[int]) -> list[VisibleCrew]:
        height_per_m = 2 * math.tan(math.radians(self.camera.fov_deg) / 2)
        return [
            VisibleCrew(
                index,
                self.resources.classes[index].crew_slots,
                height_per_m * max(self.ranges_m[index], 1),
                self.wrecks[index].fallen if index in self.wrecks else frozenset(),
            )
            for index in indices
        ]

    def build_batches(
        self, indices: list[int], *, use_near_lod: bool, faded_index: int = -1
    ) -> list[DrawBatch]:
        classes, ships = self.resources.classes, self.state.snapshot.ships
        near = {index for index in indices if self.lod_weights[index]} if use_near_lod else set()
        if self.detail > 0:
            # On a GPU draw calls cost more than triangles, so far ships join a near batch of their class.
            near_classes = {classes[index] for index in near}
            near = {index for index in indices if classes[index] in near_classes}
        groups: dict[tuple[ClassResources, bool, bool, int], list[int]] = {}
        for index in indices:
            wreck_index = index if index in self.wrecks else -1
            key = classes[index], index in near, index == faded_index, wreck_index
            groups.setdefault(key, []).append(index)
        batches = []
        for (resources, is_near, faded, wreck_index), group in groups.items():
            low, high = math.inf, 0.0
            for index in group:
                # On a ship that has struck, furled sails hang loose and must be drawn.
                level, loose = self.canvas[index], ships[index].struck_at_s is not None
                low, high = min(low, level), math.inf if loose else max(high, level)
            if wreck := self.wrecks.get(wreck_index):
                low, high = 0.0, math.inf
            lod = resources.near if is_near else resources.far
            rows, staysails = self.poses.take(group), self._get_staysail_poses(group)
            batches.append(DrawBatch(resources, lod, rows, faded, low, high, wreck, staysails))
        return batches

    def _get_staysail_poses(self, group: list[int]) -> Vertices | None:
        if indices := [index for index in group if self.staysails[index]]:
            return pack_staysail_poses(self.poses.take(indices), [self.staysails[index] for index in indices])
        return None
