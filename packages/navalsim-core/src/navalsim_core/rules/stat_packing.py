"""Computes effective stats, converts them to SI and packs them into the arrays that the step reads."""

import math
from collections.abc import Mapping

from navalsim_core.captain.stats import CaptainStats
from navalsim_core.rules.chase_ports import fill_chase_ports, read_chase_ports
from navalsim_core.rules.loading.catalogue import Catalogue
from navalsim_core.rules.loading.rig_validation import get_wind_ratios
from navalsim_core.rules.loading.schemas import MastProportions, Values
from navalsim_core.rules.loading.stat_registry import CAPTAIN_STATS, GUN_STATS, SHIP_STATS, WORLD_STATS
from navalsim_core.rules.modifiers import Modifier, build_explanation
from navalsim_core.rules.ship_class import GunMount, MastPlan, ShipClass
from navalsim_core.sim.enums import BATTERIES, YARD_GROUPS
from navalsim_core.sim.runtime.deterministic_math import cbrt, sin_cos
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs
from navalsim_core.sim.stats import AirProperties, GunStats, ShipStats, WorldStats
from navalsim_core.sim.stats.declaration import Stat
from navalsim_core.sim.stats.handling import WIND_POINTS
from navalsim_core.units import FOOT_M, KNOT_MS, POUND_KG, TON_KG, si_factor

Modifiers = tuple[Modifier, ...]


def pack_world_stats(catalogue: Catalogue) -> StructArray:
    stats = _pack_row(
        WorldStats, WORLD_STATS, {name: value.used for name, value in catalogue.get_world_values().items()}
    )
    drag = catalogue.world.drag
    stats["drag_points"] = len(drag)
    stats["machs"][0, : len(drag)] = [point.mach for point in drag]
    stats["drag_coefficients"][0, : len(drag)] = [point.coefficient.used for point in drag]
    return stats


def extract_air_properties(world: StructArray) -> StructArray:
    air = allocate_structs(AirProperties, 1)
    for name in air.dtype.names or ():
        air[name] = world[name]
    return air


def pack_ship_stats(catalogue: Catalogue, ship_class: str, modifiers: Modifiers) -> StructArray:
    values = _compute_effective_values(
        catalogue, ship_class, SHIP_STATS, catalogue.get_ship_values(ship_class), modifiers
    )
    stats = _pack_row(ShipStats, SHIP_STATS, values)
    rig = catalogue.ships[ship_class].rig
    polar = catalogue.polars[rig].speed_shares
    stats["sheeted"] = [group in catalogue.rigs[rig].fore_and_aft_groups for group in YARD_GROUPS]
    stats["fore_and_aft"] = stats["sheeted"].all()
    _fill_wind_table(catalogue, rig, stats)
    if lower_deck := catalogue.ships[ship_class].decks.get("lower"):
        stats["sill_m"] = max(0.01, lower_deck.height_ft.used * FOOT_M - stats["sill_drop_m"][0])
    stats["polar_points"] = len(polar)
    stats["polar"][0, : len(polar)] = polar
    stats["undamaged_drive"], stats["undamaged_work_rate"] = stats["drive"], stats["work_rate"]
    _fill_mast_table(catalogue, ship_class, stats)
    fill_chase_ports(stats[0], _build_gun_mounts(catalogue, ship_class, float(stats["length_m"][0])))
    return stats


def _fill_wind_table(catalogue: Catalogue, rig: str, stats: StructArray) -> None:
    """Fill in the wind table of `stats`. It stays empty for a release 0.1 record, whose polars have none."""
    rows = get_wind_ratios(catalogue.polars[catalogue.get_wind_polar_key(rig)])
    stats["polar_winds"] = len(rows)
    stats["winds_ms"][0, : len(rows)] = [wind_kn * KNOT_MS for wind_kn, _ in rows]
    stats["wind_table"][0, : len(rows) * WIND_POINTS] = [ratio for _, ratios in rows for ratio in ratios]


def _get_mast_proportions(catalogue: Catalogue, ship_class: str) -> list[tuple[str, MastProportions]]:
    """Return (name, proportions) for each mast of `ship_class`, from bow to stern."""
    plan = catalogue.masts.plans.get(str(catalogue.ships[ship_class].masts), {})
    return sorted(plan.items(), key=lambda item: -item[1].along.used)


def _fill_mast_table(catalogue: Catalogue, ship_class: str, stats: StructArray) -> None:
    """Fill the mast table of `stats` by scaling the proportions in `masts.json` to the ship's dimensions."""
    ship, masts_file, masts = stats[0], catalogue.masts, _get_mast_proportions(catalogue, ship_class)
    rail_m, table, centroid_m = ship["side_height_m"], ship["mast_table"][: len(masts)], 0.0
    ship["mast_count"] = len(masts)
    for row, (_, mast) in zip(table, masts, strict=True):
        height_m = mast.height.used * max(ship["mast_height_m"] - rail_m, 1.0)
        row["along_m"] = mast.along.used * ship["length_m"]
        row["stump_m"] = rail_m + masts_file.stump.used * height_m
        row["heads_m"] = rail_m + mast.cap.used * height_m, rail_m + height_m
        row["diameters_m"] = masts_file.diameter.used * height_m, masts_file.topmast_diameter.used * height_m
        row["group_fractions"] = fore, main = mast.fore_group.used, mast.main_group.used
        row["canvas"] = ship["fore_share"] * fore + (1.0 - ship["fore_share"]) * main
        row["topmast_fraction"] = mast.topmast_canvas.used
        centroid_m += row["canvas"] * row["along_m"]
    table["arm_m"] = table["along_m"] - centroid_m


