"""Runs each room's `Match` in its own process, so that no room's work can block the event loop.

Threads would not do: validating data and building a battle hold the GIL for seconds.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from typing import Any, cast

from navalsim_core import NavalsimError
from navalsim_room.protocol import DisconnectError, End
from navalsim_room.server.match import Match

WORKER_FAILED = End("failed", "the server could not carry on with this battle")
_USE_FORK = sys.platform == "linux"
"""Forked workers start at once and share the compiled code. macOS and Windows cannot fork safely."""
_COMMAND = (sys.executable, "-P", "-m", "navalsim_room.server.worker_main")
_MAX_RESPONSE_BYTES = 64_000_000


class Worker:
    """The event loop's handle on one `Match`. Calls run, and their callers resume, in submission order."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.time_s, self.command_count = 0.0, 0
        """The match's values at its last response."""
        self.cpu_s = 0.0
        """The processor time of all calls so far."""
        self._writer = writer
        self._pending: deque[asyncio.Future[dict[str, Any]]] = deque()
        self._read_task = asyncio.create_task(self._read_responses(reader))

    @property
    def closed(self) -> bool:
        return self._writer.is_closing()

    def submit[*A](
        self, method: Callable[[Match, *A], object], *arguments: *A
    ) -> asyncio.Future[dict[str, Any]]:
        """Call `method` without waiting. The response is empty if the process has gone."""
        future = asyncio.Future[dict[str, Any]]()
        if self.closed:
            future.set_result({})
        else:
            self._pending.append(future)
            self._writer.write(f"{json.dumps([method.__name__, *arguments])}\n".encode())
        return future

    async def call[*A, R](self, method: Callable[[Match, *A], R], *arguments: *A) -> R:
        """Return the result of `method`, with tuples as lists, or raise its `NavalsimError`."""
        match await self.submit(method, *arguments):
            case {"result": result}:
                return cast(R, result)
            case {"error": message}:
                raise NavalsimError(message)
        raise DisconnectError(WORKER_FAILED.reason, WORKER_FAILED.text)

    def close(self) -> None:
        self._writer.close()

    async def _read_responses(self, reader: asyncio.StreamReader) -> None:
        try:
            while True:
                response = json.loads(await reader.readuntil())
                self.time_s, self.command_count, cpu_s = response["status"]
                self.cpu_s += cpu_s
                if not (future := self._pending.popleft()).cancelled():
                    future.set_result(response)
        except EOFError, ConnectionError:
            pass
        finally:
            self.close()
            for future in self._pending:
                if not future.cancelled():
                    future.set_result({})


class WorkerLauncher:
    """Starts workers. `multiprocessing` is not used, because it would re-run the caller's main script."""

    def __init__(self) -> None:
        self._options: dict[str, Any] = {
            # Forking needs a single-threaded parent, and no battle uses BLAS.
            "env": os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C must reach only the server, which then closes the workers.
            "start_new_session": True,
            "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        }
        self._processes: list[asyncio.subprocess.Process] = []
        if _USE_FORK:
            self._start_fork_server()

    async def start_worker(self) -> Worker:
        if sys.platform == "linux" and _USE_FORK:
            if self._fork_server.poll() is not None:
                self._control.close()
                self._start_fork_server()
            local, remote = socket.socketpair()
            with remote:
                socket.send_fds(self._control, [b"."], [remote.fileno()])
            return Worker(*await asyncio.open_connection(sock=local, limit=_MAX_RESPONSE_BYTES))
        process = await asyncio.create_subprocess_exec(
            *_COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            limit=_MAX_RESPONSE_BYTES,
            **self._options,
        )
        self._processes = [other for other in self._processes if other.returncode is None] + [process]
        assert process.stdout
        assert process.stdin
        return Worker(process.stdout, process.stdin)

    async def close(self) -> None:
        """A forked worker exits by itself when its `Worker` closes."""
        if _USE_FORK:
            self._control.close()
            self._fork_server.kill()
            self._fork_server.wait()
        for process in self._processes:
            if process.returncode is None:
                process.kill()
            await process.wait()

    def _start_fork_server(self) -> None:
        self._control, remote = socket.socketpair()
        self._control.setblocking(False)
        with remote:
            self._fork_server = subprocess.Popen(
                [*_COMMAND, "--fork"], stdin=remote.fileno(), stdout=subprocess.DEVNULL, **self._options
            )
