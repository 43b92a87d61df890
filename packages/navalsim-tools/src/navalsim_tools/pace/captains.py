"""Access to the built-in captain's stats in captain.json, by grade."""

from collections.abc import Iterable
from typing import Any

from navalsim_core import Rules
from navalsim_tools.data_files import get_effective_value, match_choice

DEFAULT_GRADE = "normal"
"""The grade whose values are the file's `stats`. Other grades override them."""

StatValues = dict[str, dict[str, Any]]
"""Each stat's value, with its provenance."""


def get_stat_values(rules: Rules, grade: str) -> StatValues:
    """Return the default stat values, overridden by those of `grade`."""
    document = rules.data()["captain"]
    return dict(document["stats"] | document.get("grades", {}).get(grade, {}))


def flatten_stats(rules: Rules) -> dict[str, float]:
    """Return all captain stats as one dict, with a grade's overrides named like `hard.interval_yd`."""
    document = rules.data()["captain"]
    tables = {"": document["stats"]} | {
        f"{grade}.": overrides for grade, overrides in sorted(document.get("grades", {}).items())
    }
    return {
        prefix + stat: get_effective_value(value)
        for prefix, values in tables.items()
        for stat, value in sorted(values.items())
    }


def update_captain_data(rules: Rules, grade: str, changed: StatValues) -> dict[str, Any]:
    """Return the full contents of captain.json, with the `changed` values applied to `grade`."""
    document: dict[str, Any] = rules.data()["captain"]
    if grade != DEFAULT_GRADE:
        document.setdefault("grades", {}).setdefault(grade, {}).update(changed)
        return document
    overrides = document.get("grades", {}).get(grade, {})
    for stat, value in changed.items():
        (overrides if stat in overrides else document["stats"])[stat] = value
    return document


def parse_stat_names(names: Iterable[str], rules: Rules, grade: str) -> list[str]:
    """Return the sorted captain stats that match `names`, raising an error for an unknown name."""
    values = get_stat_values(rules, grade)
    return sorted({match_choice(name, values, "captain's stat") for name in names})
