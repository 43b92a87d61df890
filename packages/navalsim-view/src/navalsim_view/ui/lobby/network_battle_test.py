"""Tests of a network battle's screen."""

import contextlib

import pytest

from navalsim_core import Battle, GunOrder, Helm, Scene
from navalsim_room import Invitation
from navalsim_room.testing.proxy import Proxy
from navalsim_room.testing.rooms import start_server_process
from navalsim_view.input.events import FocusLost
from navalsim_view.storage.seat_tokens import load_tokens
from navalsim_view.testing.multiplayer import copy_invitation
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ARC


@pytest.fixture
def host_and_guest(harness):
    """A host in the flagship and a guest in ship 1, after the start."""
    host = harness.host_room()
    guest = harness.join_room(copy_invitation(host), ship=1)
    harness.start_battle(host)
    return host, guest


@pytest.fixture
def proxied_room(harness):
    """As `host_and_guest`, plus a `Proxy` between the guest and the server."""
    invitation = copy_invitation(host := harness.host_room())
    with contextlib.closing(Proxy(Invitation.read(invitation).address, delay_s=0.02)) as proxy:
        guest = harness.join_room(proxy.rewrite_invitation(invitation), ship=1)
        harness.start_battle(host)
        yield host, guest, proxy
        proxy.stalled = False


def get_ships(driver):
    return driver.screen.get_frame_input().state.snapshot.ships


def wait_for_progress(party, driver):
    from_s = driver.screen.get_frame_input().state.time_s
    party.wait_until(lambda: driver.screen.get_frame_input().state.time_s > from_s + 0.2)


def test_hud_reflects_pending_commands_immediately(harness, proxied_room):
    host, guest, proxy = proxied_room
    proxy.stalled = True
    old_rings = set(guest.find_quads(ARC, theme.BRASS).position)
    guest.press_key("D")
    for _ in range(2):
        guest.tap_keys("J")
        guest.advance_time()
    (old_position,), (new_position,) = (
        old_rings - (new_rings := set(guest.find_quads(ARC, theme.BRASS).position)),
        new_rings - old_rings,
    )
    assert new_position.real > old_position.real
    assert "Fire at Will" in guest.texts
    assert (guest.ship.helm, guest.ship.port.order) == (0, "stand-down")
    proxy.stalled = False
    harness.wait_until(
        lambda: get_ships(host)[1].port.order == get_ships(guest)[1].port.order == "fire-at-will"
    )
    commands = [entry.command for entry in host.battle.record().commands if entry.ship == 1]
    assert commands[1:] == [Helm(1), GunOrder("port", "load"), GunOrder("port", "fire-at-will")]


def test_menus_and_focus_loss_do_not_pause(harness, host_and_guest):
    host, guest = host_and_guest
    host.press_key("A")
    harness.wait_until(lambda: get_ships(guest)[0].helm == -1)
    host.game.handle_event(FocusLost())
    harness.wait_until(lambda: get_ships(guest)[0].helm == 0)
    assert host.screen.name == "Battle"
    host.tap_keys("Esc")
    for button in ("controls", "back", "players"):
        wait_for_progress(harness, host)
        host.click_button(button)
    wait_for_progress(harness, host)
    host.tap_keys("Esc")
    assert host.screen.name == "Battle"


def test_only_the_host_sets_pause_and_time_scale(harness, host_and_guest):
    host, guest = host_and_guest
    guest.tap_keys("4")
    assert "Only the host sets the time scale." in guest.texts
    guest.tap_keys("Esc")
    assert not {"time", "pause", "again"} & {button[0] for button in guest.game.build_draw_list().buttons}
    guest.tap_keys("Esc")
    host.tap_keys("3", "Esc")
    harness.wait_until(lambda: guest.screen.title == "Battle at 4x")
    host.click_button("pause")
    harness.wait_for_text(guest, "The host has paused the battle.")
    harness.wait_for_text(host, "Go on")
    host.click_button("pause")
    harness.wait_until(lambda: "The host has paused the battle." not in guest.texts)
    wait_for_progress(harness, guest)


def test_pause_key_works_only_for_host_and_time_is_never_skipped(harness, host_and_guest):
    host, guest = host_and_guest
    guest.tap_keys("Space")
    host.tap_keys("5")
    assert "Only the host can pause." in guest.texts
    assert "Time cannot be skipped in a room." in host.texts
    host.tap_keys("Space")
    harness.wait_for_text(guest, "The host has paused the battle.")


def test_flagship_signal_is_shown_to_player_as_request(harness, host_and_guest):
    host, guest = host_and_guest
    wait_for_progress(harness, guest)
    guest.tap_keys("K")
    assert "Only your flagship can signal. That is Anne." in " ".join(guest.texts)
    host.tap_keys("K", "↑", "Enter")
    harness.wait_for_text(guest, "Anne requests: Heave to.")
    assert "Requested by Anne" in guest.texts
    assert guest.ship.commander == "player"


@pytest.mark.parametrize(("name", "label"), [("<i>{0}山", "<i>{0}山 · Brig 2"), ("W" * 24, "W… · Brig 2")])
def test_labels_show_names_literally_and_truncate_long_ones(harness, name, label):
    host = harness.host_room("crown=frigate:player&cabal=brig")
    harness.join_room(copy_invitation(host), name, ship=1)
    harness.start_battle(host)
    harness.wait_for_text(host, label)


