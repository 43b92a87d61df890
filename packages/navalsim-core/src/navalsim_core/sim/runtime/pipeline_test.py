import gc
import sys

import pytest
from numba.core.types import Record

from navalsim_core.sim.runtime.pipeline import defer_interrupts, reduce_compile_overhead


@pytest.mark.parametrize("gc_enabled", [True, False])
def test_interrupted_compile_restores_gc_and_record_repr(gc_enabled):
    original_repr = Record.__repr__
    (gc.enable if gc_enabled else gc.disable)()
    try:
        with pytest.raises(KeyboardInterrupt), reduce_compile_overhead(), reduce_compile_overhead():
            raise KeyboardInterrupt
        assert (gc.isenabled(), Record.__repr__) == (gc_enabled, original_repr)
    finally:
        gc.enable()


def test_interrupt_in_finalizer_is_reraised():
    class InterruptedFinalizer:
        def __del__(self):
            raise KeyboardInterrupt

    original_hook = sys.unraisablehook
    with pytest.raises(KeyboardInterrupt), defer_interrupts():
        InterruptedFinalizer()
    assert sys.unraisablehook is original_hook
