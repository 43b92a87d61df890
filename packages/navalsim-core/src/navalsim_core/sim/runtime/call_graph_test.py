import dis
import sys
from types import ModuleType

import pytest

from navalsim_core.sim.runtime import call_graph, jit
from navalsim_core.sim.runtime.call_graph import INLINED_FUNCTIONS, UNITS, list_global_names

SOURCE = """
from types import ModuleType
from typing import NamedTuple
import numpy as np
from navalsim_core.sim.runtime.jit import compilation_unit, jit
from navalsim_core.sim.runtime.structs import Array, Struct

SCALE, UNUSED, TABLE, OFFSETS = 2.0, 3.0, np.array([4.0]), (5.0, 6.0)
codes = ModuleType("codes")
codes.LIMIT = 7.0

class Row(Struct):
    mass: float

class Bundle(NamedTuple):
    rows: Array[Row]

class Pair(NamedTuple):
    left: float
    right: float

@jit
def mass(value, bias=8.0):
    return value * SCALE + bias + Pair(TABLE[0], OFFSETS[1]).left + codes.LIMIT

@compilation_unit
def callee(bundle: Bundle) -> float:
    return mass(9.0)

@compilation_unit
def caller(bundle: Bundle) -> float:
    return callee(bundle) - bundle.rows[0].mass
"""


@pytest.fixture
def get_fingerprints(monkeypatch):
    """Return a function that executes a module's source and returns the fingerprint of each of its units."""
    for name, registry in {"UNITS": {}, "INLINED_FUNCTIONS": set()}.items():
        monkeypatch.setattr(call_graph, name, registry)
        monkeypatch.setattr(jit, name, registry)

    def get_fingerprints(source):
        module = ModuleType("example")
        monkeypatch.setitem(sys.modules, "example", module)
        exec(source, vars(module))
        return {name: call_graph.UNITS[vars(module)[name]].fingerprint for name in ("caller", "callee")}

    return get_fingerprints


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("@jit", "# a comment\n@jit", set()),
        ("3.0", "3.5", set()),
        ("value * SCALE", "value / SCALE", {"callee"}),
        *[(f"{digit}.0", f"{digit}.5", {"callee"}) for digit in (2, 4, 6, 7, 8, 9)],
        ("left: float\n    right: float", "right: float\n    left: float", {"callee"}),
        (") - bundle", ") + bundle", {"caller"}),
        ("callee(bundle: Bundle) -> float", "callee(bundle: Bundle) -> int", {"caller", "callee"}),
        ("mass: float", "mass: int", {"caller", "callee"}),
    ],
)
def test_edit_invalidates_exactly_the_units_that_depend_on_it(get_fingerprints, old, new, expected):
    assert SOURCE.count(old) == 1
    before, after = get_fingerprints(SOURCE), get_fingerprints(SOURCE.replace(old, new))
    assert {name for name in before if before[name] != after[name]} == expected


def test_list_global_names_matches_disassembler():
    extended_code = compile(f"lambda: ({', '.join(f'name_{index}' for index in range(300))})", "", "eval")
    for code in [eval(extended_code).__code__, *(function.__code__ for function in INLINED_FUNCTIONS)]:
        expected = [item.argval for item in dis.get_instructions(code) if item.opname == "LOAD_GLOBAL"]
        assert list_global_names(code) == expected


def test_no_unit_dominates_the_captain():
    costs = [unit.cost for unit in UNITS.values() if unit.name.startswith("navalsim_core.captain.")]
    assert max(costs) < sum(costs) / 4
