"""Converts a gamepad's polled state to key events. Its keys are those of `gamepad_bindings`."""

import math
from collections.abc import Iterator

from navalsim_view.input.events import GamepadPolled, GamepadState, KeyDown, KeyUp
from navalsim_view.input.gamepad_bindings import CHORD_PREFIX, GAMEPAD_ACTIONS, MODIFIER, PREFIX

DEAD_ZONE = 0.25
"""The deflection below which a stick counts as centred."""
PRESS_THRESHOLD, RELEASE_THRESHOLD = 0.55, 0.4
"""The deflections at which a stick or trigger presses its key and releases it. The gap prevents chatter."""
REPEAT_DELAY_S, REPEAT_INTERVAL_S = 0.4, 0.1

_REPEATING_INPUTS = {f"{stick}{arrow}" for stick in ("", "L") for arrow in "←→↑↓"}


class Gamepad:
    """`look` and `zoom` are the analogue outputs, from -1 to 1, as of the last `update`."""

    def __init__(self) -> None:
        self.look, self.zoom = 0j, 0.0
        self._held_keys: dict[
            str, str
        ] = {}  # by input; a chord keeps its key if `MODIFIER` is released first
        self._repeat_due_s: dict[str, float] = {}

    def update(self, event: GamepadPolled, *, repeat: bool) -> list[KeyDown | KeyUp]:
        """Return the key events since the last call. If `repeat`, a held direction presses its key again."""
        state = event.state
        has_modifier = MODIFIER in state.buttons
        self.look = 0j if has_modifier else _apply_dead_zone(state.right_stick)
        self.zoom = -_apply_dead_zone(complex(state.left_stick.imag)).real * has_modifier
        inputs = sorted({*state.buttons, *self._get_analogue_inputs(state)} - {MODIFIER})
        events: list[KeyDown | KeyUp] = [
            KeyUp(self._held_keys.pop(name)) for name in list(self._held_keys) if name not in inputs
        ]
        for name in inputs:
            if name not in self._held_keys:
                chord = CHORD_PREFIX + name
                self._held_keys[name] = key = (
                    chord if has_modifier and chord in GAMEPAD_ACTIONS else PREFIX + name
                )
                self._repeat_due_s[name] = event.latest_s + REPEAT_DELAY_S if repeat else math.inf
                events.append(KeyDown(key, event.earliest_s, event.latest_s))
            elif repeat and name in _REPEATING_INPUTS and event.latest_s >= self._repeat_due_s[name]:
                self._repeat_due_s[name] = event.latest_s + REPEAT_INTERVAL_S
                events += KeyUp(key := self._held_keys[name]), KeyDown(key, event.earliest_s, event.latest_s)
        return events

    def _get_analogue_inputs(self, state: GamepadState) -> Iterator[str]:
        deflections = {"LT": state.left_trigger, "RT": state.right_trigger}
        for stick, position in (("L", state.left_stick), ("R", state.right_stick)):
            x, y = position.real, position.imag
            directions = {"←": -x, "→": x, "↑": -y, "↓": y}
            arrow = max(directions, key=directions.__getitem__)
            deflections[stick + arrow] = directions[arrow]
        for name, deflection in deflections.items():
            if deflection > (RELEASE_THRESHOLD if name in self._held_keys else PRESS_THRESHOLD):
                yield name


def is_at_rest(state: GamepadState) -> bool:
    axes = state.left_stick, state.right_stick, state.left_trigger, state.right_trigger
    return not state.buttons and all(abs(axis) <= DEAD_ZONE for axis in axes)


def _apply_dead_zone(position: complex) -> complex:
    """Rescale `position` so that its magnitude rises from 0 at `DEAD_ZONE` to 1 at full deflection."""
    magnitude = abs(position)
    return (
        position / magnitude * (min(magnitude, 1) - DEAD_ZONE) / (1 - DEAD_ZONE)
        if magnitude > DEAD_ZONE
        else 0j
    )
