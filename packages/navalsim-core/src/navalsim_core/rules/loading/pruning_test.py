import pickle

import pytest

from navalsim_core import RULESETS, Battle, Helm, Scene, SetCommander, Setup, ShipSetup, load_rules
from navalsim_core.testing.battles import mark_guess


@pytest.fixture(scope="module")
def rules():
    """Rules in which everything that a record must omit contains the word "private"."""
    data = load_rules().data()
    speed = {"base": 12, "source": "LOG", "confidence": "M", "note": "private"}
    speed |= {"game": 13, "why": "private", "when": "private"}
    return load_rules(
        {
            "ships": {
                "snow": {
                    "extend": "brig",
                    "rig": "lug",
                    "note": "private",
                    "stats": {"best_speed_kn": speed},
                },
                "private": {"extend": "frigate", "rig": "private"},
            },
            "rigs": {"lug": data["rigs"]["cutter"], "private": data["rigs"]["square"]},
            "polars": {
                "lug": data["polars"]["cutter"] | {"wind_ratios": {}, "inputs": {"private": mark_guess(1)}},
                "private": data["polars"]["square"],
            },
            "spars": {"rigs": {"private": {"rake": mark_guess(0.1)}}},
            "guns": {"kinds": {"private": data["guns"]["kinds"]["long"]}},
            "levers": {
                "classes": {key: {"accuracy": {"dispersion": mark_guess(2)}} for key in ("brig", "private")}
            },
            "officers": {
                "cook": {"name": "Cook", "multiply": {"reload_s": mark_guess(0.9)}},
                "private": {"name": "X"},
            },
            "sources": {
                "sources": {"Log": {"title": "A log", "address": "private"}, "X": {"title": "private"}}
            },
        }
    )


def create_setup(ruleset):
    officers = ["cook"] if ruleset == "extended" else []
    ships = [ShipSetup("snow", "crown", officers=officers, grade="hard"), ShipSetup("frigate", "cabal")]
    return Setup(ships, ruleset=ruleset)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_record_and_saved_scene_omit_unused_data_and_user_notes(rules, ruleset):
    setup = create_setup(ruleset)
    record = Battle(setup, rules).record()
    assert set(record.rules.classes) == {"snow", "brig", "frigate"}
    assert b"private" not in pickle.dumps(record)
    assert "private" not in record.to_json()
    for scene_rules in (rules, pickle.loads(pickle.dumps(rules.under(ruleset)._fix_ruleset()))):
        assert "private" not in Scene(setup=setup, duration_s=1, rules=scene_rules).to_json()


@pytest.mark.parametrize("ruleset", RULESETS)
def test_pruned_record_replays_forks_and_accepts_commands_like_the_original(rules, ruleset):
    battle = Battle(create_setup(ruleset), rules)
    battle.run(seconds=60)
    replay = Battle.replay(Scene.from_json(battle.record().to_json()))
    replay.run(seconds=60)
    assert replay.snapshot().ships == battle.snapshot().ships
    assert replay.record() == battle.record()

    forks = [battle.fork(), replay.fork()]
    for fork in forks:
        for ship_index in range(2):
            fork.command(ship_index, SetCommander("player"))
            fork.command(ship_index, Helm(1))
        fork.run(seconds=30)
    assert forks[0].digest() == forks[1].digest()
    assert forks[1].record().first_difference_s() is None


@pytest.mark.parametrize("ruleset", RULESETS)
def test_pruned_record_explains_every_stat(rules, ruleset):
    battle = Battle(create_setup(ruleset), rules)
    replay = Battle.replay(battle.record())
    for stat in rules.stats:
        assert replay.explain(0, stat, gun=0).effective == battle.explain(0, stat, gun=0).effective
        assert replay.explain(1, stat, gun=0) == battle.explain(1, stat, gun=0)
    assert replay.explain(0, "best_speed_kn").citation == "A log (confidence M)"
