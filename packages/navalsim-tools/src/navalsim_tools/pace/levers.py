"""Conversion between a `Rules` and a flat dict of levers, such as `{"time_scales.reload": 0.16}`."""

from collections.abc import Iterator, Mapping
from typing import Any

from navalsim_core import Rules, load_rules
from navalsim_tools.data_files import get_effective_value

Levers = dict[str, float]


def _walk_values(node: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for key, item in node.items():
        if isinstance(item, dict):
            yield from [(prefix + key, item)] if "base" in item else _walk_values(item, f"{prefix}{key}.")


def get_levers(rules: Rules) -> Levers:
    """Return every lever of `rules`. A class override is named like `classes.brig.time_scales.reload`."""
    return {name: get_effective_value(value) for name, value in sorted(_walk_values(rules.data()["levers"]))}


def get_global_name(name: str) -> str:
    """Return `name` without its `classes.CLASS.` prefix, if it has one."""
    return ".".join(name.split(".")[-2:])


def apply_levers(rules: Rules, levers: Levers) -> Rules:
    """Return `rules` with `levers`. A class override missing from `levers` takes the global value."""
    data = rules.data()
    for name in get_levers(rules) | levers:
        *groups, lever = name.split(".")
        node = data["levers"]
        for group in groups:
            node = node.setdefault(group, {})
        node[lever] = {"base": levers.get(name, levers[get_global_name(name)]), "mark": "tuning guess"}
    return load_rules(data, ruleset=rules.ruleset)


def reset_time_scales(rules: Rules) -> Rules:
    """Return `rules` with every time scale set to 1."""
    levers = get_levers(rules)
    return apply_levers(rules, levers | {name: 1.0 for name in levers if "time_scales." in name})
