"""A record stores captain commands, so changing a captain cannot alter a saved battle."""

import json
import pickle

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import (
    Battle,
    CameraKey,
    GunOrder,
    Helm,
    NavalsimError,
    Scene,
    SetTarget,
    Setup,
    Signal,
    load_rules,
)
from navalsim_core.testing.battles import load_fixed_rules, mark_guess

LINK = "navalsim://battle?crown=frigate:player,brig&cabal=brig,brig&seed=3"


@pytest.fixture(scope="module")
def record():
    battle = Battle(Setup.from_link(LINK), load_fixed_rules())
    battle.command(0, Signal("engage-at-will"))
    battle.run(seconds=100)
    battle.record()  # makes the next record incremental
    battle.command(0, Helm(0.3))
    battle.run(seconds=200)
    return battle.record()


def randomize_captain_stats(rules):
    stats, rng = (
        {name: rules.stats[name] for name in rules.data()["captain"]["stats"]},
        np.random.default_rng(1),
    )
    values = {name: rng.uniform(stat.low, stat.high) for name, stat in stats.items()}
    values = {
        name: mark_guess(round(value) if stats[name].whole else value) for name, value in values.items()
    }
    return load_rules([rules.data(), {"captain": {"stats": values}}])


def run_replay(scene, seconds=None):
    battle = Battle.replay(scene)
    battle.run(seconds=seconds or scene.duration_s)
    return battle


def test_record_separates_captain_and_player_commands(record):
    assert [entry.ship for entry in record.commands] == [0, 0]
    assert {entry.ship for entry in record.captain_commands} == {1, 2, 3}
    assert {Helm, GunOrder, SetTarget} <= {type(entry.command) for entry in record.captain_commands}
    assert record.captain_commands.until_s == 300
    assert record.captain_commands[:2] == (record.captain_commands[0], record.captain_commands[1])
    assert run_replay(record).snapshot().ships[2].target in (0, 1)


def test_replay_is_independent_of_captain_stats(record, tmp_path):
    record.save(tmp_path / "fight.json")
    scene = Scene.load(tmp_path / "fight.json", randomize_captain_stats(record.rules))
    assert scene.first_difference_s() is None
    assert evolve(scene, captain_commands=()).first_difference_s() is not None


def test_record_round_trips_through_file_pickle_and_replay(record, tmp_path):
    record.save(tmp_path / "fight.json")
    assert Scene.load(tmp_path / "fight.json") == pickle.loads(pickle.dumps(record)) == record
    assert run_replay(record).record() == record


@pytest.mark.parametrize(
    "change",
    [
        lambda scene: {"setup": evolve(scene.setup, seed=4)},
        lambda scene: {"rules": load_fixed_rules(reload=0.3)},
        lambda scene: {"commands": scene.commands[:1]},
    ],
    ids=["set-up", "rules", "commands"],
)
def test_changing_inputs_discards_captain_commands(record, change):
    scene = evolve(record, **change(record))
    assert len(scene.captain_commands) == 0
    assert run_replay(scene).snapshot().ships[2].tally.shots > 0


def test_changing_camera_or_duration_keeps_captain_commands(record):
    scene = evolve(record, duration_s=400, camera=[CameraKey(at_s=0, chase=1)])
    assert scene.captain_commands == record.captain_commands


@pytest.mark.parametrize(
    ("at_s", "resume"),
    [(300, lambda _: None), (60, Battle.drop_queued), (60, lambda battle: battle.command(0, Helm(-1)))],
    ids=["the end", "drop_queued", "a command"],
)
def test_live_captains_resume_and_are_recorded(record, at_s, resume):
    battle = run_replay(record, at_s)
    resume(battle)
    battle.run(seconds=120)
    new_record = battle.record()
    before = [entry for entry in record.captain_commands if entry.at_s < at_s]
    assert list(new_record.captain_commands[: len(before)]) == before
    assert len(new_record.captain_commands) > len(before) + 10
    assert run_replay(new_record).digest() == battle.digest()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([1, 9, "helm", 0], "a ship's index must be"),
        ([1, 1, "helm", 5], "position must be a finite number from -1 to 1"),
        ([1, 1, "helm"], "a command must be a name and its fields"),
        ([1, 1, "ram", 1], "unknown command 'ram'"),
        ([1, 1, "set-target", 4], "a target's index"),
        ([1, 1, "set-commander", "player"], "a captain cannot hand over"),
        ([0, 1, "helm", 0], "earlier than the row before"),
        ("helm", "must be a time"),
    ],
)
def test_invalid_row_error_names_its_index(record, tmp_path, row, message):
    record.save(path := tmp_path / "fight.json")
    data = json.loads(path.read_text())
    data["captain_commands"]["rows"] = [[0.5, 1, "helm", 1], row]
    path.write_text(json.dumps(data))
    with pytest.raises(NavalsimError, match=rf"fight.json: captain_commands: rows\[1\]: .*{message}"):
        Scene.load(path)
