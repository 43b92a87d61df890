import json
import pickle

import pytest

from navalsim_core import (
    Battle,
    Board,
    CaptainError,
    Conditions,
    NavalsimError,
    Scene,
    SetShot,
    Setup,
    ShipSetup,
    TimedCommand,
    load_rules,
)
from navalsim_core.testing.battles import get_ship, mark_guess

EXTENDED_LINK = (
    "navalsim://battle?crown=frigate:player:gunner:master&cabal=frigate:hard&seed=7&rules=extended"
)
LAUNCH_LINK = "navalsim://battle?crown=frigate:player&cabal=frigate"
SMALL_CREW_OVERLAY = {"ships": {"frigate": {"stats": {"complement": mark_guess(200)}}}}


def test_link_round_trips_ruleset_and_officers_ignoring_case():
    setup = Setup.from_link(EXTENDED_LINK)
    assert (setup.ruleset, setup.ships[0].officers, setup.to_link()) == (
        "extended",
        ("gunner", "master"),
        EXTENDED_LINK,
    )
    assert Setup.from_link(f" {EXTENDED_LINK.upper().replace(':GUNNER', ': Gunner ')}\r\n") == setup
    assert Setup.from_link(LAUNCH_LINK) == Setup.from_link(f"{LAUNCH_LINK}&rules=launch")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (EXTENDED_LINK.replace("&rules=extended", ""), "add &rules=extended"),
        (EXTENDED_LINK.replace("extended", "extnded"), "choose from launch, extended"),
        (EXTENDED_LINK.replace("master", "cook"), "unknown commander, grade or officer"),
        (EXTENDED_LINK.replace("master", "gunner"), "twice"),
        (EXTENDED_LINK.replace("master", "master:surgeon:carpenter"), "the maximum is 3"),
    ],
)
def test_invalid_ruleset_or_officer_in_link_is_rejected(link, message):
    with pytest.raises(NavalsimError, match=message):
        Setup.from_link(link)


def test_overlays_apply_to_ruleset_of_setup():
    rules = pickle.loads(pickle.dumps(load_rules(SMALL_CREW_OVERLAY)))
    for link, ruleset in ((LAUNCH_LINK, "launch"), (EXTENDED_LINK, "extended")):
        battle = Battle(Setup.from_link(link), rules)
        assert (battle.rules.ruleset, battle.snapshot().ruleset, get_ship(battle).complement) == (
            ruleset,
            ruleset,
            200,
        )


def test_ruleset_directory_applies_only_to_its_ruleset(tmp_path):
    (directory := tmp_path / "Extended" / "officers").mkdir(parents=True)
    (directory / "cook.json").write_text(
        json.dumps({"format": 1, "name": "Cook", "add": {"complement": mark_guess(1)}})
    )
    rules = load_rules(tmp_path)
    assert (dict(rules.officers), rules.under("extended").officers["cook"].name) == ({}, "Cook")
    assert (
        get_ship(Battle(Setup.from_link(EXTENDED_LINK.replace("master", "cook"), rules), rules)).complement
        == 331
    )


def test_fixed_rules_reject_other_ruleset():
    for rules in (load_rules(ruleset="launch"), Battle(Setup.from_link(LAUNCH_LINK)).record().rules):
        with pytest.raises(NavalsimError, match="fixed as launch, but the set-up names extended"):
            Battle(Setup.from_link(EXTENDED_LINK), rules)


@pytest.mark.parametrize("command", [SetShot("port", "chain"), Board(True)])
def test_launch_rules_reject_extended_commands_from_every_source(command):
    battle, message = Battle(Setup.from_link(LAUNCH_LINK)), "is not in the launch rules"
    with pytest.raises(NavalsimError, match=message):
        battle.command(0, command)
    with pytest.raises(NavalsimError, match=message):
        Scene(setup=battle.setup, duration_s=1, commands=[TimedCommand(0, 0, command)])
    battle.appoint(1, lambda snapshot, ship: [command])
    with pytest.raises(CaptainError, match=message):
        battle.step()


def test_launch_rules_reject_officers():
    setup = Setup([ShipSetup("brig", side, officers=["gunner"]) for side in ("crown", "cabal")])
    for function in (Battle, Setup.to_link):
        with pytest.raises(NavalsimError, match="have no officers"):
            function(setup)


def test_explain_names_an_officer():
    battle = Battle(Setup.from_link(EXTENDED_LINK))
    with_officer, without_officer = (battle.explain(ship_index, "reload_s", gun=0) for ship_index in range(2))
    assert "officer gunner" in str(with_officer)
    assert with_officer.effective < without_officer.effective


