"""The GPU resources for the ships of one battle."""

from functools import cached_property

import moderngl
import numpy as np

from navalsim_core import SIDES, ShipClass
from navalsim_view.render.gl import ResourceOwner
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship import guns
from navalsim_view.render.ship.buffers import (
    AttachmentInstances,
    InstanceBuffer,
    InstancedMesh,
    create_texture_array,
)
from navalsim_view.render.ship.chasers import pack_chase_mounts
from navalsim_view.render.ship.crew.slots import CrewSlots
from navalsim_view.render.ship.damage.damage_textures import DamageTextures
from navalsim_view.render.ship.damage.hull_decals import HullDecalMap
from navalsim_view.render.ship.damage.sail_decals import SailDecalMap
from navalsim_view.render.ship.flags import ensigns, hoists
from navalsim_view.render.ship.geometry.mesh import Mesh
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.livery.texture_generator import generate_liveries
from navalsim_view.render.ship.model.model import Meshes, Model
from navalsim_view.render.ship.model.sail_clearance import build_clearance_table
from navalsim_view.render.ship.poses import POSE


class LodMeshes(ResourceOwner):
    """A class's meshes at one level of detail."""

    def __init__(self, ctx: moderngl.Context, meshes: Meshes) -> None:
        super().__init__()
        self.meshes = meshes
        poses = self.own(InstanceBuffer(ctx, POSE))
        self.solid = self.own(InstancedMesh(ctx, meshes.solid, poses))
        self.sail = self.own(InstancedMesh(ctx, meshes.sail, poses))
        self.staysail = self.own(InstancedMesh(ctx, meshes.staysail, POSE))
        self.rope = self.own(InstancedMesh(ctx, meshes.rope, poses))


class ClassResources(ResourceOwner):
    """The GPU meshes and textures of one ship class."""

    def __init__(self, ctx: moderngl.Context, particulars: ShipClass, quality: Quality) -> None:
        super().__init__()
        model = Model.from_class(particulars)
        hull = model.hull
        self.hull_m = hull.length_m, hull.beam_m, hull.taffrail_m
        self.radius_m = 1.25 * max(hull.length_m, hull.beam_m, float(model.truck[2]))
        """The radius of the model's bounding sphere."""
        self.mounts, self.halyards = guns.pack_mounts(hull), ensigns.pack_halyards(model.flags)
        self.chase_mounts = pack_chase_mounts(hull, particulars)
        self.jury_halyard, self.heads = ensigns.pack_halyards((model.jury_ensign,)), model.heads
        self.breakage = self.own(InstancedMesh(ctx, model.breakage, POSE))
        self.signal_halyard = hoists.pack_halyard(hull, model.truck)
        self.crew_slots = CrewSlots.from_model(model)
        self.far, self.near = self.own(LodMeshes(ctx, model.far)), self.own(LodMeshes(ctx, model.near))
        pixels = b"".join(livery.tobytes() for livery in generate_liveries(hull))
        self.livery = self.own(create_texture_array(ctx, texture_layout.SIZE, len(SIDES), pixels, quality))
        self.hull_decals = HullDecalMap(hull)
        self.sail_decals = SailDecalMap(hull, model.far.sail)
        self._ctx, self.stays = ctx, model.stays
        self.clearance = self._create_clearance_texture(model.near.sail)

    @cached_property
    def staysail_clearance(self) -> moderngl.Texture:
        return self._create_clearance_texture(self.near.meshes.staysail)

    def _create_clearance_texture(self, sails: Mesh) -> moderngl.Texture:
        table = build_clearance_table(sails, self.near.meshes.rope)
        if not len(table):  # there are no sails, and OpenGL has no empty texture
            table = np.zeros((1, 1, 4), "f4")
        return self.own(self._ctx.texture((table.shape[1], table.shape[0]), 4, table, dtype="f4"))


class BattleResources(ResourceOwner):
    """The resources of one battle. Reuses the classes that it can from `previous`, and releases the rest."""

    def __init__(
        self,
        ctx: moderngl.Context,
        quality: Quality,
        particulars: list[ShipClass],
        previous: BattleResources | None,
    ) -> None:
        super().__init__()
        reusable = previous._by_class if previous else {}
        self._by_class: dict[ShipClass, ClassResources] = {
            key: reusable.pop(key) if key in reusable else ClassResources(ctx, key, quality)
            for key in dict.fromkeys(particulars)
        }
        if previous:
            previous.release()
        self.particulars = particulars
        self.classes = [self._by_class[key] for key in particulars]
        hulls = [entry.hull_decals for entry in self.classes]
        rigs = [entry.sail_decals for entry in self.classes]
        self.damage = self.own(DamageTextures(ctx, hulls, rigs))
        self.guns = AttachmentInstances([entry.mounts for entry in self.classes])
        self.chase_mounts = [entry.chase_mounts for entry in self.classes]
        self.ensigns = AttachmentInstances([entry.halyards for entry in self.classes])
        self.heads = [entry.heads for entry in self.classes]
        self.signal_halyards = np.concatenate([entry.signal_halyard for entry in self.classes])

    def release(self) -> None:
        while self._by_class:
            self._by_class.popitem()[1].release()
        super().release()
