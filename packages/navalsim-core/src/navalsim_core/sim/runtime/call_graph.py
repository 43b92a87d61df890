"""The call graph of jitted code, derived from bytecode, and the fingerprint of each compilation unit.

A fingerprint covers everything that numba compiles into a unit: the bytecode of the unit and of the functions
inlined in it, the globals that they read, and the signatures of the unit and of the units that it calls.
"""

import dis
import enum
import functools
import hashlib
import re
from collections.abc import Callable, Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast, get_args, get_origin, get_type_hints

import numpy as np

from navalsim_core.sim.runtime.structs import Struct, get_dtype

type Function = Callable[..., Any]

INLINED_FUNCTIONS: set[Function] = set()
UNITS: dict[Function, CompilationUnit] = {}
"""Every imported unit, keyed by the object that its callers reference."""

_LOAD_GLOBAL = re.compile(rb"\x%02x*\x%02x" % (dis.opmap["EXTENDED_ARG"], dis.opmap["LOAD_GLOBAL"]))


class CompilationUnit:
    """A function that is compiled to machine code and cached, together with the functions inlined in it."""

    def __init__(self, function: Function, *, is_entry_point: bool) -> None:
        self.function, self.is_entry_point = function, is_entry_point
        self.name = f"{function.__module__}.{function.__qualname__}"
        self.dispatcher: Function | None = None
        """Set when the unit is loaded. It must not be called until the unit's callees are loaded too."""

    @functools.cached_property
    def functions(self) -> list[Function]:
        """The unit's own function and all functions inlined in it."""
        return _find_reachable([self.function], lambda caller: _find_references(caller, INLINED_FUNCTIONS))

    @functools.cached_property
    def callees(self) -> list[CompilationUnit]:
        return [UNITS[callee] for caller in self.functions for callee in _find_references(caller, UNITS)]

    @functools.cached_property
    def cost(self) -> int:
        """An estimate of relative compile time."""
        return sum(map(estimate_cost, self.functions))

    @functools.cached_property
    def fingerprint(self) -> str:
        parts = [
            self.is_entry_point,
            _describe_signature(self.function),
            *map(_hash_function, self.functions),
        ]
        return _hash_repr(parts)


def find_required_units(units: Iterable[CompilationUnit]) -> list[CompilationUnit]:
    """Return `units` and all units that they call, directly or indirectly."""
    return _find_reachable(units, lambda unit: unit.callees)


def estimate_cost(function: Function) -> int:
    """Return the bytecode size of `function`, which is roughly proportional to its compile time."""
    return len(function.__code__.co_code)


def _find_reachable[T](roots: Iterable[T], get_successors: Callable[[T], Iterable[T]]) -> list[T]:
    nodes = list(dict.fromkeys(roots))
    for node in nodes:  # the list grows during iteration
        nodes += [successor for successor in dict.fromkeys(get_successors(node)) if successor not in nodes]
    return nodes


def _find_references(caller: Function, registry: set[Function] | dict[Function, Any]) -> list[Function]:
    return [value for _, value in _read_globals(caller) if type(value) is FunctionType and value in registry]


@functools.cache
def _read_globals(function: Function) -> list[tuple[str, Any]]:
    """Return the names and values of the globals that `function` reads, then of its modules' attributes."""
    codes = _find_reachable([function.__code__], lambda code: _select_instances(code.co_consts, CodeType))
    global_names = [name for code in codes for name in list_global_names(code)]
    attribute_names = [name for code in codes for name in code.co_names]

    def look_up(names: list[str], namespace: dict[str, Any]) -> dict[str, Any]:
        return {name: namespace[name] for name in names if name in namespace}

    values = look_up(global_names, function.__globals__)
    modules = _find_reachable(
        _select_instances(values.values(), ModuleType),
        lambda module: _select_instances(look_up(attribute_names, vars(module)).values(), ModuleType),
    )
    scopes = [values, *(look_up(attribute_names, vars(module)) for module in modules)]
    return [item for scope in scopes for item in scope.items()]


def list_global_names(code: CodeType) -> list[str]:
    """Return the operand of each LOAD_GLOBAL in `code`. `dis.get_instructions` would slow every start."""
    opcodes, operands = code.co_code[::2], code.co_code[1::2]
    names = []
    for match in _LOAD_GLOBAL.finditer(opcodes):
        operand = int.from_bytes(operands[match.start() : match.end()])
        names.append(code.co_names[operand >> 1])  # the lowest bit is a flag
    return names


def _select_instances[T](values: Iterable[Any], cls: type[T]) -> list[T]:
    return [value for value in values if isinstance(value, cls)]


@functools.cache
def _hash_function(function: Any) -> str:
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    inputs = (function.__code__, function.__defaults__, closure, _read_globals(function))
    return _hash_repr(_describe_value(inputs))


def _describe_value(value: Any) -> object:
    """Return a description of `value` whose `repr` is the same in every process."""
    match value:
        case None | int() | float() | str() | np.generic() | np.dtype() | slice() | enum.Enum():
            return repr(value)
        case tuple() | list():
            return _describe_type(type(value)), [_describe_value(item) for item in value]
        case frozenset():
            return sorted(map(repr, value))
        case np.ndarray():
            return value.dtype.descr, value.shape, value.tobytes()
        case CodeType():
            return value.co_code, value.co_names, value.co_varnames, _describe_value(value.co_consts)
        case FunctionType() if value in UNITS:
            return UNITS[value].name, _describe_signature(UNITS[value].function)
        case type():
            return _describe_type(value)
        case _:
            return getattr(value, "__module__", None), getattr(value, "__name__", None)


@functools.cache
def _describe_signature(function: Function) -> list[str]:
    return [_describe_type(annotation) for annotation in get_type_hints(function).values()]


@functools.cache
def _describe_type(annotation: Any) -> str:
    """Return the name of `annotation`, with the layout of every struct and named tuple in it."""
    if origin := get_origin(annotation):
        return f"{origin.__name__}{[*map(_describe_type, get_args(annotation))]}"
    if not isinstance(annotation, type):
        return repr(annotation)
    details: object = None
    if issubclass(annotation, Struct):
        details = get_dtype(cast(type, annotation)).descr
    elif issubclass(annotation, enum.Enum):
        details = list(annotation)
    elif hasattr(annotation, "_field_defaults"):  # a named tuple
        fields = {name: _describe_type(hint) for name, hint in get_type_hints(annotation).items()}
        details = fields, annotation._field_defaults
    return f"{annotation.__module__}.{annotation.__qualname__}:{_hash_repr(details)}"


def _hash_repr(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
