"""Builds fore-and-aft sails and their spars: gaff-rigged masts, spankers, headsails and staysails."""

import numpy as np
from attrs import evolve, frozen

from navalsim_core import ShipClass
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.model_builder import (
    AloftSlots,
    ClimbPath,
    Flag,
    ModelBuilder,
    Staysail,
)
from navalsim_view.render.ship.builders.sails import create_gaff_sail, create_triangular_sail
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.joints import FIXED, Joint, JointGroup
from navalsim_view.render.ship.geometry.mesh import FORWARD, STARBOARD, UP, lerp, stack_xyz
from navalsim_view.render.ship.livery.texture_layout import BLACK, SPAR
from navalsim_view.render.ship.model.masts import (
    CLIMB_OFFSET_M,
    Mast,
    add_banded_spar,
    add_channel,
    add_mast_spar,
    add_shrouds,
    add_wooldings,
    get_stay_point,
    interleave_mirrored,
)

STAYSAIL_OFFSET_M = 0.25
"""The drop from a stay to its staysail's straight luff, which must clear the stay's sag. Tuned visually."""
MAX_STAYSAIL_STAGE = 0.3
"""Staysails start to rise at staggered values of `Ship.staysails`, up to this. Tuned visually."""


def add_staysail(
    parts: ModelBuilder,
    stay: tuple[Floats, Floats],
    ends: tuple[Joint, Joint],
    luff: tuple[float, float],
    clew: Floats,
    gain: float = 1.0,
) -> None:
    """Add a staysail on `stay` (head, foot), with its luff between the fractions `luff` of the way down.

    Its swing angle is `gain` times that of the jibs.
    """
    peak, tack = get_stay_point(*stay, luff) - STAYSAIL_OFFSET_M * UP
    stage = MAX_STAYSAIL_STAGE * (0.618 * len(parts.staysails) % 1)
    sheet = Joint(JointGroup.JIB, tack[1], gain, stage, piece=ends[0].piece)
    sail = create_triangular_sail(tack, peak, clew, sheet)
    parts.staysails.append(Staysail(sail, (ends[0].piece, ends[1].piece)))


GAFF_RAKE = 0.075
"""The slope of a gaff-rigged mast. A square-rigged mast on the same ship has slightly less."""
GAFF_SAG = 1.18
"""A gaff's swing angle divided by its boom's."""
SHROUDS_AHEAD = 0.09
"""The forward offset of a gaff-rigged mast's first shroud, in hull lengths."""
JIB_OFFSET_M = 0.12
"""The gap between a stay and the luff of its jib."""


@frozen(eq=False)
class GaffMast:
    """A lower mast and a topmast."""

    name: str
    axis: Mast
    masthead_m: float
    """The length of the lower mast above its hounds."""

    @classmethod
    def from_plan(cls, hull: HullSurface, particulars: ShipClass, index: int) -> GaffMast:
        """Create mast `index`. `mast_plan` gives the cap height, and the spar proportions give the hounds."""
        plan, below_hounds = particulars.mast_plan[index], 1 / (1 + particulars.spars["masthead"])
        radius_m = 0.015 * below_hounds * max(plan.cap_m - hull.decks.waist_m, 0) + 0.04
        axis = Mast.from_plan(hull, particulars, index, GAFF_RAKE, radius_m)
        return cls(plan.name, axis, (1 - below_hounds) * (axis.cap_m - axis.foot[2]))

    @property
    def hounds_m(self) -> float:
        return self.axis.cap_m - self.masthead_m

    @property
    def collars(self) -> Floats:
        """The attachment points of its stays, lowest first."""
        axis = self.axis
        return axis.get_point(
            [self.hounds_m, axis.cap_m + 0.55 * (axis.truck_m - axis.cap_m), axis.truck_m - 0.5]
        )

    @property
    def leads(self) -> Floats:
        """The attachment points for the braces of the mast ahead."""
        return np.vstack([self.axis.get_point(self.hounds_m - 2), self.collars])


def rig_gaff_mast(
    parts: ModelBuilder, hull: HullSurface, particulars: ShipClass, mast: GaffMast, abaft: Mast | None
) -> None:
    """Add `mast` with its gaff sail and gaff topsail. The boom is shortened to clear the mast `abaft`."""
    spars, length, axis = particulars.spars, hull.length_m, mast.axis
    _add_pole_mast(parts, hull, axis, mast.hounds_m)
    max_boom_m = axis.foot[1] - (abaft.foot[1] + SHROUDS_AHEAD * length + 0.5 if abaft else -0.75 * length)
    throat, peak, gaff = rig_gaff(
        parts,
        hull,
        axis,
        mast.hounds_m - 0.5,
        min(spars["boom"] * length, max_boom_m),
        particulars,
        mast.masthead_m,
        has_ensign=abaft is None,
        group=JointGroup.FORE_BOOM if mast.name == "fore" else JointGroup.BOOM,
    )
    head = axis.get_point(axis.truck_m - 0.1 * spars["mast"] * hull.beam_m)
    aloft = evolve(gaff, stage=1.2, piece=axis.upper.piece)
    parts.sails.append(create_triangular_sail(throat + 0.3 * UP, head, peak + 0.2 * UP, aloft))


