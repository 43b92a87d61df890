"""Builds square-rigged masts and their head gear, using the proportions in `spars.json`."""

import numpy as np
from attrs import evolve, frozen

from navalsim_core import ShipClass
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders import sails
from navalsim_view.render.ship.builders.model_builder import AloftSlots, ClimbPath, ModelBuilder
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.joints import FIXED, Joint, JointGroup
from navalsim_view.render.ship.geometry.mesh import FORWARD, MIRROR, STARBOARD, UP, lerp, stack_xyz
from navalsim_view.render.ship.livery.texture_layout import BLACK, OAK
from navalsim_view.render.ship.model.gaff_rig import GAFF_RAKE, GaffMast, add_staysail, rig_gaff, rig_headsail
from navalsim_view.render.ship.model.masts import (
    CLIMB_OFFSET_M,
    Mast,
    add_banded_spar,
    add_channel,
    add_mast_spar,
    add_shrouds,
    add_stay,
    add_wooldings,
    get_gaff_flags,
    interleave_mirrored,
)

STAGES = (1.0, 0.0, 1.15, 1.3)
"""The canvas levels at which the course, topsail, topgallant and royal start to be set."""
YARD_SPACING_M = 0.9
"""The spacing of figures on a yard."""


@frozen(eq=False)
class SquareMast:
    """A lower mast, topmast and topgallant mast. Heights are above the water."""

    name: str
    axis: Mast
    top_m: float
    crosstrees_m: float
    topmast_cap_m: float
    hounds_m: float
    yards_m: tuple[float, float, float, float]
    """The lengths of its yards, lowest first."""

    @classmethod
    def from_plan(cls, hull: HullSurface, particulars: ShipClass, index: int) -> SquareMast:
        """Create mast `index`. `mast_plan` gives the cap and truck, and spar proportions the rest."""
        spars, head, plan = particulars.spars, particulars.spars["masthead"], particulars.mast_plan[index]
        main_m = spars["main_mast"] * (hull.length_m + hull.beam_m)
        main_yard_m = spars["main_yard"] * main_m

        def get_ratio_to_main(spar: str) -> float:
            return 1.0 if plan.name == "main" else spars[f"{plan.name}_{spar}"]

        lower = main_m * get_ratio_to_main("mast")
        rake = (0.035 - 0.07 * plan.along_m / hull.length_m) * (1.6 if hull.decks.flush else 1.0)
        if any(get_gaff_flags(particulars)):
            rake = 0.8 * GAFF_RAKE
        axis = Mast.from_plan(hull, particulars, index, rake, 0.0145 * lower * get_ratio_to_main("mast"))
        topmast = main_m * spars["main_topmast"] * get_ratio_to_main("topmast")
        topgallant = topmast * spars["topgallant_mast"]
        above_top = (1 - head) * topmast + np.array([0, head * topmast, topgallant])
        pole = above_top[2] + spars["royal_pole"] * topgallant
        top_m = axis.cap_m - min(head * lower, 0.5 * (axis.cap_m - axis.stump_m))
        crosstrees_m, topmast_cap_m, hounds_m = top_m + above_top * (axis.truck_m - top_m) / pole

        topsail = main_yard_m * spars["main_topsail_yard"] * get_ratio_to_main("topsail_yard")
        topgallant = topsail * spars["topgallant_yard"]
        yards = main_yard_m * get_ratio_to_main("yard"), topsail, topgallant, topgallant * spars["royal_yard"]
        return cls(plan.name, axis, top_m, crosstrees_m, topmast_cap_m, hounds_m, yards)

    @property
    def cap_m(self) -> float:
        return self.axis.cap_m

    @property
    def truck_m(self) -> float:
        return self.axis.truck_m

    @property
    def collars(self) -> Floats:
        """The attachment points of its stays, each offset forward to clear the yard below."""
        heights_m = self.top_m, self.crosstrees_m + 0.3, self.hounds_m, self.truck_m
        return self.axis.get_point(heights_m, self.axis.radius_m * np.array([1.8, 2.8, 2.6, 2.3]))

    @property
    def leads(self) -> Floats:
        """The attachment points for the braces of the mast ahead."""
        return self.axis.get_point([self.top_m - 2, self.top_m, self.crosstrees_m, self.hounds_m])

    @property
    def stay_feet(self) -> Floats:
        """The attachment points for the stays of the mast abaft."""
        return self.axis.get_point([self.axis.foot[2] + 1.5, self.top_m, self.crosstrees_m, self.hounds_m])


