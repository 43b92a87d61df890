"""Builds masts and standing rigging, for both square and gaff rigs."""

import functools
from collections.abc import Mapping

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from navalsim_core import ShipClass, load_rules
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.model_builder import ModelBuilder
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.joints import FIXED, Joint, get_piece_index
from navalsim_view.render.ship.geometry.mesh import FORWARD, MIRROR, STARBOARD, UP, lerp, normalize, stack_xyz
from navalsim_view.render.ship.livery.texture_layout import BLACK, SPAR

RATLINE_SPACING_M = 0.6
CLIMB_OFFSET_M = 0.3
"""The distance of a climbing figure outboard of the shrouds."""

_SPLINTER_LENGTHS = np.array([8.0, 3.0, 5.5, 2.0, 4.0, 6.5])
"""The lengths of the splinters at a break, in mast radii."""
_STAY_FRACTIONS = np.linspace(0, 1, 4)
_GAFF_SPARS = ("boom", "gaff", "gaff_peak_deg")
_BARE_WOOD = (0.93, 0.8, 0.56)


def get_gaff_flags(particulars: ShipClass) -> list[bool]:
    """Return, for each mast from forward to aft, True if it has a gaff sail instead of yards."""
    sheeted = particulars.fore_and_aft_groups
    return [("fore" if plan.name == "fore" else "main") in sheeted for plan in particulars.mast_plan]


def get_spar_proportions(particulars: ShipClass) -> Mapping[str, float]:
    """Return the spar proportions of `particulars`, with missing values taken from a built-in rig.

    The foremast's type selects that rig, except for the boom and gaff, which follow the aftmost mast's.
    """
    gaffs = get_gaff_flags(particulars)
    fore, aft = _get_default_spars(gaffs[0]), _get_default_spars(gaffs[-1])
    return {**aft, **fore, **{name: aft[name] for name in _GAFF_SPARS}, **particulars.spars}


@functools.cache
def _get_default_spars(gaff: bool) -> Mapping[str, float]:
    return next(
        particulars.spars
        for particulars in load_rules().classes.values()
        if particulars.mast_plan and all(get_gaff_flags(particulars)) == gaff
    )


def get_mast_positions_m(particulars: ShipClass) -> list[float]:
    """Return each mast's distance forward of amidships, from forward to aft."""
    return [plan.along_m for plan in particulars.mast_plan]


@frozen(eq=False)
class Mast:
    """A mast's axis, from its foot on deck. Heights are above the waterline."""

    foot: Floats
    rake: float
    radius_m: float
    stump_m: float
    cap_m: float
    truck_m: float
    lower: Joint
    """The joint of the parts that fall with the lower mast."""
    upper: Joint

    @classmethod
    def from_plan(
        cls, hull: HullSurface, particulars: ShipClass, index: int, rake: float, radius_m: float
    ) -> Mast:
        """Create mast `index` of `mast_plan`, raising any height that would not clear the deck."""
        plan = particulars.mast_plan[index]
        foot = hull.get_deck_point(0, plan.along_m)
        stump_m = max(plan.stump_m, foot[2] + 0.5)
        cap_m = max(plan.cap_m, stump_m + 2)
        joints = (Joint(piece=get_piece_index(index, topmast=topmast)) for topmast in (False, True))
        # Move the foot forward to offset any extra rake, so that the break point is unchanged.
        total_rake = rake * particulars.spars["rake"]
        foot[1] += (total_rake - rake) * (stump_m - foot[2])
        return cls(foot, total_rake, radius_m, stump_m, cap_m, max(plan.truck_m, cap_m + 2), *joints)

    def get_point(self, z: ArrayLike, ahead_m: ArrayLike = 0.0, out_m: ArrayLike = 0.0) -> Floats:
        return stack_xyz(out_m, self.foot[1] - self.rake * (np.asarray(z) - self.foot[2]) + ahead_m, z)

    def get_joint(self, z: float) -> Joint:
        """Return the joint of the piece at height `z`."""
        return self.upper if z > self.cap_m else self.lower if z > self.stump_m else FIXED


def add_banded_spar(
    parts: ModelBuilder,
    start: Floats,
    end: Floats,
    radii: tuple[float, float],
    black_from: float,
    joint: Joint = FIXED,
) -> None:
    """Add a wooden spar that is black from fraction `black_from` of its length to its closed `end`."""
    fractions = np.array([0, black_from, black_from + 0.002, 0.999, 1])
    radius = np.interp(fractions, [0, 1], radii) * (fractions < 1)
    colours = [SPAR] * 2 + [BLACK] * 3
    parts.solids.add_tube(lerp(start, end, fractions), radius, colours, side_count=6, joint=joint)


