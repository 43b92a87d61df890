"""The `navalsim-room` command line."""

import argparse
import contextlib
import signal
import sys
import time

from navalsim_core import NavalsimError, __version__, warm_up
from navalsim_room.server.server import LOOPBACK, PORT, Server

_DESCRIPTION = "Run rooms for shared battles, until stopped. Nothing is stored."
_EXAMPLE = "Example: navalsim-room serve --listen 0.0.0.0"


def main() -> None:
    parser = argparse.ArgumentParser("navalsim-room", description=_DESCRIPTION, epilog=_EXAMPLE)
    parser.add_argument("--version", action="version", version=f"%(prog)s, version {__version__}")
    serve_parser = parser.add_subparsers(dest="command").add_parser(
        "serve", help="run a server", description=_DESCRIPTION, epilog=_EXAMPLE
    )
    serve_parser.add_argument(
        "--listen",
        metavar="HOST",
        default=LOOPBACK,
        help="0.0.0.0 lets other machines in (default: %(default)s)",
    )
    serve_parser.add_argument(
        "--port", metavar="N", type=int, default=PORT, help="0 takes any that is free (default: %(default)s)"
    )
    options = parser.parse_args()
    if options.command is None:
        parser.error("give a command: serve")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            _run_server(options.listen, options.port)
    except NavalsimError as error:
        sys.exit(f"Error: {error}")


def _run_server(listen: str, port: int) -> None:
    with Server(listen, port) as server:
        print("Loading the simulation. The first time on a machine takes most of a minute.", file=sys.stderr)
        warm_up()
        access_message = (
            "Only this machine can reach it. To let others in, pass --listen 0.0.0.0."
            if server.private
            else "Anyone who can reach that port can open a room, and nothing is encrypted."
        )
        print(f"Serving rooms at {server.address}\n{access_message}", flush=True)
        while True:
            time.sleep(3600)
