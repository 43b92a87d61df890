"""End-to-end tests of clients against a server subprocess."""

import ssl
import subprocess
import sys
from pathlib import Path

import pytest

from navalsim_core import SIDES, Battle, Helm, Scene, SetShot, Setup, ShipSetup, Signal, load_rules
from navalsim_room import Client, Server
from navalsim_room.testing.proxy import Proxy
from navalsim_room.testing.rooms import connect_raw, poll_until, start_server_process

EXAMPLES = Path(__file__).parents[4] / "examples"


def get_ships(client):
    return client.moment[1].ships


def get_commanders(client):
    return [ship.commander for ship in get_ships(client)]


def test_players_select_ships_and_receive_each_others_commands(host_factory, guest_factory):
    host = host_factory(start=False)
    guest = guest_factory(host.invitation, 2)
    assert (host.hosting, guest.hosting, guest.lobby.started, guest.time_s) == (True, False, False, 0)
    assert [(player.name, player.ship) for player in guest.lobby.players] == [("Host", 0), ("Guest", 2)]
    host.start()
    poll_until(lambda: guest.lobby.started, guest)
    guest.command(Helm(-1))
    guest.command(Helm(-1))
    assert guest.pending == (Helm(-1),)
    poll_until(lambda: not guest.pending, guest)
    assert get_ships(guest)[2].helm == -1
    poll_until(lambda: get_ships(host)[2].helm == -1, host)
    assert get_commanders(host) == ["player", "npc", "player", "npc"]
    assert [entry.command for entry in host.record().commands].count(Helm(-1)) == 1


def test_guest_receives_hosts_rules_and_data(host_factory, guest_factory):
    rules = load_rules(EXAMPLES / "sloop")
    host = host_factory(
        Setup.from_link("navalsim://battle?crown=brig&cabal=sloop&rules=extended", rules), rules
    )
    guest = guest_factory(host.invitation, 1)
    guest.command(SetShot("port", "chain"))
    poll_until(lambda: get_ships(guest)[1].port.shot == "chain" and guest.agreed, guest)
    assert guest.battle.rules.classes == {
        key: rules.under("extended").classes[key] for key in ("sloop", "brig")
    }


def test_room_runs_a_class_with_no_guns_or_masts(host_factory, guest_factory):
    rules = load_rules({"ships": {"raft": load_rules().data()["ships"]["brig"] | {"masts": 0, "decks": {}}}})
    host = host_factory(Setup.from_link("navalsim://battle?crown=brig&cabal=raft", rules), rules)
    guest = guest_factory(host.invitation, 1)
    guest.command(Helm(1))
    poll_until(lambda: get_ships(guest)[1].helm == 1 and guest.agreed, guest)
    assert (get_ships(guest)[1].masts, get_ships(guest)[1].port.guns) == ((), 0)


def test_only_flagship_signals_and_its_side_receives_it(host_factory, guest_factory):
    host = host_factory()
    guest = guest_factory(host.invitation, 1)
    guest.command(Signal("line-ahead"))
    poll_until(lambda: any("flagship is ship 0" in notice for notice in guest.poll()))
    assert not guest.pending
    host.command(Signal("line-ahead"))
    poll_until(lambda: guest.moment[1].squadron("crown").signal == "line-ahead", guest)


def test_host_pauses_sets_time_scale_and_restarts(host_factory, guest_factory):
    host = host_factory()
    guest = guest_factory(host.invitation, 3)
    host.set_time_scale(200)
    poll_until(lambda: guest.time_s > 30, guest)
    host.pause(True)
    with connect_raw(host.invitation) as watcher:
        watcher.wait_for("lobby", lambda message: message["paused"])
        paused_frame = watcher.wait_for("steps", lambda message: "digest" in message)
        assert watcher.wait_for("steps")["until_s"] == paused_frame["until_s"]
    poll_until(
        lambda: host.agreed == guest.agreed == (paused_frame["until_s"], paused_frame["digest"]), host, guest
    )
    assert (guest.lobby.paused, guest.lobby.time_scale) == (True, 200)
    host.again()
    poll_until(lambda: guest.lobby.fight == 2 and guest.status == "connected" and guest.time_s == 0, guest)
    assert (guest.lobby.started, guest.ship) == (False, 3)
    host.start()
    poll_until(lambda: guest.agreed and get_commanders(guest)[3] == "player", guest)


