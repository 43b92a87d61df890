"""Computes a battle's review on a background thread, and only while it is being looked at."""

from collections.abc import Callable, Iterator

from navalsim_core import Review, Scene, iter_reviews
from navalsim_view.session.background_task import BackgroundTask, ProgressCallback
from navalsim_view.session.playback import Playback


class ReviewTask:
    def __init__(self, load_record: Callable[[], Scene], ship_index: int) -> None:
        """`load_record` is called on the background thread. The review is for the side of `ship_index`."""
        self.playback: Playback | None = None
        self.review: Review | None = None
        """The latest result. It is replaced, never modified."""
        self._reviews = self._generate_reviews(load_record, ship_index)
        self._task: BackgroundTask[None] | None = None
        self._is_paused = False

    @property
    def complete(self) -> bool:
        return self.review is not None and self.review.progress == 1

    def poll(self) -> None:
        """Start or resume the computation, and raise any error from it."""
        self._is_paused = False
        if self._task is None or self._task.future.done():
            if self._task:
                self._task.future.result()
            if not self.complete:
                self._task = BackgroundTask(self._consume_reviews)

    def pause(self) -> None:
        """Stop after the current batch of rollouts, until the next `poll`."""
        self._is_paused = True

    def _consume_reviews(self, _: ProgressCallback) -> None:
        for review in self._reviews:
            self.review = review
            if self._is_paused:
                return

    def _generate_reviews(self, load_record: Callable[[], Scene], ship_index: int) -> Iterator[Review]:
        record = load_record()
        self.playback = Playback(record)
        ships = record.setup.ships
        yield from iter_reviews(record, ships[min(ship_index, len(ships) - 1)].side)
