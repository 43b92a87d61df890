"""Loading of data directories and overlays, including common user mistakes."""

import functools
import json
import pickle
import shutil

import pytest

from navalsim_core import (
    Battle,
    NavalsimError,
    NavalsimWarning,
    Scene,
    Setup,
    ShipSetup,
    data_folder,
    load_rules,
)
from navalsim_core.testing.battles import mark_guess


@pytest.fixture
def data_directory(tmp_path):
    (tmp_path / "ships" / "small").mkdir(parents=True)
    shutil.copy(data_folder() / "ships" / "brig.json", tmp_path / "ships" / "sloop.json")
    return tmp_path


def create_complement_overlay(complement):
    return {"ships": {"brig": {"stats": {"complement": mark_guess(complement)}}}}


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ships/brig.txt", "rename it"),
        ("ships/brig", "rename it"),
        ("Levers.toml", "rename it"),
        ("ships/small/brig.json", "move it up"),
    ],
)
def test_skipped_file_warns_and_other_files_load(data_directory, name, advice):
    (data_directory / name).write_text("{}")
    with pytest.warns(NavalsimWarning, match=f"{name.split('/')[-1]}: is not read.*{advice}"):
        assert "sloop" in load_rules(data_directory).classes


@pytest.mark.parametrize("name", ["README.md", "ships/sloop.json.bak", "ships/.DS_Store", "notes.txt"])
def test_non_data_file_is_ignored_without_warning(data_directory, name):
    (data_directory / name).write_text("")
    assert "sloop" in load_rules(data_directory).classes


def test_overlays_apply_in_order(data_directory):
    rules = load_rules([create_complement_overlay(200), data_directory, create_complement_overlay(150)])
    assert (rules.classes["brig"].complement, "sloop" in rules.classes) == (150, True)
    assert load_rules([]) == load_rules()


def test_mapping_over_depth_limit_is_rejected():
    with pytest.raises(NavalsimError, match="nested over 32 deep"):
        load_rules(functools.reduce(lambda inner, _: {"ships": inner}, range(2000), {}))


@pytest.mark.parametrize(("name", "value"), [("main_mast", 0), ("main_mast", 1e9), ("gaff_peak_deg", -1)])
def test_out_of_range_spar_is_rejected(name, value):
    with pytest.raises(NavalsimError, match=rf"spars.json: rigs.square.{name} must be"):
        load_rules({"spars": {"rigs": {"square": {name: mark_guess(value)}}}})


def test_unknown_spar_warns_with_suggestion():
    with pytest.warns(NavalsimWarning, match="did you mean main_mast"):
        load_rules({"spars": {"rigs": {"square": {"main_mats": mark_guess(1)}}}})


def test_no_break_space_is_normalized_in_name_and_rejected_in_key(data_directory):
    file = data_directory / "ships" / "sloop.json"
    file.write_text(json.dumps(json.loads(file.read_text(encoding="utf-8")) | {"name": "the\u00a0Sloop"}))
    assert load_rules(data_directory).classes["sloop"].name == "the Sloop"
    file.rename(file.with_stem("war\u00a0sloop"))
    with pytest.raises(NavalsimError, match=r"no-break space, U\+00A0"):
        load_rules(data_directory)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 1,\n}', "no comma before a closing bracket"),
        ('{\n  // mine\n  "format": 1}', "no comments"),
        ('```json\n{"format": 1}\n```', "Markdown fence"),
    ],
)
def test_json_syntax_error_names_its_cause(tmp_path, text, cause):
    (tmp_path / "levers.json").write_text(text)
    with pytest.raises(NavalsimError, match=cause):
        load_rules(tmp_path)


def test_a_name_may_hold_a_joiner_and_its_accents_are_composed():
    rules = load_rules({"ships": {"brig": {"name": "the Goe\u0301lette \u0915\u094d\u200d\u0937"}}})
    assert rules.classes["brig"].label == "Go\u00e9lette \u0915\u094d\u200d\u0937"


CARRONADES = [{"pounds": 32, "kind": "carronade", "count": mark_guess(20)}]
VARIANTS = {
    "raider": {"extend": "Fast-Frigate", "name": "the Wolf", "decks": {"upper": {"guns": CARRONADES}}},
    "fast-frigate": {"extend": "frigate", "stats": {"best_speed_kn": mark_guess(15)}},
}


def run_duel(ship_class, rules):
    battle = Battle(Setup([ShipSetup(ship_class, "crown"), ShipSetup("brig", "cabal")], seed=2), rules)
    battle.run(seconds=300)
    return battle


def test_empty_variant_matches_parent_including_lever_overrides():
    levers = {"classes": {"frigate": {"accuracy": {"dispersion": mark_guess(0.5)}}}}
    rules = load_rules({"ships": {"twin": {"extend": "frigate"}}, "levers": levers})
    assert (
        run_duel("twin", rules).digest()
        == run_duel("frigate", rules).digest()
        != run_duel("frigate", None).digest()
    )


