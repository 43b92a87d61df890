"""Validation of the rig data: `masts.json`, `spars.json` and the polar files."""

from collections.abc import Collection

from navalsim_core.errors import NavalsimError, emit_warning, quote_value
from navalsim_core.files.converter import suggest_choice
from navalsim_core.rules.loading.overlays import load_built_in_tree
from navalsim_core.rules.loading.schemas import MastsFile, PolarFile, SparsFile
from navalsim_core.sim.stats.handling import POLAR_POINTS, POLAR_WINDS, WIND_POINTS
from navalsim_core.sim.stats.rigging import MAX_MASTS
from navalsim_core.validation import parse_float

_MAST_COUNT_KEYS = [str(count + 1) for count in range(MAX_MASTS)]
_MAST_NAMES = ("fore", "main", "mizzen")
_MAST_LIMITS = {
    "along": (-0.5, 0.5),
    "height": (0.2, 1.0),
    "cap": (0.2, 0.95),
    "fore_group": (0.0, 1.0),
    "main_group": (0.0, 1.0),
    "topmast_canvas": (0.0, 1.0),
}


def check_masts(masts: MastsFile) -> None:
    for name in ("stump", "diameter", "topmast_diameter"):
        parse_float(getattr(masts, name).used, f"masts.json: {name}", 0.001, 0.2)
    if sorted(masts.plans) != _MAST_COUNT_KEYS:
        raise NavalsimError(
            f"masts.json: plans has {quote_value([*masts.plans])}; give just {', '.join(_MAST_COUNT_KEYS)}"
        )
    for mast_count, plan in masts.plans.items():
        location = f"masts.json: plans.{mast_count}"
        if len(plan) != int(mast_count) or not plan.keys() <= {*_MAST_NAMES}:
            raise NavalsimError(
                f"{location}: lists {quote_value([*plan])}; give {mast_count} of {', '.join(_MAST_NAMES)}"
            )
        for name, mast in plan.items():
            for field_name, limits in _MAST_LIMITS.items():
                parse_float(getattr(mast, field_name).used, f"{location}.{name}.{field_name}", *limits)
        for group in ("fore_group", "main_group"):
            total = sum(getattr(mast, group).used for mast in plan.values())
            if abs(total - 1) > 1e-6:
                raise NavalsimError(f"{location}: the masts' {group} adds up to {total:g}; make it 1")


def check_polar(polar: PolarFile, file: str) -> None:
    if not 2 <= len(polar.speed_shares) <= POLAR_POINTS:
        raise NavalsimError(f"{file}: speed_shares needs 2 to {POLAR_POINTS} entries")
    for index, fraction in enumerate(polar.speed_shares):
        parse_float(fraction, f"{file}: speed_shares[{index}]", 0, 1)
    if len(polar.wind_ratios) > POLAR_WINDS:
        raise NavalsimError(
            f"{file}: wind_ratios has {len(polar.wind_ratios)} winds; the maximum is {POLAR_WINDS}"
        )
    for wind_key, ratios in polar.wind_ratios.items():
        if not (wind_key.isascii() and wind_key.isdigit() and 1 <= len(wind_key) <= 2 and wind_key[0] != "0"):
            raise NavalsimError(
                f"{file}: wind_ratios: {quote_value(wind_key)} must be whole knots, from 1 to 99"
            )
        if len(ratios) != WIND_POINTS:
            raise NavalsimError(f"{file}: wind_ratios.{wind_key} needs {WIND_POINTS} entries")
        for index, ratio in enumerate(ratios):
            parse_float(ratio, f"{file}: wind_ratios.{wind_key}[{index}]", 0.001, 2)


def get_wind_ratios(polar: PolarFile) -> list[tuple[int, list[float]]]:
    """Return (wind speed in knots, speed ratios) for each wind of `polar`, in ascending order."""
    return sorted((int(wind_key), ratios) for wind_key, ratios in polar.wind_ratios.items())


_DEFAULT_SPAR_LIMITS = (0.01, 10.0)
_SPAR_LIMITS = {"masthead": (0.0, 1.0), "mast_abaft_stem": (0.0, 1.0), "gaff_peak_deg": (0.0, 90.0)}


def get_spar_limits() -> dict[str, tuple[float, float]]:
    """Return the valid (low, high) range of each spar proportion that the renderer uses."""
    return {
        name: _SPAR_LIMITS.get(name, _DEFAULT_SPAR_LIMITS)
        for rig in load_built_in_tree()["spars"]["rigs"].values()
        for name in rig
    }


def check_spars(spars: SparsFile) -> None:
    limits = get_spar_limits()
    for rig, values in spars.rigs.items():
        for name, value in values.items():
            if name in limits:
                parse_float(value.used, f"spars.json: rigs.{rig}.{name}", *limits[name])


def warn_of_unused_spars(spars: SparsFile, rigs: Collection[str]) -> None:
    names = get_spar_limits()
    for rig, values in spars.rigs.items():
        if rig not in rigs:
            emit_warning(
                f"spars.json: rigs: no rig is called {quote_value(rig)}; {suggest_choice(rig, rigs)}"
            )
            continue
        for name in values:
            if name not in names:
                emit_warning(
                    f"spars.json: rigs.{rig}: {quote_value(name)} is not drawn; {suggest_choice(name, names)}"
                )
