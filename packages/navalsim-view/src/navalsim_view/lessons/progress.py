"""Tracks a lesson's current step and its active mistake hint."""

import math
from collections import Counter
from collections.abc import Iterable

from navalsim_core import Snapshot, units
from navalsim_view.input.bindings import Action
from navalsim_view.lessons.condition import Condition
from navalsim_view.lessons.instruction import Instruction
from navalsim_view.lessons.lesson import Lesson, LessonStep, MistakeHint
from navalsim_view.lessons.variables import ConditionContext, Waypoint


class ConditionTimer:
    """Measures how long each condition has been continuously true, in battle time."""

    def __init__(self) -> None:
        self._start_times_s: dict[Condition, float] = {}

    def is_sustained(self, condition: Condition, duration_s: float, context: ConditionContext) -> bool:
        if not condition.evaluate(context):
            self._start_times_s.pop(condition, None)
            return False
        now_s = context.snapshot.time_s
        return now_s - self._start_times_s.setdefault(condition, now_s) >= duration_s

    def find_due_hint(self, hints: Iterable[MistakeHint], context: ConditionContext) -> MistakeHint | None:
        due_hints = [hint for hint in hints if self.is_sustained(hint.when, hint.for_s, context)]
        return due_hints[0] if due_hints else None


class LessonProgress:
    def __init__(self, lesson: Lesson, snapshot: Snapshot, ship_index: int) -> None:
        self.lesson, self._ship_index = lesson, ship_index
        self.mistake: MistakeHint | None = None
        self.waypoint: Waypoint | None = None
        self.waiting = False
        """True while the battle is paused until the player gives a command."""
        self.press_counts = Counter[Action]()
        """Key presses for each action since the step started."""
        self._start_step(0, snapshot)

    @property
    def step(self) -> LessonStep | None:
        """The current step, or None if the lesson is complete."""
        return self.lesson.steps[self.step_index] if self.step_index < len(self.lesson.steps) else None

    @property
    def instructions(self) -> tuple[Instruction | None, Instruction | None]:
        """The current step's instruction and the active hint's instruction. Either may be None."""
        step, mistake = self.step, self.mistake
        return step.instruction if step else None, mistake.instruction if mistake else None

    @property
    def has_required_presses(self) -> bool:
        """True if the step requires only taps, and all of them have been made."""
        key_actions = self.step.instruction.key_actions if self.step else ()
        required_counts = Counter(
            action for mode, action in key_actions for _ in range(1 + (mode == "double-tap"))
        )
        has_only_taps = bool(key_actions) and all(mode != "hold" for mode, _ in key_actions)
        return has_only_taps and required_counts <= self.press_counts

    def update(self, snapshot: Snapshot, target_index: int | None) -> None:
        if not (step := self.step) or self.waiting:
            return
        context = ConditionContext.from_snapshot(snapshot, self._ship_index, target_index, self.waypoint)
        if self._timer.is_sustained(step.until, step.for_s, context):
            self._start_step(self.step_index + 1, snapshot)
            return
        due_hint, previous_hint = self._timer.find_due_hint(step.mistakes, context), self.mistake
        if previous_hint and previous_hint.until and not previous_hint.until.evaluate(context):
            due_hint = min(previous_hint, due_hint or previous_hint, key=step.mistakes.index)
        self.mistake = due_hint

    def _start_step(self, step_index: int, snapshot: Snapshot) -> None:
        self.step_index, self._timer = step_index, ConditionTimer()
        self.mistake = self.waypoint = None
        self.press_counts.clear()
        self.waiting = bool(self.step and self.step.wait)
        if self.step and (waypoint_spec := self.step.waypoint):
            ship, bearing_rad = snapshot.ships[self._ship_index], math.radians(waypoint_spec.bearing_deg)
            range_m = waypoint_spec.range_yd * units.YARD_M
            x_m, y_m = ship.x_m + range_m * math.sin(bearing_rad), ship.y_m + range_m * math.cos(bearing_rad)
            self.waypoint = Waypoint(x_m, y_m, waypoint_spec.bearing_deg)