def test_captain_commands_ship_until_player_reconnects(host_factory, guest_factory, proxy):
    host = host_factory()
    host.set_time_scale(100)
    guest = guest_factory(proxy.rewrite_invitation(host.invitation), 2)
    poll_until(lambda: get_commanders(host)[2] == "player", host, guest)
    battle, proxy.stalled = guest.battle, True
    proxy.drop_connections()
    poll_until(lambda: guest.status == "reconnecting" and get_commanders(host)[2] == "npc", host, guest)
    assert guest.poor
    assert not host.lobby.player_of(2).present
    dropped_s = host.time_s
    poll_until(lambda: host.time_s > dropped_s + 45, host)  # over two pages of the log
    proxy.stalled = False
    assert poll_until(lambda: guest.agreed and guest.agreed[0] > dropped_s + 45, guest) == []
    poll_until(lambda: get_commanders(guest)[2] == "player", guest)
    assert guest.battle is battle, "it should have been sent only what it had missed"


def test_token_reclaims_seat_from_another_client(host_factory, guest_factory):
    host = host_factory()
    first = guest_factory(host.invitation, 2)
    assert guest_factory(host.invitation, token=first.token).ship == 2
    poll_until(lambda: first.ended, first)
    assert first.ended.reason == "replaced"


def test_only_removed_player_cannot_reconnect(host_factory, guest_factory, auto_close, proxy):
    host = host_factory()
    old_invitation = host.invitation
    removed, remaining = (
        guest_factory(old_invitation, 1),
        guest_factory(proxy.rewrite_invitation(old_invitation), 2),
    )
    host.remove(removed.me.id)
    poll_until(lambda: removed.ended and host.invitation != old_invitation, host, removed)
    retries = [auto_close(Client.join(old_invitation, "Again", token=token)) for token in ("", removed.token)]
    poll_until(lambda: all(client.ended for client in retries), *retries)
    assert [client.ended.reason for client in (removed, *retries)] == ["removed", "key", "token"]
    proxy.drop_connections()
    poll_until(lambda: remaining.status == "reconnecting", remaining)
    poll_until(lambda: remaining.status == "connected", remaining)
    guest_factory(host.invitation, 1)


def test_next_player_becomes_host_when_host_leaves(host_factory, guest_factory):
    host = host_factory()
    guest = guest_factory(host.invitation, 2)
    host.leave()
    assert (
        poll_until(lambda: guest.hosting and get_commanders(guest) == ["npc", "npc", "player", "npc"], guest)
        == []
    )
    guest.pause(True)
    poll_until(lambda: guest.lobby.paused, guest)


def test_desynced_client_is_notified_and_resynchronized(host_factory, guest_factory):
    host = host_factory()
    guest = guest_factory(host.invitation, 2)
    guest.battle._engine.ships["x_m"][0] += 0.001
    corrupted = guest.battle
    notices = poll_until(lambda: guest.battle is not corrupted, guest)
    resynced_s = guest.time_s
    notices += poll_until(lambda: guest.agreed and guest.agreed[0] > resynced_s, guest)
    assert ["differed" in notice for notice in notices] == [True]
    assert guest.record().first_difference_s() is None
    assert poll_until(lambda: host.agreed and host.agreed[0] > resynced_s, host) == []
    assert get_commanders(host)[2] == "player"


def test_client_can_save_or_continue_offline_after_server_dies(host_factory, guest_factory, tmp_path):
    with start_server_process() as server:
        host = host_factory(server_address=server.address, patience_s=0.2)
        guest_factory(host.invitation, 2)
        poll_until(lambda: get_commanders(host)[2] == "player", host)
        server.kill()
        poll_until(lambda: host.ended, host)
    assert (host.status, host.ended.reason) == ("ended", "lost")
    host.record().save(tmp_path / "fight.json")
    assert Scene.load(tmp_path / "fight.json").pins[-1].digest == host.battle.digest()
    offline = host.alone()
    offline.command(0, Helm(1))
    offline.run(60)
    assert [ship.commander for ship in offline.snapshot().ships] == ["player", "npc", "npc", "npc"]
    assert any(
        entry.ship == 2 and entry.at_s > host.time_s + 1 for entry in offline.record().captain_commands
    )
    assert offline.record().first_difference_s() is None


