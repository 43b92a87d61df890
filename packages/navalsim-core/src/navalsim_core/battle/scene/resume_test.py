"""Resuming a record, and forking with new random streams."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve

from navalsim_core import Battle, GunOrder, Helm, NavalsimError, Reseed, Scene, SetCommander, Setup, Signal

LINK = "navalsim://battle?crown=frigate:player,brig:hard&cabal=frigate,brig:easy&seed=3"
EXTENDED = "&rules=extended&weather=shifting"


def start_battle(terms="", seconds=0):
    battle = Battle(Setup.from_link(LINK + terms))
    battle.command(0, Signal("engage-at-will"))
    battle.command(0, GunOrder("port", "fire-at-will"))
    battle.run(seconds)
    return battle


def resume_battle(battle):
    resumed = Battle.replay(Scene.from_json(battle.record().to_json()))
    resumed.run(battle.time_s)
    return resumed


def get_digest_after(battle, seconds=300):
    battle.run(seconds)
    return battle.digest()


@pytest.mark.parametrize("terms", ["", EXTENDED])
def test_battle_resumed_repeatedly_equals_uninterrupted_battle(terms):
    uninterrupted, resumed = start_battle(terms), start_battle(terms)
    legs = (0.05, Helm(1)), (93.35, SetCommander("npc")), (60, SetCommander("player")), (45, Helm(0))
    for seconds, command in legs:
        for battle in (uninterrupted, resumed):
            battle.run(seconds)
            battle.command(0, command)
        resumed = resume_battle(resumed)
    assert get_digest_after(resumed) == get_digest_after(uninterrupted)
    assert resumed.record().to_json() == uninterrupted.record().to_json()


def test_captains_keep_their_memory_when_a_replay_is_taken_over_midway():
    original = start_battle(seconds=120)
    replay = Battle.replay(get_later_record(original))
    replay.run(120)
    copies = replay.fork(), pickle.loads(pickle.dumps(replay))
    for battle in (original, *copies):
        battle.command(0, Helm(-1))
    assert {get_digest_after(copy) for copy in copies} == {get_digest_after(original)}


def get_later_record(battle):
    later = battle.fork()
    later.run(200)
    return later.record()


@pytest.mark.parametrize("terms", ["", EXTENDED])
def test_fork_with_seed_has_same_state_and_its_own_repeatable_future(terms):
    battle = start_battle(terms, 100)
    forks = [battle.fork(seed=seed) for seed in (0, 0, 5, None)]
    assert {fork.digest() for fork in forks} == {battle.digest()}
    first, repeated, other, unseeded = map(get_digest_after, forks)
    assert first == repeated
    assert len({first, other, unseeded}) == 3
    assert unseeded == get_digest_after(battle)
    assert len({fork.snapshot().wind.from_deg for fork in forks}) == 1


@pytest.mark.parametrize("terms", ["", EXTENDED])
def test_reseeded_fork_records_resumes_and_has_exact_history(terms):
    battle = start_battle(terms, 60).fork(seed=5)
    battle.run(60)
    battle = battle.fork(seed=2**63 - 1)
    assert battle.record().reseeds == (Reseed(60, 5), Reseed(120, 2**63 - 1))
    resumed = resume_battle(battle)
    resumed.drop_queued()
    assert get_digest_after(resumed) == get_digest_after(battle)
    assert battle.record().pins[-1].digest == battle.digest()
    assert battle.history().events["casualties"].sum() == sum(
        ship.casualties for ship in battle.snapshot().ships
    )


def test_fork_of_a_replay_with_seed_equals_that_of_the_original():
    original = start_battle(seconds=120)
    replay = Battle.replay(record := get_later_record(original))
    replay.run(120)
    assert get_digest_after(replay.fork(seed=1)) == get_digest_after(original.fork(seed=1))
    assert get_digest_after(replay, 200) == record.pins[-1].digest


def test_removing_reseeds_discards_recorded_captain_commands():
    record = get_later_record(start_battle(seconds=10).fork(seed=1))
    assert len(record.captain_commands) > 0 == len(evolve(record, reseeds=()).captain_commands)


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "5", True])
def test_fork_rejects_invalid_seed(seed):
    with pytest.raises(NavalsimError, match="seed"):
        start_battle().fork(seed=seed)


def test_battle_with_pending_reseed_cannot_lead():
    with pytest.raises(NavalsimError, match="cannot hold a reseed"):
        start_battle().fork(seed=1).lead(1)


def test_deferred_records_built_out_of_order_on_another_thread_equal_immediate_ones():
    battle, builders, expected = start_battle(), [], []
    for position in (1, -1, 0):
        battle.run(25)
        builders.append(battle.defer_record())
        expected.append(battle.fork().record().to_json())
        battle.command(0, Helm(position))
    with ThreadPoolExecutor(1) as executor:
        futures = {index: executor.submit(builders[index]) for index in (1, 0, 2)}
        battle.run(60)
    assert [futures[index].result().to_json() for index in range(3)] == expected
