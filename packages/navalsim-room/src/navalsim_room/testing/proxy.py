"""A loopback TCP proxy that simulates latency, limited bandwidth, stalls and disconnections."""

import asyncio
import contextlib
import random
import threading


class Proxy:
    """Forwards bytes in order, delayed by `delay_s` ± `jitter_s` in each direction. `tls` enables wss."""

    def __init__(self, address, delay_s=0.0, jitter_s=0.0, tls=None, bytes_per_s=float("inf")):
        self.connection_count, self._bytes_per_s = 0, bytes_per_s
        self.byte_count = 0
        self.stalled = False
        """While True, no data from the server is forwarded."""
        self._port, self._delay_s, self._jitter_s = int(address.rpartition(":")[2]), delay_s, jitter_s
        self._rng, self._connections = random.Random(0), []
        self._loop, self._stop_event = asyncio.new_event_loop(), asyncio.Event()
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._handle_connection, "127.0.0.1", 0, ssl=tls)
        )
        self.address = f"{'wss' if tls else 'ws'}://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def rewrite_invitation(self, invitation):
        return f"{self.address}#{invitation.partition('#')[2]}"

    def drop_connections(self, single=False):
        self._loop.call_soon_threadsafe(self._abort_connections, single)

    def close(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop_event.set)
            self._thread.join()

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stop_event.wait())
            self._server.close()
            self._abort_connections(single=False)

    def _abort_connections(self, single):
        for writers in (
            self._rng.sample(self._connections, min(1, len(self._connections)))
            if single
            else self._connections
        ):
            for writer in writers:
                writer.transport.abort()

    async def _handle_connection(self, from_client, to_client):
        self.connection_count += 1
        self._connections.append(writers := [to_client])
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError):
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
                writers.append(to_server)
                await asyncio.gather(
                    self._forward_bytes(from_client, to_server),
                    self._forward_bytes(from_server, to_client, True),
                )
        finally:
            self._connections.remove(writers)
            for writer in writers:
                writer.transport.abort()

    async def _forward_bytes(self, reader, writer, can_stall=False):
        due_at = 0.0
        with contextlib.suppress(OSError):
            while data := await reader.read(int(min(65536, self._bytes_per_s / 10))):
                while can_stall and self.stalled:
                    await asyncio.sleep(0.01)
                self.byte_count += len(data)
                delay_s = self._delay_s + self._rng.uniform(-self._jitter_s, self._jitter_s)
                due_at = max(due_at + 1e-6, self._loop.time() + delay_s) + len(data) / self._bytes_per_s
                self._loop.call_at(due_at, lambda data=data: writer.is_closing() or writer.write(data))
        await asyncio.sleep(due_at - self._loop.time() + 0.01)
        writer.close()
