"""The menu over a network battle, which keeps running."""

from functools import partial

from navalsim_view.session.multiplayer.network import NetworkSession
from navalsim_view.ui.battle.pause_menu import PauseMenu
from navalsim_view.ui.battle.pause_panel import RESUME, PausePanel
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.lobby.screen import LobbyScreen
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets.buttons import (
    Button,
)


class RoomMenu(PauseMenu):
    name = "Menu"

    def __init__(self, game: GameContext, battle_screen: BattleScreen, session: NetworkSession) -> None:
        super().__init__(game, battle_screen)
        self._session = session

    @property
    def animating(self) -> bool:
        return True

    def advance(self, real_s: float) -> None:
        self.parent.advance(real_s)

    def create_panel(self) -> PausePanel:
        game, parent, session, connection = self.game, self.parent, self._session, self._session.connection
        paused, is_host = session.lobby.paused, connection.client.hosting
        label = "Close room" if connection.server else "Leave"
        question = "Close the room for everyone?" if connection.server else "Leave this battle?"
        buttons = [
            Button(RESUME, "Back", self.go_back, filled=True),
            Button(("controls",), "Controls", self.open_controls),
            Button(
                ("players",), "Players", lambda: game.show_screen(LobbyScreen(game, connection, None, parent))
            ),
            Button(("save",), "Save record", lambda: connection.add_notice(game.recorder.save_copy(session))),
            Button(("leave",), label, partial(self.confirm_leave, question, label, game.leave_room)),
        ]
        rows = {"Menu": buttons}
        if is_host:
            toggle_pause = partial(connection.client.pause, not paused)
            pause = Button(("pause",), "Go on" if paused else "Pause for everyone", toggle_pause)
            rows["Host"] = [pause, Button(("again",), "Fight again", parent.restart)]
        message = f"{'Paused for everyone.' if paused else 'The battle goes on.'} {self._message}".rstrip()
        return PausePanel(
            rows, game.settings, parent.time_scale, parent.set_time_scale if is_host else None, message
        )