def test_consecutive_officer_triples_are_valid_for_every_class():
    rules = load_rules(ruleset="extended")
    keys = list(rules.officers)
    for ship_class in rules.classes:
        ships = [
            ShipSetup(ship_class, "crown", officers=(keys * 2)[start : start + 3])
            for start in range(len(keys))
        ]
        assert len(Battle(Setup(ships, ruleset="extended")).snapshot().ships) == len(keys)


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ({"officers": {"hard": {"name": "Hard"}}}, "officers/hard.json: hard already has a meaning"),
        ({"officers": {"cook": {"name": "Cook", "add": {"stew": mark_guess(1)}}}}, "add: unknown stat"),
        ({"masts": {"plans": {"2": {"fore": {"fore_group": mark_guess(0.5)}}}}}, "adds up to 0.5"),
        ({"masts": {"plans": {"3": {"main": {"cap": mark_guess(2)}}}}}, "plans.3.main.cap must be"),
        ({"masts": {"plans": {"4": {}}}}, "give just 1, 2, 3"),
        ({"extended": {"officers": {"cook": {}}}}, "under the extended rules, officers/cook.json: name is"),
    ],
)
def test_invalid_officers_and_masts_are_rejected(overlay, message):
    with pytest.raises(NavalsimError, match=message):
        load_rules(overlay)


@pytest.mark.parametrize(
    ("overlay", "directory"),
    [
        ({"ships": {"snow": {"extend": "brigantine"}}}, "extended/ships/"),
        ({"ships": {"snow": {"extend": "brigantine", "masts": 9}}}, "extended/ships/"),
        ({"ships": {"snow": {"extend": "brig", "rig": "brigantine"}}}, "extended/ships/"),
        (
            {"ships": {"a": {"extend": "b"}}, "extended": {"ships": {"b": {"extend": "brig"}}}},
            "extended/ships/",
        ),
        ({"ships": {"brigantine": {"masts": 3}}}, "extended/ships/"),
        ({"rigs": {"brigantine": {"fore_and_aft": True}}}, "extended/rigs/"),
        ({"polars": {"brigantine": {"closest_deg": 50}}}, "extended/polars/"),
        ({"officers": {"gunner": {"charge": "Aims"}}}, "extended/officers/"),
        ({"levers": {"classes": {"brigantine": {"accuracy": {"dispersion": mark_guess(2)}}}}}, "extended/"),
    ],
)
def test_file_that_needs_extended_data_is_directed_to_extended_directory(overlay, directory):
    with pytest.raises(NavalsimError, match=f"^[^;]*; [^;]* move the file into {directory}$"):
        load_rules(overlay)


def test_misspelt_parent_class_is_not_directed_to_extended_directory():
    with pytest.raises(NavalsimError, match=r"unknown class 'frigat'; did you mean frigate\?$"):
        load_rules({"ships": {"snow": {"extend": "frigat"}}})


def test_extended_record_round_trips_and_replays_exactly(tmp_path):
    battle = Battle(Setup.from_link(EXTENDED_LINK), load_rules(SMALL_CREW_OVERLAY))
    battle.command(0, SetShot("port", "double"))
    battle.command(0, Board(True))
    battle.run(seconds=400)
    battle.record().save(tmp_path / "record.json")
    scene = Scene.load(tmp_path / "record.json")
    (replay := Battle.replay(scene)).run(seconds=400)
    assert (scene, replay.digest()) == (battle.record(), battle.digest())


@pytest.mark.parametrize(
    ("mutate", "message"),
    [
        (lambda plans: plans.pop("3"), "give just 1, 2, 3"),
        (lambda plans: plans["3"].pop("fore"), "give 3 of fore, main, mizzen"),
        (lambda plans: plans["1"].update({"\n": plans["1"].pop("main")}), "give 1 of fore, main, mizzen"),
    ],
)
def test_record_with_incomplete_mast_plans_is_rejected(mutate, message):
    record = json.loads(Battle(Setup.from_link(EXTENDED_LINK)).record().to_json())
    mutate(record["rules"]["masts"]["plans"])
    with pytest.raises(NavalsimError, match=message):
        Scene.from_json(json.dumps(record))


def test_officer_names_are_normalized_before_duplicate_check():
    def create_battle(*names):
        return Battle(Setup([ShipSetup("brig", "crown", officers=names)], ruleset="extended"))

    assert get_ship(create_battle("Quarter Master", "MasterAtArms")).officers == (
        "quartermaster",
        "master-at-arms",
    )
    with pytest.raises(NavalsimError, match="'quartermaster' twice"):
        create_battle("Quarter Master", "quartermaster")


def test_top_level_officer_is_available_only_under_extended_rules():
    rules = load_rules({"officers": {"cook": {"name": "Cook"}}})
    assert ("cook" in rules.officers, "cook" in rules.under("extended").officers) == (False, True)


def test_empty_ruleset_directory_has_no_effect(tmp_path):
    (tmp_path / "extended" / "officers").mkdir(parents=True)
    (tmp_path / "levers.json").write_text('{"format": 1}')
    assert load_rules(tmp_path).under("extended") == load_rules(ruleset="extended")


@pytest.mark.parametrize("hour", [-0.0, 1e-5, 6.5, 20, 24 / 7])
def test_hour_round_trips_through_link(hour):
    setup = Setup(Setup.from_link(EXTENDED_LINK).ships, ruleset="extended", conditions=Conditions(hour=hour))
    assert Setup.from_link(setup.to_link()) == setup
