"""Routes a gamepad's input to the active screen."""

from navalsim_view.input.events import GamepadPolled, KeyDown
from navalsim_view.input.gamepad import Gamepad
from navalsim_view.input.gamepad_bindings import CONFIRM_KEY, KEYBOARD_KEY
from navalsim_view.ui.controls.virtual_keyboard import VirtualKeyboardScreen
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext

_LOOK_POINTS_PER_S, _ZOOM_CLICKS_PER_S = 600, 8
"""At full deflection, as the equivalent drag and wheel."""
_MAX_INTERVAL_S = 0.1


class GamepadRouter:
    def __init__(self, game: GameContext) -> None:
        self._game, self._gamepad = game, Gamepad()
        self._is_looking = False

    def handle_poll(self, poll: GamepadPolled) -> None:
        game = self._game
        for event in self._gamepad.update(poll, repeat=isinstance(game.screen, Menu)):
            game.display.pointer = None  # so that nothing stays hovered
            if isinstance(event, KeyDown) and self._should_open_keyboard(event.key):
                game.show_screen(VirtualKeyboardScreen(game, game.screen))
            else:
                game.handle_event(event)
        self._move_camera(min(poll.latest_s - poll.earliest_s, _MAX_INTERVAL_S))

    def _should_open_keyboard(self, key: str) -> bool:
        """In a text field `KEYBOARD_KEY` opens it, as does `CONFIRM_KEY` if the field is empty."""
        if key not in (KEYBOARD_KEY, CONFIRM_KEY) or not self._game.screen.accepts_text:
            return False
        return key == KEYBOARD_KEY or not self._game.build_draw_list().active_text

    def _move_camera(self, interval_s: float) -> None:
        screen, gamepad = self._game.screen, self._gamepad
        if drag := gamepad.look * _LOOK_POINTS_PER_S * interval_s:
            screen.on_pointer_down()
            screen.on_pointer_move(drag.real, drag.imag)
        elif self._is_looking:
            screen.on_pointer_up()
        self._is_looking = bool(drag)
        if gamepad.zoom:
            screen.on_wheel(gamepad.zoom * _ZOOM_CLICKS_PER_S * interval_s)
