"""`Client`: a non-blocking connection to a room, polled once per frame."""

import itertools
import ssl
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

from navalsim_core import (
    SIM,
    STEP_S,
    Battle,
    Command,
    NavalsimError,
    Rules,
    Scene,
    SetCommander,
    Setup,
    Snapshot,
    write_command,
)
from navalsim_room import protocol
from navalsim_room.client.connection import Connection, ConnectionEvent, ConnectionLost
from navalsim_room.client.jitter_buffer import JitterBuffer
from navalsim_room.client.replica import Replica
from navalsim_room.invitation import Invitation, checked_address
from navalsim_room.protocol import (
    PROTOCOL,
    ChatMessage,
    End,
    HostRequest,
    JoinRequest,
    Lobby,
    Player,
    checked_name,
    sanitize_text,
)

_RECONNECT_TIMEOUT_S = 30.0
_MAX_EVENTS_PER_POLL = 60
_POOR_ROUND_TRIP_S = 0.5
_POOR_AFTER_STALL_S = 2.0
_MAX_CHAT_HISTORY = 200
_MAX_RESYNCS = 3  # consecutive, with no matching digest between them


class Client:
    """Create one with `host` or `join`, and call `poll` once per frame. Its state changes only in `poll`.

    Only `record` and `close` can block. `poll` returns a notice for each request that the server rejects.
    """

    status: str
    """`connecting`, `loading` while a battle arrives, `connected`, `reconnecting`, or `ended`."""
    ended: End | None
    lobby: Lobby | None
    token: str
    """The secret with which `join` reclaims this seat, also from another process."""
    chat: tuple[ChatMessage, ...]
    """The last 200 chat messages that this client has received, including its own, oldest first."""

    def __init__(
        self,
        _address: str,
        _build_greeting: Callable[[], HostRequest | JoinRequest],
        _tls: ssl.SSLContext | None,
        _reconnect_timeout_s: float,
    ) -> None:
        self.status, self.ended, self.lobby, self.token = "connecting", None, None, ""
        self.chat = ()
        self._address, self._player_id = _address, 0
        self._replica: Replica | None = None
        self._jitter_buffer = JitterBuffer()
        self._command_numbers = itertools.count(1)
        # each with the time at which it applies, once acknowledged
        self._pending: dict[int, tuple[Command, float]] = {}
        self._resync_count = 0
        self._connection = Connection(_address, _build_greeting, _tls, _reconnect_timeout_s)

    @classmethod
    def host(
        cls,
        address: str,
        name: str,
        setup: Setup,
        rules: Rules | None = None,
        *,
        tls: ssl.SSLContext | None = None,
        patience_s: float = _RECONNECT_TIMEOUT_S,
    ) -> Self:
        """Create a room on the server at `address`. The host gets the player ship of `setup`, if it has one.

        `tls` replaces the system's certificates. `patience_s` is the timeout for reconnecting.
        """
        name = checked_name(name)

        def build_greeting() -> HostRequest:
            return HostRequest(PROTOCOL, SIM, name, Battle(setup, rules).record().to_json())

        return cls(checked_address(address), build_greeting, tls, patience_s)

    @classmethod
    def join(
        cls,
        invitation: str,
        name: str,
        *,
        token: str = "",
        saved_tokens: Sequence[str] = (),
        tls: ssl.SSLContext | None = None,
        patience_s: float = _RECONNECT_TIMEOUT_S,
    ) -> Self:
        """Join the room of `invitation` as a watcher, or reclaim the seat of `token`.

        The first 16 `saved_tokens` are tried too, but reclaim only a disconnected seat in this room.
        """
        parsed = Invitation.read(invitation)
        name, saved_tokens = checked_name(name), tuple(saved_tokens[: protocol.MAX_SAVED_TOKENS])
        greeting = JoinRequest(PROTOCOL, SIM, name, parsed.key, token, saved_tokens=saved_tokens)
        return cls(parsed.address, lambda: greeting, tls, patience_s)

    def poll(self) -> list[str]:
        """Process received messages and simulate up to the display time. Return new one-line notices."""
        notices: list[str] = []
        events = self._connection.events
        for _ in range(min(len(events), _MAX_EVENTS_PER_POLL)):
            try:
                notices += self._handle_event(*events.popleft())
            except NavalsimError as error:
                notices += self._request_resync(str(error))
        if (replica := self._replica) and not replica.desynced:
            time_s = self._jitter_buffer.get_display_time_s(time.perf_counter())
            replica.advance_to(replica.time_s if time_s is None else time_s)
            shown_s = replica.after.time_s
            self._pending = {number: entry for number, entry in self._pending.items() if entry[1] >= shown_s}
            if replica.desynced:
                notices += self._request_resync("its digest is not the server's")
            elif replica.last_verified:
                self._resync_count = 0
        return notices

    # The room

    @property
    def invitation(self) -> str | None:
        """The text with which others join. It changes when the host removes a player."""
        return str(Invitation(self._address, self.lobby.key)) if self.lobby else None

    @property
    def me(self) -> Player | None:
        """This client's entry in `lobby.players`."""
        players = self.lobby.players if self.lobby else ()
        return next((player for player in players if player.id == self._player_id), None)

    @property
    def ship(self) -> int | None:
        """The index of this client's ship, or None while it watches."""
        return self.me.ship if self.me else None

    @property
    def hosting(self) -> bool:
        """Whether this client may start, pause, set the time scale, remove a player and restart."""
        return self.lobby is not None and self.lobby.host == self._player_id

    @property
    def round_trip_s(self) -> float:
        """The round-trip time of the last ping."""
        return self._connection.round_trip_s

    @property
    def poor(self) -> bool:
        """Whether the connection is down or slow, or has stalled playback in the last two seconds."""
        stalled = time.perf_counter() - self._jitter_buffer.stalled_at < _POOR_AFTER_STALL_S
        slow = stalled or self.round_trip_s > _POOR_ROUND_TRIP_S
        return self.status == "reconnecting" or (self.status == "connected" and slow)

    # The battle

    @property
    def battle(self) -> Battle | None:
        """This client's copy of the battle, at time 0 in the lobby. Read it, but do not run or command it.

        It is replaced after a restart or a resynchronization.
        """
        return self._replica.battle if self._replica else None

    @property
    def moment(self) -> tuple[Snapshot, Snapshot, float] | None:
        """Two consecutive snapshots, and the interpolation fraction between them at `time_s`."""
        if (replica := self._replica) is None:
            return None
        return replica.before, replica.after, max(0.0, 1 - (replica.after.time_s - replica.time_s) / STEP_S)

    @property
    def time_s(self) -> float:
        """The battle time to display."""
        return self._replica.time_s if self._replica else 0.0

    @property
    def agreed(self) -> tuple[float, str] | None:
        """The battle time and digest at which this copy last matched the server's."""
        return self._replica.last_verified if self._replica else None

    @property
    def pending(self) -> tuple[Command, ...]:
        """The submitted commands that `moment` does not yet reflect, oldest first."""
        return tuple(command for command, _ in self._pending.values())

    def command(self, command: Command) -> None:
        """Send `command` for this client's ship, if connected, unless it equals the last of `pending`."""
        if self.status == "connected" and self.ship is not None and self.pending[-1:] != (command,):
            number = next(self._command_numbers)
            self._connection.send(protocol.CommandRequest(self.ship, write_command(command), number))
            self._pending[number] = command, float("inf")

    def record(self) -> Scene:
        """Return the record of the battle up to the display time, even after the room has ended."""
        return self._require_battle().record()

    def alone(self) -> Battle:
        """Return an offline fork of the battle, in which captains sail the other players' ships."""
        battle = self._require_battle().fork()
        battle.drop_queued()
        for index, ship in enumerate(battle.snapshot().ships):
            if (ship.commander == "player") != (index == self.ship):
                battle.command(index, SetCommander("player" if index == self.ship else "npc"))
        return battle

    # Requests

    def take(self, ship: int | None) -> None:
        """Select the free ship at index `ship`, before or after the start, or pass None to watch."""
        self._connection.send(protocol.SelectShipRequest(ship))

    def send_chat(self, text: str) -> None:
        """Send `text` to the room, or raise `NavalsimError` unless it is 1 to 200 printable characters."""
        self._connection.send(protocol.ChatRequest(protocol.validate_chat_text(text)))

    def change_setup(self, setup: Setup, rules: Rules | None = None) -> None:
        """As host, replace the set-up before the start, and take its player ship if it has one.

        Each other player keeps the ship at the same position on the same side, or else watches.
        """
        self._connection.send(protocol.SetupRequest(Battle(setup, rules).record().to_json()))

    def start(self) -> None:
        """As host, start the battle."""
        self._connection.send(protocol.StartRequest())

    def pause(self, on: bool) -> None:
        """As host, pause the battle for everyone if `on`, and otherwise resume it."""
        self._connection.send(protocol.PauseRequest(on))

    def set_time_scale(self, time_scale: int) -> None:
        """As host, set the number of battle seconds per real second."""
        self._connection.send(protocol.TimeScaleRequest(time_scale))

    def remove(self, player: int) -> None:
        """As host, remove the player whose `id` is `player`. The old invitation stops working."""
        self._connection.send(protocol.KickRequest(player))

    def again(self) -> None:
        """As host, return everyone to the lobby, with the same set-up and seats."""
        self._connection.send(protocol.RestartRequest())

    def leave(self) -> None:
        """Release the seat and disconnect, without blocking."""
        self._set_ended(End("left", "you have left the room"))

    def close(self) -> None:
        """Leave, and wait up to 3 s for the server to acknowledge it. Call it before the program exits."""
        self.leave()
        self._connection.thread.join(3)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _require_battle(self) -> Battle:
        if self.battle is None:
            raise NavalsimError("no battle has arrived from the room; poll until there is one")
        return self.battle

    def _handle_event(self, received_at: float, event: ConnectionEvent) -> list[str]:
        match event:
            case _ if self.ended:
                pass
            case protocol.CommandFrame(until_s, clock_s=clock_s) if (
                self._replica and not self._replica.desynced
            ):
                self._replica.queue_frame(event)
                if clock_s is not None:
                    self._jitter_buffer.add_sample(received_at, clock_s, until_s)
            case protocol.CommandAck(number, at_s) if number in self._pending:
                self._pending[number] = self._pending[number][0], -1 if at_s is None else at_s
            case Lobby(players=players):
                sanitized = tuple(
                    replace(entry, name=sanitize_text(entry.name)[: protocol.LONGEST_NAME])
                    for entry in players
                )
                self.lobby = replace(event, players=sanitized)
            case ChatMessage(player, name, text):
                name, text = sanitize_text(name)[: protocol.LONGEST_NAME], sanitize_text(text)
                self.chat = (*self.chat, ChatMessage(player, name, text))[-_MAX_CHAT_HISTORY:]
            case protocol.Welcome(player, token):
                self._player_id, self.token = player, token
            case protocol.MatchStart():
                self.status = "loading"
            case Replica():
                self._replica, self._pending = event, {}
            case protocol.SyncComplete():
                self.status, self._jitter_buffer = "connected", JitterBuffer()
                # the `DesyncReport` was lost with the previous connection
                if self._replica and self._replica.desynced:
                    self._connection.send(protocol.DesyncReport())
            case protocol.Notice(text):
                return [sanitize_text(text)]
            case ConnectionLost():
                self.status, self._pending = "reconnecting", {}
            case End():
                self._set_ended(event)
        return []

    def _request_resync(self, cause: str) -> list[str]:
        if self._replica:
            self._replica.desynced = True
        self._resync_count += 1
        if self._resync_count > _MAX_RESYNCS:
            self._set_ended(
                End("differs", f"this machine cannot fight the same battle as the server: {cause}")
            )
            return []
        self._connection.send(protocol.DesyncReport())
        return ["this copy of the battle differed from the server's, and is being put right"]

    def _set_ended(self, end: End) -> None:
        if not self.ended:
            self.status, self.ended, self._pending = "ended", end, {}
            self._connection.send(protocol.LeaveRequest())