def test_chained_variants_inherit_unspecified_values():
    classes = load_rules({"ships": VARIANTS}).classes
    frigate, fast, raider = (classes[key] for key in ("frigate", "fast-frigate", "raider"))
    assert frigate == load_rules().classes["frigate"]
    assert (fast.name, fast.best_speed_kn, fast.guns) == ("the Fast frigate", 15, frigate.guns)
    assert (raider.name, raider.best_speed_kn, raider.length_m) == ("the Wolf", 15, frigate.length_m)
    height_m = next(gun.height_m for gun in frigate.guns if gun.deck == "upper")
    assert [(gun.kind, gun.height_m) for gun in raider.guns if gun.deck == "upper"] == [
        ("carronade", height_m)
    ] * 20
    assert [gun for gun in raider.guns if gun.deck != "upper"] == [
        gun for gun in frigate.guns if gun.deck != "upper"
    ]


def test_empty_gun_list_removes_guns_from_deck():
    rules = load_rules({"ships": {"cut-down": {"extend": "frigate", "decks": {"quarterdeck": {"guns": []}}}}})
    decks = {key: {gun.deck for gun in rules.classes[key].guns} for key in ("frigate", "cut-down")}
    assert decks["frigate"] - decks["cut-down"] == {"quarterdeck"}


def test_later_overlay_of_parent_applies_to_variants():
    overlay = {
        "ships": {"frigate": {"stats": {"complement": mark_guess(222), "best_speed_kn": mark_guess(9)}}}
    }
    raider = load_rules([{"ships": VARIANTS}, overlay]).classes["raider"]
    assert (raider.complement, raider.best_speed_kn) == (222, 15)


def test_variant_lever_overrides_parent_lever():
    classes = {
        key: {"accuracy": {"dispersion": mark_guess(multiplier)}}
        for key, multiplier in (("raider", 3), ("frigate", 2))
    }
    rules = load_rules({"ships": VARIANTS, "levers": {"classes": classes}})
    battle = Battle(Setup([ShipSetup(key, "crown") for key in VARIANTS]), rules)
    assert [
        battle.explain(ship_index, "dispersion_deg", gun=0).modifiers[-1].multiply for ship_index in (0, 1)
    ] == [3, 2]


def test_inherited_values_keep_provenance_and_are_listed_once():
    rules = load_rules({"ships": VARIANTS})
    assert {row[:2] for row in rules.values()} - {row[:2] for row in load_rules().values()} == {
        ("ships/fast-frigate.json", "stats.best_speed_kn"),
        ("ships/raider.json", "decks.upper.guns[0].count"),
    }
    battle = Battle(Setup([ShipSetup("raider", "crown"), ShipSetup("frigate", "cabal")]), rules)
    assert battle.explain(0, "length_ft") == battle.explain(1, "length_ft")
    assert "confidence" in battle.explain(0, "length_ft").citation
    assert battle.explain(0, "best_speed_kn").citation == "tuning guess"


def test_variant_record_replays_without_data_directory(tmp_path):
    file = tmp_path / "mine" / "ships" / "fast-frigate.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"format": 1, **VARIANTS["fast-frigate"]}))
    battle = run_duel("fast-frigate", load_rules(tmp_path / "mine"))
    battle.record().save(tmp_path / "fight.json")
    file.unlink()
    record = Scene.load(tmp_path / "fight.json")
    assert record.first_difference_s() is None
    assert record.rules.classes["fast-frigate"] == battle.rules.classes["fast-frigate"]
    assert battle.rules == pickle.loads(pickle.dumps(battle.rules))


@pytest.mark.parametrize(
    ("ships", "expected_prefix"),
    [
        ({"a": {"extend": "frigat"}}, "ships/a.json: extend: unknown class 'frigat'; did you mean frigate?"),
        ({"a": {"extends": "frigate"}}, "ships/a.json: unknown key 'extends'; did you mean extend?"),
        ({"a": {"extend": ["brig"]}}, "ships/a.json: extend: must be text"),
        ({"a": {"extend": "a"}}, "ships/a.json: extend: a extends a;"),
        (
            {"a": {"extend": "b"}, "b": {"extend": "c"}, "c": {"extend": "b"}},
            "ships/c.json: extend: c extends b extends c;",
        ),
        (
            {"a": {"extend": "brig", "decks": {"lower": {"guns": []}}}},
            "ships/a.json: decks.lower: height_ft is",
        ),
        (
            {"a": {"extend": "brig", "stats": {"beam_ft": {"base": 9}}}},
            "ships/a.json: stats.beam_ft: needs a",
        ),
        ({"a": {"extend": "b"}, "b": {"extend": "brig", "masts": 9}}, "ships/b.json: masts"),
    ],
)
def test_invalid_variant_error_names_offending_file(ships, expected_prefix):
    with pytest.raises(NavalsimError) as caught:
        load_rules({"ships": ships})
    assert str(caught.value).startswith(expected_prefix)
    assert "\n" not in str(caught.value)
