"""Tests of hosting, joining and selecting ships in the lobby."""

import contextlib
import itertools
import time

import pytest

from navalsim_core import SIDES, Battle, Setup
from navalsim_room import Invitation, Lobby, Player, Server
from navalsim_room.testing.proxy import Proxy
from navalsim_view.input.events import BACKSPACE
from navalsim_view.session.multiplayer import room_connection
from navalsim_view.testing.game_driver import create_frozen_ship
from navalsim_view.testing.multiplayer import copy_invitation
from navalsim_view.ui.draw.draw_list import MIN_UI_SIZE, UiContext
from navalsim_view.ui.lobby import lobby_panel


@pytest.mark.parametrize("ruleset", ["launch", "extended"])
def test_players_select_ships_others_watch_and_host_starts(harness, ruleset):
    host = harness.host_room(f"crown=frigate:player,brig&cabal=cutter&rules={ruleset}")
    assert "only on this machine" in " ".join(host.texts)
    enemy = harness.join_room(copy_invitation(host), "Ben", ship=2)
    watcher = harness.join_room(copy_invitation(host), "Cleo")
    harness.wait_for_text(host, "Cleo has joined")
    assert set(watcher.game.build_draw_list().buttons) == {
        ("copy",),
        ("seat", 1),
        ("chat",),
        ("send",),
        ("leave",),
    }
    harness.start_battle(host)
    assert [
        (driver.ship.index, driver.screen.build_view_model().commanding) for driver in (host, enemy, watcher)
    ] == [
        (0, True),
        (2, True),
        (0, False),
    ]
    harness.wait_for_text(watcher, "To take a free ship")
    harness.wait_until(lambda: watcher.battle.time_s > 0)
    snapshot = watcher.screen.session.state.snapshot
    assert (snapshot.ruleset, [ship.commander for ship in snapshot.ships]) == (
        ruleset,
        ["player", "npc", "player"],
    )


def open_multiplayer(harness, **options):
    driver = harness.create_driver(name=None, **options)
    driver.game.open_start_screen()
    driver.click_button("multiplayer")
    return driver


def test_multiplayer_screen_hosts_as_the_profile_and_joins_by_invitation(harness):
    host, guest = open_multiplayer(harness, profile="Admiral"), open_multiplayer(harness, profile="Zoë Nx")
    host.tap_keys("Enter")
    harness.wait_for_connection(host)
    guest.click_button("name")
    guest.type_text(f"{BACKSPACE}g")
    guest.desktop.clipboard = f"Join us at <{copy_invitation(host)}>, and be quick!\r\n"
    guest.click_button("paste")
    guest.tap_keys("Enter")
    harness.wait_for_text(host, "Zoë Ng has joined")
    harness.wait_for_text(guest, "Admiral")
    guest.click_button("leave")
    assert guest.screen.name == "Multiplayer"


def test_network_switch_is_off_by_default_and_changes_the_invitation(harness, monkeypatch):
    monkeypatch.setattr(room_connection, "find_local_address", lambda: "127.0.0.2")
    host = harness.host_room()
    invitation = copy_invitation(host).replace("127.0.0.1", "127.0.0.2")
    assert harness.join_room(invitation).screen.name == "Not let in"
    host.click_button("network")
    assert copy_invitation(host) == invitation
    guest = harness.join_room(invitation, ship=1)
    host.click_button("network")
    assert copy_invitation(host).startswith("ws://127.0.0.1:")
    assert harness.join_room(invitation).screen.name == "Not let in"
    assert guest.screen.title == "Lobby: 2 playing, 0 watching"


def test_host_changes_setup_and_everyone_sees_weather_and_officers(harness):
    host = harness.host_room("crown=frigate:player,brig&cabal=cutter")
    guest = harness.join_room(copy_invitation(host), ship=2)
    host.click_button("edit")
    assert not {("host",), ("join",), ("lessons",)} & set(host.game.build_draw_list().buttons)
    for button in (
        *(("remove", 1), ("rules", "extended"), ("officers", 1), ("officer", "surgeon"), ("back",)),
        *(("conditions",), ("condition", "wind_from_deg", 1), ("back",), ("start",)),
    ):
        host.click_button(*button)
    for driver in (host, guest):
        harness.wait_until(lambda driver=driver: {"Surgeon", "Cutter 2", "Give up"} <= set(driver.texts))
        assert any("from NE" in text for text in driver.texts)
    harness.start_battle(host)
    assert (host.ship.index, guest.ship.index, guest.battle.setup.ships[1].officers) == (0, 1, ("surgeon",))


def test_cancelled_setup_change_is_not_sent(harness):
    host = harness.host_room()
    for button in (("edit",), ("add", "cabal"), ("back",)):
        host.click_button(*button)
    harness.start_battle(host)
    assert len(host.battle.setup.ships) == 5


def test_truncated_or_expired_invitation_shows_error(harness):
    invitation = copy_invitation(harness.host_room())
    guest = harness.create_driver()
    guest.click_button("join")
    assert guest.screen.name == "Multiplayer"
    guest.desktop.clipboard = invitation[:-3]
    guest.click_button("paste")
    assert "copy all of it." in " ".join(guest.texts)
    guest = harness.join_room(invitation[:-32] + "0" * 32)
    assert "No room here has that key; ask the host for a new invitation." in guest.texts
    guest.tap_keys("Enter")
    assert guest.screen.name == "Battle Builder"


