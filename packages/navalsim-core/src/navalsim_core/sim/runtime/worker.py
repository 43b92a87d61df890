"""The compile worker process. Its arguments are the names of the compilation units to add to the cache."""

import gc
import importlib
import os
import sys
import threading

from numba.core.registry import cpu_target

from navalsim_core.sim.runtime.call_graph import UNITS
from navalsim_core.sim.runtime.scheduler import compile_if_unclaimed


def compile_units(names: list[str]) -> None:
    for name in names:
        importlib.import_module(name.rpartition(".")[0])
    # This finishes numba's imports. On Windows, loading a DLL can block while a thread reads standard input.
    cpu_target.target_context.refresh()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    units_by_name = {unit.name: unit for unit in UNITS.values()}
    for name in names:
        compile_if_unclaimed(units_by_name[name])


def _exit_with_parent() -> None:
    """Exit at the end of standard input, which is a pipe that closes even if the parent is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    gc.disable()  # the process is short-lived, and collection would only repeatedly traverse numba's objects
    compile_units(sys.argv[1:])
    os._exit(0)  # interpreter shutdown would spend CPU time on freeing numba's objects
