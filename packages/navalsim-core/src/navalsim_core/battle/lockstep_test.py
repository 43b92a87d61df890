import json
import pickle

import pytest

from navalsim_core import (
    RULESETS,
    Battle,
    Dispatch,
    GunOrder,
    Helm,
    NavalsimError,
    Scene,
    SetCommander,
    Setup,
    read_command,
)

LINK = "navalsim://battle?crown=frigate:player,brig&cabal=brig,cutter&seed=3"


def create_leader_and_follower(ruleset="launch", keep=True):
    """Run a leader through commander changes, and queue its dispatches on an unstepped follower via JSON."""
    leader = Battle(Setup.from_link(f"{LINK}&rules={ruleset}"))
    follower = Battle.replay(Scene.from_json(leader.record().to_json()))
    commands = [(0, Helm(0.3)), (0, GunOrder("port", "fire-at-will")), (2, SetCommander("player"))]
    for ship_index, command in [*commands, (2, Helm(-1)), (2, SetCommander("npc")), (0, SetCommander("npc"))]:
        leader.command(ship_index, command)
        for seconds in (0, 0.05, 40):
            dispatch = leader.lead(seconds, keep=keep)
            follower.follow(
                Dispatch(
                    *json.loads(json.dumps([dispatch.until_s, dispatch.commands, dispatch.captain_commands]))
                )
            )
    return leader, follower


@pytest.mark.parametrize("ruleset", RULESETS)
def test_follower_matches_leader_digest_and_record(ruleset):
    leader, follower = create_leader_and_follower(ruleset)
    follower.run(leader.time_s)
    assert follower.digest() == leader.digest()
    assert follower.record() == leader.record()


def test_only_follower_can_record_when_leader_discards_commands():
    leader, follower = create_leader_and_follower(keep=False)
    follower.run(leader.time_s)
    assert follower.digest() == leader.digest()
    assert follower.record() == create_leader_and_follower()[0].record()
    for method in (leader.record, leader.fork().history):
        with pytest.raises(NavalsimError, match="keep=False"):
            method()


def test_lead_matches_run():
    leading, running = (Battle(Setup.from_link(LINK)) for _ in range(2))
    for _ in range(600):
        leading.lead(0.1)
    running.run(60)
    assert leading.digest() == running.digest()


def test_follower_captains_are_disabled_until_drop_queued():
    battle = Battle(Setup.from_link(LINK))
    battle.follow(Dispatch(60))
    battle.run(30)
    assert len(battle.record().captain_commands) == 0
    battle.drop_queued()
    battle.run(10)
    assert len(battle.record().captain_commands) > 0
    assert battle.record().first_difference_s() is None
    with pytest.raises(NavalsimError, match="diverged from the leader"):
        battle.follow(Dispatch(90))


def test_follower_copies_are_independent():
    leader, follower = create_leader_and_follower()
    start_s, copies = leader.time_s, [follower, follower.fork(), pickle.loads(pickle.dumps(follower))]
    for helm, copy in enumerate(copies, -1):
        copy.follow(Dispatch(start_s + 0.05, (), [[start_s, 1, "helm", helm]]))
    for copy in copies:
        copy.run(start_s + 0.05)
    assert [copy.snapshot().ships[1].helm for copy in copies] == [-1, 0, 1]


@pytest.mark.parametrize(
    "dispatch",
    [
        Dispatch(0.5),
        Dispatch(2, [[0.5, 0, "helm", 1]]),
        Dispatch(2, [[2, 0, "helm", 1]]),
        Dispatch(2, [[1.5, 0, "helm", 1], [1, 0, "helm", 1]]),
        Dispatch(2, [[1, 4, "helm", 1]]),
        Dispatch(2, [[1, 0, "set-target", 4]]),
        Dispatch(2, ["helm"]),
        Dispatch(2, None),
        Dispatch(2, [[1, 0, "helm", 1]], [[1, 1, "set-commander", "none"]]),
        Dispatch(float("nan")),
        "steps",
    ],
)
def test_invalid_dispatch_is_rejected_atomically(dispatch):
    battle = Battle(Setup.from_link(LINK))
    battle.follow(Dispatch(1))
    with pytest.raises(NavalsimError):
        battle.follow(dispatch)
    battle.follow(Dispatch(2))
    battle.run(2)
    assert battle.record().commands == ()


def test_replay_cannot_lead():
    with pytest.raises(NavalsimError, match="drop_queued"):
        create_leader_and_follower()[1].lead(1)


@pytest.mark.parametrize("row", [None, [], ["helm"], ["helm", 2], ["helm", 0, 0], [[]], ["ram", 1], "helm"])
def test_read_command_rejects_invalid_row(row):
    with pytest.raises(NavalsimError):
        read_command(row)