@frozen(eq=False)
class Yard:
    slings: Floats
    length_m: float
    joint: Joint

    def get_point(self, fraction: float) -> Floats:
        """Return the point at `fraction` of the way from the slings to the starboard yardarm."""
        return self.slings + fraction * self.length_m / 2 * STARBOARD


def rig_square_mast(
    parts: ModelBuilder, hull: HullSurface, mast: SquareMast, abaft: SquareMast | GaffMast | None
) -> None:
    _add_mast(parts, hull, mast)
    yards, index = _add_yards(parts, mast), len(parts.climb_paths) - 1
    _add_sails(parts, hull, mast, yards)
    parts.aloft_slots += [_create_yard_slots(yard, index) for yard in yards[mast.name == "mizzen" : 3]]
    _add_braces(parts, hull, yards, abaft)


def rig_spanker(parts: ModelBuilder, hull: HullSurface, particulars: ShipClass, mast: SquareMast) -> None:
    foot_m, masthead_m = mast.axis.foot[1], mast.cap_m - mast.top_m
    boom_m = foot_m + 0.62 * hull.length_m
    if mast.name == "mizzen":
        main_topsail_yard_m = SquareMast.from_plan(hull, particulars, 1).yards_m[1]
        boom_m = min(particulars.spars["boom"] * main_topsail_yard_m, foot_m + 0.66 * hull.length_m)
    throat_m = mast.top_m - 0.75 * masthead_m
    rig_gaff(parts, hull, mast.axis, throat_m, boom_m, particulars, 1.6 * masthead_m, has_ensign=True)


def _add_mast(parts: ModelBuilder, hull: HullSurface, mast: SquareMast) -> None:
    axis, radius, lower, upper = mast.axis, mast.axis.radius_m, mast.axis.lower, mast.axis.upper
    for heel, black, head, ahead, radii in (
        (axis.foot[2] - 1, mast.top_m - 1.2, mast.cap_m, 0.0, (1.0, 0.8)),
        (mast.top_m - 0.3, mast.crosstrees_m - 0.5, mast.topmast_cap_m, 1.5, (0.6, 0.45)),
    ):
        ends = axis.get_point(heel, ahead * radius), axis.get_point(head, ahead * radius)
        add_mast_spar(parts, axis, *ends, (radii[0] * radius, radii[1] * radius), black)
    pole, truck = axis.get_point([mast.crosstrees_m - 0.2, mast.truck_m + 1.0], 2.3 * radius)
    add_banded_spar(parts, pole, truck, (0.34 * radius, 0.12 * radius), 1 - 1.6 / (truck[2] - pole[2]), upper)
    add_wooldings(parts, axis, mast.top_m - 2)
    cap = axis.get_point(mast.cap_m, 0.75 * radius)
    parts.details.add_box(cap, radius * stack_xyz(2, 4, 0.9), BLACK, joint=lower)
    topmast_cap = axis.get_point(mast.topmast_cap_m, 1.9 * radius)
    parts.details.add_box(topmast_cap, radius * stack_xyz(1.2, 2.3, 0.6), BLACK, joint=upper)

    half = 0.15 * mast.yards_m[1]
    _add_top(parts, axis.get_point(mast.top_m), half, lower)
    spreaders = axis.get_point(mast.crosstrees_m, radius * np.array([2.4, 0.4]), 0.5 * half)
    parts.details.add_rod(spreaders, spreaders * MIRROR, 0.2 * radius, BLACK, joint=upper)

    count, thickness = max(4, round(2.5 + 12 * radius)), 0.035 + 0.1 * radius
    feet = add_channel(parts, hull, axis, count + 2, min(0.72 * count + 0.6, 0.13 * hull.length_m))
    add_shrouds(parts, feet[:count], axis.get_point(mast.top_m + 0.3, out_m=radius), thickness, lower)
    rim = axis.get_point(mast.top_m, half * np.linspace(0.15, -0.65, 4), half)
    add_shrouds(
        parts, rim, axis.get_point(mast.crosstrees_m, 1.5 * radius, 0.6 * radius), 0.65 * thickness, upper
    )
    under_top = axis.get_point(mast.top_m - 0.9 * half, out_m=radius)
    parts.rigging.add_rope(rim, under_top, 0.6 * thickness, joints=(lower, lower), mirrored=True)
    crosstrees = axis.get_point(mast.crosstrees_m, 1.5 * radius)
    hounds = axis.get_point(mast.hounds_m, 2.3 * radius)
    parts.light_rigging.add_rope(spreaders, hounds, 0.4 * thickness, joints=(upper, upper), mirrored=True)
    parts.rigging.add_rope(feet[-2], crosstrees, 0.7 * thickness, joints=(FIXED, upper), mirrored=True)
    parts.rigging.add_rope(feet[-1], hounds, 0.45 * thickness, joints=(FIXED, upper), mirrored=True)
    foot = feet[:count].mean(axis=0) + CLIMB_OFFSET_M * STARBOARD
    futtocks = lerp(foot, axis.get_point(mast.top_m + 0.3, out_m=radius + CLIMB_OFFSET_M), 0.8)
    parts.climb_paths.append(ClimbPath(foot, futtocks, rim.mean(axis=0) + CLIMB_OFFSET_M * STARBOARD))
    parts.heads.append(np.array([axis.get_point(axis.stump_m), cap, truck]))


