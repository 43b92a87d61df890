"""The on-screen keyboard, with which a gamepad types into the active text field of another screen."""

from functools import partial

from navalsim_view.input.events import BACKSPACE, KeyDown
from navalsim_view.input.gamepad_bindings import KEYBOARD_KEY
from navalsim_view.ui.draw.draw_list import COMPACT_UI_SIZE, DrawList
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import BUTTON_HEIGHT, Button
from navalsim_view.ui.widgets.inputs import draw_text_box
from navalsim_view.ui.widgets.layout import Canvas, Children, Column, Grid, Row, Widget
from navalsim_view.ui.widgets.panels import Panel

_ROWS = ("1234567890-#", "qwertyuiop:/", "asdfghjkl'!?", "zxcvbnm,._()")
_GAP = 5


class VirtualKeyboardScreen(BackdropMenu):
    name = "Keyboard"
    min_size = COMPACT_UI_SIZE

    def __init__(self, game: GameContext, parent: Screen) -> None:
        super().__init__(game, parent, ("character", "g"))
        self._text = self._read_text()
        self._is_shifted = not self._text

    def build_widgets(self, ui: DrawList) -> Widget:
        characters = [
            Button(("character", character), label, partial(self.on_text_input, label))
            for character in "".join(_ROWS)
            for label in [character.upper() if self._is_shifted else character]
        ]
        controls = [
            Button(("shift",), "Shift", self._toggle_shift, filled=self._is_shifted),
            Button(("space",), "Space", partial(self.on_text_input, " "), width=180),
            Button(("delete",), "Delete (X)", partial(self.on_text_input, BACKSPACE)),
            self.create_back_button("Done (B)"),
        ]
        preview = Canvas(lambda ui, rect: draw_text_box(ui, rect, self._text, True), height=BUTTON_HEIGHT)
        content: Children = [
            preview,
            4,
            Grid(characters, len(_ROWS[0]), BUTTON_HEIGHT, _GAP, _GAP),
            Row(controls, _GAP),
        ]
        return Panel(Column(content, _GAP), self.name, dim_background=True, width=580)

    def on_key_down(self, event: KeyDown) -> None:
        if event.key == KEYBOARD_KEY:
            self.on_text_input(BACKSPACE)
        else:
            super().on_key_down(event)

    def on_text_input(self, text: str) -> None:
        self.parent.on_text_input(text)
        self._text = self._read_text()
        self._is_shifted = not self._text

    def _toggle_shift(self) -> None:
        self._is_shifted = not self._is_shifted

    def _read_text(self) -> str:
        return self.game.display.build_draw_list(self.parent.draw).active_text
