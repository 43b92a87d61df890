"""Computes the initial ship positions and weather."""

import math
from collections import Counter
from typing import SupportsFloat

from navalsim_core.battle.setup.conditions import Conditions, sample_uniform
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.sim import enums
from navalsim_core.sim.runtime.deterministic_math import sin_cos, wrap_360
from navalsim_core.sim.runtime.rng import WEATHER_STREAM
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.units import KNOT_MS, YARD_M

_CHASE_DEG = 135.0  # a broad reach, on which every rig is near its best

Pose = tuple[float, float, float]
"""(x_m, y_m, heading_deg)."""


def get_line_indices(setup: Setup) -> list[int]:
    """Return each ship's index among the ships of its own side."""
    sides = [ship.side for ship in setup.ships]
    return [sides[:index].count(side) for index, side in enumerate(sides)]


def initialize_weather(world: StructArray, setup: Setup, stats: StructArray) -> None:
    """Set the initial wind in `world`. The seed sets the amplitude, sign and period of its two cycles."""
    conditions, row, weather = setup.conditions, world[0], world["weather"][0]
    row["wind_from_deg"] = weather["initial_from_deg"] = _get_or_default(
        conditions.wind_from_deg, stats["wind_from_deg"]
    )
    row["wind_ms"] = weather["initial_ms"] = (
        stats["wind_ms"] if conditions.wind_kn is None else conditions.wind_kn * KNOT_MS
    )
    weather_kind = enums.WEATHERS.index(conditions.weather) if conditions.weather else stats["weather"]
    if weather_kind == enums.STEADY:
        return
    weather["changing"] = True
    weather["gust_fraction"], weather["sea_time_scale"] = stats["gust_share"], stats["sea_pace"]
    for name in ("gust_deg", "gust_m", "rise_s"):
        weather[name] = stats[name]
    for cycle, name in enumerate(("long", "short")):
        amplitude, direction, period = (
            sample_uniform(setup.seed, WEATHER_STREAM, 1 + 3 * cycle + offset) for offset in range(3)
        )
        min_s, max_s = stats[f"{name}_cycle_least_s"], stats[f"{name}_cycle_most_s"]
        weather["swings_deg"][cycle] = math.copysign(
            (0.5 + 0.5 * amplitude) * stats[f"{name}_swing_deg"], direction - 0.5
        )
        weather["cycles_s"][cycle] = min_s + period * (max_s - min_s)
    if weather_kind == enums.RISING:
        weather["rise_ms"], weather["veer_deg"] = stats["rise_ms"], stats["veer_deg"]


def place_ships(ships: StructArray, setup: Setup, stats: StructArray, wind_from_deg: float) -> None:
    """Write the initial pose and orders of `ships`. Explicit values in `setup` override the formation."""
    conditions, side_counts = setup.conditions, Counter(ship_setup.side for ship_setup in setup.ships)
    start = conditions.start or "abreast"
    range_m = float(stats["chase_range_m" if start == "chase" else "start_range_m"])
    range_m += float(stats["start_growth_m"]) * math.sqrt(max(side_counts.values(), default=1) - 1)
    if start.endswith("windward"):  # both lines start formed, and only one can close
        range_m = float(stats["windward_range_m"]) or range_m
    range_m = range_m if conditions.range_yd is None else conditions.range_yd * YARD_M
    for index, (ship, ship_setup, line_index) in enumerate(
        zip(ships, setup.ships, get_line_indices(setup), strict=True)
    ):
        side = enums.SIDES.index(ship_setup.side)
        default_pose = _compute_pose(
            start, stats, (side - 0.5) * range_m, line_index, side_counts[ship_setup.side]
        )
        x_m, y_m, heading_deg = (
            default_pose if conditions == Conditions() else _rotate_pose(default_pose, wind_from_deg)
        )
        ship["index"], ship["side"], ship["frozen"] = index, side, ship_setup.frozen
        ship["commander"] = enums.COMMANDERS.index(ship_setup.commander)
        ship["sail"] = enums.SAIL_LEVELS.index(ship_setup.sail)
        ship["x_m"], ship["y_m"] = _get_or_default(ship_setup.x_m, x_m), _get_or_default(ship_setup.y_m, y_m)
        ship["heading_deg"] = wrap_360(_get_or_default(ship_setup.heading_deg, heading_deg))
        ship["ahead_ms"] = (
            0.0 if ship_setup.frozen else _get_or_default(ship_setup.speed_kn, math.nan) * KNOT_MS
        )


def _compute_pose(start: str, stats: StructArray, offset_m: float, line_index: int, ship_count: int) -> Pose:
    """Return a ship's pose for a north wind. `offset_m` is half the range, and negative for the Crown."""
    spacing_m, inward_deg = float(stats["start_spacing_m"]), 90.0 if offset_m < 0 else 270.0
    from_middle = 0.5 * (ship_count - 1) - line_index
    abreast_m = from_middle * (-spacing_m if stats["first_ships_south"] else spacing_m)
    if start == "lines":
        return offset_m + math.copysign(line_index * spacing_m, offset_m), 0.0, inward_deg
    if start.endswith("windward"):
        return from_middle * spacing_m, -offset_m if start == "crown-windward" else offset_m, 90.0
    if start == "chase":
        return _rotate_pose((offset_m, abreast_m, 90.0), _CHASE_DEG - 90.0)
    return offset_m, abreast_m, inward_deg


def _rotate_pose(pose: Pose, clockwise_deg: float) -> Pose:
    (x_m, y_m, heading_deg), (sin, cos) = pose, sin_cos(clockwise_deg)
    return x_m * cos + y_m * sin, y_m * cos - x_m * sin, heading_deg + clockwise_deg


def _get_or_default(value: float | None, default: SupportsFloat) -> float:
    return float(default) if value is None else value