def _add_top(parts: ModelBuilder, centre: Floats, half_m: float, joint: Joint) -> None:
    """Add the platform at a lower masthead: square aft and rounded forward, with a rail aft."""
    along = np.array([-0.8, 0.2, 0.55, 0.7])
    edge = centre + half_m * stack_xyz([1, 1, 0.75, 0.3], along, 0)
    floor = np.stack([edge, edge * MIRROR])
    rim = np.vstack([edge, floor[1, ::-1], edge[:1]])
    parts.solids.add_surface(floor, UP, np.multiply(0.6, OAK), joint=joint)
    parts.solids.add_surface(floor - 0.25 * UP, -UP, BLACK, joint=joint)
    parts.solids.add_surface(np.stack([rim, rim - 0.25 * UP]), rim - centre, BLACK, joint=joint)
    posts = lerp(edge[0], floor[1, 0], np.linspace(0, 1, 5))
    rail = posts + 0.3 * half_m * UP
    parts.details.add_rod(posts, rail, 0.05, BLACK, joint=joint)
    parts.details.add_rod(rail[0], rail[-1], 0.06, BLACK, joint=joint)


def _add_yards(parts: ModelBuilder, mast: SquareMast) -> list[Yard]:
    """Add and return the yards of `mast`. Upper yards rise as their sails are set, and drop when furled."""
    axis, radius = mast.axis, mast.axis.radius_m
    group = JointGroup.FORE_YARDS if mast.name == "fore" else JointGroup.MAIN_YARDS
    course_m = mast.top_m - 0.5 * (mast.cap_m - mast.top_m)
    hoisted = (course_m, mast.crosstrees_m - 1.0, mast.hounds_m - 0.7, mast.truck_m - 1.0)
    lowered = (course_m, mast.cap_m + 0.9, mast.topmast_cap_m + 0.6, mast.hounds_m + 0.5)
    lifts = (mast.cap_m, mast.crosstrees_m, mast.hounds_m, mast.truck_m)
    offsets = radius * np.array([0, 1.5, 2.3, 2.3])
    yards: list[Yard] = []
    for length, high, low, lift, offset, stage in zip(
        mast.yards_m, hoisted, lowered, lifts, offsets, STAGES, strict=True
    ):
        thickness = 0.0105 * length
        slings = axis.get_point(high, offset + 2.8 * thickness)
        spar, stow = axis.upper if yards else axis.lower, axis.get_point(low) - axis.get_point(high)
        yard = Yard(
            slings, length, Joint(group, axis.get_point(high, offset)[1], 1.0, stage, stow, spar.piece)
        )
        arms = yard.get_point(-1), yard.get_point(1)
        taper = thickness * np.array([0.35, 0.9, 0.9, 0.35])
        parts.solids.add_tube(lerp(*arms, [0, 0.33, 0.67, 1]), taper, BLACK, side_count=4, joint=yard.joint)
        parts.rigging.add_rope(
            arms[1],
            axis.get_point(lift, offset),
            0.035,
            joints=(yard.joint, spar),
            running=True,
            mirrored=True,
        )
        footrope = lerp(slings, arms[1], [0, 0.3, 0.7, 0.95]) + stack_xyz(0, -0.3, [-0.5, -0.85, -0.75, 0])
        parts.light_rigging.add_rope(
            footrope[:-1], footrope[1:], 0.03, joints=(yard.joint,) * 2, mirrored=True
        )
        yards.append(yard)
    return yards


