"""Compiles the uncached compilation units in parallel, in this process and in worker processes.

Every process claims a unit by locking a file beside its cache entry, so unrelated processes that start at
the same time share the work too. Workers only fill the cache: the caller compiles whatever they leave.
"""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from numba.core import config, event

from navalsim_core.sim.runtime.cache import get_cache_directory, get_cache_path, is_cached, try_lock
from navalsim_core.sim.runtime.call_graph import CompilationUnit, Function, estimate_cost, find_required_units
from navalsim_core.sim.runtime.linking import load_unit

type ProgressCallback = Callable[[float], object]

MAX_WORKER_COUNT = 3  # more would sit idle, as the caller's unit, the step, is over a quarter of the work
POLL_INTERVAL_S = 0.05
LOCK_TIMEOUT_S = 120.0  # the process that holds a lock may be suspended
_FRONT_END_FRACTION = 0.6  # of a unit's compile time; LLVM takes the rest and reports no progress


def load_units(units: Iterable[CompilationUnit], on_progress: ProgressCallback | None = None) -> None:
    """Load `units` and their callees, compiling any that are not cached.

    `on_progress` is called on this thread, only while compiling, with increasing fractions below 1.
    """
    if config.DISABLE_JIT:
        return
    required_units = [unit for unit in find_required_units(units) if not unit.dispatcher]
    if pending_units := sorted(filter(_is_pending, required_units), key=lambda unit: -unit.cost):
        progress = _ProgressListener(pending_units, on_progress)
        with _run_workers(pending_units[1:]), event.install_listener("numba:compile", progress):
            _compile_all(pending_units, progress)
    for unit in required_units:
        load_unit(unit)


def compile_if_unclaimed(unit: CompilationUnit) -> None:
    """Compile `unit`, unless it is cached or another process is compiling it."""
    with try_lock(get_cache_path(unit).with_suffix(".lock")) as is_claimed:
        if is_claimed and _is_pending(unit):
            load_unit(unit)


def _is_pending(unit: CompilationUnit) -> bool:
    return not unit.dispatcher and not is_cached(unit)


def _compile_all(units: list[CompilationUnit], progress: _ProgressListener) -> None:
    """Compile or wait for each of `units`. Return early once the wait exceeds `LOCK_TIMEOUT_S`."""
    for _ in range(round(LOCK_TIMEOUT_S / POLL_INTERVAL_S)):
        for unit in filter(_is_pending, units):
            compile_if_unclaimed(unit)
        if not any(map(_is_pending, units)):
            return
        progress.report_progress()
        threading.Event().wait(POLL_INTERVAL_S)


@contextlib.contextmanager
def _run_workers(units: list[CompilationUnit]) -> Iterator[None]:
    """Compile `units` in worker processes, one per spare core, until the block exits.

    Only one caller per cache directory runs workers, so simultaneous starts do not multiply them.
    """
    worker_count = min((os.process_cpu_count() or 1) - 1, len(units), MAX_WORKER_COUNT)
    has_interpreter = sys.executable and not getattr(sys, "frozen", False)
    directory = get_cache_directory()
    with contextlib.ExitStack() as stack:
        if (
            worker_count
            and has_interpreter
            and stack.enter_context(try_lock(directory / "workers.lock"))
            and directory.is_dir()
            and os.access(directory, os.W_OK)
        ):
            with contextlib.suppress(OSError):  # for example, the process limit is reached
                for _ in range(worker_count):
                    worker = stack.enter_context(_start_worker(units))
                    stack.callback(worker.kill)
        yield


def _start_worker(units: list[CompilationUnit]) -> subprocess.Popen[bytes]:
    """Start a new interpreter. `multiprocessing` would re-run `__main__`, and refuses a daemonic parent."""
    options = ["-P", *["-B"] * sys.dont_write_bytecode, *["-O"] * sys.flags.optimize]
    environment = {
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        "NUMBA_CACHE_DIR": str(get_cache_directory()),
    }
    return subprocess.Popen(
        [sys.executable, *options, "-m", f"{__package__}.worker", *(unit.name for unit in units)],
        env=os.environ | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,  # the caller reports a compile error when it retries the unit
    )


class _ProgressListener(event.Listener):  # type: ignore[misc]
    """Estimates progress from the finished units, and from the functions that this thread has compiled."""

    def __init__(self, units: list[CompilationUnit], on_progress: ProgressCallback | None) -> None:
        self._units, self._on_progress = units, on_progress
        self._thread_id = threading.get_ident()
        self._compiled_functions: set[Function] = set()
        self._fraction = 0.0

    def on_start(self, event: Any) -> None:
        pass

    def on_end(self, event: Any) -> None:
        if threading.get_ident() == self._thread_id:
            self._compiled_functions.add(event.data["dispatcher"].py_func)
            self.report_progress()

    def report_progress(self) -> None:
        if self._on_progress:
            remaining_cost = sum(map(self._estimate_remaining_cost, filter(_is_pending, self._units)))
            fraction = 1.0 - remaining_cost / sum(unit.cost for unit in self._units)
            if self._fraction < fraction < 1.0:
                self._fraction = fraction
                self._on_progress(fraction)

    def _estimate_remaining_cost(self, unit: CompilationUnit) -> float:
        compiled_cost = sum(map(estimate_cost, self._compiled_functions.intersection(unit.functions)))
        return unit.cost - _FRONT_END_FRACTION * compiled_cost