def test_captain_replaces_player_until_reconnection(harness, proxied_room):
    host, guest, proxy = proxied_room
    harness.wait_until(lambda: get_ships(guest)[1].commander == "player")
    proxy.stalled = True
    harness.wait_for_text(guest, "Poor connection")
    proxy.drop_connections()
    harness.wait_for_text(guest, "Connection lost")
    harness.wait_for_text(host, "Ben has dropped, and a captain has the ship.")
    harness.wait_until(lambda: get_ships(host)[1].commander == "npc")
    proxy.stalled = False
    harness.wait_for_text(host, "Ben is back.")
    guest.press_key("A")
    harness.wait_until(lambda: (get_ships(host)[1].commander, get_ships(host)[1].helm) == ("player", -1))


def test_invitation_regains_only_a_disconnected_seat(harness, capsys):
    host = harness.host_room()
    with contextlib.closing(Proxy(Invitation.read(copy_invitation(host)).address)) as proxy:
        guest = harness.join_room(invitation := proxy.rewrite_invitation(copy_invitation(host)), ship=1)
        harness.start_battle(host)
        client = guest.screen.session.connection.client
        assert client.token not in "".join(capsys.readouterr())
        second_window = harness.join_room(invitation)
        harness.wait_for_text(second_window, "Ben 2")
        assert (client.status, client.ship) == ("connected", 1)

        client._connection._loop.call_soon_threadsafe(
            client._connection._stop_event.set
        )  # exit with no `leave`
        harness.drivers.remove(guest)
        harness.wait_for_text(host, "Ben has dropped")
        restarted = harness.join_room(invitation)
        assert (restarted.screen.name, restarted.ship.index) == ("Battle", 1)
        restarted.game.close_connection()
        assert client.token not in load_tokens(proxy.address)


def test_seat_option_takes_a_connected_seat_and_a_latecomer_takes_a_free_ship(harness):
    host = harness.host_room()
    guest = harness.join_room(invitation := copy_invitation(host), ship=1)
    harness.start_battle(host)
    second_window = harness.create_driver()
    second_window.game.join_room(Invitation.read(invitation), guest.screen.session.connection.client.token)
    harness.wait_for_connection(second_window)
    assert (second_window.screen.name, second_window.ship.index) == ("Battle", 1)

    latecomer = harness.join_room(invitation, "Cleo", ship=4)
    harness.wait_until(lambda: latecomer.screen.name == "Battle")
    latecomer.tap_keys("W")
    harness.wait_until(lambda: (get_ships(host)[4].commander, get_ships(host)[4].sail) == ("player", "full"))


def test_restart_keeps_seats_and_previous_record(harness, host_and_guest, tmp_path):
    host, guest = host_and_guest
    wait_for_progress(harness, guest)
    first_battle = guest.battle
    guest.tap_keys("Esc")
    host.tap_keys("Esc")
    host.click_button("again")
    harness.wait_until(lambda: host.screen.title == guest.screen.title == "Lobby: 2 playing, 0 watching")
    guest.click_button("save")
    guest.click_button("save")
    assert [Scene.load(path).duration_s for path in tmp_path.glob("*.json")] == [first_battle.time_s] * 2
    harness.start_battle(host)
    assert (guest.ship.index, guest.battle is first_battle) == (1, False)


def test_guest_can_save_and_continue_offline_after_host_leaves(harness, host_and_guest, tmp_path):
    host, guest = host_and_guest
    guest.tap_keys("W")
    harness.wait_until(lambda: guest.ship.sail == "full")
    network_battle = guest.battle
    host.tap_keys("Esc")
    host.click_button("leave")
    host.click_button("confirm")
    harness.wait_for_text(guest, "The host has left")
    guest.click_button("save")
    record = Scene.load(*tmp_path.glob("*.json"))
    (replayed := Battle.replay(record)).run(seconds=record.duration_s)
    assert replayed.digest() == network_battle.digest()
    guest.click_button("alone")
    guest.hold_key("A", 2)
    assert [ship.commander for ship in get_ships(guest)] == ["npc", "player", "npc", "npc", "npc"]
    assert guest.ship.rudder_deg < 0
    guest.tap_keys("Esc")
    assert guest.screen.name == "Paused"


def test_server_failure_is_reported_and_can_be_retried(harness, monkeypatch):
    monkeypatch.setattr("navalsim_view.session.multiplayer.room_connection._RECONNECT_TIMEOUT_S", 0.2)
    with start_server_process() as server:
        host = harness.host_room(server=server.address)
        harness.start_battle(host)
        server.kill()
        harness.wait_for_text(host, "The server has stopped answering.")
    host.click_button("retry")
    harness.wait_for_text(host, "Cannot reach")
    assert [button_name for (button_name,) in host.game.build_draw_list().buttons] == [
        "leave",
        "save",
        "retry",
        "alone",
    ]
    host.tap_keys("Enter")
    assert (host.screen.name, host.screen.build_view_model().commanding) == ("Battle", True)


def test_retry_reclaims_seat_after_reconnect_timeout(harness, monkeypatch):
    monkeypatch.setattr("navalsim_view.session.multiplayer.room_connection._RECONNECT_TIMEOUT_S", -1)
    invitation = copy_invitation(host := harness.host_room())
    with contextlib.closing(Proxy(Invitation.read(invitation).address)) as proxy:
        guest = harness.join_room(proxy.rewrite_invitation(invitation), ship=3)
        harness.start_battle(host)
        proxy.drop_connections()
        harness.wait_for_text(guest, "Try again")
        guest.click_button("retry")
        harness.wait_until(lambda: guest.screen.name == "Battle")
        assert guest.ship.index == 3
