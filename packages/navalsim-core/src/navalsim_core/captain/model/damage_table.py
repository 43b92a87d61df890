"""Expected broadside damage, tabulated by range and by aspect angle to the target's keel.

For each aspect, parallel rays are cast through the simulation's hull hitbox to find path length and
penetration. Each ray is weighted by the probability that a gun's scatter puts a ball on it.
"""

from navalsim_core.captain.blackboard import ASPECT_BINS, RANGE_BINS, DamageTable
from navalsim_core.sim.enums import PORT, STARBOARD
from navalsim_core.sim.geometry import Pose, get_relative_position
from navalsim_core.sim.gunnery.ballistics import compute_ball_drag
from navalsim_core.sim.gunnery.guns import to_gun_fraction
from navalsim_core.sim.gunnery.hit_probability import estimate_strip_probability
from navalsim_core.sim.gunnery.hitboxes import compute_hull_volume, intersect_hull
from navalsim_core.sim.runtime.deterministic_math import clamp, hypot
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.state import Battery, Ship, State
from navalsim_core.sim.stats import ShipStats
from navalsim_core.sim.stats.gun import GunStats
from navalsim_core.sim.stats.world import AirProperties

_MID_RANGE_M = 200.0  # range at the table's middle row
_STRIP_COUNT = 11
_MIN_SWATH_M = 0.01  # keeps captains firing under rules with no casualties

_RELOAD_ALLOWANCE = 1.1  # for short-handed or low-morale crews
_BROADSIDE_DURATION_S = 4.0
_ARC_MARGIN_LENGTHS = 0.6  # distance outside the arc at which the first gun bears
_BATTERY_LENGTHS = 0.8  # distance from there to where all guns bear


@compilation_unit
def build_damage_table(state: State, attacker: Ship, target: Ship, table: DamageTable) -> None:
    """Fill `table` with the expected damage of `attacker` to `target`, by range and aspect."""
    battery = attacker.batteries[STARBOARD]
    guns = state.gun_stats[battery.first_gun : battery.end_gun]
    for cell in range(RANGE_BINS * ASPECT_BINS):
        table.cells[cell] = 0.0
    table.max_range_m = reload_s = 0.0
    for gun_index in range(len(guns)):
        gun, same_count, first_index = guns[gun_index], 0, gun_index
        for other_index in range(len(guns)):
            if guns[other_index].pounds == gun.pounds and guns[other_index].muzzle_ms == gun.muzzle_ms:
                same_count, first_index = same_count + 1, min(first_index, other_index)
        if first_index == gun_index:
            add_gun_damage(state.worlds[0].air, gun, same_count, target.stats, table)
        table.max_range_m, reload_s = max(table.max_range_m, gun.max_range_m), reload_s + gun.reload_s
    reference_m = min(0.75 * (attacker.stats.length_m + target.stats.length_m), 0.5 * table.max_range_m)
    table.reference_damage = max(interpolate_damage(table, 0.0, reference_m), 1e-9)
    table.arc_slope = battery.arc_slope
    table.reload_s = to_gun_fraction(battery, _RELOAD_ALLOWANCE * reload_s) + _BROADSIDE_DURATION_S


@jit
def add_gun_damage(
    air: AirProperties, gun: GunStats, gun_count: int, target: ShipStats, table: DamageTable
) -> None:
    damage_per_m = (
        gun_count * max(target.swath_m, _MIN_SWATH_M) * gun.diameter_m / compute_hull_volume(target)
    )
    drag_per_m = compute_ball_drag(air, gun, gun.muzzle_ms * gun.muzzle_ms, 0.0) / gun.muzzle_ms
    for column in range(ASPECT_BINS):
        ahead = 2.0 * column / (ASPECT_BINS - 1) - 1.0  # 1 from ahead of the victim, -1 from astern
        scale = 1.0 / hypot(ahead, 1.0 - abs(ahead))
        along, across = scale * ahead, scale * (1.0 - abs(ahead))
        strip_m = (target.length_m * across + target.beam_m * abs(along)) / _STRIP_COUNT
        for strip in range(_STRIP_COUNT):
            offset_m = (strip + 0.5 - 0.5 * _STRIP_COUNT) * strip_m
            start = offset_m * across, -offset_m * along, 0.5 * target.side_height_m
            entry_m, exit_m, incidence = intersect_hull(target, start, (-along, -across, 0.0))
            for row in range(RANGE_BINS if exit_m > entry_m else 0):
                range_m = _MID_RANGE_M * row / (RANGE_BINS - row)
                depth_m = (
                    gun.diameter_m * gun.muzzle_ms / ((1.0 + drag_per_m * range_m) * target.oak_speed_ms)
                )
                penetration = clamp(
                    0.5 + 2.0 * (incidence * depth_m / target.side_thickness_m - 1.0), 0.0, 1.0
                )
                path_m = max(penetration * (exit_m - entry_m), min(exit_m - entry_m, target.glance_path_m))
                probability = estimate_strip_probability(gun, target, range_m, offset_m, strip_m)
                table.cells[row * ASPECT_BINS + column] += damage_per_m * path_m * probability


@jit
def compute_bearing_fraction(
    table: DamageTable, attacker: Pose, target: Pose, size_m: float
) -> tuple[int, float]:
    """Return the index of the battery that faces `target`, and the fraction of its guns that bear."""
    along_m, across_m = get_relative_position(attacker, target)
    inside_m = table.arc_slope * abs(across_m) + _ARC_MARGIN_LENGTHS * size_m - abs(along_m)
    return STARBOARD if across_m > 0.0 else PORT, clamp(inside_m / (_BATTERY_LENGTHS * size_m), 0.0, 1.0)


@jit
def get_expected_damage(table: DamageTable, attacker: Pose, target: Pose) -> float:
    """Return the expected damage of a full broadside from `attacker` to `target`, ignoring firing arcs."""
    return interpolate_damage(table, *get_relative_position(target, attacker))


@jit
def interpolate_damage(table: DamageTable, along_m: float, across_m: float) -> float:
    """Interpolate `table` for an attacker at (`along_m`, `across_m`) in the target's frame."""
    range_m = hypot(along_m, across_m)
    row_position = min(RANGE_BINS * range_m / (range_m + _MID_RANGE_M), RANGE_BINS - 1.001)
    column_position = 0.5 * (ASPECT_BINS - 1) * (1.0 + along_m / (abs(along_m) + abs(across_m) + 0.01))
    row, column = int(row_position), int(column_position)
    cell, cells = row * ASPECT_BINS + column, table.cells
    nearer = cells[cell] + (column_position - column) * (cells[cell + 1] - cells[cell])
    farther = cells[cell + ASPECT_BINS] + (column_position - column) * (
        cells[cell + ASPECT_BINS + 1] - cells[cell + ASPECT_BINS]
    )
    return nearer + (row_position - row) * (farther - nearer) if range_m < table.max_range_m else 0.0


@jit
def estimate_loading_s(state: State, battery: Battery, table: DamageTable) -> float:
    """Return the time until `battery` is loaded, from its mean gun load, which is visible to other ships."""
    total_load = 0.0
    for gun in state.guns[battery.first_gun : battery.end_gun]:
        total_load += gun.load
    return table.reload_s * (1.0 - to_gun_fraction(battery, total_load))
