"""The gamepad's bindings, by the names of an Xbox controller, which glfw maps every known model to.

A gamepad's button is a key whose name starts with `PREFIX`. An arrow is the D-pad, or after L or R a stick.
"""

from collections.abc import Collection

from navalsim_view.input.bindings import Action

PREFIX, MODIFIER = "Pad:", "LB"
CHORD_PREFIX = f"{PREFIX}{MODIFIER}+"

_ACTIONS = {
    "←": (Action.LEFT, Action.HELM_PORT, Action.REWIND),
    "→": (Action.RIGHT, Action.HELM_STARBOARD, Action.SKIP),
    "↑": (Action.UP, Action.MORE_SAIL),
    "↓": (Action.DOWN, Action.LESS_SAIL),
    "L←": (Action.LEFT, Action.HELM_PORT, Action.REWIND),
    "L→": (Action.RIGHT, Action.HELM_STARBOARD, Action.SKIP),
    "L↑": (Action.UP,),
    "L↓": (Action.DOWN,),
    "A": (Action.CHOOSE, Action.AUTO_TRIM),
    "B": (Action.BACK, Action.TARGET),
    "X": (Action.BOARD, Action.TAKE_COMMAND),
    "Y": (Action.SIGNALS,),
    "LT": (Action.PORT_GUNS, Action.FARTHER),
    "RT": (Action.STARBOARD_GUNS, Action.NEARER),
    "RB": (Action.TELESCOPE,),
    "LS": (Action.BROADSIDE_VIEW,),
    "RS": (Action.NEXT_SHIP,),
    "Start": (Action.BACK, Action.PAUSE),
    "Back": (Action.NEXT_LESSON, Action.PLAY),
    "LB+↓": (Action.TIME_1,),
    "LB+←": (Action.TIME_2,),
    "LB+↑": (Action.TIME_4,),
    "LB+→": (Action.TIME_8,),
    "LB+R←": (Action.FORE_ANTICLOCKWISE,),
    "LB+R→": (Action.FORE_CLOCKWISE,),
    "LB+R↑": (Action.MAIN_ANTICLOCKWISE,),
    "LB+R↓": (Action.MAIN_CLOCKWISE,),
    "LB+A": (Action.STAYSAILS,),
    "LB+B": (Action.CHASE_GUNS,),
    "LB+X": (Action.FAST_FORWARD,),
    "LB+Y": (Action.CHAT,),
    "LB+LT": (Action.PORT_SHOT,),
    "LB+RT": (Action.STARBOARD_SHOT,),
    "LB+RB": (Action.FIRE_NOW,),
    "LB+LS": (Action.HINTS,),
    "LB+RS": (Action.RINGS,),
    "LB+Start": (Action.RESTART,),
    "LB+Back": (Action.SHOW_ME,),
}
GAMEPAD_ACTIONS = {PREFIX + name: actions for name, actions in _ACTIONS.items()}
"""Each key triggers the first of its actions that the screen has."""
GAMEPAD_KEYS = {action: key for key, actions in reversed(GAMEPAD_ACTIONS.items()) for action in actions}
"""The key that screens show for each action."""
GAMEPAD_GESTURES = {"Double tap": "Double tap", "Drag": "Right stick", "Wheel": "LB + left stick ↑↓"}
"""The equivalent of each `BindingRow.gesture` that has one."""
CONFIRM_KEY, KEYBOARD_KEY = f"{PREFIX}A", f"{PREFIX}X"


def is_gamepad_key(key: str) -> bool:
    return key.startswith(PREFIX)


def find_gamepad_action(key: str, available_actions: Collection[Action]) -> Action | None:
    return next((action for action in GAMEPAD_ACTIONS.get(key, ()) if action in available_actions), None)
