"""The game's connection to a room, from joining to leaving, across any number of matches."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread
from urllib.parse import urlsplit

from attrs import define

from navalsim_core import NavalsimError, Rules, Setup
from navalsim_room import PORT, ChatMessage, Client, Invitation, Lobby, Server
from navalsim_view.session.multiplayer.local_network import find_local_address
from navalsim_view.storage import seat_tokens

_RECONNECT_TIMEOUT_S = 12
"""How long to reconnect automatically before asking the player."""
_NOTICE_DURATION_S = 7
_MAX_NOTICES = 4
_CHAT_DURATION_S = 12
_MAX_RECENT_CHAT = 3


@define
class RoomOptions:
    """The command-line options for hosting or joining a room. None means not given."""

    name: str | None = None
    server: str | None = None
    """The address of a server to host on, instead of the game's own."""
    listen: str | None = None
    port: int | None = None


class RoomConnection:
    """A `Client`, the game's own `Server` if it runs one, and the notices to display."""

    def __init__(self, client: Client, name: str, server: Server | None = None, invitation: str = "") -> None:
        self.client, self.server = client, server
        self.chat_draft = ""
        self.network_address: str | None = None
        """The address at which `server` accepts connections from the local network, if it does."""
        self._name, self._invitation = name, invitation
        self._recent_chat: list[tuple[ChatMessage, float]] = []  # with the remaining display time in seconds
        self._notices: dict[str, float] = {}  # text -> remaining display time in seconds
        self._last_lobby: Lobby | None = None
        self._saved_seat: tuple[str, str] | None = None  # (server address, token)

    @classmethod
    def host(cls, options: RoomOptions, name: str, setup: Setup, rules: Rules) -> RoomConnection:
        if options.server:
            return cls(Client.host(options.server, name, setup, rules, patience_s=_RECONNECT_TIMEOUT_S), name)
        server = _start_server(options)
        return cls(
            Client.host(server.address, name, setup, rules, patience_s=_RECONNECT_TIMEOUT_S), name, server
        )

    @classmethod
    def join(cls, invitation: str, name: str, token: str = "") -> RoomConnection:
        return cls(_join_room(invitation, name, token), name, invitation=invitation)

    @property
    def battle_inputs(self) -> tuple[Setup, Rules] | None:
        """The set-up and rules of the room's battle, or None until they arrive."""
        battle = self.client.battle
        return (battle.setup, battle.rules) if battle else None

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(self._notices)[-_MAX_NOTICES:]

    @property
    def recent_chat(self) -> tuple[ChatMessage, ...]:
        return tuple(message for message, _ in self._recent_chat)

    @property
    def invitation(self) -> str:
        """The invitation to give to others."""
        if self.network_address and self.client.lobby:
            return str(Invitation(self.network_address, self.client.lobby.key))
        return self._current_invitation

    @property
    def private(self) -> bool:
        """Whether the invitation's address is loopback."""
        if self.network_address:
            return False
        hostname = urlsplit(self._current_invitation).hostname or ""
        with suppress(ValueError):
            return ip_address(hostname).is_loopback
        return hostname == "localhost"

    @property
    def can_retry(self) -> bool:
        """Whether the connection ended for a reason that may be temporary."""
        ended = self.client.ended
        return bool(ended and ended.reason in ("lost", "unreachable", "full") and self._current_invitation)

    def retry(self) -> None:
        """Reconnect, to the same seat if there was one."""
        token = self.client.token
        self._invitation, self._last_lobby = self._current_invitation, None
        self.client = _join_room(self._invitation, self._name, token)
        self.client.token = token  # in case this fails too

    def toggle_network_access(self) -> None:
        """Start or stop accepting connections from the local network. Connected players stay."""
        assert self.server
        try:
            if self.network_address:
                self.server.remove_listener(self.network_address)
                self.network_address = None
                self.add_notice("Closed to your network. Those who are here can stay.")
            else:
                self.network_address = self.server.add_listener(find_local_address())
                self.add_notice("Open to your network. Copy the new invitation.")
        except NavalsimError as error:
            self.add_notice(format_sentence(str(error)))

    def send_chat_draft(self) -> None:
        """Send and clear `chat_draft`, or raise `NavalsimError` and keep it."""
        if self.client.status == "reconnecting":
            raise NavalsimError("not sent: the connection is lost")
        self.client.send_chat(self.chat_draft)
        self.chat_draft = ""

    def add_notice(self, text: str) -> None:
        self._notices.pop(text, None)
        self._notices[text] = _NOTICE_DURATION_S

    def clear_notices(self) -> None:
        self._notices.clear()

    def poll(self, real_s: float) -> None:
        self._notices = {
            text: remaining_s - real_s for text, remaining_s in self._notices.items() if remaining_s > real_s
        }
        old_messages = self.client.chat
        for notice in self.client.poll():
            self.add_notice(format_sentence(notice))
        self._update_recent_chat(old_messages, real_s)
        if (lobby := self.client.lobby) is not self._last_lobby and lobby and (own_player := self.client.me):
            for text in _describe_changes(self._last_lobby, lobby, own_player.id) if self._last_lobby else ():
                self.add_notice(text)
            self._last_lobby = lobby
            self._save_seat()

    def leave(self) -> None:
        """Leave the room, and close the game's own server if it runs one."""
        if self._saved_seat and not self._is_seat_held():
            seat_tokens.delete_token(*self._saved_seat)
        self.client.leave()
        if self.server:
            self.server.close()
        # Not a daemon thread, so the process does not exit before the server is notified.
        Thread(target=self.client.close, name="leaving a room").start()

    def _update_recent_chat(self, old_messages: Sequence[ChatMessage], real_s: float) -> None:
        recent = [(message, left_s - real_s) for message, left_s in self._recent_chat if left_s > real_s]
        old_ids = set(
            map(id, old_messages[-_MAX_RECENT_CHAT:])
        )  # a repeated line is equal, but not identical
        latest = self.client.chat[-_MAX_RECENT_CHAT:]
        recent += [(message, _CHAT_DURATION_S) for message in latest if id(message) not in old_ids]
        self._recent_chat = recent[-_MAX_RECENT_CHAT:]

    def _save_seat(self) -> None:
        """A room on the game's own server does not outlive a crash, so its token is not stored."""
        if self._saved_seat or self.server:
            return
        self._saved_seat = self._current_invitation.partition("#")[0], self.client.token
        try:
            seat_tokens.save_token(*self._saved_seat)
        except OSError as error:
            self.add_notice(
                f"Your seat cannot be regained after a crash: {error.filename}: {error.strerror}."
            )

    def _is_seat_held(self) -> bool:
        """Return True if the server cannot hear of a departure, or another window has the seat."""
        reason = self.client.ended.reason if self.client.ended else None
        return self.client.status in ("connecting", "reconnecting") or self.can_retry or reason == "replaced"

    @property
    def _current_invitation(self) -> str:
        return self.client.invitation or self._invitation


