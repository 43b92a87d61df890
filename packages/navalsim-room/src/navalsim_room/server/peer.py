"""The server's end of one connection. No method blocks its room."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from navalsim_room.protocol import (
    LOBBY_EXTENSION,
    DisconnectError,
    End,
    ServerMessage,
    SyncComplete,
    encode_message,
)
from navalsim_room.server.match import Match
from navalsim_room.server.worker import Worker

MAX_UNREAD_BYTES = 32_768
"""A connection with more than this in its write buffer counts as not reading."""
# Catch-up flow control; tuning guesses. The window grows by the bytes acknowledged in `_WINDOW_S`.
_MIN_WINDOW_BYTES = 16_384
_WINDOW_S = 1
_MIN_BYTES_PER_S = 4000


class Peer:
    def __init__(self, socket: ServerConnection, address: str, timeout_s: float) -> None:
        self.socket, self.address = socket, address
        self.has_extension = socket.subprotocol == LOBBY_EXTENSION
        self.caught_up = False
        self.ended = False
        self._timeout_s, self._ping_timeout_s = timeout_s, socket.ping_timeout
        self._catch_up_task: asyncio.Task[None] | None = None
        self._close_task: asyncio.Task[None] | None = None
        self._drained_at = time.monotonic()

    def send(self, message: ServerMessage | str) -> None:
        broadcast([self.socket], message if isinstance(message, str) else encode_message(message))

    def start_catch_up(self, worker: Worker, header: str = "", from_s: float = 0) -> None:
        """Send the encoded `header`, if any, then the command log from `from_s`, then `SyncComplete`."""
        self.cancel_catch_up()
        if header:
            self.send(header)
        self.socket.ping_timeout = None  # `_send_log` allows for the size of what a ping queues behind
        self._catch_up_task = asyncio.create_task(self._send_log(worker, from_s, len(header)))

    def cancel_catch_up(self) -> None:
        self.caught_up = False
        if self._catch_up_task:
            self._catch_up_task.cancel()

    def close(self, end: End) -> None:
        if not self.ended:
            self.ended = True
            self.cancel_catch_up()
            self.send(end)
            self._close_task = asyncio.create_task(self.socket.close())

    def abort_if_not_reading(self) -> None:
        if not self.caught_up or self.socket.transport.get_write_buffer_size() <= MAX_UNREAD_BYTES:
            self._drained_at = time.monotonic()
        elif time.monotonic() - self._drained_at > self._timeout_s:
            self.socket.transport.abort()

    async def _send_log(self, worker: Worker, from_s: float, sent_bytes: int) -> None:
        """A ping follows each page, and its pong acknowledges the page.

        Unacknowledged bytes stay within the window, so pings and pongs never queue behind the whole log.
        """
        acked_bytes = 0
        recent_acks = deque([(0.0, 0)])  # (time, `acked_bytes`); the first is older than `_WINDOW_S`
        pongs: deque[tuple[int, Awaitable[float]]] = deque()
        try:
            while True:
                async with asyncio.timeout(self._timeout_s + (sent_bytes - acked_bytes) / _MIN_BYTES_PER_S):
                    pongs.append((sent_bytes, await self.socket.ping()))
                    while sent_bytes - acked_bytes > _MIN_WINDOW_BYTES + acked_bytes - recent_acks[0][1]:
                        acked_bytes, pong = pongs.popleft()
                        await pong
                        recent_acks.append((now := time.monotonic(), acked_bytes))
                        while recent_acks[1][0] < now - _WINDOW_S:
                            recent_acks.popleft()
                until_s, page, is_last = await worker.call(Match.read_page, from_s)
                if until_s > from_s:
                    self.send(page)
                if is_last:  # no `await` before `caught_up`, or a live frame could be missed
                    self.send(SyncComplete())
                    self.caught_up, self.socket.ping_timeout = True, self._ping_timeout_s
                    return
                from_s, sent_bytes = until_s, sent_bytes + len(page)
        except TimeoutError:
            self.socket.transport.abort()
        except ConnectionClosed, DisconnectError:  # the connection's handler or the room's clock cleans up
            pass
