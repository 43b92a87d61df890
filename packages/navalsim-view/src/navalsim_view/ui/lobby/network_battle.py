"""The screen of a network battle, for a player or a watcher."""

from attrs import evolve

from navalsim_core import Ship
from navalsim_view.input.bindings import Action
from navalsim_view.input.events import KeyDown
from navalsim_view.session.multiplayer.network import NetworkSession
from navalsim_view.ui.battle.battle_base import DISMISS
from navalsim_view.ui.battle.card import Card
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.draw.draw_list import ButtonId
from navalsim_view.ui.hud.view_model import HudViewModel, RoomStatus
from navalsim_view.ui.lobby.chat_screen import ChatScreen
from navalsim_view.ui.lobby.disconnected import DisconnectedScreen
from navalsim_view.ui.lobby.room_menu import RoomMenu
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets import strings


class NetworkBattleScreen(BattleScreen):
    session: NetworkSession
    fast_forward_refusal = "Time cannot be skipped in a room."
    outcome_buttons = (DISMISS,)

    def __init__(self, game: GameContext, session: NetworkSession) -> None:
        super().__init__(game, session, session.own_index or 0, in_command=session.own_index is not None)
        self._connection = session.connection
        self.time_scale = session.lobby.time_scale
        self._last_signal_s: float | None = None
        self._free_ship_hint_shown = False
        self._connection.clear_notices()

    def build_view_model(self) -> HudViewModel:
        model, client = super().build_view_model(), self._connection.client
        latency_warning = f"Poor connection: {round(client.round_trip_s * 1000, -1):,.0f} ms" * client.poor
        status_warnings = {"reconnecting": "Connection lost. Trying again…", "loading": "Catching up…"}
        room = RoomStatus(
            self._get_player_names(),
            status_warnings.get(client.status, latency_warning),
            self._connection.notices,
            tuple(f"{message.name}: {message.text}" for message in self._connection.recent_chat),
        )
        paused_text = "You have paused the battle." if client.hosting else "The host has paused the battle."
        return evolve(
            model,
            room=room,
            predicted_ship=self.apply_pending_commands(self.ship) if model.commanding else None,
            paused=self.session.lobby.paused,
            message=paused_text if self.session.lobby.paused else model.message,
        )

    @property
    def _is_stopped(self) -> bool:
        return False  # even while the host has paused, commands go straight to the server

    def queue_order(self, event: KeyDown) -> None:
        """Ignore `event`. The battle runs behind the menu, so no order waits."""

    def get_card(self) -> Card | None:
        return None if self.session.lobby.paused else super().get_card()

    def apply_pending_commands(self, ship: Ship) -> Ship:
        return self.session.apply_pending_commands(ship)

    def advance_battle(self, real_s: float) -> None:
        super().advance_battle(real_s)
        game, session = self.game, self.session
        self.time_scale = session.lobby.time_scale
        if self._connection.client.ended:
            game.show_screen(DisconnectedScreen(game, self._connection, session, self.get_frame_input()))
        elif session.superseded:
            game.show_lobby(self._connection, session)
        elif session.own_index != self._own_index:
            self.change_ship(session.own_index)
        elif (
            session.own_index is not None
            and not (own_ship := session.state.snapshot.ships[session.own_index]).struck
        ):
            self._free_ship_hint_shown = False
            self._notify_new_signal(own_ship)
        elif game.screen is self and not self._free_ship_hint_shown:
            self._free_ship_hint_shown = True
            if any(
                not (ship.struck or session.lobby.player_of(ship.index))
                for ship in session.state.snapshot.ships
            ):
                self._connection.add_notice("To take a free ship, choose Players in the menu.")

    def press_button(self, button: ButtonId) -> None:
        flagship = self.session.state.snapshot.squadron(self.ship.side).flagship
        if button == (Action.CHAT,):
            self.game.show_screen(ChatScreen(self.game, self, self._connection))
        elif button == (Action.SIGNALS,) and self._commanding and flagship not in (None, self.followed):
            self._connection.add_notice(
                f"Only your flagship can signal. That is {self._get_display_name(flagship)}."
            )
        elif button == (Action.PLAY,) and self._connection.client.hosting:
            self._connection.client.pause(not self.session.lobby.paused)
        elif button == (Action.PLAY,):
            self._connection.add_notice("Only the host can pause.")
        else:
            super().press_button(button)

    def set_time_scale(self, time_scale: int) -> None:
        if self._connection.client.hosting:
            self._connection.client.set_time_scale(time_scale)
        else:
            self._connection.add_notice("Only the host sets the time scale.")

    def restart(self) -> None:
        self._connection.client.again()

    def on_focus_lost(self) -> None:
        """Release the player's keys. A network battle does not pause."""
        self.release_input()

    def open_menu(self) -> None:
        self.game.show_screen(RoomMenu(self.game, self, self.session))

    def _get_player_names(self) -> dict[int, str]:
        players = (player for player in self.session.lobby.players if player.present)
        return {player.ship: player.name for player in players if player.ship is not None}

    def _get_display_name(self, ship_index: int) -> str:
        return self._get_player_names().get(ship_index) or strings.format_name(
            self.session.state.snapshot.ships[ship_index]
        )

    def _notify_new_signal(self, own_ship: Ship) -> None:
        snapshot = self.session.state.snapshot
        squadron = snapshot.squadron(own_ship.side)
        flagship, signal = squadron.flagship, squadron.signal
        if squadron.made_at_s != self._last_signal_s and signal and flagship not in (None, own_ship.index):
            self._connection.add_notice(
                f"{self._get_display_name(flagship)} requests: {strings.format_signal(snapshot, squadron)}."
            )
        self._last_signal_s = squadron.made_at_s
