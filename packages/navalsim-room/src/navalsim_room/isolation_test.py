"""No room or client address can exhaust the server resources that others need."""

import os
import signal
import sys

import psutil
import pytest

from navalsim_room import Limits, Server
from navalsim_room.server.match import Match
from navalsim_room.server.room_registry import get_client_address
from navalsim_room.testing.rooms import SCENE, connect_raw, poll_until, start_server_process


def open_room(keep, address, forwarded_for=None):
    """Return a raw client that has asked for a room."""
    client = keep(
        connect_raw(address, additional_headers={"X-Forwarded-For": forwarded_for} if forwarded_for else {})
    )
    client.send_greeting("host", scene=SCENE)
    return client


@pytest.mark.skipif(sys.platform != "linux", reason="expects forked workers")
def test_blocked_worker_delays_no_other_room(auto_close, host_factory, guest_factory):
    server = auto_close(start_server_process())
    blocked = host_factory(server_address=server.address)
    _, worker = psutil.Process(server.pid).children(recursive=True)
    os.kill(worker.pid, signal.SIGSTOP)
    try:
        blocked.again()
        auto_close(connect_raw(blocked.invitation)).wait_for("welcome")
        guest = guest_factory(host_factory(server_address=server.address).invitation, 1)
        poll_until(lambda: guest.time_s > 0.5, guest)
    finally:
        worker.kill()
    poll_until(lambda: blocked.ended, blocked)
    assert blocked.ended.reason == "failed"
    poll_until(lambda: guest.time_s > 1, guest)


def test_workers_exit_with_their_rooms(auto_close, host_factory):
    server = auto_close(start_server_process())
    host = host_factory(server_address=server.address)
    process_count = len(psutil.Process(server.pid).children(recursive=True))
    host.close()
    poll_until(lambda: len(psutil.Process(server.pid).children(recursive=True)) == process_count - 1)


def test_room_runs_without_fork(monkeypatch, host_factory):
    monkeypatch.setattr("navalsim_room.server.worker._USE_FORK", False)
    with Server(port=0) as server:
        host = host_factory(server_address=server.address)
        poll_until(lambda: host.agreed and host.agreed[0] > 0, host)
    poll_until(lambda: host.ended, host)
    assert host.ended.reason == "stopped"


def test_paused_match_is_hashed_once(monkeypatch):
    (match := Match()).load(SCENE, {})
    digests = iter(["first", "second"])
    monkeypatch.setattr("navalsim_core.Battle.digest", lambda _: next(digests))
    assert all("first" in match.advance(0, clock_s) for clock_s in (0, 10, 20))
    assert "second" in match.advance(1, 30)


def test_one_address_cannot_fill_the_server(auto_close):
    defaults = Limits()
    assert defaults.rooms_per_address < defaults.rooms
    assert defaults.members <= defaults.connections_per_address < defaults.connections
    address = auto_close(
        Server(port=0, limits=Limits(rooms_per_address=1, connections_per_address=2))
    ).address
    open_room(auto_close, address, "192.0.2.1").wait_for("ready")
    assert (
        "limit of 1 rooms" in open_room(auto_close, address, "192.0.2.9, 192.0.2.1").wait_for("end")["text"]
    )
    open_room(auto_close, address, "192.0.2.2").wait_for("ready")
    *_, extra = (auto_close(connect_raw(address)) for _ in range(3))
    assert "this address has the server's limit of 2 connections" in extra.wait_for("end")["text"]


def test_restarting_host_replaces_its_own_abandoned_rooms(auto_close):
    address = auto_close(Server(port=0, limits=Limits(rooms_per_address=3))).address
    occupied, tokens = open_room(auto_close, address), []
    occupied.wait_for("ready")
    for _ in range(5):
        client = open_room(auto_close, address)
        tokens.append(client.wait_for("welcome")["token"])
        client.socket.close()
    oldest, newest = auto_close(connect_raw(address)), auto_close(connect_raw(address))
    oldest.send_greeting("join", token=tokens[0])
    newest.send_greeting("join", token=tokens[-1])
    assert (oldest.wait_for("end")["reason"], newest.wait_for("welcome")["player"]) == ("token", 1)
    occupied.send("start")
    assert occupied.wait_for("lobby", lambda lobby: lobby["started"])


@pytest.mark.parametrize(
    ("peer_host", "forwarded_for", "expected"),
    [
        ("192.0.2.1", ["192.0.2.2"], "192.0.2.1"),
        ("127.0.0.1", ["192.0.2.9", "192.0.2.8, 192.0.2.2"], "192.0.2.2"),
        ("::ffff:127.0.0.1", ["::ffff:192.0.2.2"], "192.0.2.2"),
        ("::1", ["2001:db8::7"], "2001:db8::/64"),
        ("127.0.0.1", ["unknown"], "127.0.0.1"),
        ("fe80::1%eth0", [], "fe80::/64"),
    ],
)
def test_forwarded_address_counts_only_from_loopback(peer_host, forwarded_for, expected):
    assert get_client_address(peer_host, forwarded_for) == expected
