"""Reads a gamepad through glfw's built-in mappings."""

import glfw

from navalsim_view.input.events import GamepadState

_BUTTON_NAMES = {
    glfw.GAMEPAD_BUTTON_A: "A",
    glfw.GAMEPAD_BUTTON_B: "B",
    glfw.GAMEPAD_BUTTON_X: "X",
    glfw.GAMEPAD_BUTTON_Y: "Y",
    glfw.GAMEPAD_BUTTON_LEFT_BUMPER: "LB",
    glfw.GAMEPAD_BUTTON_RIGHT_BUMPER: "RB",
    glfw.GAMEPAD_BUTTON_BACK: "Back",
    glfw.GAMEPAD_BUTTON_START: "Start",
    glfw.GAMEPAD_BUTTON_LEFT_THUMB: "LS",
    glfw.GAMEPAD_BUTTON_RIGHT_THUMB: "RS",
    glfw.GAMEPAD_BUTTON_DPAD_UP: "↑",
    glfw.GAMEPAD_BUTTON_DPAD_RIGHT: "→",
    glfw.GAMEPAD_BUTTON_DPAD_DOWN: "↓",
    glfw.GAMEPAD_BUTTON_DPAD_LEFT: "←",
}


def read_gamepad() -> GamepadState | None:
    """Return the state of the first connected joystick that has a mapping, or None."""
    joystick_ids = range(glfw.JOYSTICK_1, glfw.JOYSTICK_LAST + 1)
    if (state := next(filter(None, map(glfw.get_gamepad_state, joystick_ids)), None)) is None:
        return None
    left_x, left_y, right_x, right_y, left_trigger, right_trigger = state.axes
    return GamepadState(
        frozenset(name for button, name in _BUTTON_NAMES.items() if state.buttons[button]),
        complex(left_x, left_y),
        complex(right_x, right_y),
        (left_trigger + 1) / 2,  # glfw reports -1 for a released trigger
        (right_trigger + 1) / 2,
    )
