"""Migration of data files from earlier releases.

- A new stat or lever needs no migration. Records that lack it get its neutral value, and a user's class
  inherits the built-in one.
- A stat that is no longer read goes in `RETIRED`, and is dropped from every file as it is read.
- Any other change to a file's schema adds a function to `MIGRATIONS`, which increments the format.
"""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from navalsim_core.errors import emit_warning, quote_value
from navalsim_core.files.reader import migrate_content
from navalsim_core.rules.loading.overlays import load_built_in_tree
from navalsim_core.rules.loading.schemas import DIRECTORIES, FILES

MIGRATIONS: list[Callable[[str, dict[str, Any]], dict[str, Any]]] = []
"""Each takes a file's name, such as `ships/brig`, and its content, which may be partial in an overlay."""

RETIRED: dict[str, str] = {
    "telling_share": "",
    "fighting_share": "near_lengths",
    "eagerness": "closing_cost",
    "caution": "boldness",
    "rake_bonus": "",
    "rake_dread": "wariness",
    "weather_gage": "gage_worth",
    "turn_cost": "",
    "foresight": "half_life_s",
    "hold_fire_share": "hold_fire",
    "both_sides_share": "",
    "chase_lengths": "pursuit_cost",
    "open_fire_share": "hold_fire",
    "save_fire_s": "hold_fire",
    "haste": "",
    "least_worth": "least_shot",
    "patience_s": "restless_s",
    "steadiness": "constancy",
    "resolve": "constancy",
    "hysteresis": "",
    "whimsy": "",
    "reach_share": "",
    "wait_arc_deg": "",
    "circling_deg": "",
    "memory_s": "steady_s",
    "weatherly_deg": "",
    "look_ahead_lengths": "horizon_lengths",
    "look_ahead_s": "horizon_s",
    "bring_up_share": "",
    "turn_persistence": "carry_on_s",
    "turn_allowance": "",
    "carry_lengths": "",
    "leeway_allowance": "",
    "big_turn_deg": "",
    "in_company_deg": "",
    "enemy_berth_yd": "enemy_berth_lengths",
    "friend_berth_yd": "friend_berth_lengths",
    "collision_dread": "collision_cost",
    "obedience": "",
    "station_lead_s": "",
    "station_slack_lengths": "",
    "steerage_share": "",
}
"""Maps each retired stat to its replacement, or to "" if it has none."""

_STAT_TABLE_PATHS = (("stats",), ("grades", "*"), ("kinds", "*", "stats"), ("kinds", "*", "calibres", "*"))
"""The key paths at which a data file can have a table of stats. `*` matches any key."""


def drop_retired_stats(names: Iterable[str], file: object) -> list[str]:
    """Return the stat `names` read from `file` without the retired ones, each of which raises a warning."""
    current = []
    for name in names:
        if (key := name.strip().lower()) in RETIRED:
            advice = f"use {RETIRED[key]}" if RETIRED[key] else "nothing replaces it, so remove it"
            emit_warning(f"{file}: the stat {key} is retired and has no effect; {advice}")
        else:
            current.append(name)
    return current


def add_missing_files(tree: Mapping[str, Any]) -> dict[str, Any]:
    """Return `tree` with `masts` and `officers`, which a record from release 0.1 lacks."""
    return {"masts": load_built_in_tree()["masts"], "officers": {}, **tree}


def get_latest_format() -> int:
    return len(MIGRATIONS) + 1


def migrate_tree(tree: Mapping[str, Any], *, warn_retired: bool = False) -> dict[str, Any]:
    """Return `tree` with every file in the newest format, without retired stats. `format` defaults to 1."""
    return {
        name: {key: _migrate_file(f"{name}/{key}", data, warn_retired) for key, data in content.items()}
        if name in DIRECTORIES and isinstance(content, Mapping)
        else _migrate_file(name, content, warn_retired)
        for name, content in tree.items()
    }


def _migrate_file(name: str, content: Any, warn_retired: bool) -> Any:
    if not isinstance(content, Mapping) or name.partition("/")[0] not in (*FILES, *DIRECTORIES):
        return content  # `parse_catalogue` reports the error
    steps = [functools.partial(migration, name) for migration in MIGRATIONS]
    file = f"{name}.json" if name.isprintable() else quote_value(name)
    content = {"format": get_latest_format(), **migrate_content({"format": 1, **content}, steps, file)}

    def filter_stats(node: Any, path: tuple[str, ...]) -> Any:
        if not isinstance(node, Mapping):
            return node
        if path:
            return {
                key: filter_stats(item, path[1:]) if path[0] in (key, "*") else item
                for key, item in node.items()
            }
        if warn_retired:
            drop_retired_stats(node, file)
        return {key: item for key, item in node.items() if key not in RETIRED}

    return functools.reduce(filter_stats, _STAT_TABLE_PATHS, content)
