"""Two game processes in one room, each on its own display."""

import contextlib
import json

import pytest

from navalsim_core import Battle, GunOrder, Scene
from navalsim_view.testing.xvfb import XvfbGameProcess, wait_until

pytestmark = [pytest.mark.needs_window, pytest.mark.long]

DUEL = (
    "crown=frigate:player&cabal=frigate&seed=3&rules=extended&weather=steady&range=150&start=crown-windward"
)
LOW_MORALE_DATA = {"format": 1, "breaking_point": {"losses": {"base": 0.1, "mark": "tuning guess"}}}
OPTIONS = ("--record", "fight.json", "--quality", "low", "--mute")


def read_recorded_strikes(xvfb):
    """Replay the record that `xvfb` saved, and return the index, time and commands for each strike."""
    scene = Scene.load(xvfb.directory / "fight.json")
    (battle := Battle.replay(scene)).run(seconds=scene.duration_s)
    assert battle.meets(scene.pins[-1])
    orders = {(entry.ship, entry.command) for entry in scene.commands}
    ships = battle.snapshot().ships
    return [(ship.index, ship.struck_at_s, orders) for ship in ships if ship.struck]


def test_host_and_guest_record_same_strike(xvfb, tmp_path):
    (data_directory := tmp_path / "data").mkdir()
    (data_directory / "levers.json").write_text(json.dumps(LOW_MORALE_DATA))
    (guest_directory := tmp_path / "guest").mkdir()
    with contextlib.closing(XvfbGameProcess(guest_directory)) as guest:
        host = xvfb
        host.launch(
            f"navalsim://battle?{DUEL}", "--host", "--port", "0", "--data", "data", "--name", "Anne", *OPTIONS
        )
        host.wait_for_title("Lobby: 1 playing, 0 watching")
        host.send_keys("c")
        guest.launch(wait_until(host.read_clipboard, "the invitation"), "--name", "Ben", *OPTIONS)
        guest.wait_for_title("Lobby: 1 playing, 1 watching")
        guest.send_keys("Return")
        host.wait_for_title("Lobby: 2 playing, 0 watching")
        host.send_keys(*["Down"] * 8, "Right", "Return")
        for process, gun_key in ((host, "l"), (guest, "j")):
            process.wait_for_title("Battle")
            process.send_keys(gun_key, gun_key)
        host.send_keys("4")
        guest.wait_for_title("Battle at 8x")

        host_strikes = wait_until(
            lambda: read_recorded_strikes(host), "the host to see a strike", interval_s=2
        )
        assert (
            wait_until(lambda: read_recorded_strikes(guest), "the guest to see it", interval_s=2)[0]
            == host_strikes[0]
        )
        assert {
            (0, GunOrder("starboard", "fire-at-will")),
            (1, GunOrder("port", "fire-at-will")),
        } <= host_strikes[0][2]
        host.process.terminate()
        guest.wait_for_title("Out of the room")
        guest.send_keys("Return")
        guest.wait_for_title("Battle")
