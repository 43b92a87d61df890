"""Entry point of a worker process, which answers JSON-line calls to one `Match` until its input closes."""

import gc
import json
import os
import signal
import socket
import sys
import time
from typing import IO, Any

from navalsim_core import NavalsimError, warm_up
from navalsim_room.server.match import Match

_MAX_CALL_CPU_S = 0.5
"""A worker that spends longer on one call runs at a lower priority from then on. Tuning guess."""
_LOW_PRIORITY = 10


def serve_calls(requests: IO[bytes], responses: IO[bytes]) -> None:
    match = Match()
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, lambda *_: os.nice(max(0, _LOW_PRIORITY - os.nice(0))))
    for line in requests:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, _MAX_CALL_CPU_S)
        start_s = time.thread_time()
        method, *arguments = json.loads(line)
        response: dict[str, Any]
        try:
            response = {"result": getattr(match, method)(*arguments)}
        except NavalsimError as error:
            response = {"error": str(error)}
        response["status"] = match.time_s, match.command_count, time.thread_time() - start_s
        responses.write(f"{json.dumps(response)}\n".encode())
        responses.flush()


def fork_workers(control: socket.socket) -> socket.socket:
    """Fork once for each socket received on `control`. Only a child returns, with its socket."""
    if sys.platform != "linux":
        raise NotImplementedError("workers are forked only on Linux")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the children
    gc.freeze()  # a collection would write to the pages that they share
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        channel = socket.socket(fileno=descriptors[0])
        if os.fork() == 0:
            control.close()
            return channel
        channel.close()
    sys.exit()


def main() -> None:
    warm_up()
    try:
        if sys.argv[1:] == ["--fork"]:
            channel = fork_workers(socket.socket(fileno=sys.stdin.fileno()))
            serve_calls(channel.makefile("rb"), channel.makefile("wb"))
        else:
            serve_calls(sys.stdin.buffer, sys.stdout.buffer)
    except ConnectionError:  # the room closed during a call
        pass
    os._exit(0)  # interpreter shutdown would copy every shared page


if __name__ == "__main__":
    main()
