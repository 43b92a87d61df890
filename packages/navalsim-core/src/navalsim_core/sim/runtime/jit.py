"""Compilation decorators. They only register functions; numba is imported at the first entry point call."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from navalsim_core.sim.runtime.call_graph import INLINED_FUNCTIONS, UNITS, CompilationUnit


def jit[F: Callable[..., Any]](function: F) -> F:
    """Mark `function` for inlining into the compiled code that calls it. Python calls stay interpreted."""
    INLINED_FUNCTIONS.add(function)
    return function


def compilation_unit[F: Callable[..., Any]](function: F) -> F:
    """Like `jit`, but compile and cache `function` separately from its callers, and in parallel with them.

    Its annotations define its only signature. Use it for large functions, where a call's cost is negligible.
    """
    UNITS[function] = CompilationUnit(function, is_entry_point=False)
    return function


def entry_point(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make `function` a compilation unit that Python calls compiled, with the GIL released.

    Its annotations define its only signature, so each array must be contiguous and writable.
    """
    unit = CompilationUnit(function, is_entry_point=True)

    @functools.cache
    def load_implementation() -> Callable[..., Any]:
        load_entry_points([call_entry_point])
        return unit.dispatcher or functools.partial(_call_interpreted, function)

    @functools.wraps(function)
    def call_entry_point(*args: Any) -> Any:
        return load_implementation()(*args)

    UNITS[call_entry_point] = unit
    return call_entry_point


def load_entry_points(
    entry_points: Iterable[Callable[..., Any]], on_progress: Callable[[float], object] | None = None
) -> None:
    """Compile or load `entry_points` before their first call, which lets them compile in parallel."""
    from navalsim_core.sim.runtime.scheduler import load_units  # this imports numba

    load_units([UNITS[function] for function in entry_points], on_progress)


def _call_interpreted(function: Callable[..., Any], *args: Any) -> Any:
    """Call `function` under NUMBA_DISABLE_JIT=1: pass record arrays, and ignore the RNG's overflow."""
    with np.errstate(over="ignore"):
        return function(*map(to_recarray, args))


def to_recarray(value: Any) -> Any:
    """View `value`, a struct array or a tuple of them, so interpreted code reads fields as attributes."""
    if isinstance(value, tuple):
        return type(value)(*map(to_recarray, value))
    return value.view(np.recarray) if isinstance(value, np.ndarray) and value.dtype.names else value
