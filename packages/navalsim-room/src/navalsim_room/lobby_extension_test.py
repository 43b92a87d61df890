"""Tests of chat, set-up changes and added listeners."""

import json

import pytest

from navalsim_core import NavalsimError, Setup
from navalsim_room import MAX_CHAT_LENGTH, ChatMessage, Client, Limits, Server
from navalsim_room.protocol import LOBBY_EXTENSION
from navalsim_room.testing.rooms import SCENE, SETUP, connect_raw, poll_until

PROTOCOL_1_TYPES = {"welcome", "lobby", "fight", "steps", "ready", "stamped", "notice", "end"}
NEW_SETUP = Setup.from_link(
    "navalsim://battle?crown=brig,cutter,frigate:player:gunner&cabal=first-rate&rules=extended&seed=9"
)


def wait_for_notice(client):
    notices = []
    poll_until(lambda: notices.extend(client.poll()) or notices)
    return notices[0]


@pytest.mark.parametrize("start", [False, True])
@pytest.mark.parametrize(
    "text", ['<b>{0}%s</b> "$(ls)" \\n', "😀" * MAX_CHAT_LENGTH], ids=["markup", "emoji"]
)
def test_chat_reaches_everyone_unchanged(host_factory, guest_factory, start, text):
    host = host_factory(start=start)
    guest = guest_factory(host.invitation)
    guest.send_chat(text)
    poll_until(lambda: host.chat and guest.chat, host, guest)
    assert host.chat == guest.chat == (ChatMessage(guest.me.id, "Guest", text),)


@pytest.mark.parametrize(
    "text", [" ", "x" * (MAX_CHAT_LENGTH + 1), "\x1b[2J", "a\u202eb", "\ud800"], ids=ascii
)
def test_invalid_chat_is_rejected_by_client_and_server(host_factory, text):
    host = host_factory(start=False)
    with pytest.raises(NavalsimError, match="1 to 200 printable"):
        host.send_chat(text)
    with connect_raw(host.invitation, subprotocols=[LOBBY_EXTENSION]) as raw:
        raw.send("say", text=text)
        raw.send("say", text="two\r\nlines")
        assert "1 to 200 printable" in raw.wait_for("notice")["text"]
        poll_until(lambda: host.chat, host)
    assert [message.text for message in host.chat] == ["two lines"]


def test_chat_is_rate_limited_without_disconnecting(host_factory):
    host, burst = host_factory(start=False), Limits().chat_burst
    for index in range(burst + 3):
        host.send_chat(str(index))
    assert "one chat message every 2 s" in wait_for_notice(host)
    assert [message.text for message in host.chat][:burst] == [*map(str, range(burst))]
    assert len(host.chat) < burst + 3
    assert host.status == "connected"


def test_client_without_extension_receives_only_protocol_1_messages(host_factory):
    host = host_factory(start=False)
    with connect_raw(host.invitation) as raw:
        raw.wait_for("ready")
        host.send_chat("Hello")
        host.change_setup(NEW_SETUP)
        host.start()
        wire_types = []
        while "steps" not in wire_types:
            wire_types.append(json.loads(raw.socket.recv(120))["type"])
    assert {"fight", "ready"} <= set(wire_types) <= PROTOCOL_1_TYPES


def test_server_without_extension_is_sent_no_extension_request(monkeypatch, host_factory):
    monkeypatch.setattr("navalsim_room.server.server.LOBBY_EXTENSION", "unsupported")
    with Server(port=0) as server:
        host = host_factory(server_address=server.address, start=False)
        host.send_chat("Hello")
        assert "older release" in wait_for_notice(host)
        host.start()
        poll_until(lambda: host.lobby.started, host)


def test_setup_change_keeps_each_position_that_still_exists(host_factory, guest_factory):
    host = host_factory(start=False)
    clients = [host, *(guest_factory(host.invitation, ship) for ship in (1, 2, 3))]
    host.change_setup(NEW_SETUP)
    host.start()
    poll_until(lambda: all(client.agreed for client in clients), *clients)
    assert [client.ship for client in clients] == [2, 1, 3, None]
    assert all(client.battle.setup == NEW_SETUP for client in clients)


def test_rejected_setup_change_keeps_the_battle(host_factory, guest_factory):
    host = host_factory(start=False)
    guest = guest_factory(host.invitation)
    guest.change_setup(NEW_SETUP)
    assert "only the host" in wait_for_notice(guest)
    host.change_setup(Setup([]))
    assert "has no ships" in wait_for_notice(host)
    host.start()
    host.change_setup(NEW_SETUP)
    assert "the battle has started" in wait_for_notice(host)
    poll_until(lambda: guest.agreed, guest)
    assert (guest.lobby.fight, guest.battle.setup) == (1, SETUP)


def test_only_setup_may_exceed_message_bytes(address):
    with connect_raw(address, subprotocols=[LOBBY_EXTENSION]) as raw:
        raw.send_greeting("host", scene=SCENE)
        raw.send("setup", scene=SCENE + " " * Limits().message_bytes)
        raw.wait_for("fight", lambda message: message["fight"] == 2)
        raw.send("say", text=" " * Limits().message_bytes)
        assert raw.wait_for("end")["reason"] == "oversized"


def test_added_listener_admits_clients_until_it_is_removed(host_factory, guest_factory, auto_close):
    with Server(port=0) as server:
        host = host_factory(server_address=server.address, start=False)
        address = server.add_listener("127.0.0.2")
        guest = guest_factory(invitation := f"{address}#{host.lobby.key}")
        server.remove_listener(address)
        latecomer = auto_close(Client.join(invitation, "Late"))
        guest.send_chat("Still here")
        poll_until(lambda: latecomer.ended and host.chat, latecomer, host)
        assert latecomer.ended.reason == "unreachable"
        assert server.add_listener("127.0.0.2") == address
    poll_until(lambda: guest.ended, guest)
    assert guest.ended.reason == "stopped"
