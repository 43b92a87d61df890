"""The lobby screen, shown before a match, or over it for a late joiner or from the menu."""

from functools import partial
from typing import ClassVar

from navalsim_core import NavalsimError
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.input.bindings import VIEWING, Action
from navalsim_view.input.events import KeyDown
from navalsim_view.session.multiplayer.network import NetworkSession
from navalsim_view.session.multiplayer.room_connection import RoomConnection, format_sentence
from navalsim_view.ui.builder.builder_panel import create_backdrop_camera
from navalsim_view.ui.builder.conditions import format_summary, resolve_conditions
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList
from navalsim_view.ui.lobby import chat, lobby_panel
from navalsim_view.ui.lobby.disconnected import DisconnectedScreen
from navalsim_view.ui.lobby.lobby_panel import COPY, LEAVE, LobbyActions, LobbyPanel
from navalsim_view.ui.lobby.setup_screen import RoomSetupScreen
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import (
    BACK,
    Button,
)
from navalsim_view.ui.widgets.labels import StatusMessage
from navalsim_view.ui.widgets.layout import Widget
from navalsim_view.ui.widgets.panels import Dialog

_CHAT_KEYMAP = {key: action for key, action in VIEWING.keys.items() if action is Action.CHAT}
_JOIN_HINT = "Whoever you send it to pastes it under Multiplayer."
_FIREWALL_HINT = "If that fails, let the game through this machine’s firewall."
_LISTEN_HINT = "If that fails, give --listen this machine’s IP address."
_LOOPBACK_WARNING = "It works only on this machine."
_LOOPBACK_HINT = "To let in other machines, open the room to your network."


class LobbyScreen(Menu):
    name = "Lobby"
    shortcuts: ClassVar = {Action.COPY_LINK: COPY}

    def __init__(
        self,
        game: GameContext,
        connection: RoomConnection,
        last_session: NetworkSession | None = None,
        battle_screen: Screen | None = None,
    ) -> None:
        """`last_session` is the room's previous match, and `battle_screen` shows the one in progress."""
        super().__init__(game, battle_screen, BACK if battle_screen else LEAVE)
        self._connection, self._last_session = connection, last_session
        self._preview_session: NetworkSession | None = None
        """The match at time 0, once it has loaded."""
        self._frame_input: FrameInput | None = None
        self._requested_ship: int | None = None

    @property
    def title(self) -> str:
        if not (model := self._build_view_model()):
            return "Connecting"
        player_count = sum(player.ship is not None for player in model.lobby.players)
        return f"Lobby: {player_count} playing, {len(model.lobby.players) - player_count} watching"

    @property
    def animating(self) -> bool:
        return self.parent is not None

    def get_frame_input(self) -> FrameInput | None:
        return self.parent.get_frame_input() if self.parent else self._frame_input

    def advance(self, real_s: float) -> None:
        game, connection, client = self.game, self._connection, self._connection.client
        if self.parent:
            self.parent.advance(real_s)
            if game.screen is self and client.ship is not None and client.ship == self._requested_ship:
                self.go_back()
            return
        connection.poll(real_s)
        if client.ended:
            game.show_screen(DisconnectedScreen(game, connection, self._last_session, self._frame_input))
        elif client.status == "connected" and client.lobby and client.lobby.started:
            game.start_network_battle(
                connection, choosing=client.ship is None and self._preview_session is None
            )
        elif client.status == "connected" and not self._is_preview_current():
            is_first_preview = self._preview_session is None
            self._preview_session = NetworkSession(connection)
            state = self._preview_session.state
            self._frame_input = FrameInput(state, create_backdrop_camera(state, client.ship or 0))
            if is_first_preview:
                self.focus = self.get_default_focus()

    def on_key_down(self, event: KeyDown) -> None:
        if self.game.bindings.find_action(_CHAT_KEYMAP, event.key) and not self.accepts_text:
            self.focus = chat.FIELD
        else:
            super().on_key_down(event)

    def build_widgets(self, ui: DrawList) -> Widget:
        model, frame_input, client = self._build_view_model(), self.get_frame_input(), self._connection.client
        if not (model and frame_input):
            return Dialog(
                "Connecting", "Waiting for the server.", [Button(LEAVE, "Cancel", self.game.leave_room)]
            )
        actions = LobbyActions(
            toggle_seat=self._toggle_seat,
            remove_player=client.remove,
            copy_invitation=partial(self._copy_invitation, model.invitation),
            toggle_network=self._connection.toggle_network_access,
            edit_setup=self._open_setup_editor,
            start_battle=client.start,
            return_to_battle=self.go_back,
            save_record=self._save_record,
            leave_room=self.game.leave_room,
        )
        status, chat_box = self._get_status_message(model), chat.create_chat_box(self._connection)
        return LobbyPanel(model, frame_input.state.snapshot, actions, status, chat_box)

    def _is_preview_current(self) -> bool:
        return self._preview_session is not None and self._preview_session.is_current

    def _open_setup_editor(self) -> None:
        try:
            self.game.show_screen(RoomSetupScreen(self.game, self, self._connection))
        except NavalsimError as error:
            self._connection.add_notice(format_sentence(f"this set-up cannot be changed here: {error}"))

    def _toggle_seat(self, ship_index: int) -> None:
        client = self._connection.client
        self._requested_ship = None if ship_index == client.ship else ship_index
        client.take(self._requested_ship)

    def _copy_invitation(self, invitation: str) -> None:
        self.game.window.clipboard = invitation
        self._connection.add_notice("Invitation copied.")

    def _save_record(self) -> None:
        if self._last_session:
            self._connection.add_notice(self.game.recorder.save_copy(self._last_session))

    def _build_view_model(self) -> lobby_panel.LobbyViewModel | None:
        connection, client, server = self._connection, self._connection.client, self._connection.server
        inputs = connection.battle_inputs
        if not (client.lobby and client.me and inputs and (self._preview_session or self.parent)):
            return None
        has_switch = server is not None and server.private
        if connection.private:
            access_hint = f"{_LOOPBACK_WARNING} {_LOOPBACK_HINT * has_switch}"
        else:
            access_hint = f"{_JOIN_HINT} {_FIREWALL_HINT if has_switch else _LISTEN_HINT * bool(server)}"
        setup, rules = inputs
        return lobby_panel.LobbyViewModel(
            client.lobby,
            client.me,
            connection.invitation,
            access_hint,
            owns_server=bool(server),
            has_record=bool(self._last_session),
            conditions=format_summary(resolve_conditions(setup, rules)),
            officers=[", ".join(rules.officers[key].name for key in ship.officers) for ship in setup.ships],
            is_open_to_network=bool(connection.network_address) if has_switch else None,
        )

    def _get_status_message(self, model: lobby_panel.LobbyViewModel) -> StatusMessage:
        if self._connection.client.status == "reconnecting":
            return StatusMessage("The connection is lost. Trying again…", is_error=True)
        is_watching = model.own_player.ship is None
        hint = "Take a ship, or stay and watch." if is_watching else "Captains sail the free ships."
        return StatusMessage([hint, *self._connection.notices][-1])

    def get_default_focus(self) -> ButtonId:
        """Return the button to focus. It is never Start, so that an extra Enter cannot start the match."""
        buttons, is_watching = self.game.build_draw_list().buttons, self._connection.client.ship is None
        seat_buttons = [button for button in buttons if button[0] == "seat" and is_watching]
        return next(button for button in (BACK, *seat_buttons, COPY, LEAVE) if button in buttons)
