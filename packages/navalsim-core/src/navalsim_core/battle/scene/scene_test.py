import json
import pickle
from types import MappingProxyType

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from navalsim_core import (
    SIGNALS,
    AutoTrim,
    Battle,
    Brace,
    GunOrder,
    Helm,
    Modifier,
    NavalsimError,
    NavalsimWarning,
    Scene,
    SetCommander,
    SetSail,
    Setup,
    ShipSetup,
    Signal,
    TimedCommand,
    load_rules,
)
from navalsim_core.testing.battles import create_battle, load_fixed_rules, make_ship

COMMANDS = st.one_of(
    st.builds(Helm, st.floats(-1, 1)),
    st.builds(SetSail, st.sampled_from(["none", "topsails", "full"])),
    st.builds(Brace, st.sampled_from(["fore", "main"]), st.floats(-90, 90)),
    st.builds(AutoTrim, st.booleans()),
    st.builds(GunOrder, st.sampled_from(["port", "starboard"]), st.sampled_from(["load", "fire-at-will"])),
    st.builds(Signal, st.sampled_from(SIGNALS)),
)


def create_skirmish(**levers):
    gunner = Modifier("reload_s", multiply=0.9, source="gunner")
    consort = make_ship("cutter", y_m=300, commander="npc")
    return create_battle(
        make_ship(modifiers=[gunner]),
        make_ship("brig", "cabal", y_m=-150, commander="npc"),
        consort,
        **levers,
    )


def run_skirmish(**levers):
    battle = create_skirmish(**levers)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=25)
    battle.command(0, Helm(0.3))
    battle.run(seconds=40.35)
    return battle


def replay_to_end(scene):
    battle = Battle.replay(scene)
    battle.run(seconds=scene.duration_s)
    return battle


@settings(max_examples=15)
@given(st.lists(st.tuples(COMMANDS, st.sampled_from([0, 0.05, 3.35, 10, 20]), st.booleans()), max_size=8))
def test_replay_is_exact_with_intermediate_records(tmp_path_factory, moves):
    battle, path = create_skirmish(), tmp_path_factory.getbasetemp() / "any.json"
    for command, seconds, should_record in moves:
        battle.command(0, command)
        battle.run(seconds=seconds)
        if should_record:
            battle.record()
    battle.record().save(path)
    scene = Scene.load(path)
    assert scene == battle.fork().record()
    assert scene.first_difference_s() is None
    replay = replay_to_end(scene)
    for instance in (battle, replay):
        instance.command(1, SetCommander("none"))  # a record omits captain state
        instance.command(2, SetCommander("none"))
        instance.run(seconds=1)  # a command given at the last moment is in the record too
    assert replay.digest() == battle.digest()


def test_record_has_checkpoints_every_10_s_and_at_end():
    battle = run_skirmish()
    pins = battle.record().pins
    assert [pin.at_s for pin in pins] == [0, 10, 20, 30, 40, 50, 60, 65.35]
    assert pins[-1].digest == battle.digest()
    brig = battle.snapshot().ships[1]
    assert pins[-1].places[1] == pytest.approx((brig.x_m, brig.y_m, brig.heading_deg), abs=0.005)


def test_record_rules_are_self_contained(tmp_path):
    battle, path = run_skirmish(reload=0.07), tmp_path / "fight.json"
    battle.record().save(path)
    saved = json.loads(path.read_text())
    assert saved["rules"]["ships"].keys() == {ship.ship_class for ship in battle.setup.ships}
    replay = replay_to_end(Scene.load(path))
    assert replay.digest() == battle.digest()
    assert "first-rate" not in replay.rules.classes


def test_overlay_with_numpy_scalars_is_serializable(tmp_path):
    value = {"base": np.float32(0.1), "mark": "tuning guess"}
    rules = load_rules({"levers": MappingProxyType({"time_scales": {"reload": value}})})
    Battle(Setup([make_ship()]), rules).record().save(tmp_path / "fight.json")
    assert Scene.load(tmp_path / "fight.json").rules.data()["levers"]["time_scales"]["reload"] == value


def test_record_from_other_sim_reports_first_difference():
    record = run_skirmish().record()
    edited_commands = [
        evolve(entry, command=Helm(0.2)) if entry.at_s == 25 else entry for entry in record.commands
    ]
    edited = evolve(record, sim=record.sim + 1, commands=edited_commands)
    with pytest.warns(NavalsimWarning, match="differs from the pinned battle by 30 s"):
        assert replay_to_end(edited).time_s == record.duration_s
    assert edited.first_difference_s() == 30
    assert edited.pinned([30, 60]).first_difference_s() is None


def test_rules_argument_overrides_saved_rules(tmp_path):
    run_skirmish().record().save(tmp_path / "fight.json")
    assert Scene.load(tmp_path / "fight.json", load_fixed_rules(reload=0.07)).first_difference_s() == 0


def test_replay_takeover_drops_queue_and_is_recordable():
    record = run_skirmish().record()
    replay = Battle.replay(record)
    replay.run(seconds=20)
    takeover = replay.fork()
    takeover.drop_queued()
    takeover.command(0, SetSail("full"))
    for battle in (replay, takeover):
        battle.run(seconds=record.duration_s - 20)
    assert replay.record() == record
    assert [entry.command for entry in takeover.record().commands[1:]] == [SetSail("full")]
    assert replay_to_end(takeover.record()).digest() == takeover.digest()


def test_record_of_partial_replay_ends_at_current_time():
    battle = Battle.replay(run_skirmish().record())
    battle.run(seconds=20)
    assert (battle.record().duration_s, len(battle.record().commands)) == (20, 1)


@pytest.mark.parametrize("copy", [Battle.fork, lambda battle: pickle.loads(pickle.dumps(battle))])
def test_battle_copy_records_independently(copy):
    battle = run_skirmish()
    battle.record()
    clone = copy(battle)
    clone.command(0, Helm(-1))
    for instance in (clone, battle):
        instance.run(seconds=30)
        assert instance.record().first_difference_s() is None


def test_commands_after_handover_replay_exactly():
    battle = create_skirmish()
    battle.run(seconds=5)
    battle.command(1, SetCommander("player"))
    battle.command(1, Helm(1))
    battle.run(seconds=10)
    assert replay_to_end(battle.record()).digest() == battle.digest()


def test_constructor_validates_like_load():
    setup = Setup([ShipSetup("brig", "crown")])
    with pytest.raises(NavalsimError, match="only player ships take commands"):
        Scene(setup=setup, duration_s=10, commands=[TimedCommand(0, 0, Helm(1))])
    with pytest.raises(NavalsimError, match="needs a Scene"):
        Battle.replay("fight.json")