def _create_yard_slots(yard: Yard, mast_index: int) -> AloftSlots:
    """Return the crew slots on `yard`, ordered so that a partial crew spreads along its whole length."""
    count = max(int(0.4 * yard.length_m / YARD_SPACING_M), 1)
    fractions = 0.14 + 0.74 * (np.argsort((0.618 * np.arange(count) + 0.7) % 1)[:, None] + 0.5) / count
    abaft_m = 0.2 + 0.0105 * yard.length_m
    positions = yard.slings + fractions * yard.length_m / 2 * STARBOARD + stack_xyz(0, -abaft_m, -0.88)
    return AloftSlots(interleave_mirrored(positions), mast_index, yard.joint)


def _add_sails(parts: ModelBuilder, hull: HullSurface, mast: SquareMast, yards: list[Yard]) -> None:
    """Add the sails on `yards`. Each foot has a roach that clears the stay below it."""
    collars_m = (0, *mast.collars[:, 2])
    for tier, yard in enumerate(yards):
        if tier == 0 and mast.name == "mizzen":
            continue  # the crossjack only spreads the foot of the topsail
        head = yard.get_point(0.9) + 0.008 * yard.length_m * FORWARD
        if tier:
            foot, clews = yards[tier - 1].get_point(0.9) + 0.35 * UP, yards[tier - 1].joint
        else:
            clear_m = float(hull.decks.get_rail_m(head[1]) + hull.get_sheer_m(head[1])) + 0.12 * hull.beam_m
            foot, clews = stack_xyz(head[0], head[1] + 0.13 * hull.beam_m, clear_m), yard.joint
            _add_sheets(parts, hull, foot, evolve(yard.joint, stow=head * (0.45, 1, 1) - foot))
        roach_m = max(0.1 * (head[2] - foot[2]), collars_m[tier] + 0.35 - foot[2])
        parts.sails.append(
            sails.create_square_sail(
                head, foot, roach_m, sails.REEFED if tier == 1 else sails.PLAIN, yard.joint, clews
            )
        )
        across = np.linspace(-1, 1, 13 if tier < 2 else 5)
        girth = (0.08 + 0.014 * yard.length_m) * (1.5 - np.abs(across)) * (np.abs(across) < 1)
        girth[1::2] *= 0.62  # pinched by the gaskets
        furl = head * stack_xyz(across, 1, 1) + girth[:, None] * stack_xyz(0, 0.1, 0.5)
        parts.solids.add_bundle(furl, girth, yard.joint)


def _add_sheets(parts: ModelBuilder, hull: HullSurface, clew: Floats, joint: Joint) -> None:
    """Add a course's sheet, aft from `clew` to the rail, and its tack, forward."""
    y = clew[1] + np.array([-0.24, 0.16]) * hull.length_m
    rail = hull.find_point(y, hull.decks.get_rail_m(y))
    parts.light_rigging.add_rope(clew, rail, 0.05, joints=(joint, FIXED), running=True, mirrored=True)


