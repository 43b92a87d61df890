"""Compiles or loads one compilation unit, and links units dynamically.

numba would copy a callee into its caller and optimise it again. Here a unit calls another through a function
pointer, which is set when the callee is loaded, so units compile in any order and in any process.
"""

import ctypes
import functools
from typing import Any, get_args, get_origin, get_type_hints

import numba
from numba.core import cgutils, types
from numba.core.codegen import ll as llvm
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_jitable

from navalsim_core.sim.runtime.cache import UnitCache
from navalsim_core.sim.runtime.call_graph import UNITS, CompilationUnit, Function
from navalsim_core.sim.runtime.pipeline import IrOnlyPipeline, defer_interrupts, reduce_compile_overhead
from navalsim_core.sim.runtime.structs import Array, Struct, get_dtype

# Jitted code never allocates, so reference counting is off: it would cost two atomic operations per array per
# call. NumPy's error model omits the zero check before each division. Nothing is called from C.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


def load_unit(unit: CompilationUnit) -> None:
    """Set `unit.dispatcher` from the cache, or else compile and cache the unit."""
    with global_compiler_lock, defer_interrupts(), reduce_compile_overhead():
        if unit.dispatcher:
            return
        for callee in unit.callees:
            _declare_unit(callee)
        for function in unit.functions[1:]:
            _declare_inlined(function)
        dispatcher = numba.njit(
            unit.function, nogil=True, no_cpython_wrapper=not unit.is_entry_point, **_OPTIONS
        )
        dispatcher._cache = UnitCache(unit)
        signature = _get_signature(unit.function)
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        result = dispatcher.overloads[signature.args]
        _allocate_pointer(unit).value = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
        unit.dispatcher = dispatcher


@functools.cache
def _declare_inlined(function: Function) -> None:
    register_jitable(forceinline=True, pipeline_class=IrOnlyPipeline, **_OPTIONS)(function)


@functools.cache
def _declare_unit(unit: CompilationUnit) -> None:
    """Tell numba how to type and emit a call to `unit`."""
    reference = next(reference for reference, candidate in UNITS.items() if candidate is unit)

    class UnitTypingTemplate(AbstractTemplate):  # type: ignore[misc]
        key = reference

        def generic(self, args: Any, keywords: Any) -> Any:
            return _get_signature(unit.function)

    _allocate_pointer(unit)
    infer_global(reference, types.Function(UnitTypingTemplate))
    lower_builtin(reference, types.VarArg(types.Any))(functools.partial(_emit_indirect_call, unit.name))


@functools.cache
def _allocate_pointer(unit: CompilationUnit) -> ctypes.c_void_p:
    """Return the function pointer of `unit`, which compiled code finds under the symbol `unit.name`."""
    pointer = ctypes.c_void_p()
    llvm.add_symbol(unit.name, ctypes.addressof(pointer))
    return pointer


def _emit_indirect_call(symbol: str, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    convention, return_type = context.call_conv, signature.return_type
    pointer_type = convention.get_function_type(return_type, signature.args).as_pointer()
    pointer = builder.module.globals.get(symbol) or cgutils.add_global_variable(
        builder.module, pointer_type, symbol
    )
    status, result = convention.call_function(
        builder, builder.load(pointer), return_type, signature.args, args
    )
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def _get_signature(function: Function) -> Any:
    *argument_types, return_type = map(_to_numba_type, get_type_hints(function).values())
    return return_type(*argument_types)


@functools.cache
def _to_numba_type(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([*map(_to_numba_type, get_args(annotation))])
    if get_origin(annotation) is Array:
        element_type = _to_numba_type(get_args(annotation)[0])
        if isinstance(element_type, types.Array):
            return element_type.copy(ndim=element_type.ndim + 1)
        return types.Array(element_type, 1, "C")
    if issubclass(annotation, Struct):
        return numba.from_dtype(get_dtype(annotation))
    return types.BaseTuple.from_types([*map(_to_numba_type, get_type_hints(annotation).values())], annotation)