def format_sentence(message: str) -> str:
    """Return the error `message` with a capital letter and a full stop."""
    return f"{message[:1].upper()}{message[1:].removesuffix('.')}."


def _join_room(invitation: str, name: str, token: str) -> Client:
    saved_tokens = seat_tokens.load_tokens(Invitation.read(invitation).address)
    return Client.join(
        invitation, name, token=token, saved_tokens=saved_tokens, patience_s=_RECONNECT_TIMEOUT_S
    )


def _start_server(options: RoomOptions) -> Server:
    """Start the game's own server. If no port was requested and `PORT` is in use, any free port is taken."""
    listen = options.listen or "127.0.0.1"
    if options.port is None:
        with suppress(NavalsimError):
            return Server(listen, PORT)
    return Server(listen, options.port or 0)


def _describe_changes(before: Lobby, after: Lobby, own_id: int) -> Iterator[str]:
    old_players, new_players = ({entry.id: entry for entry in lobby.players} for lobby in (before, after))
    for player in (old_players | new_players).values():
        old_player, has_ship = old_players.get(player.id), after.started and player.ship is not None
        suffix = ", and a captain has the ship" * has_ship
        if player.id == own_id:
            continue
        if old_player is None:
            yield f"{player.name} has joined."
        elif player.id not in new_players:
            yield f"{player.name} has left{suffix}."
        elif player.present != old_player.present:
            yield f"{player.name} is back." if player.present else f"{player.name} has dropped{suffix}."
    if after.fight != before.fight and not before.started:
        yield "The set-up has changed."
    if after.key != before.key:
        yield "The host has removed a player, so the invitation is new."
    if after.host != before.host and after.host in new_players:
        yield (
            "You are now the host."
            if after.host == own_id
            else f"{new_players[after.host].name} is now the host."
        )
