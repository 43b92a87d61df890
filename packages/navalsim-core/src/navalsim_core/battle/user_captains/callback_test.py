import itertools
import pickle
import traceback

import numpy as np
import pytest

from navalsim_core import (
    AutoTrim,
    Battle,
    Board,
    Brace,
    CaptainError,
    GunOrder,
    Helm,
    NavalsimError,
    Scene,
    SetCommander,
    SetSail,
    SetShot,
    SetStaysails,
    SetTarget,
    Setup,
    Signal,
)
from navalsim_core.testing.battles import get_ship


def create_linked_battle(query="crown=brig&cabal=brig"):
    return Battle(Setup.from_link(f"navalsim://battle?{query}&seed=3"))


class RandomCaptain:
    """A captain that issues random commands, and logs the time of each call in `call_times_s`."""

    def __init__(self):
        self.call_times_s, self._rng = [], np.random.default_rng(0)

    def __call__(self, snapshot, ship_index):
        self.call_times_s.append(snapshot.time_s)
        yield Helm(self._rng.uniform(-0.2, 0.2))
        yield GunOrder(self._rng.choice(["port", "starboard"]), "fire-at-will")


def do_nothing(snapshot, ship_index):
    return None


def get_captain_commands(battle, ship_index):
    return [
        (entry.at_s, entry.command) for entry in battle.record().captain_commands if entry.ship == ship_index
    ]


def assert_replays(battle):
    record = battle.record()
    assert record.pins[-1].digest == battle.digest()
    assert record.first_difference_s() is None


def test_user_captain_replaces_built_in_captain():
    battle = create_linked_battle()
    battle.appoint(0, lambda snapshot, ship_index: [Helm(0.25), SetTarget(1 - ship_index)], every_s=20)
    battle.run(seconds=60)
    assert get_captain_commands(battle, 0) == [
        (at_s, command) for at_s in (0, 20, 40) for command in (Helm(0.25), SetTarget(1))
    ]
    assert (get_ship(battle).commander, get_ship(battle).helm, get_ship(battle).target) == ("npc", 0.25, 1)
    assert get_captain_commands(battle, 1)
    assert battle.record().commands == ()


def test_call_times_are_equal_for_run_and_step():
    batched, stepped, captains = (
        create_linked_battle(),
        create_linked_battle(),
        (RandomCaptain(), RandomCaptain()),
    )
    for battle, captain in zip((batched, stepped), captains, strict=True):
        battle.run(seconds=0.5)
        battle.appoint(1, captain, every_s=1.5)
    batched.run(seconds=5)
    for _ in range(100):
        stepped.step()
    assert captains[0].call_times_s == captains[1].call_times_s == [0.5, 2, 3.5, 5]
    assert batched.digest() == stepped.digest()


def test_record_and_history_do_not_call_captain(tmp_path):
    battle, captain = create_linked_battle("crown=brig,brig&cabal=brig"), RandomCaptain()
    battle.run(seconds=7)
    battle.appoint(1, captain)
    for _ in range(4):
        battle.run(seconds=60.5)
        battle.record().save(tmp_path / "fight.json")
        history = battle.history()
    assert captain.call_times_s == list(range(7, 249))
    replay = Battle.replay(Scene.load(tmp_path / "fight.json"))
    replay.run(seconds=battle.time_s)
    assert replay.digest() == battle.digest()
    np.testing.assert_equal(replay.history().events, history.events)
    assert history.tracks["x_m"][-2] == get_ship(battle, 1).x_m


def test_fork_shares_captain_and_pickle_copies_it():
    battle, captain = create_linked_battle(), RandomCaptain()
    battle.appoint(0, captain)
    battle.run(seconds=1.5)
    fork, copy = battle.fork(), pickle.loads(pickle.dumps(battle))
    for instance in (battle, fork, copy):
        instance.run(seconds=1)
        assert_replays(instance)
    assert captain.call_times_s == [0, 1, 2, 2]
    assert copy.digest() == battle.digest() != fork.digest()


def test_appointing_none_restores_built_in_captain():
    battle = create_linked_battle()
    battle.appoint(0, do_nothing)
    fork = battle.fork()
    for instance in (battle, fork):
        instance.run(seconds=30)
    battle.appoint(0, None)
    for instance in (battle, fork):
        instance.run(seconds=30)
    assert 30 <= get_captain_commands(battle, 0)[0][0] <= 31
    assert get_captain_commands(fork, 0) == []
    assert_replays(battle)


