import json
import math
import shutil
from collections import Counter
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navalsim_core import Battle, NavalsimError, Setup, ShipSetup, load_rules
from navalsim_core.testing.battles import mark_guess

DATA = Path(__file__).parents[5] / "data"
BRIG_JSON = (DATA / "ships" / "brig.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("key", "name", "complement", "broadside_lb", "long_guns", "carronades"),
    [
        ("first-rate", "the First Rate", 850, 1148, {32: 30, 24: 28, 12: 44}, {68: 2}),
        ("seventy-four", "the Seventy-four", 550, 781, {32: 28, 18: 28, 9: 18}, {}),
        ("frigate", "the Frigate", 330, 494, {18: 28, 9: 4}, {32: 14}),
        ("brig", "the Brig", 121, 262, {6: 2}, {32: 16}),
        ("cutter", "the Cutter", 50, 64, {4: 2}, {12: 10}),
    ],
)
def test_class_matches_its_historical_source(key, name, complement, broadside_lb, long_guns, carronades):
    ship_class = load_rules().classes[key]
    assert (ship_class.name, ship_class.complement, ship_class.broadside_lb) == (
        name,
        complement,
        broadside_lb,
    )
    assert Counter(gun.pounds for gun in ship_class.guns if gun.kind == "long") == long_guns
    assert Counter(gun.pounds for gun in ship_class.guns if gun.kind == "carronade") == carronades
    assert len({(gun.battery, gun.deck, gun.along_m) for gun in ship_class.guns}) == ship_class.gun_count
    assert all(
        abs(gun.along_m) < ship_class.length_m / 2 and gun.height_m < ship_class.side_height_m
        for gun in ship_class.guns
    )


def test_historical_units_are_converted_to_si():
    assert load_rules().classes["brig"].length_m == pytest.approx(30.48)


def test_overlay_merges_objects_and_replaces_sourced_values():
    rules = load_rules({"ships": {"brig": {"stats": {"complement": mark_guess(200)}}}})
    assert rules.data()["ships"]["brig"]["stats"]["complement"] == mark_guess(200)
    assert (rules.classes["brig"].complement, rules.classes["brig"].gun_count) == (200, 18)
    assert load_rules().classes["brig"].complement == 121


def test_overlay_replaces_lists():
    guns = [{"pounds": 9, "kind": "long", "count": mark_guess(4)}]
    rules = load_rules({"ships": {"brig": {"decks": {"upper": {"guns": guns}}}}})
    assert rules.classes["brig"].broadside_lb == 18


def test_copy_of_built_in_data_is_identity_overlay(tmp_path):
    rules = load_rules(shutil.copytree(DATA, tmp_path / "mine"))
    assert rules == load_rules()
    assert rules.under("extended") == load_rules(ruleset="extended")


def test_spar_proportions_do_not_affect_digest():
    spars = load_rules().data()["spars"]["rigs"]
    doubled = {
        rig: {name: mark_guess(2 * value["base"]) for name, value in values.items()}
        for rig, values in spars.items()
    }
    setup = Setup.from_link("navalsim://battle?crown=frigate&cabal=cutter")
    baseline, modified = Battle(setup), Battle(setup, load_rules({"spars": {"rigs": doubled}}))
    for battle in (baseline, modified):
        battle.run(until_decided=True)
    assert baseline.snapshot().ships[0].particulars.spars != modified.snapshot().ships[0].particulars.spars
    assert baseline.digest() == modified.digest()


def load_with_sloop_file(directory, text, name="sloop.json"):
    (directory / "ships").mkdir()
    (directory / "ships" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_rules(directory)


def reverse_keys(data):
    return {key: reverse_keys(data[key]) for key in reversed(data)} if isinstance(data, dict) else data


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (BRIG_JSON.replace("\n", "\r\n"), "sloop.json"),
        (f"\ufeff{BRIG_JSON}", "sloop.json"),
        (json.dumps(reverse_keys(json.loads(BRIG_JSON))), "sloop.json"),
        (BRIG_JSON.replace('"square"', '" Square "').replace("tuning guess", "Tuning Guess"), "sloop.json"),
        (BRIG_JSON.replace('"M"', '"m"').replace('"long"', '"LONG"'), "Sloop.JSON"),
    ],
    ids=["crlf", "byte-order mark", "reordered", "spaces", "letter case"],
)
def test_encoding_order_and_case_variants_load_identically(tmp_path, text, name):
    rules = load_with_sloop_file(tmp_path, text, name)
    sloop, brig = (
        Battle(Setup([ShipSetup(key, "crown"), ShipSetup("brig", "cabal")]), rules)
        for key in ("sloop", "brig")
    )
    for battle in (sloop, brig):
        battle.run(seconds=300)
    assert sloop.digest() == brig.digest()


