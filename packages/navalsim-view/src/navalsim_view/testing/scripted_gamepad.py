"""Plays a `GameDriver` with only gamepad states."""

from navalsim_view.input.events import GamepadPolled, GamepadState
from navalsim_view.input.gamepad_bindings import PREFIX

_DIRECTIONS = {"←": -1, "→": 1, "↑": -1j, "↓": 1j}
_MAX_FOCUS_MOVES = 40


class ScriptedGamepad:
    def __init__(self, driver):
        self._driver, self._held_inputs = driver, set()

    def hold(self, key):
        """Hold each input of `key`, such as "A" or "LB+R←"."""
        self._held_inputs |= set(key.removeprefix(PREFIX).split("+"))
        self._send_state()

    def release(self, key):
        self._held_inputs -= set(key.removeprefix(PREFIX).split("+"))
        self._send_state()

    def tap(self, *keys):
        for key in keys:
            self.hold(key)
            self.release(key)

    def choose(self, *button):
        """Move the focus to `button` with the D-pad, and press A."""
        for _ in range(_MAX_FOCUS_MOVES):
            if (focus := self._driver.screen.focus) == button:
                self.tap("A")
                return
            rects = self._driver.game.build_draw_list().buttons
            start, end = rects[focus], rects[button]
            is_same_row = start.y < end.bottom and end.y < start.bottom
            self.tap("←→"[end.x > start.x] if is_same_row else "↑↓"[end.y > start.y])
        raise AssertionError(f"cannot reach {button}")

    def _send_state(self):
        held, now_s = self._held_inputs, self._driver.now_s
        sticks = [
            complex(sum(value for arrow, value in _DIRECTIONS.items() if stick + arrow in held))
            for stick in "LR"
        ]
        axes = {"LT", "RT", *(stick + arrow for stick in "LR" for arrow in _DIRECTIONS)}
        state = GamepadState(frozenset(held - axes), *sticks, float("LT" in held), float("RT" in held))
        self._driver.game.handle_event(GamepadPolled(state, now_s - 0.05, now_s))
