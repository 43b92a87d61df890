"""Tests that the server rejects bad input with a reason, and without affecting other players or rooms."""

import contextlib
import json
import socket
import threading

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.server import serve

from navalsim_core import SIM, Battle, Helm, NavalsimError, Scene, Setup, ShipSetup
from navalsim_room import PROTOCOL, Client, Limits, Server
from navalsim_room.testing.proxy import Proxy
from navalsim_room.testing.rooms import SCENE, SETUP, connect_raw, poll_until


def assert_hosts_unaffected(*hosts):
    """Assert that each of `hosts` has its next command applied, and has had no notice or disconnection."""
    for host in hosts:
        host.command(Helm(helm := 1 if host.moment[1].ships[0].helm < 1 else -1))
    assert poll_until(lambda: not any(client.pending for client in hosts), *hosts) == []
    for host in hosts:
        assert (host.status, host.moment[1].ships[0].helm) == ("connected", helm)
        assert all(entry.ship != 0 or isinstance(entry.command, Helm) for entry in host.record().commands)


@pytest.fixture(scope="module")
def two_rooms(address):
    with Client.host(address, "Host", SETUP) as host, Client.host(address, "Neighbour", SETUP) as neighbour:
        poll_until(lambda: host.status == neighbour.status == "connected", host, neighbour)
        host.start()
        neighbour.start()
        poll_until(lambda: host.time_s and neighbour.time_s, host, neighbour)
        yield host, neighbour


@pytest.fixture
def host(two_rooms):
    yield two_rooms[0]
    assert_hosts_unaffected(*two_rooms)


@pytest.fixture
def guest(host):
    """A raw client that controls ship 2."""
    with connect_raw(host.invitation) as guest:
        player_id = guest.wait_for("welcome")["player"]
        guest.send("take", ship=2)
        guest.wait_for("lobby", lambda lobby: lobby["players"][-1]["ship"] == 2)
        yield guest
    key = host.lobby.key
    host.remove(player_id)
    poll_until(lambda: host.lobby.key != key, host)


@pytest.mark.parametrize(
    ("fields", "reason", "expected_text"),
    [
        ({"key": "0" * 32}, "key", "ask the host"),
        ({"key": ""}, "key", "ask the host"),
        ({"key": "é"}, "key", "ask the host"),
        ({"token": "0" * 32}, "token", "join again"),
        ({"protocol": 99, "new": 1}, "version", f"protocol {PROTOCOL} and this client has protocol 99"),
        ({"sim": 99}, "version", f"sim {SIM} and this client has sim 99"),
        ({"name": "\x1b[2J"}, "refused", "printable"),
        ({"name": "x" * 25}, "refused", "1 to 24"),
        ({"name": 7}, "malformed", "join: name: must be text"),
    ],
)
def test_invalid_greeting_is_rejected(address, host, fields, reason, expected_text):
    with connect_raw(address) as raw_client:
        raw_client.send_greeting("join", **{"key": host.lobby.key, **fields})
        end = json.loads(raw_client.socket.recv())
    assert (end["type"], end["reason"], expected_text in end["text"]) == ("end", reason, True)


def test_hosts_data_is_validated_like_a_file(address, host):
    scene = json.loads(Battle(SETUP).record().to_json())
    scene["rules"]["levers"]["accuracy"]["dispersion"] = {"base": 1}
    oversized_scene = Scene(setup=Setup([ShipSetup("cutter", "crown")] * 33), duration_s=0).to_json()
    for text, expected_text in [
        (json.dumps(scene), "accuracy.dispersion"),
        ("{", "line 1"),
        (oversized_scene, "limit of 32"),
    ]:
        with connect_raw(address) as raw_client:
            raw_client.send_greeting("host", scene=text)
            assert expected_text in raw_client.wait_for("end")["text"]