def test_captain_is_not_called_while_player_commands():
    battle, captain = create_linked_battle("crown=brig:player&cabal=brig"), RandomCaptain()
    battle.command(0, SetCommander("npc"))
    battle.appoint(0, captain)
    for commander in ("player", "npc", "player"):
        battle.run(seconds=2)
        battle.command(0, SetCommander(commander))
    assert captain.call_times_s == [0.05, 1.05, 4.05, 5.05]
    assert {at_s for at_s, _ in get_captain_commands(battle, 0)} == {*captain.call_times_s}
    assert_replays(battle)


def test_captain_is_not_called_after_ship_strikes():
    battle, struck_flags = create_linked_battle("crown=cutter&cabal=frigate"), []
    battle.appoint(0, lambda snapshot, ship_index: struck_flags.append(snapshot.ships[ship_index].struck))
    battle.run(until_decided=True)
    assert battle.history().events["time_s"][-1] == battle.time_s
    battle.run(seconds=5)
    assert get_ship(battle).struck
    assert set(struck_flags) == {False}


def test_captain_can_take_over_replay():
    original = create_linked_battle()
    original.run(seconds=60)
    battle = Battle.replay(original.record())
    battle.run(seconds=20)
    battle.appoint(0, RandomCaptain())
    battle.run(seconds=40)
    assert battle.digest() != original.digest()
    assert_replays(battle)


def test_flagship_captain_can_signal():
    battle = create_linked_battle("crown=brig,brig&cabal=brig")
    battle.appoint(0, lambda *_: [Signal("heave-to")], every_s=100)
    battle.run(seconds=60)
    assert get_ship(battle, 1).signal == "heave-to"


def test_captain_exception_is_reported_and_battle_resumes():
    def raise_at_3_s(snapshot, ship_index):
        yield SetSail("none")
        yield Helm(1 / (snapshot.time_s - 3))

    battle, other_captain = create_linked_battle(), RandomCaptain()
    battle.appoint(0, other_captain)
    battle.appoint(1, raise_at_3_s, every_s=3)
    with pytest.raises(CaptainError, match=r"ship 1's captain, at 3 s, raised ZeroDivisionError") as caught:
        battle.run(seconds=10)
    error = caught.value
    (frame,) = traceback.extract_tb(error.__cause__.__traceback__)
    assert frame.name == "raise_at_3_s"
    assert str(error).endswith(f"(callback_test.py, line {frame.lineno})")
    assert (error.ship, error.time_s, battle.time_s) == (1, 3, 3)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert_replays(battle)

    battle.appoint(1, do_nothing)
    battle.run(seconds=2)
    assert other_captain.call_times_s == [0, 1, 2, 3, 4]
    assert {at_s for at_s, _ in get_captain_commands(battle, 1)} == {0}
    assert_replays(battle)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (Helm(1), "return a list"),
        ("port", "return a list"),
        ([Helm(1), 3], "gave 3, which is not a command"),
        ([SetCommander("player")], "cannot hand over"),
        ([SetTarget(3)], "no ship 3"),
        ([Signal("heave-to")], "cannot signal"),
        (itertools.repeat(Helm(1)), "over 16"),
    ],
)
def test_invalid_captain_output_is_rejected_atomically(output, message):
    battle = create_linked_battle("crown=brig,brig&cabal=brig")
    battle.appoint(1, lambda *_: output)
    with pytest.raises(CaptainError, match=f"ship 1's captain, at 0 s, .*{message}"):
        battle.step()
    battle.appoint(1, do_nothing)
    battle.step()
    assert get_captain_commands(battle, 1) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((2, do_nothing), "a ship's index"),
        ((0, do_nothing), "ship 0's commander is player"),
        ((1, "mine.py:captain"), "must be a function"),
        ((1, RandomCaptain), "give an instance"),
        ((1, lambda snapshot: ()), r"must take \(snapshot, ship\)"),
        ((1, do_nothing, 0), "every_s"),
    ],
)
def test_appoint_rejects_invalid_arguments(arguments, message):
    with pytest.raises(NavalsimError, match=message):
        create_linked_battle("crown=brig:player&cabal=brig").appoint(*arguments)


def test_captain_may_issue_every_command_type_in_one_call():
    commands = [Helm(1), SetSail("full"), AutoTrim(False), Signal("heave-to"), SetTarget(1)]
    commands += [Board(True), SetStaysails(True), Brace("fore", 10), Brace("main", 10)]
    for battery in ("port", "starboard"):
        commands += [GunOrder(battery, "load"), SetShot(battery, "chain")]
    battle = create_linked_battle("crown=brig&cabal=brig&rules=extended")
    battle.appoint(0, lambda *_: commands)
    battle.step()
    assert [command for _, command in get_captain_commands(battle, 0)] == commands