def test_invitation_with_line_breaks_is_accepted(harness):
    invitation = copy_invitation(harness.host_room())
    guest = harness.join_room(f"{invitation[:12]}\n{invitation[12:-9]}\r\n  {invitation[-9:].upper()}.")
    assert guest.screen.title == "Lobby: 1 playing, 1 watching"


def test_used_port_is_an_error_only_if_requested(harness, monkeypatch):
    with Server(port=0) as other_server:
        monkeypatch.setattr("navalsim_view.session.multiplayer.room_connection.PORT", other_server.port)
        host = harness.create_driver()
        host.game.room_options.port = other_server.port
        host.click_button("host")
        assert f"Cannot listen on 127.0.0.1 port {other_server.port}" in " ".join(host.texts)
        host.game.room_options.port = None
        host.click_button("host")
        harness.wait_for_connection(host)
        assert host.screen.title == "Lobby: 1 playing, 0 watching"


def test_closing_room_restores_builder_and_notifies_guests(harness):
    host = harness.host_room("crown=brig:player&cabal=cutter&seed=3")
    guest = harness.join_room(copy_invitation(host))
    host.click_button("leave")
    assert host.screen.setup.to_link().endswith("crown=brig:player&cabal=cutter&seed=3")
    harness.wait_for_text(guest, "The host has left")
    assert list(guest.game.build_draw_list().buttons) == [("leave",)]


def test_room_on_external_server_continues_without_host(harness):
    with Server(port=0) as server:
        host = harness.host_room(server=server.address)
        assert copy_invitation(host).startswith(f"{server.address}#")
        guest = harness.join_room(copy_invitation(host))
        host.click_button("leave")
        harness.wait_for_text(guest, "You are now the host")
        assert lobby_panel.START in guest.game.build_draw_list().buttons


def test_removing_player_changes_invitation(harness):
    host = harness.host_room()
    guest = harness.join_room(old_invitation := copy_invitation(host), ship=1)
    harness.wait_until(lambda: "Remove" in host.texts)
    host.screen.focus = ("remove", 2)
    host.tap_keys("Enter")
    harness.wait_for_text(guest, "The host has removed you from the room.")
    harness.wait_for_text(host, "the invitation is new")
    host.tap_keys("Enter", "→")  # the focused button no longer exists
    assert host.screen.name == "Lobby"
    assert copy_invitation(host) != old_invitation


def test_player_reconnects_to_idle_lobby(harness, monkeypatch):
    monkeypatch.setattr("navalsim_view.session.multiplayer.room_connection._RECONNECT_TIMEOUT_S", 0.2)
    invitation = copy_invitation(host := harness.host_room())
    with contextlib.closing(Proxy(Invitation.read(invitation).address)) as proxy:
        guest = harness.join_room(proxy.rewrite_invitation(invitation), ship=1)
        time.sleep(0.3)  # stay idle for longer than the reconnect timeout
        client = guest.game._connection.client
        old_lobby = client.lobby
        proxy.drop_connections()
        harness.wait_until(
            lambda: client.ended or (client.lobby is not old_lobby and client.status == "connected")
        )
        assert "Give up" in guest.texts
        assert host.screen.name == "Lobby"


def test_every_button_is_reachable_by_keyboard(harness):
    host = harness.host_room()
    harness.join_room(copy_invitation(host), ship=3)
    harness.join_room(copy_invitation(host), "Cleo")
    harness.wait_for_text(host, "Cleo")
    assert host.find_reachable_buttons("←→↑↓") == set(host.game.build_draw_list().buttons)


@pytest.mark.parametrize(("ships_per_side", "seated_count"), [(8, 16), (8, 0), (16, 16)])
def test_full_lobby_fits_minimum_window_with_any_names(ships_per_side, seated_count):
    names = itertools.cycle(["W" * 24, "山田😀" * 8, "a" + "\u0301" * 23, "<b>{0}%s</b>", "علي", "Ǆ" * 24])
    players = tuple(
        Player(index + 1, next(names), index if index < seated_count else None, index % 3 > 0)
        for index in range(32)
    )
    ships = [
        create_frozen_ship("brig", side, 100 * column, 500 * row)
        for row, side in enumerate(SIDES)
        for column in range(ships_per_side)
    ]
    snapshot = Battle(Setup(ships)).snapshot()
    model = lobby_panel.LobbyViewModel(
        Lobby("", 1, False, False, 1, 1, players), players[0], "ws://" * 90, "", True, True
    )
    ui = UiContext(MIN_UI_SIZE).build_draw_list(
        lambda ui: lobby_panel.LobbyPanel(model, snapshot).draw(ui, ui.bounds)
    )
    rects = ui.buttons.values()
    assert sum(button[0] == "remove" for button in ui.buttons) == 31
    assert all(
        ui.bounds.contains(rect.x, rect.y) and ui.bounds.contains(rect.right, rect.bottom) for rect in rects
    )
    assert not any(first.overlaps(second) for first, second in itertools.combinations(rects, 2))
