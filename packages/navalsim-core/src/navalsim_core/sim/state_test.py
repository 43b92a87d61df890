"""Architecture checks on struct declarations and jitted source code."""

import ast
from pathlib import Path

import numpy as np
import pytest

from navalsim_core.captain.blackboard import Blackboard
from navalsim_core.sim import state
from navalsim_core.sim.runtime.structs import get_dtype
from navalsim_core.sim.stats import GunStats

PACKAGE = Path(__file__).parents[1]
JITTED_SOURCES = [
    path
    for directory in ("sim", "captain")
    for path in sorted((PACKAGE / directory).rglob("*.py"))
    if not path.stem.endswith("_test")
]


def iter_field_paths(dtype, prefix=""):
    for name in dtype.base.names:
        field_dtype = dtype.base[name]
        yield from (
            iter_field_paths(field_dtype, f"{prefix}{name}.") if field_dtype.base.names else [prefix + name]
        )


def find_ast_nodes(node_type):
    return [
        (path, node)
        for path in JITTED_SOURCES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if type(node) is node_type
    ]


@pytest.mark.parametrize(
    "struct", [state.World, state.Ship, state.Gun, state.Ball, state.Event, GunStats, Blackboard]
)
def test_field_names_do_not_clash_with_numpy_attributes(struct):
    names = {name for path in iter_field_paths(get_dtype(struct)) for name in path.split(".")}
    assert not names & {*dir(np.recarray), *dir(np.record)}


def test_jitted_code_imports_only_jitted_packages():
    """This keeps base stat values, which live in the rules package, out of jitted code."""
    imported = {node.module for _, node in find_ast_nodes(ast.ImportFrom)}
    imported |= {alias.name for _, node in find_ast_nodes(ast.Import) for alias in node.names}
    subpackages = {
        name.removeprefix("navalsim_core").lstrip(".").split(".")[0]
        for name in imported
        if "navalsim" in name
    }
    assert subpackages == {"sim", "captain"}
    assert not {"json", "time", "random"} & imported


def test_only_damage_modifiers_read_undamaged_stats():
    assert {
        path.name for path, node in find_ast_nodes(ast.Attribute) if node.attr.startswith("undamaged_")
    } == {"damage_modifiers.py"}


def test_only_allegiance_and_surrender_rules_read_struck():
    readers = {path.stem for path, node in find_ast_nodes(ast.Attribute) if node.attr == "struck"}
    assert readers == {"allegiance", "morale", "melee", "boarding"}


def test_only_allegiance_compares_sides():
    comparisons = [(path.stem, ast.unparse(node.left)) for path, node in find_ast_nodes(ast.Compare)]
    assert {pair for pair in comparisons if pair[1].endswith(".side")} == {
        ("allegiance", "ship.side"),
        ("wreck", "spar_state.side"),  # port or starboard
    }


def test_jitted_code_uses_only_deterministic_arithmetic():
    assert not [path.name for node_type in (ast.Pow, ast.MatMult) for path, _ in find_ast_nodes(node_type)]
    math_names = {
        node.attr for _, node in find_ast_nodes(ast.Attribute) if getattr(node.value, "id", "") == "math"
    }
    assert math_names <= {"sqrt", "floor", "ceil", "inf", "nan", "isnan", "pi", "copysign"}