def add_running_bowsprit(
    parts: ModelBuilder, hull: HullSurface, particulars: ShipClass, mast: GaffMast
) -> None:
    """Add the bowsprit of a gaff-rigged fore `mast`, with a foresail, jib and jib topsail."""
    spars, length, fore = particulars.spars, hull.length_m, mast.axis
    stem = hull.get_point(1.0, float(hull.decks.get_rail_m(length)))
    # The proportion assumes a mast well aft, so shorten it for a schooner's foremast.
    scale = min(0.3 + 2 * (0.5 - fore.foot[1] / length), 1.0)
    tip = stem + stack_xyz(0, scale * spars["bowsprit"] * length, 0.05 * length)
    add_banded_spar(parts, hull.get_deck_point(0, 0.33 * length, 0.5), tip, (0.8 * fore.radius_m, 0.1), 0.93)
    parts.rigging.add_rope(tip, hull.get_point(1.0, 0.3), 0.06)
    parts.rigging.add_rope(tip, hull.get_point(0.6, hull.decks.waist_m), 0.04, mirrored=True)
    truck = mast.collars[-1]
    parts.rigging.add_rope(truck, tip, 0.035, joints=(fore.upper, FIXED))
    clew = lerp(fore.get_point(fore.cap_m), tip, 0.3) + 0.4 * UP
    add_staysail(parts, (truck, tip), (fore.upper, FIXED), (0.06, 0.74), clew)
    for foot, below_cap, foot_m, stage in (
        (stem + 0.2 * UP, 1.0, 0.75 * (stem[1] - fore.foot[1]), 1.0),
        (tip, 0.2, min(0.62 * length, 0.78 * (tip[1] - fore.foot[1])), 0.2),
    ):
        head = fore.get_point(fore.cap_m - below_cap * mast.masthead_m)
        rig_headsail(parts, hull, foot, head, fore.lower, foot_m=foot_m, stage=stage)


def _add_pole_mast(parts: ModelBuilder, hull: HullSurface, mast: Mast, hounds: float) -> None:
    radius, cap, truck = mast.radius_m, mast.get_point(mast.cap_m), mast.get_point(mast.truck_m)
    add_mast_spar(
        parts, mast, mast.foot - UP, cap, (radius, 0.7 * radius), hounds - 0.1 * (mast.cap_m - hounds)
    )
    black_m = mast.truck_m - 0.06 * (mast.truck_m - hounds)
    add_mast_spar(
        parts, mast, mast.get_point(hounds, 1.3 * radius), truck, (0.55 * radius, 0.2 * radius), black_m
    )
    add_wooldings(parts, mast, hounds - 1)
    crosstree = mast.get_point(hounds + 0.2, out_m=0.22 * hull.beam_m)
    parts.solids.add_rod(
        mast.get_point(hounds + 0.2), crosstree, 0.07, BLACK, joint=mast.lower, mirrored=True
    )
    # The boom swings almost 90 degrees, so all shrouds must be forward of the mast.
    feet = add_channel(parts, hull, mast, 5, 0.11 * hull.length_m, ahead_m=SHROUDS_AHEAD * hull.length_m)
    add_shrouds(parts, feet[:4], mast.get_point(hounds, out_m=radius), 0.06, mast.lower)
    for end, joint in ((feet[4], FIXED), (mast.get_point(mast.truck_m - 1), mast.upper)):
        parts.rigging.add_rope(end, crosstree, 0.035, joints=(joint, mast.lower), mirrored=True)
    # Gaff sails are handled from the deck, so only a few slots are aloft.
    foot = feet[:4].mean(axis=0) + CLIMB_OFFSET_M * STARBOARD
    head = mast.get_point(hounds, out_m=radius + CLIMB_OFFSET_M)
    positions = interleave_mirrored(lerp(foot, head, [0.86, 0.6]))
    parts.aloft_slots.append(AloftSlots(positions, len(parts.climb_paths), mast.lower))
    parts.climb_paths.append(ClimbPath(foot, head, head))
    parts.heads.append(np.array([mast.get_point(mast.stump_m), cap, truck]))


