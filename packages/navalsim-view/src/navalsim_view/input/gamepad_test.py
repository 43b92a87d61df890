import pytest

from navalsim_view.input import bindings
from navalsim_view.input.bindings import Action
from navalsim_view.input.events import GamepadPolled, GamepadState, KeyDown
from navalsim_view.input.gamepad import DEAD_ZONE, Gamepad
from navalsim_view.input.gamepad_bindings import GAMEPAD_KEYS, find_gamepad_action

KEYBOARD_ONLY = {
    *(Action.MINIMAP, Action.COLLISION_WARNING, Action.MUTE, Action.FULL_SCREEN),
    *(Action.NEXT, Action.COPY_LINK, Action.PASTE_LINK, Action.TURN_LEFT, Action.TURN_RIGHT),
}


def poll(gamepad, *buttons, time_s=0, repeat=False, **axes):
    """Return the resulting events, as "+KEY" for a press and "-KEY" for a release."""
    events = gamepad.update(
        GamepadPolled(GamepadState(frozenset(buttons), **axes), time_s, time_s), repeat=repeat
    )
    return [event.key.replace("Pad:", "+" if isinstance(event, KeyDown) else "-") for event in events]


def test_stick_has_dead_zone_and_hysteresis():
    gamepad = Gamepad()
    assert poll(gamepad, left_stick=0.2 + 0.1j, right_stick=DEAD_ZONE, left_trigger=0.3) == []
    assert gamepad.look == 0
    assert [poll(gamepad, left_stick=x) for x in (0.5, 0.6, 0.5, 0.6, 0.3)] == [[], ["+L→"], [], [], ["-L→"]]
    poll(gamepad, right_stick=-1j)
    assert gamepad.look == pytest.approx(-1j)


def test_chord_is_released_with_its_button_and_leaves_the_helm_alone():
    gamepad = Gamepad()
    assert poll(gamepad, "LB", left_stick=-1, right_stick=1) == ["+L←", "+LB+R→"]
    assert gamepad.look == 0
    assert poll(gamepad, left_stick=-1, right_stick=1) == []
    assert poll(gamepad) == ["-L←", "-LB+R→"]


@pytest.mark.parametrize(
    ("button", "repeat", "expected_count"), [("↓", True, 6), ("↓", False, 1), ("A", True, 1)]
)
def test_only_directions_repeat_and_only_in_menus(button, repeat, expected_count):
    gamepad = Gamepad()
    events = [
        event for tick in range(8 + 1) for event in poll(gamepad, button, time_s=tick / 8, repeat=repeat)
    ]
    assert events.count(f"+{button}") == expected_count


def test_every_action_has_a_button_unless_listed():
    assert set(Action) - set(GAMEPAD_KEYS) == KEYBOARD_ONLY


@pytest.mark.parametrize("name", ["BATTLE", "LESSON", "REPLAY", "MENU"])
def test_no_button_is_shadowed_on_its_screen(name):
    actions = set(getattr(bindings, f"{name}_KEYMAP").values()) - KEYBOARD_ONLY
    assert {find_gamepad_action(GAMEPAD_KEYS[action], actions) for action in actions} == actions
