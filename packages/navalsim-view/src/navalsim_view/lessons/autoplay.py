"""Plays a lesson automatically, by generating the key events that its instructions specify."""

from collections.abc import Iterator

from navalsim_view.input.events import KeyDown, KeyUp
from navalsim_view.input.key_bindings import DEFAULT_BINDINGS, KeyBindings
from navalsim_view.lessons.instruction import Instruction, KeyAction

_KEY_INTERVAL_S = 0.5


class LessonAutoplayer:
    def __init__(self, reading_delay_s: float = 2.0) -> None:
        self.held_keys: set[str] = set()
        self._reading_delay_s = reading_delay_s
        self._step: Instruction | None = None
        self._hint: Instruction | None = None
        self._step_actions: list[KeyAction] = []
        self._hint_actions: list[KeyAction] = []
        self._next_action_s = 0.0

    def generate_events(
        self,
        step: Instruction | None,
        hint: Instruction | None,
        now_s: float,
        bindings: KeyBindings = DEFAULT_BINDINGS,
    ) -> Iterator[KeyDown | KeyUp]:
        """Yield the key events due at `now_s`. `hint` has priority; after it, only `step`'s holds repeat."""
        if (step, hint) != (self._step, self._hint):
            step_actions = list(step.key_actions if step else ())
            if step is self._step:
                holds = [action for action in step_actions if action.mode == "hold"]
                step_actions = self._step_actions + [hold for hold in holds if hold not in self._step_actions]
            self._next_action_s = now_s + (_KEY_INTERVAL_S if step is self._step else self._reading_delay_s)
            self._step, self._hint = step, hint
            self._step_actions, self._hint_actions = step_actions, list(hint.key_actions if hint else ())
            current_actions = self._hint_actions if hint else step_actions
            retained_keys = {bindings.get_key(action) for mode, action in current_actions if mode == "hold"}
            yield from map(KeyUp, self.held_keys - retained_keys)
            self.held_keys &= retained_keys
        pending_actions = self._hint_actions if hint else self._step_actions
        if pending_actions and now_s >= self._next_action_s:
            mode, action = pending_actions.pop(0)
            key = bindings.get_key(action)
            self._next_action_s = now_s + _KEY_INTERVAL_S
            if mode == "hold":
                yield from [KeyDown(key, now_s, now_s)] * (key not in self.held_keys)
                self.held_keys.add(key)
            else:
                yield from (KeyDown(key, now_s, now_s), KeyUp(key)) * (2 if mode == "double-tap" else 1)