def pack_captain_stats(
    catalogue: Catalogue, ship_class: str, grade: str, modifiers: Modifiers
) -> StructArray:
    values = _compute_effective_values(
        catalogue, ship_class, CAPTAIN_STATS, catalogue.get_captain_values(ship_class, grade), modifiers
    )
    return _pack_row(CaptainStats, CAPTAIN_STATS, values)


def pack_gun_stats(
    catalogue: Catalogue, ship_class: str | None, pounds: float, kind: str, modifiers: Modifiers
) -> StructArray:
    """Return one gun's stats without position or range table. The ball is an iron sphere of `pounds`."""
    values = _compute_effective_values(
        catalogue, ship_class, GUN_STATS, catalogue.get_gun_values(pounds, kind), modifiers
    )
    stats, world = _pack_row(GunStats, GUN_STATS, values), catalogue.world.stats
    mass_kg = pounds * POUND_KG
    diameter_m = cbrt(6 * mass_kg / (math.pi * world["iron_kg_m3"].used))
    sin, cos = sin_cos(values["arc_deg"])
    stats["pounds"], stats["diameter_m"], stats["arc_slope"] = pounds, diameter_m, sin / cos
    stats["drag_per_m"] = world["air_kg_m3"].used * math.pi * diameter_m * diameter_m / (8 * mass_kg)
    return stats


def build_ship_class(catalogue: Catalogue, ship_class: str, stats: StructArray) -> ShipClass:
    ship, row = catalogue.ships[ship_class], stats[0]
    spars = catalogue.spars.rigs.get(ship.rig, {})
    return ShipClass(
        key=ship_class,
        name=ship.name,
        rig=ship.rig,
        masts=ship.masts,
        length_m=float(row["length_m"]),
        beam_m=float(row["beam_m"]),
        draught_m=float(row["draught_m"]),
        side_height_m=float(row["side_height_m"]),
        mast_height_m=float(row["mast_height_m"]),
        burthen_tons=_round_off(row["burthen_kg"] / TON_KG),
        complement=int(row["complement"]),
        best_speed_kn=_round_off(row["best_speed_ms"] / KNOT_MS),
        no_go_deg=float(row["no_go_deg"]),
        guns=_build_gun_mounts(catalogue, ship_class, float(row["length_m"])),
        spars={name: value.used for name, value in spars.items()},
        fore_and_aft_groups=catalogue.rigs[ship.rig].fore_and_aft_groups,
        chase_ports=read_chase_ports(row),
        mast_plan=tuple(
            _build_mast_plan(name, mast)
            for (name, _), mast in zip(
                _get_mast_proportions(catalogue, ship_class), row["mast_table"], strict=False
            )
        ),
    )


def _build_mast_plan(name: str, mast: StructArray) -> MastPlan:
    dimensions = mast["along_m"], mast["stump_m"], *mast["heads_m"], mast["canvas"], mast["topmast_fraction"]
    return MastPlan(name, *map(float, dimensions))


def _build_gun_mounts(catalogue: Catalogue, ship_class: str, length_m: float) -> tuple[GunMount, ...]:
    """Return the mounts of both batteries. A deck's guns are evenly spaced on its span, in file order."""
    positions = []
    for name, deck in catalogue.ships[ship_class].decks.items():
        fore, aft = catalogue.guns.decks[name].fore.used, catalogue.guns.decks[name].aft.used
        groups = [group for group in deck.guns for _ in range(int(group.count.used) // 2)]
        for port_index, group in enumerate(groups):
            along_m = length_m * (fore - (fore - aft) * (port_index + 0.5) / len(groups))
            positions.append((along_m, deck.height_ft.used * FOOT_M, name, group.pounds, group.kind))
    return tuple(
        GunMount(deck, pounds, kind, battery, along_m, height_m)
        for battery in BATTERIES
        for along_m, height_m, deck, pounds, kind in sorted(positions, reverse=True)
    )


def _compute_effective_values(
    catalogue: Catalogue,
    ship_class: str | None,
    stats: Mapping[str, Stat],
    values: Values,
    modifiers: Modifiers,
) -> dict[str, float]:
    return {
        name: build_explanation(catalogue, ship_class, stat, values[name], modifiers).effective
        for name, stat in stats.items()
    }


def _pack_row(struct_type: type, stats: Mapping[str, Stat], values: Mapping[str, float]) -> StructArray:
    row = allocate_structs(struct_type, 1)
    for name, stat in stats.items():
        row[stat._field] = values[name] * si_factor(name)
    return row


def _round_off(value: float) -> float:
    """Remove the rounding error of a round trip through SI, so that 13 knots is exactly 13."""
    return round(float(value), 9)
