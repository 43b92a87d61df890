"""The controls screen. A battle behind it keeps running if its parent screen lets it."""

from navalsim_core import Features
from navalsim_view.ui.controls.controls_panel import create_controls_panel
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.settings.screen import SettingsScreen
from navalsim_view.ui.widgets.layout import Widget


class ControlsScreen(BackdropMenu):
    name = "Controls"

    def __init__(self, game: GameContext, parent: Screen, features: Features) -> None:
        super().__init__(game, parent)
        self._features = features

    def build_widgets(self, ui: DrawList) -> Widget:
        return create_controls_panel(
            ui.bounds,
            self._features,
            self.go_back,
            self._open_settings,
            for_gamepad=ui.bindings.shows_gamepad,
        )

    def _open_settings(self) -> None:
        self.game.show_screen(SettingsScreen(self.game, self))
