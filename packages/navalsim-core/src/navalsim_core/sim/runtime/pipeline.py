"""A numba pipeline that compiles `jit` functions only to LLVM IR, which is all that their callers need.

By default numba optimises and emits machine code for each function and its callees, then repeats that for
each caller. That is most of the cold start time.
"""

import contextlib
import functools
import gc
import sys
import threading
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types import Record


class _IrOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0  # Python never calls the compiled form of a `jit` function

    @property
    def codegen(self) -> Any:
        """The code generator, or a stub after finalization, when `set_env` has no machine code to act on."""
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class IrOnlyPipeline(Compiler):  # type: ignore[misc]
    def __init__(self, typing_context: Any, target_context: Any, _library: Any, *args: Any) -> None:
        super().__init__(
            typing_context, target_context, _IrOnlyLibrary(target_context.codegen(), "inlined"), *args
        )


@contextlib.contextmanager
def reduce_compile_overhead() -> Iterator[None]:
    """Context manager that disables garbage collection and caches `Record.__repr__`.

    This saves about 20% of compile time: numba formats every struct for each pass's log, and the collector
    repeatedly traverses numba's objects.
    """
    original_repr, gc_was_enabled = Record.__repr__, gc.isenabled()
    Record.__repr__ = functools.cache(original_repr)
    gc.disable()
    try:
        yield
    finally:
        Record.__repr__ = original_repr
        if gc_was_enabled:
            gc.enable()


@contextlib.contextmanager
def defer_interrupts() -> Iterator[None]:
    """Raise on exit any `KeyboardInterrupt` that Python discarded in an LLVM callback or a finalizer."""
    interrupts: list[BaseException] = []
    original_hook, thread_id = sys.unraisablehook, threading.get_ident()

    def record_interrupt(unraisable: Any) -> None:
        if isinstance(unraisable.exc_value, KeyboardInterrupt) and threading.get_ident() == thread_id:
            interrupts.append(unraisable.exc_value)
        else:
            original_hook(unraisable)

    sys.unraisablehook = record_interrupt
    try:
        yield
    finally:
        sys.unraisablehook = original_hook
        if interrupts:
            raise interrupts[0]
