"""A server subprocess, a raw protocol client and a polling wait."""

import contextlib
import json
import subprocess
import sys
import time

from websockets.sync.client import connect

from navalsim_core import SIM, Scene, Setup
from navalsim_room import PROTOCOL

SETUP = Setup.from_link("navalsim://battle?crown=frigate:player,brig&cabal=frigate,brig&seed=5")
SCENE = Scene(setup=SETUP, duration_s=0).to_json()

_SERVER_SCRIPT = """
import json, sys, navalsim_core, navalsim_room as room
navalsim_core.warm_up()
with room.Server(port=0, limits=room.Limits(**json.loads(sys.argv[1]))) as server:
    print(server.address, flush=True)
    sys.stdin.read()
"""


@contextlib.contextmanager
def start_server_process(**limits):
    """Yield a server's process, with an `address` attribute. It exits when its stdin closes."""
    command = [sys.executable, "-c", _SERVER_SCRIPT, json.dumps(limits)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.address = process.stdout.readline().strip()
        yield process


def poll_until(predicate, *clients, timeout_s=120):
    """Poll `clients` until `predicate()` is true, and return their notices. Fail after `timeout_s`."""
    notices, deadline = [], time.monotonic() + timeout_s
    while True:
        notices += [notice for client in clients for notice in client.poll()]
        if predicate():
            return notices
        assert time.monotonic() < deadline, ([(client.status, client.ended) for client in clients], notices)
        time.sleep(0.005)


class RawClient:
    """Sends and receives protocol messages as JSON, with no validation."""

    def __init__(self, socket):
        self.socket = socket

    def send(self, wire_type, **fields):
        self.socket.send(json.dumps({"type": wire_type, **fields}))

    def send_greeting(self, wire_type, **fields):
        self.send(wire_type, **{"protocol": PROTOCOL, "sim": SIM, "name": "Wire", **fields})

    def wait_for(self, wire_type, predicate=lambda _: True):
        deadline = time.monotonic() + 120
        while True:
            message = json.loads(self.socket.recv(deadline - time.monotonic()))
            if message["type"] == wire_type and predicate(message):
                return message


@contextlib.contextmanager
def connect_raw(invitation, **options):
    """Yield a `RawClient`, which has sent `join` if `invitation` contains a key."""
    address, _, key = invitation.partition("#")
    with connect(address, proxy=None, max_size=None, max_queue=None, **options) as socket:
        client = RawClient(socket)
        if key:
            client.send_greeting("join", key=key)
        yield client
