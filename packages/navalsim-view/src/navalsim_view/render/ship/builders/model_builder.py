"""Accumulates the geometry and attachment points of one class's model."""

from attrs import Factory, define, frozen

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.rope_builder import RopeBuilder
from navalsim_view.render.ship.builders.sails import Sail
from navalsim_view.render.ship.builders.solid_builder import SolidBuilder
from navalsim_view.render.ship.geometry.joints import FIXED, Joint


@frozen(eq=False)
class Flag:
    head: Floats
    """The top of its hoist."""
    hoist_m: float
    fly_m: float
    halyard_m: float
    """The distance that it is lowered when the ship strikes."""
    joint: Joint = FIXED


@frozen(eq=False)
class ClimbPath:
    """The path by which sailors climb one mast, on its starboard side."""

    foot: Floats
    futtocks: Floats
    """The point at which the path leaves the lower shrouds for the rim of the top."""
    rim: Floats


@frozen(eq=False)
class AloftSlots:
    """The crew positions on one yard or on one mast's shrouds."""

    positions: Floats
    """Foot positions, in fill order."""
    mast_index: int
    joint: Joint = FIXED


@frozen(eq=False)
class Staysail:
    sail: Sail
    pieces: tuple[int, int]
    """The piece indices at the head and foot of its stay."""


@define
class ModelBuilder:
    """`solids` and `rigging` are drawn at any range, and `details` and `light_rigging` only at near range.

    `breakage` is drawn only for a ship that has lost a spar.
    """

    solids: SolidBuilder = Factory(lambda: SolidBuilder(fine=False))
    details: SolidBuilder = Factory(lambda: SolidBuilder(fine=True))
    breakage: SolidBuilder = Factory(lambda: SolidBuilder(fine=False))
    rigging: RopeBuilder = Factory(lambda: RopeBuilder(fine=False))
    light_rigging: RopeBuilder = Factory(lambda: RopeBuilder(fine=True))
    sails: list[Sail] = Factory(list)
    staysails: list[Staysail] = Factory(list)
    """The sails set by the staysail command. Jibs are in `sails`."""
    flags: list[Flag] = Factory(list)
    """The ensign comes first."""
    jury_ensign: Flag | None = None
    """The ensign's position after its gaff has fallen."""
    heads: list[Floats] = Factory(list)
    """For each mast, (3, 3): the top of its stump, its cap and its truck."""
    climb_paths: list[ClimbPath] = Factory(list)
    """One per mast, from forward to aft."""
    aloft_slots: list[AloftSlots] = Factory(list)
