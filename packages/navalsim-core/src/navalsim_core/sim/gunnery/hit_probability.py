"""Estimates of the probability that a ball hits, from a gun's normal errors in aim and in range.

`estimate_hit_probability` decides when a gun fires, so its rounding is part of every Extended record.
`estimate_strip_probability` fills the captains' damage tables, so a change to it alters every pinned scene
whose captains are not recorded. Each therefore keeps its own approximation of the error function and of the
ball's drop. `snapshot/effective_range.py`, which is not compiled, uses the exact error function.
"""

import math

from navalsim_core.sim.enums import CHAIN
from navalsim_core.sim.gunnery.ballistics import get_level_elevation
from navalsim_core.sim.runtime.deterministic_math import DEG_PER_RAD, clamp, hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.state import Ship, TargetCandidate
from navalsim_core.sim.stats import GunStats, ShipStats

_SPREAD_BEAMS = 0.1  # extra scatter from the guns' differing positions, in target beams
_PARABOLA_HALF_WIDTH = 2.1  # standard deviations


@jit
def compute_miss_distance(range_m: float, error_deg: float) -> float:
    """Return the offset in metres that a small angle `error_deg` causes at `range_m`."""
    return range_m * error_deg / DEG_PER_RAD


@jit
def get_target_height(shot: int, side_height_m: float, mast_height_m: float) -> float:
    """Return the height in metres of what `shot` is aimed at: the hull, or for chain the lower rig."""
    return 0.5 * mast_height_m if shot == CHAIN else side_height_m


@jit
def estimate_hit_probability(
    gun: GunStats,
    dispersion_deg: float,
    enemy: Ship,
    candidate: TargetCandidate,
    along: float,
    out: float,
    range_m: float,
) -> float:
    """Return the probability that a ball along (`along`, `out`) hits `enemy`."""
    aspect = abs(along * candidate.bow_out - out * candidate.bow_along)
    half_width_m = aspect * candidate.half_length_m + (1.0 - aspect) * candidate.half_beam_m
    height_m = get_target_height(gun.shot, enemy.stats.side_height_m, enemy.stats.mast_height_m)
    aim_error_m = compute_miss_distance(range_m, dispersion_deg)
    drop_error_m = compute_miss_distance(range_m * gun.range_error, get_level_elevation(gun, range_m))
    sigma_z_m = hypot(aim_error_m, drop_error_m)
    return estimate_normal_mass(half_width_m, aim_error_m) * estimate_normal_mass(0.5 * height_m, sigma_z_m)


@jit
def estimate_normal_mass(half_width_m: float, sigma_m: float) -> float:
    """Approximate the probability that a normal error of `sigma_m` lies within ±`half_width_m`."""
    return half_width_m / math.sqrt(half_width_m * half_width_m + 0.5 * math.pi * sigma_m * sigma_m)


@jit
def estimate_strip_probability(
    gun: GunStats, target: ShipStats, range_m: float, offset_m: float, strip_m: float
) -> float:
    """Return the probability of hitting a vertical hull strip of width `strip_m`, `offset_m` off the aim."""
    if range_m > gun.max_range_m:
        return 0.0
    aim_error_m = compute_miss_distance(range_m, gun.dispersion_deg)
    drop_error_m = (
        range_m * gun.range_error * gun.max_elevation_deg * range_m / (2.0 * gun.max_range_m * DEG_PER_RAD)
    )
    sigma_x_m = aim_error_m + _SPREAD_BEAMS * target.beam_m
    sigma_z_m = hypot(aim_error_m, drop_error_m) + 0.01
    low_m, high_m = offset_m - 0.5 * strip_m, offset_m + 0.5 * strip_m
    lateral_probability = estimate_centred_cdf(high_m, sigma_x_m) - estimate_centred_cdf(low_m, sigma_x_m)
    return 2.0 * estimate_centred_cdf(0.5 * target.side_height_m, sigma_z_m) * lateral_probability


@jit
def estimate_centred_cdf(error_m: float, sigma_m: float) -> float:
    """Approximate the normal probability between 0 and `error_m`, using a parabolic density of `sigma_m`."""
    scaled = clamp(error_m / (_PARABOLA_HALF_WIDTH * sigma_m), -1.0, 1.0)
    return scaled * (0.75 - 0.25 * scaled * scaled)