def rig_gaff(
    parts: ModelBuilder,
    hull: HullSurface,
    mast: Mast,
    throat_m: float,
    boom_m: float,
    particulars: ShipClass,
    masthead_m: float,
    *,
    has_ensign: bool,
    group: JointGroup = JointGroup.BOOM,
) -> tuple[Floats, Floats, Joint]:
    """Add a gaff sail and its spars, and the ensign if `has_ensign`. Return its throat, peak and joint."""
    tack = mast.get_point(max(mast.foot[2] + 1.7, hull.taffrail_m + 0.9), -mast.radius_m)
    throat = mast.get_point(throat_m, -mast.radius_m)
    boom_end = tack + boom_m * stack_xyz(0, -1, 0.09)
    peak_angle = np.radians(particulars.spars["gaff_peak_deg"])
    gaff_end = throat + particulars.spars["gaff"] * boom_m * stack_xyz(
        0, -np.cos(peak_angle), np.sin(peak_angle)
    )
    boom = Joint(group, tack[1], stage=0.15, piece=mast.lower.piece)
    gaff = evolve(boom, pivot_m=throat[1], gain=GAFF_SAG)
    fractions, taper = np.array([0, 0.5, 0.99, 1]), 0.012 * boom_m * np.array([0.8, 1, 0.6, 0])
    parts.solids.add_tube(lerp(tack, boom_end, fractions), taper, SPAR, joint=boom)
    parts.solids.add_tube(lerp(throat, gaff_end, fractions), 0.8 * taper, BLACK, joint=gaff)

    peak, clew = lerp(throat, gaff_end, 0.94), lerp(tack, boom_end, 0.95)
    parts.sails.append(create_gaff_sail(tack + 0.2 * UP, throat, peak, clew + 0.2 * UP, gaff))
    brailed = 0.02 * boom_m * np.array([0.1, 0.9, 1.2, 0.1])
    parts.solids.add_bundle(lerp(peak, throat, [0, 0.4, 0.95, 1]) - 0.25 * UP, brailed, gaff)
    luff = lerp(tack, throat, [0.05, 0.5, 0.95, 1]) - 0.3 * FORWARD
    parts.solids.add_bundle(luff, brailed, evolve(mast.lower, stage=gaff.stage))

    cap = mast.get_point(throat_m + masthead_m + 0.4)
    sheet_block = hull.get_deck_point(0, max(boom_end[1], -0.5 * hull.length_m), 0.6)
    over_sheet = lerp(tack, boom_end, min((tack[1] - sheet_block[1]) / boom_m, 1.0))
    parts.rigging.add_rope(
        cap, lerp(throat, gaff_end, [0.5, 0.9]), 0.045, joints=(mast.lower, gaff), running=True
    )
    parts.rigging.add_rope(cap, boom_end, 0.04, joints=(mast.lower, boom), running=True)
    parts.rigging.add_rope(sheet_block, over_sheet, 0.07, joints=(FIXED, boom), running=True)
    if has_ensign:
        hoist_m = _get_ensign_height_m(hull)
        parts.flags.append(Flag(gaff_end, hoist_m, 1.65 * hoist_m, gaff_end[2] - boom_end[2], gaff))
        parts.light_rigging.add_rope(gaff_end, boom_end, 0.025, joints=(gaff, boom), running=True)
        _add_jury_staff(parts, hull, mast.lower)
    return throat, peak, gaff


def _get_ensign_height_m(hull: HullSurface) -> float:
    return 0.8 + 0.062 * hull.length_m


def locate_ensign_staff(hull: HullSurface) -> tuple[Floats, Floats, Flag]:
    """Return the foot, foot-to-head vector and ensign of a staff at the taffrail that can fly two flags."""
    hoist_m = _get_ensign_height_m(hull)
    foot = hull.get_stern_point(0.0, hull.taffrail_m) + stack_xyz(0, 0.3, -0.5)
    staff = (2.3 * hoist_m + 1) * stack_xyz(0, -0.22, 1)
    return foot, staff, Flag(foot + staff, hoist_m, 1.65 * hoist_m, staff[2] - hoist_m)


def _add_jury_staff(parts: ModelBuilder, hull: HullSurface, replaced: Joint) -> None:
    """Add an ensign staff that rises as `replaced` falls."""
    foot, staff, parts.jury_ensign = locate_ensign_staff(hull)
    raised = Joint(JointGroup.JIB, gain=0.0, stage=-1.0, piece=replaced.piece)
    rings = np.array([0 * staff, staff])[:, None]
    parts.breakage.add_tube([foot, foot + 0.01 * staff], 0.09, SPAR, joint=evolve(raised, stow=rings))


def rig_headsail(
    parts: ModelBuilder,
    hull: HullSurface,
    foot: Floats,
    head: Floats,
    spar: Joint,
    *,
    foot_m: float,
    stage: float,
) -> None:
    """Add a jib on a stay from `foot` to `head`, where the stay is attached to `spar`."""
    parts.rigging.add_rope(head, foot, 0.03 + 0.003 * hull.beam_m, joints=(spar, FIXED))
    tack, peak = lerp(foot, head, [0.035, 0.9]) - JIB_OFFSET_M * FORWARD
    clew = tack + foot_m * stack_xyz(0, -1, 0.06)
    sheet = Joint(JointGroup.JIB, tack[1], stage=stage, piece=spar.piece)
    parts.sails.append(create_triangular_sail(tack, peak, clew, sheet))
    stowed = lerp(foot, foot + foot_m * stack_xyz(0, -1, -0.3), [0, 0.08, 0.3, 0.4]) + 0.25 * UP
    parts.solids.add_bundle(stowed, 0.03 * foot_m * np.array([0.1, 1, 0.8, 0.1]), evolve(sheet, gain=0.0))
    cleat = hull.get_deck_point(0, min(clew[1] - 2, 0.42 * hull.length_m), 1.0)
    parts.light_rigging.add_rope(
        clew, cleat, 0.04, joints=(evolve(sheet, stow=tack - clew), FIXED), running=True
    )
