"""Builds a complete rig: square- or gaff-rigged masts, by sail group, and the stays between them."""

import numpy as np
from attrs import evolve

from navalsim_core import ShipClass
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.model_builder import Flag, ModelBuilder
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import UP, stack_xyz
from navalsim_view.render.ship.livery.texture_layout import SPAR
from navalsim_view.render.ship.model.gaff_rig import (
    GaffMast,
    add_running_bowsprit,
    add_staysail,
    locate_ensign_staff,
    rig_gaff_mast,
)
from navalsim_view.render.ship.model.masts import (
    add_stay,
    get_gaff_flags,
    get_spar_proportions,
    get_stay_point,
)
from navalsim_view.render.ship.model.square_rig import SquareMast, add_head_gear, rig_spanker, rig_square_mast

_STAY_THICKNESSES = (0.32, 0.2, 0.1, 0.06)
"""In mast radii, lowest stay first."""
_STAYSAIL_GAIN = 0.6
"""The swing of staysails between masts, as a fraction of the jibs' angle, to clear the lee yardarms."""


def build_rig(parts: ModelBuilder, hull: HullSurface, particulars: ShipClass) -> None:
    """Add the masts, sails, ropes and flags. A class without masts has only an ensign staff."""
    if not particulars.mast_plan:
        _add_ensign_staff(parts, hull)
        return
    particulars = evolve(particulars, spars=get_spar_proportions(particulars))
    masts: list[SquareMast | GaffMast] = [
        GaffMast.from_plan(hull, particulars, i) if gaff else SquareMast.from_plan(hull, particulars, i)
        for i, gaff in enumerate(get_gaff_flags(particulars))
    ]
    for ahead, mast, abaft in zip([None, *masts], masts, [*masts[1:], None], strict=False):
        if isinstance(mast, GaffMast):
            rig_gaff_mast(parts, hull, particulars, mast, abaft.axis if abaft else None)
        else:
            rig_square_mast(parts, hull, mast, abaft)
        if isinstance(ahead, GaffMast):
            _add_truck_stay(parts, mast, ahead)
        elif ahead:
            _add_stays(parts, hull, mast, ahead)

    fore, aftmost = masts[0], masts[-1]
    if isinstance(fore, GaffMast):
        add_running_bowsprit(parts, hull, particulars, fore)
    else:
        add_head_gear(parts, hull, particulars, fore)
    if isinstance(aftmost, SquareMast):
        rig_spanker(parts, hull, particulars, aftmost)
    _add_masthead_flags(parts, hull.length_m, masts)


def _add_ensign_staff(parts: ModelBuilder, hull: HullSurface) -> None:
    foot, staff, ensign = locate_ensign_staff(hull)
    parts.solids.add_tube([foot, foot + staff], 0.09, SPAR)
    parts.flags.append(ensign)


def _add_stays(
    parts: ModelBuilder, hull: HullSurface, mast: SquareMast | GaffMast, ahead: SquareMast
) -> None:
    """Add the stays from `mast` to `ahead`. The lowest three have staysails, each clear of the stay below."""
    # Leave clearance aft for the belly of the mast's square sails, most for its course.
    leeches = (0.42, 0.28, 0.25) if isinstance(mast, SquareMast) else (0.12, 0.12, 0.12)
    over_rail_m = hull.decks.quarterdeck_m + hull.decks.bulwark_m + 1.0
    lower_stay: tuple[Floats, Floats] | None = None
    for tier, (head, foot, thickness) in enumerate(
        zip(mast.collars, ahead.stay_feet, _STAY_THICKNESSES, strict=False)
    ):
        ends = mast.axis.get_joint(head[2]), ahead.axis.get_joint(foot[2])
        add_stay(parts, head, foot, thickness * mast.axis.radius_m, ends)
        if tier < len(leeches):
            clew = stack_xyz(0, get_stay_point(head, foot, leeches[tier] + 0.04)[1], over_rail_m)
            if lower_stay:
                clew[2] = get_stay_point(*lower_stay, leeches[tier] + 0.04)[2] + 0.5
            tack = 0.94 if lower_stay else float(np.interp(over_rail_m, [foot[2], head[2]], [1, 0]))
            luff = leeches[tier], min(max(tack, 0.6), 0.94)
            add_staysail(parts, (head, foot), ends, luff, clew, _STAYSAIL_GAIN)
        lower_stay = head, foot


def _add_truck_stay(parts: ModelBuilder, mast: SquareMast | GaffMast, ahead: GaffMast) -> None:
    """Add the only stay that clears the gaff sail and topsail of `ahead`, from truck to truck."""
    head, foot, ends = mast.collars[-1], ahead.collars[-1], (mast.axis.upper, ahead.axis.upper)
    add_stay(parts, head, foot, 0.035, ends)
    clew = get_stay_point(head, foot, 0.1) - 0.62 * (head[2] - mast.axis.cap_m) * UP
    add_staysail(parts, (head, foot), ends, (0.08, 0.92), clew, _STAYSAIL_GAIN)


def _add_masthead_flags(parts: ModelBuilder, length_m: float, masts: list[SquareMast | GaffMast]) -> None:
    fore, main = masts[0].axis, masts[min(1, len(masts) - 1)].axis
    if isinstance(masts[0], GaffMast):
        burgee = 0.075 * length_m, 0.13 * length_m, 0.3 * fore.truck_m
        parts.flags.append(Flag(fore.get_point(fore.truck_m), *burgee, fore.upper))
        return
    pennant = 0.009 * length_m, 0.33 * length_m, 0.1 * main.truck_m
    parts.flags.append(Flag(main.get_point(main.truck_m), *pennant, main.upper))
    if fore is not main:
        jack = 0.055 * length_m, 0.09 * length_m, 0.1 * fore.truck_m
        parts.flags.append(Flag(fore.get_point(fore.truck_m + 1.0), *jack, fore.upper))