def test_unauthorized_requests_get_a_notice(host, guest):
    for wire_type, fields, expected_text in [
        ("take", {"ship": 0}, "is taken"),
        ("take", {"ship": 4}, "no ship 4"),
        ("give", {"ship": 0, "command": ["set-sail", "none"]}, "not yours"),
        ("give", {"ship": 1, "command": ["set-commander", "none"]}, "not yours"),
        ("give", {"ship": 2, "command": ["set-commander", "none"]}, "changes hands"),
        ("give", {"ship": 2, "command": ["helm", float("nan")]}, "finite number"),
        ("give", {"ship": 2, "command": ["board", True]}, "not in the launch rules"),
        ("pause", {"on": True}, "only the host"),
        ("remove", {"player": 1}, "only the host"),
        ("again", {}, "only the host"),
    ]:
        guest.send(wire_type, **fields)
        assert expected_text in guest.wait_for("notice")["text"]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("helm", "malformed"),
        (b"\x80\x04N.", "malformed"),
        ("[" * 999, "malformed"),
        ('{"type": ["take"]}', "malformed"),
        ('{"type": "take", "ship": -1}', "malformed"),
        ('{"type": "leave", "now": true}', "malformed"),
        (json.dumps({"type": "give", "ship": 2, "command": ["x" * 1000]}), "oversized"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_malformed_or_oversized_message_disconnects(guest, message, reason):
    guest.socket.send(message)
    assert guest.wait_for("end")["reason"] == reason


def test_message_over_frame_limit_closes_socket(guest):
    with pytest.raises(ConnectionClosed):  # noqa: PT012 - it may close before all is sent
        guest.socket.send("x" * 1_000_001)
        guest.wait_for("end")


@pytest.mark.parametrize(
    "request_", [{"wire_type": "give", "ship": 2, "command": ["helm", 1]}, {"wire_type": "differs"}]
)
def test_message_flood_disconnects(guest, request_):
    with contextlib.suppress(ConnectionClosed):
        for _ in range(1000):
            guest.send(**request_)
    assert guest.wait_for("end")["reason"] == "flood"


def test_setup_without_ships_is_rejected(address, auto_close):
    host = auto_close(Client.host(address, "Host", Setup([])))
    poll_until(lambda: host.ended, host)
    assert host.ended.text == "the set-up has no ships; add one"


def test_cross_origin_request_is_rejected(address, host):
    with pytest.raises(InvalidStatus, match="403"), connect_raw(address, origin="http://localhost"):
        pass


def test_client_that_stops_reading_is_replaced_by_captain(host_factory, guest_factory, auto_close):
    server = auto_close(Server(port=0, limits=Limits(silent_s=2)))
    host, neighbour, stalled_proxy = (
        host_factory(server_address=server.address),
        host_factory(server_address=server.address),
        auto_close(Proxy(server.address)),
    )
    guest_factory(stalled_proxy.rewrite_invitation(host.invitation), 2)
    poll_until(lambda: host.moment[1].ships[2].commander == "player", host)
    stalled_proxy.stalled = True
    assert_hosts_unaffected(host, neighbour)
    poll_until(lambda: host.moment[1].ships[2].commander == "npc", host, neighbour)
    assert_hosts_unaffected(host, neighbour)
    stalled_proxy.close()


def test_room_member_and_connection_limits_are_enforced(auto_close):
    server = auto_close(Server(port=0, limits=Limits(rooms=1, members=2, players=1, connections=3)))

    def get_rejection_text(wire_type, **fields):
        with connect_raw(server.address) as raw_client:
            raw_client.send_greeting(wire_type, **fields)
            return raw_client.wait_for("end")["text"]

    host = auto_close(connect_raw(server.address))
    host.send_greeting("host", scene=SCENE)
    key = host.wait_for("lobby")["key"]
    watcher = auto_close(connect_raw(f"{server.address}#{key}"))
    watcher.send("take", ship=1)
    assert "limit of 1 players" in watcher.wait_for("notice")["text"]
    host.send("pace", time_scale=9)
    assert "from 1 to 8" in host.wait_for("notice")["text"]
    assert "limit of 1 rooms" in get_rejection_text("host", scene=SCENE)
    assert "full, with 2 people" in get_rejection_text("join", key=key)
    auto_close(connect_raw(server.address))
    assert "limit of 3 connections" in auto_close(connect_raw(server.address)).wait_for("end")["text"]


def test_greeting_seat_and_idle_timeouts_are_enforced(auto_close):
    server = auto_close(Server(port=0, limits=Limits(silent_s=2, away_s=0.1, idle_s=2)))
    silent_client, host = auto_close(connect_raw(server.address)), auto_close(connect_raw(server.address))
    host.send_greeting("host", scene=SCENE)
    with connect_raw(f"{server.address}#{host.wait_for('lobby')['key']}"):
        host.wait_for("lobby", lambda lobby: len(lobby["players"]) == 2)
    host.wait_for("lobby", lambda lobby: len(lobby["players"]) == 1)
    assert [client.wait_for("end")["reason"] for client in (silent_client, host)] == ["idle", "idle"]


def test_used_port_and_unreachable_server_are_reported(auto_close):
    bound_socket = auto_close(socket.socket())
    bound_socket.bind(("127.0.0.1", 0))
    port = bound_socket.getsockname()[1]
    client = auto_close(Client.host(f"ws://127.0.0.1:{port}", "Host", SETUP))
    poll_until(lambda: client.ended, client)
    assert client.ended.reason == "unreachable"
    bound_socket.listen()
    with pytest.raises(NavalsimError, match=f"cannot listen on 127.0.0.1 port {port}: .*another port"):
        Server(port=port)


@pytest.mark.parametrize(
    ("classes", "expected_text"),
    [
        ({f"class-{value}": {} for value in range(65)}, "65 classes; keep to this server's limit of 64"),
        ({"brig": {"decks": {"upper": {"guns": [{}] * 13}}}}, "13 groups of guns in one class; keep to"),
    ],
)
def test_oversized_data_is_rejected_before_validation(host, address, classes, expected_text):
    scene = json.loads(SCENE) | {"rules": {"ships": classes}}
    with connect_raw(address) as raw_client:
        raw_client.send_greeting("host", scene=json.dumps(scene))
        assert expected_text in raw_client.wait_for("end")["text"]


def test_battle_over_cpu_budget_is_throttled(auto_close):
    with connect_raw(auto_close(Server(port=0, limits=Limits(core_share=1e-9))).address) as host:
        host.send_greeting("host", scene=SCENE)
        host.send("start")
        assert "runs slowly" in host.wait_for("notice")["text"]
        assert len({host.wait_for("steps")["until_s"] for _ in range(5)}) == 1


def test_client_rejects_token_with_shell_characters():
    def send_welcome(connection):
        connection.send(json.dumps({"type": "welcome", "player": 1, "token": "0; echo"}))
        for _ in connection:
            pass

    with serve(send_welcome, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with Client.join(f"ws://127.0.0.1:{server.socket.getsockname()[1]}#{'0' * 32}", "Guest") as guest:
            poll_until(lambda: guest.ended, guest)
    assert (guest.ended.reason, guest.token) == ("malformed", "")
