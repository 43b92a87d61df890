"""The screen that says why a room connection ended or was rejected, and offers the remaining actions."""

from functools import partial

from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.session.multiplayer.network import NetworkSession
from navalsim_view.session.multiplayer.room_connection import RoomConnection, format_sentence
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets.buttons import (
    Button,
)
from navalsim_view.ui.widgets.labels import StatusMessage
from navalsim_view.ui.widgets.layout import Widget
from navalsim_view.ui.widgets.panels import Dialog


class DisconnectedScreen(Menu):
    def __init__(
        self,
        game: GameContext,
        connection: RoomConnection,
        last_session: NetworkSession | None,
        frame_input: FrameInput | None,
    ) -> None:
        """`last_session` is the player's last match in the room, if any."""
        self._connection, self._last_session, self._frame_input = connection, last_session, frame_input
        self._buttons = [Button(("leave",), "Leave" if last_session else "Back", game.leave_room)]
        if last_session:
            self._buttons.append(Button(("save",), "Save record", partial(self._save_record, last_session)))
        if connection.can_retry:
            self._buttons.append(Button(("retry",), "Try again", self._reconnect))
        if last_session and not last_session.superseded:
            label = "Watch on" if last_session.own_index is None else "Fight on alone"
            self._buttons.append(Button(("alone",), label, partial(self._continue_offline, last_session)))
        super().__init__(game, focus=self._buttons[-1].id)
        ended = connection.client.ended
        assert ended
        self.name = "Out of the room" if connection.client.token else "Not let in"
        stopped_text = "The host has left, or the server has been stopped."
        self._reason_text = stopped_text if ended.reason == "stopped" else format_sentence(ended.text)
        self._message = StatusMessage()
        game.recorder.save()

    def get_frame_input(self) -> FrameInput | None:
        return self._frame_input

    def build_widgets(self, ui: DrawList) -> Widget:
        return Dialog(self.name, self._reason_text, self._buttons, self._message, dim_background=True)

    def _save_record(self, session: NetworkSession) -> None:
        self._message = StatusMessage(self.game.recorder.save_copy(session))

    def _reconnect(self) -> None:
        self._connection.retry()
        self.game.show_lobby(self._connection, self._last_session)

    def _continue_offline(self, session: NetworkSession) -> None:
        game, own_index = self.game, session.own_index
        game.leave_room()
        followed_index = (self._frame_input and self._frame_input.overlays.ship_index) or 0
        ship_index = followed_index if own_index is None else own_index
        game.show_screen(
            BattleScreen(game, session.fork_offline(), ship_index, in_command=own_index is not None)
        )