def test_in_process_server_notifies_guests_on_close(host_factory, guest_factory):
    with Server(port=0) as server:
        assert server.private
        guest = guest_factory(host_factory(server_address=server.address).invitation, 1)
        poll_until(lambda: guest.time_s > 0, guest)
    poll_until(lambda: guest.ended, guest)
    assert guest.ended.reason == "stopped"


def test_client_uses_wss_and_verifies_certificate(address, host_factory, auto_close, tmp_path):
    pem = tmp_path / "loopback.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    arguments = ["subjectAltName=IP:127.0.0.1", "-keyout", tmp_path / "key", "-out", pem]
    subprocess.run([*command.split(), *arguments], check=True, capture_output=True)
    server_context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    server_context.load_cert_chain(pem, tmp_path / "key")
    tls_proxy = auto_close(Proxy(address, tls=server_context))
    host = host_factory(
        server_address=f"{tls_proxy.address}/rooms", tls=ssl.create_default_context(cafile=pem)
    )
    assert host.invitation.startswith(f"{tls_proxy.address}/rooms#")
    untrusting_client = auto_close(Client.join(host.invitation, "Guest"))
    poll_until(lambda: untrusting_client.ended, untrusting_client)
    assert "certificate" in untrusting_client.ended.text


def test_example_bot_selects_ship_and_fires(host_factory):
    host = host_factory(start=False)
    command = [sys.executable, EXAMPLES / "bots" / "gunner.py", host.invitation]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            poll_until(lambda: host.lobby.player_of(3), host)
            host.send_chat("The bot knows only protocol 1.")
            host.change_setup(host.battle.setup, host.battle.rules)
            host.set_time_scale(60)
            host.start()
            poll_until(lambda: get_ships(host)[3].tally.shots or get_ships(host)[3].struck, host)
            assert get_ships(host)[3].tally.shots
        finally:
            host.remove(2)
        assert bot.stdout.read() == "the host has removed you from the room\n"
    assert bot.returncode == 0


@pytest.mark.parametrize("ruleset", [pytest.param("launch", marks=pytest.mark.long), "extended"])
def test_random_players_on_unreliable_network_match_server_digest(sample, auto_close, tmp_path, ruleset):
    player_count, until_s, time_scale = sample((2, 120, 40), (8, 1800, 30))
    server = auto_close(start_server_process(time_scale=time_scale, core_share=1, battle_s=until_s))
    network_proxy = auto_close(Proxy(server.address, 0.15, 0.05))
    setup = Setup([ShipSetup("frigate", side) for side in SIDES for _ in range(8)], 1, ruleset=ruleset)
    host = auto_close(connect_raw(server.address))
    host.send_greeting("host", scene=Scene(setup=setup, duration_s=0).to_json())
    invitation = f"{network_proxy.address}#{host.wait_for('lobby')['key']}"

    def start_player(ship):
        arguments = [invitation, str(ship), tmp_path / f"{ship}.json", str(until_s)]
        command = [sys.executable, "-m", "navalsim_room.testing.random_player", *arguments]
        return auto_close(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))

    ship_indices = range(0, 16, 16 // player_count)
    processes = [start_player(ship) for ship in ship_indices]
    try:
        host.wait_for(
            "lobby",
            lambda message: sum(player["ship"] is not None for player in message["players"]) == player_count,
        )
        host.send("start")
        unheard_ships = {*ship_indices}
        # at time scale 1 with no disconnections, until each player has sent a command
        while unheard_ships:
            unheard_ships -= {
                row[1] for row in host.wait_for("steps").get("commands", ()) if row[2] == "helm"
            }
        host.send("pace", time_scale=time_scale)
        while (last_frame := host.wait_for("steps", lambda message: "digest" in message))[
            "until_s"
        ] < until_s:
            if last_frame["until_s"]:
                network_proxy.drop_connections(single=True)
        outputs = [process.communicate(timeout=120)[0].split() for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert outputs == [[str(last_frame["until_s"]), last_frame["digest"], "0"]] * player_count
    records = [Scene.load(tmp_path / f"{ship}.json") for ship in ship_indices]
    assert all(record == records[0] for record in records)
    assert {entry.ship for entry in records[0].commands if isinstance(entry.command, Helm)} == {*ship_indices}
    assert any(getattr(entry.command, "commander", None) == "npc" for entry in records[0].commands)
    replay = Battle.replay(records[0])
    replay.run(records[0].duration_s)
    assert replay.digest() == last_frame["digest"]
