"""The pause menu of a battle or replay. The camera can still be moved behind it."""

from abc import abstractmethod
from functools import partial

from attrs import evolve

from navalsim_core import NavalsimError
from navalsim_view.camera.controller import CameraController
from navalsim_view.input.bindings import MENU_KEYMAP, PAUSE_MENU_KEYMAP, Action
from navalsim_view.input.events import KeyDown
from navalsim_view.session.base import Session
from navalsim_view.ui.battle import pause_panel
from navalsim_view.ui.battle.pause_panel import ConfirmationPanel, PausePanel
from navalsim_view.ui.controls.screen import ControlsScreen
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.hud.labels.popups import PopupSizes
from navalsim_view.ui.hud.state import HudState
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import Button, Callback
from navalsim_view.ui.widgets.layout import Widget


class PausableScreen(Screen):
    """The interface that `PauseMenu` requires of its parent screen."""

    session: Session
    time_scale: int
    camera_controller: CameraController
    hud_state: HudState

    @property
    def in_progress(self) -> bool:
        """Whether leaving would abandon a fight, and so needs confirmation."""
        return False

    def queue_order(self, event: KeyDown) -> None:
        """Handle a key press in the menu that may be a command to the player's ship."""
        return

    @abstractmethod
    def draw(self, ui: DrawList, popups: PopupSizes | None = None) -> None: ...
    @abstractmethod
    def build_view_model(self) -> HudViewModel: ...
    @abstractmethod
    def open_review(self) -> None: ...
    @abstractmethod
    def advance_view(self, real_s: float) -> None: ...
    @abstractmethod
    def set_time_scale(self, time_scale: int) -> None: ...
    @abstractmethod
    def restart(self) -> None: ...
    @abstractmethod
    def leave(self) -> None: ...


class PauseMenu(Menu):
    name = "Paused"
    parent: PausableScreen

    def __init__(self, game: GameContext, parent: PausableScreen) -> None:
        super().__init__(game, parent, pause_panel.RESUME)
        self._message = f"Recording to {path.name}" if (path := game.recorder.current_path) else ""
        self._confirmation: ConfirmationPanel | None = None

    @property
    def animating(self) -> bool:
        return self.parent.camera_controller.in_transition

    def build_widgets(self, ui: DrawList) -> Widget:
        parent, panel = self.parent, self.create_panel()
        parent.draw(ui, {pause_panel.POPUP: panel.size})
        ui.buttons.clear()
        return evolve(self._confirmation or panel, frame=parent.hud_state.popups.rects[pause_panel.POPUP])

    def confirm_leave(self, question: str, label: str, on_leave: Callback) -> None:
        """Call `on_leave`, after asking `question` if the battle is in progress."""
        if not self.parent.in_progress:
            on_leave()
            return
        buttons = (
            Button(pause_panel.STAY, "Stay", self.go_back, filled=True),
            Button(pause_panel.CONFIRM, label, on_leave),
        )
        self._confirmation, self.focus = ConfirmationPanel(question, buttons), pause_panel.STAY

    def go_back(self) -> None:
        if self._confirmation:
            self._confirmation, self.focus = None, pause_panel.RESUME
        else:
            super().go_back()

    def create_panel(self) -> PausePanel:
        parent = self.parent
        leave = partial(self.confirm_leave, "Leave this battle?", "Leave", parent.leave)
        callbacks = (
            self.go_back,
            self.open_controls,
            parent.open_review,
            parent.restart,
            self._copy_link,
            leave,
        )
        buttons = pause_panel.create_battle_buttons(
            *callbacks, is_replay=bool(parent.build_view_model().playback)
        )
        return PausePanel(
            {"Paused": buttons}, self.game.settings, parent.time_scale, parent.set_time_scale, self._message
        )

    def open_controls(self) -> None:
        self.game.show_screen(ControlsScreen(self.game, self, self.parent.session.state.snapshot.features))

    def advance(self, real_s: float) -> None:
        self.parent.advance_view(real_s)

    def on_key_down(self, event: KeyDown) -> None:
        bindings = self.game.bindings
        if action := bindings.find_action(PAUSE_MENU_KEYMAP, event.key):
            self.parent.press_button((action,))
        elif bindings.find_action(MENU_KEYMAP, event.key) in (None, Action.COPY_LINK, Action.PASTE_LINK):
            self.parent.queue_order(event)
        else:
            super().on_key_down(event)

    def on_key_up(self, key: str) -> None:
        self.parent.on_key_up(key)

    def on_pointer_down(self) -> None:
        self.parent.on_pointer_down()

    def on_pointer_move(self, dx: float, dy: float) -> None:
        """Rotate the parent's camera. It does not recentre until the battle resumes."""
        super().on_pointer_move(dx, dy)
        self.parent.on_pointer_move(dx, dy)

    def on_pointer_up(self) -> None:
        super().on_pointer_up()
        self.parent.on_pointer_up()

    def on_wheel(self, clicks: float) -> None:
        if not self.focus_model.apply_wheel(clicks):
            self.parent.on_wheel(clicks)

    def release_input(self) -> None:
        self.parent.release_input()

    def _copy_link(self) -> None:
        try:
            self.game.window.clipboard, self._message = self.parent.session.setup.to_link(), "Link copied."
        except NavalsimError:
            self._message = "No link can describe this battle."
