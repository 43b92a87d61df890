"""Slow links, address families, proxies and handshakes. Every socket is on loopback."""

import logging
import socket

import pytest
from websockets.exceptions import InvalidStatus

from navalsim_core import SIDES, Setup, ShipSetup
from navalsim_room import Client, Limits, Server
from navalsim_room.client.connection import is_local_address
from navalsim_room.testing.proxy import Proxy
from navalsim_room.testing.rooms import SETUP, connect_raw, poll_until


@pytest.fixture
def system_proxy(auto_close, monkeypatch):
    """A listening socket that the environment names as the proxy."""
    listener = auto_close(socket.create_server(("127.0.0.1", 0)))
    monkeypatch.setattr(
        "urllib.request.getproxies", lambda: {"https": f"http://127.0.0.1:{listener.getsockname()[1]}"}
    )
    monkeypatch.setattr("urllib.request.proxy_bypass", lambda _: False)
    return listener


def test_latecomer_on_a_slow_link_needs_one_connection(auto_close, host_factory, guest_factory, monkeypatch):
    monkeypatch.setattr("navalsim_room.client.connection._RECEIVE_TIMEOUT_S", 2)
    server = auto_close(Server(port=0, limits=Limits(time_scale=400, core_share=1, silent_s=4, battle_s=900)))
    host = host_factory(
        Setup([ShipSetup("frigate", side) for side in SIDES * 8], 1), server_address=server.address
    )
    host.set_time_scale(400)
    poll_until(lambda: host.lobby.paused, host)
    link = auto_close(Proxy(server.address, bytes_per_s=40_000))
    latecomer = guest_factory(link.rewrite_invitation(host.invitation))
    assert (link.connection_count, latecomer.time_s >= 900) == (1, True)
    assert link.byte_count > 40_000 * 4, "the log should take longer to send than either timeout"


def test_ipv6_listener_accepts_ipv4(monkeypatch):
    if not socket.has_dualstack_ipv6():
        pytest.skip("needs IPv6")
    bind, ipv6_only = socket.socket.bind, []

    def bind_to_loopback(listener, _address):
        ipv6_only.append(listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY))
        bind(listener, ("::ffff:127.0.0.1", 0))

    monkeypatch.setattr(socket.socket, "bind", bind_to_loopback)
    with Server("::", 0) as server, connect_raw(f"ws://127.0.0.1:{server.port}#{'0' * 32}") as client:
        assert (client.wait_for("end")["reason"], ipv6_only) == ("key", [0])


def test_remote_server_is_reached_through_the_system_proxy(system_proxy, auto_close):
    auto_close(Client.host("ws://rooms.invalid:1805", "Host", SETUP))
    system_proxy.settimeout(60)
    assert auto_close(system_proxy.accept()[0]).recv(4096).startswith(b"CONNECT rooms.invalid:1805 ")


def test_loopback_server_bypasses_the_system_proxy(system_proxy, host_factory):
    host_factory(start=False)
    system_proxy.setblocking(False)
    with pytest.raises(BlockingIOError):
        system_proxy.accept()


def test_only_this_machine_and_its_network_count_as_local():
    local_hosts = [
        "127.0.0.2",
        "[::1]",
        "LOCALHOST",
        "192.168.1.20",
        "desktop",
        "a.local",
        socket.gethostname(),
    ]
    assert all(is_local_address(f"ws://{host}:1805") for host in local_hosts)
    assert not any(
        is_local_address(f"wss://{host}/rooms") for host in ["example.org", "localhost.example.org"]
    )


def test_client_library_may_send_the_servers_own_origin(address):
    with connect_raw(f"{address}#{'0' * 32}", origin=address.replace("ws:", "http:")) as client:
        assert client.wait_for("end")["reason"] == "key"


def test_browser_is_rejected_with_a_reason_even_from_the_same_origin(address):
    options = {"origin": address.replace("ws:", "http:"), "user_agent_header": "Mozilla/5.0"}
    with pytest.raises(InvalidStatus) as error, connect_raw(address, **options):
        pass
    assert b"Origin" in error.value.response.body


def test_handshake_errors_are_logged_only_if_they_are_the_servers(monkeypatch, caplog):
    monkeypatch.setattr("navalsim_room.server.server.reject_web_pages", lambda *_: 1 / 0)
    with Server(port=0) as server:
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(b"not HTTP\r\n\r\n")
            connection.recv(4096)
        with pytest.raises(InvalidStatus, match="500"), connect_raw(server.address):
            pass
    errors = [record.exc_info[0] for record in caplog.records if record.levelno >= logging.ERROR]
    assert errors == [ZeroDivisionError]
