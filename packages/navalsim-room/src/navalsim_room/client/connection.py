"""The client's network thread, which does all blocking work and reconnects automatically."""

import asyncio
import contextlib
import ipaddress
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from socket import gethostname
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidProxy, WebSocketException
from websockets.frames import CloseCode

from navalsim_core import SIM, NavalsimError, warm_up
from navalsim_room import protocol
from navalsim_room.client.replica import Replica
from navalsim_room.limits import TokenBucket
from navalsim_room.protocol import (
    EXTENSION_REQUESTS,
    LOBBY_EXTENSION,
    PROTOCOL,
    SERVER_MESSAGES,
    DisconnectError,
    End,
    HostRequest,
    JoinRequest,
    decode_message,
    encode_message,
)

_RECEIVE_TIMEOUT_S = 5
_OPEN_TIMEOUT_S = 10
_RETRY_DELAYS_S = (0.1, 0.25, 0.5, 1.0)
_MAX_MESSAGE_BYTES = 16_000_000
_MESSAGES_PER_S, _BURST = 20, 30  # well below the server's default limits
_NO_EXTENSION = protocol.Notice("this server runs an older release, which has no chat or set-up changes")


@dataclass(frozen=True)
class ConnectionLost:
    """The connection has dropped, and is being re-established."""


ConnectionEvent = protocol.ServerMessage | Replica | ConnectionLost


class _TimedConnection(ClientConnection):
    """Records when data last arrived. Pongs cannot show liveness, since they queue behind large messages."""

    received_at = 0.0

    def data_received(self, data: bytes) -> None:
        self.received_at = time.monotonic()
        super().data_received(data)

    async def abort_on_timeout(self) -> None:
        while True:
            await asyncio.sleep(1)
            if time.monotonic() - self.received_at > _RECEIVE_TIMEOUT_S and self.transport.is_reading():
                self.transport.abort()


