"""The selectable values of a battle's conditions, and their labels."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from attrs import asdict, evolve

from navalsim_core import STARTS, WEATHERS, Rules, Setup
from navalsim_view.ui.widgets import strings

CHOICES: dict[str, tuple[Any, ...]] = {
    "wind_kn": (2, 5, 8, 12, 16, 20, 24, 28, 32, 36, 40),
    "wind_from_deg": tuple(range(0, 360, 45)),
    "weather": WEATHERS,
    "start": STARTS,
    "range_yd": (None, 300, 500, 800, 1200, 1600, 2000, 3000),
    "hour": (None, *range(6, 19)),
}
"""The selectable values of each field of `Conditions`. A link may specify numbers between them."""


def resolve_conditions(setup: Setup, rules: Rules) -> dict[str, Any]:
    """Return the conditions of `setup`, with defaults from `rules`. An unset range or hour remains None."""
    defaults = _get_defaults(rules.under(setup.ruleset))
    return {
        name: defaults.get(name) if value is None else value
        for name, value in asdict(setup.conditions).items()
    }


def step_condition(setup: Setup, name: str, step: int, rules: Rules) -> Setup:
    """Return `setup` with the condition `name` moved `step` (1 or -1) through `CHOICES`, wrapping around."""
    choices, current = CHOICES[name][::step], resolve_conditions(setup, rules)[name]
    if current in choices:
        selected = choices[(choices.index(current) + 1) % len(choices)]
    else:
        selected = next(
            (choice for choice in choices if choice is not None and (choice - current) * step > 0), choices[0]
        )
    return evolve(setup, conditions=evolve(setup.conditions, **{name: selected}))


@lru_cache(maxsize=2)
def _get_defaults(rules: Rules) -> Mapping[str, Any]:
    stats = {key_path.removeprefix("stats."): value.used for _, key_path, value in rules.values()}
    return {
        "wind_kn": stats["wind_kn"],
        "wind_from_deg": stats["wind_from_deg"],
        "weather": WEATHERS[int(stats.get("weather", 0))],
        "start": STARTS[0],
    }


def format_summary(values: Mapping[str, Any]) -> str:
    """Return a one-line summary of `values`, for the button that opens the panel."""
    wind = " from ".join(format_value(name, values[name]) for name in ("wind_kn", "wind_from_deg"))
    return "  ·  ".join(
        (f"Wind {wind}", *(format_value(name, values[name]) for name in ("weather", "start")))
    )


def format_value(name: str, value: Any) -> str:
    if value is None:
        return "Usual"
    match name:
        case "wind_kn":
            return f"{value:.3g} kn"
        case "wind_from_deg":
            return strings.format_bearing(value)
        case "range_yd":
            return f"{value:,.0f} yd"
        case "hour":
            return strings.format_time(round(60 * value))
    return strings.format_label(value)
