"""Reading, checking and writing of a rig's polar file, and export for weather-routing programs."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from attrs import NOTHING, fields_dict

from navalsim_core import (
    NavalsimError,
    Rules,
    data_folder,
    load_rules,
    polar_speed_kn,
    read_json,
    write_atomically,
)
from navalsim_tools import json_files
from navalsim_tools.data_files import DataDirectories, find_topmost_file, get_effective_value
from navalsim_tools.polar.model import ModelInputs, compute_speed_fractions, compute_wind_ratios


def format_routing_table(rules: Rules, ship_class: str, winds_kn: Iterable[float], delimiter: str) -> str:
    """Return speeds with a column per true wind speed, and a row per 5° and for the first sailable angle."""
    particulars, winds = rules.classes[ship_class], sorted(set(winds_kn))
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    writer.writerow(["TWA\\TWS", *(f"{wind:g}" for wind in winds)])
    for angle_deg in sorted({*range(0, 181, 5), math.ceil(particulars.no_go_deg)}):
        speeds_kn = (polar_speed_kn(ship_class, angle_deg, rules, wind_kn=wind) for wind in winds)
        writer.writerow([angle_deg, *(f"{speed:.2f}" for speed in speeds_kn)])
    return buffer.getvalue()


PolarFile = Mapping[str, Any]

_TOLERANCE = 1.5e-4  # another platform's sine may round the last digit differently


def parse_inputs(rig: str, polar: PolarFile) -> ModelInputs:
    """Validate and return the model inputs of `polar`, whose schema `load_rules` has already checked."""
    location, fields = f"polars/{rig}.json: inputs", fields_dict(ModelInputs)
    values = {name: get_effective_value(value) for name, value in polar["inputs"].items()}
    if not values:
        raise NavalsimError(f"{location}: there are none; copy those of a built-in rig")
    if unknown := sorted(values.keys() - fields.keys()):
        raise NavalsimError(f"{location}: unknown input {unknown[0]!r}; choose from {', '.join(fields)}")
    if missing := [name for name, field in fields.items() if name not in values and field.default is NOTHING]:
        raise NavalsimError(f"{location}: add {', '.join(missing)}")
    for name, value in values.items():
        low, high = fields[name].metadata["limits"]
        if not low <= value <= high:
            raise NavalsimError(f"{location}.{name} must be from {low:g} to {high:g}, not {value:g}")
    return ModelInputs(**values)


def find_stale_tables(data: DataDirectories, *, require_ratios: bool = False) -> dict[str, PolarFile]:
    """Return the regenerated table of each rig whose stored table differs from it.

    A table whose own file has no inputs is a custom table, and is never stale. A table from release 0.1 has
    no `wind_ratios`, which makes it stale only if `require_ratios` is True.
    """
    polars = load_rules(data, ruleset="extended").data()["polars"]
    stale = {}
    for rig, polar in polars.items():
        file = read_json(_find_polar_file(rig, data))
        if not _is_custom_table(file):
            table = _generate_table(rig, polar)
            if not _is_same_table(table, polar, compare_ratios=require_ratios or "wind_ratios" in file):
                stale[rig] = table
    return stale


def write_table(rig: str, table: PolarFile, data: DataDirectories) -> Path:
    """Write `table` to the topmost polar file for `rig`, preserving its other keys, and return its path."""
    path = _find_polar_file(rig, data)
    with write_atomically(path) as temp_path:
        text = json_files.format_json({**read_json(path), **table}, ensure_ascii=False)
        temp_path.write_bytes(text.encode())
    return path


def _find_polar_file(rig: str, data: DataDirectories) -> Path:
    directories = [directory for root in (data_folder(), *data) for directory in (root, root / "extended")]
    return find_topmost_file(directories, f"polars/{rig}.json")


def _is_custom_table(polar: PolarFile) -> bool:
    """Return True if `polar` has a table but no inputs. Pass the raw file: merged rules inherit inputs."""
    return "speed_shares" in polar and not polar.get("inputs")


def _generate_table(rig: str, polar: PolarFile) -> PolarFile:
    inputs = parse_inputs(rig, polar)
    fractions = compute_speed_fractions(inputs)
    if not fractions[0]:
        raise NavalsimError(
            f"polars/{rig}.json: inputs: this rig cannot sail {inputs.closest_deg:g}° off the wind; "
            "raise closest_deg, or lower least_spar_deg or windage"
        )
    return {
        "closest_deg": inputs.closest_deg,
        "speed_shares": fractions,
        "wind_ratios": compute_wind_ratios(inputs),
    }


def _is_same_table(generated: PolarFile, stored: PolarFile, *, compare_ratios: bool) -> bool:
    pairs = [(generated["speed_shares"], stored["speed_shares"])]
    if compare_ratios:
        stored_ratios = stored.get("wind_ratios", {})
        pairs += [(row, stored_ratios.get(wind, [])) for wind, row in generated["wind_ratios"].items()]
    return stored["closest_deg"] == generated["closest_deg"] and all(
        len(new) == len(old) and np.allclose(new, old, rtol=0, atol=_TOLERANCE) for new, old in pairs
    )
