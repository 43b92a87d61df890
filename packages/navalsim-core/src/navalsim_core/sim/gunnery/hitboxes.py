"""Hitboxes and ray intersection. They derive from a ship's particulars, never from its rendered model.

The hull is a box with a wedge-shaped bow. The rig is a box above it whose height scales with the canvas set.
Where masts can fall, each lower mast and topmast is also a box. A ball's step is the ray `start + t × move`
in the ship's frame, so no ball tunnels through between steps.
"""

import math

from navalsim_core.sim.enums import LOWER, NO_SHIP, TOPMAST
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.sails import get_canvas_fraction
from navalsim_core.sim.state import Ship
from navalsim_core.sim.stats import ShipStats

Vector = tuple[float, float, float]
"""(along, across, up) in a ship's frame."""

RaySpan = tuple[float, float, float]
"""A ray's intersection with a convex shape: (entry `t`, exit `t`, penetration measure). The last is the
component of `move` along the entry face's normal, divided by that face's relative thickness.
"""

_FULL_SPAN = (-math.inf, math.inf, 0.0)
_EMPTY_SPAN = (math.inf, -math.inf, 0.0)


@jit
def clip_to_plane(span: RaySpan, outside_m: float, inward_m: float, thickness: float) -> RaySpan:
    """Clip `span` to a half-space. The ray starts `outside_m` from its face and moves `inward_m` into it."""
    entry_t, exit_t, normal_m = span
    if inward_m == 0.0:
        return _EMPTY_SPAN if outside_m > 0.0 else span
    crossing_t = outside_m / inward_m
    if inward_m < 0.0:
        return entry_t, min(exit_t, crossing_t), normal_m
    return (crossing_t, exit_t, inward_m / thickness) if crossing_t > entry_t else span


@jit
def clip_to_slab(span: RaySpan, start_m: float, move_m: float, low_m: float, high_m: float) -> RaySpan:
    return clip_to_plane(clip_to_plane(span, start_m - high_m, -move_m, 1.0), low_m - start_m, move_m, 1.0)


@jit
def intersect_hull(stats: ShipStats, start: Vector, move: Vector) -> RaySpan:
    half_length_m, half_beam_m = 0.5 * stats.length_m, 0.5 * stats.beam_m
    span = clip_to_slab(_FULL_SPAN, start[1], move[1], -half_beam_m, half_beam_m)
    span = clip_to_slab(span, start[2], move[2], -stats.draught_m, stats.side_height_m)
    span = clip_to_plane(span, -half_length_m - start[0], move[0], stats.stern_thickness_share)
    bow_m = stats.bow_share * stats.length_m
    bow_face_m = hypot(bow_m, half_beam_m)
    for sign in (-1.0, 1.0):
        normal_along, normal_across = half_beam_m / bow_face_m, sign * bow_m / bow_face_m
        outside_m = normal_along * (start[0] - half_length_m) + normal_across * start[1]
        span = clip_to_plane(span, outside_m, -(normal_along * move[0] + normal_across * move[1]), 1.0)
    return span


@jit
def intersect_rig(ship: Ship, start: Vector, move: Vector) -> RaySpan:
    """Intersect the ray with the rig box, whose side area is the canvas set, capped by the ship's length."""
    stats = ship.stats
    foot_m = stats.side_height_m + stats.canvas_foot_m
    hoist_m = stats.mast_height_m - foot_m
    if ship.canvas == 0.0 or hoist_m <= 0.0:
        return _EMPTY_SPAN
    half_length_m = 0.5 * min(stats.length_m, stats.sail_area_m2 / hoist_m)
    half_width_m = 0.5 * stats.rig_beams * stats.beam_m
    span = clip_to_slab(_FULL_SPAN, start[0], move[0], -half_length_m, half_length_m)
    span = clip_to_slab(span, start[1], move[1], -half_width_m, half_width_m)
    return clip_to_slab(span, start[2], move[2], foot_m, foot_m + hoist_m * get_canvas_fraction(ship))


@jit
def find_canvas_hit(ship: Ship, start: Vector, move: Vector) -> float:
    """Return the `t` at which the ray enters the rig box, excluding fallen sections, or infinity."""
    stats, span = ship.stats, intersect_rig(ship, start, move)
    if not ship.rig.damaged:
        return get_entry_t(span)
    hit_t, table, fore_m = math.inf, stats.mast_table, stats.length_m
    for mast_index in range(stats.mast_count):
        spars, is_last = ship.rig.masts[mast_index].spars, mast_index == stats.mast_count - 1
        aft_m = (
            -stats.length_m if is_last else 0.5 * (table[mast_index].along_m + table[mast_index + 1].along_m)
        )
        if not spars[LOWER].fell_step:
            head_m = table[mast_index].heads_m[LOWER] if spars[TOPMAST].fell_step else stats.mast_height_m
            section = clip_to_slab(
                clip_to_slab(span, start[0], move[0], aft_m, fore_m), start[2], move[2], 0.0, head_m
            )
            hit_t = min(hit_t, get_entry_t(section))
        fore_m = aft_m
    return hit_t


@jit
def find_spar_hit(ship: Ship, start: Vector, move: Vector, ball_width_m: float) -> tuple[float, int, int]:
    """Return (`t`, mast index, spar index) of the first standing spar that a ball of `ball_width_m` hits."""
    hit_t, hit_mast, hit_spar = math.inf, NO_SHIP, LOWER
    for mast_index in range(ship.stats.mast_count):
        geometry, foot_m = ship.stats.mast_table[mast_index], ship.stats.side_height_m
        for spar in range(2):
            half_m = 0.5 * (geometry.diameters_m[spar] + ball_width_m)
            span = clip_to_slab(_FULL_SPAN, start[0] - geometry.along_m, move[0], -half_m, half_m)
            span = clip_to_slab(span, start[1], move[1], -half_m, half_m)
            spar_t = get_entry_t(clip_to_slab(span, start[2], move[2], foot_m, geometry.heads_m[spar]))
            if spar_t < hit_t and not ship.rig.masts[mast_index].spars[spar].fell_step:
                hit_t, hit_mast, hit_spar = spar_t, mast_index, spar
            foot_m = geometry.heads_m[spar]
    return hit_t, hit_mast, hit_spar


@jit
def get_entry_t(span: RaySpan) -> float:
    """Return the non-negative `t` at which the ray enters `span`, or infinity if it misses."""
    entry_t, exit_t, _ = span
    return max(entry_t, 0.0) if entry_t < exit_t and exit_t > 0.0 else math.inf


@jit
def get_hitbox_radius(stats: ShipStats) -> float:
    """Return the horizontal radius about the ship's centre that bounds all its hitboxes."""
    return 0.5 * (stats.length_m + max(1.0, stats.rig_beams) * stats.beam_m)


@jit
def compute_hull_volume(stats: ShipStats) -> float:
    """Return the volume in m³ of the hull hitbox above the waterline, over which the crew is distributed."""
    return stats.length_m * (1.0 - 0.5 * stats.bow_share) * stats.beam_m * stats.side_height_m