def _add_braces(
    parts: ModelBuilder, hull: HullSurface, yards: list[Yard], abaft: SquareMast | GaffMast | None
) -> None:
    """Add braces from `yards` to the mast `abaft`, or to the stern if there is none."""
    leads = abaft.leads if abaft else hull.get_stern_point([0.95, 0.9], hull.taffrail_m)
    for yard, lead in zip(yards, leads, strict=False):
        joints = yard.joint, abaft.axis.get_joint(lead[2]) if abaft else FIXED
        parts.light_rigging.add_rope(
            yard.get_point(0.97), lead, 0.04, joints=joints, running=True, mirrored=True
        )


def add_head_gear(parts: ModelBuilder, hull: HullSurface, particulars: ShipClass, fore: SquareMast) -> None:
    """Add the bowsprit and jib-boom, with their stays and headsails."""
    spars, radius = particulars.spars, fore.axis.radius_m
    bowsprit_m = spars["bowsprit"] * spars["main_mast"] * (hull.length_m + hull.beam_m)
    steeve = stack_xyz(0, 0.93, 0.37)
    stem = hull.get_point(1.0, hull.decks.quarterdeck_m + (0.9 if hull.decks.flush else -0.1))
    cap = stem + 0.62 * bowsprit_m * steeve
    tip = cap + (spars["jibboom"] * bowsprit_m) * steeve + 1.4 * radius * UP
    add_banded_spar(parts, stem - 0.12 * bowsprit_m * steeve, cap, (1.1 * radius, 0.75 * radius), 0.7)
    add_banded_spar(parts, lerp(stem, cap, 0.6) + 1.4 * radius * UP, tip, (0.5 * radius, 0.2 * radius), 0.95)

    striker = cap - 0.2 * bowsprit_m * UP
    parts.solids.add_rod(cap + 2 * radius * UP, striker, 0.22 * radius, BLACK)
    spritsail_yardarm = lerp(stem, cap, 0.75) + stack_xyz(0.4 * fore.yards_m[1], 0, -1.3 * radius)
    arms = lerp(spritsail_yardarm, spritsail_yardarm * MIRROR, [0, 0.5, 1])
    parts.solids.add_tube(arms, radius * np.array([0.15, 0.4, 0.15]), BLACK, side_count=4)
    parts.rigging.add_rope([tip, lerp(cap, tip, 0.6), stem], striker, 0.05)
    parts.rigging.add_rope(
        lerp(stem, cap, [0.6, 0.9]), hull.get_point(1.0, 0.8) + 0.5 * FORWARD, 0.25 * radius
    )
    parts.light_rigging.add_rope(
        [tip, hull.get_point(0.85, hull.decks.quarterdeck_m)], spritsail_yardarm, 0.04, mirrored=True
    )

    add_stay(parts, fore.collars[0], lerp(stem, cap, 0.6), 0.32 * radius, (fore.axis.lower, FIXED))
    royal_stay = fore.collars[3], tip
    add_stay(parts, *royal_stay, 0.06 * radius, (fore.axis.upper, FIXED))
    # The flying jib lies outside the jib, so it is sheeted further off.
    clew = lerp(*royal_stay, 0.33) - 0.17 * (fore.truck_m - tip[2]) * UP
    add_staysail(parts, royal_stay, (fore.axis.upper, FIXED), (0.08, 0.55), clew, gain=1.25)
    for foot, head, foot_fraction, stage in (
        (cap + 2 * radius * UP, fore.collars[1] - 0.4 * UP, 0.56, 1.0),
        (lerp(cap, tip, 0.62), fore.collars[1], 0.66, 0.3),
        (tip, fore.collars[2], 0.52, 1.3),
    ):
        rig_headsail(parts, hull, foot, head, fore.axis.upper, foot_m=foot_fraction * bowsprit_m, stage=stage)
