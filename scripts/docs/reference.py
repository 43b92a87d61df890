"""Write docs/reference/library.md: the public names from their docstrings, and the table of stats."""

import ast
import inspect
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from _pages import REFERENCE, format_row, write_page

import navalsim_core
import navalsim_room
from navalsim_core import env, load_rules, units

PATH = REFERENCE / "library.md"

SECTIONS = {
    "Battles": "Battle Setup ShipSetup Conditions warm_up NavalsimError NavalsimWarning",
    "Commands": " ".join(cls.__name__ for cls in navalsim_core.Command.__args__),
    "Your own captain": "Captain load_captain CaptainError",
    "Snapshots": "Snapshot Ship Battery Yards Station Tally Squadron Wind Event Broadside Reach",
    "Masts and boarding": "Mast Spar Boarding",
    "Chase guns": "ChasePort Chasers",
    "Columns": "History EventColumns Guns Balls Tracks",
    "Rules and data": "load_rules Rules ShipClass GunMount MastPlan Officer LineTally Value data_folder",
    "Modifiers": "Modifier Explanation Stat",
    "Sailing and gunnery alone": "polar_speed_kn trajectory Trajectory elevation_for",
    "Scenes and records": "Scene TimedCommand Reseed CaptainCommands CameraKey Stretch Pin",
    "Reviews": "review_battle iter_reviews Review TurningPoint",
    "One battle in two places": "Dispatch write_command read_command",
    "Files": "read_document write_atomically is_display_safe drop_retired_stats",
    "Learning": "parallel_env gym_env vector_env Options as_captain Standing fighting_reward",
    "Rooms": "Server Limits Client Invitation Lobby Player End checked_name checked_address",
}
# Users construct these classes. The constructors of the others are not public.
CONSTRUCTIBLE = "Battle Setup ShipSetup Conditions Modifier Scene TimedCommand CameraKey Stretch".split()  # noqa: SIM905
CONSTRUCTIBLE += ["Dispatch", "Server", "Limits", *SECTIONS["Commands"].split()]

TEMPLATE = """\
# Library reference

<!-- Made by scripts/docs/reference.py; remake it with `nox -s docs`. -->

Every public name. Those under Learning come from `navalsim_core.env`, those under Rooms from
`navalsim_room`, and the rest from `navalsim_core`.
Axes are x east, y north and z up, headings run clockwise from north, and a name ends with its unit.
[The programmer's manual](../programming.md) is the tour.

{contents}
- [Constants](#constants) and [stats](#stats)

{sections}

## Constants

| Name | Value |
|---|---|
{constants}

## Stats

A `Modifier` can name any of these, and so can [a data file](../programming.md#your-own-ships). The range
holds for the effective value, which is (base + adds) × multipliers.

| Stat | Range | Lever | Meaning |
|---|---|---|---|
{stats}
"""

PUBLIC = {
    name: getattr(module, name) for module in (navalsim_core, env, navalsim_room) for name in module.__all__
}
CLASSES_AND_FUNCTIONS = {
    name: value for name, value in PUBLIC.items() if inspect.isclass(value) or inspect.isfunction(value)
}


def collect_constants() -> dict[str, object]:
    constants = {
        name: value
        for name, value in PUBLIC.items()
        if name not in CLASSES_AND_FUNCTIONS and value is not units
    }
    constants |= {f"units.{name}": getattr(units, name) for name in units.__all__ if name.isupper()}
    return constants


def format_signature(name: str, function: Any) -> str:
    """Return `name` with the parameters and defaults of `function`, without annotations."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    return f"{name}{inspect.Signature(parameters)}"


def format_heading(name: str) -> str:
    definition = CLASSES_AND_FUNCTIONS[name]
    is_callable = name in CONSTRUCTIBLE or inspect.isfunction(definition)
    return format_signature(name, definition) if is_callable else name


def iter_members(cls: type) -> Iterator[tuple[str, str, str]]:
    """Yield (usage, type, docstring) for each public field, property and method of `cls`, in source order."""
    module = ast.parse(inspect.getsource(sys.modules[cls.__module__]))
    body = next(
        statement.body
        for statement in module.body
        if isinstance(statement, ast.ClassDef) and statement.name == cls.__name__
    )
    for node, next_node in pairwise([*body, None]):
        if isinstance(node, ast.AnnAssign):
            doc = inspect.cleandoc(next_node.value.value) if isinstance(next_node, ast.Expr) else ""
            usage, annotation = node.target.id, node.annotation
        elif isinstance(node, ast.FunctionDef):
            member, doc, annotation = getattr(cls, node.name), ast.get_docstring(node) or "", node.returns
            usage = format_signature(node.name, member) if callable(member) else node.name
        else:
            continue
        if not usage.startswith("_"):
            yield usage, ast.unparse(annotation).strip("'").replace("Self", cls.__name__), doc


def format_entry(name: str) -> str:
    definition = CLASSES_AND_FUNCTIONS[name]
    prose, prompt, example = inspect.getdoc(definition).partition(">>>")
    parts = [f"### {name}", f"`{format_heading(name)}`" * (format_heading(name) != name), prose.strip()]
    if example:
        parts.append(f"```pycon\n{prompt}{example}\n```")
    members = list(iter_members(definition)) if inspect.isclass(definition) else []
    # otherwise the table would repeat the heading
    if any(doc or name not in CONSTRUCTIBLE for _, _, doc in members):
        rows = [
            format_row(f"`{usage}`", f"`{annotation}`", " ".join(doc.split()))
            for usage, annotation, doc in members
        ]
        parts.append("\n".join(["| Member | Type | |", "|---|---|---|", *rows]))
    return "\n\n".join(filter(None, parts))


def format_constant(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:.10g}"
    names = value if isinstance(value, tuple) else [cls.__name__ for cls in value.__args__]
    return ", ".join(f"`{name}`" for name in names)


def generate_text() -> str:
    sections = {title: names.split() for title, names in SECTIONS.items()}
    if unlisted := [
        name for name in CLASSES_AND_FUNCTIONS if not any(name in names for names in sections.values())
    ]:
        sections["Other"] = unlisted
    return TEMPLATE.format(
        contents="\n".join(
            f"- {title}: {', '.join(f'[`{name}`](#{name.lower()})' for name in names)}"
            for title, names in sections.items()
        ),
        sections="\n\n".join(
            "\n\n".join([f"## {title}", *map(format_entry, names)]) for title, names in sections.items()
        ),
        constants="\n".join(
            format_row(f"`{name}`", format_constant(value)) for name, value in collect_constants().items()
        ),
        stats="\n".join(
            format_row(
                f"`{name}`",
                f"{stat.low:g} to {stat.high:g}",
                f"`{stat.lever}`" if stat.lever else "",
                stat.meaning,
            )
            for name, stat in load_rules().stats.items()
        ),
    )


if __name__ == "__main__":
    write_page(PATH, generate_text())
