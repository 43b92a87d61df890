import pickle
import tracemalloc

import numpy as np
import pytest

from navalsim_core import EVENT_KINDS, Battle, GunOrder, Helm, Setup, ShipSetup
from navalsim_core.battle.engine.engine import Engine
from navalsim_core.testing.battles import CLASSES, create_battle, create_solo_battle

IMPACT_KINDS = ("splash", "hull-hit", "rig-hit")


def create_duel(seed=1, crown="brig", cabal="brig", **overrides):
    return Battle(Setup([ShipSetup(crown, "crown", **overrides), ShipSetup(cabal, "cabal")], seed))


def assert_histories_equal(actual, expected):
    np.testing.assert_equal(actual.events, expected.events)
    np.testing.assert_equal(actual.tracks, expected.tracks)


def test_history_accounts_for_every_ball_and_casualty(sample):
    in_flight_count = 0
    for seed in range(sample(5, 100)):
        battle = create_duel(seed, CLASSES[seed % 5], CLASSES[seed // 5 % 5])
        battle.run(seconds=1800, until_decided=True)
        events, snapshot = battle.history().events, battle.snapshot()
        is_shot, is_impact = events["kind"] == "shot", np.isin(events["kind"], IMPACT_KINDS)
        assert (
            sorted([*events["shot"][is_impact], *snapshot.balls.id]) == events["shot"][is_shot].tolist() != []
        )
        assert set(events["shot"][is_shot & np.isnan(events["flown_m"])]) == set(snapshot.balls.id)
        for ship in snapshot.ships:
            assert events["casualties"][events["other"] == ship.index].sum() == ship.casualties
            assert (is_shot & (events["ship"] == ship.index)).sum() == ship.tally.shots
        in_flight_count += len(snapshot.balls)
    assert in_flight_count


def test_history_matches_successive_snapshots():
    battle, events, positions = create_duel(), {}, {}
    for _ in range(6):
        battle.run(seconds=100)
        snapshot = battle.snapshot()
        events |= {event.id: event for event in snapshot.events}
        positions |= dict(zip(snapshot.tracks.time_s, snapshot.tracks.x_m[:, 1], strict=True))

    table, tracks = battle.history().events, battle.history().tracks
    for name in ("id", "kind", "time_s", "x_m", "ship", "casualties", "penetrated", "raking"):
        assert table[name].tolist() == [getattr(event, name) for event in events.values()]
    is_second_ship = tracks["ship"] == 1
    assert (
        dict(zip(tracks["time_s"][is_second_ship], tracks["x_m"][is_second_ship], strict=True)) == positions
    )
    assert tracks["speed_kn"][-1] == pytest.approx(snapshot.ships[1].speed_kn)

    aimed = {event.shot: event.range_m for event in events.values() if event.kind == "shot"}
    flown = {event.shot: event.range_m for event in events.values() if event.kind in IMPACT_KINDS}
    assert aimed != flown
    for name, ranges in (("aimed_m", aimed), ("flown_m", flown)):
        np.testing.assert_equal(table[name], [ranges.get(event.shot, np.nan) for event in events.values()])


@pytest.mark.parametrize("seconds", [0, 300])
def test_columns_are_plain_arrays_of_one_length(seconds):
    battle = create_duel()
    battle.run(seconds=seconds)
    history = battle.history()
    for table in (history.events, history.tracks):
        assert len({column.shape for column in table.values()}) == 1
        assert all(
            column.ndim == 1 and column.flags.c_contiguous and column.dtype.kind in "ifbU"
            for column in table.values()
        )
    assert set(history.events["kind"]) <= set(EVENT_KINDS)
    assert len(history.tracks["ship"]) == 2 * (2 * seconds + 1)


def test_forks_replays_and_pickles_have_full_history():
    battle = create_duel(commander="player")
    battle.command(0, GunOrder("port", "fire-at-will"))
    battle.run(seconds=150)
    early = battle.history()
    fork = battle.fork()
    assert_histories_equal(fork.history(), early)
    fork.command(0, Helm(1))
    for instance in (battle, fork):
        instance.run(seconds=150)
    assert fork.history().tracks["x_m"][-2] == fork.snapshot().ships[0].x_m != battle.snapshot().ships[0].x_m

    replay = Battle.replay(fork.record())
    replay.run(seconds=150)
    assert_histories_equal(replay.history(), early)
    replay.run(seconds=150)
    assert_histories_equal(replay.history(), fork.history())
    assert_histories_equal(pickle.loads(pickle.dumps(battle)).history(), battle.history())


def test_mutating_columns_does_not_affect_later_history():
    battle = create_duel()
    battle.run(seconds=200)
    history = battle.history()
    for column in (*history.events.values(), *history.tracks.values()):
        column[:] = 0
    assert_histories_equal(battle.history(), battle.fork().history())


def test_repeated_history_simulates_only_new_steps(monkeypatch):
    battle, start_steps, run = create_duel(), [], Engine.run
    battle.run(seconds=200)
    battle.history()
    battle.run(seconds=1)
    monkeypatch.setattr(
        Engine, "run", lambda engine, *arguments: start_steps.append(engine.step) or run(engine, *arguments)
    )
    battle.history()
    battle.history()
    assert start_steps == [200 * 20]


def test_history_memory_is_allocated_only_on_request():
    battle = create_solo_battle()
    battle.run(seconds=600)
    tracemalloc.start()
    battle.run(seconds=3600)
    bytes_before, _ = tracemalloc.get_traced_memory()
    battle.history()
    bytes_after, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert bytes_after - bytes_before > 7200 * 32 > bytes_before


def test_winner_is_side_that_has_not_struck():
    winners = set()
    for crown, cabal in (("frigate", "cutter"), ("cutter", "frigate")):
        battle = create_duel(1, crown, cabal)
        assert battle.winner is None
        battle.run(until_decided=True)
        (surviving_side,) = (ship.side for ship in battle.snapshot().ships if not ship.struck)
        assert battle.winner == surviving_side
        winners.add(surviving_side)
    assert winners == {"crown", "cabal"}


@pytest.mark.parametrize(("steps", "winner"), [((9, 8), "crown"), ((8, 9), "cabal"), ((8, 8), None)])
def test_side_that_strikes_last_wins(steps, winner):
    battle = create_duel()
    battle._engine.ships["struck"], battle._engine.ships["struck_step"] = True, steps
    assert battle.winner == winner


def test_battle_with_empty_side_has_no_winner():
    battle = create_solo_battle()
    assert battle.winner is create_battle().winner is None
    battle._engine.ships["struck"] = True
    assert battle.winner is None