def add_mast_spar(
    parts: ModelBuilder, mast: Mast, heel: Floats, head: Floats, radii: tuple[float, float], black_m: float
) -> None:
    """Add a lower mast or topmast that is black above `black_m`, split in two at its break point."""
    break_m = mast.stump_m if heel[2] < mast.stump_m and head[2] <= mast.cap_m else mast.cap_m
    fraction = float(np.clip((break_m - heel[2]) / max(head[2] - heel[2], 0.1), 0.01, 0.9))
    break_point, radius = lerp(heel, head, fraction), radii[0] + fraction * (radii[1] - radii[0])
    below, above = mast.get_joint(break_m), mast.get_joint(break_m + 0.1)
    parts.solids.add_tube([heel, break_point], [radii[0], radius], SPAR, side_count=6, joint=below)
    black_from = float(np.clip((black_m - break_point[2]) / max(head[2] - break_point[2], 0.1), 0.01, 0.99))
    add_banded_spar(parts, break_point, head, (radius, radii[1]), black_from, above)

    # Each half's splinters are hidden inside the other half until the spar breaks.
    angles = np.arange(len(_SPLINTER_LENGTHS)) * 2 * np.pi / len(_SPLINTER_LENGTHS)
    roots = break_point + 0.42 * radius * stack_xyz(np.cos(angles), np.sin(angles), 0)
    for sign, joint in ((1, below), (-1, above)):
        extent = sign * radius * _SPLINTER_LENGTHS[::sign, None] * normalize(head - heel)
        splinters = np.stack([roots - 0.1 * extent, roots + 0.3 * extent, roots + extent], axis=1)
        parts.breakage.add_tube(
            splinters, radius * np.array([0.44, 0.36, 0]), _BARE_WOOD, side_count=4, joint=joint
        )


def add_wooldings(parts: ModelBuilder, mast: Mast, up_to_m: float) -> None:
    """Add the dark bands around `mast`, up to the height `up_to_m`."""
    for z in np.arange(mast.foot[2] + 2.5, up_to_m, 1.7).tolist():
        band = mast.get_point([z, z + 0.28])
        parts.details.add_tube(band, 1.06 * mast.radius_m, BLACK, side_count=6, joint=mast.get_joint(z))


def add_channel(
    parts: ModelBuilder, hull: HullSurface, mast: Mast, count: int, spread_m: float, ahead_m: float = 0.0
) -> Floats:
    """Add the ledge that spreads the shrouds of `mast`. Return its starboard deadeyes' tops, fore to aft."""
    decks, size = hull.decks, hull.beam_m / 12
    y = mast.foot[1] + ahead_m - np.linspace(0.1, spread_m, count)
    height = float(decks.get_rail_m(y[0])) - 0.2 if decks.flush else decks.quarterdeck_m + 0.05
    side = hull.find_point(y, height)
    edge = side + 0.75 * size * STARBOARD
    ledge = np.stack([side, edge + 0.1 * STARBOARD, edge - 0.15 * UP, side - 0.2 * UP])[
        :, [0, count // 2, -1]
    ]
    parts.details.add_surface(ledge, STARBOARD, BLACK, origin=ledge[0], mirrored=True)
    parts.light_rigging.add_rope(
        edge, hull.find_point(y - 0.2, height - 1.7 * size) + 0.12 * STARBOARD, 0.07, mirrored=True
    )
    tops = edge + size * stack_xyz(-0.12, 0, 1.3)
    parts.rigging.add_rope(edge, tops, 0.1 * size, mirrored=True)
    for fraction in (0.18, 0.9):
        eyes = lerp(edge, tops, fraction)
        parts.light_rigging.add_rope(
            eyes - 0.16 * size * UP, eyes + 0.16 * size * UP, 0.32 * size, mirrored=True
        )
    return tops


def add_shrouds(parts: ModelBuilder, feet: Floats, head: Floats, thickness_m: float, spar: Joint) -> None:
    """Add shrouds with ratlines from `feet` to `head`, on both sides. They fall with `spar`."""
    heads = head - FORWARD * np.linspace(0, 4 * thickness_m, len(feet))[:, None]
    parts.rigging.add_rope(feet, heads, thickness_m, joints=(spar, spar), mirrored=True)
    rungs = np.arange(0.02, 0.9, RATLINE_SPACING_M / max(head[2] - feet[0, 2], 1.0))
    ends = lerp(feet[0], heads[0], rungs), lerp(feet[-1], heads[-1], rungs)
    parts.light_rigging.add_rope(*ends, 0.032, joints=(spar, spar), mirrored=True)


def interleave_mirrored(points: Floats) -> Floats:
    """Return each of the starboard `points`, followed by its reflection to port."""
    return np.stack([points, points * MIRROR], axis=1).reshape(-1, 3)


def add_stay(
    parts: ModelBuilder, head: Floats, foot: Floats, thickness_m: float, ends: tuple[Joint, Joint]
) -> None:
    """Add a slightly sagging stay from `head` to `foot`."""
    points = get_stay_point(head, foot, _STAY_FRACTIONS)
    parts.rigging.add_rope(points[:-1], points[1:], thickness_m, joints=(ends[0], ends[0]), end_joint=ends[1])


def get_stay_point(head: Floats, foot: Floats, fraction: ArrayLike) -> Floats:
    """Return the points at `fraction` of the way down the sagging stay from `head` to `foot`."""
    sag_m = np.interp(
        np.asarray(fraction),
        _STAY_FRACTIONS,
        0.04 * abs(head[1] - foot[1]) * _STAY_FRACTIONS * (1 - _STAY_FRACTIONS),
    )
    return np.asarray(lerp(head, foot, fraction) - UP * np.asarray(sag_m)[..., None])
