"""Executors that simulate matches in this process, in local worker processes, or on a Dask cluster.

Each is a `concurrent.futures.Executor`. A result depends only on its spec and the rules, and results are
returned in submission order, so the output is the same on every executor.
"""

import json
import logging
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from itertools import batched, chain, groupby
from queue import SimpleQueue
from typing import Any

from navalsim_core import NavalsimError, NavalsimWarning, Rules, __version__
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.execution.runner import run_batch
from navalsim_tools.pace.matches.match_spec import MatchSpec

type ExecutorFactory = Callable[[], AbstractContextManager[Executor]]

_BATCH_SIZE = 4  # amortizes the cost of a task, while keeping Ctrl-C responsive
_MAX_ATTEMPTS = 3
_CONNECT_TIMEOUT_S = 5
_POLL_INTERVAL_S = 1
_MAX_WINDOWS_JOBS = 61  # Windows waits on at most 63 handles, and the pool uses two


def _init_worker() -> None:
    """Ignore SIGINT and warnings in a worker process, since the parent reports them once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", NavalsimWarning)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent process dies, since a killed parent cannot shut down its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _ProcessPool(ProcessPoolExecutor):
    def __init__(self, jobs: int | None) -> None:
        if jobs and sys.platform == "win32":
            jobs = min(jobs, _MAX_WINDOWS_JOBS)
        super().__init__(jobs, multiprocessing.get_context("spawn"), _init_worker)

    if sys.platform != "win32":

        def submit[T](self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
            """Block SIGINT, so that a newly spawned worker inherits the mask during its imports."""
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                return super().submit(fn, *args, **kwargs)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def open_local(jobs: int | None) -> Iterator[Executor]:
    """Yield a local executor with `jobs` workers, or one per core if `jobs` is None."""
    executor = ThreadPoolExecutor(1) if jobs == 1 else _ProcessPool(jobs)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def open_cluster(scheduler: str) -> Iterator[Executor]:
    """Yield an executor for the Dask cluster at the address `scheduler`, which retries lost tasks."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise NavalsimError("--scheduler needs Dask; install navalsim-tools[cluster]") from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures are reported below
    try:
        client = Client(scheduler.strip(), timeout=_CONNECT_TIMEOUT_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError, ValueError:
        raise NavalsimError(
            f"--scheduler: no Dask scheduler answers at {scheduler!r}; give the address that it printed"
        ) from None
    with client, _report_idle_cluster(client):
        try:
            yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        except CancelledError, KilledWorker, OSError:
            raise NavalsimError("--scheduler: the cluster failed; see its log, and run again") from None


@contextmanager
def _report_idle_cluster(client: Any) -> Iterator[None]:
    """Print a notice whenever the cluster has no workers. It is no error, since clusters scale from zero."""
    stopped = threading.Event()
    notice = f"The cluster has no workers; waiting. Start one with `dask worker {client.scheduler.address}`."

    def poll_workers() -> None:
        had_workers = True
        with suppress(CancelledError, OSError):  # a lost scheduler also fails the futures
            while not stopped.is_set():
                has_workers = bool(client.nthreads())
                if had_workers and not has_workers:
                    # `print_line` would overwrite the progress bar
                    print(notice, file=sys.stderr, flush=True)
                had_workers = has_workers
                stopped.wait(_POLL_INTERVAL_S)

    thread = threading.Thread(target=poll_workers, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(_CONNECT_TIMEOUT_S)


def _check_and_run_batch(
    release: str, rules_json: str, ruleset: str, specs: list[MatchSpec]
) -> list[MatchResult]:
    """Run `specs` on a worker, which must have the caller's `release` to give the same results."""
    if release != __version__:
        raise NavalsimError(f"a worker has navalsim {__version__}; install {release} on every worker")
    return run_batch(rules_json, ruleset, specs)


class WorkerPool(ExitStack):
    """A lazily opened executor, which is reopened if a worker's death breaks it."""

    def __init__(self, factory: ExecutorFactory) -> None:
        super().__init__()
        self._factory = factory
        self._executor: Executor | None = None

    def run_matches(
        self, rules: Rules, specs: Sequence[MatchSpec], on_progress: Callable[[int], object] = lambda _: None
    ) -> list[MatchResult]:
        """Simulate `specs` and return the results in order, calling `on_progress` with each batch's size."""
        task = partial(_check_and_run_batch, __version__, json.dumps(rules.data()), rules.ruleset)
        batches = list(_split_batches(specs))
        done: dict[int, list[MatchResult]] = {}
        for _ in range(_MAX_ATTEMPTS):
            executor = self._executor = self._executor or self.enter_context(self._factory())
            try:
                finished: SimpleQueue[Future[list[MatchResult]]] = SimpleQueue()
                with _defer_interrupt():
                    pending = (index for index in range(len(batches)) if index not in done)
                    futures = {executor.submit(task, batches[index]): index for index in pending}
                    for future in futures:
                        future.add_done_callback(finished.put)
                for future in (finished.get() for _ in futures):
                    done[futures[future]] = results = future.result()
                    on_progress(len(results))
            except BrokenExecutor:
                self._executor = None
            else:
                return list(chain.from_iterable(done[index] for index in range(len(batches))))
        raise NavalsimError(f"workers died {_MAX_ATTEMPTS} times; if memory is short, try fewer --jobs")


@contextmanager
def _defer_interrupt() -> Iterator[None]:
    """Defer SIGINT until exit, since interrupting a locked future would deadlock the pool's shutdown."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda signum, _: received.append(signum))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if received:
        signal.raise_signal(signal.SIGINT)


def _split_batches(specs: Sequence[MatchSpec]) -> Iterator[list[MatchSpec]]:
    for _, group in groupby(specs, lambda spec: (spec.scenario, spec.captain)):
        yield from map(list, batched(group, _BATCH_SIZE, strict=False))
