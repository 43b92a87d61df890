"""Battles against a captain that `--captain` loads from a Python file."""

import subprocess

import pytest

from navalsim_core import Helm, Scene, Setup, data_folder
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import GAME_COMMAND, wait_until

DUEL = "navalsim://battle?crown=cutter:player&cabal=cutter"


def get_enemy_commands(record):
    return [entry.command for entry in record.captain_commands if entry.ship == 1]


def test_user_captain_controls_npc_ship_in_every_battle():
    game = GameDriver().game
    game.captains = dict.fromkeys((0, 1, 5), lambda *_: [Helm(0.125)])
    game.start_battle(Setup.from_link(DUEL), game.rules)
    for _ in range(2):
        game.screen.advance(0.2)
        assert [ship.helm for ship in game.screen.session.state.after.ships] == [0, 0.125]
        game.screen.restart()
        assert game.screen.session.battle.time_s == 0


@pytest.mark.needs_window
def test_example_captain_runs_and_record_replays_without_its_file(xvfb):
    captain_path = xvfb.directory / "mine.py"
    captain_path.write_bytes((data_folder().parent / "examples" / "own_captain.py").read_bytes())
    xvfb.launch(DUEL, "--captain", "1=mine.py:captain", "--record", "fight.json")
    xvfb.wait_for_title("Battle")
    captain_path.unlink()

    def poll_record():
        xvfb.send_keys("Escape")
        xvfb.wait_for_title("Paused")
        record = Scene.load(xvfb.directory / "fight.json")
        xvfb.send_keys("Escape")
        xvfb.wait_for_title("Battle")
        return record.duration_s > 2 and record

    record = wait_until(poll_record, "three turns", interval_s=1)
    command_types = [type(command).__name__ for command in get_enemy_commands(record)]
    assert command_types[:12] == ["Helm", "SetSail", "GunOrder", "GunOrder"] * 3
    assert record.first_difference_s() is None


@pytest.mark.needs_window
def test_captain_exception_prints_traceback_and_saves_record(xvfb):
    (xvfb.directory / "mine.py").write_text(
        "from navalsim_core import Helm\n"
        "def captain(snapshot, ship):\n"
        "    return [Helm(1 / (1 - snapshot.time_s))]"
    )
    command = [*GAME_COMMAND, DUEL, "--captain", "1=mine.py:captain", "--record", "fight.json", "--mute"]
    result = subprocess.run(
        command, cwd=xvfb.directory, env=xvfb.env, capture_output=True, text=True, timeout=200
    )
    assert result.returncode == 1
    assert 'mine.py", line 3, in captain' in result.stderr
    assert "navalsim_" not in result.stderr
    assert result.stderr.splitlines()[-1].startswith(
        "navalsim: ship 1's captain, at 1 s, raised ZeroDivisionError"
    )
    record = Scene.load(xvfb.directory / "fight.json")
    assert (record.duration_s, get_enemy_commands(record)) == (1, [Helm(1)])
