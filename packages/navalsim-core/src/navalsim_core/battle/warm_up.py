"""Compiles the core ahead of the first battle, and reports progress."""

from collections.abc import Callable

from navalsim_core.sim.runtime.call_graph import UNITS
from navalsim_core.sim.runtime.jit import load_entry_points


def warm_up(progress: Callable[[float], object] | None = None) -> None:
    """Compile the core, or load it from the cache, so that no later call waits.

    The first call on a machine takes about half a minute on one core, and less on several. `progress` is
    called on this thread with a fraction that rises to 1.0; with a warm cache, that is the only call.
    """
    load_entry_points(list(UNITS), progress)
    if progress:
        progress(1.0)