def edit_brig_json(key_path, value):
    data = node = json.loads(BRIG_JSON)
    *parents, last_key = key_path.split(".")
    for key in parents:
        node = node[int(key) if key.isdigit() else key]
    node[last_key] = value
    if value is None:
        del node[last_key]
    return json.dumps(data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            edit_brig_json("stats.beam_fet", mark_guess(30)),
            "stats: unknown stat 'beam_fet'; did you mean beam_ft",
        ),
        (edit_brig_json("rigg", "square"), "unknown key 'rigg'; did you mean rig"),
        (BRIG_JSON.replace('"masts": 2', '"masts": 2, "masts": 3'), "'masts' is given twice"),
        (edit_brig_json("stats.beam_ft", {"base": 30}), "stats.beam_ft: needs a source, or a mark"),
        (edit_brig_json("stats.beam_ft", 30), r"stats.beam_ft: must be a value with its provenance, such as"),
        (edit_brig_json("stats.beam_ft.source", "DREAM"), "stats.beam_ft: unknown source 'DREAM'"),
        (
            edit_brig_json("stats.beam_ft.game", 31),
            "stats.beam_ft: needs a game value, why and when together",
        ),
        (edit_brig_json("stats.beam_ft", None), "stats: add beam_ft"),
        (
            edit_brig_json("stats.length_ft.base", -100),
            "stats.length_ft must be a finite number from 20 to 400",
        ),
        (edit_brig_json("stats.complement.base", 0), "stats.complement must be a finite number from 2"),
        (edit_brig_json("stats.complement.base", 99.5), "stats.complement must be a whole number"),
        (edit_brig_json("stats.beam_ft.base", math.nan), "stats.beam_ft.base: .*finite number, not nan"),
        (edit_brig_json("stats.beam_ft.base", "30"), "stats.beam_ft.base: .*not '30'"),
        (edit_brig_json("decks.upper.guns.0.pounds", 7), r"decks.upper.guns\[0\]: unknown weight of shot"),
        (edit_brig_json("decks.upper.guns.0.count.base", 3), r"guns\[0\]: count is for both sides"),
        (edit_brig_json("format", 2), "this release reads format 1, not 2"),
        (edit_brig_json("format", None), "format is missing"),
        (BRIG_JSON[:300], r"line \d+, column \d+"),
        (BRIG_JSON.encode("utf-16"), "save it as UTF-8"),
        ("[" * 100_000, "nested hundreds deep"),
        (BRIG_JSON + " " * 1_000_000, "larger than the limit of 1 MB"),
    ],
    ids=lambda node: node[:24] if isinstance(node, str) and node[0] not in "{[" else "",
)
def test_invalid_file_error_names_file_and_field_on_one_line(tmp_path, text, message):
    with pytest.raises(NavalsimError, match=f"sloop.json: .*{message}") as caught:
        load_with_sloop_file(tmp_path, text)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ("no/such/folder", "is not a directory"),
        (7, "a directory or a mapping"),
        ({"lever": {}}, "unknown data file or directory 'lever'"),
        ({"levers": {"accuracy": {"aim": mark_guess(1)}}}, "levers.json: unknown lever 'accuracy.aim'"),
        ({"levers": {"classes": {"sloop": {}}}}, "levers.json: classes: unknown class 'sloop'"),
        ({"levers": {"time_scales": {"reload": mark_guess(0)}}}, "after lever time_scales.reload"),
        (
            {"guns": {"kinds": {"long": {"calibres": {"9": {"gun_crew": mark_guess(0)}}}}}},
            "guns.json: .*9.gun_crew",
        ),
    ],
)
def test_invalid_overlay_error_names_the_cause(overlay, message):
    with pytest.raises(NavalsimError, match=message):
        load_rules(overlay)


def iter_key_paths(data, key_path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*key_path, key)
            yield from iter_key_paths(data[key], (*key_path, key))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=5), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=150)
@given(st.sampled_from(list(iter_key_paths(load_rules().data()))), json_values)
def test_mutated_data_gives_finite_battle_or_one_line_error(key_path, value):
    data = node = load_rules().data()
    for key in key_path[:-1]:
        node = node[key]
    node[key_path[-1]] = value
    try:
        battle = Battle(Setup.from_link("navalsim://battle?crown=cutter&cabal=brig"), load_rules(data))
    except NavalsimError as error:
        message = str(error)
    else:
        battle.run(seconds=200)
        message = "" if math.isfinite(sum(ship.x_m for ship in battle.snapshot().ships)) else "not\nfinite"
    assert len(message.splitlines()) <= 1


@pytest.mark.parametrize("name", ["levers.json.txt", "Levers.JSONC", "ships/brig.json5"])
def test_json_like_extension_is_rejected(tmp_path, name):
    (tmp_path / "ships").mkdir()
    for file_name in ("crew.json", "crew.json.bak"):
        (tmp_path / file_name).write_text('{"format": 1}')
    assert load_rules(tmp_path) == load_rules()
    (tmp_path / name).write_text('{"format": 1}')
    with pytest.raises(NavalsimError, match=r"ends with \.json; rename it"):
        load_rules(tmp_path)


def test_integer_field_accepts_integral_float():
    assert load_rules({"ships": {"brig": {"format": 1.0, "masts": 2.0}}}) == load_rules()


@pytest.mark.parametrize(
    ("ships", "message"),
    [
        ({"brig": {"format": "1"}}, "write the number 1"),
        ({"brig": {"masts": 2.5}}, "masts: the value must be a whole number from 0 up"),
        ({"brig": {"masts": 4}}, "masts must be a whole number from 0 to 3"),
        ({"Brig": {}}, "use only a-z"),
    ],
)
def test_error_message_names_the_fix(ships, message):
    with pytest.raises(NavalsimError, match=message):
        load_rules({"ships": ships})


def test_rules_mappings_are_read_only():
    rules = load_rules()
    for mapping in (rules.classes, rules.stats, rules.classes["brig"].spars):
        with pytest.raises(TypeError):
            mapping["boom"] = 1


def test_overlay_with_numpy_values_is_json_serializable():
    calibre = load_rules().data()["guns"]["kinds"]["long"]["calibres"]["32"]
    overlay = {
        "levers": {"accuracy": MappingProxyType({"dispersion": mark_guess(np.int64(2))})},
        "polars": {"square": {"speed_shares": np.linspace(0.5, 1, 3)}},
        "guns": {"kinds": {"long": {"calibres": {42: calibre}}}},
    }
    data = load_rules(overlay).data()
    assert json.loads(json.dumps(data)) == data
    assert data["polars"]["square"]["speed_shares"] == [0.5, 0.75, 1]
    assert data["guns"]["kinds"]["long"]["calibres"]["42"] == calibre
