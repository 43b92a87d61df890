"""Write docs/reference/classes.md: each class's particulars and sailing trials."""

import math
from collections.abc import Callable

from _pages import REFERENCE, format_row, write_page

from navalsim_core import Rules, load_rules
from navalsim_tools.polar import trials

PATH = REFERENCE / "classes.md"

TEMPLATE = """\
# The classes

<!-- Made by scripts/docs/classes.py; remake it with `nox -s docs`. -->

{particulars}

A class marked Extended exists only under [those rules](../extended.md), and is sailed under them.
Source keys are in [data/sources.json](../../data/sources.json). Each class's file notes any clash.

## Sailing trials

{trials}

Each ship is sailed alone, as [the player's manual](../playing.md#sailing) teaches, under full sail unless the
row says otherwise. A tack or a wear is timed from close-hauled at full speed, and getting out of irons from
rest, head to wind. Each ends with the last command given and the ship making 2 kn outside the no-go zone. A
wear's width is measured along the wind.
"""


def format_trial_time(trial: trials.Trial) -> str:
    return f"{trial.duration_s:.0f}" if trial.completed else "fails"


def get_trial_cells(rules: Rules, key: str) -> dict[str, str]:
    particulars, close_hauled = rules.classes[key], trials.sample_steady_states(rules, key, "full")[0]
    leeway = math.radians(close_hauled.leeway_deg)
    course = math.radians(particulars.no_go_deg) + leeway
    wear = trials.run_wear(rules, key)
    north_m = [ship.y_m for ship in wear.log]
    under_topsails = trials.sample_steady_states(rules, key, "topsails")
    return {
        "Best speed, kn": f"{particulars.best_speed_kn:g}",
        "Best under topsails, kn": f"{max(ship.speed_kn for ship in under_topsails):.1f}",
        "Closest to the wind": f"{particulars.no_go_deg:.0f}°",
        "Close-hauled, kn": f"{close_hauled.speed_kn:.1f}",
        "Leeway, close-hauled": f"{close_hauled.leeway_deg:.0f}°",
        "Made good to windward, kn": f"{close_hauled.speed_kn * math.cos(course) / math.cos(leeway):.1f}",
        "Tack, s": format_trial_time(trials.run_tack(rules, key)),
        "Tack under topsails, s": format_trial_time(trials.run_tack(rules, key, "topsails")),
        "Tack by the helm alone, s": format_trial_time(trials.run_tack(rules, key, helm_only=True)),
        "Wear, s": format_trial_time(wear),
        "Width of a wear, lengths": f"{(max(north_m) - min(north_m)) / particulars.length_m:.1f}",
        "Out of irons, left alone, s": format_trial_time(trials.run_irons_recovery(rules, key)),
        "Out of irons, backed by hand, s": format_trial_time(
            trials.run_irons_recovery(rules, key, back_yards=True)
        ),
    }


def get_particulars_cells(rules: Rules, key: str) -> dict[str, str]:
    ship_class = rules.classes[key]
    sources = {value.source for file, _, value in rules.values() if file == f"ships/{key}.json"}
    return {
        "Rig": ship_class.rig,
        "Guns": f"{ship_class.gun_count}",
        "Broadside, lb": f"{ship_class.broadside_lb:,.0f}",
        "Men": f"{ship_class.complement}",
        "Sources": ", ".join(sorted(filter(None, sources))),
    }


def format_class_table(rules: Rules, get_cells: Callable[[Rules, str], dict[str, str]]) -> str:
    """Return a Markdown table with a column per class: the launch classes, then the Extended-only ones."""
    extended = rules.under("extended")
    columns = {
        ship_class.label: get_cells(rules, key) for key, ship_class in reversed(list(rules.classes.items()))
    }
    for key, ship_class in extended.classes.items():
        if key not in rules.classes:
            columns[f"{ship_class.label} (Extended)"] = get_cells(extended, key)
    names = next(iter(columns.values()))
    rows = [["", *columns], *([name, *(cells[name] for cells in columns.values())] for name in names)]
    lines = [format_row(*row) for row in rows]
    lines.insert(1, f"|---|{'--:|' * len(columns)}")
    return "\n".join(lines)


def generate_text() -> str:
    rules = load_rules()
    return TEMPLATE.format(
        particulars=format_class_table(rules, get_particulars_cells),
        trials=format_class_table(rules, get_trial_cells),
    )


if __name__ == "__main__":
    write_page(PATH, generate_text())
