"""Runs slow work on a thread, so that the window stays responsive and can show progress."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

ProgressCallback = Callable[[float], None]


class BackgroundTask[T]:
    def __init__(self, work: Callable[[ProgressCallback], T]) -> None:
        self.progress = 0.0
        self.future: Future[T] = Future()
        # A daemon thread, not an executor, so that exit does not wait for compilation.
        Thread(target=self._run_work, args=(work,), daemon=True).start()

    def _run_work(self, work: Callable[[ProgressCallback], T]) -> None:
        try:
            self.future.set_result(work(self._set_progress))
        except Exception as error:
            self.future.set_exception(error)

    def _set_progress(self, fraction: float) -> None:
        self.progress = fraction
