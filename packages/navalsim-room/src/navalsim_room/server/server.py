"""`Server`: serves rooms from a thread, with a worker process for each."""

import asyncio
import contextlib
import ipaddress
import os
import socket
import threading
from collections.abc import Coroutine
from typing import Self

from websockets.asyncio.server import serve

from navalsim_core import NavalsimError
from navalsim_room.limits import Limits
from navalsim_room.protocol import LOBBY_EXTENSION
from navalsim_room.server.peer import MAX_UNREAD_BYTES
from navalsim_room.server.room_registry import RoomRegistry, reject_web_pages
from navalsim_room.server.worker import WorkerLauncher

PORT = 1805
LOOPBACK = "127.0.0.1"


class Server:
    """Listens from construction until `close`. A `port` of 0 selects any free port."""

    address: str
    """The address to pass to `Client.host`. Invitations start with it."""
    port: int
    private: bool
    """Whether it listens only on loopback."""

    def __init__(self, listen: str = LOOPBACK, port: int = PORT, limits: Limits | None = None) -> None:
        listener = _create_listener(listen, port)
        host, self.port = listener.getsockname()[:2]
        self.address, self.private = _format_address(listener), ipaddress.ip_address(host).is_loopback
        self._limits = limits or Limits()
        self._loop, self._stop_event = asyncio.new_event_loop(), asyncio.Event()
        self._registry = asyncio.Future[RoomRegistry](loop=self._loop)
        self._exit_stack = contextlib.AsyncExitStack()
        self._added_listeners: dict[str, asyncio.Server] = {}
        self._thread = threading.Thread(target=self._run, args=[listener], name="rooms", daemon=True)
        self._thread.start()

    def add_listener(self, listen: str) -> str:
        """Serve the same rooms on the local address `listen` too, at `port`. Return its `ws://` address."""
        listener = _create_listener(listen, self.port)
        address = _format_address(listener)
        self._added_listeners[address] = self._run_in_loop(self._start_accepting(listener))
        return address

    def remove_listener(self, address: str) -> None:
        """Stop accepting connections at an `address` from `add_listener`. Open connections continue."""

        async def close_listener() -> None:
            self._added_listeners.pop(address).close()

        self._run_in_loop(close_listener())

    def close(self) -> None:
        """Notify every client and stop. Waits about 1 s for clients that do not respond."""
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop_event.set)
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run_in_loop[Result](self, coroutine: Coroutine[None, None, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _run(self, listener: socket.socket) -> None:
        with listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        launcher = WorkerLauncher()
        self._registry.set_result(registry := RoomRegistry(self._limits, launcher))
        async with self._exit_stack:
            await self._start_accepting(listener)
            await self._stop_event.wait()
            registry.close()
            await launcher.close()

    async def _start_accepting(self, listener: socket.socket) -> asyncio.Server:
        limits, registry = self._limits, await self._registry
        server = serve(
            registry.handle_connection,
            sock=listener,
            process_request=reject_web_pages,
            select_subprotocol=lambda _, offered: LOBBY_EXTENSION if LOBBY_EXTENSION in offered else None,
            compression=None,
            server_header=None,
            open_timeout=limits.silent_s,
            ping_interval=limits.silent_s / 4,
            ping_timeout=limits.silent_s * 3 / 4,
            close_timeout=1,
            max_size=limits.greeting_bytes,
            max_queue=2,
            write_limit=MAX_UNREAD_BYTES,
        )
        return (await self._exit_stack.enter_async_context(server)).server


def _format_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"


def _create_listener(listen: str, port: int) -> socket.socket:
    if not (host := listen.strip().strip("[]")):
        raise NavalsimError(f"the address to listen on is empty; give one such as {LOOPBACK}")
    if not 0 <= port <= 65535:
        raise NavalsimError(f"the port must be from 0 to 65535, not {port}")
    try:
        is_ipv6 = ":" in host
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        dualstack = is_ipv6 and socket.has_dualstack_ipv6()
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=dualstack)
    except (OSError, TypeError) as error:
        errno = getattr(error, "errno", None) or 0
        cause = os.strerror(errno) if errno > 0 else "no such address"
        raise NavalsimError(
            f"cannot listen on {host} port {port}: {cause}; choose another port, "
            "or an address of this machine"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # accepted sockets inherit it
    return listener
