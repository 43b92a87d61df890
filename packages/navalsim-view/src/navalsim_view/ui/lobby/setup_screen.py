"""The Battle Builder, as a room's host uses it to change the set-up."""

from attrs import evolve

from navalsim_core import Setup
from navalsim_view.session.builder import setup_edits
from navalsim_view.session.multiplayer.room_connection import RoomConnection
from navalsim_view.ui.builder.builder_panel import START, BuilderPanel
from navalsim_view.ui.builder.screen import BuilderScreen
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import create_primary_button


class RoomSetupScreen(BuilderScreen):
    name = "Room set-up"

    def __init__(self, game: GameContext, lobby_screen: Screen, connection: RoomConnection) -> None:
        """Raise `NavalsimError` if the game's rules cannot express the room's set-up."""
        client, inputs = connection.client, connection.battle_inputs
        assert inputs
        setup = Setup.from_link(inputs[0].to_link(), game.rules)
        super().__init__(game, setup_edits.set_player(setup, client.ship))
        self._lobby_screen, self._client, self._initial_setup = lobby_screen, client, self.setup

    def build_widgets(self, ui: DrawList) -> BuilderPanel:
        button = create_primary_button(START, "Use this set-up", self._submit_setup, 156)
        return evolve(super().build_widgets(ui), title=self.name, submit_button=button)

    def go_back(self) -> None:
        self.game.show_screen(self._lobby_screen)

    def paste_clipboard(self) -> None:
        self.paste_link()

    def _submit_setup(self) -> None:
        if self.setup != self._initial_setup:
            self._client.change_setup(self.setup, self.game.rules)
        self.go_back()
