"""Hints during a normal battle. Each is shown at most once per process."""

from functools import cache
from pathlib import Path

from attrs import frozen

from navalsim_core import Snapshot, read_document
from navalsim_view.lessons.instruction import Instruction
from navalsim_view.lessons.lesson import MistakeHint, MistakeSpec
from navalsim_view.lessons.progress import ConditionTimer
from navalsim_view.lessons.variables import ConditionContext

_MAX_DISPLAY_S = 14.0
"""In real time. A hint hides sooner if its condition becomes false."""
_MIN_DISPLAY_S = 4.0
"""In real time. Until then, only a more urgent hint replaces one whose condition is true."""
_MIN_READING_S = 1.5
"""In real time. A hint that hides sooner does not count as shown, and can return in a later battle."""
_POLL_INTERVAL_S = 0.25
"""In battle time, so that a high time scale does not delay a hint."""


@frozen
class _HintsFile:
    hints: dict[str, list[MistakeSpec]]
    """The variants of each named hint, such as one for port and one for starboard."""


@cache
def _load_hints() -> dict[MistakeHint, str]:
    document = read_document(Path(__file__).with_name("hints.toml"), _HintsFile, toml=True)
    return {
        MistakeHint.from_spec(spec): name for name, variants in document.hints.items() for spec in variants
    }


class HintScheduler:
    def __init__(self, shown_names: set[str]) -> None:
        """`shown_names` is updated in place, and persists between battles."""
        self._shown_names, self._timer = shown_names, ConditionTimer()
        self._active_hint: MistakeHint | None = None
        self._suppressed_names: set[str] = set()
        self._shown_s = self._polled_at_s = 0.0

    @property
    def instruction(self) -> Instruction | None:
        return self._active_hint.instruction if self._active_hint else None

    def advance(self, snapshot: Snapshot, ship_index: int, target_index: int | None, real_s: float) -> None:
        names = _load_hints()
        self._shown_s += real_s
        if self._active_hint and self._shown_s >= _MIN_READING_S:
            self._shown_names.add(names[self._active_hint])
        if snapshot.time_s - self._polled_at_s < _POLL_INTERVAL_S:
            return
        self._polled_at_s = snapshot.time_s
        context = ConditionContext.from_snapshot(snapshot, ship_index, target_index)
        excluded_names = self._shown_names | self._suppressed_names
        due_hint = self._timer.find_due_hint(
            (hint for hint in names if names[hint] not in excluded_names), context
        )
        if self._active_hint and self._has_expired(self._active_hint, due_hint, context):
            self._active_hint = None
        if due_hint and not self._active_hint:
            self._active_hint, self._shown_s = due_hint, 0.0
            self._suppressed_names.add(names[due_hint])

    def _has_expired(
        self, hint: MistakeHint, due_hint: MistakeHint | None, context: ConditionContext
    ) -> bool:
        if not hint.when.evaluate(context):
            return True
        if due_hint is None:
            return self._shown_s > _MAX_DISPLAY_S
        priorities = list(_load_hints())
        return self._shown_s > _MIN_DISPLAY_S or priorities.index(due_hint) < priorities.index(hint)