class Connection:
    """Appends (`time.perf_counter()`, event) pairs to `events`. The last event is an `End`."""

    def __init__(
        self,
        address: str,
        build_greeting: Callable[[], HostRequest | JoinRequest],
        tls: ssl.SSLContext | None,
        reconnect_timeout_s: float,
    ) -> None:
        self.events: deque[tuple[float, ConnectionEvent]] = deque()
        self.round_trip_s = 0.0
        self._address, self._tls, self._reconnect_timeout_s = address, tls, reconnect_timeout_s
        self._token, self._match_number, self._until_s = "", 0, 0.0  # sent on reconnecting
        self._requests: asyncio.Queue[protocol.Request] = asyncio.Queue()
        self._stop_event, self._admitted = asyncio.Event(), False
        self._loop = asyncio.new_event_loop()
        self.thread = threading.Thread(
            target=self._run, args=[build_greeting], name="room client", daemon=True
        )
        self.thread.start()

    def send(self, request: protocol.Request) -> None:
        """Queue `request` from any thread. It is dropped while disconnected."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._enqueue, request)

    def _enqueue(self, request: protocol.Request) -> None:
        if self._admitted:
            self._requests.put_nowait(request)
        if isinstance(request, protocol.LeaveRequest):
            self._loop.call_later(1 if self._admitted else 0, self._stop_event.set)

    def _emit_event(self, event: ConnectionEvent) -> None:
        self.events.append((time.perf_counter(), event))

    def _run(self, build_greeting: Callable[[], HostRequest | JoinRequest]) -> None:
        end = End("failed", "the connection failed unexpectedly")
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                warm_up()
                runner.run(self._run_until_stopped(build_greeting()))
            end = End("left", "you have left the room")
        except DisconnectError as error:
            end = error.end
        except NavalsimError as error:
            end = End("refused", str(error))
        finally:
            self._emit_event(End(protocol.sanitize_text(end.reason), protocol.sanitize_text(end.text)))

    async def _run_until_stopped(self, greeting: HostRequest | JoinRequest) -> None:
        connect_task = asyncio.create_task(self._connect_with_retries(greeting))
        stop_task = asyncio.create_task(self._stop_event.wait())
        await asyncio.wait([connect_task, stop_task], return_when=asyncio.FIRST_COMPLETED)
        if connect_task.done():
            connect_task.result()

    async def _connect_with_retries(self, greeting: HostRequest | JoinRequest) -> None:
        failure_count, lost_at = 0, 0.0
        while True:
            try:
                await self._connect_once(greeting)
            except (OSError, EOFError, ValueError, WebSocketException) as error:
                if isinstance(error, NavalsimError):
                    raise
                if not self._token:
                    raise _build_connect_error(self._address, error) from None
            if self._admitted:
                self._admitted, self._requests, failure_count = False, asyncio.Queue(), 0
                self._emit_event(ConnectionLost())
                lost_at = time.monotonic()
            if time.monotonic() - lost_at > self._reconnect_timeout_s:
                raise DisconnectError("lost", "the server has stopped answering")
            await asyncio.sleep(_RETRY_DELAYS_S[min(failure_count, len(_RETRY_DELAYS_S) - 1)])
            failure_count += 1
            greeting = JoinRequest(
                PROTOCOL, SIM, greeting.name, "", self._token, self._match_number, self._until_s
            )

    async def _connect_once(self, greeting: HostRequest | JoinRequest) -> None:
        """Run one connection until it fails or ends, which always raises."""
        uses_tls = self._address.lower().startswith("wss:")
        async with connect(
            self._address,
            ssl=(self._tls or ssl.create_default_context()) if uses_tls else None,
            proxy=None if is_local_address(self._address) else True,
            subprotocols=[LOBBY_EXTENSION],
            compression=None,
            open_timeout=_OPEN_TIMEOUT_S,
            ping_interval=1,
            ping_timeout=None,
            close_timeout=1,
            max_size=_MAX_MESSAGE_BYTES,
            max_queue=1024,
            create_connection=_TimedConnection,
        ) as socket:
            assert isinstance(socket, _TimedConnection)
            tasks = [asyncio.create_task(socket.abort_on_timeout())]
            try:
                with contextlib.suppress(ConnectionClosed):  # an `End` message may still be unread
                    await socket.send(encode_message(greeting))
                tasks.append(asyncio.create_task(self._send_requests(socket)))
                await self._receive_messages(socket)
            finally:
                for task in tasks:
                    task.cancel()

    async def _send_requests(self, socket: ClientConnection) -> None:
        rate_limit = TokenBucket(_MESSAGES_PER_S, _BURST)
        with contextlib.suppress(ConnectionClosed):
            while True:
                request = await self._requests.get()
                if type(request) in EXTENSION_REQUESTS.values() and socket.subprotocol != LOBBY_EXTENSION:
                    self._emit_event(_NO_EXTENSION)
                    continue
                if wait_s := rate_limit.consume():
                    await asyncio.sleep(wait_s)
                await socket.send(encode_message(request))

    async def _receive_messages(self, socket: ClientConnection) -> None:
        """Emit each message. A full catch-up is simulated off the caller's thread, into a `Replica`."""
        new_replica: Replica | None = None
        while True:
            message = decode_message(await socket.recv(), SERVER_MESSAGES)
            self.round_trip_s = socket.latency
            match message:
                case End(reason, text):
                    raise DisconnectError(reason, text)
                case protocol.Welcome(token=secret) | protocol.Lobby(key=secret) if not secret.isalnum():
                    # A key is part of an invitation, which players paste into a shell.
                    raise DisconnectError(
                        "malformed", "the server's keys and tokens must be letters and digits"
                    )
                case protocol.Welcome(token=token):
                    self._token, self._admitted = token, True
                case protocol.MatchStart(match_number, scene_text):
                    self._match_number = 0
                    new_replica = await asyncio.to_thread(Replica, match_number, scene_text)
                case protocol.CommandFrame() if new_replica:
                    await asyncio.to_thread(new_replica.apply_frame, message)
                    continue
                case protocol.CommandFrame(until_s):
                    self._until_s = until_s
                case protocol.SyncComplete() if new_replica:
                    self._match_number, self._until_s = new_replica.match_number, new_replica.received_until_s
                    self._emit_event(new_replica)
                    new_replica = None
            self._emit_event(message)


def is_local_address(address: str) -> bool:
    """Return True if the server at `address` is on this machine or its network, where no proxy reaches."""
    host = (urlsplit(address).hostname or "").removesuffix(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".localhost")) or host == gethostname().lower()


def _build_connect_error(address: str, error: Exception) -> DisconnectError:
    if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code == CloseCode.MESSAGE_TOO_BIG:
        return DisconnectError("oversized", f"the set-up and its data are too large: {error.rcvd.reason}")
    cause = str(error) or "no answer"
    if isinstance(error, InvalidProxy):  # its text includes the proxy's password
        cause = f"the system's proxy setting is invalid: {error.msg}"
    return DisconnectError(
        "unreachable", f"cannot reach {address} ({cause}); check the address, and that it lets others in"
    )
