"""The base class of menus, which connects a tree of widgets to a `FocusModel`."""

from abc import abstractmethod
from typing import ClassVar

from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.input.bindings import MENU_KEYMAP, Action
from navalsim_view.input.events import BACKSPACE, KeyDown
from navalsim_view.input.keys import CHARACTER_KEYS
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import BACK, Button, create_primary_button
from navalsim_view.ui.widgets.focus import FocusModel
from navalsim_view.ui.widgets.layout import Widget

_MAX_PASTE_LENGTH = 1000


class Menu(Screen):
    """A screen that declares its widgets and their callbacks in `build_widgets`.

    It shows the 3D view of `parent`, to which Back returns. `focus` is the id of the default widget.
    """

    shortcuts: ClassVar[dict[Action, ButtonId]] = {}
    """The button that each shortcut action presses."""

    def __init__(self, game: GameContext, parent: Screen | None = None, focus: ButtonId = BACK) -> None:
        super().__init__(game)
        self.parent, self._default_focus = parent, focus
        self.focus_model = FocusModel(self._build_draw_list, self.get_default_focus)
        self.focus = focus

    @abstractmethod
    def build_widgets(self, ui: DrawList) -> Widget:
        """Return the root widget for the current state. `ui` gives the window's bounds and text sizes."""

    @property
    def focus(self) -> ButtonId:
        return self.focus_model.focus

    @focus.setter
    def focus(self, button_id: ButtonId) -> None:
        self.focus_model.focus = button_id

    @property
    def accepts_text(self) -> bool:
        return self._build_draw_list().on_text is not None

    def get_default_focus(self) -> ButtonId:
        """Return the widget to focus if the focused one is removed by something other than input."""
        return self._default_focus

    def get_frame_input(self) -> FrameInput | None:
        return self.parent.get_frame_input() if self.parent else None

    def draw(self, ui: DrawList) -> None:
        ui.focus, ui.scroll_offsets = self.focus, self.focus_model.scroll_offsets
        self.build_widgets(ui).draw(ui, ui.bounds)

    def go_back(self) -> None:
        if self.parent:
            self.game.show_screen(self.parent)

    def create_back_button(self, label: str = "Back") -> Button:
        return create_primary_button(BACK, label, self.go_back)

    def handle_action(self, action: Action) -> None:
        """Handle a menu `action` from any input device."""
        if action is Action.BACK:
            self.go_back()
        elif action in self.shortcuts:
            self.press_button(self.shortcuts[action])
        else:
            self.focus_model.navigate(action)

    def captures_key(self, key: str) -> bool:
        return key in CHARACTER_KEYS and self.accepts_text

    def on_key_down(self, event: KeyDown) -> None:
        if (action := self.game.bindings.find_action(MENU_KEYMAP, event.key)) and not self.captures_key(
            event.key
        ):
            self.handle_action(action)

    def on_text_input(self, text: str) -> None:
        if on_text := self._build_draw_list().on_text:
            on_text(text)

    def paste_clipboard(self) -> None:
        """Type the clipboard's text as one line."""
        text = " ".join(self.game.window.clipboard.replace(BACKSPACE, "").split())
        self.on_text_input(text[:_MAX_PASTE_LENGTH].removeprefix("\ufeff"))

    def press_button(self, button: ButtonId) -> None:
        self.focus_model.click(button)

    def on_pointer_move(self, dx: float, dy: float) -> None:
        self.focus_model.update_drag()

    def on_pointer_up(self) -> None:
        self.focus_model.end_drag()

    def on_wheel(self, clicks: float) -> None:
        self.focus_model.apply_wheel(clicks)

    def release_input(self) -> None:
        self.focus_model.end_drag()

    def _build_draw_list(self) -> DrawList:
        return self.game.display.build_draw_list(self.draw)


class BackdropMenu(Menu):
    """A menu behind which the 3D view of `parent` keeps moving, if `parent` lets it."""

    parent: Screen

    @property
    def animating(self) -> bool:
        return self.parent.animating

    def advance(self, real_s: float) -> None:
        self.parent.advance(real_s)
